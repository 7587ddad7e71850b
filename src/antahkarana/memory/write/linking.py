"""The edges that a new memory gets: to those that share a name, and to those it conflicts with."""

import re
from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import Connection

from antahkarana.contracts.memory import Kind, Link, Origin, Query
from antahkarana.memory import lifecycle
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.speakers import is_assistant
from antahkarana.memory.write.drafts import Draft
from antahkarana.models.memory import contradictions, links, memories, search
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.reading.base import NAME
from antahkarana.reading.reader import Reading, read
from antahkarana.reading.words import QUESTION_MARKS, term_id, terms

NEAREST = 8
MATCHES_PER_LOOKUP = 4
RECENT_MESSAGES = 3
RECENT = timedelta(hours=1)
"""A correction that names nothing refers to one of the last messages within this time."""
_EVERYTHING = Query.model_construct(query="")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+")

Edge = tuple[MemoryRow, MemoryRow, float]


def name_ids(text: str, pattern: re.Pattern[str] = NAME) -> list[int]:
    """The names in a short statement. A longer text names too much for a link to mean anything."""
    short = len(text) <= 200 and QUESTION_MARKS.isdisjoint(text) and len(text.split()) <= 24
    names = terms(" ".join(pattern.findall(text))) if short else []
    return [term_id(term) for term in dict.fromkeys(names)]


def link(
    db: Connection,
    memory: MemoryRow,
    draft: Draft,
    partition: PartitionRow,
    embedding: Embedding | None,
) -> None:
    reading = draft.reading
    if not _is_told(memory):
        return
    if memory.origin != Origin.PROPOSAL and (capitalised := name_ids(memory.text, _CAPITALISED)):
        links.add_by_name(db, memory, partition.id, capitalised)
    if not reading.has_claims or memory.superseded_at or is_assistant(memory.speaker):
        return
    edges = [*_corrected(db, memory, reading), *_rivals(db, memory, draft, partition, embedding)]
    strong = [edge for edge in edges if edge[2] >= contradictions.MIN_WEIGHT]
    rows = [
        (earlier.position, later.position, weight) for earlier, later, weight in strong or edges
    ]
    links.add(db, Link.RIVAL, rows)
    lifecycle.withdraw_wisdom(db, [earlier.position for earlier, _, _ in strong])


def _rivals(
    db: Connection,
    memory: MemoryRow,
    draft: Draft,
    partition: PartitionRow,
    embedding: Embedding | None,
) -> Iterator[Edge]:
    reading = draft.reading
    is_request = draft.note.occurred_at is None and _is_another_request(reading, memory)
    if is_request and not contradictions.any_dated_after(db, memory.realm, memory.stated_at):
        return  # it replaces nothing, and nothing is late enough to replace it
    near = {}
    if embedding:
        raw = search.nearest(db, [partition], embedding.half, _EVERYTHING, NEAREST)
        near = {position: embedding.scale.cosine(cosine) for position, cosine in raw.items()}
    # The vector of a long message says little about one of its clauses, so keywords find more.
    keywords = [[term_id(term) for term in wanted] for wanted in reading.lookups]
    found = contradictions.with_keywords(db, partition.id, keywords, MATCHES_PER_LOOKUP + 1)
    for other in memories.by_position(db, sorted({*near, *found} - {memory.position})):
        earlier, later = sorted((other, memory), key=lifecycle.statement_order)
        if not (lifecycle.is_in_recall(other) and _may_replace(earlier, later)):
            continue
        new = reading if later is memory else draft.read(later.text)
        if _is_another_request(new, earlier, later):
            continue
        old = reading if earlier is memory else draft.read(earlier.text)
        same_session = earlier.session == later.session
        if weight := new.conflict_with(old, near.get(other.position, 0.0), same_session).weight:
            yield earlier, later, weight


def _is_another_request(later: Reading, *rows: MemoryRow) -> bool:
    """Two requests with different values are two requests, unless the later says otherwise."""
    return not later.revises and any(row.origin == Origin.PROPOSAL for row in rows)


def _corrected(db: Connection, memory: MemoryRow, reading: Reading) -> Iterator[Edge]:
    """What a message such as "Oops, it's 9502127" corrects."""
    if not reading.corrects_unnamed:
        return
    recent = contradictions.said_before(db, memory, RECENT, RECENT_MESSAGES)
    for place, other in enumerate(recent):
        weight = reading.correction_of(read(other.text), adjacent=place == 0).weight
        if weight and _may_replace(other, memory):
            yield other, memory, weight
            return


def _may_replace(earlier: MemoryRow, later: MemoryRow) -> bool:
    """A speaker revises only their own words, and only the app may dispute a keyed fact."""
    same_voice = earlier.realm == later.realm and len({earlier.speaker, later.speaker} - {None}) < 2
    is_chat = later.origin != Origin.APP or later.kind == Kind.EPISODE or later.speaker is not None
    return (
        same_voice
        and earlier.wording != later.wording
        and all(_is_told(row) and not is_assistant(row.speaker) for row in (earlier, later))
        and not (earlier.key and (later.key or is_chat))
    )


def _is_told(memory: MemoryRow) -> bool:
    return memory.origin != Origin.CYCLE and memory.kind != Kind.SYMBOL
