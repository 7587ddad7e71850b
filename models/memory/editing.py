"""The queries behind `update` and `forget_where`.

A version is a memory's text before an update: a superseded row, with an edge to the memory.
"""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update
from sqlalchemy.orm import aliased

from antahkarana.contracts.memory import Link, Query, Visibility
from antahkarana.models.db.base import among, equal_to, fetch_all
from antahkarana.models.memory import events, links, memories, memory_filters, sentences
from antahkarana.models.memory.links import LinkRow
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.search_index import PassageRow, PostingRow
from antahkarana.models.memory.triplets import TripletRow

_version = aliased(MemoryRow)
_VERSIONED = (
    select(MemoryRow)
    .join(LinkRow, (LinkRow.target == MemoryRow.position) & (LinkRow.kind == Link.VERSION))
    .join(_version, _version.position == LinkRow.source)
)


def add_version(db: Connection, memory: MemoryRow, now: datetime) -> None:
    """Copy a memory into history. The copy takes over its index entries and merged duplicates."""
    columns = [
        column.key for column in MemoryRow.__table__.c if column.key not in ("id", "position")
    ]
    position = memories.add(
        db,
        {
            **{getattr(MemoryRow, name): getattr(memory, name) for name in columns},
            MemoryRow.superseded_at: now,
            MemoryRow.used_at: now,
            MemoryRow.faded_at: None,
            MemoryRow.pending_jobs: 0,
            MemoryRow.pinned: False,
            MemoryRow.short_form: None,
        },
    ).position
    db.execute(update(PostingRow).where(*_postings_of(db, memory)).values(position=position))
    passages = update(PassageRow).filter_by(position=memory.position)
    db.execute(passages.values(position=position, current=False))
    sentences.clear(db, [memory.position])
    events.clear(db, [memory.position])
    copies = update(LinkRow).filter_by(target=memory.position, kind=Link.COPY)
    db.execute(copies.values(target=position))
    links.add(db, Link.VERSION, [(position, memory.position, 1.0)])


def versions_of(db: Connection, memory: MemoryRow) -> list[MemoryRow]:
    edges = select(LinkRow.source).filter_by(target=memory.position, kind=Link.VERSION)
    return memories.by_position(db, list(db.scalars(edges)))


def revised_from(db: Connection, ids: Sequence[UUID]) -> list[MemoryRow]:
    """The memories of which any of these is a version."""
    return fetch_all(db, MemoryRow, _VERSIONED.where(among(_version.id, ids)))


def citing(db: Connection, memory: MemoryRow) -> list[UUID]:
    """The wisdom that cites a memory."""
    wisdom = select(MemoryRow.id).join(LinkRow, LinkRow.source == MemoryRow.position)
    return list(
        db.scalars(wisdom.where(LinkRow.target == memory.position, LinkRow.kind == Link.CITES))
    )


def remove_text_edges(db: Connection, memory: MemoryRow) -> None:
    """Remove the edges that were drawn from a memory's words."""
    touches = (LinkRow.source == memory.position) | (LinkRow.target == memory.position)
    db.execute(delete(LinkRow).where(touches, LinkRow.kind.in_((Link.NAME, Link.RIVAL))))


def remove_triplet(db: Connection, memory: MemoryRow) -> bool:
    """Returns whether the memory was a triplet."""
    return db.execute(delete(TripletRow).filter_by(position=memory.position)).rowcount > 0


def replace_tag_terms(db: Connection, memory: MemoryRow, old: set[int], new: set[int]) -> None:
    """Change the terms by which a search matches a memory's tags."""
    db.execute(
        delete(PostingRow).where(*_postings_of(db, memory), among(PostingRow.term, old - new))
    )
    posting = {"position": memory.position, "part": 0, "count": 1, "length": 1}
    rows = [
        posting | {"partition_id": partition_id, "term": term}
        for partition_id in _partitions_of(db, memory)
        for term in new - old
    ]
    if rows:
        db.execute(insert(PostingRow), rows)


def matching_ids(db: Connection, query: Query, limit: int) -> list[UUID]:
    return list(db.scalars(select(MemoryRow.id).where(*_stored_matches(query)).limit(limit)))


def any_match_is_shared(db: Connection, query: Query) -> bool:
    shared = select(MemoryRow.id).where(MemoryRow.visibility != Visibility.PRIVATE)
    return bool(db.scalar(select(shared.where(*_stored_matches(query)).exists())))


def _stored_matches(query: Query) -> list[ColumnElement[bool]]:
    """The realm's own memories under a query's filters, with history and what has faded."""
    own = equal_to({MemoryRow.realm: query.realm, MemoryRow.session: query.session})
    then = memory_filters.current_at(query.as_of) if query.as_of else []
    return [*own, *then, *memory_filters.narrowing(query)]


def _partitions_of(db: Connection, memory: MemoryRow) -> list[int]:
    firsts = select(PassageRow.partition_id).filter_by(position=memory.position, part=0)
    return list(db.scalars(firsts))


def _postings_of(db: Connection, memory: MemoryRow) -> list[ColumnElement[bool]]:
    """The postings' index begins with the partition, so name it."""
    partitions = among(PostingRow.partition_id, _partitions_of(db, memory))
    return [partitions, PostingRow.position == memory.position]
