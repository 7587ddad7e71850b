"""A tool call, a framework's answer to it, and the verdicts under which its tool doesn't run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from antahkarana.contracts.result import Ask


class ToolCall(NamedTuple):
    """A call that the model has proposed."""

    id: str
    name: str
    arguments: Mapping[str, Any]
    """As the model proposed them, before any edit."""
    replacement: Mapping[str, Any] | None = None
    """An edit that was made before the call reached us, and so is proposed in their place."""
    turn: str | None = None
    """Tells the model's response from every other, since many models reuse their call ids."""


class FrameworkAnswer(NamedTuple):
    """What a person said in the framework's own way."""

    approved: bool
    by: str | None = None
    reason: str | None = None
    arguments: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Refused:
    """Don't run the tool. Give the model this message."""

    message: str


@dataclass(frozen=True)
class Repeated:
    """The call has run before. Give the model its result again."""

    result: Any


@dataclass(frozen=True)
class Held:
    """Pause until a person has answered."""

    ask: Ask
    refusal: str | None = None
    """Why the answer that was just given did not count."""

    @property
    def reasons(self) -> list[str]:
        return [*filter(None, [self.refusal]), *self.ask.reasons]

    @property
    def details(self) -> dict[str, Any]:
        """For whoever is shown the pause."""
        return {
            "trace_id": self.ask.trace_id,
            "reasons": self.reasons,
            "link": self.ask.link,
        }
