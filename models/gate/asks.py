"""Questions for a person, their answers, and the day's spending of attention."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import (
    Boolean,
    Connection,
    ForeignKey,
    Index,
    Uuid,
    and_,
    bindparam,
    case,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, aliased, mapped_column

from antahkarana.contracts.names import IN_PROGRESS
from antahkarana.contracts.tenants import first_part
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import (
    CreatedAt,
    Row,
    Values,
    as_parameters,
    equal_to,
    fetch_all,
    fetch_first,
    fetch_one,
    whole_row,
)
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.gate import ask_timers
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.gate.votes import VoteRow
from antahkarana.models.runs.runs import ContentRow, RunRow

JUST_APPROVED = timedelta(days=1)


class AskRow(Row):
    __tablename__ = "asks"
    __table_args__ = (
        Index(None, "realm", "fingerprint"),
        Index("asks_approved", "answered_at", postgresql_where="approved"),
    )

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True
    )
    realm: Mapped[str]
    agent: Mapped[str]
    fingerprint: Mapped[bytes | None]
    reasons: Mapped[list[str]]
    objections: Mapped[list[str]] = mapped_column(comment="Keys of all that a yes lifts.")
    recommended: Mapped[str | None]
    admitted_on: Mapped[date | None] = mapped_column(
        index=True, comment="The UTC day whose budget it spent."
    )
    asked_at: Mapped[CreatedAt]
    approved: Mapped[bool | None]
    answered_by: Mapped[str | None]
    answered_at: Mapped[datetime | None]


_UNANSWERED = (AskRow.approved.is_(None), func.cardinality(AskRow.reasons) > 0)
ANSWERABLE = (
    *_UNANSWERED,
    RunRow.wake_at.is_not(None),
    RunRow.expires_at > func.now(),
)
_WAITING = (
    select(AskRow.run_id, AskRow.reasons, AskRow.recommended, AskRow.asked_at)
    .add_columns(RunRow.expires_at, RunRow.status, ContentRow.text, ContentRow.request)
    .add_columns(AskRow.objections, ContentRow.original_arguments)
    .add_columns(RunRow.realm, RunRow.also_realms, ask_timers.escalated(AskRow.run_id))
    .join(RunRow, RunRow.id == AskRow.run_id)
    .join(ContentRow, ContentRow.run_id == RunRow.id)
    .where(*ANSWERABLE)
)


class Spending(NamedTuple):
    """A day's admitted asks: in all, of one agent, and of that agent in one tenant and realm."""

    total: int
    of_agent: int
    in_tenant: int
    in_realm: int


class WaitingAsk(NamedTuple):
    run_id: UUID
    reasons: list[str]
    recommended: str | None
    asked_at: datetime
    expires_at: datetime
    status: str
    text: str
    request: dict[str, Any]
    objections: list[str]
    original_arguments: dict[str, Any] | None
    realm: str
    also_realms: list[str] | None
    escalated: list[str]


class Identical(NamedTuple):
    run_id: UUID
    other: UUID
    is_approved: bool


class AskState(NamedTuple):
    ask: AskRow | None
    votes: list[VoteRow]
    """Oldest first."""
    content: ContentRow | None
    now: datetime
    escalated: list[str]
    """The groups to which the ask has been escalated."""


_run = bindparam("run", type_=Uuid)
_STATE = Prepared(
    select(
        select(whole_row(AskRow)).where(AskRow.run_id == _run).scalar_subquery(),
        func.array(
            select(whole_row(VoteRow))
            .where(VoteRow.run_id == _run)
            .order_by(VoteRow.id)
            .scalar_subquery()
        ),
        select(whole_row(ContentRow)).where(ContentRow.run_id == _run).scalar_subquery(),
        func.clock_timestamp(),
        ask_timers.escalated(_run),
    )
)
_new = insert(AskRow)
_is_asked_again = bindparam("again", type_=Boolean)
_PUT = Write(
    ask=_new.on_conflict_do_update(
        index_elements=["run_id"],
        set_=dict(_new.excluded)
        | {"asked_at": case((_is_asked_again, func.now()), else_=AskRow.asked_at)},
    )
)
_ANSWER = Write(answered=update(AskRow).where(AskRow.run_id == _run).values(answered_at=func.now()))
_was_edited = select(VoteRow.id).where(VoteRow.run_id == AskRow.run_id, VoteRow.edited).exists()
_LATEST_ANSWERS = Prepared(
    select(case((AskRow.approved & (_was_edited | LedgerRow.regret), None), else_=AskRow.approved))
    .join(LedgerRow, LedgerRow.run_id == AskRow.run_id)
    .where(AskRow.realm == bindparam("realm"), AskRow.objections == bindparam("objections"))
    .where(LedgerRow.action == bindparam("action"), AskRow.approved.is_not(None))
    .order_by(AskRow.answered_at.desc())
    .limit(bindparam("limit"))
)


def state(db: Connection, run_id: UUID) -> AskState:
    """Read all that answering a run's ask depends on."""
    [(ask, cast, content, now, escalated)] = _STATE.run(db, {"run": run_id})
    return AskState(
        ask and AskRow.from_values([ask])[0],
        VoteRow.from_values(cast),
        content and ContentRow.from_values([content])[0],
        now,
        escalated,
    )


def get(db: Connection, run_id: UUID) -> AskRow | None:
    return fetch_first(db, AskRow, select(AskRow).filter_by(run_id=run_id))


def put(db: Connection, run_id: UUID, values: Values, *, again: bool) -> None:
    """Store a run's ask, in place of any earlier one. If asked `again`, it counts as new."""
    _PUT.defer(db, as_parameters(values) | {"run_id": run_id, "again": again})


def answer(db: Connection, run_id: UUID, approved: bool, by: str, fingerprint: bytes) -> None:
    """Settle an ask, in the name of whoever gave the deciding answer."""
    answered = {"approved": approved, "answered_by": by, "fingerprint": fingerprint}
    _ANSWER.defer(db, answered | {"run": run_id})


def reopen(db: Connection, run_id: UUID) -> None:
    unanswered = {"approved": None, "answered_by": None, "answered_at": None}
    db.execute(update(AskRow).filter_by(run_id=run_id).values(unanswered))


def withdraw(db: Connection, run_id: UUID) -> None:
    """Leave an unanswered ask with nothing to approve, since the run no longer waits for it."""
    unanswered = update(AskRow).filter_by(run_id=run_id, approved=None)
    db.execute(unanswered.values(reasons=[], objections=[]))


def spent(
    db: Connection, day: date, agent: str | None = None, realm: str | None = None
) -> Spending:
    of_agent = func.count().filter(AskRow.agent == agent)
    in_tenant = of_agent.filter(func.split_part(AskRow.realm, "/", 1) == first_part(realm or ""))
    counts = select(func.count(), of_agent, in_tenant, of_agent.filter(AskRow.realm == realm))
    return fetch_one(db, Spending, counts.where(AskRow.admitted_on == day))


def waiting(db: Connection, realm: str | None, limit: int, after: UUID | None) -> list[WaitingAsk]:
    """The asks that can be answered, oldest first."""
    page = _WAITING.where(*tenants.within(db, RunRow.realm, realm))
    if after:
        page = page.where(AskRow.run_id > after)
    return fetch_all(db, WaitingAsk, page.order_by(AskRow.run_id).limit(limit))


def waiting_among(db: Connection, run_ids: Sequence[UUID]) -> list[WaitingAsk]:
    """Return the waiting asks of these runs, in the order of `run_ids`."""
    rows = fetch_all(db, WaitingAsk, _WAITING.where(AskRow.run_id.in_(run_ids)))
    return sorted(rows, key=lambda row: run_ids.index(row.run_id))


def identical(db: Connection, run_ids: Sequence[UUID]) -> list[Identical]:
    """Return the runs whose action is that of one of these, and that wait or were just approved."""
    own = aliased(LedgerRow)
    is_alike = (LedgerRow.realm == own.realm) & (LedgerRow.likeness == own.likeness)
    approved = AskRow.approved & (AskRow.answered_at > func.now() - JUST_APPROVED)
    found = (
        select(own.run_id, LedgerRow.run_id, AskRow.approved.is_not(None))
        .join_from(own, LedgerRow, is_alike & LedgerRow.action.is_not(None))
        .join(RunRow, RunRow.id == LedgerRow.run_id)
        .join(AskRow, AskRow.run_id == LedgerRow.run_id)
        .where(
            own.run_id.in_(run_ids), LedgerRow.run_id != own.run_id, and_(*ANSWERABLE) | approved
        )
    )
    return fetch_all(db, Identical, found.order_by(LedgerRow.run_id))


def count_waiting(db: Connection) -> int:
    count = select(func.count()).select_from(AskRow).join(RunRow).where(*ANSWERABLE)
    return db.execute(count).scalar_one()


def open_for(
    db: Connection, realm: str, fingerprint: bytes, likeness: bytes | None = None
) -> list[AskRow]:
    """An action's unanswered asks, oldest first. A run may have asked and still be in progress.

    With `likeness`, they include those about other spellings of it.
    """
    in_progress = and_(*_UNANSWERED, RunRow.status.in_(IN_PROGRESS))
    about = AskRow.fingerprint == fingerprint
    if likeness:
        alike = select(LedgerRow.run_id).filter_by(realm=realm, likeness=likeness)
        about |= AskRow.run_id.in_(alike.where(LedgerRow.action.is_not(None)))
    asks = select(AskRow).filter_by(realm=realm).where(about).join(RunRow)
    return fetch_all(db, AskRow, asks.where(and_(*ANSWERABLE) | in_progress).order_by(RunRow.seq))


def answered_since(
    db: Connection,
    realm: str,
    fingerprint: bytes,
    since: datetime,
    *,
    approved: bool,
    by: str | None = None,
) -> AskRow | None:
    """The latest ask about an action that got this answer, from anyone or from `by`."""
    asks = select(AskRow).filter_by(realm=realm, fingerprint=fingerprint, approved=approved)
    answered = asks.where(AskRow.answered_at >= since, *equal_to({AskRow.answered_by: by}))
    return fetch_first(db, AskRow, answered.order_by(AskRow.answered_at.desc()).limit(1))


def latest_answers(
    db: Connection, realm: str, action: str, objections: list[str], limit: int
) -> list[bool | None]:
    """How the realm's latest asks about an action, for the same objections, were answered.

    None stands for a yes that was no plain yes: it came with an edit, or was regretted.
    """
    wanted = {"realm": realm, "action": action, "objections": objections, "limit": limit}
    return _LATEST_ANSWERS.scalars(db, wanted)


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    db.execute(update(AskRow).where(AskRow.run_id.in_(run_ids)).values(fingerprint=None))


def erase(db: Connection, realm: str) -> None:
    """Take the realm's name off its asks. The rows stay, so that erasing refunds no budget."""
    db.execute(update(AskRow).filter_by(realm=realm).values(realm="", answered_by=""))
