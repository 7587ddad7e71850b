"""Turns a run's rows into the `Run` that layers read."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache, Rules
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.names import LayerID, Status
from antahkarana.contracts.request import Request
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.models.runs import state
from antahkarana.models.runs.packing import unpack
from antahkarana.models.runs.snapshot import Snapshot
from antahkarana.models.runs.state import RunState
from antahkarana.policy.rulebook import NO_POLICY, Rulebook
from antahkarana.tasks.order import OFF_THE_PIPELINE
from antahkarana.utils.parsing import not_found
from antahkarana.workers.core.run import Run
from antahkarana.workers.core.stored import load_impression


def as_run(
    db: Connection, policy_cache: PolicyCache, row: RunState, request: Request | None = None
) -> Run:
    """Build a run. Pass its `request` if it has just been stored."""
    rulebook, tuning = policy_cache.at(db, row.policy_id, row.tuning_id, row.tenant_id)
    if row.compact:
        tuning = tuning.model_copy(update={"disabled": tuning.disabled | OFF_THE_PIPELINE})
    elif row.pass_no > 1:  # a held run must be able to expire
        tuning = tuning.model_copy(update={"disabled": tuning.disabled - {LayerID.PRANA}})
    if row.erased_at:
        request = Request.model_construct(text="", realm=row.realm, agent=row.agent)
    elif request is None:
        request = Request.model_validate(dict(row.request or {}, text=row.text))
    return Run(
        id=row.id,
        pass_no=row.pass_no,
        request=rulebook.with_reach(request, row.also_realms),
        rulebook=rulebook,
        tuning=tuning,
        now=row.now,
        queued_at=row.queued_at,
        expires_at=row.expires_at,
        embedding=Embedding.from_bytes(row.embedding),
        in_context=Embedding.from_bytes(row.in_context),
        memory_id=row.memory_id,
        traceparent=row.traceparent,
        advice=row.advice or {},
        impressions=[load_impression(each) for step in row.impressions for each in unpack(step)],
        policy_id=row.policy_id,
        karma_id=row.karma_id,
        snapshot=Snapshot.from_json(row.snapshot) if row.snapshot else Snapshot(),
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


def load_row(db: Connection, run_id: UUID) -> RunState:
    if (row := state.load(db, run_id)) is None:
        raise not_found("run", run_id)
    return row
