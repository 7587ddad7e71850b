"""Forgetting by disuse."""

from antahkarana.contracts.memory import Form
from antahkarana.memory import forgetting, lifecycle
from antahkarana.memory.lasting import is_lasting
from antahkarana.memory.recall.query import is_assistant
from antahkarana.models import (
    maintenance,
    memories,
    search_index,
)
from antahkarana.models.memories import MemoryRow
from antahkarana.scheduler.context import CycleContext


def fade(context: CycleContext) -> None:
    """Take out of recall what has not been used for long, for its kind.

    A lasting fact is marked instead, and from then on decays slowly. That is judged only now, so
    that writing costs nothing. While the embedder is down, nothing that needs judging fades.
    """
    due = maintenance.is_weak(context.now, context.tuning.fade_below)

    def process(page: list[MemoryRow]) -> None:
        encoder = context.runtime.encoder
        lasting = [m.id for m in page if _may_be_lasting(m) and is_lasting(encoder, m.text)]
        with context.batch() as db:
            for memory in memories.by_id(db, lasting).values():
                memories.change(db, memory.id, {MemoryRow.lasting: True})
                context.note("kept", "It reads as a lasting fact about a person.", memory)
            for memory in lifecycle.fade(db, page, context.now, context.tuning.fade_below):
                days = (context.now - memory.used_at).days
                context.note("faded", f"This {memory.kind} was last used {days} days ago.", memory)

    context.for_pages(due, process)


def _may_be_lasting(memory: MemoryRow) -> bool:
    settled = memory.lasting or memory.superseded_at
    return not (settled or memory.form == Form.FILLER or is_assistant(memory.speaker))


def delete_faded(context: CycleContext) -> None:
    """Delete what has been faded for the whole grace period."""
    days = context.tuning.grace_days

    def process(page: list[MemoryRow]) -> None:
        with context.batch() as db:
            search_index.lock_existing(db, [page[0].realm])
            rows = memories.by_id(db, [memory.id for memory in page]).values()
            unrestored = [memory for memory in rows if memory.faded_at]
            forgetting.delete(db, [memory.id for memory in unrestored])
            for memory in unrestored:
                context.note("deleted", f"Nobody restored it within {days:g} days.", memory)

    context.for_pages(maintenance.is_past_grace(context.now, days), process, size=500)
