"""Chooses what a context block quotes, within its budget.

Standing instructions and pinned memories come first. The facts about the person, the conversation
and the documents share the rest: each takes what bears on the message, and leaves its room to the
others.
"""

from bisect import bisect
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.memory import Form, Origin
from antahkarana.contracts.tuning import Tuning
from antahkarana.memory import lifecycle
from antahkarana.memory.context import block
from antahkarana.memory.context.chooser import LONG_QUOTES, SHORT_QUOTE, Chooser, folded
from antahkarana.memory.context.message import LIKELY_A_LOOKUP, SURELY_A_LOOKUP, Message
from antahkarana.memory.context.outlines import outline_of
from antahkarana.memory.person.choosing import Known
from antahkarana.memory.recall.hits import Hit, Section
from antahkarana.memory.time.periods import Pick
from antahkarana.models.memory import context_memories
from antahkarana.models.memory.context_memories import BlockRows
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.reader import read
from antahkarana.reading.words import PASSAGE, fold, opening

LATEST_TURNS = 6
"""The model has this many of a session's latest messages already."""
FILL_FLOOR = 0.002
"""Once something bears on a look-up, the block takes whatever is at least this relevant."""
FILL_WORDS = 5
"""A shorter memory is mostly small talk, and is shown only if it is relevant in itself."""
REQUEST_LINES = 8
"""A request that looks nothing up gets at most this many lines of the conversation."""
USUAL_QUOTE = 0.75 * SHORT_QUOTE
LOOKUP_FLOOR = 0.04
OWN_FACT_FLOOR = 0.4
"""The share of the tuning's floor that is enough for a plain look-up, and for a question about
oneself."""


class Selection(NamedTuple):
    shown: list[Hit]
    """In the block's order. A memory with an instruction may have a second, for its other words."""
    rows: dict[str, MemoryRow]
    """What was loaded to choose them."""
    room: int
    """What is left of the block, for the documents."""


def worth_loading(message: Message, hits: Sequence[Hit], tuning: Tuning) -> list[Hit]:
    """The hits that may be shown. There are none unless one bears on the message."""
    floor = _floor_for(message, tuning)
    said = [hit for hit in hits if hit.origin is not Origin.CYCLE]
    if not [hit for hit in said if hit.relevance >= floor]:
        return []
    if message.may_look_up:
        filling = [hit for hit in said if hit.relevance >= FILL_FLOOR]
        return filling[: _how_many_may_fit(filling, tuning.context_chars) + LATEST_TURNS]
    floors = [floor / 5] * LONG_QUOTES + [floor] * len(said)
    return [hit for hit, least in zip(said, floors, strict=False) if hit.relevance >= least]


def _how_many_may_fit(hits: Sequence[Hit], chars: int) -> int:
    usual = int(chars * USUAL_QUOTE)
    sizes = [hit.stop - hit.start for hit in hits]
    return bisect(
        list(accumulate([10 + (size if size < usual else usual) for size in sizes])), chars
    )


def select_for_context(
    db: Connection,
    message: Message,
    hits: Sequence[Hit],
    wanted: Sequence[Hit],
    known: Known,
    tuning: Tuning,
    *,
    has_pinned: bool,
) -> Selection:
    """`wanted` are those of the hits that are worth loading."""
    ids = {hit.id for hit in wanted} | _quoted_memories(known)
    if not (ids or has_pinned):
        return Selection([], {}, tuning.context_chars - block.OVERHEAD)
    loaded = _load(db, message, ids)
    chooser = Chooser(db, message, hits, known, loaded, tuning)
    latest: Collection[str] = ()
    if wanted and (session := message.query.session):
        latest = context_memories.latest_turns(db, message.query.realm, session, LATEST_TURNS)
    unseen = [hit for hit in wanted if hit.id not in latest]
    conversation = folded(_candidates(message, unseen, loaded.rows, tuning), loaded.rows)
    if message.lookup_chance >= LIKELY_A_LOOKUP:
        chooser.add_conversation(conversation)
        chooser.add_facts(Section.MEMORIES, 0, latest)
    else:
        chooser.add_facts(Section.PERSON, tuning.context_chars // 6 if conversation else 0, ())
        chooser.add_conversation(
            conversation if message.may_look_up else conversation[:REQUEST_LINES]
        )
    return Selection(chooser.in_order(), loaded.rows, chooser.room)


def select_for_period(
    db: Connection, message: Message, picks: Sequence[Pick], known: Known, tuning: Tuning
) -> Selection:
    """Quote what was picked from a period, in that order."""
    ids = {pick.memory_id for pick in picks} | _quoted_memories(known)
    loaded = _load(db, message, ids)
    chooser = Chooser(db, message, (), known, loaded, tuning)
    chooser.add_period([pick for pick in picks if pick.memory_id in loaded.rows])
    return Selection(chooser.in_order(), loaded.rows, chooser.room)


def _load(db: Connection, message: Message, ids: Collection[str]) -> BlockRows:
    """Leave out what has expired by the message's own time, which may be ahead of the clock."""
    loaded = context_memories.for_block(db, list(ids), message.query.realms)
    if not (now := message.query.now):
        return loaded
    rows = {name: row for name, row in loaded.rows.items() if not lifecycle.faded_at(row, now)}
    pinned = [row for row in loaded.pinned if str(row.id) in rows]
    return BlockRows(
        rows, pinned, {name: loaded.rivals[name] for name in loaded.rivals if name in rows}
    )


def _quoted_memories(known: Known) -> set[str]:
    facts = [sentence for sentence, _ in known.facts]
    later = known.changes.sentences
    earlier = {each.earlier_id for each in facts if each.earlier_id}
    return {each.memory_id for each in (*known.instructions, *facts, *later)} | earlier


def _candidates(
    message: Message,
    hits: Sequence[Hit],
    rows: dict[str, MemoryRow],
    tuning: Tuning,
) -> list[str]:
    """The memories worth showing, best first. There are none unless one bears on the message."""
    floor = _floor_for(message, tuning)
    own_words = fold(message.query.query)
    useful = [
        hit
        for hit in hits
        if hit.id in rows
        and (row := rows[hit.id]).form != Form.FILLER
        and (hit.relevance >= floor or outline_of(row).words >= FILL_WORDS)
        and (hit.stop > 2 * len(own_words) or fold(row.text) != own_words)
    ]
    bears = any(hit.relevance >= floor for hit in useful)
    return [hit.id for hit in useful if bears and not rows[hit.id].pinned]


def _floor_for(message: Message, tuning: Tuning) -> float:
    """Only memory can answer a look-up, or a question about oneself, so less relevance is enough.

    In another language, any question may be one.
    """
    if message.lookup_chance >= SURELY_A_LOOKUP:
        return tuning.relevance_floor * LOOKUP_FLOOR
    text = message.reading.text
    reading = message.reading if len(text) <= PASSAGE else read(opening(text))
    return tuning.relevance_floor * (
        OWN_FACT_FLOOR if reading.question.own_fact and reading.asks else 1
    )
