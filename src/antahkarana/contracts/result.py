"""What an app gets back."""

from datetime import datetime
from typing import Any

from pydantic import computed_field

from antahkarana.contracts.memory import Recalled
from antahkarana.contracts.names import LayerID, Outcome, Status, Strategy
from antahkarana.contracts.request import Action
from antahkarana.contracts.signals import Impression
from antahkarana.contracts.values import Frozen


class CognitiveResult(Frozen, frozen=True):
    """A run that has ended or is held."""

    trace_id: str
    status: Status
    action: Action | None
    block_reason: str | None
    held_by: LayerID | None
    answer: str | None
    confidence: float
    strategy: Strategy | None
    plan: tuple[str, ...]
    context: str
    """The block to show the model. It is empty when there is nothing worth showing."""
    memories: tuple[Recalled, ...]
    karma_id: str | None
    impressions: tuple[Impression, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def allowed(self) -> bool:
        """Whether there is an action, and it may be claimed."""
        return self.action is not None and self.status is Status.COMPLETED

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blocked(self) -> bool:
        return self.status is Status.BLOCKED


class Ask(Frozen, frozen=True):
    """A question that waits for a person."""

    trace_id: str
    realm: str
    agent: str
    text: str
    action: Action
    evidence_ids: tuple[str, ...]
    question: str
    reasons: tuple[str, ...]
    options: tuple[str, ...]
    recommended: str
    admitted: bool
    """False when the day's budget had no room. It can be answered all the same."""
    asked_at: datetime
    expires_at: datetime


class Answer(Frozen, frozen=True):
    """The answer that stands. `first` is False when somebody had given it before this call."""

    trace_id: str
    approved: bool
    by: str
    at: datetime
    first: bool


class LedgerEntry(Frozen, frozen=True):
    """What became of a run's action."""

    id: str
    trace_id: str
    realm: str
    agent: str
    action: str | None
    verdict: Status
    created_at: datetime
    claimable_until: datetime | None
    claimed_at: datetime | None
    refusal: str | None
    """Why the last claim was refused, if the policy refused it."""
    outcome: Outcome | None
    regret: bool
    lesson: str | None
    rollback: str | None
    """`open` after a regret, then `done`."""


class Goal(Frozen, frozen=True):
    id: str
    realm: str
    text: str
    status: str
    created_at: datetime


class Focus(Frozen, frozen=True):
    id: str
    realm: str
    topic: str
    started_at: datetime
    until: datetime


class Difference(Frozen, frozen=True):
    """Something that came out otherwise in a replay. `layer` is None for the run as a whole."""

    layer: LayerID | None
    field: str
    before: Any
    after: Any


class Replay(Frozen, frozen=True):
    trace_id: str
    erased: bool = False
    """The run's text is gone, so it can't be decided again."""
    before: Status
    after: Status | None
    reason: str | None = None
    differences: tuple[Difference, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def same(self) -> bool:
        return not self.erased and not self.differences
