"""Reading a run back: its result, its receipt and its trace."""

from datetime import UTC, datetime
from functools import partial
from typing import Any
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache, Rules
from antahkarana.contracts.memory import Context
from antahkarana.contracts.names import IN_PROGRESS, LayerID, Status
from antahkarana.contracts.request import Request
from antahkarana.contracts.result import CognitiveResult
from antahkarana.contracts.signals import Impression
from antahkarana.gate import checks, halting
from antahkarana.gate.history import HistoryGone
from antahkarana.memory.context.quoting import quote_reason, quote_reasons
from antahkarana.memory.recall.hits import Hit
from antahkarana.memory.rows import with_rows
from antahkarana.memory.time import dating
from antahkarana.models.db.database import Database
from antahkarana.models.gate import ledger, votes
from antahkarana.models.memory import documents, embedder
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs import impressions, runs
from antahkarana.models.runs.endings import Ending
from antahkarana.policy.explaining import values_read
from antahkarana.tasks.loop.loading import as_readable_run, load_row
from antahkarana.tasks.loop.preview import previewing
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.context import context_sections
from antahkarana.workers.core.outcome import final_confidence, final_strategy
from antahkarana.workers.core.records import Judgment, PolicyCheck, PolicyInputs
from antahkarana.workers.core.run import Run
from antahkarana.workers.reflect.receipt import write_receipt


def read_result(db: Connection, runtime: Runtime, run_id: UUID) -> CognitiveResult | None:
    """None while the run is queued or running."""
    row = load_row(db, run_id)
    if row.status in IN_PROGRESS:
        return None
    run = as_readable_run(db, runtime.policy_cache, row)
    run.now = row.progressed_at or row.now
    held_by = LayerID(row.held_by) if row.held_by else None
    return as_result(db, runtime, run, Ending(row.id, Status(row.status), row.reason, held_by))


def as_result(db: Connection, runtime: Runtime, run: Run, ending: Ending) -> CognitiveResult:
    """Build the result of a run whose last step was taken at `run.now`."""
    found_at = run.now
    context = read_context(db, runtime, run, found_at)
    judgment = run.record(Judgment)
    answers = [hit for hit in run.found().hits if judgment and hit.id == judgment.answer_id]
    strategy, plan = final_strategy(run)
    reason = ending.reason and halting.with_cause(db, ending.reason)
    quoted = with_rows(partial(run.memories, db), answers, found_at)
    return CognitiveResult(
        trace_id=str(run.id),
        status=ending.status,
        action=run.request.action,
        block_reason=reason and quote_reason(db, run.request.realm, reason),
        held_by=ending.held_by,
        answer=next((_answer(memory, hit, run) for memory, hit in quoted), None),
        confidence=final_confidence(run),
        strategy=strategy,
        plan=plan,
        context=context.text,
        memories=context.memories,
        karma_id=run.karma_id and str(run.karma_id),
        impressions=tuple(run.impressions),
        set_aside=run.set_aside(),
        documents=context.documents,
    )


def _answer(memory: MemoryRow, hit: Hit, run: Run) -> str:
    """The quote, with the real days for any relative date in it."""
    spans = hit.spans or [(hit.start, hit.stop)]
    when = dating.remarks(memory, spans, run.said_at.date(), only_relative=True)
    words = hit.excerpt(memory.text)
    return f"{words} ({'; '.join(when)})" if when else words


def read_context(db: Connection, runtime: Runtime, run: Run, found_at: datetime) -> Context:
    rules = Rules(run.rulebook, run.tuning)
    sections = context_sections(db, run)
    load = partial(run.memories, db)
    realm = run.request.realm
    today = run.said_at.date()
    return runtime.memory.context(
        load, run.shown(), run.cited(), found_at, realm, rules, sections, today
    )


def read_receipt(db: Connection, policy_cache: PolicyCache, run_id: UUID) -> dict[str, Any]:
    row = load_row(db, run_id)
    entry = ledger.get(db, run_id)
    model = embedder.current(db)
    run = as_readable_run(db, policy_cache, row)
    receipt = write_receipt(
        row, run, ledger.as_entry(entry) if entry else None, model.model if model else None
    )
    return quote_reasons(
        db, row.realm, receipt | _documents_section(db, run) | _answers_section(db, run)
    )


def _documents_section(db: Connection, run: Run) -> dict[str, Any]:
    """Name each revision that the context quoted. A document whose realm was erased has no name."""
    rows = documents.by_ids(db, [each.document for each in run.cited()]) if run.cited() else {}
    shown = [
        {
            "id": row.name if (row := rows.get(each.document)) else None,
            "realm": row.realm if row else None,
            "revision": each.revision,
            "memory_ids": [name for passage in each.passages for name in passage],
        }
        for each in run.cited()
    ]
    return {"also_realms": list(run.request.also_realms), "documents": shown}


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
    others = {"also_realms": row.also_realms} if row.also_realms else {}
    trace = {
        "trace_id": str(run_id),
        "status": row.status,
        "held_by": row.held_by,
        "reason": row.reason,
        "realm": row.realm,
        "agent": row.agent,
        "created_at": row.created_at.isoformat(),
        "request": None if row.request is None else row.request | others | {"text": row.text},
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
        past = checks.load_past(
            database, run.rulebook, run.id, run.request, at, inputs.history, inputs.results
        )
    except HistoryGone:
        return {}
    values = {name: values_read(run.rulebook, run.request, past.histories, name) for name in ids}
    return {name: read for name, read in values.items() if read}


def preview_context(runtime: Runtime, request: Request, chars: int | None) -> Context:
    """Return the block for a message, with no run. What it shows counts as used."""
    with previewing(runtime, request, chars) as (db, run):
        runtime.memory.record_use(db, request.realm, request.session, run.found())
        return read_context(db, runtime, run, datetime.max.replace(tzinfo=UTC))
