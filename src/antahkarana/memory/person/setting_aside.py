"""A user's request to forget something. What they said of it fades, and so can be restored."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

import numpy as np
from pgvector import HalfVector
from sqlalchemy import Connection

from antahkarana.contracts.memory import Kind, Note, Origin, Query, Visibility
from antahkarana.contracts.person import Subject
from antahkarana.memory import lifecycle
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.service import MemoryService
from antahkarana.memory.speakers import is_assistant, is_person, person_of
from antahkarana.memory.write.drafts import Draft, draft_of, embedded
from antahkarana.models.memory import (
    context_memories,
    contradictions,
    memories,
    memory_filters,
    search_index,
    sentences,
)
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.base import Reading
from antahkarana.reading.reader import read
from antahkarana.reading.sentences import Span
from antahkarana.reading.words import is_figure, term_id, terms

JUST_SAID = timedelta(hours=1)
"""A request that names nothing means the speaker's last message, if it is this recent."""
NAMED = 0.2
MEANT = 0.45
"""The cosine with the topic that a sentence needs if it has all the topic's words, and if not."""
LEAD = 0.1
"""A sentence without those words must also be this far ahead of the next."""
CANDIDATES = 50
MAX_MEMORIES = 1_000
_YEAR = re.compile(r"(?:19|20)\d\d")


class Plan(NamedTuple):
    ids: tuple[str, ...]
    """The memories to set aside."""
    remainders: Sequence[Draft]
    """What those memories say besides, to be stored in their place."""
    own_remainder: str
    """What the request's own message says besides."""


class Request(NamedTuple):
    note: Note
    person: str
    run_id: UUID
    said_at: datetime
    has_action: bool


def plan(memory: MemoryService, request: Request, asked: Sequence[tuple[Span, Reading]]) -> Plan:
    """Find what the sentences of a request mean. Call it in no transaction.

    That is the speaker's own words, and the assistant's that repeat them. A user can't set aside
    what the app has stored, or what somebody else said.
    """
    rows: dict[str, MemoryRow] = {}
    parts: dict[str, list[Span]] = defaultdict(list)
    own_parts = [span for span, _ in asked]
    topics = [topic for _, clause in asked for topic in clause.topics]
    embeddings = memory.encoder.embed_or_none(topics, query=True)
    with memory.database.begin() as db:
        for topic, embedding in zip(topics, embeddings, strict=True):
            own_parts += _naming(request.note.text, set(terms(topic)))
            for name, (row, spans) in _on_topic(db, request, topic, embedding).items():
                rows[name] = row
                parts[name] += spans
        for clause in (clause for _, clause in asked if not clause.topics):
            for row in _unnamed(db, request, clause):
                rows[str(row.id)] = row
                parts[str(row.id)] += [(0, len(row.text))]
        cut = [rows[name].text[slice(*span)] for name in parts for span in parts[name]]
        replies = _replies(db, request.note.realm, rows.values(), cut)
    left = [(rows[name], _without(rows[name].text, spans)) for name, spans in parts.items()]
    drafts = [_as_remainder(row, text) for row, text in left if text]
    own = _without(request.note.text, own_parts)
    return Plan((*rows, *replies), embedded(memory.encoder, drafts), own)


def _unnamed(db: Connection, request: Request, clause: Reading) -> list[MemoryRow]:
    """Return all that the speaker has said, or for "Forget that", their last turn."""
    note = request.note
    if clause.means_everything:
        everything = Query(query="*", realm=note.realm, limit=MAX_MEMORIES)
        found = memory_filters.newest(db, everything, 0, faded=False)
        return [row for row in found if _is_own(row, request)]
    last = memories.last_said_by_user(db, note.realm, note.session)
    # An app sends a message again with each action, and "that" would be something else by then.
    if request.has_action or not (last and _is_own(last, request)):
        return []
    is_recent = abs(request.said_at - last.stated_at) <= JUST_SAID
    return [last] if is_recent and context_memories.is_last_turn(db, last, request.run_id) else []


def _on_topic(
    db: Connection, request: Request, topic: str, embedding: Embedding | None
) -> dict[str, tuple[MemoryRow, list[Span]]]:
    """Return the memories that name a topic, with the parts that do. If none does, return the one
    sentence that plainly means it."""
    wanted = set(terms(topic))
    realm = request.note.realm
    rows = _with_terms(db, realm, [wanted])
    near = sentences.matching(
        db,
        realm,
        request.person,
        needs=HalfVector(np.zeros(len(Subject))),
        vector=embedding.half if embedding else None,
        limit=CANDIDATES,
        of_memories=list(rows),
    )
    rows |= memories.by_id(db, [each.memory_id for each in near])
    rows = {name: row for name, row in rows.items() if _is_own(row, request)}
    scored = [
        (embedding.scale.cosine(each.similarity), each)
        for each in near
        if embedding and each.similarity is not None and each.memory_id in rows
    ]
    best = {each.memory_id: cosine for cosine, each in sorted(scored)}
    named = {
        name: (row, spans)
        for name, row in rows.items()
        if best.get(name, 1) >= NAMED and (spans := _naming(row.text, wanted))
    }
    cosines = [*sorted(best.values(), reverse=True), 0, 0]
    if named or cosines[0] < max(MEANT, cosines[1] + LEAD):
        return named
    meant = max(scored)[1]
    return {meant.memory_id: (rows[meant.memory_id], [(meant.start, meant.stop)])}


def _naming(text: str, wanted: set[str]) -> list[Span]:
    """Return the clauses that have all the terms, and the sentences that lean on them."""
    spans: list[Span] = []
    follows = False
    for sentence in read(text).sentences:
        reading = read(sentence.text)
        if follows and reading.leans:
            spans.append(sentence.span)
        elif follows := wanted <= set(terms(sentence.text)):
            start = text.index(sentence.text, sentence.span[0])
            cuts = [start, *(start + cut for cut in reading.independent_clauses), sentence.span[1]]
            own = [span for span in pairwise(cuts) if wanted <= set(terms(text[slice(*span)]))]
            spans += own or [sentence.span]
    return spans


def _replies(
    db: Connection, realm: str, rows: Iterable[MemoryRow], cut: Sequence[str]
) -> list[str]:
    """Return the assistant's replies that have a figure from the words that are cut, or that follow
    them and have any of their words."""
    said = set(terms(" ".join(cut)))
    figures = {term for term in said if is_figure(term) and term[3:] and not _YEAR.fullmatch(term)}
    following = memories.by_position(db, [row.position + 1 for row in rows])
    found = _with_terms(db, realm, [{figure} for figure in figures])
    found |= {str(row.id): row for row in following if not said.isdisjoint(terms(row.text))}
    return [
        name
        for name, row in found.items()
        if is_assistant(row.speaker) and row.realm == realm and not row.faded_at
    ]


def _with_terms(db: Connection, realm: str, wanted: Collection[set[str]]) -> dict[str, MemoryRow]:
    lookups = [list(map(term_id, each)) for each in wanted]
    positions = [
        position
        for partition in search_index.readable(db, realm)
        for position in contradictions.with_keywords(db, partition.id, lookups, CANDIDATES)
    ]
    return {str(row.id): row for row in memories.by_position(db, positions)}


def _is_own(memory: MemoryRow, request: Request) -> bool:
    is_said = memory.origin in (Origin.RUN, Origin.PROPOSAL) or memory.speaker is not None
    return (
        is_said
        and is_person(memory.speaker)
        and (memory.realm, person_of(memory.speaker)) == (request.note.realm, request.person)
        and memory.kind != Kind.INSTRUCTION
        and memory.provenance == request.note.source.provenance
        and memory.key is None
        and memory.visibility == Visibility.PRIVATE
        and lifecycle.is_in_recall(memory)
    )


def _without(text: str, spans: Iterable[Span]) -> str:
    """Return the rest of a text if it tells anything, with "…" where a sentence is cut."""
    kept = []
    reached = 0
    for start, stop in [*sorted(spans), (len(text), len(text))]:
        if part := text[reached:start].strip():
            kept.append(part if start == len(text) or not part[-1].isalnum() else f"{part} …")
        reached = max(reached, stop)
    rest = read(" ".join(kept))
    return rest.text if kept and rest.tells and not rest.is_bare else ""


def _as_remainder(memory: MemoryRow, text: str) -> Draft:
    draft = draft_of(memory, text)
    note = draft.note.model_copy(update={"metadata": memory.user_metadata, "pinned": False})
    return Draft(note, origin=draft.origin, lasting=memory.lasting)
