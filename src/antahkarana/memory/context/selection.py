"""Chooses the memories for a context block, and the sentences of each, within its budget."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.memory import Form, Query
from antahkarana.contracts.policy import hash_provenance
from antahkarana.contracts.tuning import Tuning
from antahkarana.memory import lifecycle
from antahkarana.memory.context import block, excerpts
from antahkarana.memory.context.outlines import keywords, outline_of
from antahkarana.memory.recall.hits import Hit
from antahkarana.memory.rows import is_visible
from antahkarana.memory.speakers import is_assistant
from antahkarana.models.memory import context_memories, memories
from antahkarana.models.memory.context_memories import BlockRows
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.base import Reading
from antahkarana.reading.reader import read
from antahkarana.reading.words import PASSAGE, fold, opening

LATEST_TURNS = 6
"""The model has this many of a session's latest messages already."""
FILL_FLOOR = 0.002
"""Once something bears on the message, the block takes whatever is at least this relevant."""
FILL_WORDS = 5
"""A shorter memory is mostly small talk, and is shown only if it is relevant in itself."""
QUOTE_CHARACTERS = 600
ASSISTANT_QUOTE_CHARACTERS = 350
LINE_OVERHEAD = 60
"""About what a line's date, speaker and remarks take."""


class Selection(NamedTuple):
    shown: dict[str, Hit]
    """The pinned memories and the chosen hits, by id, in the block's order."""
    rows: dict[str, MemoryRow]
    """What was loaded to choose them."""


def select_for_context(
    db: Connection,
    query: Query,
    reading: Reading,
    hits: Sequence[Hit],
    tuning: Tuning,
    *,
    has_pinned: bool,
    pinned_only: bool = False,
) -> Selection:
    floor = _floor_for(reading, tuning)
    bears = not pinned_only and any(hit.relevance >= floor for hit in hits)
    wanted = [hit for hit in hits if bears and hit.relevance >= FILL_FLOOR]
    loaded = BlockRows({}, [], {})
    if wanted or has_pinned:
        loaded = context_memories.for_block(db, [hit.id for hit in wanted], query.realms)
    pinned = loaded.pinned
    candidates = _candidates(db, query, wanted, loaded.rows, floor)
    successors = _successors(db, [*pinned, *candidates], loaded, query.realms)
    by_id = {hit.id: hit for hit in hits}
    ids = {row.position: memory_id for memory_id, row in loaded.rows.items()}
    asked = keywords(query.query[:2_000])
    room = tuning.context_chars - block.OVERHEAD
    chosen: dict[str, Hit] = {}
    places = tuning.context_memories + len(pinned)
    for row, times_said in _lines(pinned, candidates, successors):
        if len(chosen) >= places and not row.pinned:
            continue
        memory_id = ids[row.position]
        hit = by_id[memory_id] if memory_id in by_id else _unranked(row)
        limit = _quote_limit(row, room - LINE_OVERHEAD, tuning.context_chars // 2)
        spans = excerpts.choose(row, (hit.start, hit.stop), asked, limit)
        if spans[0][1] - spans[0][0] > room:
            continue
        successor = ids[successors[row.position].position] if row.position in successors else None
        hit = hit.changed(
            spans=spans,
            contradicted_by=successor,
            times_said=times_said,
            pinned=row.pinned,
            hidden=False,
        )
        size = len(block.memory_line(row, hit)) + 1
        stands_alone = successor and successor not in chosen and not row.pinned
        if size <= room and not stands_alone:
            chosen[memory_id] = hit
            room -= size
    return Selection(chosen, loaded.rows)


def _quote_limit(row: MemoryRow, room: int, most: int) -> int:
    if row.pinned:  # an excerpt may run to twice its limit, and a pinned one must fit
        return room if len(row.text) <= room else room // 2
    return min(most, ASSISTANT_QUOTE_CHARACTERS if is_assistant(row.speaker) else QUOTE_CHARACTERS)


def _successors(
    db: Connection, shown: Sequence[MemoryRow], loaded: BlockRows, realms: Sequence[str]
) -> dict[int, MemoryRow]:
    """By position, for each memory that a later one contradicts, the latest such that the realms
    can see. It adds their rows to those that are loaded."""
    rows = loaded.rows
    positions = {row.position for row in shown}
    pairs = [
        (own, other)
        for own, others in loaded.rivals.items()
        if rows[own].position in positions
        for other in others
    ]
    rows |= memories.by_id(db, [other for _, other in pairs if other not in rows])
    ordered = [
        sorted((rows[own], rows[other]), key=lifecycle.statement_order)
        for own, other in pairs
        if other in rows and any(is_visible(rows[other], realm) for realm in realms)
    ]
    ordered.sort(key=lambda pair: lifecycle.statement_order(pair[1]))
    return {older.position: newer for older, newer in ordered}


def _candidates(
    db: Connection, query: Query, hits: Sequence[Hit], rows: Mapping[str, MemoryRow], floor: float
) -> list[MemoryRow]:
    """The memories worth showing, best first. There are none unless one bears on the message."""
    known = set()
    if hits and query.session:
        known = context_memories.latest_turns(db, query.realm, query.session, LATEST_TURNS)
    own_words = fold(query.query)
    useful = [
        hit
        for hit in hits
        if hit.id in rows
        and hit.id not in known
        and (row := rows[hit.id]).form != Form.FILLER
        and (hit.relevance >= floor or outline_of(row).words >= FILL_WORDS)
        and fold(row.text) != own_words
    ]
    bears = any(hit.relevance >= floor for hit in useful)
    return [rows[hit.id] for hit in useful if bears]


def _floor_for(message: Reading, tuning: Tuning) -> float:
    """Only memory can answer a question about oneself, so less relevance is enough for it.

    In another language, any question may be one.
    """
    reading = message if len(message.text) <= PASSAGE else read(opening(message.text))
    is_personal = reading.question.own_fact and reading.asks
    return tuning.relevance_floor * (0.4 if is_personal else 1)


def _lines(
    pinned: Sequence[MemoryRow], ranked: Sequence[MemoryRow], successors: Mapping[int, MemoryRow]
) -> list[tuple[MemoryRow, int]]:
    """Each memory to show, and how often it was said. Rivals stand together, the later first."""
    copies: dict[Hashable, list[MemoryRow]] = defaultdict(list)
    for row in [*pinned, *[row for row in ranked if not row.pinned]]:
        day = row.occurred_at.date()  # the same words on two days may tell of two events
        content = outline_of(row).preference or (row.wording, day)
        copies[content, row.speaker, row.provenance, row.pinned] += [row]
    latest = [(max(rows, key=lifecycle.statement_order), len(rows)) for rows in copies.values()]
    if not successors:
        return latest
    times_said = {row.position: count for row, count in latest}
    rivals: dict[int, dict[int, MemoryRow]] = defaultdict(dict)
    for row, _ in latest:
        chain = [row]
        while newer := successors.get(chain[-1].position):
            chain.append(newer)
        rivals[chain[-1].position] |= {each.position: each for each in chain}
    return [
        (row, times_said.get(row.position, 1))
        for group in rivals.values()
        for row in sorted(group.values(), key=lifecycle.statement_order, reverse=True)
    ]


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
