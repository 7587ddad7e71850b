"""The Prana process: it admits queued runs, and sweeps. It is no Celery worker, so that it goes on
when they don't."""

import logging
import time
from functools import partial
from threading import Event

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError

from antahkarana.contracts.errors import Unavailable
from antahkarana.models import progress
from antahkarana.tasks.app import dispatch
from antahkarana.tasks.recovery import Sweep
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0
BUSY_SECONDS = 0.02
PAUSE_A_RUN, MAX_PAUSE = 0.004, 0.2


def serve(runtime: Runtime, app: Celery, stop: Event) -> None:
    sweep = Sweep(runtime, partial(dispatch, app, resent=True))
    swept_at = -SWEEP_SECONDS
    while not stop.is_set():
        try:
            if time.monotonic() - swept_at >= SWEEP_SECONDS:
                sweep.run()
                swept_at = time.monotonic()
            if not admit_batch(runtime, app):
                runtime.queue.wait(SWEEP_SECONDS / 2)
        except (Unavailable, RedisError, KombuError) as error:
            log.warning("Prana waits for a server: %s", error)
            stop.wait(0.5)


def admit_batch(runtime: Runtime, app: Celery) -> bool:
    """Take what is waiting, and never wait to fill a batch. False when nothing is left to take."""
    with runtime.database.begin(durable=False) as db:
        tuning = runtime.catalog.current(db).tuning
        flying, batched = progress.in_flight(db)
        free = tuning.max_in_flight - flying
        taken = runtime.queue.take(free, tuning)
        admitted = progress.admit(db, taken, inline=False) if taken else []
    dispatch(app, 0, [run.id for run in admitted if not run.alone])
    for run in (run for run in admitted if run.alone):
        dispatch(app, 0, [run.id], advised=run.advised)
    if free - len(taken) <= tuning.max_in_flight * tuning.urgent_share:
        # Runs may be waiting for a place, and no offer will tell of one.
        time.sleep(max(BUSY_SECONDS, _pause(batched)))
        return True
    if 0 < len(taken) < tuning.batch_size:
        time.sleep(_pause(batched))
    return len(taken) == tuning.batch_size


def _pause(backlog: int) -> float:
    """A message costs the workers more than a run in it does. While they have a backlog, one sent
    now would only queue behind it, so what comes in meanwhile may as well travel together."""
    return min(MAX_PAUSE, PAUSE_A_RUN * backlog)
