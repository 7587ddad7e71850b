"""The log of which memories recall has used. A cycle turns it into last-use times and edges."""

from collections.abc import Sequence

from sqlalchemy import BigInteger, Connection, Identity, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import BigInt, CreatedAt, Row
from antahkarana.models.db.prepared import Write


class UseRow(Row):
    __tablename__ = "uses"
    __table_args__ = (
        Index(None, "realm", "session", "id"),
        {"comment": "Recall only appends here, so that readers never wait for a memory's row."},
    )

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    realm: Mapped[str]
    session: Mapped[str | None]
    positions: Mapped[list[int]]
    used_at: Mapped[CreatedAt]


PRIMED = (
    text("""
        (SELECT unnest(positions) FROM (
            SELECT positions[1 : 2] AS positions FROM antahkarana.uses
            WHERE realm = :own_realm AND session = (SELECT CAST(:own_session AS text))
            AND used_at > now() - interval '30 minutes' ORDER BY id DESC LIMIT 1) latest)
        UNION (SELECT position FROM antahkarana.memories
               WHERE realm = :own_realm AND session = (SELECT CAST(:own_session AS text))
               ORDER BY position DESC LIMIT 1)
    """)
    .columns(position=BigInteger)
    .scalar_subquery()
)
"""What a session last recalled, and what it last said."""
_ADD = Write(
    used="""
        INSERT INTO antahkarana.uses (realm, session, positions)
        VALUES (:realm, :session, array_remove(ARRAY(
            SELECT (SELECT position FROM antahkarana.memories WHERE id = CAST(used AS uuid))
            FROM unnest((SELECT string_to_array(:ids, ','))) used), NULL))"""
)


def add(db: Connection, realm: str, session: str | None, memory_ids: Sequence[str]) -> None:
    _ADD.defer(db, {"realm": realm, "session": session, "ids": ",".join(memory_ids)})
