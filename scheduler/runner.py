"""Runs a cycle by hand: in this process, on the workers, or as a dry run. It claims no period."""

import time
from contextlib import suppress
from datetime import datetime

from redis import RedisError

from antahkarana.contracts.errors import InvalidInput, Unavailable
from antahkarana.contracts.health import Change, CycleReport
from antahkarana.models.admin import cycle_jobs, cycles
from antahkarana.models.admin.cycles import CycleRow
from antahkarana.models.db.base import clock
from antahkarana.scheduler.context import SAMPLE
from antahkarana.scheduler.jobs import JOBS_A_TASK, JobRunner
from antahkarana.scheduler.planning import plan
from antahkarana.scheduler.schedule import Cycle
from antahkarana.tasks.broker import presence
from antahkarana.tasks.broker.presence import BEAT, SUBCONSCIOUS
from antahkarana.tasks.runtime import Runtime

POLL_SECONDS = 0.2
PATIENCE_SECONDS = 30
"""How long a caller goes on waiting while beat or the workers are gone."""
_UNSERVED = "This needs Redis, `beat` and a `subconscious` worker. See `antahkarana status`."


def run_by_hand(
    runtime: Runtime,
    cycle: Cycle,
    now: datetime | None,
    realm: str | None,
    *,
    dry_run: bool,
    on_workers: bool,
) -> CycleReport:
    if realm is not None and not cycle.realm_steps:
        raise InvalidInput(f"The cycle {cycle.name} works on all realms at once. Name no realm.")
    if dry_run and on_workers:
        raise InvalidInput("A dry run stores no jobs, so the workers can't do it.")
    if on_workers and not _is_served(runtime):
        raise Unavailable(_UNSERVED)
    with runtime.database.begin() as db:
        tuning = runtime.policy_cache.current(db).tuning
        now = now or clock(db)
        row = plan(db, cycle, now, tuning, scheduled=False, on_workers=on_workers, realm=realm)
        assert row is not None  # only a period can have been planned before
        previewed = cycle_jobs.of_cycle(db, row.id) if dry_run else []
        if dry_run:
            db.rollback()
    if on_workers:
        return _wait_for(runtime, row)
    runner = JobRunner(runtime, row)
    for job in previewed:
        runner.preview(job)
    while not dry_run and (ids := _next_jobs(runtime, row, tuning.lease_seconds)):
        runner.run(ids)
    return CycleReport(
        name=cycle.name,
        dry_run=dry_run,
        totals=runner.tally.totals,
        changes=runner.tally.sample,
        failures=runner.tally.failures,
    )


def _next_jobs(runtime: Runtime, row: CycleRow, lease_seconds: float) -> list[int]:
    with runtime.database.begin() as db:
        cycle_jobs.finish_cycle_if_done(db, row.id)
        return cycle_jobs.reserve(db, row.id, JOBS_A_TASK, lease_seconds)


def _wait_for(runtime: Runtime, row: CycleRow) -> CycleReport:
    served_at = time.monotonic()
    while True:
        with runtime.database.begin() as db:
            current = cycles.get(db, row.id)  # None if its one realm was erased
            if current is None or current.finished_at:
                changes = cycles.logged(db, row.id, None, SAMPLE)
                return CycleReport(
                    name=row.name,
                    totals=cycles.totals(db, row.id, None),
                    changes=[Change.model_validate(each, from_attributes=True) for each in changes],
                    failures=current.failures if current else (),
                )
        if _is_served(runtime):
            served_at = time.monotonic()
        elif time.monotonic() - served_at > PATIENCE_SECONDS:
            raise Unavailable(f"{_UNSERVED} The cycle goes on when they are back.")
        time.sleep(POLL_SECONDS)


def _is_served(runtime: Runtime) -> bool:
    with suppress(RedisError):
        serving = presence.serving(runtime.keyspace)
        return bool(serving[BEAT] and serving[SUBCONSCIOUS])
    return False
