"""The last day by the hour: runs, verdicts, waiting asks and the time to an answer."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Connection,
    Float,
    Integer,
    SQLColumnExpression,
    case,
    cast,
    func,
    select,
)

from antahkarana.contracts.names import IN_PROGRESS, Status
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import clock, fetch_one
from antahkarana.models.gate.asks import AskRow
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.gate.votes import VoteRow
from antahkarana.models.runs.listing import IS_REJECTED
from antahkarana.models.runs.runs import RunRow

HOURS = 24
HOUR = timedelta(hours=1)
VERDICTS = ("allowed", "waiting", "rejected", "denied", "other")
"""`rejected` is a person's no. `other` is an action that expired, was withdrawn or failed."""
_VERDICT = case(
    (LedgerRow.action.is_(None) | RunRow.status.in_(IN_PROGRESS), None),
    (RunRow.wake_at.is_not(None), "waiting"),
    (IS_REJECTED, "rejected"),
    (RunRow.status == Status.COMPLETED, "allowed"),
    (RunRow.status == Status.BLOCKED, "denied"),
    else_="other",
)


@dataclass
class Hour:
    start: datetime
    runs: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    """What has by now become of the actions that were proposed in this hour."""
    waiting: int = 0
    """The asks that waited when it ended, or for the present hour, that wait now."""
    answer_seconds: float | None = None
    """The median, over the asks that people settled in this hour."""


class Day(NamedTuple):
    hours: list[Hour]
    answer_seconds: float | None
    oldest_ask: datetime | None


class Unfinished(NamedTuple):
    runs: int
    idle_seconds: float
    """The longest that one of them has gone without progress."""


def last_day(db: Connection, realm: str | None) -> Day:
    """The present hour in UTC, and the 23 before it."""
    now = clock(db).astimezone(UTC)
    start = now.replace(minute=0, second=0, microsecond=0) - (HOURS - 1) * HOUR
    hours = [Hour(start + n * HOUR) for n in range(HOURS)]
    own = tenants.within(db, RunRow.realm, realm)
    _count_runs(db, hours, now, own)
    return Day(hours, _time_answers(db, hours, now, own), _count_waiting(db, hours, now, own))


def unfinished(db: Connection, realm: str) -> Unfinished:
    moved_at = func.min(func.greatest(RunRow.queued_at, RunRow.progressed_at))
    counted = select(func.count(), func.coalesce(_seconds(func.now() - moved_at), 0.0))
    in_progress = (RunRow.status == Status.QUEUED) | (RunRow.status == Status.RUNNING)
    own = tenants.within(db, RunRow.realm, realm)
    return fetch_one(db, Unfinished, counted.where(in_progress, *own))


def _count_runs(
    db: Connection, hours: list[Hour], now: datetime, own: list[ColumnElement[bool]]
) -> None:
    start = hours[0].start
    # `created_at` has no index, but an id begins with the millisecond in which it was made.
    lowest_id = UUID(int=int(start.timestamp() * 1000) << 80)
    made = (
        select(_hour_of(RunRow.created_at, start), _VERDICT.label("verdict"))
        .outerjoin_from(RunRow, LedgerRow, LedgerRow.run_id == RunRow.id)
        .where(RunRow.id >= lowest_id, RunRow.created_at.between(start, now), *own)
        .subquery()
    )
    counts = select(made.c.hour, made.c.verdict, func.count()).group_by(*made.c)
    for hour, verdict, count in db.execute(counts):
        hours[hour].runs += count
        if verdict:
            hours[hour].verdicts[verdict] += count


def _time_answers(
    db: Connection, hours: list[Hour], now: datetime, own: list[ColumnElement[bool]]
) -> float | None:
    """Fill in each hour's median, and return the day's. Standing approvals don't count."""
    start = hours[0].start
    by_a_person = select(VoteRow.id).filter_by(run_id=AskRow.run_id, standing_id=None).exists()
    waited = _seconds(AskRow.answered_at - AskRow.asked_at).label("waited")
    answers = (
        select(_hour_of(AskRow.answered_at, start), waited)
        .join_from(AskRow, RunRow, RunRow.id == AskRow.run_id)
        .where(AskRow.answered_at.between(start, now), by_a_person, *own)
        .subquery()
    )
    median = func.percentile_cont(0.5).within_group(answers.c.waited)
    by_hour = select(answers.c.hour, median).group_by(func.rollup(answers.c.hour))
    medians: dict[int | None, float | None] = dict(db.execute(by_hour).all())
    for number, hour in enumerate(hours):
        hour.answer_seconds = medians.get(number)
    return medians[None]


def _count_waiting(
    db: Connection, hours: list[Hour], now: datetime, own: list[ColumnElement[bool]]
) -> datetime | None:
    """Fill in how many asks waited, and return when the oldest that still waits was asked."""
    ended_at = case((RunRow.wake_at.is_(None), RunRow.touched_at))
    until = func.coalesce(AskRow.answered_at, func.least(ended_at, RunRow.expires_at))
    ends = [min(hour.start + HOUR, now) for hour in hours]
    counts = (func.count().filter(AskRow.asked_at <= end, until > end) for end in ends)
    was_asked = AskRow.answered_at.is_not(None) | (func.cardinality(AskRow.reasons) > 0)
    is_recent = func.coalesce(AskRow.answered_at, now) > hours[0].start
    oldest: datetime | None
    oldest, *waiting = db.execute(
        select(func.min(AskRow.asked_at).filter(until > now), *counts)
        .join_from(AskRow, RunRow, RunRow.id == AskRow.run_id)
        .where(was_asked, is_recent, *own)
    ).one()
    for hour, count in zip(hours, waiting, strict=True):
        hour.waiting = count
    return oldest


def _hour_of(moment: SQLColumnExpression[Any], start: datetime) -> ColumnElement[int]:
    return cast(func.floor(_seconds(moment - start) / HOUR.total_seconds()), Integer).label("hour")


def _seconds(interval: SQLColumnExpression[Any]) -> ColumnElement[float]:
    return cast(func.extract("epoch", interval), Float)
