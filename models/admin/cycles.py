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
    UniqueConstraint,
    delete,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import distinct_on, insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.health import Change
from antahkarana.models.db.base import BigInt, CreatedAt, Id, Row, equal_to, fetch_all, fetch_first


class CycleRow(Row):
    __tablename__ = "cycles"
    __table_args__ = (UniqueConstraint("name", "period"),)

    id: Mapped[Id] = mapped_column(primary_key=True)
    name: Mapped[str]
    period: Mapped[str | None] = mapped_column(comment="None for a run by hand.")
    started_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None]
    steps_done: Mapped[int] = mapped_column(server_default="0")
    failures: Mapped[list[str]] = mapped_column(JSON, server_default="[]")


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


def claim(db: Connection, name: str, period: str | None) -> CycleRow | None:
    """Start a period, or take up one that was cut short. None if it is finished."""
    idle = ~select(ChangeRow.id).where(ChangeRow.cycle_id == CycleRow.id).exists()
    old = CycleRow.finished_at < func.now() - timedelta(days=2 if name == "nightly" else 1 / 12)
    db.execute(delete(CycleRow).where(CycleRow.name == name, old, idle))
    start = insert(CycleRow).values(name=name, period=period)
    again = start.on_conflict_do_update(
        index_elements=["name", "period"],
        set_={"started_at": func.clock_timestamp()},
        where=CycleRow.finished_at.is_(None),
    )
    return fetch_first(db, CycleRow, again.returning(CycleRow))


def lock_if_still_ours(db: Connection, cycle_id: UUID, started_at: datetime) -> bool:
    """Lock a cycle's row. Return False if another process has taken its period up since."""
    ours = select(CycleRow.id).filter_by(id=cycle_id, started_at=started_at)
    return db.scalar(ours.with_for_update(read=True)) is not None


def save_progress(
    db: Connection,
    cycle_id: UUID,
    steps_done: int,
    failures: list[str],
    finished_at: datetime | None,
) -> None:
    cycle = update(CycleRow).filter_by(id=cycle_id)
    db.execute(cycle.values(steps_done=steps_done, failures=failures, finished_at=finished_at))


def log(db: Connection, cycle_id: UUID, changes: Sequence[Change]) -> None:
    if changes:
        db.execute(insert(ChangeRow), [dict(change, cycle_id=cycle_id) for change in changes])


def latest(db: Connection) -> dict[str, CycleRow]:
    ordered = select(CycleRow).order_by(CycleRow.name, CycleRow.started_at.desc())
    rows = fetch_all(db, CycleRow, ordered.ext(distinct_on(CycleRow.name)))
    return {row.name: row for row in rows}


def totals(db: Connection, cycle_id: UUID, realm: str | None) -> dict[str, int]:
    sums = select(ChangeRow.what, func.sum(ChangeRow.count)).group_by(ChangeRow.what)
    wanted = equal_to({ChangeRow.cycle_id: cycle_id, ChangeRow.realm: realm})
    return dict(db.execute(sums.where(*wanted)).all())


def logged(db: Connection, cycle_id: UUID, realm: str | None, limit: int) -> list[ChangeRow]:
    wanted = equal_to({ChangeRow.cycle_id: cycle_id, ChangeRow.realm: realm})
    return fetch_all(
        db, ChangeRow, select(ChangeRow).where(*wanted).order_by(ChangeRow.id).limit(limit)
    )


def put_insight(db: Connection, realm: str, kind: str, findings: list[dict[str, Any]]) -> None:
    columns = {"finding": findings, "found_at": func.now()}
    put = insert(InsightRow).values(realm=realm, kind=kind, **columns)
    db.execute(put.on_conflict_do_update(index_elements=["realm", "kind"], set_=columns))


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
    db.execute(delete(CycleRow).where(CycleRow.finished_at < cutoff))
    db.execute(delete(VitalsRow).where(VitalsRow.at < cutoff))
