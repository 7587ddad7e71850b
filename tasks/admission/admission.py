"""The Prana process: it admits queued runs, and sweeps. It is no Celery worker, so that it goes on
when they don't."""

import logging
import time
from threading import Event

from celery import Celery

from antahkarana.models.runs import joined, progress
from antahkarana.tasks.admission.recovery import Sweep
from antahkarana.tasks.app import send
from antahkarana.tasks.broker import presence
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0
BUSY_SECONDS = 0.02
COMMIT_SECONDS = 0.05
"""How often to look for joined runs while a commit is expected. Behind a pooler, LISTEN fails."""
PAUSE_A_RUN = 0.004
MAX_PAUSE = 0.15


def serve(runtime: Runtime, app: Celery, stop: Event) -> None:
    sweep = Sweep(runtime, app)
    swept_at = -SWEEP_SECONDS
    while not stop.is_set():
        try:
            if time.monotonic() - swept_at >= SWEEP_SECONDS:
                sweep.run()
                swept_at = time.monotonic()
                presence.mark_progress(runtime.keyspace, presence.PRANA)
            if not admit_batch(runtime, app):
                expecting = runtime.queue.expects_commit()
                runtime.queue.wait(COMMIT_SECONDS if expecting else SWEEP_SECONDS / 2)
        except Exception as error:  # noqa: BLE001 (no run can end without this process)
            log.warning("Prana will try again: %s: %s", type(error).__name__, error)
            stop.wait(0.5)


def admit_batch(runtime: Runtime, app: Celery) -> bool:
    """Take what is waiting, and never wait to fill a batch. False when nothing is left to take."""
    spans = runtime.tracing.spans("prana")
    with runtime.database.begin(durable=False) as db:
        tuning = runtime.policy_cache.tuning_or_default(db)
        in_flight = progress.in_flight(db)
        free = tuning.max_in_flight - sum(load.runs for load in in_flight)
        share = max(tuning.batch_size, tuning.realm_share * tuning.max_in_flight)
        full = [load.owner for load in in_flight if load.runs >= share]
        taken = runtime.queue.take(free, tuning, full)
        admitted = progress.admit(db, taken, inline=False) if taken else []
        committed = joined.take_committed(db)
    runtime.queue.offer(committed, tuning)
    with spans:
        spans.add({run.id: run.traceparent for run in admitted})
        send(app, 0, admitted, tuning.batch_size)
    if len(taken) == tuning.batch_size:
        return True
    # A finishing run doesn't signal the queue, so poll while we are at the concurrency limit.
    crowded = bool(full) or free - len(taken) <= tuning.max_in_flight * tuning.urgent_share
    if taken or crowded:
        time.sleep(max(BUSY_SECONDS * crowded, _pause(sum(load.batched for load in in_flight))))
    return crowded


def _pause(backlog: int) -> float:
    """Return how long to let runs gather into one Celery message. While the workers have a backlog,
    one sent now would only queue behind it."""
    return min(MAX_PAUSE, PAUSE_A_RUN * backlog)
