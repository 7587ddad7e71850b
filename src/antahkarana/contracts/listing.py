"""What lists of runs and asks can be filtered by."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from antahkarana.contracts.names import LayerID, Status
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


class AskFilters(Frozen, frozen=True):
    realm: Name | None = None
    agent: Name | None = None
    action: Name | None = None
    text: Words | None = None
    """Each word must be in the message, the realm's name, the action or the reasons."""
