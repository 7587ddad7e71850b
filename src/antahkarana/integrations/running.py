"""A call that has been claimed: what runs inside it, and the report of how it ended."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from uuid import UUID

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.contracts.names import OutcomeName
from antahkarana.guard.client import report_or_log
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
        """Observe the result, and report a success."""
        self.observe(result)
        self.report("success")

    def observe(self, result: Any) -> None:
        self.session.observe(self.call.name, self.arguments, result, self.key)

    def raised(self, error: BaseException | None = None) -> None:
        """Report an unknown outcome, or a failure if the app has listed this error as one."""
        failed = error is not None and self.session.errors.is_failure(error)
        self.report("failure" if failed else "unknown")

    def never_ran(self) -> None:
        """Report that the tool did nothing, which gives back the call's room under any limit."""
        self.report("failure")

    def pause(self) -> None:
        """Let the call be claimed once more, because an agent inside it waits for a person."""
        with or_warn("The pause was not recorded, so the call can't be resumed"):
            self.session.mind.calls.set_paused(UUID(self.trace_id), paused=True)

    def report(self, outcome: OutcomeName) -> None:
        """Report an outcome, and observe nothing."""
        report_or_log(self.session.mind, self.trace_id, outcome)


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
    """Run a claimed call's tool in this, so that its guard and its sub-agents know the call."""
    with restoring_context():
        claimed.enter()
        yield


@contextmanager
def or_warn(consequence: str) -> Iterator[None]:
    """Log an error of ours and go on, so that it doesn't stop the agent."""
    try:
        yield
    except AntahkaranaError as error:
        log.warning("%s: %s", consequence, error)


def edit_notice(arguments: dict[str, Any]) -> str:
    """Tell the model of an edit. Its history still has the arguments that it proposed."""
    return f"An approver changed the arguments to {as_text(arguments)}. The result:"


def as_text(result: Any) -> str:
    """A recorded result, for a framework whose tool messages are text."""
    return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
