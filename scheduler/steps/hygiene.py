"""The half-hourly upkeep of uses, edges and duplicates."""

from datetime import timedelta

from antahkarana.contracts.memory import Kind
from antahkarana.memory import lifecycle
from antahkarana.models.admin import cycles
from antahkarana.models.admin.cycles import VitalsRow
from antahkarana.models.memory import maintenance
from antahkarana.models.memory.memories import MemoryRow, PendingJob
from antahkarana.models.store import store_items
from antahkarana.scheduler.context import CycleContext
from antahkarana.scheduler.health import measure_health
from antahkarana.store.service import SWEEP_BATCH

_SAME = (
    "kind",
    "expires_at",
    "speaker",
    "provenance",
    "user_metadata",
    "tags",
    "visibility",
    "shared_with",
    "key",
)


def strengthen(context: CycleContext) -> None:
    """Restart the decay of what was recalled, and link what was recalled together."""
    after: int | None = 0
    while after is not None:
        with context.batch() as db:
            after, used, wired = maintenance.fold_uses(db, context.realm, after, 500, context.now)
            context.note("refreshed", "They were recalled.", count=used)
            context.note(
                "edges strengthened", "Their memories were recalled together.", count=wired
            )


def merge_duplicates(context: CycleContext) -> None:
    """Fold a memory into an earlier one with the same words. The copy becomes history."""

    def process(page: list[MemoryRow]) -> None:
        with context.batch() as db:
            for copy in maintenance.with_same_text(db, [memory.position for memory in page]):
                earlier = maintenance.same_text(db, copy)
                if first := next((memory for memory in earlier if _is_copy(copy, memory)), None):
                    lifecycle.merge(db, copy, first, context.rulebook.policy.trust(copy.provenance))
                    context.note("merged", f"It repeats {first.id}.", copy)
            maintenance.finish(db, [memory.position for memory in page], PendingJob.MERGE)

    context.for_pages(maintenance.awaits(PendingJob.MERGE), process)


def prune_edges(context: CycleContext) -> None:
    """Let unused edges decay, and drop those that are weak or lead nowhere."""
    after = 0
    while True:
        with context.batch() as db:
            if (end := maintenance.edge_page_end(db, after, 2_000)) is None:
                return
            decayed, pruned = maintenance.weaken_edges(db, after, end, context.now)
            context.note("edges decayed", "They were not used for a day.", count=decayed)
            context.note("edges pruned", "They were weak, or led out of recall.", count=pruned)
        after = end


def take_vitals(context: CycleContext) -> None:
    """Record memory health, for the plots over time."""
    with context.batch() as db:
        health = measure_health(db, None, context.tuning, context.now)
        cycles.add_vitals(
            db, VitalsRow(context.now, health.memories, health.coherence, health.vitality)
        )


def drop_expired_items(context: CycleContext) -> None:
    """Delete the store's items whose TTL has passed. Reads already leave them out."""
    while True:
        with context.batch() as db:
            count = store_items.drop_expired(db, context.real_now(db), SWEEP_BATCH)
            context.note("store items deleted", "Their TTL had passed.", count=count)
        if count < SWEEP_BATCH or context.dry_run:
            return


def _is_copy(copy: MemoryRow, first: MemoryRow) -> bool:
    """One statement that came by two ways. Writing has merged those that came by the same way,
    unless they were meant as two: with dates of their own, or as repeats in a chat."""
    same_session = copy.session == first.session
    by_two_ways = copy.source != first.source or not same_session
    same_event = same_session or copy.kind != Kind.EPISODE
    undated = all(
        abs(memory.occurred_at - memory.created_at) < timedelta(minutes=1)
        for memory in (copy, first)
    )
    same_time = abs(copy.occurred_at - first.occurred_at) <= timedelta(hours=12 * undated)
    return (
        by_two_ways
        and same_event
        and same_time
        and all(getattr(copy, name) == getattr(first, name) for name in _SAME)
    )
