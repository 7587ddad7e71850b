"""The `beat` and `subconscious` processes."""

import logging
import os
from functools import partial
from typing import Any

from celery.beat import Scheduler, Service

from antahkarana.models.admin import cycles
from antahkarana.models.db.base import clock
from antahkarana.scheduler.dispatch import TASKS_A_WORKER, build_cycles_app, send_jobs
from antahkarana.scheduler.planning import plan
from antahkarana.scheduler.schedule import CYCLES
from antahkarana.tasks.broker.presence import BEAT, SUBCONSCIOUS, announce
from antahkarana.tasks.processes import consume, start
from antahkarana.tasks.runtime import Runtime
from antahkarana.utils.settings import Servers

log = logging.getLogger(__name__)

TICK_SECONDS = 1.0
NICENESS = 5
"""Where cores are short, the system gives them to the workers of live runs first."""


def run_beat(servers: Servers) -> None:
    runtime = start(BEAT, servers)
    app = build_cycles_app(runtime)
    announce(runtime.keyspace, BEAT)
    Service(app, scheduler_cls=partial(CycleScheduler, runtime)).start()  # type: ignore[arg-type]


def run_subconscious(servers: Servers, name: str | None) -> None:
    os.nice(NICENESS)
    runtime = start(SUBCONSCIOUS, servers)
    consume(runtime, build_cycles_app(runtime), SUBCONSCIOUS, name, threads=2 * TASKS_A_WORKER)


class CycleScheduler(Scheduler):
    """Plans each period that has begun, and sends the jobs that are free.

    Postgres says what is due. So an idle stack gets no task, two beats do no harm, and a period
    that was missed is made up at the next tick.
    """

    def __init__(self, runtime: Runtime, **options: Any) -> None:
        super().__init__(**options)
        self._runtime = runtime
        self._planned: dict[str, str] = {}
        """Each cycle's latest period, which saves asking Postgres again."""

    def tick(self, *_: Any, **__: Any) -> float:
        for duty in (self._plan, self._send):
            try:
                duty()
            except Exception as error:  # noqa: BLE001 (no cycle runs without this process)
                log.warning("Beat will try again: %s: %s", type(error).__name__, error)
        return TICK_SECONDS

    def _plan(self) -> None:
        with self._runtime.database.begin() as db:
            now = clock(db)
            tuning = self._runtime.policy_cache.current(db).tuning
        for cycle in CYCLES:
            if self._planned.get(cycle.name) != (period := cycle.period(now, tuning)):
                with self._runtime.database.begin() as db:
                    plan(db, cycle, now, tuning, scheduled=True)
                self._planned[cycle.name] = period

    def _send(self) -> None:
        with self._runtime.database.begin() as db:
            unfinished = cycles.open_on_workers(db)
        for row in unfinished:
            send_jobs(self._runtime, self.app, row)
