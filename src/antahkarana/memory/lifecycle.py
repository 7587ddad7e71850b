"""A stored memory's changes of state: confirmed, refuted, pinned, superseded, faded, restored."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.memory import Kind, Link
from antahkarana.memory.belief import Belief
from antahkarana.models.db.base import Values, clock
from antahkarana.models.memory import links, maintenance, memories, memory_keys, search_index
from antahkarana.models.memory.contradictions import Contradiction
from antahkarana.models.memory.memories import MemoryRow, PendingJob


def confirm(
    db: Connection, memory: MemoryRow, trust: float, *, stated_at: datetime, used_at: datetime
) -> MemoryRow:
    """Count one more statement of a memory, by a source with this trust."""
    jobs = memory.pending_jobs | PendingJob.CONSOLIDATE * (memory.kind == Kind.EPISODE)
    changes: Values = {MemoryRow.pending_jobs: jobs, MemoryRow.stated_at: stated_at}
    return refresh(db, memory, used_at, {**belief_of(memory).observe(trust).as_values(), **changes})


def take_feedback(db: Connection, memory: MemoryRow, *, correct: bool, reverses: bool) -> None:
    """Count the app's feedback on an answer. With `reverses`, the earlier one is withdrawn."""
    belief = belief_of(memory)
    if reverses:
        belief = belief.withdraw_feedback(correct=not correct)
    belief = belief.observe(1.0) if correct else belief.refute()
    memories.change(db, memory.id, belief.as_values())


def supersede_key(db: Connection, realm: str, key: str, at: datetime, now: datetime) -> None:
    """End the key's value that holds at a moment. If that is still to come, it stays in recall
    until then: the search compares the date with the database's clock."""
    ended = memory_keys.supersede(db, realm, key, at)
    if at <= now:
        search_index.set_current(db, ended, False)
    withdraw_wisdom(db, ended)


def cancel_scheduled_supersession(db: Connection, deleted: Sequence[MemoryRow]) -> None:
    """A key's value doesn't end on the date of a successor that was deleted before that date."""
    now = clock(db)
    for memory in sorted(deleted, key=lambda memory: memory.occurred_at):
        if memory.key and memory.occurred_at > now:
            memory_keys.postpone_end(
                db, memory.realm, memory.key, memory.occurred_at, memory.superseded_at
            )


def is_superseded(memory: MemoryRow, now: datetime) -> bool:
    """A key's value holds until its successor's date, as in `memory_filters.IS_CURRENT`."""
    return bool(memory.superseded_at and (not memory.key or memory.superseded_at <= now))


def faded_at(memory: MemoryRow, now: datetime) -> datetime | None:
    """As `memories.FADED_AT`."""
    has_expired = memory.expires_at and memory.expires_at <= now
    return memory.faded_at or (memory.expires_at if has_expired else None)


def is_in_recall(memory: MemoryRow) -> bool:
    """Whether it has neither faded nor been given an end."""
    return not (memory.superseded_at or memory.faded_at)


def fade(db: Connection, weak: Sequence[MemoryRow], now: datetime, floor: float) -> list[MemoryRow]:
    """Take out of the index those of these memories that are still weaker than `floor`."""
    faded = maintenance.fade(db, [memory.position for memory in weak], now, floor)
    positions = [memory.position for memory in faded]
    unfounded = maintenance.fade_wisdom(db, positions, now, if_all_faded=True)
    search_index.clear(db, [*positions, *unfounded])
    return faded


def set_aside(db: Connection, rows: Sequence[MemoryRow], now: datetime) -> None:
    """Fade memories on request, or as they expire, however strong they are."""
    for memory in rows:
        memories.change(db, memory.id, {MemoryRow.faded_at: faded_at(memory, now) or now})
    positions = [memory.position for memory in rows]
    search_index.clear(db, positions)
    withdraw_wisdom(db, positions)


def withdraw_wisdom(db: Connection, sources: Sequence[int]) -> None:
    """Fade the wisdom that cites any of these memories, because they are superseded, contradicted
    or about to be deleted. `fade` does the same once all of its sources have faded."""
    if sources and (withdrawn := maintenance.fade_wisdom(db, sources, None)):
        search_index.clear(db, withdrawn)


def refresh(
    db: Connection, memory: MemoryRow, used_at: datetime, changes: Values | None = None
) -> MemoryRow:
    """Change a memory that is wanted again, and restart its decay."""
    used: Values = {MemoryRow.used_at: max(used_at, memory.used_at)}
    return memories.change(db, memory.id, {**used, **(changes or {})})


def pin(db: Connection, memory: MemoryRow, now: datetime, pinned: bool = True) -> MemoryRow:
    """An unpinned memory begins to decay now."""
    return refresh(db, memory, now, {MemoryRow.pinned: pinned})


def merge(db: Connection, copy: MemoryRow, original: MemoryRow, trust: float) -> None:
    """A copy confirms the earlier memory with the same words, and becomes history."""
    stated_at = max(original.stated_at, copy.stated_at)
    confirm(db, original, trust, stated_at=stated_at, used_at=copy.used_at)
    if copy.pinned:
        memories.change(db, original.id, {MemoryRow.pinned: True})
    citing = links.linked(db, Link.CITES, [copy.position])
    links.add(db, Link.CITES, [(wisdom, original.position, 1.0) for wisdom in citing])
    links.remove(db, Link.CITES, citing, [copy.position])
    supersede(db, copy, copy.occurred_at)
    links.add(db, Link.COPY, [(copy.position, original.position, 1.0)])


def supersede(db: Connection, memory: MemoryRow, at: datetime) -> None:
    """Make a memory history, as a later one with its key would."""
    memories.change(db, memory.id, {MemoryRow.superseded_at: at})
    search_index.set_current(db, [memory.position], False)
    withdraw_wisdom(db, [memory.position])


def restore(db: Connection, memory: MemoryRow, now: datetime) -> MemoryRow:
    """Undo `supersede`. Its conflict and copy links go, since the app has settled that."""
    if memory.expires_at and memory.expires_at <= now:
        memory = memories.change(db, memory.id, {MemoryRow.expires_at: None})
    if memory.key and is_superseded(memory, now):
        raise Conflict("Its key has a later value. Remember it again, with that key.")
    if memory.key or not memory.superseded_at:
        return refresh(db, memory, now)
    if memories.from_same_write(db, memory.realm, memory.wording, memory.digest, dated=False):
        raise Conflict("The same has been remembered again since, and is in recall.")
    for kind in (Link.RIVAL, Link.COPY):
        others = links.linked(db, kind, [memory.position])
        links.remove(db, kind, [memory.position], others)
        links.remove(db, kind, others, [memory.position])
    search_index.set_current(db, [memory.position], True)
    return refresh(db, memory, now, {MemoryRow.superseded_at: None})


def older_and_newer(db: Connection, pair: Contradiction) -> tuple[MemoryRow, MemoryRow] | None:
    """None if one of the two has been forgotten or superseded since the pair was read."""
    rows = memories.by_id(db, [pair.source_id, pair.target_id]).values()
    current = sorted((row for row in rows if not row.superseded_at), key=statement_order)
    return (current[0], current[1]) if len(current) == 2 else None


def statement_order(memory: MemoryRow) -> tuple[datetime, int]:
    """Sorts memories from the oldest statement to the newest."""
    return memory.stated_at, memory.position


def belief_of(memory: MemoryRow) -> Belief:
    return Belief(memory.belief_mean, memory.observations, memory.refutations)
