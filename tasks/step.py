"""One group's step for a batch of runs. Both runners take it the same way."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import Connection

from antahkarana.contracts.access import Event
from antahkarana.contracts.names import Group, LayerID
from antahkarana.models import impressions, outbox, progress
from antahkarana.tasks import order
from antahkarana.tasks.events import events_of
from antahkarana.tasks.loading import as_batch
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.attend.dharana import still_focused
from antahkarana.workers.decide.ratification import confidence
from antahkarana.workers.guard.settlement import settle
from antahkarana.workers.reflect.receipt import final_strategy
from antahkarana.workers.reflect.witness import Reflection
from antahkarana.workers.run import Run


def take_step(
    runtime: Runtime, groups: Sequence[Group], ids: Sequence[UUID], *, advised: bool = False
) -> list[UUID]:
    """Take the groups' turns in one transaction, for those that are due for it, and return them.

    Only the last step waits for the disk. Its flush covers the others, and a step that a crash
    loses before then is simply taken again.
    """
    is_last = order.GROUPS[-1] in groups
    consulted = _consult(runtime, groups, ids, advised)
    with runtime.database.begin(durable=is_last) as db:
        rows = progress.take_step(db, ids, *order.due_for(*groups))
        # By realm, so that two batches take their realms' locks in the same order.
        rows.sort(key=lambda row: (row.realm, row.seq))
        batch, left = as_batch(db, runtime.catalog, rows), []
        for run, group in product(batch, groups):
            run.consulted = consulted.get(run.id, {})
            left += _take_turns(runtime, db, group, run)
        if is_last and batch:
            _come_to_rest(db, batch)
        if left:
            impressions.add(db, to_json(left).decode())
    if is_last and batch:
        _announce(runtime, batch)
    return [run.id for run in batch]


def _consult(
    runtime: Runtime, groups: Sequence[Group], ids: Sequence[UUID], advised: bool
) -> dict[UUID, dict[str, Any]]:
    """The model calls of a step, made before its transaction begins."""
    every = (layer for group in groups for layer in runtime.stack.groups[group])
    if not (layers := [layer for layer in every if layer.consults(advised)]):
        return {}
    with runtime.database.reading() as db:
        batch = as_batch(db, runtime.catalog, progress.peek(db, ids, *order.due_for(*groups)))
        briefs = [
            (run, layer, layer.brief(db, run))
            for run, layer in product(batch, layers)
            if run.has(layer.id)
        ]
    answers: dict[UUID, dict[str, Any]] = defaultdict(dict)
    for run, layer, brief in briefs:
        answers[run.id][layer.verdict.artifact] = layer.consult(run, brief)
    return answers


def _take_turns(runtime: Runtime, db: Connection, group: Group, run: Run) -> list[dict[str, Any]]:
    """Returns the rows of the impressions that the group leaves."""
    before = len(run.impressions)
    for layer in runtime.stack.turns(group, run):
        layer.handle(db, run)
    return [
        {"run_id": run.id, "pass_no": run.pass_no, "layer": left.layer, "round": left.round}
        | {"place": 100 * order.GROUPS.index(group) + n, "impression": left}
        for n, left in enumerate(run.impressions[before:])
    ]


def _come_to_rest(db: Connection, batch: Sequence[Run]) -> None:
    endings = []
    events: list[tuple[Event, dict[str, Any]]] = []
    for run in batch:
        settled, reflection = settle(run), run.verdict(Reflection)
        if settled.held_by is LayerID.DHARANA and not still_focused(db, run):
            settled = replace(settled, wake_at=run.now)
        events += events_of(run, settled)
        endings.append(
            vars(settled)
            | {"id": run.id, "strategy": final_strategy(run)[0], "confidence": confidence(run)}
            | {"flagged": bool(reflection and reflection.review)}
        )
    progress.come_to_rest(db, to_json(endings).decode())
    outbox.post(db, events)


def _announce(runtime: Runtime, batch: Sequence[Run]) -> None:
    """Wake the callers, and let the next run of each session start."""
    runtime.bell.ring([run.id for run in batch])
    if sessions := {(r.request.realm, r.request.session) for r in batch if r.request.session}:
        with runtime.database.begin() as db:
            following = [one for pair in sessions for one in progress.next_in_session(db, *pair)]
        runtime.queue.offer([one for one in following if not one.inline], batch[0].tuning)
