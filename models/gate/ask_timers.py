"""When an ask's reminder and escalations are due. Each fires once, in its event's transaction."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Connection,
    ForeignKey,
    Index,
    SQLColumnExpression,
    false,
    func,
    select,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.access import Event
from antahkarana.models.admin import outbox
from antahkarana.models.db.base import Row
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.runs.runs import RunRow


class TimerRow(Row):
    __tablename__ = "ask_timers"
    __table_args__ = (Index("ask_timers_due", "due_at", postgresql_where=text("NOT fired")),)

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True
    )
    event: Mapped[str] = mapped_column(primary_key=True)
    group_name: Mapped[str] = mapped_column(
        primary_key=True, comment="To which it escalates, or empty."
    )
    due_at: Mapped[datetime]
    fired: Mapped[bool] = mapped_column(server_default=false())


class NewTimer(NamedTuple):
    run_id: UUID
    event: str
    group_name: str
    wait: timedelta


_ADD = Write(
    timer="""
        INSERT INTO antahkarana.ask_timers VALUES (:run_id, :event, :group_name, now() + :wait)
        ON CONFLICT DO NOTHING"""
)
_WAITS = """r.status = 'awaiting_approval' AND r.expires_at > now() AND a.approved IS NULL
    AND cardinality(a.reasons) > 0"""
_EVENTS = """(
    SELECT event, CAST(jsonb_build_object(
        'trace_id', run_id, 'realm', realm, 'agent', agent, 'action', action, 'status', status,
        'held_by', held_by, 'reasons', reasons, 'recommended', recommended,
        'expires_at', expires_at)
        || jsonb_strip_nulls(jsonb_build_object('to', nullif(group_name, ''))) AS json)
    FROM fired WHERE waits)"""
# A timer keeps while its run is between passes, or is held back by the day's budget of asks.
_FIRE = Prepared(f"""
    WITH due AS (
        SELECT t.run_id, event, group_name, r.realm, r.agent, r.status, r.held_by, r.expires_at,
            a.reasons, a.recommended, {_WAITS} AS waits,
            (SELECT action FROM antahkarana.ledger WHERE run_id = t.run_id)
        FROM antahkarana.ask_timers t JOIN antahkarana.runs r ON r.id = t.run_id
        JOIN antahkarana.asks a ON a.run_id = t.run_id
        WHERE NOT fired AND due_at <= now()
        AND ({_WAITS} OR r.wake_at IS NULL AND r.status NOT IN ('queued', 'running'))
        ORDER BY due_at LIMIT :limit FOR NO KEY UPDATE OF t SKIP LOCKED
    ), fired AS (
        UPDATE antahkarana.ask_timers t SET fired = true FROM due
        WHERE (t.run_id, t.event, t.group_name) = (due.run_id, due.event, due.group_name)
        RETURNING due.*
    ) {outbox.posting(_EVENTS)}
""")


def add(db: Connection, timers: Iterable[NewTimer]) -> None:
    """Start timers. One that the run has from an earlier pass goes on as it was."""
    _ADD.defer_each(db, (timer._asdict() for timer in timers))


def fire_due(db: Connection, limit: int) -> None:
    _FIRE.run(db, {"limit": limit})


def escalated(run_id: SQLColumnExpression[UUID]) -> ColumnElement[list[str]]:
    """The groups to which a run's ask has been escalated, whether or not the event has gone out."""
    own = select(TimerRow.group_name).where(
        TimerRow.run_id == run_id, TimerRow.due_at <= func.now()
    )
    return func.array(own.where(TimerRow.event == Event.ASK_ESCALATED.value).scalar_subquery())
