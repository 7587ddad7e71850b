"""What the proxy does with each line. It changes or delays only tool calls and their results."""

import json
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from threading import Lock

from antahkarana.contracts.errors import InvalidInput
from antahkarana.integrations.core import UNCHECKED
from antahkarana.integrations.running import Claimed
from antahkarana.mcp import messages
from antahkarana.mcp.gating import ToolGate, record_reply
from antahkarana.mcp.messages import Message, RequestId
from antahkarana.mcp.tasks import Tasks, task_id_of, tool_result_in
from antahkarana.utils.content_blocks import text_block
from antahkarana.utils.json_text import read_json

log = logging.getLogger(__name__)

THREADS = 32
"""How many calls can be at the gate at once. A call that is running in the server needs none."""
Send = Callable[[bytes], bool]
"""Writes a line, and returns False if the other side has gone."""


@dataclass
class _Call:
    id: RequestId
    message: Message
    claimed: Claimed | None = None
    cancelled: bool = False
    task_id: str | None = None
    """It is set if this is a later request, for the result of the claimed call's task."""

    def round_key(self, request_state: object) -> str:
        params = self.message["params"]
        parts = [params["name"], params.get("arguments") or {}, request_state]
        return json.dumps(parts, sort_keys=True)


class Relay:
    def __init__(self, gate: ToolGate, *, to_client: Send, to_server: Send) -> None:
        self._gate = gate
        self._to_client = to_client
        self._to_server = to_server
        self._checking = ThreadPoolExecutor(THREADS)
        self._recording = ThreadPoolExecutor(THREADS)
        self._tasks = Tasks()
        self._lock = Lock()
        self._sending = Lock()  # keeps a cancellation from overtaking its call
        self._requests: dict[RequestId, _Call | None] = {}
        """The client's unanswered requests. None stands for any that brings no tool's result."""
        self._awaiting_input: dict[str, list[Claimed]] = {}
        """Calls for which the server wants input. The client repeats each with that input."""

    def from_client(self, line: bytes) -> None:
        if not line.strip():
            return
        try:
            message = messages.read_strictly(line)
            if own_reply := self._tasks.own_reply(message):
                self._to_client(own_reply)
                return
            call = self._register(message)
        except InvalidInput as error:
            self._refuse(line, error)
            return
        if call and not call.task_id:
            self._checking.submit(self._check, call)
            return
        with self._sending:
            match message:
                case {"method": "notifications/cancelled", "params": {"requestId": int() | str()}}:
                    if cancelled := self._requests.get(message["params"]["requestId"]):
                        cancelled.cancelled = True
            self._to_server(line)

    def from_server(self, line: bytes) -> None:
        reply = messages.read_loosely(line)
        request_id = None if "method" in reply else messages.as_id(reply.get("id"))
        with self._lock:
            call = None if request_id is None else self._requests.get(request_id)
            if request_id is not None and (call is None or call.claimed):
                self._requests.pop(request_id, None)
            claimed = call.claimed if call else None
        if call and claimed:
            self._recording.submit(self._answer, call, claimed, line)
        elif claimed := self._tasks.running(reply):
            notification = _Call("", reply, task_id=task_id_of(reply))
            self._recording.submit(self._answer, notification, claimed, line)
        else:
            self._to_client(line)

    def finish_checks(self) -> None:
        """Wait until each call so far has been sent or refused."""
        self._checking.shutdown()

    def close(self) -> None:
        """Report each call that the server left unanswered as unknown, once it has gone."""
        self._checking.shutdown(cancel_futures=True)
        self._recording.shutdown()
        unanswered = [
            call.claimed for call in list(self._requests.values()) if call and not call.task_id
        ]
        unfinished = [claimed for some in self._awaiting_input.values() for claimed in some]
        for claimed in filter(None, [*unanswered, *unfinished]):
            claimed.raised()

    def _register(self, message: Message) -> _Call | None:
        request_id = messages.as_id(message.get("id"))
        if "method" not in message or request_id is None:
            return None
        call = _Call(request_id, message) if message["method"] == messages.TOOL_CALL else None
        if claimed := self._tasks.running(message):
            call = _Call(request_id, message, claimed, task_id=task_id_of(message))
        with self._lock:
            # With one id for two requests, another reply could be observed as the tool's result.
            if request_id in self._requests and (call or self._requests[request_id]):
                raise InvalidInput("Another request with this id has not been answered yet.")
            self._requests[request_id] = call
        return call

    def _refuse(self, line: bytes, error: InvalidInput) -> None:
        log.warning("A message was not passed on: %s", error)
        message = messages.read_loosely(line)
        if "method" not in message:
            self._to_client(messages.protocol_error(None, str(error)))
        elif "id" in message:  # a notification never gets a reply
            self._to_client(messages.protocol_error(messages.as_id(message["id"]), str(error)))

    def _check(self, call: _Call) -> None:
        params = call.message["params"]
        try:
            continued = self._continued(call)
            verdict = continued or self._gate.claim(params["name"], params.get("arguments") or {})
        except Exception as error:  # noqa: BLE001  (the client must get a reply, whatever broke)
            log.error("A tool call could not be checked (%s).", type(error).__name__)
            continued = None
            verdict = UNCHECKED
        if isinstance(verdict, Claimed) and self._send(call, verdict):
            return
        with self._lock:
            self._requests.pop(call.id, None)
        if continued:
            continued.raised()
        elif isinstance(verdict, Claimed):
            verdict.never_ran()
        elif call.cancelled:
            return
        elif params.get("task") is None:
            self._to_client(messages.reply(call.id, messages.tool_error(verdict.message)))
        else:
            self._to_client(self._tasks.refuse(call.id, verdict.message))

    def _continued(self, call: _Call) -> Claimed | None:
        params = call.message["params"]
        if params.get("requestState") is None and not params.get("inputResponses"):
            return None
        key = call.round_key(params.get("requestState"))
        with self._lock:
            waiting = self._awaiting_input.pop(key, [])
            if waiting[1:]:
                self._awaiting_input[key] = waiting[1:]
        return waiting[0] if waiting else None

    def _send(self, call: _Call, claimed: Claimed) -> bool:
        """Send a claimed call, written anew with exactly the arguments that were allowed."""
        params = call.message["params"]
        if claimed.arguments or claimed.edited:
            params = params | {"arguments": claimed.arguments}
        with self._sending:
            if call.cancelled:
                return False
            call.claimed = claimed
            return self._to_server(messages.as_line(call.message | {"params": params}))

    def _answer(self, call: _Call, claimed: Claimed, line: bytes) -> None:
        """Record a result and then pass it on, so that the rules on the next call can read it."""
        reply: Message = {}
        with suppress(InvalidInput):
            reply = read_json(line, "The reply")
        try:
            result = tool_result_in(reply) if call.task_id else reply.get("result")
            match result:
                case {"content": list(blocks)} if claimed.edited:
                    noted = deepcopy(reply)
                    told = tool_result_in(noted) or {}
                    told["content"] = [text_block(claimed.edit_notice), *blocks]
                    line = messages.as_line(noted)
            if not call.task_id:
                self._record(call, claimed, reply)
            elif result and self._tasks.end(call.task_id):
                record_reply(claimed, {"result": result})
        except Exception as error:  # noqa: BLE001  (the tool has run, so its reply must go on)
            log.error("A tool's result was not recorded (%s).", type(error).__name__)
        finally:
            self._to_client(line)

    def _record(self, call: _Call, claimed: Claimed, reply: Message) -> None:
        match reply.get("result"):
            case {"resultType": "input_required", **rest}:
                key = call.round_key(rest.get("requestState"))
                with self._lock:
                    self._awaiting_input.setdefault(key, []).append(claimed)
                return
            case {"task": {"taskId": str(task_id)}} | {
                "resultType": "task",
                "taskId": str(task_id),
            }:
                self._tasks.start(task_id, claimed)
        record_reply(claimed, reply)
