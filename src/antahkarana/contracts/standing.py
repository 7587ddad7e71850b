"""Standing approvals: a person's yes to later asks, within bounds."""

from datetime import datetime
from typing import Literal, Self

from pydantic import Field, model_validator

from antahkarana.contracts.policy import Expression, Window
from antahkarana.contracts.values import Frozen

Scope = Literal["realm", "tenant"]


class StandingTerms(Frozen, frozen=True, serialize_by_alias=True):
    """The bounds of a standing approval. The ask that it is granted on doesn't count to them."""

    when: Expression | None = None
    """A CEL expression that an action must meet, such as `args.amount <= 300`."""
    duration: Window = Field(alias="for")
    """How long it stands, as in 7d. Write it as `for`."""
    uses: int | None = Field(None, ge=1, le=1_000_000_000)
    """How many actions it may allow."""
    sum: Expression | None = None
    """A CEL expression for an action's amount."""
    max: float | None = Field(None, gt=0)
    """The greatest total of those amounts."""
    scope: Scope = "realm"
    """Whether it is for the ask's own realm, or for all the realms of its tenant."""

    @model_validator(mode="after")
    def _check_cap(self) -> Self:
        if (self.sum is None) != (self.max is None):
            raise ValueError("needs both `sum` and `max` for a cap, as in args.amount and 2000")
        return self


class StandingApproval(Frozen, frozen=True):
    """One person's yes to the later asks of a rule about an action."""

    id: str
    """The id to pass to `revoke`. Each use names it in its receipt and in the audit log."""
    realm: str
    """The realm or the tenant that it is for."""
    scope: Scope
    """Which of the two that is."""
    action: str
    """The action that it covers."""
    rules: tuple[str, ...]
    """The ids of the rules whose asks it answers."""
    by: str
    """Who granted it."""
    trace_id: str
    """The run on whose ask they did."""
    granted_at: datetime
    """When they did."""
    until: datetime
    """When it ends by itself."""
    when: str | None
    """What an action must meet."""
    uses: int | None
    """How many actions it may allow."""
    sum: str | None
    """What is totalled."""
    max: float | None
    """The cap on that total."""
    used: float
    """How much of `max` is claimed or reserved."""
    times_used: int
    """How many of `uses` are."""
    ended_at: datetime | None
    """When it was revoked, or lapsed."""
    ended_by: str | None
    """Who revoked it. None if it lapsed."""
    ended_because: str | None
    """Why it lapsed."""
