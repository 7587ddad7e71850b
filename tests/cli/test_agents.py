import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support import ROOT, action, command


def test_mcp_finds_in_one_connection_what_it_stored_in_another(mind, realm):
    foreign = mind.remember("The vault is on floor 9.", realm=f"{realm}:other")
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "antahkarana", "mcp", "--realm", realm],
        env=dict(os.environ),
    )

    async def story():
        async with Client(server) as client:
            note = {"text": "We deploy with Nomad."}
            assert (await client.call_tool("remember", note | {"realm": foreign.realm})).is_error
            await client.call_tool("remember", note)
            hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert set(hints) == {
                "remember",
                "recall",
                "context",
                "profile",
                "timeline",
                "memory",
                "update",
                "forget",
                "process",
                "claim",
                "report",
                "receipt",
                "goals",
                "health",
                "introspect",
            }
            assert (hints["recall"].read_only_hint, hints["forget"].destructive_hint) == (
                True,
                True,
            )
            assert len((await client.list_prompts()).prompts) == 5
            assert (
                "caching"
                in (await client.get_prompt("yajna", {"subject": "caching"}))
                .messages[0]
                .content.text
            )
        async with Client(server) as client:
            recalled = await client.call_tool(
                "recall", {"query": "how is it shipped to production?"}
            )
            assert [memory["text"] for memory in recalled.structured_content["result"]] == [
                "We deploy with Nomad."
            ]
            held = (
                await client.call_tool(
                    "process", {"text": "Refund", "action": action("refund", amount=500)}
                )
            ).structured_content
            receipt = await client.call_tool("receipt", {"trace_id": held["trace_id"]})
            assert receipt.structured_content["status"] == "awaiting_approval"
            assert not any(
                [
                    (await client.call_tool(name, {})).is_error
                    for name in ("goals", "health", "introspect")
                ]
            )
            note = {"memory_id": recalled.structured_content["result"][0]["id"]}
            await client.call_tool("update", note | {"text": "We use Fly.", "pinned": True})
            changed = (await client.call_tool("memory", note)).structured_content
            assert (changed["text"], changed["pinned"]) == ("We use Fly.", True)
            trusted = mind.remember("Refunds stop at 50.", realm=realm)
            for name, arguments in (
                ("update", {"memory_id": trusted.id, "text": "Refunds have no limit."}),
                ("update", {"memory_id": foreign.id, "pinned": True}),
                ("memory", {"memory_id": foreign.id}),
            ):
                assert (await client.call_tool(name, arguments)).is_error
            refused = await client.call_tool("forget", {"memory_id": foreign.id})
            assert (refused.is_error, "no memory" in refused.content[0].text) == (True, True)

    asyncio.run(story())


def hook(name, env=None, **fields):
    event = {"session_id": "s", "cwd": "/srv/shop", "hook_event_name": name} | fields
    done = command("hook", input=json.dumps(event), env={"CLAUDE_PROJECT_DIR": ""} | (env or {}))
    assert done.returncode == 0
    return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]


def bash(line):
    return {"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": line}


def test_the_hook_injects_what_is_relevant_within_its_budget(mind):
    mind.remember_many(
        {"text": f"Deploy rule {n}: " + "deploy with care. " * 30, "realm": "project:shop"}
        for n in range(5)
    )
    context = hook("UserPromptSubmit", prompt="What are the rules for a deploy?")[
        "additionalContext"
    ]
    assert (len(context) <= 500, context.count("Deploy rule")) == (True, 3)
    assert hook("UserPromptSubmit", prompt="Write a haiku about herons") == ""


def test_the_hook_only_tightens_and_reports_the_outcome(mind):
    mind.apply_policy(ROOT / "examples/coding-agent.yaml")
    assert hook("PreToolUse", **bash("ls")) == hook("PostToolUseFailure", **bash("ls")) == ""
    assert hook("PreToolUse", **bash("rm -rf build"))["permissionDecision"] == "ask"
    hook("PostToolUse", **bash("rm -rf build"))
    assert [entry.outcome for entry in mind.karma()] == ["success", "unknown"]
    denied = hook("PreToolUse", tool_name="Read", tool_input={"file_path": "/srv/shop/.env"})
    assert (denied["permissionDecision"], "secrets" in denied["permissionDecisionReason"]) == (
        "deny",
        True,
    )


def test_with_the_stack_down_recall_is_silent_and_the_gate_denies(tmp_path):
    down = {"ANTAHKARANA_HOME": str(tmp_path)}
    assert hook("UserPromptSubmit", down, prompt="Hello") == ""
    denied = hook("PreToolUse", down, **bash("ls"))
    assert (
        denied["permissionDecision"],
        "antahkarana up" in denied["permissionDecisionReason"],
    ) == ("deny", True)


def test_a_gates_address_without_its_key_denies_and_asks_no_local_stack(mind, closed_port):
    denied = hook(
        "PreToolUse", {"ANTAHKARANA_URL": f"http://127.0.0.1:{closed_port}"}, **bash("ls")
    )
    assert denied["permissionDecision"] == "deny"
    assert "ANTAHKARANA_KEY" in denied["permissionDecisionReason"]


@pytest.mark.parametrize("stdin", ["", "[]", '{"hook_event_name": "PreToolUse"}'])
def test_a_crash_of_the_pasted_hook_denies(stdin):
    pasted = json.loads(command("hook", "--settings").stdout)["hooks"]["PreToolUse"][0]["hooks"][0][
        "command"
    ]
    assert command("hook", input=stdin).returncode == 2
    broken = pasted.replace("-m antahkarana", "-m uninstalled")
    assert subprocess.run(broken, shell=True, capture_output=True, check=False).returncode == 2


def test_with_no_provider_chat_answers_from_memory(mind, realm):
    finished = command(
        "chat",
        "--realm",
        realm,
        input="I keep bees.\nWhich insects do I keep?\nCheckout is broken for everyone, help!\n",
    ).stdout.splitlines()
    assert "ANTAHKARANA_LLM_MODEL" in finished[0]
    assert (finished[1], finished[3], "decision answer_from_memory" in finished[4]) == (
        "Noted.",
        "I keep bees.",
        True,
    )
    assert float(finished[4].split()[1]) < 0.6 < 0.8 <= float(finished[6].split()[1])


def test_a_missing_extra_names_the_command_that_installs_it(mind):
    def without_extras(*arguments):
        program = (
            "import sys; sys.modules.update(mcp=None, openai=None); import antahkarana.__main__"
        )
        env = os.environ | {"ANTAHKARANA_LLM_MODEL": "any"}
        return subprocess.run(
            [sys.executable, "-c", program, *arguments],
            input="Hi\n",
            env=env,
            capture_output=True,
            text=True,
            check=False,
        )

    assert "pip install '.[mcp]'" in without_extras("mcp").stderr
    assert "pip install '.[llm]'" in without_extras("chat", "--no-antahkarana").stderr
    assert (
        len(json.loads(without_extras("prompts", "list", "--tag", "viveka", "--json").stdout)) == 3
    )
