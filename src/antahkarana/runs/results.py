"""Reading a run back: its result, its receipt and its trace."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache, Rules
from antahkarana.contracts.memory import Context
from antahkarana.contracts.names import IN_PROGRESS, LayerID
from antahkarana.contracts.request import Request
from antahkarana.contracts.result import CognitiveResult
from antahkarana.contracts.signals import Impression
from antahkarana.gate import checks, halting
from antahkarana.gate.history import HistoryGone
from antahkarana.memory.context.quoting import quote_reason, quote_reasons
from antahkarana.memory.rows import with_rows
from antahkarana.models.db.base import clock
from antahkarana.models.db.database import Database
from antahkarana.models.gate import ledger, votes
from antahkarana.models.memory import embedder
from antahkarana.models.runs import impressions, runs
from antahkarana.policy.explaining import values_read
from antahkarana.tasks.loop.loading import as_readable_run, load_row
from antahkarana.tasks.loop.preview import preview
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.context import context_sections
from antahkarana.workers.core.outcome import final_confidence, final_strategy
from antahkarana.workers.core.records import Judgment, PolicyCheck, PolicyInputs
from antahkarana.workers.core.run import Run
from antahkarana.workers.reflect.receipt import write_receipt


def read_result(
    db: Connection, runtime: Runtime, run_id: UUID, finished: Run | None = None
) -> CognitiveResult | None:
    """None while the run is queued or running.

    `finished` is the pass that this process has just made, whose impressions need no reading.
    """
    row = load_row(db, run_id, known_pass=finished.pass_no if finished else None)
    if row.status in IN_PROGRESS:
        return None
    is_current = finished and finished.pass_no == row.pass_no and not row.erased_at
    run = finished if finished and is_current else as_readable_run(db, runtime.policy_cache, row)
    found_at = row.progressed_at or row.now
    context = read_context(db, runtime, run, found_at)
    judgment = run.record(Judgment)
    answers = [hit for hit in run.found().hits if judgment and hit.id == judgment.answer_id]
    strategy, plan = final_strategy(run)
    reason = row.reason and halting.with_cause(db, row.reason)
    return CognitiveResult(
        trace_id=str(run_id),
        status=row.status,
        action=run.request.action,
        block_reason=reason and quote_reason(db, row.realm, reason),
        held_by=row.held_by,
        answer=next(
            (hit.excerpt(memory.text) for memory, hit in with_rows(db, answers, found_at)), None
        ),
        confidence=final_confidence(run),
        strategy=strategy,
        plan=plan,
        context=context.text,
        memories=context.memories,
        karma_id=row.karma_id and str(row.karma_id),
        impressions=tuple(run.impressions),
    )


def read_context(db: Connection, runtime: Runtime, run: Run, found_at: datetime) -> Context:
    rules = Rules(run.rulebook, run.tuning)
    sections = context_sections(db, run)
    return runtime.memory.context(db, run.shown(), found_at, run.request.realm, rules, sections)


def read_receipt(db: Connection, policy_cache: PolicyCache, run_id: UUID) -> dict[str, Any]:
    row = load_row(db, run_id)
    entry = ledger.get(db, run_id)
    model = embedder.current(db)
    run = as_readable_run(db, policy_cache, row)
    receipt = write_receipt(
        row, run, ledger.as_entry(entry) if entry else None, model.model if model else None
    )
    return quote_reasons(db, row.realm, receipt | _answers_section(db, run))


def _answers_section(db: Connection, run: Run) -> dict[str, Any]:
    cast = votes.of_runs(db, [run.id]) if run.may_have_answers else []
    content = runs.get_content(db, run.id) if any(vote.edited for vote in cast) else None
    return {
        "answers": [votes.as_given(vote).model_dump(mode="json") for vote in cast],
        "original_arguments": content and content.original_arguments,
        "arguments": content and content.request["action"]["arguments"],
    }


def read_trace(db: Connection, run_id: UUID) -> dict[str, Any]:
    """The request, and every impulse and impression of every pass."""
    row = load_row(db, run_id)
    passes: dict[int, list[dict[str, Any]]] = {}
    for stored in impressions.of_run(db, run_id):
        whole = Impression.model_validate(stored.impression).model_dump(mode="json")
        passes.setdefault(stored.pass_no, []).append(whole)
    trace = {
        "trace_id": str(run_id),
        "status": row.status,
        "held_by": row.held_by,
        "reason": row.reason,
        "realm": row.realm,
        "agent": row.agent,
        "created_at": row.created_at.isoformat(),
        "request": None if row.request is None else row.request | {"text": row.text},
        "passes": list(passes.values()),
    }
    return quote_reasons(db, row.realm, trace)


def values_behind_objections(database: Database, run: Run) -> dict[str, dict[str, Any]]:
    """What each rule or limit that objected in the last pass had read, by its id.

    They are the user's data, so they are not recorded, and are worked out again here.
    """
    inputs = run.inputs_of(PolicyCheck, PolicyInputs)
    objections = (*run.objections, *run.shadow_objections)
    ids = [each.rule for each in objections if each.layer is LayerID.VIVEKA and each.rule]
    if not (inputs and ids and run.request.action):
        return {}
    at = inputs.at or run.queued_at
    try:
        past = checks.load_past(database, run.rulebook, run.id, run.request, at, inputs.history)
    except HistoryGone:
        return {}
    values = {name: values_read(run.rulebook, run.request, past.histories, name) for name in ids}
    return {name: read for name, read in values.items() if read}


def preview_context(
    runtime: Runtime, request: Request, chars: int | None, also_realms: tuple[str, ...]
) -> Context:
    """Return the block for a message, with no run. What it shows counts as used."""
    run = preview(runtime, request, chars, also_realms)
    with runtime.database.begin(durable=False) as db:
        runtime.memory.record_use(db, request.realm, request.session, run.found())
        return read_context(db, runtime, run, clock(db))
