"""The retention of old runs, of documents' old revisions, and of the audit log."""

from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config import past_actions
from antahkarana.contracts.policy import MAX_WINDOW
from antahkarana.memory import forgetting
from antahkarana.models.admin import cycles
from antahkarana.models.audit import audit_chain
from antahkarana.models.gate import charges, early_answers, observations, standing_approvals
from antahkarana.models.gate import past_actions as past_action_rows
from antahkarana.models.memory import documents
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs import reviews
from antahkarana.scheduler.context import PAGE, CycleContext

TRIM_BATCH = 5_000
RUNS_BATCH = 1_000


def drop_old_runs(context: CycleContext) -> None:
    """Delete the records that are past their retention, and that no rule or limit needs."""
    days = context.tuning.retention_days
    with context.runtime.database.begin() as db:
        now = context.real_now(db)
        cache = context.runtime.policy_cache
        rulebooks = past_actions.rulebooks_since(db, cache, now - past_actions.GRACE)
    cutoff = now - timedelta(days=days)
    with context.batch() as db:
        standing_approvals.end_refused_before(db, cutoff)
    after: int | None = 0
    while after is not None:
        with context.batch() as db:
            ids, after = reviews.lock_old_runs(db, cutoff, after, RUNS_BATCH)
            if ids:
                past_actions.keep_dropped(db, rulebooks, ids)
                reviews.drop_runs(db, ids)
            context.note("runs dropped", f"They ended over {days:g} days ago.", count=len(ids))
    seen = past_actions.reaches(rulebooks, "seen", now)
    _drop_in_pages(
        context,
        lambda db: observations.drop_before(db, cutoff, seen, PAGE),
        "observations dropped",
        f"They are over {days:g} days old.",
    )
    done = past_actions.reaches(rulebooks, "done", now)
    _drop_in_pages(
        context,
        lambda db: past_action_rows.drop_before(db, now - MAX_WINDOW, done, PAGE),
        "past actions dropped",
        "No rule or limit can read them any more.",
    )
    last: UUID | None = UUID(int=0)
    while last is not None:
        with context.batch() as db:
            last = past_actions.drop_unread_words(db, rulebooks, last, PAGE)
    with context.batch() as db:
        charges.drop_before(db, now - MAX_WINDOW)  # a limit may come back, or get a longer window
        cycles.drop_before(db, cutoff)
        standing_approvals.drop_before(db, cutoff)
        early_answers.drop_before(db, cutoff)


def drop_replaced_pieces(context: CycleContext) -> None:
    """Delete the text that documents' revisions have replaced, once no waiting run can show it."""

    def process(page: list[MemoryRow]) -> None:
        with context.batch() as db:
            count = forgetting.delete(db, [piece.id for piece in page])
            context.note("pieces dropped", "A revision had replaced them.", count=count)

    context.for_pages(documents.is_long_replaced(context.now), process, size=500)


def trim_audit_log(context: CycleContext) -> None:
    """Delete the audit log's oldest entries, once they are past their retention."""
    days = context.tuning.audit_retention_days
    while True:
        with context.batch() as db:
            cutoff = context.real_now(db) - timedelta(days=days)
            trimmed = audit_chain.trim(db, cutoff, TRIM_BATCH)
            context.note(
                "audit entries dropped", f"They are over {days:g} days old.", count=trimmed
            )
        if trimmed < TRIM_BATCH or context.dry_run:
            return


def _drop_in_pages(
    context: CycleContext, drop: Callable[[Connection], int], what: str, why: str
) -> None:
    dropped = PAGE
    while dropped == PAGE and not context.dry_run:
        with context.batch() as db:
            dropped = drop(db)
            context.note(what, why, count=dropped)
