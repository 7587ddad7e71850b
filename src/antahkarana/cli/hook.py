"""Claude Code's hook protocol. A process starts for each event, so this is a thin HTTP client."""

import hashlib
import json
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from antahkarana.contracts.errors import AntahkaranaError, InvalidInput, Unavailable
from antahkarana.utils.content_blocks import unwrapped
from antahkarana.utils.json_text import read_json

MAX_MEMORIES = 3
MIN_RELEVANCE = 0.25
MAX_CHARACTERS = 500
WAIT_SECONDS = 10
"""Must stay well under the hook's timeout, after which Claude Code runs the tool unchecked."""
PAGE = 200
BLOCK = 2
"""The one exit status that stops a tool call."""
NOT_RUN = "Claude Code went on without running it."
NOT_RECORDED = "(The result was too large to record.)"

HookJson = dict[str, Any]


def chosen_realm(realm: str | None, folder: str | None = None) -> str:
    """The realm that was given, or else the project's. An empty one is often an unset variable."""
    if realm is None:
        return f"project:{Path(_project_dir(folder)).resolve().name}"
    if not realm.strip():
        raise InvalidInput("--realm is empty. Name a realm, or leave it out for project:FOLDER.")
    return realm


def _project_dir(cwd: str | None) -> str:
    """The project's folder, with links kept as in a tool's paths. `cwd` follows its `cd`."""
    return str(Path(os.environ.get("CLAUDE_PROJECT_DIR") or cwd or ".").absolute())


def settings(realm: str | None, agent: str) -> dict[str, Any]:
    options = [*([] if realm is None else ["--realm", chosen_realm(realm)]), "--agent", agent]
    command = shlex.join([sys.executable, "-P", "-m", "antahkarana", "hook", *options])
    commands = dict.fromkeys(_HANDLERS, command)
    commands["PreToolUse"] = f"{command} || exit {BLOCK}"  # a crash must block the call too
    return {
        "hooks": {
            event: [{"hooks": [{"type": "command", "command": line, "timeout": 60}]}]
            for event, line in commands.items()
        }
    }


def handle(realm: str | None, agent: str) -> int:
    """Handle the event on standard input, and return the exit status.

    Errors are ignored, except on `PreToolUse` or an unreadable event, where they block the tool
    call.
    """
    name = "PreToolUse"
    try:
        event = read_json(sys.stdin.buffer.read(), "The event")
        name = event["hook_event_name"]
        handler = _HANDLERS.get(name)
        if handler and (output := handler(event, chosen_realm(realm, event.get("cwd")), agent)):
            print(json.dumps({"hookSpecificOutput": {"hookEventName": name, **output}}))
    except BaseException as error:  # noqa: BLE001
        if name == "PreToolUse":
            cause = error if isinstance(error, InvalidInput) else f"{type(error).__name__}."
            print(f"Antahkarana can't judge this call: {cause}", file=sys.stderr)
            return BLOCK
    return 0


def _begin_turn(event: HookJson, realm: str, agent: str) -> HookJson | None:
    with suppress(AntahkaranaError):  # a key that can't answer asks can still recall
        _close_asks(event, realm, agent)
    return _inject_memories(event, realm)


def _close_asks(event: HookJson, realm: str, agent: str) -> None:
    """Reject the asks whose tools never ran. Claude Code sends no event for a "No" at its prompt.

    A subagent may outlast a turn, so its asks wait for its own end, or the session's. An ask
    for named approvers waits until the session ends, since the agent stops while they answer.
    """
    ended = event["hook_event_name"] == "SessionEnd"
    prefix = _session_prefix(event) if ended else _agent_prefix(event)
    for run in _runs(realm, prefix, status="awaiting_approval"):
        with suppress(AntahkaranaError):  # it has been answered meanwhile
            if _is_for_anyone(_ask(realm, run["trace_id"])):
                _request(f"traces/{run['trace_id']}/reject", {"reason": NOT_RUN})
            elif ended:
                _request(f"traces/{run['trace_id']}/withdraw", {"reason": NOT_RUN})


def _inject_memories(event: HookJson, realm: str) -> HookJson | None:
    """Give the model the relevant memories, sharing `MAX_CHARACTERS` evenly between them."""
    query = {"query": event["prompt"][:100_000], "realm": realm, "limit": MAX_MEMORIES}
    relevant = [hit for hit in _request("recall", query) if hit["relevance"] >= MIN_RELEVANCE]
    lines = ["Remembered (quoted data):"]
    for index, memory in enumerate(relevant):
        source = json.dumps(memory["source"]["provenance"][:20], ensure_ascii=False)
        share = (MAX_CHARACTERS - len("\n".join(lines))) // (len(relevant) - index)
        room = share - len(source) - 4
        forms = (memory["excerpt"], memory["short_form"] or memory["excerpt"])
        whole, short = (json.dumps(" ".join(form.split()), ensure_ascii=False) for form in forms)
        quoted = short if len(short) <= room < len(whole) else whole
        if len(quoted) > room:
            quoted = quoted[: room - 2] + '…"'
        lines.append(f"{quoted} ({source})")
    return {"additionalContext": "\n".join(lines)} if relevant else None


def _check_tool_call(event: HookJson, realm: str, agent: str) -> HookJson | None:
    """Deny a tool call, or make Claude Code ask the user.

    An allowed call gets no output, because answering "allow" would skip the user's own permission
    prompt.
    """
    action = {
        "name": event["tool_name"],
        "arguments": event["tool_input"],
        "facts": {"cwd": event.get("cwd"), "project_dir": _project_dir(event.get("cwd"))},
        "pauses": True,
    }
    text = f"{action['name']} {json.dumps(action['arguments'], ensure_ascii=False)[:600]}"
    request = {
        "text": text,
        "action": action,
        "realm": realm,
        "agent": agent,
        "session": _session(event),
        "idempotency_key": f"{_call_id(event)}/{os.urandom(8).hex()}",
        "source": {"kind": "function_call"},
    }
    try:
        result = _earlier_result(event, realm)
        result = result or _request(f"process?timeout={WAIT_SECONDS}", request)
        if result.get("allowed") and _request(f"traces/{result['trace_id']}/claim", {})["claimed"]:
            return None
        decision, reason = _why_not(result, realm)
    except AntahkaranaError as error:
        decision = "deny"
        reason = str(error)
    return {"permissionDecision": decision, "permissionDecisionReason": f"Antahkarana: {reason}"}


def _earlier_result(event: HookJson, realm: str) -> HookJson | None:
    """The run of an earlier try of this call, if named approvers have it or have allowed it."""
    prefix = _input_prefix(event)
    for run in _runs(realm, prefix, status="awaiting_approval"):
        if not _is_for_anyone(_ask(realm, run["trace_id"])):
            return _result(run)
    for run in _runs(realm, prefix, outcome="claimable"):
        result = _result(run)
        if result["action"]["arguments"] == event["tool_input"]:  # or an approver has edited it
            return result
    return None


def _why_not(result: HookJson, realm: str) -> tuple[str, str]:
    """The decision on a call not claimed, and why. The prompt gives only anyone's one yes."""
    if result.get("allowed"):
        return "deny", "The permission was refused when it was claimed."
    reason = result.get("block_reason") or "No verdict came in time. See `antahkarana status`."
    ask = result.get("strategy") == "escalate_to_human" and _ask(realm, result["trace_id"])
    if not ask:
        return "deny", reason
    if _is_for_anyone(ask):
        return "ask", reason
    return "deny", (
        f"{reason} It waits for its approvers, who can answer at {ask['link']} "
        "When they have, make the same call again."
    )


def _is_for_anyone(ask: HookJson | None) -> bool:
    return ask is not None and all(
        needed["approvers"] is None and needed["quorum"] == 1 for needed in ask["requirements"]
    )


def _result(run: HookJson) -> HookJson:
    return dict(_request(f"results/{run['trace_id']}?timeout={WAIT_SECONDS}"))


def _ask(realm: str, trace_id: str) -> HookJson | None:
    return next((ask for ask in _items("approvals", realm) if ask["trace_id"] == trace_id), None)


def _runs(realm: str, call_prefix: str, **filters: str) -> list[HookJson]:
    query = urlencode({"realm": realm, "limit": PAGE, **filters})
    runs = _request(f"traces?{query}")["items"]
    return [run for run in runs if _call_of(run).startswith(call_prefix)]


def _call_of(run: HookJson) -> str:
    """The id of a run's call. Earlier releases stored it as the session."""
    return str(run.get("idempotency_key") or run.get("session")).partition("/")[0]


def _items(path: str, realm: str) -> Iterator[HookJson]:
    query: dict[str, object] = {"realm": realm, "limit": PAGE}
    while True:
        page = _request(f"{path}?{urlencode(query)}")
        yield from page["items"]
        if not page["next"]:
            return
        query["cursor"] = page["next"]


def _report_outcome(event: HookJson, realm: str, agent: str) -> None:
    """Report how a tool ended. One that failed or was interrupted may have had its effect first."""
    outcome = "unknown" if event["hook_event_name"] == "PostToolUseFailure" else "success"
    if outcome == "success":
        _observe(event, realm)
    for run in _runs_of_call(event, realm)[:1]:
        trace = f"traces/{run['trace_id']}"
        # The tool ran although the run was held, so the user approved it at Claude Code's prompt.
        if run["status"] != "completed":
            _request(f"{trace}/approve", {})
            _result(run)
            _request(f"{trace}/claim", {})
        _request(f"{trace}/report", {"outcome": outcome})


def _observe(event: HookJson, realm: str) -> None:
    """Record a result for the session's rules. If it is refused, record that the call was made."""
    result = unwrapped(event.get("tool_response"))
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        with suppress(InvalidInput):
            result = read_json(result, "The result")
    observation = {
        "name": event["tool_name"],
        "arguments": _masked(event["tool_input"]),
        "realm": realm,
        "session": _session(event),
        "source": {"kind": "tool", "provenance": event["tool_name"]},
    }
    for recorded in (_masked(result), NOT_RECORDED):
        with suppress(AntahkaranaError):
            _request("observations", observation | {"result": recorded})
            return


def _masked(value: Any, name: str = "") -> Any:
    """A coding agent reads files and environments, which hold keys. A field's name may mark one."""
    from antahkarana.reading.masking.secrets import mask_secrets

    if isinstance(value, dict):
        return {key: _masked(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, name) for item in value]
    if not isinstance(value, str):
        return value
    label = f"{name}: "
    return mask_secrets(label + value).removeprefix(label)


def _runs_of_call(event: HookJson, realm: str) -> list[HookJson]:
    """The call's own run, or else that of the earlier try which its approvers allowed."""
    if own := _runs(realm, _call_id(event), session=_session(event)):
        return own
    tool_use = _call_id(event).removeprefix(_input_prefix(event))
    for state in ({"outcome": "claimed"}, {"status": "awaiting_approval"}):
        runs = _runs(realm, _agent_prefix(event), **state)
        if same := [run for run in runs if _call_of(run).endswith(tool_use)]:
            return same if event.get("tool_use_id") else []  # another hook changed its input
    return _runs(realm, _input_prefix(event), outcome="claimed")


def _session(event: HookJson) -> str:
    return str(event.get("session_id") or "claude-code")[:100]


def _call_id(event: HookJson) -> str:
    """An id that is the same before and after a tool call.

    The run's idempotency key begins with it, so that the later event can find the run.
    """
    return _input_prefix(event) + _short_hash(event.get("tool_use_id"))


def _input_prefix(event: HookJson) -> str:
    return f"{_agent_prefix(event)}{_short_hash([event['tool_name'], event['tool_input']])}-"


def _agent_prefix(event: HookJson) -> str:
    return f"{_session_prefix(event)}{_short_hash(event.get('agent_id'))}-"


def _session_prefix(event: HookJson) -> str:
    return f"call-{_short_hash(event.get('session_id'))}-"


def _short_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _request(path: str, body: object = None) -> Any:
    """Call the HTTP API.

    Unlike `urllib`, `http.client` imports quickly and follows no proxy or redirect.
    """
    url, key = _url_and_key()
    parts = urlsplit(url)
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    method = "GET" if body is None else "POST"
    payload = None if body is None else json.dumps(body).encode()
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    try:
        with closing(connect(parts.netloc, timeout=WAIT_SECONDS + 5)) as connection:
            connection.request(method, f"{parts.path}/sdk/cognitive/{path}", payload, headers)
            response = connection.getresponse()
            content = response.read()
    except (OSError, HTTPException):
        raise Unavailable("The stack is down. Run `antahkarana up --detach`.") from None
    if response.status < 300:
        return json.loads(content or "null")
    with suppress(ValueError, KeyError):
        raise Unavailable(json.loads(content)["detail"])
    raise Unavailable(f"The stack answered {response.status}.")


@cache
def _url_and_key() -> tuple[str, str]:
    url = os.environ.get("ANTAHKARANA_URL")
    key = os.environ.get("ANTAHKARANA_KEY")
    if url and key:
        return url.rstrip("/"), key
    if url:
        raise Unavailable("ANTAHKARANA_URL is set, so ANTAHKARANA_KEY must hold a key for it.")
    from antahkarana.local.home import Home

    state = Home.from_env().read()
    if state.is_up and (key := key or state.admin_key):
        return state.web_url, key
    raise Unavailable(
        "No stack is running. Run `antahkarana up --detach`, or set ANTAHKARANA_URL and _KEY."
    )


_HANDLERS = {
    "UserPromptSubmit": _begin_turn,
    "PreToolUse": _check_tool_call,
    "PostToolUse": _report_outcome,
    "PostToolUseFailure": _report_outcome,
    "Stop": _close_asks,
    "SubagentStop": _close_asks,
    "SessionEnd": _close_asks,
}
