"""Open contradictions, which the public calls name tensions: two current memories, linked by an
edge that says that the later probably replaces the earlier."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import ARRAY, Connection, Text, any_, case, func, literal_column, select
from sqlalchemy.orm import aliased

from antahkarana.contracts.memory import Link
from antahkarana.models.db.base import equal_to, fetch_all, integer_array
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory.links import LinkRow
from antahkarana.models.memory.memories import IS_PIECE, NOW, MemoryRow

MIN_WEIGHT = 0.5
"""A weaker edge only reorders results."""


class Contradiction(NamedTuple):
    source_id: UUID
    target_id: UUID
    weight: float
    source: int
    target: int


_source = aliased(MemoryRow)
_target = aliased(MemoryRow)
_ended_at = func.coalesce(
    *(_source.superseded_at, _source.faded_at, _target.superseded_at, _target.faded_at),
    case((func.least(_source.expires_at, _target.expires_at) <= NOW, NOW)),
)
_OPEN = (
    select(_source.id, _target.id, LinkRow.weight, LinkRow.source, LinkRow.target)
    .join_from(LinkRow, _source, _source.position == LinkRow.source)
    .join(_target, _target.position == LinkRow.target)
    .where(LinkRow.kind == Link.RIVAL, LinkRow.weight >= MIN_WEIGHT, _ended_at.is_(None))
)
_positions = integer_array("positions")
_INVOLVING = Prepared(
    _OPEN.where((LinkRow.source == any_(_positions)) | (LinkRow.target == any_(_positions)))
)
RIVAL_IDS = literal_column(
    f"""ARRAY(
    SELECT CAST(other.id AS text) FROM antahkarana.links l
    JOIN antahkarana.memories other ON other.position = l.source + l.target - memories.position
    WHERE memories.position IN (l.source, l.target)
    AND l.kind = 'rival' AND l.weight >= {MIN_WEIGHT}
    AND coalesce(other.superseded_at, other.faded_at, memories.superseded_at, memories.faded_at)
        IS NULL AND coalesce(other.expires_at > statement_timestamp(), true))""",
    ARRAY(Text),
)
"""The other ends of a selected memory's open contradictions."""


def newest(db: Connection, realm: str, limit: int, offset: int) -> list[Contradiction]:
    ordered = _OPEN.order_by(LinkRow.touched_at.desc(), LinkRow.source, LinkRow.target)
    return fetch_all(
        db, Contradiction, ordered.where(_source.realm == realm).limit(limit).offset(offset)
    )


def involving(db: Connection, positions: Sequence[int]) -> list[Contradiction]:
    return fetch_all(db, Contradiction, _INVOLVING, {"positions": positions}) if positions else []


def count(db: Connection, realm: str | None) -> int:
    in_realm = _OPEN.where(*equal_to({_source.realm: realm}))
    return db.execute(in_realm.with_only_columns(func.count())).scalar_one()


_WITH_KEYWORDS = Prepared("""
    SELECT DISTINCT found.position
    FROM json_array_elements(CAST(:lookups AS json)) lookup,
    LATERAL (SELECT array_agg(CAST(term AS bigint)) AS terms
             FROM json_array_elements_text(lookup) term) wanted,
    LATERAL (
        SELECT position FROM (
            SELECT DISTINCT position FROM antahkarana.postings
            WHERE partition_id = :partition_id AND term = wanted.terms[1]
            ORDER BY position DESC LIMIT 200) newest
        WHERE NOT EXISTS (
            SELECT FROM unnest(wanted.terms[2 :]) other WHERE NOT EXISTS (
                SELECT FROM antahkarana.postings p
                WHERE p.partition_id = :partition_id AND p.term = other
                AND p.position = newest.position))
        ORDER BY position DESC LIMIT :limit) found
""")


def with_keywords(
    db: Connection, partition_id: int, lookups: Sequence[Sequence[int]], limit: int
) -> list[int]:
    """For each list of terms, the newest memories that hold them all, superseded ones too."""
    values = {"partition_id": partition_id, "lookups": to_json(lookups).decode(), "limit": limit}
    return _WITH_KEYWORDS.scalars(db, values) if lookups else []


_ANY_DATED_AFTER = Prepared("""
    SELECT max(occurred_at) > :moment FROM antahkarana.memories WHERE realm = :realm
""")


def any_dated_after(db: Connection, realm: str, moment: datetime) -> bool:
    return bool(_ANY_DATED_AFTER.scalar(db, {"realm": realm, "moment": moment}))


def said_before(
    db: Connection, memory: MemoryRow, within: timedelta, limit: int
) -> list[MemoryRow]:
    """The last current memories of the same speaker and session, newest first."""
    same = select(MemoryRow).filter_by(
        realm=memory.realm,
        session=memory.session,
        speaker=memory.speaker,
        superseded_at=None,
        faded_at=None,
    )
    recent = same.where(
        ~IS_PIECE,
        MemoryRow.position < memory.position,
        MemoryRow.occurred_at.between(memory.occurred_at - within, memory.occurred_at),
    )
    return fetch_all(db, MemoryRow, recent.order_by(MemoryRow.position.desc()).limit(limit))


_is_strong = (LinkRow.kind == Link.RIVAL) & (LinkRow.weight >= MIN_WEIGHT)
_SUCCESSORS = Prepared(
    select(
        select(LinkRow.source, LinkRow.target)
        .where(LinkRow.source == any_(_positions), _is_strong | (LinkRow.kind == Link.VERSION))
        .union(
            select(LinkRow.target, LinkRow.source).where(
                LinkRow.target == any_(_positions), _is_strong
            )
        )
        .subquery()
    )
)


def successors(db: Connection, positions: Sequence[int]) -> list[tuple[int, int]]:
    """Each of these memories with those that may have replaced it. Saying a statement again makes
    it the newer one, so a rival's edge is read both ways."""
    return _SUCCESSORS.run(db, {"positions": positions}).fetchall() if positions else []
