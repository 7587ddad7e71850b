"""Chooses the memories for a context block, and the sentences of each, within its budget."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.memory import Form, Query
from antahkarana.contracts.policy import hash_provenance
from antahkarana.contracts.tuning import Tuning
from antahkarana.memory import lifecycle
from antahkarana.memory.context import block, excerpts
from antahkarana.memory.recall.hits import Hit
from antahkarana.memory.rows import is_visible
from antahkarana.memory.speakers import is_assistant
from antahkarana.models.memory import context_memories, contradictions, memories
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.reader import read
from antahkarana.reading.words import count_words, fold, opening, terms

LATEST_TURNS = 6
"""The model has this many of a session's latest messages already."""
FILL_FLOOR = 0.002
"""Once something bears on the message, the block takes whatever is at least this relevant."""
FILL_WORDS = 5
"""A shorter memory is mostly small talk, and is shown only if it is relevant in itself."""
SHORT_STATEMENT = 160
QUOTE_CHARACTERS = 600
ASSISTANT_QUOTE_CHARACTERS = 350
LINE_OVERHEAD = 60
"""About what a line's date, speaker and remarks take."""


def select_for_context(
    db: Connection, query: Query, hits: Sequence[Hit], tuning: Tuning, *, pinned_only: bool = False
) -> list[Hit]:
    """The pinned memories and the hits, in the block's order. Those that it omits are `hidden`."""
    pinned = context_memories.pinned(db, *query.realms)
    candidates = {} if pinned_only else _candidates(db, query, hits, tuning)
    by_id = {hit.id: hit for hit in hits}
    successors = _successors(db, [*pinned, *candidates.values()], query.realms)
    asked = set(terms(query.query[:2_000]))
    room = tuning.context_chars - block.OVERHEAD
    chosen: dict[str, Hit] = {}
    for row, times_said in _lines(pinned, list(candidates.values()), successors):
        memory_id = str(row.id)
        hit = by_id.get(memory_id) or _unranked(row)
        limit = _quote_limit(row, room - LINE_OVERHEAD, tuning.context_chars // 2)
        changes = {
            "spans": excerpts.choose(row.text, (hit.start, hit.stop), asked, limit),
            "contradicted_by": str(successors[row.id].id) if row.id in successors else None,
            "times_said": times_said,
            "pinned": row.pinned,
            "hidden": False,
        }
        hit = hit.model_copy(update=changes)
        size = len(block.memory_line(row, hit)) + 1
        has_place = row.pinned or len(chosen) < tuning.context_memories + len(pinned)
        stands_alone = hit.contradicted_by and hit.contradicted_by not in chosen and not row.pinned
        if size <= room and has_place and not stands_alone:
            chosen[memory_id] = hit
            room -= size
    left_out = (hit.model_copy(update={"hidden": True}) for hit in hits if hit.id not in chosen)
    return [*chosen.values(), *left_out]


def _quote_limit(row: MemoryRow, room: int, most: int) -> int:
    if row.pinned:  # an excerpt may run to twice its limit, and a pinned one must fit
        return room if len(row.text) <= room else room // 2
    return min(most, ASSISTANT_QUOTE_CHARACTERS if is_assistant(row.speaker) else QUOTE_CHARACTERS)


def _successors(
    db: Connection, rows: Sequence[MemoryRow], realms: Sequence[str]
) -> dict[UUID, MemoryRow]:
    """For each memory that a later one contradicts, the latest such that the realms can see."""
    pairs = contradictions.involving(db, [row.position for row in rows])
    ids = [end for pair in pairs for end in (pair.source_id, pair.target_id)]
    visible = {
        row.id: row
        for row in memories.by_id(db, ids).values()
        if any(is_visible(row, realm) for realm in realms)
    }
    ordered = [
        sorted((visible[pair.source_id], visible[pair.target_id]), key=lifecycle.statement_order)
        for pair in pairs
        if pair.source_id in visible and pair.target_id in visible
    ]
    ordered.sort(key=lambda pair: lifecycle.statement_order(pair[1]))
    return {older.id: newer for older, newer in ordered}


def _candidates(
    db: Connection, query: Query, hits: Sequence[Hit], tuning: Tuning
) -> dict[str, MemoryRow]:
    """The hits worth showing, best first. There are none unless one bears on the message."""
    floor = _floor_for(query.query, tuning)
    if not any(hit.relevance >= floor for hit in hits):
        return {}
    known = (
        context_memories.latest_turns(db, query.realm, query.session, LATEST_TURNS)
        if query.session
        else set()
    )
    wanted = [hit for hit in hits if hit.relevance >= FILL_FLOOR and hit.id not in known]
    rows = memories.by_id(db, [hit.id for hit in wanted])
    own_words = fold(query.query)
    useful = [
        hit
        for hit in wanted
        if (row := rows.get(hit.id))
        and row.form != Form.FILLER
        and fold(row.text) != own_words
        and (hit.relevance >= floor or count_words(row.text) >= FILL_WORDS)
    ]
    bears = any(hit.relevance >= floor for hit in useful)
    return {hit.id: rows[hit.id] for hit in useful if bears}


def _floor_for(message: str, tuning: Tuning) -> float:
    """Only memory can answer a question about oneself, so less relevance is enough for it.

    In another language, any question may be one.
    """
    reading = read(opening(message))
    is_personal = reading.question.own_fact and reading.asks
    return tuning.relevance_floor * (0.4 if is_personal else 1)


def _lines(
    pinned: Sequence[MemoryRow],
    ranked: Sequence[MemoryRow],
    successors: Mapping[UUID, MemoryRow],
) -> Iterator[tuple[MemoryRow, int]]:
    """Each memory to show, and how often it was said. Rivals stand together, the later first."""
    copies: dict[Hashable, list[MemoryRow]] = defaultdict(list)
    for row in [*pinned, *(row for row in ranked if not row.pinned)]:
        day = row.occurred_at.date()  # the same words on two days may tell of two events
        content = _preferred_thing(row) or (row.wording, day)
        copies[content, row.speaker, row.provenance, row.pinned].append(row)
    latest = [(max(rows, key=lifecycle.statement_order), len(rows)) for rows in copies.values()]
    times_said = {row.id: count for row, count in latest}
    rivals: dict[UUID, dict[UUID, MemoryRow]] = defaultdict(dict)
    for row, _ in latest:
        chain = [row]
        while newer := successors.get(chain[-1].id):
            chain.append(newer)
        rivals[chain[-1].id] |= {each.id: each for each in chain}
    for group in rivals.values():
        for row in sorted(group.values(), key=lifecycle.statement_order, reverse=True):
            yield row, times_said.get(row.id, 1)


def _preferred_thing(row: MemoryRow) -> tuple[str, ...] | None:
    return read(row.text).preferred_thing if len(row.text) <= SHORT_STATEMENT else None


def _unranked(row: MemoryRow) -> Hit:
    """A memory that the search didn't find, and that is shown all the same."""
    return Hit(
        id=str(row.id),
        score=0,
        why={},
        relevance=0,
        similarity=0,
        start=0,
        stop=len(opening(row.text)),
        provenance=hash_provenance(row.provenance),
        origin=row.origin,
    )
