"""The sweep: from Postgres alone, restart whatever has stopped.

When a worker dies, its step rolls back and the run's lease ends. The sweep then resends the run,
first with others and then alone. After `max_attempts`, `attempts.py` fails it with a reason.
"""

import logging
from collections.abc import Sequence

from celery import Celery

from antahkarana.contracts.tuning import Tuning
from antahkarana.models.gate import ask_timers, ledger
from antahkarana.models.runs import progress
from antahkarana.models.runs.progress import RunningRun
from antahkarana.tasks import order
from antahkarana.tasks.app import dispatch, send
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)

PAGE = 500
OFFER_AFTER = 1.0
"""Seconds before the sweep offers a queued run. Until then its sender is still at it."""


class Sweep:
    def __init__(self, runtime: Runtime, app: Celery) -> None:
        self._runtime = runtime
        self._app = app
        self._offered_up_to = 0
        self._rebuilding = False

    def run(self) -> None:
        self._rebuilding |= self._runtime.queue.was_wiped()
        with self._runtime.database.begin(durable=False) as db:
            tuning = self._runtime.policy_cache.tuning_or_default(db)
            stalled = progress.stalled(db, 0 if self._rebuilding else tuning.lease_seconds)
            woken = progress.resume(db, progress.due_to_wake(db, PAGE))
            ask_timers.fire_due(db, PAGE)
            ledger.mark_unreported(db, tuning.report_seconds)
        if stalled:
            log.warning("Resending %d stalled runs.", len(stalled))
            self._resend(stalled, tuning)
        self._runtime.queue.offer(woken, tuning)
        if self._rebuilding:
            self._offered_up_to = 0
        while self._offer_page(tuning) and self._rebuilding:
            continue
        self._rebuilding = False

    def _resend(self, stalled: Sequence[RunningRun], tuning: Tuning) -> None:
        """Resend stalled runs, at first together, since a message was most likely lost. One that
        stalls again may be killing its worker, so it goes alone, with its attempts counted."""
        for stage in range(len(order.STAGES)):
            due = [run for run in stalled if order.next_stage(run.done) == stage]
            send(self._app, stage, [run for run in due if not run.suspect], tuning.batch_size)
            for run in (run for run in due if run.suspect):
                dispatch(self._app, stage, [run.id], resent=True, advised=run.advised)

    def _offer_page(self, tuning: Tuning) -> bool:
        """Offer the next page of queued runs again, going round and round. True if more follow."""
        age = 0 if self._rebuilding else OFFER_AFTER
        with self._runtime.database.begin() as db:
            page = progress.waiting(db, self._offered_up_to, age, PAGE)
        offered = self._runtime.queue.offer(page, tuning)
        self._offered_up_to = page[-1].seq if len(page) == PAGE else 0
        return offered and len(page) == PAGE
