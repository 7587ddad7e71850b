"""A call that has been claimed: what runs inside it, and the report of how it ended."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.guard.covering import Cover, current_cover
from antahkarana.integrations.calls import ToolCall

if TYPE_CHECKING:
    from antahkarana.integrations.core import AgentSession

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Claimed:
    """Run the tool once, with these arguments. Then say how it ended."""

    arguments: dict[str, Any]
    edited: bool
    trace_id: str
    session: "AgentSession"
    call: ToolCall
    key: str | None

    @property
    def edit_notice(self) -> str:
        return edit_notice(self.arguments)

    def enter(self) -> None:
        """Mark this context as the tool's own. `restoring_context` undoes it."""
        enclosing_call.set(self)
        names = (self.session.realm, self.session.agent, self.call.name)
        current_cover.set(Cover(self.trace_id, *names, self.arguments))

    def succeeded(self, result: Any) -> None:
        self.observe(result)
        self.report("success")

    def observe(self, result: Any) -> None:
        self.session.observe(self.call.name, self.arguments, result, self.key)

    def raised(self, error: BaseException | None = None) -> None:
        """The side effect may have happened, unless the app has listed this error as a failure."""
        failed = error is not None and self.session.errors.is_failure(error)
        self.report("failure" if failed else "unknown")

    def never_ran(self) -> None:
        """The tool did nothing, so the call gives back its room under any limit."""
        self.report("failure")

    def pause(self) -> None:
        """An agent inside the tool waits for a person, so the call may be taken up once more."""
        self.session.pause(self.trace_id)

    def report(self, outcome: Literal["success", "failure", "unknown"]) -> None:
        try:
            self.session.mind.report(self.trace_id, outcome)
        except AntahkaranaError as error:
            log.warning(
                "The outcome was not recorded: %s", error, extra={"trace_id": self.trace_id}
            )


enclosing_call: ContextVar[Claimed | None] = ContextVar("enclosing_call", default=None)
"""The call whose tool is running. An agent that it starts is gated in that call's name, and talks
to another model, whose words must not pass for the user's."""


@contextmanager
def restoring_context() -> Iterator[None]:
    call = enclosing_call.get()
    cover = current_cover.get()
    try:
        yield
    finally:
        enclosing_call.set(call)
        current_cover.set(cover)


@contextmanager
def running_tool(claimed: Claimed) -> Iterator[None]:
    with restoring_context():
        claimed.enter()
        yield


def edit_notice(arguments: dict[str, Any]) -> str:
    """For the model, whose history still has the arguments that it proposed."""
    return f"An approver changed the arguments to {as_text(arguments)}. The result:"


def as_text(result: Any) -> str:
    """A recorded result, for a framework whose tool messages are text."""
    return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
