"""The gate for MCP tool calls, which have no id that lasts from one try to the next.

A call is known by its server, tool and arguments. Its run holds that idempotency key until the
call is made or refused. The key is then freed, so the next identical call is a new proposal.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.contracts.request import digest
from antahkarana.integrations.calls import Held, Refused, ToolCall
from antahkarana.integrations.core import UNCHECKED, AgentSession, Verdict, refusal_for
from antahkarana.integrations.running import Claimed
from antahkarana.mcp.messages import Message
from antahkarana.utils.content_blocks import text_of

NOT_STARTED = (-32601, -32042)
"""The errors that a server gives before it starts a tool: it has no such method, or the user must
first visit a URL. Servers also use "invalid params" for what goes wrong after a tool has run."""


class _KeyReusingSession(AgentSession):
    def observe(
        self, name: str, arguments: Mapping[str, Any], result: Any, key: str | None
    ) -> None:
        """Observe with no key, since identical calls share one and each has its own result."""
        super().observe(name, arguments, result, None)

    def claim_anew(self, call: ToolCall, lock: Callable[[str], Lock]) -> Verdict:
        """Claim a call, and free its key unless it is held. Identical calls take turns."""
        key = self._key(call)
        with lock(key):
            self.mind.calls.free_key(self.realm, key, keep_answer=True)
            verdict = self.claim(call)
            if not isinstance(verdict, Held):
                with suppress(AntahkaranaError):  # the next identical call frees it
                    self.mind.calls.free_key(self.realm, key, keep_answer=False)
        return verdict


class ToolGate:
    """Gates a server's tool calls. It connects on first use, so it can start before the stack."""

    def __init__(
        self,
        connect: Callable[[], Antahkarana],
        command: Sequence[str],
        *,
        realm: str,
        agent: str,
        session: str | None,
    ) -> None:
        self._session = cache(lambda: _KeyReusingSession(connect(), realm, agent, session))
        self._server = digest(list(command)).hex()  # a yes is for one server's tool
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._locks_lock = Lock()

    def claim(self, name: str, arguments: Mapping[str, Any]) -> Claimed | Refused:
        call = ToolCall(self._server, name, arguments)
        try:
            verdict = self._session().claim_anew(call, self._lock)
        except AntahkaranaError as error:
            return refusal_for(call, error)
        if isinstance(verdict, Held):
            return Refused(
                f"The call was not made yet: it waits for a person. {' '.join(verdict.ask.reasons)}"
                f"\nThey can answer at {verdict.ask.link}"
                "\nWhen they have, call the tool again with the same arguments."
            )
        return verdict if isinstance(verdict, Claimed | Refused) else UNCHECKED

    def _lock(self, key: str) -> Lock:
        with self._locks_lock:
            return self._locks.setdefault(key, Lock())


def record_reply(claimed: Claimed, reply: Message) -> None:
    """Report how a call ended. After most errors, or with a task that goes on, that is unknown."""
    error = reply.get("error")
    if isinstance(error, dict) and error.get("code") in NOT_STARTED:
        claimed.never_ran()
        return
    match reply.get("result"):
        case {"isError": is_error} if is_error:
            claimed.raised()
        case {"structuredContent": data} if data is not None:
            claimed.succeeded(data)
        case {"content": list(blocks)}:
            claimed.succeeded(text_of(blocks))
        case _:
            claimed.raised()
