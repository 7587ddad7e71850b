"""The retention of old runs and of the audit log."""

from datetime import timedelta

from antahkarana.models import (
    answers,
    audit_chain,
    charges,
    cycles,
    observations,
    reviews,
)
from antahkarana.models.base import clock
from antahkarana.scheduler.context import PAGE, CycleContext

TRIM_BATCH = 5_000


def drop_old_runs(context: CycleContext) -> None:
    """Delete the runs, observations and other records that are past their retention."""
    days = context.tuning.retention_days
    cutoff = context.now - timedelta(days=days)
    after: int | None = 0
    while after is not None:
        with context.batch() as db:
            dropped, after = reviews.drop_runs(db, cutoff, after, 200)
            context.note("runs dropped", f"They ended over {days:g} days ago.", count=dropped)
    dropped = PAGE
    while dropped == PAGE and not context.dry_run:
        with context.batch() as db:
            dropped = observations.drop_before(db, cutoff, PAGE)
            context.note("observations dropped", f"They are over {days:g} days old.", count=dropped)
    windows = [limit.duration for limit in context.rulebook.policy.limits]
    with context.batch() as db:
        charges.drop_before(db, min([cutoff, *(context.now - window for window in windows)]))
        cycles.drop_before(db, cutoff)
        answers.drop_before(db, cutoff)


def trim_audit_log(context: CycleContext) -> None:
    """Delete the audit log's oldest entries, once they are past their retention."""
    days = context.tuning.audit_retention_days
    while True:
        with context.batch() as db:
            # A cycle can be run for a future date, which must not shorten the log.
            cutoff = min(context.now, clock(db)) - timedelta(days=days)
            trimmed = audit_chain.trim(db, cutoff, TRIM_BATCH)
            context.note(
                "audit entries dropped", f"They are over {days:g} days old.", count=trimmed
            )
        if trimmed < TRIM_BATCH or context.dry_run:
            return
