"""Runs a cycle: once for its period, or by hand."""

from datetime import datetime

from antahkarana.contracts.errors import EmbedderDown
from antahkarana.contracts.health import CycleReport
from antahkarana.models.admin import cycles
from antahkarana.models.db.base import clock
from antahkarana.scheduler.context import CycleContext
from antahkarana.scheduler.schedule import Cycle
from antahkarana.tasks.runtime import Runtime


def run_when_due(runtime: Runtime, cycle: Cycle, now: datetime | None = None) -> CycleReport | None:
    """Run a cycle for its period. Return None if that is done, or another process is at it."""
    with runtime.database.holding(f"cycle:{cycle.name}", wait=False) as held:
        return _run(runtime, cycle, now, scheduled=True, dry_run=False) if held else None


def run_by_hand(runtime: Runtime, cycle: Cycle, now: datetime | None, dry_run: bool) -> CycleReport:
    """Run a cycle now, after any scheduled run of it that is under way. It claims no period."""
    with runtime.database.holding(f"cycle:{cycle.name}", wait=True):
        report = _run(runtime, cycle, now, scheduled=False, dry_run=dry_run)
    assert report is not None  # only a period can have been done before
    return report


def _run(
    runtime: Runtime, cycle: Cycle, now: datetime | None, *, scheduled: bool, dry_run: bool
) -> CycleReport | None:
    with runtime.database.begin() as db:
        now = now or clock(db)
        rulebook, tuning = runtime.policy_cache.current(db)
        row = cycles.claim(db, cycle.name, cycle.period(now, tuning) if scheduled else None)
        if dry_run:
            db.rollback()
    if row is None:
        return None
    context = CycleContext(
        runtime,
        row.id,
        now,
        rulebook,
        tuning,
        dry_run,
        failures=row.failures,
        started_at=None if dry_run else row.started_at,
    )
    for done, step in enumerate(cycle.steps[row.steps_done :], row.steps_done + 1):
        try:
            step(context)
        except EmbedderDown as error:
            context.fail(error)
        # Any other error ends this try, and the next tick takes the period up at this step.
        with context.batch() as db:
            finished = clock(db) if done == len(cycle.steps) else None
            cycles.save_progress(db, row.id, done, context.failures, finished)
    return CycleReport(
        name=cycle.name,
        dry_run=dry_run,
        totals=context.totals,
        changes=context.sample,
        failures=context.failures,
    )
