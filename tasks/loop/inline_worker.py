"""A thread that stands in for Prana and the workers, where there are none: in an app's tests."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from redis import RedisError

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.models.gate import ledger
from antahkarana.models.runs import progress
from antahkarana.tasks.loop.inline import process_queued
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)

POLL_SECONDS = 0.02
PAGE = 10


@contextmanager
def working(runtime: Runtime) -> Iterator[None]:
    """Process every queued run, whichever client stored it, until the block ends."""
    stop = Event()
    thread = Thread(target=_serve, args=(runtime, stop), name="antahkarana worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _serve(runtime: Runtime, stop: Event) -> None:
    while not stop.is_set():
        try:
            if not _process_page(runtime):
                stop.wait(POLL_SECONDS)
        except (AntahkaranaError, RedisError) as error:
            log.warning("The tests' worker will try again: %s", error)
            stop.wait(0.5)


def _process_page(runtime: Runtime) -> bool:
    with runtime.database.begin(durable=False) as db:
        progress.resume(db, progress.due_to_wake(db, PAGE))
        ledger.mark_unreported(db, runtime.policy_cache.tuning_or_default(db).report_seconds)
        page = progress.waiting(db, 0, 0, PAGE)
    for run in page:
        process_queued(runtime, run.id, timeout=0)
    return bool(page)
