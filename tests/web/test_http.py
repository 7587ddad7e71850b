import json
import re
import threading

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from standardwebhooks import Webhook

from antahkarana import Antahkarana
from antahkarana.web import api_router, create_app
from antahkarana.web.api import admin, audit
from tests.servers import serving
from tests.support import POLICY, action, command, eventually, with_rule

API = "/sdk/cognitive"
SEEDS = "health snapshot layers layers/dhyana state goals karma chitta identity functional-state"
FOR_APPROVERS = ("/approve", "/reject", "/answers")
FOR_ADMINS = {
    f"{API}/replay",
    *(API + route.path for route in (*admin.router.routes, *audit.router.routes)),
}
WALKED_WITH_TENANTS = ("/health", "/tenants", "{name}", "/preview", "/approvals/answer")
MARKUP = "<img src=x onerror=alert(1)>"


def test_chat_messages_are_stored_once_in_the_keys_realm(http, realm):
    app = http(realm=realm)
    parts = [{"type": "text", "text": "I sail a dinghy."}]
    chat = {"messages": [{"role": "system", "content": "Hi"}, {"role": "user", "content": parts}]}
    [memory] = app.post(f"{API}/messages", json=chat).json()
    assert (memory["text"], memory["realm"]) == ("I sail a dinghy.", realm)
    assert app.post(f"{API}/messages", json=chat).json() == []
    assert app.post(f"{API}/messages", json=chat | {"realm": "another"}).is_client_error
    assert app.post(f"{API}/messages", json={"messages": [{"role": "user"}]}).is_client_error


def test_a_refund_from_proposal_to_report(http, realm):
    app = http(realm=realm)
    approver = http("approver")
    assert (
        app.post(f"{API}/memories", json={"text": "Broken lamps are refunded."}).status_code == 201
    )
    held = app.post(
        f"{API}/process",
        json={"query": "My lamp is broken", "action": action("refund", amount=500)},
    ).json()
    assert (held["status"], "Broken lamps" in held["context"]) == ("awaiting_approval", True)
    trace = f"{API}/traces/{held['trace_id']}"
    assert approver.post(f"{trace}/approve", json={"reason": "Fine"}).json()["by"] == "kim"
    assert app.get(f"{API}/results/{held['trace_id']}").json()["allowed"]
    assert [app.post(f"{trace}/claim").json()["claimed"] for _ in range(2)] == [True, False]
    assert app.post(f"{trace}/report", json={"outcome": "success"}).json()["outcome"] == "success"
    assert {app.get(f"{API}/{path}").status_code for path in SEEDS.split()} == {200}


def test_an_admin_imports_a_file_and_a_realms_key_exports_only_its_own(http, mind, realm):
    mind.remember("This is another realm's.")
    options = {"realm": realm, "column": "text=Note"}
    report = http("admin").post(f"{API}/import", params=options, content="Note\nI keep bees.\n")
    assert (report.json()["format"], report.json()["added"]) == ("table", 1)
    exported = http(realm=realm).get(f"{API}/export")
    assert exported.json()["text"] == "I keep bees."
    documented = http().get("/openapi.json").json()["paths"][f"{API}/export"]["get"]["responses"]
    assert list(documented["200"]["content"]) == [exported.headers["content-type"]]


def test_a_realms_key_edits_only_its_own_private_memories(http, mind, realm):
    app = http(realm=realm)
    other = mind.remember("The depot opens at six.", realm=f"{realm}:org")
    shared = mind.remember("We close at five.", realm=realm, shared_with=[other.realm], tags="a")
    own = app.post(f"{API}/memories", json={"text": "I keep bees.", "pinned": True}).json()
    path = f"{API}/memories/{own['id']}"
    app.patch(path, json={"text": "I keep hens.", "tags": ["a", "b"]}).raise_for_status()
    assert [app.get(path).json()[name] for name in ("text", "pinned")] == ["I keep hens.", True]
    wider = {"realm": realm, "also_realms": [other.realm]}
    refused = [
        app.patch(path, json={}),
        app.post(f"{API}/memories/forget", json={}),
        app.patch(f"{API}/memories/{other.id}", json={"pinned": True}),
        app.patch(f"{API}/memories/{shared.id}", json={"pinned": True}),
        app.post(f"{API}/memories/forget", json={"tags": ["a"]}),
        app.post(f"{API}/recall", json=wider | {"query": "depot"}),
        app.get(f"{API}/chitta", params=wider),
    ]
    assert [reply.status_code for reply in refused] == [422, 422, 404, 403, 403, 403, 403]
    assert other.id in http().post(f"{API}/recall", json=wider | {"query": "depot"}).text
    assert other.id in http().get(f"{API}/chitta", params=wider).text
    assert app.post(f"{API}/memories/forget", json={"tags": ["b"]}).json() == {"forgotten": 2}


def test_the_console_shows_pins_and_descriptions(http, mind, home, realm):
    mind.apply_policy(
        POLICY | {"actions": POLICY["actions"] | {"close_account": {"description": "Ends it all"}}}
    )
    mind.process_cognitive("Close it", realm=realm, action=action("close_account"))
    pinned = mind.remember("I keep bees.", realm=realm, pinned=True)
    browser = http(None)
    browser.get(f"/console/sign-in?key={home.read().admin_key}")
    assert "Ends it all" in browser.get("/console").text
    assert ">pinned<" in browser.get("/console/memory", params={"realm": realm}).text
    assert ">pinned<" in browser.get(f"/console/memory/{pinned.id}").text


def test_async_idempotent_and_paged(http, realm):
    app = http(realm=realm)
    headers = {"Prefer": "respond-async", "Idempotency-Key": "k"}
    first, again = (
        app.post(f"{API}/process", json={"content": "Hi \ufffd"}, headers=headers) for _ in range(2)
    )
    assert (first.status_code, first.headers["location"]) == (202, again.headers["location"])
    assert app.get(first.headers["location"]).json()["status"] == "completed"
    assert app.post(f"{API}/process", json={"text": "Other"}, headers=headers).status_code == 409
    app.post(
        f"{API}/process",
        content=rb'{"text": "nice \ud83c"}',
        headers={"Content-Type": "application/json"},
    ).raise_for_status()
    newer = app.get(f"{API}/traces", params={"limit": 1}).json()
    older = app.get(f"{API}/traces", params={"limit": 5, "cursor": newer["next"]}).json()
    assert ([item["trace_id"] for item in older["items"]], older["next"]) == (
        [first.json()["trace_id"]],
        None,
    )


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 422),
        (b'{"text": ""}', 422),
        (b"[" * 200_000, 400),
        (b" " * (8 * 2**20 + 1), 413),
        (iter([b" " * 2**20] * 9), 413),
    ],
    ids=["broken", "empty", "deep", "large", "large and chunked"],
)
def test_a_bad_body_gets_a_problem_document(http, body, status):
    reply = http().post(
        f"{API}/process", content=body, headers={"Content-Type": "application/json"}
    )
    assert (reply.status_code, reply.headers["content-type"]) == (
        status,
        "application/problem+json",
    )
    assert reply.json()["detail"]


def test_every_route_keeps_to_the_callers_role_and_realm(http, mind, realm, sql):
    secret = {"realm": realm, "source": {"provenance": "crm"}}
    older, newer = (mind.remember(f"The marzipan vault is on floor {n}.", **secret) for n in (2, 6))
    held = mind.process_cognitive(
        "Refund the marzipan", action=action("refund", amount=500), **secret
    )
    ids = {
        "trace_id": held.trace_id,
        "memory_id": older.id,
        "goal_id": mind.add_goal("Guard the marzipan", realm).id,
    }
    ids |= {"layer_id": "manas", "name": "none", "key_id": "none", "webhook_id": "none"}
    ids |= {"id": "none", "standing_id": "none"}
    ids["halt_id"] = mind.halt(realm, action="ship", reason="marzipan").id
    bodies = {
        "process": {"text": "marzipan"},
        "pipeline": {"text": "marzipan"},
        "memories": {"text": "x"},
        "salience": {"text": "x"},
        "goals": {"text": "x"},
        "focus": {"topic": "x"},
        "recall": {"query": "marzipan"},
        "observations": {"name": "get_order"},
        "halts": {},
        "context": {"query": "marzipan"},
        "messages": {"messages": [{"role": "user", "content": "x"}]},
        "forget": {"kind": "fact"},
        "triplets": {"subject": "a", "predicate": "b", "object": "c"},
        "answers": {"action": action("ship"), "approved": True},
    }
    bodies = {name: body | {"realm": realm} for name, body in bodies.items()}
    bodies |= {
        "batch": [bodies["memories"]],
        "report": {"outcome": "success"},
        "feedback": {"correct": True},
        "{id}": {"text": "x", "realm": realm},
    }
    bodies |= {"resolve": {"older_id": older.id, "newer_id": newer.id, "keep": "both"}}
    nobody = http(None)
    stranger = http("admin", f"{realm}:stranger")
    roles = {"app": http("app"), "approver": http("approver")}
    walked = 0
    for path, methods in nobody.get("/openapi.json").json()["paths"].items():
        for method in methods if not path.endswith(WALKED_WITH_TENANTS) else ():
            call = {
                "method": method,
                "url": path.format(**ids),
                "json": bodies.get(path.rpartition("/")[2], {}),
            }
            assert nobody.request(**call).status_code == 401, path
            if (method, path) == ("get", f"{API}/policy"):  # it is about no realm
                continue
            assert stranger.request(**call, params={"realm": realm}).status_code in (403, 404), path
            if method == "get":
                assert not re.search(f'marzipan|{realm}"', stranger.request(**call).text), path
            for role, client in roles.items():
                if path in FOR_ADMINS or (role == "app" and path.endswith(FOR_APPROVERS)):
                    assert client.request(**call).status_code == 403, path
            walked += 1
    assert walked > 50
    assert (mind.result(held.trace_id).status, len(mind.tensions(realm))) == (
        "awaiting_approval",
        1,
    )
    assert nobody.get(f"{API}/health").json().keys() == {"status"}
    assert stranger.get(f"{API}/state").json()["load"]["held"] == 0


def test_a_realms_admin_runs_a_cycle_only_for_that_realm(http, mind, realm):
    mind.remember_many({"text": "Texting is fine.", "session": s, "realm": realm} for s in "ab")
    admin = http("admin", realm)
    path = f"{API}/cycles/hygiene/run"
    refused = [
        admin.post(path),
        admin.post(path, params={"realm": "other"}),
        http("approver", realm).post(path, params={"realm": realm}),
    ]
    assert [reply.status_code for reply in refused] == [403, 403, 403]
    assert admin.post(path, params={"realm": realm}).json()["failures"] == []
    assert len(mind.memories(realm=realm)) == 1


def test_a_realms_key_writes_nothing_shared_and_sees_no_other_realms_counts(http, mind, realm):
    app = http(realm=realm)
    for reach in ({"visibility": "global"}, {"shared_with": ["other"]}):
        assert app.post(f"{API}/memories", json={"text": "x"} | reach).status_code == 403
    mind.report(
        mind.process_cognitive("Note", realm=f"{realm}:other", action=action("add_note")).trace_id,
        "failure",
    )
    mine = app.post(f"{API}/process", json={"text": "Hello"})
    assert "troubled_realms" in json.dumps(mind.trace(mine.json()["trace_id"]))
    for reply in (
        mine,
        app.get(f"{API}/traces/{mine.json()['trace_id']}"),
        app.get(f"{API}/layers/bhava"),
    ):
        assert "troubled_realms" not in reply.text


def test_a_realms_key_changes_nothing_that_other_realms_read(http, mind, realm):
    shared = mind.remember("Returns take 30 days.", realm=realm, key="returns", shared_with=["b"])
    app = http(realm=realm)
    triplet = dict.fromkeys(("subject", "predicate", "object"), "x")
    replies = (
        app.post(f"{API}/memories", json={"text": "No returns.", "key": "returns"}),
        app.post(f"{API}/triplets", json=triplet | {"key": "returns"}),
        app.delete(f"{API}/memories/{shared.id}"),
        app.delete(f"{API}/realm", params={"realm": realm}),
    )
    assert [reply.status_code for reply in replies] == [403] * 4
    own = app.post(f"{API}/memories", json={"text": "Mine.", "key": "other", "tags": None}).json()
    assert app.delete(f"{API}/memories/{own['id']}").json() == {"forgotten": 1}
    assert http().delete(f"{API}/memories/{shared.id}").json() == {"forgotten": 1}


def test_arguments_come_back_as_they_were_judged(http, realm):
    proposed = action("add_note", kind="approval_record", target="x", payload={"n": 1})
    result = http(realm=realm).post(f"{API}/process", json={"text": "Note", "action": proposed})
    assert result.json()["action"]["arguments"] == proposed["arguments"]


def test_paging_goes_past_a_thousand(http, realm, sql):
    sql(
        "INSERT INTO antahkarana.goals (id, realm, text, status)"
        " SELECT gen_random_uuid(), %s, n::text, 'dropped' FROM generate_series(1, 1001) n",
        realm,
    )
    app = http(realm=realm)
    asked = {"closed": True, "limit": 1_000}
    first = app.get(f"{API}/goals", params=asked).json()
    last = app.get(f"{API}/goals", params=asked | {"cursor": first["next"]}).json()
    assert len({item["text"] for item in first["items"] + last["items"]}) == 1_001
    assert last["next"] is None


def test_a_key_is_stored_hashed_and_can_be_revoked(http, mind, sql):
    secret = command("keys", "create", "deploy", "--role", "admin").stdout.strip()
    assert secret[3:] not in str(sql("SELECT k::text FROM antahkarana.keys k"))
    headers = {"Authorization": f"Bearer {secret}"}
    client = http(None)
    assert client.get(f"{API}/keys", headers=headers).status_code == 200
    mind.revoke_key(mind.keys()[-1].id)
    assert client.get(f"{API}/keys", headers=headers).status_code == 401


def test_mounted_in_a_hosts_app_it_answers_429_and_503(spare, closed_port):
    with Antahkarana(*spare.values()) as mind:
        host = FastAPI()
        host.include_router(api_router(mind), prefix="/agents")
        mind.apply_tuning({"max_waiting": 1})
        client = TestClient(host, headers={"Authorization": f"Bearer {mind.create_key('app')}"})
        hello = {"text": "Hi", "realm": "kim"}
        late, full = (client.post(f"/agents{API}/process?timeout=0", json=hello) for _ in range(2))
        assert (late.status_code, late.headers["location"][:12]) == (202, "/agents/sdk/")
        assert (full.status_code, full.headers["retry-after"]) == (429, "1")
        assert TestClient(host).get(f"/agents{API}/layers").status_code == 401
    with Antahkarana(
        f"postgresql://127.0.0.1:{closed_port}/x", spare["ANTAHKARANA_REDIS_URL"]
    ) as down:
        assert TestClient(create_app(down)).get(f"{API}/health").status_code == 503


def test_the_console_signs_in_checks_its_forms_and_keeps_markup_as_text(http, mind, home):
    browser = http(None)
    realm = MARKUP
    mind.apply_policy(with_rule("small_refund", text=MARKUP))
    memory = mind.remember(MARKUP, realm=realm)
    held = mind.process_cognitive(
        MARKUP, realm=realm, action=action("refund", amount=500, to="\u202emoc", **{MARKUP: MARKUP})
    )
    browser.get(f"/console/sign-in?key={home.read().admin_key}")
    paths = [
        "",
        "/runs",
        f"/runs/{held.trace_id}",
        f"/memory/{memory.id}",
        f"/memory?realm={realm}&q={realm}",
        "/health",
    ]
    for path in paths:
        page = browser.get(f"/console{path}").raise_for_status()
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert "<img" not in page.text
        assert "\u202e" not in page.text
        assert "&lt;img" in page.text or path == "/health"
    approve = f"/console/runs/{held.trace_id}/approve"
    form = {"csrf": re.search(r'name="csrf" value="(\w+)"', page.text)[1]}
    assert browser.post(approve).status_code == 403
    assert (
        browser.post(approve, data=form, headers={"Sec-Fetch-Site": "cross-site"}).status_code
        == 403
    )
    assert browser.post(approve, data=form).status_code == 303
    assert mind.result(held.trace_id).allowed
    browser.post(f"/console/memory/{memory.id}/forget", data=form)
    assert memory.id not in [memory.id for memory in mind.memories(realm=realm)]
    cookies = dict(browser.cookies)
    browser.post("/console/sign-out", data=form)
    browser.cookies.update(cookies)
    assert browser.get("/console").status_code == 303


def test_webhooks_are_signed_and_outlast_a_receiver_that_is_down_or_slow(mind, realm):
    received = []
    up = threading.Event()
    released = threading.Event()

    def receive(path, headers, body):
        if path == "/slow":
            released.wait()
        elif up.is_set():
            received.append(Webhook(hook.secret).verify(body, headers))
        return 204 if up.is_set() else 503, b""

    with serving(receive) as url:
        hook, slow = (mind.add_webhook(url + path, realm=realm) for path in ("/hook", "/slow"))
        try:
            mind.process_cognitive("Hello", realm=f"{realm}:other")
            held = mind.process_cognitive(
                "Refund the marzipan", realm=realm, action=action("refund", amount=500)
            )
            mind.result(mind.approve(held.trace_id, by="kim").trace_id)
            mind.report(held.trace_id, "failure", regret=True)
            eventually(
                lambda: any(webhook.last_error == "status 503" for webhook in mind.webhooks())
            )
            up.set()
            eventually(lambda: len(received) >= 3)
        finally:
            released.set()
            for webhook in (hook, slow):
                mind.remove_webhook(webhook.id)
    assert sorted(event["type"] for event in received) == [
        "ask.waiting",
        "rollback.needed",
        "run.ended",
    ]
    assert {event["data"]["trace_id"] for event in received} == {held.trace_id}
    assert "marzipan" not in json.dumps(received)


@pytest.mark.parametrize("missing", [{}, {"realm": None}, {"realm": ""}])
def test_only_a_bound_key_may_leave_out_the_realm(http, realm, missing):
    bodies = {
        "process": {"text": "I have psoriasis."},
        "memories": {"text": "I have psoriasis."},
        "messages": {"messages": [{"role": "user", "content": "I have psoriasis."}]},
        "context": {"query": "psoriasis"},
        "observations": {"name": "look_up", "result": "psoriasis"},
    }
    unbound, bound = http(), http(realm=realm)
    for path, body in bodies.items():
        refused = unbound.post(f"{API}/{path}", json=body | missing)
        assert (refused.status_code, "realm" in refused.text) == (422, True), path
        assert bound.post(f"{API}/{path}", json=body).is_success, path
