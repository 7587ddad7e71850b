"""Tool calls that are MCP tasks, whose results the client fetches with later requests.

In protocol 2025-11-25 the client asks for a task, and `tasks/result` gives its result. In the later
extension the server chooses to make one, and the result is a part of the task's state.
"""

from datetime import UTC, datetime
from threading import Lock
from typing import TypeVar, cast
from uuid import uuid4

from antahkarana.integrations.running import Claimed
from antahkarana.mcp import messages
from antahkarana.mcp.messages import Message, RequestId

T = TypeVar("T")

KEPT = 1_000
"""How many running tasks, and how many refused ones, are kept. The oldest is dropped first."""
INVALID_PARAMS = -32602


class Tasks:
    def __init__(self) -> None:
        self._lock = Lock()
        self._running: dict[str, Claimed] = {}
        self._refused: dict[str, Message] = {}

    def start(self, task_id: str, claimed: Claimed) -> None:
        if task_id:
            self._keep(self._running, task_id, claimed)

    def running(self, message: Message) -> Claimed | None:
        """The call whose task a request or a notification may bring the result of."""
        methods = ("tasks/get", "tasks/result", "notifications/tasks")
        return self._running.get(task_id_of(message)) if message.get("method") in methods else None

    def end(self, task_id: str) -> bool:
        """Return True only once for a task, however often its result is fetched."""
        with self._lock:
            return self._running.pop(task_id, None) is not None

    def refuse(self, request_id: RequestId, reason: str) -> bytes:
        """Answer a call that was not made with a task of our own, whose result is the reason."""
        now = datetime.now(UTC).isoformat()
        task_id = f"antahkarana-{uuid4().hex}"
        task = {
            "taskId": task_id,
            "status": "working",
            "statusMessage": reason,
            "createdAt": now,
            "lastUpdatedAt": now,
            "ttl": None,
            "pollInterval": 100,
        }
        # A client may never fetch the result of a task that has `failed`.
        self._keep(self._refused, task_id, task | {"status": "completed"})
        return messages.reply(request_id, {"task": task})

    def own_reply(self, message: Message) -> bytes | None:
        """The reply to a request about a task of our own, which the server doesn't know."""
        request_id = messages.as_id(message.get("id"))
        task = self._refused.get(task_id_of(message))
        if task is None or request_id is None:
            return None
        match message.get("method"):
            case "tasks/get":
                return messages.reply(request_id, task)
            case "tasks/result":
                related = {"io.modelcontextprotocol/related-task": {"taskId": task["taskId"]}}
                result = messages.tool_error(task["statusMessage"]) | {"_meta": related}
                return messages.reply(request_id, result)
            case "tasks/cancel":
                return messages.protocol_error(request_id, "The task has ended.", INVALID_PARAMS)
        return None

    def _keep(self, kept: dict[str, T], task_id: str, value: T) -> None:
        with self._lock:
            kept[task_id] = value
            if len(kept) > KEPT:
                del kept[next(iter(kept))]


def task_id_of(message: Message) -> str:
    match message:
        case {"params": {"taskId": str(task_id)}}:
            return task_id
    return ""


def tool_result_in(message: Message) -> Message | None:
    """The tool's result in a server's message about a task, if the task has one yet."""
    match message.get("result") or message.get("params"):
        case {"status": "completed", "result": dict(result)}:
            return result
        case {"content": list()} | {"structuredContent": _} as result:
            return cast(Message, result)
    return None
