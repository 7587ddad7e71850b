"""The OpenAPI document is true of real replies, and a client that is generated from it works."""

import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest

from antahkarana import ResultTimeout
from antahkarana.contracts.access import Event
from tests.servers import serving
from tests.support import ROOT, action, eventually, with_rule

API = "/sdk/cognitive"


@pytest.fixture
def document(http):
    return http(None).get("/openapi.json").json()


def operations(document):
    return [(path, *each) for path, item in document["paths"].items() for each in item.items()]


def check(document, schema, value):
    jsonschema.Draft202012Validator(schema | {"components": document["components"]}).validate(value)


def test_every_reply_has_a_type_and_every_operation_a_short_name(document):
    names = [operation["operationId"] for _, _, operation in operations(document)]
    assert len(set(names)) == len(names)
    assert [name for name in names if not re.fullmatch(r"[a-z]+(_[a-z]+){0,2}", name)] == []
    schemas = [
        (path, content["schema"].get("items", content["schema"]))
        for path, _, operation in operations(document)
        for status, reply in operation["responses"].items()
        if status < "3" and (content := reply.get("content", {}).get("application/json"))
    ]
    untyped = [path for path, s in schemas if not s or s.get("additionalProperties") is True]
    assert untyped == []


@pytest.mark.parametrize("is_bound", [False, True])
def test_real_replies_fit_it(document, http, mind, realm, is_bound):
    note = mind.remember("Broken lamps are refunded.", realm=realm)
    mind.documents.put("lamps", "# Lamps\n\nA broken lamp is refunded.", realm=realm)
    held = mind.process_cognitive("My lamp broke", realm=realm, action=action("refund", amount=500))
    mind.approve(held.trace_id, by="ana")
    assert mind.result(held.trace_id).allowed
    ids = {"trace_id": held.trace_id, "memory_id": note.id, "layer_id": "manas", "id": "lamps"}
    client = http("admin", realm if is_bound else None)
    checked = 0
    for path, method, operation in operations(document):
        content = operation["responses"].get("200", {}).get("content", {}).get("application/json")
        if method == "get" and content and "{name}" not in path:
            reply = client.get(path.format(**ids), params={"realm": realm})
            if reply.status_code != 403:
                check(document, content["schema"], reply.raise_for_status().json())
                checked += 1
    assert checked > 30


def test_real_events_fit_it(document, mind, realm, sql):
    life = {"remind": "1h", "escalate": {"after": "2h", "to": "managers"}}
    mind.apply_policy(with_rule("small_refund", **life) | {"approvers": {"managers": ["max"]}})
    received = {}

    def receive(path, headers, body):
        event = json.loads(body)
        received[event["type"]] = event
        return 200, b""

    with serving(receive) as url:
        hook = mind.add_webhook(url, realm=realm)
        paid, held = (
            mind.process_cognitive(
                "Refund", realm=realm, action=action("refund", amount=n)
            ).trace_id
            for n in (5, 500)
        )
        mind.report(paid, "success", regret=True)
        sql("UPDATE antahkarana.ask_timers SET due_at = now()")
        eventually(lambda: Event.ASK_ESCALATED in received)
        sql("UPDATE antahkarana.runs SET expires_at = now(), wake_at = now() WHERE id = %s", held)
        eventually(lambda: len(received) == len(Event))
        mind.remove_webhook(hook.id)
    for name, event in received.items():
        schema = document["webhooks"][name]["post"]["requestBody"]["content"]["application/json"]
        check(document, schema["schema"], event)


def test_a_caller_can_wait_for_a_held_run_to_end(http, mind, realm):
    app = http(realm=realm)
    options = {"until_ended": True, "impressions": False, "timeout": 0}
    body = {"text": "Refund", "action": action("refund", amount=500)}
    accepted = app.post(f"{API}/process", params=options, json=body).json()
    assert mind.result(accepted["trace_id"]).status == "awaiting_approval"
    with pytest.raises(ResultTimeout):
        mind.result(accepted["trace_id"], 0, until_ended=True)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(app.get, accepted["location"])
        mind.reject(accepted["trace_id"], by="ana")
    ended = waiting.result().json()
    assert (ended["status"], ended["impressions"]) == ("blocked", [])


def test_the_typescript_example_runs_on_a_generated_client(mind, home, tmp_path):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs `npm` on PATH.")
    folder = tmp_path / "example"
    shutil.copytree(ROOT / "examples/typescript", folder, ignore=lambda *_: ["node_modules"])
    env = {"ANTAHKARANA_URL": home.read().web_url, "ANTAHKARANA_KEY": mind.create_key("shop")}

    def npm(*words):
        done = subprocess.run(
            ["npm", *words],
            cwd=folder,
            env=os.environ | env,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    npm("ci", "--no-audit", "--ignore-scripts")
    npm("run", "generate")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(npm, "--silent", "start")
        [ask] = eventually(
            lambda: mind.approvals("user:42") or (running.done() and [running.result()]), 300
        )
        mind.approve(ask.trace_id, by="ana", arguments={"amount": 80})
    assert running.result() == "Paying 80\nana said yes\n"
