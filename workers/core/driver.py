"""The one driver of the layers. A mode says where inputs come from, and whether effects apply."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.names import Group, Mode
from antahkarana.contracts.signals import Impression, Impulse
from antahkarana.contracts.values import Frozen
from antahkarana.gate.verdict import by_mode
from antahkarana.workers.core.layer import AnyLayer, SlowWork
from antahkarana.workers.core.records import LayerRecord
from antahkarana.workers.core.run import Run
from antahkarana.workers.core.stack import Stack

Turn = tuple[AnyLayer, Any]
"""A layer and its inputs, which are None if it skips the turn."""


class Preview(NamedTuple):
    """Gather the inputs, and write nothing."""

    db: Connection


class Commit(NamedTuple):
    """Gather the inputs, and apply the effects in this transaction."""

    db: Connection


class Replay(NamedTuple):
    """Take the turns and the inputs that a past run recorded, and write nothing."""

    original: Run


@dataclass(frozen=True)
class Driver:
    stack: Stack

    def plan(
        self, groups: Sequence[Group], runs: Sequence[Run]
    ) -> list[tuple[Run, AnyLayer, SlowWork]]:
        """Return the slow work that must be done, by `prepare`, before these groups' turns."""
        return [
            (run, layer, work)
            for run, layer in product(runs, self.stack.layers_of(groups))
            if run.has(layer.id) and (work := layer.prepare(run))
        ]

    def prepare(self, plan: Sequence[tuple[Run, AnyLayer, SlowWork]]) -> None:
        """Do the slow work. Call it in no transaction."""
        waiting: list[tuple[Run, AnyLayer, Future[object]]] = []
        with ExitStack() as stack:
            for run, layer, work in plan:
                if plan[1:] and layer.waits_for_the_app(
                    run
                ):  # in turn, a batch would lose its lease
                    waiting.append(
                        (run, layer, stack.enter_context(ThreadPoolExecutor(1)).submit(work))
                    )
                else:
                    run.prepared[layer] = work()
        for run, layer, future in waiting:
            run.prepared[layer] = future.result()

    def drive(self, group: Group, run: Run, mode: Preview | Commit | Replay) -> None:
        """Give a group's layers their turns, each of which adds an impression to the run."""
        if isinstance(mode, Replay):
            turns = self._recorded_turns(group, run, mode.original)
        else:
            turns = self._turns(mode.db, group, run)
        began = time.perf_counter()
        for layer, inputs in turns:
            if inputs is not None:
                record = layer.decide(run, inputs)
                if isinstance(mode, Commit):
                    layer.apply(mode.db, run, inputs, record)
                _add_impression(run, layer, inputs, record, time.perf_counter() - began)
            began = time.perf_counter()
        if isinstance(mode, Commit) and not run.has_expired:
            for layer in (layer for layer in self.stack.groups[group] if run.has(layer.id)):
                layer.settle(mode.db, run)

    def _turns(self, db: Connection, group: Group, run: Run) -> Iterator[Turn]:
        """Yield each turn once the one before it is taken. An expired run is only recorded."""
        waiting = deque(self.stack.groups[group])
        while waiting and (group in (Group.LEARN, Group.REFLECT) or not run.has_expired):
            if run.has((layer := waiting.popleft()).id):
                yield layer, (inputs := layer.gather(db, run))
                record = None if inputs is None else run.record(layer.record_type)
                again = record.next_turns if record else ()
                waiting.extendleft(self.stack.main[layer_id] for layer_id in reversed(again))

    def _recorded_turns(self, group: Group, run: Run, original: Run) -> Iterator[Turn]:
        layers = self.stack.groups[group]
        authors = {(layer.id, layer.record_type.artifact): layer for layer in layers}
        for place, impression in enumerate(original.impressions):
            if layer := authors.get((impression.layer, impression.impulse.kind)):
                yield layer, layer.regather(run, original.parse(place, layer.inputs_type), original)


def _add_impression(
    run: Run, layer: AnyLayer, inputs: Frozen, record: LayerRecord, seconds: float
) -> None:
    rounds = [earlier.round for earlier in run.impressions if earlier.layer is layer.id]
    turn = layer.first_round
    while turn in rounds:
        turn += 1
    objections = by_mode(run.policy, record.objections) if record.objections else {}
    impression = Impression(
        layer=layer.id,
        outcome=record.outcome,
        residue=record.model_dump(mode="json"),
        confidence=round(record.certainty, 3),
        objections=objections.get(Mode.ENFORCE, ()),
        shadow=objections.get(Mode.SHADOW, ()),
        impulse=Impulse(
            target=layer.id,
            source=run.impressions[-1].layer if run.impressions else None,
            kind=record.artifact,
            payload=inputs.model_dump(mode="json", exclude_defaults=True),
        ),
        round=turn,
        elapsed_ms=round(seconds * 1000, 2),
    )
    if (record.certainty, record.objections) != (impression.confidence, impression.objections):
        as_stored = {"certainty": impression.confidence, "objections": impression.objections}
        record = record.model_copy(update=as_stored)
    run.add(impression, inputs, record)
