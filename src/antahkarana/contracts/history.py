"""What the gate keeps beside runs: tools' results, halts, and how often each rule objected."""

from datetime import datetime

from antahkarana.contracts.names import Hold
from antahkarana.contracts.policy import Sentence
from antahkarana.contracts.request import DEFAULT, Source
from antahkarana.contracts.values import Frozen, JsonValue, Metadata, Name


class NewObservation(Frozen, frozen=True):
    """What a tool returned."""

    name: Name
    """The tool."""
    arguments: Metadata = {}
    """What it was called with."""
    result: JsonValue = None
    """What it returned: any JSON value of up to 256 KB."""
    realm: Name = DEFAULT
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    session: Name | None = None
    """The conversation whose rules see it."""
    source: Source = Source()
    """Where the result came from. The policy gives its provenance a trust."""
    idempotency_key: Name | None = None
    """A second observation with this key in the realm is ignored."""


class NewHalt(Frozen, frozen=True):
    """What to halt. Each of `realm`, `agent` and `action` that is None matches all."""

    realm: Name | None = None
    """Halt only in this realm."""
    agent: Name | None = None
    """Halt only this agent."""
    action: Name | None = None
    """Halt only this action."""
    reason: Sentence | None = None
    """Why. Each blocked run shows it, but to a realm's key only if the halt names that realm."""


class Halt(Frozen, frozen=True):
    """A stop on actions. Each of `realm`, `agent` and `action` that is None matches all."""

    id: str
    """The id to pass to `lift_halt`."""
    realm: str | None
    """The realm that is halted. It is empty if the realm has since been erased."""
    agent: str | None
    """The agent that is halted."""
    action: str | None
    """The action that is halted."""
    by: str | None
    """Who set it. A key of one realm is told who and why only for that realm's own halts."""
    reason: str | None
    """Why it was set."""
    created_at: datetime
    """When it was set."""
    lifted_at: datetime | None
    """When it was lifted, or None while it stands."""
    lifted_by: str | None
    """Who lifted it."""
    lift_reason: str | None
    """Why it was lifted."""


class RuleSummary(Frozen, frozen=True):
    """How often one rule, limit or built-in check objected."""

    rule: str
    """Its id."""
    hold: Hold
    """What it did, or in shadow mode would have done."""
    shadow: bool
    """Whether it was in shadow mode."""
    runs: int
    """The number of runs to which it objected."""
    allowed: int
    """How many of those runs were allowed all the same."""
    latest_trace_id: str
    """The latest of those runs."""
