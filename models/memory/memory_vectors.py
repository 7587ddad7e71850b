"""A realm's vectors, for the cycles that cluster them, and the themes that they find."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import (
    Connection,
    text,
)

from antahkarana.models.db.base import fetch_all


class MemoryVector(NamedTuple):
    position: int
    vector: bytes


def vectors(
    db: Connection, realm: str, *, after: int, limit: int, spread: bool = False
) -> list[MemoryVector]:
    """A page of a realm's vectors by position, or with `spread` a sample from all over it."""
    page = text(f"""
        SELECT position, halfvec_send(embedding) AS vector FROM antahkarana.passages
        WHERE partition_id = (SELECT id FROM antahkarana.partitions
                              WHERE realm = :realm AND NOT of_documents)
        AND position IN (SELECT position FROM antahkarana.memories WHERE realm = :realm)
        AND position > :after AND part = 0 AND current AND embedding IS NOT NULL
        ORDER BY {"hashint8(position)" if spread else "position"} LIMIT :limit
    """)
    return fetch_all(db, MemoryVector, page, {"realm": realm, "after": after, "limit": limit})


def set_themes(db: Connection, positions: Sequence[int], themes: Sequence[int]) -> None:
    assign = text("""
        UPDATE antahkarana.memories m SET theme = given.theme
        FROM unnest(CAST(:positions AS bigint[]), CAST(:themes AS int[])) given (position, theme)
        WHERE m.position = given.position AND m.theme IS DISTINCT FROM given.theme
    """)
    db.execute(assign, {"positions": list(positions), "themes": list(themes)})
