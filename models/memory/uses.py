"""The log of which memories recall has used. A cycle turns it into last-use times and edges."""

from collections.abc import Sequence

from sqlalchemy import Connection, Identity, Index
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import BigInt, CreatedAt, Row
from antahkarana.models.db.prepared import Prepared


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


_PRIMED = Prepared("""
    (SELECT unnest(positions) FROM (
        SELECT positions[1 : 2] AS positions FROM antahkarana.uses
        WHERE realm = :realm AND session = :session AND used_at > now() - interval '30 minutes'
        ORDER BY id DESC LIMIT 1) latest)
    UNION (SELECT position FROM antahkarana.memories WHERE realm = :realm AND session = :session
           ORDER BY position DESC LIMIT 1)
""")

_ADD = Prepared("""
    INSERT INTO antahkarana.uses (realm, session, positions) VALUES (:realm, :session, ARRAY(
        SELECT position FROM unnest(CAST(:ids AS uuid[])) WITH ORDINALITY used (id, rank)
        JOIN antahkarana.memories USING (id) ORDER BY rank))
""")


def add(db: Connection, realm: str, session: str | None, memory_ids: Sequence[str]) -> None:
    _ADD.run(db, {"realm": realm, "session": session, "ids": list(memory_ids)})


def primed(db: Connection, realm: str, session: str) -> list[int]:
    """What a session last recalled, and what it last said."""
    return _PRIMED.scalars(db, {"realm": realm, "session": session})
