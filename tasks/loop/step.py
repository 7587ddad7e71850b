"""One group's step for a batch of runs. Both runners take it the same way."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import product
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.names import Group
from antahkarana.models.runs import endings, impressions, progress
from antahkarana.models.runs.impressions import NewImpression
from antahkarana.tasks import order
from antahkarana.tasks.loop.loading import as_batch
from antahkarana.tasks.runtime import Runtime
from antahkarana.tasks.tracing import Spans
from antahkarana.workers.core.driver import Commit
from antahkarana.workers.core.run import Run


def take_step(runtime: Runtime, groups: Sequence[Group], ids: Sequence[UUID]) -> list[UUID]:
    """Take the groups' turns in one transaction, for the runs that are due, and return those."""
    done = [run.id for run in _take_step(runtime, groups, ids, None)]
    if done and order.GROUPS[-1] in groups:
        runtime.notifier.publish(done)
    return done


def take_steps(runtime: Runtime, steps: Sequence[Sequence[Group]], run_id: UUID) -> Run | None:
    """As `take_step` for each, with the run loaded only once, and with no caller woken.

    Returns the run, unless another process took its last step.
    """
    batch = None
    for groups in steps:
        batch = _take_step(runtime, groups, [run_id], batch) or None
    return batch[0] if batch else None


def _take_step(
    runtime: Runtime, groups: Sequence[Group], ids: Sequence[UUID], loaded: list[Run] | None
) -> list[Run]:
    """Take a step, doing any slow work between a transaction that reads for it and its own.

    Only the last step waits for the disk. Its flush covers the others, and a step that a crash
    loses before then is simply taken again.
    """
    is_last = order.GROUPS[-1] in groups
    with runtime.tracing.spans(groups[0] if len(groups) == 1 else "step") as spans:
        with runtime.database.begin(durable=is_last) as db:
            batch = loaded or _load(runtime, db, groups, ids)
            spans.add({run.id: run.traceparent for run in batch})
            if not (slow_work := runtime.driver.plan(db, groups, batch)):
                batch = _commit(runtime, db, groups, batch, spans)
        if slow_work:
            runtime.driver.prepare(slow_work)
            _forget_reads(batch)
            with runtime.database.begin(durable=is_last) as db:
                batch = _commit(runtime, db, groups, batch, spans)
        _forget_reads(batch)
        if is_last and batch:
            _offer_following(runtime, batch)
    return batch


def _load(
    runtime: Runtime, db: Connection, groups: Sequence[Group], ids: Sequence[UUID]
) -> list[Run]:
    rows = progress.peek(db, ids, *order.due_for(*groups))
    rows.sort(key=lambda row: (row.realm, row.seq))  # so that batches lock in the same order
    return as_batch(db, runtime.policy_cache, rows)


def _forget_reads(batch: Sequence[Run]) -> None:
    """Clear the cached reads, which may be stale in the next transaction."""
    for run in batch:
        run.reads.clear()


def _commit(
    runtime: Runtime, db: Connection, groups: Sequence[Group], batch: list[Run], spans: Spans
) -> list[Run]:
    """Lock the runs, take their turns and store the impressions. Return those that were due."""
    if not batch:
        return []
    passes = {run.id: run.pass_no for run in batch}
    taken_at = progress.lock_and_mark_step(db, passes, *order.due_for(*groups))
    batch = [run for run in batch if run.id in taken_at]
    if len(batch) > 1:
        for layer in runtime.stack.layers_of(groups):
            layer.lock_batch(db, [run for run in batch if run.has(layer.id)])
    rows = []
    for run, group in product(batch, groups):
        run.now = taken_at[run.id]
        with spans.child(group, run.id) if len(groups) > 1 else nullcontext():
            rows += _take_turns(runtime, db, group, run)
    if order.GROUPS[-1] in groups and batch:
        endings.finish_runs(db, [runtime.stack.ending(db, run) for run in batch])
    if rows:
        impressions.add(db, rows)
    return batch


def _take_turns(runtime: Runtime, db: Connection, group: Group, run: Run) -> list[NewImpression]:
    before = len(run.impressions)
    runtime.driver.drive(group, run, Commit(db))
    first_place = order.PLACES_PER_GROUP * order.GROUPS.index(group)
    return [
        NewImpression(run.id, run.pass_no, place, impression)
        for place, impression in enumerate(run.impressions[before:], first_place)
    ]


def _offer_following(runtime: Runtime, batch: Sequence[Run]) -> None:
    """Let the next run of each session start."""
    if sessions := {
        (run.request.realm, run.request.session) for run in batch if run.request.session
    }:
        with runtime.database.begin() as db:
            following = [
                run for session in sessions for run in progress.next_in_session(db, *session)
            ]
        runtime.queue.offer([run for run in following if not run.inline], batch[0].tuning)
