"""The receipt: why a run came out as it did. But for a model's advice, it quotes nobody."""

from importlib.metadata import version
from typing import Any

from antahkarana.contracts.names import Status
from antahkarana.contracts.result import LedgerEntry
from antahkarana.contracts.signals import Objection
from antahkarana.models.runs.state import RunState
from antahkarana.workers.core.outcome import final_confidence, final_strategy
from antahkarana.workers.core.records import (
    AdviceRecord,
    Alignment,
    Attention,
    Envelope,
    Identity,
    Judgment,
    LayerRecord,
    Pressure,
    Promotion,
    Reflection,
    WorkingMemory,
    record_types,
)
from antahkarana.workers.core.run import Run


def write_receipt(
    row: RunState, run: Run, entry: LedgerEntry | None, model: str | None
) -> dict[str, Any]:
    """Build the receipt. A record's section is None if its layer is off or had nothing to do."""
    sections: dict[str, Any] = {}
    details = _details(row, run)
    residues = {impression.impulse.kind: impression.residue for impression in run.impressions}
    for name, record_type in record_types().items():
        if record := run.record(record_type):
            sections[name] = (
                {"outcome": record.outcome} | residues[name] | record.model_dump(mode="json")
            )
            sections[name] |= details.get(record_type, {})
        else:
            sections[name] = None
    del sections[AdviceRecord.artifact]  # it is in `model_context`
    alignment = run.record(Alignment)
    reflection = run.record(Reflection)
    return {
        "trace_id": str(run.id),
        "status": row.status,
        "held_by": row.held_by,
        "reason": row.reason,
        "objections": list(map(_shown, run.objections)),
        "shadow": list(map(_shown, run.shadow_objections)),
        "created_at": row.created_at.isoformat(),
        "pass": run.pass_no,
        "erased": row.erased_at is not None,
        "runtime_version": f"antahkarana {version('antahkarana-stack')}",
        "policy_version": run.policy.version,
        "tenant": run.rulebook.tenant and run.rulebook.tenant.name,
        "params": run.rulebook.params,
        "model_context": _model_context(run) | {"embedder": model},
        **sections,
        "action_ledger": entry and _ledger_section(entry),
        "goal_alignment_score": alignment and alignment.goal_alignment_score,
        "eval_record": reflection and _evaluation(row, run, reflection),
    }


def _shown(objection: Objection) -> dict[str, Any]:
    return objection.model_dump(mode="json", exclude={"basis", "mode"})


def _model_context(run: Run) -> dict[str, Any]:
    """Which model advised, and for each prompt what it said or why it said nothing."""
    advice = run.all_advice()
    used = next((answer for answer in reversed(advice.values()) if answer.model), None)
    by_prompt = {
        name: answer.model_dump(mode="json", exclude_none=True)
        | ({"text": run.advice.get(name)} if answer.reply else {})
        for name, answer in advice.items()
    }
    return {
        "provider": used and used.provider,
        "model": used and used.model,
        "temperature": None,
        "advice": by_prompt,
    }


def _ledger_section(entry: LedgerEntry) -> dict[str, Any]:
    unclaimed = (
        "allowed" if entry.verdict is Status.COMPLETED and entry.action else entry.verdict.value
    )
    return entry.model_dump(mode="json", exclude={"trace_id", "realm"}) | {
        "side_effect": entry.action if entry.claimed_at else "none",
        "result": entry.outcome or ("claimed" if entry.claimed_at else unclaimed),
    }


def _summary(reflection: Reflection) -> str:
    findings = ", ".join(reflection.findings).replace("_", " ") or "nothing amiss"
    return f"{findings}; uncertainty {reflection.uncertainty:.2f}"


def _details(row: RunState, run: Run) -> dict[type[LayerRecord], dict[str, Any]]:
    """What a section shows beyond its record."""
    focus = run.record(Attention)
    pressure = run.record(Pressure)
    reflection = run.record(Reflection)
    strategy, plan = final_strategy(run)
    return {
        Envelope: {} if row.erased_at else run.request.source.model_dump(mode="json"),
        WorkingMemory: {
            "focus": focus and focus.focus_id,
            "relevance": {hit.id: hit.relevance for hit in run.shown().hits},
        },
        Identity: {"actions": list(run.policy.actions_of(row.agent))},
        Judgment: {"strategy": strategy, "plan": list(plan), "confidence": final_confidence(run)},
        Promotion: {"memory_id": run.memory_id and str(run.memory_id)},
        Reflection: {
            "witness": reflection and _summary(reflection),
            "pressure": pressure and pressure.outcome,
        },
    }


def _evaluation(row: RunState, run: Run, reflection: Reflection) -> dict[str, Any]:
    judgment = run.record(Judgment)
    if row.correct is not None:
        faithfulness = "confirmed" if row.correct else "refuted"
    else:
        faithfulness = (
            "quoted_from_memory" if judgment and judgment.answer_id else "no_answer_given"
        )
    return {
        "faithfulness": faithfulness,
        "evidence_coverage": reflection.evidence_coverage,
        "risk": round(run.stakes * reflection.uncertainty, 3),
    }
