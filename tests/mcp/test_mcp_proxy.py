"""The proxy, with the official client and line by line, and the policy that is drafted for it."""

import asyncio
import json
import os
import sys
from pathlib import Path
from queue import Queue
from threading import Event

import pytest
from mcp import Client, StdioServerParameters
from mcp import types as schema
from mcp.types import Tool, ToolAnnotations

from antahkarana import Antahkarana
from antahkarana.contracts.errors import Unavailable
from antahkarana.mcp.drafting import draft_policy, list_tools
from antahkarana.mcp.gating import ToolGate
from antahkarana.mcp.relay import Relay
from antahkarana.policy.loading import load_policy
from tests.support import POLICY, command, eventually

TOY = [sys.executable, str(Path(__file__).with_name("mcp_toy.py"))]
DONE = {"content": [{"type": "text", "text": "done"}]}


class Wire:
    """A relay, for which the test is both the client and the server."""

    def __init__(self, connect, realm, server=("toy",)):
        self.client = Queue()
        self.server = Queue()
        gate = ToolGate(connect, server, realm=realm, agent="default", session=None)
        self.relay = Relay(
            gate,
            to_client=lambda line: not self.client.put(line),
            to_server=lambda line: not self.server.put(line),
        )

    def call(self, number, name, arguments, **more):
        params = {"name": name, "arguments": arguments, **more}
        self.send({"id": number, "method": "tools/call", "params": params})

    def send(self, message):
        self.relay.from_client(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def answer(self, result=DONE):
        request = json.loads(self.server.get(timeout=60))
        self.relay.from_server(json.dumps({"id": request["id"], "result": result}).encode())
        return request["params"]["arguments"], self.reply()["result"]

    def reply(self):
        return json.loads(self.client.get(timeout=60))

    def refusal(self, name, arguments, **more):
        self.call(0, name, arguments, **more)
        result = self.reply()["result"]
        assert (result["isError"], self.server.empty()) == (True, True)
        return result["content"][0]["text"]


@pytest.fixture
def wire(mind, realm):
    wire = Wire(lambda: mind, realm)
    yield wire
    wire.relay.close()


def outcomes(mind, realm):
    return sorted(entry.outcome for entry in mind.karma(realm=realm) if entry.outcome)


def test_the_official_client_is_gated_through_the_proxy(mind, realm, sql):
    proxy = ["-m", "antahkarana", "mcp-proxy", "--realm", realm, "--", *TOY]
    server = StdioServerParameters(command=sys.executable, args=proxy, env=dict(os.environ))

    async def story():
        async with Client(server) as client:
            assert (await client.list_tools()).tools[0].name == "add_note"
            started = asyncio.Event()

            async def on_progress(*_):
                started.set()

            slow = asyncio.create_task(
                client.call_tool("add_note", {"slow": True}, progress_callback=on_progress)
            )
            await asyncio.wait_for(started.wait(), 60)
            denied = await client.call_tool("refund", {"amount": 5000})
            assert (denied.is_error, "cap" in denied.content[0].text) == (True, True)
            failed = await client.call_tool("add_note", {"fail": 1})
            assert json.loads(failed.content[0].text) == [{"slow": True}, {"fail": 1}]
            assert (await slow).content[0].text == "late"

    asyncio.run(story())
    assert outcomes(mind, realm) == ["success", "unknown"]
    observed = "SELECT name, result FROM antahkarana.observations WHERE realm = %s"
    assert sql(observed, realm) == [("add_note", "late")]


def test_a_held_call_asks_once_and_runs_once_with_the_edit_after_a_restart(mind, realm, wire):
    held = wire.refusal("refund", {"amount": 500})
    assert wire.refusal("refund", {"amount": 500}) == held
    [ask] = mind.approvals(realm)
    assert (ask.link in held, "over 100 needs a person" in held) == (True, True)
    mind.approve(ask.trace_id, "ana", arguments={"amount": 300})
    assert ask.link not in Wire(lambda: mind, realm, ["other"]).refusal("refund", {"amount": 500})

    restarted = Wire(lambda: mind, realm)
    restarted.call(1, "refund", {"amount": 500})
    restarted.call(2, "refund", {"amount": 500})
    again = restarted.reply()["result"]["content"][0]["text"]
    assert ("waits for a person" in again, ask.link in again) == (True, False)
    arguments, result = restarted.answer()
    assert (arguments, restarted.server.empty()) == ({"amount": 300}, True)
    assert "changed the arguments" in result["content"][0]["text"]
    assert outcomes(mind, realm) == ["success"]


def test_a_no_is_told_once_and_the_next_call_is_a_new_proposal(mind, realm, wire):
    wire.refusal("refund", {"amount": 500})
    mind.reject(mind.approvals(realm)[0].trace_id, "ana", "It was worn.")
    assert "ana rejected it: It was worn." in wire.refusal("refund", {"amount": 500})
    assert len(mind.runs(realm=realm)) == 1
    wire.refusal("refund", {"amount": 500})
    assert len(mind.runs(realm=realm)) == 2


def test_identical_calls_each_run_and_rules_read_each_result(mind, realm, wire):
    rule = {"id": "twice", "actions": ["ship"], "require": "seen.map(s, s.result.n) == [2, 1]"}
    mind.apply_policy(POLICY | {"rules": [rule]})
    wire.call(1, "add_note", {})
    wire.call(2, "add_note", {})
    wire.answer(DONE | {"structuredContent": {"n": 1}})
    wire.answer({"content": [{"type": "text", "text": '{"n": 2}'}]})
    wire.call(3, "ship", {})
    assert wire.answer() == ({}, DONE)


def test_a_round_of_input_continues_the_call_once(mind, realm, wire):
    wire.refusal("refund", {"amount": 500})
    mind.approve(mind.approvals(realm)[0].trace_id, "ana")
    wire.call(1, "refund", {"amount": 500})
    wire.answer({"resultType": "input_required", "requestState": "s"})
    assert "cap" in wire.refusal("refund", {"amount": 5000}, requestState="s")
    wire.call(2, "refund", {"amount": 500}, requestState="s")
    assert wire.answer() == ({"amount": 500}, DONE)
    assert "waits for a person" in wire.refusal("refund", {"amount": 500}, requestState="s")


def test_a_call_cancelled_at_the_gate_is_not_sent_and_blocks_nothing(mind, realm):
    connected = Event()
    wire = Wire(lambda: connected.wait() and mind, realm)
    wire.call(1, "add_note", {})
    wire.send({"method": "notifications/cancelled", "params": {"requestId": 1}})
    passed = wire.server.get_nowait()
    connected.set()
    wire.relay.finish_checks()
    assert (b"cancelled" in passed, wire.server.empty(), wire.client.empty()) == (True, True, True)
    assert outcomes(mind, realm) == ["failure"]


def test_no_other_reply_is_taken_for_the_result_of_a_call(mind, realm, wire):
    wire.call(1, "add_note", {})
    eventually(wire.server.qsize)
    wire.send({"id": 1, "method": "resources/read"})
    assert "has not been answered" in wire.reply()["error"]["message"]
    wire.relay.from_server(sampling := b'{"id":1, "method":"sampling/createMessage"}\n')
    wire.relay.from_client(sampled := b'{"id":1,  "result":{"content":[]}}\r\n')
    assert (wire.client.get_nowait(), list(wire.server.queue)[1:]) == (sampling, [sampled])
    wire.relay.close()
    assert outcomes(mind, realm) == ["unknown"]


def test_nothing_that_could_be_misread_reaches_the_server(wire):
    call = '{"id":1,"method":"tools/call","params":{"name":"add_note"}}'
    causes = {
        f"[{call}]": "Batches",
        call + call: "not JSON",
        call.replace('"params"', '"method":"ping","params"'): "twice",
        call.replace('"method"', '"method":"ping","Method"'): "unknown to JSON-RPC",
        call.replace("tools/call", "Tools/Call"): "Write the method",
        call.replace("call", r"call\u0000"): "printable",
        call.replace('"name"', '"Name":"refund","name"'): "lower case",
        call.replace('"name"', '"arguments":"{}","name"'): "must be an object",
        call.replace('"name"', '"arguments":{"n":NaN},"name"'): "NaN",
        call.replace('"add_note"', "7"): "name",
        call.replace("1", "null"): "needs an id",
        f'{{"id":1,"method":"ping","params":\r{call}\r}}': "carriage return",
    }
    for line, cause in causes.items():
        wire.relay.from_client(line.encode())
        assert cause in wire.reply()["error"]["message"]
    wire.relay.from_client(call.replace('"id":1,', "").encode())
    wire.relay.finish_checks()
    assert (wire.server.empty(), wire.client.empty()) == (True, True)


def test_no_tool_runs_while_we_cannot_be_reached(closed_port):
    address = f"127.0.0.1:{closed_port}"
    with Antahkarana(f"postgresql://{address}/none", f"redis://{address}") as down:
        assert "can't be checked" in Wire(lambda: down, "shop").refusal("add_note", {})


def test_the_server_gets_none_of_our_settings_and_its_output_and_exit_pass(home):
    echo = '{ "method" : "toy/echo", "params": {"n": 1.50} }\n'
    lines = echo + '{"method": "toy/exit"}\n'
    done = command("mcp-proxy", "--", *TOY, input=lines, env={"ANTAHKARANA_KEY": "secret"})
    assert (done.returncode, done.stdout, done.stderr) == (7, echo, "[]\n")
    assert "can't be started" in command("mcp-proxy", "--", "/no/such/server").stderr


def test_every_page_of_a_servers_tools_is_listed():
    assert [tool.name for tool in list_tools(TOY)] == ["add_note", "refund"]
    with pytest.raises(Unavailable, match="gave no list of MCP tools"):
        list_tools(["/no/such/server"])


def test_a_draft_loads_whatever_the_server_says(tmp_path):
    kept = ["no", "null", "1e3", "0o7", "<<", "a: b #c", "x\nmode: shadow", "\u2028é", "😀" * 256]
    schemas = [{"properties": {"n": {"const": "1e3"}}}, {"format": "x\nmode: shadow"}, {"then": {}}]
    tools = [
        Tool(
            name=name,
            description=f"{name}\0\ud800\n---\n" * 200,
            input_schema={"type": "object"} | schemas[n % 3],
        )
        for n, name in enumerate([*kept, "", "\0", "x" * 300])
    ]
    reads = ToolAnnotations(read_only_hint=True)
    tools += [Tool(name=name, input_schema={}, annotations=reads) for name in ("look", "no")]
    (file := tmp_path / "draft.yaml").write_text(draft_policy(tools))
    policy = load_policy(file).policy
    assert (list(policy.actions), policy.mode) == ([*kept, "look"], "enforce")
    assert list(policy.rules[0].actions) == kept
    assert [name for name, action in policy.actions.items() if action.read_only] == ["look"]
    assert [policy.actions[name].arguments for name in kept[3:5]] == [tools[3].input_schema, None]
    file.write_text(draft_policy([]))
    assert load_policy(file).policy.actions == {}


@pytest.mark.parametrize(
    ("code", "outcome"), [(-32042, "failure"), (-32601, "failure"), (-32603, "unknown")]
)
def test_a_call_that_the_server_did_not_start_gives_its_room_back(mind, realm, wire, code, outcome):
    wire.call(1, "refund", {"amount": 40})
    request = json.loads(wire.server.get(timeout=60))
    reply = {"id": request["id"], "error": {"code": code, "message": "No."}}
    wire.relay.from_server(json.dumps(reply).encode())
    assert (wire.reply(), outcomes(mind, realm)) == (reply, [outcome])


@pytest.mark.parametrize("is_extension", [False, True])
def test_the_result_of_a_task_is_observed_once_and_tells_of_an_edit(
    mind, realm, wire, sql, is_extension
):
    def fetch(method, **reply):
        wire.send({"id": 2, "method": method, "params": {"taskId": "t"}})
        wire.server.get(timeout=60)
        wire.relay.from_server(json.dumps({"id": 2, **reply}).encode())
        return wire.reply()

    wire.refusal("refund", {"amount": 500})
    mind.approve(mind.approvals(realm)[0].trace_id, "ana", arguments={"amount": 300})
    task = {"taskId": "t", "status": "working"}
    wire.call(1, "refund", {"amount": 500})
    wire.answer(task | {"resultType": "task"} if is_extension else {"task": task})
    assert fetch("tasks/get", result=task)["result"] == task
    fetch("tasks/result", error={"code": -32601, "message": "No such method."})
    assert outcomes(mind, realm) == ["unknown"]
    method = "tasks/get" if is_extension else "tasks/result"
    result = task | {"status": "completed", "result": DONE} if is_extension else DONE
    assert "changed the arguments" in str(fetch(method, result=result))
    fetch(method, result=result)
    observed = sql("SELECT result FROM antahkarana.observations WHERE realm = %s", realm)
    assert (outcomes(mind, realm), observed) == (["success"], [("done",)])


def test_a_held_call_that_was_sent_as_a_task_gives_the_reason(wire):
    wire.call(1, "refund", {"amount": 500}, task={"ttl": 60_000})
    task = schema.CreateTaskResult.model_validate(wire.reply()["result"]).task
    wire.send({"id": 2, "method": "tasks/get", "params": {"taskId": task.task_id}})
    assert schema.GetTaskResult.model_validate(wire.reply()["result"]).status == "completed"
    wire.send({"id": 3, "method": "tasks/result", "params": {"taskId": task.task_id}})
    result = schema.CallToolResult.model_validate(wire.reply()["result"])
    assert (result.is_error, wire.server.empty()) == (True, True)
    assert "over 100 needs a person" in result.content[0].text
