"""Routes on claims, reports and approvals."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import Field

from antahkarana.client.arguments import parse_reply, parse_run_id
from antahkarana.contracts.access import Role
from antahkarana.contracts.names import OutcomeName
from antahkarana.contracts.policy import Sentence
from antahkarana.contracts.request import DEFAULT, Action
from antahkarana.contracts.result import Answer, AnswerOutcome, Ask, LedgerEntry
from antahkarana.contracts.standing import StandingApproval, StandingTerms
from antahkarana.contracts.values import Frozen, Json, Name, Names, Text
from antahkarana.gate.voting import Reply
from antahkarana.runs.approvals import outcomes
from antahkarana.web.api.shapes import (
    Cursor,
    Limit,
    Page,
    Paging,
    RequestBody,
    offset_page,
    page,
    sdk_arguments,
)
from antahkarana.web.caller import Caller, Who

router = APIRouter(tags=["the gate"])


class Claim(RequestBody, frozen=True):
    facts: Json | None = None


class Claimed(Frozen, frozen=True):
    claimed: bool


class Report(RequestBody, frozen=True):
    outcome: OutcomeName
    regret: bool = False
    lesson: Text | None = None


class Revocation(RequestBody, frozen=True):
    by: Name | None = Field(None, description="The person. Only a `delegate` key may give it.")


class Rejection(Revocation, frozen=True):
    reason: str | None = None


class EarlyAnswer(Rejection, frozen=True):
    action: Action
    approved: bool
    realm: Name = DEFAULT


class SeveralAnswers(Rejection, frozen=True):
    trace_ids: Names
    approved: bool


class Withdrawal(RequestBody, frozen=True):
    reason: Sentence | None = None


class Approval(Rejection, frozen=True):
    arguments: Json | None = None
    version: int | None = None
    standing: StandingTerms | None = None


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
    by = caller.answerer(body.by)
    reply = parse_reply(True, by, body.reason, body.arguments, body.version, body.standing)
    return answer(caller, trace_id, reply)


@router.post("/traces/{trace_id}/reject")
def reject(caller: Who, trace_id: str, body: Rejection = Rejection()) -> Answer:  # noqa: B008
    """Say no, in the name of the key."""
    return answer(caller, trace_id, parse_reply(False, caller.answerer(body.by), body.reason))


@router.post("/approvals/answer")
def answer_many(caller: Who, body: SeveralAnswers) -> list[AnswerOutcome]:
    """Answer several asks. Each has its own outcome, and no error stops another."""
    reply = parse_reply(body.approved, caller.answerer(body.by), body.reason)
    return answer_each(caller, dict.fromkeys(body.trace_ids, reply))


def answer(caller: Caller, trace_id: str, reply: Reply) -> Answer:
    signed = caller.signed(reply)
    return caller.services.approvals.answer(parse_run_id(caller.owned_run(trace_id)), signed)


def answer_each(caller: Caller, replies: Mapping[str, Reply]) -> list[AnswerOutcome]:
    caller.require(Role.APPROVER)
    return outcomes(replies, lambda trace_id: answer(caller, trace_id, replies[trace_id]))


@router.get("/standing-approvals")
def standing_approvals(
    caller: Who, window: Paging, realm: str | None = None, ended: bool = False
) -> Page[StandingApproval]:
    """Those that stand, newest first, and with `ended` past ones."""
    found = caller.mind.standing_approvals.list(caller.realm_filter(realm), ended=ended, **window)
    own = [each for each in found if caller.reaches(each.realm)]  # not its tenant's
    return offset_page(found, window).model_copy(update={"items": own})


@router.post("/standing-approvals/{standing_id}/revoke")
def revoke_standing_approval(
    caller: Who,
    standing_id: str,
    body: Revocation = Revocation(),  # noqa: B008
) -> StandingApproval:
    """End one at once, in the name of the key."""
    approvals = caller.require(Role.APPROVER).standing_approvals
    by = caller.answerer(body.by)
    return approvals.revoke(caller.owned("standing approval", standing_id), by)


@router.post("/traces/{trace_id}/withdraw")
def withdraw(caller: Who, trace_id: str, body: Withdrawal = Withdrawal()) -> LedgerEntry:  # noqa: B008
    """Say that the app no longer wants an action. Its ask closes, and it can't be claimed."""
    return caller.mind.withdraw(caller.owned_run(trace_id), reason=body.reason)


@router.post("/answers")
def record_answer(caller: Who, body: EarlyAnswer) -> Answer | None:
    """Pass on what a person decided in your own app."""
    reply = caller.signed(parse_reply(body.approved, caller.answerer(body.by), body.reason))
    approvals = caller.services.approvals
    record = approvals.record_yes if body.approved else approvals.record_no
    return record(body.action, sdk_arguments(body, caller)["realm"], reply)
