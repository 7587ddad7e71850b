"""One group's step for a batch of runs. Both runners take it the same way."""

import logging
import traceback
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import Any
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import Connection

from antahkarana.contracts.access import Event
from antahkarana.contracts.errors import AntahkaranaError, Unavailable
from antahkarana.contracts.names import Group, Status
from antahkarana.models import impressions, ledger, outbox, progress, reservations, runs
from antahkarana.tasks import order
from antahkarana.tasks.events import events_of
from antahkarana.tasks.loading import as_batch
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.decide.ratification import confidence
from antahkarana.workers.guard.settlement import settle
from antahkarana.workers.reflect.receipt import final_strategy
from antahkarana.workers.reflect.witness import Reflection
from antahkarana.workers.run import Run

log = logging.getLogger(__name__)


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


def try_step(
    runtime: Runtime,
    group: Group,
    ids: Sequence[UUID],
    *,
    resent: bool = False,
    advised: bool = False,
) -> list[UUID]:
    """`take_step` for a worker. One bad run fails alone, and what fails is left to the sweep."""
    try:
        if resent and not _may_try_again(runtime, group, ids[0]):
            return []
        return take_step(runtime, [group], ids, advised=advised)
    except Unavailable as error:
        log.warning("%s waits for the sweep: %s", group, error)
        return []
    except Exception as error:  # noqa: BLE001
        if len(ids) > 1:
            return [done for one in ids for done in try_step(runtime, group, [one])]
        # The error's type and place only: its message could quote the user.
        log.error("%s failed: %s", group, _place(error), extra={"trace_id": ids[0]})
        cause = str(error) if isinstance(error, AntahkaranaError) else type(error).__name__
        with suppress(Unavailable), runtime.database.begin(durable=False) as db:
            progress.note_error(db, ids[0], cause)
        return []


def _consult(
    runtime: Runtime, groups: Sequence[Group], ids: Sequence[UUID], advised: bool
) -> dict[UUID, dict[str, Any]]:
    """The model calls of a step, made before its transaction begins."""
    every = (layer for group in groups for layer in runtime.stack.groups[group])
    if not (layers := [layer for layer in every if layer.consults(advised)]):
        return {}
    with runtime.database.begin() as db:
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


def _may_try_again(runtime: Runtime, group: Group, run_id: UUID) -> bool:
    """Count the attempt before it is made, so that one that kills its worker counts too."""
    with runtime.database.begin() as db:
        row = progress.count_attempt(db, run_id, *order.due_for(group))
        if row is None:
            return False
        if row.attempts <= runtime.catalog.at(db, row.policy_id, row.tuning_id).tuning.max_attempts:
            return True
        cause = row.reason or "its worker died"
        reason = f"The {group} step failed {row.attempts} times ({cause}). See that worker's log."
        runs.change(db, run_id, status=Status.FAILED, reason=reason, flagged=True)
        ledger.record(db, run_id, realm=row.realm, agent=row.agent, verdict=Status.FAILED)
        reservations.release(db, run_id)
        ended = {
            "trace_id": run_id,
            "realm": row.realm,
            "agent": row.agent,
            "status": Status.FAILED,
        }
        unknown = {"action": None, "held_by": None, "approved": False}
        outbox.post(db, [(Event.RUN_ENDED, ended | unknown)])
    runtime.bell.ring([run_id])
    return False


def _place(error: BaseException) -> str:
    frames = [f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return f"{type(error).__name__} in {' > '.join(frames[-8:])}"
