"""The inline runner: the same steps as on the workers, in the caller's own process."""

import time
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.names import Status
from antahkarana.contracts.request import CALL, Request
from antahkarana.models.runs import progress, runs
from antahkarana.models.runs.progress import RunningRun
from antahkarana.tasks import order
from antahkarana.tasks.loop.attempts import retry_inline
from antahkarana.tasks.loop.intake import as_stored, store_run
from antahkarana.tasks.loop.step import take_steps
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.run import Run


def run_inline(
    runtime: Runtime, request: Request, timeout: float, *, compact: bool = False
) -> tuple[UUID, Run | None]:
    """Store a run and process it. Only the last step waits for the disk.

    Returns its id, and the run itself if it went straight through.
    """
    runtime.encoder.check()
    request = as_stored(request)
    with runtime.tracing.origin() as origin, runtime.database.begin(durable=False) as db:
        run_id, _ = store_run(
            db, request, inline=True, compact=compact, traceparent=origin.traceparent
        )
        origin.stored(run_id)
        admitted = _admit(runtime, db, run_id)
    if not admitted:
        process_queued(runtime, run_id, timeout)
        return run_id, None
    run = _run_transactions(runtime, admitted[0], may_be_remembered=request.source.kind != CALL)
    if request.idempotency_key:  # without one, no other caller has been given its id
        runtime.notifier.publish([run_id])
    return run_id, run


def process_queued(runtime: Runtime, run_id: UUID, timeout: float) -> None:
    """Process a queued run, once the earlier runs of its session have finished."""
    deadline = time.monotonic() + timeout
    while True:
        with runtime.database.begin(durable=False) as db:
            if admitted := _admit(runtime, db, run_id):
                break
            row = runs.get(db, run_id)
        if row is None or row.status != Status.QUEUED or time.monotonic() > deadline:
            return
        if not take_over(runtime, run_id):
            time.sleep(0.02)
    _run_transactions(runtime, admitted[0])
    runtime.notifier.publish([run_id])


def take_over(runtime: Runtime, run_id: UUID) -> bool:
    """Finish an inline run whose lease has ended: this one, or one ahead of it in its session.

    Its caller has most likely died, and there may be no worker to resend it to.
    """
    with runtime.database.begin(durable=False) as db:
        lease = runtime.policy_cache.tuning_or_default(db).lease_seconds
        if (abandoned := progress.take_over_inline(db, run_id, lease)) is None:
            return False
        _admit(runtime, db, abandoned.id)
    retry_inline(runtime, abandoned.id)
    return True


def _admit(runtime: Runtime, db: Connection, run_id: UUID) -> list[RunningRun]:
    with runtime.tracing.spans("prana") as spans:
        admitted = progress.admit(db, [run_id], inline=True)
        spans.add({run.id: run.traceparent for run in admitted})
    return admitted


def _run_transactions(
    runtime: Runtime, run: RunningRun, *, may_be_remembered: bool = True
) -> Run | None:
    steps = order.INLINE_TRANSACTIONS if may_be_remembered else (order.GROUPS,)
    # Advice is asked between transactions, on what the groups before it have decided.
    try:
        return take_steps(
            runtime, [(group,) for group in order.GROUPS] if run.advised else steps, run.id
        )
    except Exception:  # noqa: BLE001 (if it comes again, it is logged and counted)
        retry_inline(runtime, run.id)
    return None
