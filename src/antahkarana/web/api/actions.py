"""Routes on claims, reports and approvals."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import Field, field_validator

from antahkarana.contracts.access import Role
from antahkarana.contracts.names import OutcomeName
from antahkarana.contracts.policy import Sentence
from antahkarana.contracts.request import DEFAULT, Action
from antahkarana.contracts.result import Answer, Ask, LedgerEntry
from antahkarana.contracts.values import Frozen, Json, Name, Text
from antahkarana.web.api.shapes import Cursor, Limit, Page, RequestBody, page, sdk_arguments
from antahkarana.web.caller import Who

router = APIRouter(tags=["the gate"])


class Claim(RequestBody, frozen=True):
    facts: Json | None = None


class Claimed(Frozen, frozen=True):
    claimed: bool


class Report(RequestBody, frozen=True):
    outcome: OutcomeName
    regret: bool = False
    lesson: Text | None = None


class EarlyAnswer(RequestBody, frozen=True):
    action: Action
    approved: bool
    realm: Name = DEFAULT
    reason: Sentence | None = None


class Rejection(RequestBody, frozen=True):
    by: Any = Field(default=None, exclude=True, description="Refused: the key says who answers.")
    reason: str | None = None

    @field_validator("by")
    @classmethod
    def _refuse(cls, _: object) -> None:
        raise ValueError("can't be given, as the key says who answers; use that person's own key")


class Withdrawal(RequestBody, frozen=True):
    reason: Sentence | None = None


class Approval(Rejection, frozen=True):
    arguments: Json | None = None
    version: int | None = None


@router.post("/traces/{trace_id}/claim")
def claim(caller: Who, trace_id: str, body: Claim = Claim()) -> Claimed:  # noqa: B008
    """True exactly once, for an action that is still allowed."""
    return Claimed(claimed=caller.mind.claim(caller.owned_run(trace_id), body.facts))


@router.post("/traces/{trace_id}/report")
def report(
    caller: Who, trace_id: str, body: Annotated[Report, Body(examples=[{"outcome": "success"}])]
) -> LedgerEntry:
    return caller.mind.report(caller.owned_run(trace_id), **body.model_dump())


@router.post("/traces/{trace_id}/rollback")
def complete_rollback(caller: Who, trace_id: str) -> LedgerEntry:
    """Close a rollback task."""
    return caller.mind.complete_rollback(caller.owned_run(trace_id))


@router.get("/karma")
def karma(
    caller: Who,
    realm: str | None = None,
    rollbacks: bool = False,
    limit: Limit = 50,
    cursor: Cursor = None,
) -> Page[LedgerEntry]:
    """The ledger of actions."""
    entries = caller.mind.karma(
        realm=caller.realm_filter(realm), rollbacks=rollbacks, limit=limit, before=cursor
    )
    return page(entries, limit, lambda entry: entry.trace_id)


@router.get("/approvals")
def approvals(
    caller: Who, realm: str | None = None, limit: Limit = 50, cursor: Cursor = None
) -> Page[Ask]:
    """The asks that wait for a person, oldest first."""
    asks = caller.mind.approvals(caller.realm_filter(realm), limit=limit, after=cursor)
    return page(asks, limit, lambda ask: ask.trace_id)


@router.post("/traces/{trace_id}/approve")
def approve(caller: Who, trace_id: str, body: Approval = Approval()) -> Answer:  # noqa: B008
    """Say yes, in the name of the key, perhaps to edited arguments.

    A yes that could only end in a denial gets 409, and the ask still waits.
    """
    mind = caller.require(Role.APPROVER)
    return mind.approve(caller.owned_run(trace_id), by=caller.key.name, **body.model_dump())


@router.post("/traces/{trace_id}/reject")
def reject(caller: Who, trace_id: str, body: Rejection = Rejection()) -> Answer:  # noqa: B008
    """Say no, in the name of the key."""
    mind = caller.require(Role.APPROVER)
    return mind.reject(caller.owned_run(trace_id), by=caller.key.name, reason=body.reason)


@router.post("/traces/{trace_id}/withdraw")
def withdraw(caller: Who, trace_id: str, body: Withdrawal = Withdrawal()) -> LedgerEntry:  # noqa: B008
    """Say that the app no longer wants an action. Its ask closes, and it can't be claimed."""
    return caller.mind.withdraw(caller.owned_run(trace_id), reason=body.reason)


@router.post("/answers")
def record_answer(caller: Who, body: EarlyAnswer) -> Answer | None:
    """Pass on what a person decided in your own app."""
    return caller.require(Role.APPROVER).record_answer(
        by=caller.key.name, **sdk_arguments(body, caller)
    )
