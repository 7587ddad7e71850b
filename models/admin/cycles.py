"""The cycles' own records: each run, what it changed, what it found, and the vitals over time."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import (
    JSON,
    Connection,
    ForeignKey,
    Identity,
    Index,
    UniqueConstraint,
    delete,
    false,
    func,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import distinct_on, insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.health import Change
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import (
    BigInt,
    CreatedAt,
    Id,
    Row,
    Values,
    as_parameters,
    equal_to,
    fetch_all,
    fetch_first,
    fetch_one,
)

MAX_FAILURES = 20


class CycleRow(Row):
    __tablename__ = "cycles"
    __table_args__ = (
        UniqueConstraint("name", "period"),
        Index(
            "cycles_open", "started_at", postgresql_where=text("on_workers AND finished_at IS NULL")
        ),
    )

    id: Mapped[Id] = mapped_column(primary_key=True)
    name: Mapped[str]
    period: Mapped[str | None] = mapped_column(comment="None for a run by hand.")
    started_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None]
    failures: Mapped[list[str]] = mapped_column(JSON, server_default="[]")
    realm: Mapped[str | None] = mapped_column(comment="Set if it was run for one realm only.")
    as_of: Mapped[CreatedAt]
    """The time that its steps take for now."""
    on_workers: Mapped[bool] = mapped_column(server_default=false())
    """Whether beat sends out its jobs. If not, the process that started it does them."""
    jobs: Mapped[int] = mapped_column(server_default="0")
    """How many were planned."""


class ChangeRow(Row):
    __tablename__ = "changes"

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    cycle_id: Mapped[UUID] = mapped_column(ForeignKey(CycleRow.id, ondelete="CASCADE"), index=True)
    realm: Mapped[str | None] = mapped_column(index=True)
    what: Mapped[str]
    subject: Mapped[str | None] = mapped_column(comment="The id of a memory or a run.")
    count: Mapped[int]
    why: Mapped[str]


class InsightRow(Row):
    __tablename__ = "insights"

    realm: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    finding: Mapped[list[dict[str, Any]]] = mapped_column(
        JSON, comment="Ids and counts, and none of a user's words."
    )
    found_at: Mapped[CreatedAt]


class VitalsRow(Row):
    __tablename__ = "vitals"

    at: Mapped[datetime] = mapped_column(primary_key=True)
    memories: Mapped[BigInt]
    coherence: Mapped[float]
    vitality: Mapped[float]


def start(db: Connection, values: Values) -> CycleRow | None:
    """Add a run of a cycle. Return None if its period has one already."""
    added = insert(CycleRow).values(as_parameters(values)).on_conflict_do_nothing()
    return fetch_first(db, CycleRow, added.returning(CycleRow))


def drop_idle(db: Connection, name: str) -> None:
    """Delete a cycle's earlier runs that changed nothing."""
    idle = ~select(ChangeRow.id).where(ChangeRow.cycle_id == CycleRow.id).exists()
    old = CycleRow.finished_at < func.now() - timedelta(days=2 if name == "nightly" else 1 / 12)
    free = select(CycleRow.id).where(CycleRow.name == name, old, idle)
    db.execute(delete(CycleRow).where(CycleRow.id.in_(free.with_for_update(skip_locked=True))))


def get(db: Connection, cycle_id: UUID) -> CycleRow | None:
    return fetch_first(db, CycleRow, select(CycleRow).filter_by(id=cycle_id))


def open_on_workers(db: Connection) -> list[CycleRow]:
    unfinished = select(CycleRow).where(CycleRow.on_workers, CycleRow.finished_at.is_(None))
    return fetch_all(db, CycleRow, unfinished.order_by(CycleRow.started_at))


def set_jobs(db: Connection, cycle_id: UUID, count: int) -> CycleRow:
    """Record how many jobs were planned. With none, the run is finished."""
    planned = update(CycleRow).filter_by(id=cycle_id)
    planned = planned.values(jobs=count, finished_at=None if count else func.clock_timestamp())
    return fetch_one(db, CycleRow, planned.returning(CycleRow))


def add_failures(db: Connection, cycle_id: UUID, failures: Sequence[str]) -> None:
    """Add to a run's failures, of which the first `MAX_FAILURES` are kept."""
    stored = select(CycleRow.failures).filter_by(id=cycle_id).with_for_update(key_share=True)
    kept = [*(db.scalar(stored) or ()), *failures][:MAX_FAILURES]
    db.execute(update(CycleRow).filter_by(id=cycle_id).values(failures=kept))


def log(db: Connection, cycle_id: UUID, changes: Sequence[Change]) -> None:
    if changes:
        db.execute(insert(ChangeRow), [dict(change, cycle_id=cycle_id) for change in changes])


def latest(db: Connection, realm: str | None) -> dict[str, CycleRow]:
    """Return each cycle's latest run, leaving out those for another realm alone."""
    covers = CycleRow.realm.is_(None) | (CycleRow.realm == realm)
    ordered = select(CycleRow).where(covers).order_by(CycleRow.name, CycleRow.started_at.desc())
    rows = fetch_all(db, CycleRow, ordered.ext(distinct_on(CycleRow.name)))
    return {row.name: row for row in rows}


def totals(db: Connection, cycle_id: UUID, realm: str | None) -> dict[str, int]:
    sums = select(ChangeRow.what, func.sum(ChangeRow.count)).group_by(ChangeRow.what)
    wanted = [ChangeRow.cycle_id == cycle_id, *tenants.within(db, ChangeRow.realm, realm)]
    return dict(db.execute(sums.where(*wanted)).all())


def logged(db: Connection, cycle_id: UUID, realm: str | None, limit: int) -> list[ChangeRow]:
    wanted = [ChangeRow.cycle_id == cycle_id, *tenants.within(db, ChangeRow.realm, realm)]
    return fetch_all(
        db, ChangeRow, select(ChangeRow).where(*wanted).order_by(ChangeRow.id).limit(limit)
    )


def put_insights(db: Connection, realm: str, findings: dict[str, list[dict[str, Any]]]) -> None:
    """Replace a realm's findings of these kinds."""
    put = insert(InsightRow)
    columns = {"finding": put.excluded.finding, "found_at": func.now()}
    rows = [{"realm": realm, "kind": kind, "finding": each} for kind, each in findings.items()]
    db.execute(put.on_conflict_do_update(index_elements=["realm", "kind"], set_=columns), rows)


def read_insights(db: Connection, realm: str | None, kind: str) -> list[dict[str, Any]]:
    """The findings of one kind, in a realm or in those that were reviewed last."""
    wanted = equal_to({InsightRow.kind: kind, InsightRow.realm: realm})
    newest = select(InsightRow.finding).where(*wanted).order_by(InsightRow.found_at.desc())
    return [finding for findings in db.scalars(newest.limit(50)) for finding in findings]


def add_vitals(db: Connection, sample: VitalsRow) -> None:
    db.execute(insert(VitalsRow).values(asdict(sample)).on_conflict_do_nothing())


def recent_vitals(db: Connection, limit: int) -> list[VitalsRow]:
    newest = select(VitalsRow).order_by(VitalsRow.at.desc()).limit(limit)
    return fetch_all(db, VitalsRow, newest)[::-1]


def drop_before(db: Connection, cutoff: datetime) -> None:
    db.execute(delete(CycleRow).where(CycleRow.started_at < cutoff))
    db.execute(delete(VitalsRow).where(VitalsRow.at < cutoff))
