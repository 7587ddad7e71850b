"""The inline runner: the same steps as on the workers, in the caller's own process."""

import time
from contextlib import suppress
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.names import Status
from antahkarana.contracts.request import Request
from antahkarana.models.runs import progress, runs, state
from antahkarana.models.runs.state import RunState
from antahkarana.tasks import order
from antahkarana.tasks.loop.attempts import retry_inline
from antahkarana.tasks.loop.intake import as_stored, new_run_values, store_run
from antahkarana.tasks.loop.loading import as_run
from antahkarana.tasks.loop.step import OnEnding, take_steps
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.run import Run


def run_inline(
    runtime: Runtime,
    request: Request,
    timeout: float,
    on_ending: OnEnding,
    *,
    compact: bool = False,
) -> tuple[UUID, bool]:
    """Store a run and process it. Return its id, and whether it went straight through."""
    runtime.encoder.check()
    request = as_stored(request)
    with runtime.tracing.origin() as origin, runtime.database.begin(durable=False) as db:
        values = new_run_values(request, origin.traceparent, inline=True, compact=compact)
        row = state.open_inline(db, request, values)
        run_id = row.id if row else store_run(db, request, values)[0]
        origin.stored(run_id)
        run = row and _admitted(runtime, db, row, request)
    if row is None:
        process_queued(runtime, run_id, timeout)
        return run_id, False
    went_through = _take_steps(runtime, run_id, run, on_ending)
    if request.idempotency_key:  # without one, no other caller has been given its id
        runtime.notifier.publish([run_id])
    return run_id, went_through


def process_queued(runtime: Runtime, run_id: UUID, timeout: float) -> None:
    """Process a queued run, once the earlier runs of its session have finished."""
    deadline = time.monotonic() + timeout
    while True:
        with runtime.database.begin(durable=False) as db:
            if admitted := state.admit_inline(db, run_id):
                run = _admitted(runtime, db, admitted)
                break
            row = runs.get(db, run_id)
        if row is None or row.status != Status.QUEUED or time.monotonic() > deadline:
            return
        if not take_over(runtime, run_id):
            time.sleep(0.02)
    _take_steps(runtime, run_id, run, None)
    runtime.notifier.publish([run_id])


def take_over(runtime: Runtime, run_id: UUID) -> bool:
    """Finish an inline run whose lease has ended: this one, or one ahead of it in its session.

    Its caller has most likely died, and there may be no worker to resend it to.
    """
    with runtime.database.begin(durable=False) as db:
        lease = runtime.policy_cache.tuning_or_default(db).lease_seconds
        if (abandoned := progress.take_over_inline(db, run_id, lease)) is None:
            return False
        progress.admit(db, [abandoned.id], inline=True)
    retry_inline(runtime, abandoned.id)
    return True


def _admitted(
    runtime: Runtime, db: Connection, row: RunState, request: Request | None = None
) -> Run | None:
    """Return the run, or None if its request or policy can't be read. It must still be stored."""
    with runtime.tracing.spans("prana") as spans, suppress(InvalidInput, ValueError, TypeError):
        spans.add({row.id: row.traceparent})
        return as_run(db, runtime.policy_cache, row, request)
    return None


def _take_steps(
    runtime: Runtime, run_id: UUID, run: Run | None, on_ending: OnEnding | None
) -> bool:
    if run:
        # Advice is asked between transactions, on what the groups before it have decided.
        steps = [(each,) for each in order.GROUPS] if run.request.advise else order.INLINE_STEPS
        with suppress(Exception):  # if it comes again, it is logged and counted
            take_steps(runtime, steps, run, on_ending)
            return True
    retry_inline(runtime, run_id)
    return False
