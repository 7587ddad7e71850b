"""The cycles' Celery tasks. Each carries the ids of some jobs, and says what it did with them."""

import math
from uuid import UUID

from celery import Celery

from antahkarana.models.admin import cycle_jobs, cycles
from antahkarana.models.admin.cycles import CycleRow
from antahkarana.models.db.base import lock
from antahkarana.scheduler.jobs import JOBS_A_TASK, JobRunner
from antahkarana.scheduler.schedule import CYCLES
from antahkarana.tasks.app import build_app
from antahkarana.tasks.broker import presence
from antahkarana.tasks.broker.presence import SUBCONSCIOUS
from antahkarana.tasks.runtime import Runtime

TASKS_A_WORKER = 3
"""How many of a cycle's tasks are out at once for each worker. The other jobs wait in Postgres, so
a worker that joins gets its share, and the small cycles never queue behind a whole night."""


def build_cycles_app(runtime: Runtime) -> Celery:
    app = build_app(runtime)
    for cycle in CYCLES:
        _register(app, runtime, cycle.name)
    return app


def send_jobs(runtime: Runtime, app: Celery, row: CycleRow) -> None:
    """Send as many of a run's free jobs as the workers have room for, or mark it finished."""
    keyspace = runtime.keyspace
    paused = sum(process.name == SUBCONSCIOUS for process in presence.paused(keyspace))
    most = TASKS_A_WORKER * (presence.serving(keyspace)[SUBCONSCIOUS] - paused)
    size = min(JOBS_A_TASK, math.ceil(row.jobs / max(1, most)))
    batches = []
    with runtime.database.begin(durable=False) as db:
        lock(db, f"cycle:{row.id}")  # or two senders would fill the same room
        lease_seconds = runtime.policy_cache.tuning_or_default(db).lease_seconds
        for _ in range(most - cycle_jobs.count_tasks(db, row.id)):
            if not (ids := cycle_jobs.reserve(db, row.id, size, lease_seconds)):
                break
            batches.append(ids)
        cycle_jobs.finish_cycle_if_done(db, row.id)
    for ids in batches:
        app.tasks[_task_name(row.name)].apply_async((str(row.id), ids), queue=SUBCONSCIOUS)


def _register(app: Celery, runtime: Runtime, name: str) -> None:
    @app.task(name=_task_name(name), shared=False)
    def run(cycle_id: str, job_ids: list[int]) -> dict[str, int]:
        with runtime.database.begin() as db:
            row = cycles.get(db, UUID(cycle_id))
        if row is None:
            return {"realms": 0}
        runner = JobRunner(runtime, row)
        runner.run(job_ids)
        send_jobs(runtime, app, row)
        tally = runner.tally
        return {"realms": tally.realms, **tally.totals, "failures": len(tally.failures)}


def _task_name(name: str) -> str:
    return f"antahkarana.cycle.{name}"
