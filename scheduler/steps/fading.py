"""Forgetting by disuse."""

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.memory import Form
from antahkarana.memory import forgetting, lifecycle
from antahkarana.memory.lasting.facts import is_lasting
from antahkarana.memory.lasting.sequels import find_sequels
from antahkarana.memory.speakers import is_assistant
from antahkarana.models.audit import audit
from antahkarana.models.db.base import among
from antahkarana.models.memory import events, maintenance, memories, sentences
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.scheduler.context import CycleContext


def fade(context: CycleContext) -> None:
    """Take out of recall what was overheard, is plainly passing, and has long gone unused.

    That is judged only now, so that writing costs nothing. While the embedder is down, nothing
    that needs judging fades. All lasting facts are found first, since each keeps its sequels.
    """
    weak = maintenance.is_weak(context.now, context.tuning.fade_below)
    encoder = context.runtime.encoder
    spared: set[int] = set()
    """The memories that couldn't be judged, and in a dry run the lasting ones."""

    def keep_lasting(page: list[MemoryRow]) -> None:
        spared.update(memory.position for memory in page)
        with context.runtime.database.begin() as db:
            wishes = sentences.with_wishes(db, [memory.position for memory in page])
        lasting = [
            memory
            for memory in filter(_is_users_statement, page)
            if memory.position in wishes or is_lasting(encoder, memory.text)
        ]
        with context.batch() as db:
            for memory in memories.by_id(db, [memory.id for memory in lasting]).values():
                if not memory.lasting:  # another run of the cycle may have been first
                    memories.change(db, memory.id, {MemoryRow.lasting: True})
                    context.note("kept", "It reads as a lasting fact about a person.", memory)
        spared.difference_update(memory.position for memory in page)
        spared.update(memory.position for memory in lasting if context.dry_run)

    def fade_passing(page: list[MemoryRow]) -> None:
        with context.batch() as db:
            ahead = events.still_ahead(db, [m.position for m in page], context.now.date())
            for memory in (memory for memory in page if memory.position in ahead):
                memories.change(db, memory.id, {MemoryRow.used_at: context.now})
                context.note("kept", "It tells of a day that is still to come.", memory)
        passing = [m for m in page if m.position not in spared and m.position not in ahead]
        about_to_fade = weak & ~among(MemoryRow.position, spared)
        statements = list(filter(_is_users_statement, passing))
        sequels = find_sequels(context.runtime.database, encoder, statements, about_to_fade)
        with context.batch() as db:
            for memory in memories.by_id(db, sequels).values():
                memories.change(db, memory.id, {MemoryRow.used_at: context.now})
                context.note("kept", "It may bear on an earlier memory that stays.", memory)
            for memory in lifecycle.fade(db, passing, context.now, context.tuning.fade_below):
                days = (context.now - memory.used_at).days
                context.note("faded", f"This {memory.kind} was last used {days} days ago.", memory)

    context.for_pages(weak, keep_lasting)
    context.for_pages(weak, fade_passing, size=500)


def expire(context: CycleContext) -> None:
    """Take out of the index what has expired. It left recall at that time."""

    def process(page: list[MemoryRow]) -> None:
        with context.batch() as db:
            rows = memories.by_id(db, [memory.id for memory in page]).values()
            expired = [row for row in rows if lifecycle.faded_at(row, context.now)]
            lifecycle.set_aside(db, expired, context.now)
            for memory in expired:
                context.note("faded", "It has expired.", memory)

    context.for_pages(maintenance.has_expired(context.now), process)


def _is_users_statement(memory: MemoryRow) -> bool:
    return not (memory.superseded_at or memory.form == Form.FILLER or is_assistant(memory.speaker))


def delete_faded(context: CycleContext) -> None:
    """Delete what has been faded for `grace_days`, if the operator has set that."""
    days = context.tuning.grace_days

    def process(page: list[MemoryRow]) -> None:
        with context.batch() as db:
            rows = memories.by_id(db, [memory.id for memory in page]).values()
            unrestored = [memory for memory in rows if memory.faded_at]
            if count := forgetting.delete(db, [memory.id for memory in unrestored]):
                facts = {"memories": count, "runs": [], "grace_days": days}
                audit.add(db, EntryKind.FORGET, realm=context.realm, facts=facts)
            for memory in unrestored:
                context.note("deleted", f"Nobody restored it within {days:g} days.", memory)

    context.for_pages(maintenance.is_past_grace(context.now, days), process, size=500)
