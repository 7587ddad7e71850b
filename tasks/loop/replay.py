"""Deciding a past run again, from the inputs that its layers recorded. Nothing is written."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from uuid import UUID

from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import IN_PROGRESS, Status
from antahkarana.contracts.result import Difference, Replay
from antahkarana.contracts.signals import Impression
from antahkarana.gate.history import HistoryGone
from antahkarana.models.runs.state import RunState
from antahkarana.policy.rulebook import Rulebook
from antahkarana.tasks import order
from antahkarana.tasks.loop.loading import as_run, load_row
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core import driver
from antahkarana.workers.core.outcome import verdict_of
from antahkarana.workers.core.run import Run


def replay(runtime: Runtime, run_id: UUID, rulebook: Rulebook | None) -> Replay:
    """Replay the last pass, under its own policy or under another. Call it in no transaction."""
    with runtime.database.begin() as db:
        row = load_row(db, run_id)
        if row.erased_at:
            return _erased(row, "The run was erased")
        if row.status in (*IN_PROGRESS, Status.FAILED):
            raise Conflict(f"The run is {row.status}, so it has no decision to replay.")
        past = as_run(db, runtime.policy_cache, row)
    try:
        again = decide_again(
            runtime, past, rulebook.for_tenant(past.rulebook.tenant) if rulebook else past.rulebook
        )
    except HistoryGone:
        return _erased(row, "Some of the history that it read has since been deleted")
    recorded = {(each.layer, each.impulse.kind, each.round): each for each in past.impressions}
    differences = [
        difference
        for after in again.impressions
        if (before := recorded.get((after.layer, after.impulse.kind, after.round)))
        for difference in _compare(before, after)
    ]
    verdict = verdict_of(again)
    if verdict.status != row.status:
        differences.append(
            Difference(layer=None, field="status", before=row.status, after=verdict.status)
        )
    return Replay(
        trace_id=str(run_id),
        before=row.status,
        after=verdict.status,
        reason=verdict.reason,
        differences=tuple(differences),
    )


def decide_again(runtime: Runtime, past: Run, rulebook: Rulebook) -> Run:
    """Return a copy of a run with new impressions. It may raise `HistoryGone`."""
    again = replace(past, rulebook=rulebook, impressions=[])
    for group in order.GROUPS:
        runtime.driver.drive(group, again, driver.Replay(past))
    return again


def _erased(row: RunState, cause: str) -> Replay:
    reason = f"{cause}, so it can't be decided again."
    return Replay(trace_id=str(row.id), erased=True, before=row.status, after=None, reason=reason)


def _compare(before: Impression, after: Impression) -> Iterator[Difference]:
    old = _fields(before)
    new = _fields(after)
    for name in old:  # a field that was added or dropped since the run is no difference
        if name in new and old[name] != new[name]:
            yield Difference(
                layer=before.layer, field=name, before=old.get(name), after=new.get(name)
            )


def _fields(impression: Impression) -> dict[str, Any]:
    objections = [f"{objection.hold}: {objection.rule}" for objection in impression.objections]
    shadow = [f"{objection.hold}: {objection.rule}" for objection in impression.shadow]
    return {
        "outcome": impression.outcome,
        "objections": objections,
        "shadow": shadow,
    } | {name: value for name, value in impression.residue.items() if name != "reader"}
