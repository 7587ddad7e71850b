"""The past, as a policy's expressions see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from antahkarana.contracts.names import Mode
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import Request
from antahkarana.policy.conditions import timestamp

_REQUEST_FIELDS = ("agent", "realm", "session", "speaker", "on_behalf_of")


class Seen(NamedTuple):
    name: str
    arguments: dict[str, Any]
    result: Any
    at: datetime
    provenance: str


class Done(NamedTuple):
    name: str
    arguments: dict[str, Any] | None
    """The action's arguments, or None if they are gone. A rule that reads them then denies."""
    at: datetime
    session: str | None
    outcome: str | None


@dataclass(frozen=True)
class History:
    """The entries of `seen` and `done`, newest first."""

    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    seen: Sequence[Seen] = ()
    done: Sequence[Done] = ()
    too_long: Mapping[str, str] = field(default_factory=dict)
    """For a list that is past its bound, the cause. It is then withheld, and never shortened."""

    def as_values(self, policy: Policy) -> dict[str, Any]:
        values = {
            "now": self.now,
            "seen": [_seen_entry(seen, policy) for seen in self.seen],
            "done": [_done_entry(done) for done in self.done],
        }
        return {name: value for name, value in values.items() if name not in self.too_long}


Histories = Mapping[Mode, History]
"""What is read in shadow mode is loaded apart, so that it can't push the rest past a bound."""


def request_values(request: Request) -> dict[str, Any]:
    """What expressions read of a request, apart from its source's trust."""
    return {
        "args": request.action.arguments if request.action else {},
        "facts": request.action.facts if request.action else {},
        "source": request.source.model_dump(mode="json"),
        **{name: getattr(request, name) or "" for name in _REQUEST_FIELDS},
    }


def _seen_entry(seen: Seen, policy: Policy) -> dict[str, Any]:
    return {
        "name": seen.name,
        "args": seen.arguments,
        "result": seen.result,
        "at": timestamp(seen.at),
        "trust": policy.trust(policy.source_of_result(seen.provenance, seen.name)),
    }


def _done_entry(done: Done) -> dict[str, Any]:
    entry = {
        "name": done.name,
        "at": timestamp(done.at),
        "session": done.session or "",
        "outcome": done.outcome or "",
    }
    return entry if done.arguments is None else entry | {"args": done.arguments}
