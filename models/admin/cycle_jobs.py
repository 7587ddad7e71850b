"""The work that a cycle has left: a job for each realm, and a last one for what they all share.

A job is free, then reserved for a task, then running, and is deleted when it is done. It is free
again once `held_until` has passed, which is how a lost message or a dead worker is made up for.
"""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlalchemy import (
    Connection,
    ForeignKey,
    Identity,
    Index,
    Select,
    Text,
    bindparam,
    false,
    func,
    insert,
    literal,
    select,
    union,
    update,
)
from sqlalchemy.orm import Mapped, aliased, mapped_column

from antahkarana.models.admin.cycles import CycleRow
from antahkarana.models.db.base import BigInt, Row, SmallInt, fetch_all, fetch_first
from antahkarana.models.db.prepared import Prepared

MANY = 250

Realms = Select[str]
"""A query for the realms in which a step has work. It may name one many times."""


class JobRow(Row):
    __tablename__ = "cycle_jobs"
    __table_args__ = (Index(None, "cycle_id", "held_until"),)

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    cycle_id: Mapped[UUID] = mapped_column(ForeignKey(CycleRow.id, ondelete="CASCADE"))
    realm: Mapped[str | None] = mapped_column(
        index=True, comment="None for the steps that all realms share."
    )
    task: Mapped[BigInt | None] = mapped_column(comment="The first job of its latest task.")
    held_until: Mapped[datetime | None]
    running: Mapped[bool] = mapped_column(server_default=false())
    attempts: Mapped[SmallInt] = mapped_column(server_default="0")
    """How often it was taken. Only the latest taker may write, so this also names the lease."""


_UNTIL = "clock_timestamp() + make_interval(secs => :seconds)"
_LEASED = "id = :id AND attempts = :attempts"
_RESERVE = Prepared(f"""
    WITH free AS (
        SELECT id FROM antahkarana.cycle_jobs
        WHERE cycle_id = :cycle_id AND (held_until IS NULL OR held_until < now())
        AND (realm IS NOT NULL OR NOT EXISTS (
            SELECT FROM antahkarana.cycle_jobs WHERE cycle_id = :cycle_id AND realm IS NOT NULL))
        ORDER BY id LIMIT :limit FOR UPDATE SKIP LOCKED)
    UPDATE antahkarana.cycle_jobs
    SET task = (SELECT min(id) FROM free), held_until = {_UNTIL}, running = false
    WHERE id = ANY(ARRAY(SELECT id FROM free)) RETURNING id
""")
_TAKE = Prepared(f"""
    UPDATE antahkarana.cycle_jobs SET held_until = {_UNTIL}, running = true, attempts = attempts + 1
    WHERE id = (
        SELECT id FROM antahkarana.cycle_jobs
        WHERE id = ANY(CAST(:ids AS bigint[])) AND NOT (running AND held_until > now())
        ORDER BY attempts, id LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING id, cycle_id, realm, task, held_until, running, attempts
""")
_RENEW = Prepared(
    f"UPDATE antahkarana.cycle_jobs SET held_until = {_UNTIL}, running = true WHERE {_LEASED}"
)
_LOCK = Prepared(f"SELECT true FROM antahkarana.cycle_jobs WHERE {_LEASED} FOR KEY SHARE")
_REMOVE = Prepared(f"DELETE FROM antahkarana.cycle_jobs WHERE {_LEASED}")


def add_for_realms(db: Connection, cycle: CycleRow, due: Sequence[Realms]) -> int:
    """Add a job for each realm that has work, and return how many. A scheduled run leaves out
    those that an earlier one is still to finish."""
    realm = union(*due).subquery().c[0]
    jobs = select(literal(cycle.id), realm)
    if cycle.realm is not None:
        jobs = jobs.where(realm == cycle.realm)
    if cycle.period:
        jobs = jobs.where(~_left_to_workers(cycle.name).where(JobRow.realm == realm).exists())
    added = insert(JobRow).from_select(["cycle_id", "realm"], jobs.distinct().order_by(realm))
    count = db.execute(added.execution_options(preserve_rowcount=True)).rowcount
    if count >= MANY:  # or the workers' plans, made for a table that was empty, would scan it
        db.exec_driver_sql("ANALYZE (SKIP_LOCKED) antahkarana.cycle_jobs")
    return count


def add_shared(db: Connection, cycle: CycleRow) -> bool:
    """Add the job for the shared steps, unless this is a scheduled run and an earlier one has
    just that job left."""
    other = aliased(JobRow)
    realms_left = select(other.id).where(
        other.cycle_id == JobRow.cycle_id, other.realm.is_not(None)
    )
    earlier = _left_to_workers(cycle.name).where(JobRow.realm.is_(None), ~realms_left.exists())
    if cycle.period and db.scalar(select(earlier.exists())):
        return False
    db.execute(insert(JobRow).values(cycle_id=cycle.id))
    return True


def _left_to_workers(name: str) -> Select[int]:
    return select(JobRow.id).join(CycleRow).where(CycleRow.name == name, CycleRow.on_workers)


class DueCheck:
    """Says which of some steps have work in a realm. Its one statement serves many realms."""

    def __init__(self, due: Sequence[Realms]) -> None:
        realm = bindparam("wanted", type_=Text)
        self._query = select(
            *(each.where(each.selected_columns[0] == realm).exists() for each in due)
        )

    def in_realm(self, db: Connection, realm: str) -> Sequence[bool]:
        return db.execute(self._query, {"wanted": realm}).one()


def of_cycle(db: Connection, cycle_id: UUID) -> list[JobRow]:
    return fetch_all(db, JobRow, select(JobRow).filter_by(cycle_id=cycle_id).order_by(JobRow.id))


def count_left(db: Connection, cycle_id: UUID) -> int:
    return db.execute(select(func.count()).where(JobRow.cycle_id == cycle_id)).scalar_one()


def count_tasks(db: Connection, cycle_id: UUID) -> int:
    """Count a cycle's tasks that are on their way or at work."""
    tasks = select(func.count(JobRow.task.distinct())).where(JobRow.cycle_id == cycle_id)
    return db.execute(tasks.where(JobRow.held_until > func.now())).scalar_one()


def reserve(db: Connection, cycle_id: UUID, limit: int, seconds: float) -> list[int]:
    """Set free jobs aside for one task. The shared job is free only when no realm's is left."""
    return sorted(_RESERVE.scalars(db, {"cycle_id": cycle_id, "limit": limit, "seconds": seconds}))


def take(db: Connection, ids: Sequence[int], seconds: float) -> JobRow | None:
    """Lease one of these jobs. Those that were tried before come last, since one of them may be
    what killed its worker."""
    return fetch_first(db, JobRow, _TAKE, {"ids": list(ids), "seconds": seconds})


def renew(db: Connection, job: JobRow, seconds: float) -> None:
    _RENEW.run(db, {"id": job.id, "attempts": job.attempts, "seconds": seconds})


def lock_if_leased(db: Connection, job: JobRow) -> bool:
    """Keep a job from being taken or erased in this transaction. Return False if it has been."""
    return bool(_LOCK.scalar(db, {"id": job.id, "attempts": job.attempts}))


def remove(db: Connection, job: JobRow) -> bool:
    """Delete a job that is done. Return False if its lease was lost."""
    return bool(_REMOVE.run(db, {"id": job.id, "attempts": job.attempts}).rowcount)


def finish_cycle_if_done(db: Connection, cycle_id: UUID) -> None:
    left = select(JobRow.id).filter_by(cycle_id=cycle_id).exists()
    done = update(CycleRow).filter_by(id=cycle_id, finished_at=None).where(~left)
    db.execute(done.values(finished_at=func.clock_timestamp()))
