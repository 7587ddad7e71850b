"""The asks that wait, as people are shown them."""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.names import Status
from antahkarana.contracts.policy import Policy, Rule
from antahkarana.contracts.request import Request
from antahkarana.contracts.result import Ask, Requirement
from antahkarana.gate.quorum import Quorums, Yes, rule_of
from antahkarana.memory.context.quoting import quote_reason
from antahkarana.models.admin import console_url
from antahkarana.models.gate import asks, votes
from antahkarana.models.gate.asks import Identical, WaitingAsk
from antahkarana.models.gate.votes import VoteRow
from antahkarana.policy.rulebook import Rulebook
from antahkarana.utils.settings import Environment

APPROVE = "approve"
REJECT = "reject"
OPTIONS = (APPROVE, REJECT)
PRECEDENTS = 3
"""An answer is recommended if people gave it to this many such asks in a row."""


def question(request: Request) -> str:
    return f"May {request.agent} carry out {request.action.name if request.action else 'this'}?"


def recommendation(db: Connection, realm: str, action: str, keys: list[str]) -> str | None:
    """What people have lately answered to the same objections to the action, if they all agreed.

    Only the realm's own answers count, so that no realm learns of another's.
    """
    latest = asks.latest_answers(db, realm, action, keys, PRECEDENTS)
    if len(latest) < PRECEDENTS or len(set(latest)) > 1 or latest[0] is None:
        return None
    return APPROVE if latest[0] else REJECT


def console_address(db: Connection) -> str:
    """Return the console's address. It is empty if none has run, which leaves links relative."""
    return (Environment().console_url or console_url.get(db) or "").rstrip("/")


def link_to(console: str, run_id: UUID) -> str:
    return f"{console}/console/runs/{run_id}"


def as_asks(
    db: Connection, rows: Sequence[WaitingAsk], rulebooks: Mapping[str, Rulebook]
) -> list[Ask]:
    """`rulebooks` has the current one for each of their realms."""
    if not rows:
        return []
    console = console_address(db)
    cast = votes.of_runs(db, [row.run_id for row in rows])
    identical = asks.identical(db, [row.run_id for row in rows])
    return [
        _as_ask(
            db,
            row,
            rulebooks[row.realm].policy,
            [vote for vote in cast if vote.run_id == row.run_id],
            [each for each in identical if each.run_id == row.run_id],
            console,
        )
        for row in rows
    ]


def as_request(row: WaitingAsk) -> Request:
    return Request.model_validate(row.request | {"text": row.text})


def yeses_among(cast: Iterable[VoteRow]) -> list[Yes]:
    standing = (vote for vote in cast if vote.approved and not vote.void)
    return [
        Yes(by=vote.answered_by, covers=vote.covers, escalated=vote.escalated) for vote in standing
    ]


def _as_ask(
    db: Connection,
    row: WaitingAsk,
    policy: Policy,
    cast: Sequence[VoteRow],
    identical: Sequence[Identical],
    console: str,
) -> Ask:
    request = as_request(row)
    reasons = [quote_reason(db, request.realm, reason) for reason in row.reasons]
    quorums = Quorums(policy, request.on_behalf_of, row.escalated)
    return Ask(
        trace_id=str(row.run_id),
        realm=request.realm,
        agent=request.agent,
        text=row.text,
        action=row.request["action"],
        evidence_ids=request.source.evidence_ids,
        question=question(request),
        reasons=reasons,
        options=OPTIONS,
        recommended=row.recommended,
        recommended_because=row.recommended and _because(row.recommended),
        admitted=row.status == Status.AWAITING_APPROVAL,
        asked_at=row.asked_at,
        expires_at=row.expires_at,
        description=request.action and policy.action(request.action.name).description,
        link=link_to(console, row.run_id),
        version=sum(vote.edited for vote in cast),
        original_arguments=row.original_arguments,
        obstacles=tuple(dict.fromkeys(filter(None, map(quorums.shortage, row.objections)))),
        identical_waiting=[str(each.other) for each in identical if not each.is_approved],
        identical_approved=[str(each.other) for each in identical if each.is_approved],
        answers=map(votes.as_given, cast),
        requirements=(
            _requirement(quorums, key, reason, yeses_among(cast))
            for key, reason in zip(row.objections, reasons, strict=True)
        ),
    )


def _because(recommended: str) -> str:
    verb = "approved" if recommended == APPROVE else "rejected"
    return f"People {verb} the last {PRECEDENTS} asks in this realm for the same action and reason."


def _requirement(quorums: Quorums, key: str, reason: str, yeses: Sequence[Yes]) -> Requirement:
    check = quorums.source(key)
    standing = check.standing if isinstance(check, Rule) else None
    return Requirement(
        rule=rule_of(key),
        reason=reason,
        approvers=check.approvers if check else None,
        members=quorums.members(check) if check and check.approvers else (),
        quorum=check.quorum if check else 1,
        escalated_to=quorums.escalated_to(check) if check else None,
        standing_for=standing and standing.max_for,
        approved_by=quorums.counted(key, yeses),
    )
