"""One person's answer to one ask, under the run's lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import IN_PROGRESS, Status
from antahkarana.contracts.request import Action, Request
from antahkarana.contracts.result import Answer
from antahkarana.contracts.standing import StandingTerms
from antahkarana.gate import standing
from antahkarana.gate.asks import yeses_among
from antahkarana.gate.obstacles import Candidate, Obstacles
from antahkarana.gate.quorum import Quorums, Yes
from antahkarana.models.audit import audit
from antahkarana.models.gate import asks, reservations, standing_approvals, votes
from antahkarana.models.gate.asks import AskRow
from antahkarana.models.gate.votes import VoteRow
from antahkarana.models.runs import progress, runs
from antahkarana.models.runs.progress import QueuedRun
from antahkarana.models.runs.runs import ContentRow
from antahkarana.policy.rulebook import Rulebook
from antahkarana.utils.parsing import not_found

GRACE_SECONDS = 900
"""An answered run has at least this long to make its next pass before it expires."""


@dataclass(frozen=True)
class Reply:
    approved: bool
    by: str
    reason: str | None = None
    arguments: dict[str, Any] | None = None
    version: int | None = None
    """How many edits the person had seen."""
    standing: StandingTerms | None = None
    via: str | None = None
    """The key that answers for them."""

    def details(self, action: Action) -> dict[str, object]:
        """What the audit log keeps of it, beside the chain."""
        said = {"by": self.by, "reason": self.reason, "arguments": action.arguments}
        return said | ({"via": self.via} if self.via else {})


class Taken(NamedTuple):
    answer: Answer | None
    """The answer, or None while the run is in progress. Then wait for it, and try again."""
    version: int
    resumed: Sequence[QueuedRun] = ()


class NotExamined(Exception):
    """A yes needs the policy evaluated on `candidate`. Do that in no transaction, and try again."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate = candidate


def take(
    db: Connection, rulebook: Rulebook, run_id: UUID, reply: Reply, obstacles: Obstacles | None
) -> Taken:
    """Record an answer. A yes that can only end in a denial raises `AnswerRefused`."""
    if (run := runs.get(db, run_id, lock=True)) is None:
        raise not_found("run", run_id)
    ask, cast, content, now, escalated = asks.state(db, run_id)
    version = sum(vote.edited for vote in cast)
    requester = content.request.get("on_behalf_of") if content else None
    quorums = Quorums(rulebook.policy, requester, escalated)
    if run.status in IN_PROGRESS and (not ask or ask.approved is None or version):
        return Taken(None, version)  # after an edit, the run may well ask again
    if ask:
        quorums.check_may_answer(ask.objections, reply.by)
    if ask and ask.approved is not None:
        return Taken(settled_answer(ask, cast), version)
    has_expired = run.wake_at and run.expires_at <= now
    if has_expired or not (ask and content and ask.reasons and run.wake_at):
        status = Status.EXPIRED if has_expired else run.status
        raise Conflict(f"The run waits for no person: it is {status}. {run.reason or ''}".strip())
    if reply.approved and reply.version not in (None, version):
        editor = next((vote.answered_by for vote in reversed(cast) if vote.edited), "Someone")
        raise Conflict(f"{editor} has edited the action since you saw it. Look at it again.")
    may_stand = standing.permitting(quorums, ask.objections)
    if not reply.approved:
        if may_stand and cast:
            _end_grants(db, ask, "The ask that it was granted on was rejected.")
        return _count(db, quorums, ask, content, cast, reply)
    proposed, action = _actions(content, reply)
    request = Request.model_validate(content.request | {"text": content.text, "action": action})
    request = rulebook.with_reach(request, run.also_realms)
    candidate = Candidate(run_id, rulebook, request, action.fingerprint != proposed.fingerprint)
    if not candidate.needs_examining:
        obstacles = Obstacles(candidate, (), ())
    elif obstacles is None or obstacles.candidate != candidate:
        raise NotExamined(candidate)
    obstacles.refuse_if_any(db)
    if may_stand and cast and candidate.is_edited:
        _end_grants(db, ask, "The action that it was granted on was edited.")
    taken = _count(db, quorums, ask, content, cast, reply)
    if reply.standing and taken.answer and taken.answer.first:
        granted = standing.grant(
            db, rulebook, request, run_id, ask.objections, reply.by, reply.standing
        )
        taken = taken._replace(
            answer=taken.answer.model_copy(update={"standing_approval_id": str(granted.id)})
        )
    if taken.resumed:
        obstacles.reserve(db)
    return taken


def _end_grants(db: Connection, ask: AskRow, because: str) -> None:
    standing_approvals.lock(db, [ask.realm])
    standing_approvals.end_granted_on(db, ask.run_id, ask.realm, because)


def settled_answer(ask: AskRow, cast: Sequence[VoteRow]) -> Answer:
    return Answer(
        trace_id=str(ask.run_id),
        approved=ask.approved,
        by=ask.answered_by,
        at=ask.answered_at,
        first=False,
        reason=cast[-1].reason if cast else None,
    )


def _count(
    db: Connection,
    quorums: Quorums,
    ask: AskRow,
    content: ContentRow,
    cast: Sequence[VoteRow],
    reply: Reply,
) -> Taken:
    """Count a vote. A no, an edit and the last yes of a quorum each start a new pass."""
    proposed, action = _actions(content, reply)
    edited = action.fingerprint != proposed.fingerprint
    version = sum(vote.edited for vote in cast) + edited
    covers = quorums.covered_by_edit(ask.objections) if edited else ask.objections
    earlier = [] if edited else yeses_among(cast)
    yeses = [*earlier, Yes(by=reply.by, covers=covers, escalated=quorums.escalated)]
    needed = max(quorums.needed(key, yeses) for key in ask.objections) if reply.approved else 0
    for vote in cast if needed and not edited else ():
        is_same = vote.answered_by == reply.by and set(vote.escalated) == set(quorums.escalated)
        if is_same and not vote.void and set(covers) <= set(vote.covers):
            return Taken(as_answer(vote, needed, first=False), version)
    vote = votes.add(
        db,
        ask.run_id,
        reply.by,
        approved=reply.approved,
        reason=reply.reason,
        covers=covers,
        edited=edited,
        via=reply.via,
        escalated=quorums.escalated,
    )
    audit.add(
        db,
        EntryKind.ANSWER,
        realm=ask.realm,
        run_id=ask.run_id,
        facts={"action": action.name, "approved": reply.approved, "edited": edited},
        details=reply.details(action),
    )
    if edited:
        _edit(db, content, proposed, action)
    elif needed:
        return Taken(as_answer(vote, needed, first=True), version)
    asks.answer(db, ask.run_id, reply.approved, reply.by, action.fingerprint)
    resumed = progress.resume(db, [ask.run_id], grace=GRACE_SECONDS)
    return Taken(as_answer(vote, needed, first=True), version, resumed)


def _actions(content: ContentRow, reply: Reply) -> tuple[Action, Action]:
    """The action before the reply, and after it."""
    proposed = Action.model_validate(content.request["action"])
    if reply.arguments is None:
        return proposed, proposed
    return proposed, proposed.model_copy(update={"arguments": reply.arguments})


def _edit(db: Connection, content: ContentRow, before: Action, after: Action) -> None:
    request = content.request | {
        "action": content.request["action"] | {"arguments": after.arguments}
    }
    original = (
        before.arguments if content.original_arguments is None else content.original_arguments
    )
    runs.change_content(
        db, content.run_id, {ContentRow.request: request, ContentRow.original_arguments: original}
    )
    reservations.release(db, content.run_id)


def as_answer(vote: VoteRow, needed: int, *, first: bool) -> Answer:
    return Answer(
        trace_id=str(vote.run_id),
        approved=vote.approved,
        by=vote.answered_by,
        at=vote.answered_at,
        first=first,
        reason=vote.reason,
        needed=needed,
    )
