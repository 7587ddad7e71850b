"""Which rules objected to which runs, so that they can be counted."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, ForeignKey, Text, cast, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.names import Status
from antahkarana.contracts.signals import Objection
from antahkarana.models.db.base import CreatedAt, Row, equal_to, fetch_all
from antahkarana.models.runs.runs import RunRow


class ObjectionRow(Row):
    __tablename__ = "objections"

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True
    )
    rule: Mapped[str] = mapped_column(primary_key=True)
    hold: Mapped[str] = mapped_column(primary_key=True)
    shadow: Mapped[bool] = mapped_column(primary_key=True)
    created_at: Mapped[CreatedAt] = mapped_column(index=True)


class RuleCount(NamedTuple):
    rule: str
    hold: str
    shadow: bool
    runs: int
    allowed: int
    latest_trace_id: str


_ADD = insert(ObjectionRow).on_conflict_do_nothing()


def add(db: Connection, run_id: UUID, objections: Iterable[Objection], *, shadow: bool) -> None:
    """Store a run's objections. It counts once for a rule, however many passes it makes."""
    rows = [
        {"run_id": run_id, "rule": each.rule or each.layer, "hold": each.hold, "shadow": shadow}
        for each in objections
    ]
    if rows:
        db.execute(_ADD, rows)


def counts(db: Connection, realm: str | None, since: datetime | None) -> list[RuleCount]:
    kinds = (ObjectionRow.rule, ObjectionRow.hold, ObjectionRow.shadow)
    allowed = func.count().filter(RunRow.status == Status.COMPLETED)
    rows = select(*kinds, func.count(), allowed, func.max(cast(RunRow.id, Text))).join(RunRow)
    rows = rows.where(*equal_to({RunRow.realm: realm}))
    if since:
        rows = rows.where(ObjectionRow.created_at >= since)
    return fetch_all(db, RuleCount, rows.group_by(*kinds).order_by(func.count().desc(), *kinds))
