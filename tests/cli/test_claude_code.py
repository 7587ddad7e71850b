"""The hook and its example policy, on events in the shapes that Claude Code sends."""

import io
import json
import sys

import pytest

from antahkarana import InvalidInput
from antahkarana.cli import hook
from tests.support import ROOT, eventually, tables_holding

PROJECT = "/srv/shop"


@pytest.fixture
def send(mind, realm, monkeypatch, capsys):
    """Handle an event in this process, and give its permission decision, if it has one."""
    mind.apply_policy(ROOT / "examples/coding-agent.yaml")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", PROJECT)
    hook._url_and_key.cache_clear()

    def handle(name, tool=None, arguments=None, **fields):
        event = {"hook_event_name": name, "session_id": "s", "cwd": PROJECT, "prompt": "Go on"}
        event |= {"tool_name": tool, "tool_input": arguments} | fields
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))
        assert hook.handle(realm, "default") == 0
        output = json.loads(capsys.readouterr().out or "{}").get("hookSpecificOutput", {})
        assert "can't be evaluated" not in output.get("permissionDecisionReason", "")
        return output.get("permissionDecision")

    return handle


CALLS = [
    (None, "ToolSearch", {"query": "select:LSP", "max_results": 5}),
    (None, "TaskCreate", {"subject": "Load .env", "description": "Explain why sudo fails"}),
    (None, "EnterPlanMode", {}),
    (None, "Monitor", {"description": "Events", "ws": {"url": "wss://example.com"}}),
    (None, "Bash", {"command": "grep -rn process.env.PORT src"}),
    (None, "Write", {"file_path": "/home/kim/.claude/plans/calm-heron.md", "content": ""}),
    (None, "Edit", {"file_path": f"{PROJECT}/.claude/worktrees/fix/app.py"}),
    ("ask", "Edit", {"file_path": f"{PROJECT}/.claude/worktrees/fix/.claude/settings.json"}),
    ("ask", "Edit", {"file_path": f"{PROJECT}/.claude/settings.json"}),
    ("ask", "Write", {"file_path": f"{PROJECT}/.mcp.json"}),
    ("ask", "NotebookEdit", {"notebook_path": f"{PROJECT}/../other/a.ipynb"}),
    ("ask", "Monitor", {"command": "sudo tail -f app.log"}),
    ("ask", "PowerShell", {"command": "remove-item build -recurse"}),
    ("ask", "mcp__tracker__create_issue", {"title": "Slow", "command": 7, "files": [{"a": None}]}),
    ("deny", "Grep", {"pattern": "KEY", "path": ".env.local"}),
    ("deny", "Grep", {"pattern": "KEY", "glob": "*.env"}),
    ("deny", "LSP", {"operation": "hover", "filePath": ".env", "line": 1}),
    ("deny", "Bash", {"command": "cat ~/.ssh/config | head"}),
    ("deny", "mcp__files__read_multiple_files", {"paths": ["a.py", f"{PROJECT}/.env"]}),
    ("deny", "Monitor", {"command": "antahkarana approve 1"}),
]


def test_the_example_policy_fits_todays_tools(send):
    assert [(send("PreToolUse", *call), *call) for _, *call in CALLS] == CALLS


def test_a_write_after_cd_is_judged_against_the_projects_root(send):
    def write(path, cwd):
        return send("PreToolUse", "Write", {"file_path": path}, cwd=cwd)

    assert write(f"{PROJECT}/README.md", cwd=f"{PROJECT}/src") is None
    assert write("/srv/other/README.md", cwd="/srv/other") == "ask"


def test_a_no_at_the_prompt_leaves_the_inbox_and_others_asks_stay(send, mind, realm):
    def push(branch, **fields):
        return send("PreToolUse", "Bash", {"command": f"git push {branch}"}, **fields)

    def waiting():
        return [ask.action.arguments["command"].split()[-1] for ask in mind.approvals(realm)]

    assert {push("mine"), push("sub", agent_id="a1"), push("theirs", session_id="t")} == {"ask"}
    send("UserPromptSubmit")
    assert waiting() == ["sub", "theirs"]
    eventually(lambda: mind.runs(realm=realm, status="blocked"))
    assert push("mine", tool_use_id="again") == "ask"
    send("SessionEnd")
    assert waiting() == ["theirs"]


@pytest.mark.parametrize("quorum", [1, 2])
def test_an_ask_for_named_approvers_is_not_put_to_the_local_user(send, mind, realm, quorum):
    rule = {
        "id": "two",
        "require": "false",
        "otherwise": "ask",
        "approvers": "ops",
        "quorum": quorum,
    }
    approvers = {"ops": ["ana", "bo"]}
    mind.apply_policy(
        {"version": "ops", "actions": {"Bash": {}}, "approvers": approvers, "rules": [rule]}
    )
    deploy = ("Bash", {"command": "make deploy"})
    assert [send("PreToolUse", *deploy, tool_use_id=n) for n in "12"] == ["deny", "deny"]
    send("Stop")
    [ask] = mind.approvals(realm)
    for name in approvers["ops"][:quorum]:
        mind.approve(ask.trace_id, by=name)
    assert mind.result(ask.trace_id).allowed
    assert send("PreToolUse", *deploy, tool_use_id="3") is None
    send("PostToolUse", *deploy, tool_use_id="3")
    assert mind.receipt(ask.trace_id)["action_ledger"]["outcome"] == "success"
    assert send("PreToolUse", *deploy, tool_use_id="4") == "deny"
    send("SessionEnd")
    assert mind.approvals(realm) == []


@pytest.mark.parametrize("is_interrupt", [True, False])
def test_a_call_that_failed_may_have_had_its_effect(send, mind, realm, is_interrupt):
    call = ("Bash", {"command": "make test"})
    send("PreToolUse", *call, tool_use_id="1")
    send("PostToolUseFailure", *call, tool_use_id="1", is_interrupt=is_interrupt)
    assert [entry.outcome for entry in mind.karma(realm=realm)] == ["unknown"]
    assert send("PreToolUse", *call, tool_use_id="2") is None


def test_a_file_that_the_session_has_read_may_be_edited(send, mind):
    read = 'seen.exists(s, s.name == "Read" && s.args.file_path == args.file_path)'
    rules = [{"id": "read_first", "actions": "Edit", "require": read}]
    actions = {"Read": {"read_only": True}, "Edit": {}}
    mind.apply_policy({"version": "read-first", "actions": actions, "rules": rules})
    for path, content in (("small.py", "x = 1"), ("large.py", "x" * 300_000)):
        file = {"file_path": path}
        send("PostToolUseFailure", "Read", file)
        assert send("PreToolUse", "Edit", file) == "deny"
        send("PreToolUse", "Read", file)
        send("PostToolUse", "Read", file, tool_response={"file": {"content": content}})
        assert send("PreToolUse", "Edit", file, session_id="other") == "deny"
        assert send("PreToolUse", "Edit", file) is None


def test_a_key_in_a_file_that_was_read_is_not_stored(send, sql):
    key = "sk-" + "Zq7hT2" * 8
    send("PostToolUse", "Read", {"file_path": ".env"}, tool_response={"text": f"KEY={key} # ours"})
    send("PostToolUse", "Read", {"content": key}, tool_response='{"password": "Tr0ub4dor-3xyz"}')
    assert tables_holding(sql, "# ours") == ["observations"]
    assert tables_holding(sql, key) == tables_holding(sql, "Tr0ub4dor") == []


def test_an_empty_realm_is_refused():
    with pytest.raises(InvalidInput, match="--realm is empty"):
        hook.settings("", "default")
