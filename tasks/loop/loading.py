"""Turns a run's rows into the `Run` that layers read."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache, Rules
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.names import LayerID, Status
from antahkarana.contracts.request import Request
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.models.runs import progress
from antahkarana.models.runs.progress import RunState
from antahkarana.policy.rulebook import NO_POLICY, Rulebook
from antahkarana.tasks.order import OFF_THE_PIPELINE
from antahkarana.utils.parsing import not_found
from antahkarana.workers.core.run import Run
from antahkarana.workers.core.stored import load_impression


def as_run(db: Connection, policy_cache: PolicyCache, row: RunState) -> Run:
    rulebook, tuning = policy_cache.at(db, row.policy_id, row.tuning_id)
    if row.compact:
        tuning = tuning.model_copy(update={"disabled": tuning.disabled | OFF_THE_PIPELINE})
    elif row.pass_no > 1:  # a held run must be able to expire
        tuning = tuning.model_copy(update={"disabled": tuning.disabled - {LayerID.PRANA}})
    if row.erased_at:
        request = Request.model_construct(text="", realm=row.realm, agent=row.agent)
    else:
        request = Request.model_validate(dict(row.request or {}, text=row.text))
    return Run(
        id=row.id,
        pass_no=row.pass_no,
        request=request,
        rulebook=rulebook,
        tuning=tuning,
        now=row.now,
        queued_at=row.queued_at,
        expires_at=row.expires_at,
        embedding=Embedding.from_bytes(row.embedding),
        memory_id=row.memory_id,
        traceparent=row.traceparent,
        advice=row.advice or {},
        impressions=[load_impression(stored) for stored in row.impressions or ()],
    )


def as_readable_run(db: Connection, policy_cache: PolicyCache, row: RunState) -> Run:
    """A run to report on. A failed one may have failed on its own request or policy, and is then
    shown without them."""
    try:
        return as_run(db, policy_cache, row)
    except (InvalidInput, ValueError, TypeError):
        if row.status != Status.FAILED:
            raise
    request = Request.model_construct(text="", realm=row.realm, agent=row.agent)
    rules = Rules(Rulebook(NO_POLICY), policy_cache.tuning_or_default(db))
    return Run(row.id, row.pass_no, request, *rules, row.now, row.queued_at, row.expires_at)


def as_batch(db: Connection, policy_cache: PolicyCache, rows: Sequence[RunState]) -> list[Run]:
    """Runs that take a step in one transaction, and so share what they read."""
    batch = [as_run(db, policy_cache, row) for row in rows]
    for run in batch:
        run.reads = batch[0].reads
    return batch


def load_row(db: Connection, run_id: UUID, known_pass: int | None = None) -> RunState:
    if (row := progress.load(db, run_id, known_pass)) is None:
        raise not_found("run", run_id)
    return row
