"""Edges between memories."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import (
    Connection,
    delete,
    select,
    text,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.memory import Link
from antahkarana.models.db.base import CreatedAt, Row, among, fetch_all
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.memory.memories import MemoryPosition, MemoryRow

MAX_NAME_MENTIONS = 8
IS_ORPHANED = """l.kind IN ('name', 'together') AND EXISTS (
    SELECT FROM antahkarana.memories m WHERE m.position IN (l.source, l.target)
    AND (m.superseded_at IS NOT NULL OR m.faded_at IS NOT NULL))"""


class LinkRow(Row):
    __tablename__ = "links"

    source: Mapped[MemoryPosition]
    target: Mapped[MemoryPosition] = mapped_column(index=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    weight: Mapped[float]
    touched_at: Mapped[CreatedAt]


class Neighbour(NamedTuple):
    seed: int
    other: int
    kind: str
    weight: float


class EdgeToEarlier(NamedTuple):
    position: int
    other: UUID
    kind: str
    outgoing: bool
    weight: float


_ADD = Write(edge=insert(LinkRow).on_conflict_do_nothing())
AROUND = """
    SELECT edges.* FROM unnest((SELECT CAST(:seeds AS bigint[]))) seed, LATERAL (
        (SELECT seed, target AS other, kind, weight FROM antahkarana.links
         WHERE source = seed ORDER BY weight DESC LIMIT 16)
        UNION ALL
        (SELECT seed, source, kind, weight FROM antahkarana.links
         WHERE target = seed ORDER BY weight DESC LIMIT 16)
    ) edges"""
_AROUND = Prepared(AROUND)
_BY_NAME = Write(
    by_name=f"""
    INSERT INTO antahkarana.links (source, target, kind, weight)
    SELECT :position, m.position, 'name', max(1.0 / sqrt(spread))
    FROM unnest((SELECT CAST(:capitalised AS bigint[]))) name,
    LATERAL (SELECT position, count(*) OVER () AS spread FROM (
        SELECT position FROM antahkarana.postings
        WHERE partition_id = :partition_id AND term = name AND position != :position
        ORDER BY position DESC LIMIT {MAX_NAME_MENTIONS + 1}) few) others,
    LATERAL (SELECT position, realm, names FROM antahkarana.memories
             WHERE position = others.position LIMIT 1) m
    WHERE spread <= {MAX_NAME_MENTIONS}
    AND (name = ANY(CAST(:names AS bigint[])) OR name = ANY(m.names))
    AND m.realm = :realm GROUP BY m.position ON CONFLICT DO NOTHING
"""
)


def add(db: Connection, kind: Link, edges: Sequence[tuple[int, int, float]]) -> None:
    rows = [{"source": a, "target": b, "kind": kind, "weight": weight} for a, b, weight in edges]
    _ADD.defer_each(db, rows)


def remove(db: Connection, kind: Link, sources: Sequence[int], targets: Sequence[int]) -> None:
    edges = delete(LinkRow).filter_by(kind=kind)
    db.execute(edges.where(among(LinkRow.source, sources), among(LinkRow.target, targets)))


def around(db: Connection, positions: Sequence[int]) -> list[Neighbour]:
    """The strongest edges at each of these memories, whichever way they point."""
    return fetch_all(db, Neighbour, _AROUND, {"seeds": list(positions)})


def to_earlier(db: Connection, positions: Sequence[int]) -> list[EdgeToEarlier]:
    """The edges between each of these memories and the earlier memories of its realm."""
    edges = text("""
        SELECT own.position, other.id AS other, l.kind, l.source = own.position AS outgoing,
            l.weight FROM antahkarana.links l
        JOIN antahkarana.memories own ON own.position = greatest(l.source, l.target)
        JOIN antahkarana.memories other ON other.position = least(l.source, l.target)
        WHERE (l.source = ANY(:positions) AND l.source > l.target
               OR l.target = ANY(:positions) AND l.target > l.source) AND other.realm = own.realm
        ORDER BY other.position, l.kind
    """)
    return fetch_all(db, EdgeToEarlier, edges, {"positions": list(positions)})


def linked(
    db: Connection, kind: Link, positions: Sequence[int], min_weight: float = 0
) -> list[int]:
    """The other ends of these memories' edges of one kind, whichever way they point."""
    wanted = (LinkRow.kind == kind, LinkRow.weight >= min_weight)
    targets = select(LinkRow.target).where(among(LinkRow.source, positions), *wanted)
    sources = select(LinkRow.source).where(among(LinkRow.target, positions), *wanted)
    return list(db.scalars(targets.union(sources)))


def add_by_name(
    db: Connection, memory: MemoryRow, partition_id: int, capitalised: list[int]
) -> None:
    """Link a memory to the few of its realm that share a word which, in either, is a name."""
    where = {"realm": memory.realm, "partition_id": partition_id, "position": memory.position}
    _BY_NAME.defer(db, dict(where, capitalised=capitalised, names=memory.names))


def with_derived(db: Connection, ids: Sequence[UUID]) -> list[UUID]:
    """These memories, their versions, their copies either way, and the wisdom that cites any."""
    closure = text("""
        WITH RECURSIVE reached (position) AS (
            SELECT position FROM antahkarana.memories WHERE id = ANY(:ids)
            UNION
            SELECT other FROM reached, LATERAL (
                SELECT source FROM antahkarana.links
                WHERE target = position AND kind IN ('cites', 'copy', 'version')
                UNION ALL SELECT target FROM antahkarana.links WHERE source = position
                AND kind = 'copy'
            ) edge (other)
        ) SELECT id FROM reached JOIN antahkarana.memories USING (position)
    """)
    return list(db.scalars(closure, {"ids": list(ids)}))
