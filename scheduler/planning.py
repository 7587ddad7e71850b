"""Starting a run of a cycle: its row, and a job for each realm that has work."""

from datetime import datetime

from sqlalchemy import Connection

from antahkarana.contracts.tuning import Tuning
from antahkarana.models.admin import cycle_jobs, cycles
from antahkarana.models.admin.cycles import CycleRow
from antahkarana.scheduler.schedule import Cycle


def plan(
    db: Connection,
    cycle: Cycle,
    now: datetime,
    tuning: Tuning,
    *,
    scheduled: bool,
    on_workers: bool = True,
    realm: str | None = None,
) -> CycleRow | None:
    """Plan a run. Return None if it is `scheduled`, and its period has been planned before."""
    row = cycles.start(
        db,
        {
            CycleRow.name: cycle.name,
            CycleRow.period: cycle.period(now, tuning) if scheduled else None,
            CycleRow.realm: realm,
            CycleRow.as_of: now,
            CycleRow.on_workers: on_workers,
        },
    )
    if row is None:
        return None
    cycles.drop_idle(db, cycle.name)
    count = cycle_jobs.add_for_realms(db, row, cycle.due(now, tuning)) if cycle.realm_steps else 0
    if realm is None and cycle.shared_steps and cycle.has_shared_work(db):
        count += cycle_jobs.add_shared(db, row)
    return cycles.set_jobs(db, row.id, count)
