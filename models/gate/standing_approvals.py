"""Standing approvals. Their uses are charges, and so are reserved and freed as a limit's are."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Index,
    and_,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    text,
    update,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.tenants import first_part
from antahkarana.models.admin import tenants
from antahkarana.models.audit import audit
from antahkarana.models.db.base import (
    CreatedAt,
    Id,
    Row,
    Values,
    among,
    as_parameters,
    fetch_all,
    fetch_one,
    lock_all,
)
from antahkarana.models.db.prepared import Prepared


class StandingRow(Row):
    __tablename__ = "standing_approvals"
    __table_args__ = (
        Index(None, "realm", "action"),
        Index("standing_approvals_of_tenant", text(tenants.FIRST_PART)),
    )

    id: Mapped[Id] = mapped_column(primary_key=True)
    realm: Mapped[str]
    for_tenant: Mapped[bool]
    action: Mapped[str]
    rules: Mapped[dict[str, str]] = mapped_column(
        JSON, comment="A hash of each rule as it was, by the key of its objection."
    )
    terms: Mapped[dict[str, Any]] = mapped_column(JSON)
    granted_by: Mapped[str]
    granted_on: Mapped[UUID] = mapped_column(comment="The run whose ask was answered.")
    granted_at: Mapped[CreatedAt]
    until: Mapped[datetime]
    ended_at: Mapped[datetime | None]
    ended_by: Mapped[str | None]
    ended_because: Mapped[str | None]


_STANDS = StandingRow.ended_at.is_(None) & (StandingRow.until > func.clock_timestamp())
_FOR_ACTION = Prepared(
    select(StandingRow)
    .where(_STANDS, StandingRow.action == bindparam("action"))
    .where(
        (StandingRow.realm == bindparam("realm"))
        | (StandingRow.realm == bindparam("tenant")) & StandingRow.for_tenant
    )
    .order_by(StandingRow.for_tenant, StandingRow.id)
)
_LAST_NO = Prepared("""
    SELECT greatest(
        (SELECT max(answered_at) FROM antahkarana.early_answers
         WHERE realm = :realm AND likeness = :likeness AND NOT approved),
        (SELECT max(answered_at) FROM antahkarana.ledger l JOIN antahkarana.asks a USING (run_id)
         WHERE l.realm = :realm AND l.likeness = :likeness
         AND l.action IS NOT NULL AND NOT approved))
""")


def lock(db: Connection, realms: Iterable[str]) -> None:
    """Take this before using or ending a standing approval of these realms or of their tenants."""
    lock_all(db, (f"standing:{first_part(realm)}" for realm in realms))


def add(db: Connection, values: Values, duration: timedelta) -> StandingRow:
    added = insert(StandingRow).values(**as_parameters(values), until=func.now() + duration)
    row = fetch_one(db, StandingRow, added.returning(StandingRow))
    facts = {"standing_approval_id": row.id, "action": row.action, "until": row.until}
    details = {"by": row.granted_by, "terms": row.terms}
    audit.add(db, EntryKind.STANDING_GRANTED, realm=row.realm, facts=facts, details=details)
    return row


def for_action(db: Connection, realm: str, tenant: str, action: str) -> list[StandingRow]:
    """Return those that stand: the realm's own before its tenant's, and the oldest first."""
    return fetch_all(
        db, StandingRow, _FOR_ACTION, {"realm": realm, "tenant": tenant, "action": action}
    )


def last_no(db: Connection, realm: str, likeness: bytes) -> datetime | None:
    """When somebody last said no to this action, however it was spelt."""
    moment: datetime | None = _LAST_NO.scalar(db, {"realm": realm, "likeness": likeness})
    return moment


def get(db: Connection, standing_id: UUID) -> StandingRow | None:
    return next(
        iter(fetch_all(db, StandingRow, select(StandingRow).filter_by(id=standing_id))), None
    )


def listed(
    db: Connection, realm: str | None, *, ended: bool, limit: int | None, offset: int = 0
) -> list[StandingRow]:
    """Return the newest that apply in a realm, or anywhere in a tenant."""
    rows = select(StandingRow) if ended else select(StandingRow).where(_STANDS)
    if realm:
        from_tenant = StandingRow.for_tenant & (StandingRow.realm == first_part(realm))
        rows = rows.where(or_(*tenants.within(db, StandingRow.realm, realm), from_tenant))
    return fetch_all(
        db, StandingRow, rows.order_by(StandingRow.id.desc()).limit(limit).offset(offset)
    )


def end(
    db: Connection, ids: Collection[UUID], *, by: str | None = None, because: str | None = None
) -> None:
    _end(db, among(StandingRow.id, ids), by, because)


def end_granted_on(db: Connection, run_id: UUID, realm: str, because: str) -> None:
    own = among(StandingRow.realm, [realm, first_part(realm)]) & (StandingRow.granted_on == run_id)
    _end(db, own, None, because)


def _end(db: Connection, which: ColumnElement[bool], by: str | None, because: str | None) -> None:
    ending = update(StandingRow).where(which, _STANDS)
    ended = ending.values(ended_at=func.clock_timestamp(), ended_by=by, ended_because=because)
    for row in fetch_all(db, StandingRow, ended.returning(StandingRow)):
        facts = {"standing_approval_id": row.id, "action": row.action, "because": because}
        audit.add(db, EntryKind.STANDING_ENDED, realm=row.realm, facts=facts, details={"by": by})


def lately_approved(db: Connection, realm: str, action: str, by: str, days: int) -> Sequence[Any]:
    """Return the arguments to which a person has lately said yes, in a realm or its tenant."""
    approved = text(f"""
        SELECT c.request -> 'action' -> 'arguments'
        FROM (SELECT run_id, realm FROM antahkarana.ledger
              WHERE split_part(realm, '/', 1) = split_part(:realm, '/', 1) AND action IS NOT NULL
              AND action = :action AND NOT regret ORDER BY run_id DESC LIMIT 500) l
        JOIN antahkarana.votes v USING (run_id) JOIN antahkarana.contents c USING (run_id)
        WHERE v.answered_by = :by AND v.approved AND NOT v.void AND v.standing_id IS NULL
        AND v.answered_at > now() - make_interval(days => :days)
        AND (l.realm = :realm OR {tenants.name_of(":realm")} IS NOT NULL)
    """)
    return db.scalars(approved, {"realm": realm, "action": action, "by": by, "days": days}).all()


def end_refused_before(db: Connection, cutoff: datetime) -> None:
    """End those that only an old no keeps from an action, before that no is dropped."""
    refused = text("""EXISTS (
        SELECT FROM (
            SELECT realm, answered_at, NULL AS action FROM antahkarana.early_answers
            WHERE NOT approved
            UNION ALL
            SELECT a.realm, answered_at, action FROM antahkarana.asks a
            JOIN antahkarana.ledger USING (run_id) WHERE NOT approved) no
        WHERE no.answered_at BETWEEN standing_approvals.granted_at AND :cutoff
        AND coalesce(no.action = standing_approvals.action, true)
        AND standing_approvals.realm = CASE WHEN standing_approvals.for_tenant
            THEN split_part(no.realm, '/', 1) ELSE no.realm END)""").bindparams(cutoff=cutoff)
    because = "Somebody said no to an action there, longer ago than answers are kept."
    _end(db, and_(StandingRow.granted_at < cutoff, refused), None, because)


def drop_before(db: Connection, cutoff: datetime) -> None:
    db.execute(delete(StandingRow).where(StandingRow.until < cutoff))
