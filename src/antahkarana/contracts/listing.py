"""What lists of runs and asks can be filtered by."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from antahkarana.contracts.names import Hold, LayerID, Status
from antahkarana.contracts.values import Frozen, Name, Since, Text, Until

Words = Annotated[Text, Field(max_length=500)]


class ActionState(StrEnum):
    """What has become of an allowed action. The first three are the outcomes that apps report."""

    SUCCESS = "success"
    FAILURE = "failure"
    UNKNOWN = "unknown"
    CLAIMED = "claimed"
    """Claimed, and no outcome has been reported."""
    CLAIMABLE = "claimable"
    REFUSED = "refused"
    """Its last claim was refused, or the permission was withdrawn."""
    LAPSED = "lapsed"
    """Nobody claimed it in time."""


class RunFilters(Frozen, frozen=True):
    realm: Name | None = None
    session: Name | None = None
    status: Status | None = None
    held_by: LayerID | None = None
    flagged: bool | None = None
    since: Since | None = None
    until: Until | None = None
    text: Words | None = None
    action: Name | None = None
    outcome: ActionState | None = None


class RunSearch(RunFilters, frozen=True):
    """The console's filters. Here an action, an agent and a rule may be in any case."""

    words: Words | None = None
    """Each must be in something that the run's page shows, its id included."""
    agent: Name | None = None
    rule: Name | None = None
    """A rule, limit or built-in check that objected. The next three narrow its objections."""
    hold: Hold | None = None
    shadow: bool | None = None
    days: Annotated[int, Field(ge=1, le=366)] | None = None


class AskFilters(Frozen, frozen=True):
    realm: Name | None = None
    agent: Name | None = None
    action: Name | None = None
    text: Words | None = None
    """As `RunSearch.words`."""
