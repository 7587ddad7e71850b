"""Which rules objected to which runs, so that they can be counted."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import Connection, ForeignKey, Text, cast, func, select
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.names import Status
from antahkarana.contracts.signals import Objection
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import CreatedAt, Row, fetch_all
from antahkarana.models.db.prepared import Write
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


_ADD = Write(
    objections="""
        INSERT INTO antahkarana.objections (run_id, rule, hold, shadow)
        SELECT :run, made ->> 0, made ->> 1, CAST(made ->> 2 AS boolean)
        FROM json_array_elements(CAST(:objections AS json)) made ON CONFLICT DO NOTHING"""
)


def add(
    db: Connection, run_id: UUID, enforced: Iterable[Objection], shadow: Iterable[Objection]
) -> None:
    """Store a run's objections. It counts once for a rule, however many passes it makes."""
    rows = [
        (each.rule or each.layer, each.hold, is_shadow)
        for objections, is_shadow in ((enforced, False), (shadow, True))
        for each in objections
    ]
    if rows:
        _ADD.defer(db, {"run": run_id, "objections": to_json(rows).decode()})


def counts(db: Connection, realm: str | None, since: datetime | None) -> list[RuleCount]:
    kinds = (ObjectionRow.rule, ObjectionRow.hold, ObjectionRow.shadow)
    allowed = func.count().filter(RunRow.status == Status.COMPLETED)
    rows = select(*kinds, func.count(), allowed, func.max(cast(RunRow.id, Text))).join(RunRow)
    rows = rows.where(*tenants.within(db, RunRow.realm, realm))
    if since:
        rows = rows.where(ObjectionRow.created_at >= since)
    return fetch_all(db, RuleCount, rows.group_by(*kinds).order_by(func.count().desc(), *kinds))
