"""The groups' steps for a batch of runs. Both runners take them the same way."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import product
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.names import Group, LayerID
from antahkarana.models.runs import endings, impressions, progress, runs, state
from antahkarana.models.runs.endings import Ending, OpenRun
from antahkarana.models.runs.impressions import NewStep
from antahkarana.models.runs.snapshot import Snapshot
from antahkarana.tasks import order
from antahkarana.tasks.loop.loading import as_batch
from antahkarana.tasks.runtime import Runtime
from antahkarana.tasks.tracing import Spans
from antahkarana.workers.core.driver import Commit
from antahkarana.workers.core.run import Run

OnEnding = Callable[[Connection, Run, Ending], object]
"""Called for each run that ends its pass, before that commits."""


def take_step(runtime: Runtime, groups: Sequence[Group], ids: Sequence[UUID]) -> list[UUID]:
    """Take the groups' turns in one transaction, for the runs that are due, and return those."""
    with runtime.tracing.spans(groups[0] if len(groups) == 1 else "step") as spans:
        with runtime.database.begin(durable=False) as db:
            rows = state.load_due(db, ids, *order.due_for(*groups))
            rows.sort(key=lambda row: (row.realm, row.seq))  # so that batches lock in one order
            batch = as_batch(db, runtime.policy_cache, rows)
            spans.add({run.id: run.traceparent for run in batch})
            if not (slow_work := runtime.driver.plan(groups, batch)):
                _take_turns(runtime, db, deque([groups]), batch, spans, None)
        if slow_work:
            runtime.driver.prepare(slow_work)
            with runtime.database.begin(durable=False) as db:
                batch = _lock(db, groups, batch)
                _take_turns(runtime, db, deque([groups]), batch, spans, None)
        done = [run.id for run in batch]
        if done and order.GROUPS[-1] in groups:
            _offer_following(runtime, batch)
            runtime.notifier.publish(done)
    return done


def take_steps(
    runtime: Runtime, steps: Sequence[Sequence[Group]], run: Run, on_ending: OnEnding | None
) -> None:
    """Take a loaded run's steps, and wake no caller. Only slow work ends a transaction.

    It stops if another process has taken a step meanwhile.
    """
    waiting = deque(steps)
    while waiting:
        with runtime.tracing.spans(waiting[0][0] if len(waiting[0]) == 1 else "step") as spans:
            spans.add({run.id: run.traceparent})
            runtime.driver.prepare(runtime.driver.plan(waiting[0], [run]))
            with runtime.database.begin(durable=False) as db:
                if not _lock(db, waiting[0], [run]):
                    return
                _take_turns(runtime, db, waiting, [run], spans, on_ending)
    _offer_following(runtime, [run])


def _lock(db: Connection, groups: Sequence[Group], batch: Sequence[Run]) -> list[Run]:
    """Lock the runs that are still due, and drop what they read in an earlier transaction."""
    locked = state.lock_due(db, {run.id: run.pass_no for run in batch}, *order.due_for(*groups))
    due = [run for run in batch if run.id in locked]
    for run in due:
        _, _, run.now, run.karma_id, snapshot = locked[run.id]
        run.snapshot = Snapshot.from_json(snapshot)
        run.reads.clear()
        run.rows.clear()
    return due


def _take_turns(
    runtime: Runtime,
    db: Connection,
    waiting: deque[Sequence[Group]],
    batch: Sequence[Run],
    spans: Spans,
    on_ending: OnEnding | None,
) -> None:
    """Take the first waiting step for locked runs, and those after it that have no slow work.

    Only the last step waits for the disk. Its flush covers the others, and a step that a crash
    loses before then is simply taken again.
    """
    before = [len(run.impressions) for run in batch]
    taken: list[Group] = []
    while batch and waiting and not (taken and runtime.driver.plan(waiting[0], batch)):
        groups = waiting.popleft()
        if len(batch) > 1:
            for layer in runtime.stack.layers_of(groups):
                layer.lock_batch(db, [run for run in batch if run.has(layer.id)])
        for run, group in product(batch, groups):
            with spans.child(group, run.id) if taken or len(groups) > 1 else nullcontext():
                runtime.driver.drive(group, run, Commit(db))
        taken += groups
    if not taken:
        return
    place = order.PLACES_PER_GROUP * order.GROUPS.index(taken[0])
    made = zip(batch, before, strict=True)
    impressions.add(db, [NewStep(r.id, r.pass_no, place, r.impressions[n:]) for r, n in made])
    bits = sum(map(order.bit, taken))
    if order.GROUPS[-1] in taken:
        _finish(runtime, db, batch, bits, on_ending)
    else:
        progress.mark_step(db, [run.id for run in batch], bits)
        _keep_embeddings(db, batch)


def _finish(
    runtime: Runtime, db: Connection, batch: Sequence[Run], bits: int, on_ending: OnEnding | None
) -> None:
    ended = [(run, runtime.stack.ending(db, run)) for run in batch]
    for run, ending in ended:
        if not run.has(LayerID.KARMA):
            run.karma_id = None
        if on_ending:
            on_ending(db, run, ending)
    endings.finish_runs(db, [(_as_open(run), ending) for run, ending in ended], bits)
    _keep_embeddings(db, [run for run, ending in ended if ending.wake_at])
    runs.drop_embeddings(
        db, [run.id for run, end in ended if run.stored_embedding and not end.wake_at]
    )


def _as_open(run: Run) -> OpenRun:
    request = run.request
    action = vars(request.action) if request.action else None
    return OpenRun(
        run.id, request.realm, request.agent, run.policy_id, action, request.on_behalf_of
    )


def _keep_embeddings(db: Connection, batch: Sequence[Run]) -> None:
    """Store each new embedding, in case another process takes the run's next step."""
    for run in batch:
        if run.embedding and run.embedding is not run.stored_embedding:
            in_context = run.in_context.to_bytes() if run.in_context else None
            runs.keep_embedding(db, run.id, run.embedding.to_bytes(), in_context)
            run.stored_embedding = run.embedding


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
