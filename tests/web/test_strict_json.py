"""JSON that a lenient parser would misread is refused, by every route on which it arrives."""

import json
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from antahkarana.web import create_app
from tests.support import command

API = "/sdk/cognitive"
ODD = {
    '{"amount": 5000, "amount": 5}': "stands twice, 'amount'",
    r'{"to": [{"a": 1, "\u0061": 2}]}': "stands twice, 'a'",
    '{"amount": NaN}': "holds NaN",
    '{"amount": -Infinity}': "holds -Infinity",
    '{"amount": 1e999}': "holds 1e999",
}
odd_json = pytest.mark.parametrize(("text", "cause"), ODD.items())


@pytest.fixture
def send(mind):
    key = mind.create_key("kim", role="admin")
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    client = TestClient(create_app(mind), headers=headers)
    return lambda method, path, body: client.request(method, API + path, content=body)


def test_a_policy_with_its_rules_twice_is_refused_and_changes_nothing(send, mind):
    rules = '"rules": [{"id": "never", "require": "false"}], "rules": []'
    reply = send("PUT", "/policy", f'{{"version": "2", "actions": {{"wire": {{}}}}, {rules}}}')
    assert (reply.status_code, "'rules'" in reply.json()["detail"]) == (422, True)
    assert not mind.process_cognitive("Wire it", action={"name": "wire"}, inline=True).allowed


@odd_json
def test_every_json_body_is_read_strictly(send, text, cause):
    posts = ("/process", "/replay", "/recall", "/answers", "/memories", "/traces/any/claim")
    for method, path in (("PUT", "/tuning"), *(("POST", path) for path in posts)):
        reply = send(method, path, text)
        assert (reply.status_code, cause in reply.json()["detail"]) == (422, True), path


def test_an_imported_file_is_not_read_as_one_json_body(send, realm):
    lines = '{"text": "I keep bees."}\n{"text": "I own a kayak."}\n'
    assert send("POST", f"/import?realm={realm}&dry_run=true", lines).status_code == 200


def test_a_version_sent_as_a_number_stays_as_it_was_typed(send):
    assert send("PUT", "/policy", '{"version": 1.10}').json() == {"version": "1.10"}


def test_a_string_in_a_body_is_never_taken_for_a_path(send, tmp_path):
    (path := tmp_path / "policy.yaml").write_text("version: from-a-file")
    assert send("PUT", "/policy", json.dumps(str(path))).status_code == 422
    assert send("POST", "/replay", json.dumps({"policy": str(path)})).status_code == 422


@odd_json
def test_a_json_option_is_read_strictly(tmp_path, text, cause):
    options = ("--action", "refund", "--arguments", text)
    done = command("process", "Refund", *options, env={"ANTAHKARANA_HOME": str(tmp_path)})
    assert (done.returncode != 0, cause in done.stderr) == (True, True)


@odd_json
def test_the_hook_blocks_a_call_that_it_could_misread(tmp_path, text, cause):
    event = f'{{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {text}}}'
    done = command("hook", input=event, env={"ANTAHKARANA_HOME": str(tmp_path)})
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_mcp_refuses_an_action_that_it_could_misread_and_goes_on(mind, realm):
    program = [sys.executable, "-m", "antahkarana", "mcp", "--realm", realm]
    pipe = subprocess.PIPE
    with subprocess.Popen(program, stdin=pipe, stdout=pipe, text=True) as server:

        def ask(method, params):
            line = f'{{"jsonrpc": "2.0", "id": 1, "method": "{method}", "params": {params}}}'
            print(line, file=server.stdin, flush=True)
            return server.stdout.readline()

        def process(action):
            arguments = f'{{"text": "Refund", "action": {action}}}'
            return ask("tools/call", f'{{"name": "process", "arguments": {arguments}}}')

        client = {"name": "test", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        ask("initialize", json.dumps(hello))
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin)
        for text, cause in ODD.items():
            action = f'{{"name": "refund", "arguments": {text}}}'
            assert cause in process(action)
            assert cause in process(json.dumps(action))
        assert "awaiting_approval" in process('{"name": "refund", "arguments": {"amount": 500}}')
