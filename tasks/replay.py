"""Deciding a past run again, from the inputs that its layers recorded. Nothing is written."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from uuid import UUID

from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import IN_PROGRESS, Status
from antahkarana.contracts.result import Difference, Replay
from antahkarana.contracts.signals import Impression
from antahkarana.contracts.tuning import Tuning
from antahkarana.gate.history import HistoryGone
from antahkarana.models.progress import RunState
from antahkarana.policy.rulebook import Rulebook
from antahkarana.tasks.loading import as_run, load_row
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.outcome import verdict_of
from antahkarana.workers.records import WorkingMemory
from antahkarana.workers.run import Run


def replay(runtime: Runtime, run_id: UUID, rulebook: Rulebook | None) -> Replay:
    """Replay the last pass, under its own policy or under another. Call it in no transaction."""
    with runtime.database.begin() as db:
        row = load_row(db, run_id)
        if row.erased_at:
            return _erased(row, "The run was erased")
        if row.status in (*IN_PROGRESS, Status.FAILED):
            raise Conflict(f"The run is {row.status}, so it has no decision to replay.")
        past = as_run(db, runtime.policy_cache, row)
    again = replace(
        past, rulebook=rulebook or past.rulebook, tuning=_tuning_then(past), impressions=[]
    )
    differences: list[Difference] = []
    for recorded in past.impressions:
        layer = runtime.stack.author_of(recorded)
        if not layer.takes_turn_in_replay(again, recorded):
            continue
        inputs = layer.inputs_type.model_validate(recorded.impulse.payload)
        try:
            inputs = layer.inputs_for_replay(again, inputs, past)
        except HistoryGone:
            return _erased(row, "Some of the history that it read has since been deleted")
        layer.add_impression(again, inputs, layer.decide(again, inputs))
        differences += _compare(recorded, again.impressions[-1])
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


def _erased(row: RunState, cause: str) -> Replay:
    reason = f"{cause}, so it can't be decided again."
    return Replay(trace_id=str(row.id), erased=True, before=row.status, after=None, reason=reason)


def _tuning_then(run: Run) -> Tuning:
    """A tuning stores only its overrides, and format 0001 had another default for answers."""
    is_format_0001 = any(
        impression.impulse.kind == WorkingMemory.artifact and "characters" not in impression.residue
        for impression in run.impressions
    )
    if is_format_0001 and "answer_confidence" not in run.tuning.model_fields_set:
        return run.tuning.model_copy(update={"answer_confidence": 0.5})
    return run.tuning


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
    } | impression.residue
