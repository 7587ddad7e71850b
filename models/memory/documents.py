"""Documents, and which memories are their pieces."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from pgvector import HalfVector
from sqlalchemy import (
    ColumnElement,
    Connection,
    ForeignKey,
    Identity,
    Index,
    UniqueConstraint,
    bindparam,
    func,
    select,
    text,
    tuple_,
    update,
)
from sqlalchemy.dialects.postgresql import JSONB, insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.memory import Kind
from antahkarana.contracts.transfer import PiecePlace
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import (
    ArrayLiteral,
    BigInt,
    CreatedAt,
    Row,
    Values,
    among,
    as_parameters,
    equal_to,
    fetch_all,
    fetch_first,
    fetch_one,
)
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory.memories import MemoryPosition, MemoryRow
from antahkarana.models.memory.search_index import PartitionRow, PassageRow

REPLACED_PIECES_STAY = timedelta(days=7)
"""So long, the result of a run that quoted an earlier revision still has its quotes."""


class DocumentRow(Row):
    """A deleted document keeps its name and its revision's number, which receipts cite."""

    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("realm", "name"),
        Index(None, "realm", "path_hash", postgresql_where=text("path_hash IS NOT NULL")),
    )

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    realm: Mapped[str]
    name: Mapped[str]
    title: Mapped[str | None] = mapped_column(comment="Null once it is deleted.")
    url: Mapped[str | None]
    source: Mapped[dict[str, Any]] = mapped_column(JSONB)
    revision: Mapped[int]
    digest: Mapped[bytes | None] = mapped_column(comment="Of all that this revision was made from.")
    path_hash: Mapped[bytes | None] = mapped_column(comment="Of the file that it was read from.")
    synced: Mapped[bool]
    revised_at: Mapped[CreatedAt]


class PieceRow(Row):
    """A memory that a document has or had. One that format 0016 imported has no place either."""

    __tablename__ = "pieces"
    __table_args__ = (Index(None, "document_id", "place"),)

    position: Mapped[MemoryPosition]
    document_id: Mapped[BigInt] = mapped_column(ForeignKey(DocumentRow.id, ondelete="CASCADE"))
    place: Mapped[int | None] = mapped_column(comment="Null once a revision has replaced it.")


class FoundPiece(NamedTuple):
    position: int
    id: str
    document: int
    revision: int
    place: int
    text: str
    metadata: dict[str, Any]
    provenance: str
    similarity: float | None
    in_context: float | None
    """Its similarity with the message and the turns before it."""


class StoredVector(NamedTuple):
    position: int
    vector: bytes | None
    tokens: bytes | None


DELETED: Values = {
    DocumentRow.title: None,
    DocumentRow.url: None,
    DocumentRow.digest: None,
    DocumentRow.path_hash: None,
    DocumentRow.source: {},
}
_EXISTS = DocumentRow.title.is_not(None)
_SIMILARITY = """(SELECT max(-(embedding <#> (SELECT CAST(:{} AS halfvec))))
    FROM antahkarana.passages WHERE position = m.position)"""
_AROUND = Prepared(
    text(f"""
        SELECT m.position, CAST(m.id AS text) AS id, d.id AS document, d.revision, near.place,
            m.text, m.metadata, m.provenance, {_SIMILARITY.format("vector")} AS similarity,
            {_SIMILARITY.format("in_context")} AS in_context
        FROM (SELECT DISTINCT near.* FROM antahkarana.pieces seed,
              unnest(ARRAY[0, seed.place - 1, seed.place, seed.place + 1, seed.place + 2]) wanted,
              LATERAL (SELECT * FROM antahkarana.pieces
                       WHERE document_id = seed.document_id AND place = wanted LIMIT 1) near
              WHERE seed.position = ANY(CAST((SELECT CAST(:positions AS bigint[])) AS bigint[]))
        ) near
        JOIN antahkarana.memories m USING (position)
        JOIN antahkarana.documents d ON d.id = near.document_id
    """).bindparams(bindparam("positions", type_=ArrayLiteral()))
)
_SET_PLACES = Prepared("""
    INSERT INTO antahkarana.pieces AS p (position, document_id, place)
    SELECT position, :document, place
    FROM unnest(CAST(:positions AS bigint[]), CAST(:places AS int[])) given (position, place)
    ON CONFLICT (position) DO UPDATE SET place = excluded.place
    WHERE p.place IS DISTINCT FROM excluded.place
""")
# The latest messages of a session's users. `add_messages` makes memories and no runs.
_EARLIER_TURNS = Prepared("""
    SELECT left(text, 500) FROM (
        (SELECT text, created_at, request ->> 'speaker' AS speaker, agent FROM (
            SELECT id, session, created_at, agent FROM antahkarana.runs
            WHERE realm = :realm AND created_at <= :before ORDER BY seq DESC LIMIT 200) recent
         JOIN antahkarana.contents ON run_id = id WHERE session = :session
         AND coalesce(request -> 'source' ->> 'kind', 'chat') != 'function_call')
        UNION ALL
        (SELECT text, created_at, speaker, NULL FROM antahkarana.memories
         WHERE realm = :realm AND session = :session AND origin = 'app' AND faded_at IS NULL
         AND created_at <= :before ORDER BY position DESC LIMIT 10)) said
    WHERE text != :text AND coalesce(speaker, '') NOT IN ('assistant', coalesce(agent, 'assistant'))
    GROUP BY text ORDER BY max(created_at) DESC LIMIT :turns
""")


def get(db: Connection, realm: str, name: str) -> DocumentRow | None:
    """Return a document's row, even if it is deleted."""
    return fetch_first(db, DocumentRow, select(DocumentRow).filter_by(realm=realm, name=name))


def by_path(db: Connection, realm: str, path_hash: bytes) -> DocumentRow | None:
    same = select(DocumentRow).filter_by(realm=realm, path_hash=path_hash)
    return fetch_first(db, DocumentRow, same.limit(1))


def by_ids(db: Connection, ids: Collection[int]) -> dict[int, DocumentRow]:
    rows = fetch_all(db, DocumentRow, select(DocumentRow).where(among(DocumentRow.id, ids)))
    return {row.id: row for row in rows}


def listed(
    db: Connection, realm: str, limit: int | None, offset: int = 0, name: str | None = None
) -> Iterator[tuple[DocumentRow, int]]:
    """Yield a realm's documents by name, each with its number of pieces."""
    count = select(func.count(PieceRow.place)).where(PieceRow.document_id == DocumentRow.id)
    wanted = equal_to({DocumentRow.realm: realm, DocumentRow.name: name})
    page = select(DocumentRow, count.scalar_subquery()).where(_EXISTS, *wanted)
    for *values, pieces in db.execute(page.order_by(DocumentRow.name).limit(limit).offset(offset)):
        yield DocumentRow.from_values([values])[0], pieces


def realms(db: Connection, within: str | None, limit: int) -> list[str]:
    filled = select(PartitionRow.realm).where(PartitionRow.of_documents, PartitionRow.passages > 0)
    wanted = filled.where(*tenants.within(db, PartitionRow.realm, within))
    return list(db.scalars(wanted.order_by(PartitionRow.realm).limit(limit)))


def synced_names(db: Connection, realm: str) -> list[str]:
    synced = select(DocumentRow.name).filter_by(realm=realm, synced=True).where(_EXISTS)
    return list(db.scalars(synced.order_by(DocumentRow.name)))


def put(db: Connection, values: Values) -> DocumentRow:
    """Add a document, or change the one with its realm and name."""
    columns = as_parameters(values)
    added = insert(DocumentRow).values(columns)
    stored = added.on_conflict_do_update(index_elements=["realm", "name"], set_=columns)
    return fetch_one(db, DocumentRow, stored.returning(DocumentRow))


def change(db: Connection, document_id: int, values: Values) -> None:
    db.execute(update(DocumentRow).filter_by(id=document_id).values(as_parameters(values)))


def pieces_of(db: Connection, document_id: int, *, replaced_too: bool = False) -> list[MemoryRow]:
    """Return the memories of a document's current revision, in order."""
    own = select(MemoryRow).join(PieceRow).where(PieceRow.document_id == document_id)
    wanted = own if replaced_too else own.where(PieceRow.place.is_not(None))
    return fetch_all(db, MemoryRow, wanted.order_by(PieceRow.place))


def set_places(db: Connection, document_id: int, places: dict[int, int | None]) -> None:
    """Give memories, by position, their places in a document."""
    values = {"positions": list(places), "places": list(places.values())}
    _SET_PLACES.run(db, values | {"document": document_id})


def places(db: Connection, positions: Sequence[int]) -> dict[int, PiecePlace]:
    """Return where those of these memories stand that are current pieces."""
    path = func.encode(DocumentRow.path_hash, "hex")
    columns = (PieceRow.position, DocumentRow.revision, PieceRow.place, DocumentRow.synced, path)
    found = select(*columns).join(DocumentRow).where(PieceRow.place.is_not(None))
    rows = db.execute(found.where(among(PieceRow.position, positions)))
    return {position: PiecePlace._make(place) for position, *place in rows}


def after_forgetting(db: Connection, names: Collection[tuple[str, str]]) -> None:
    """Let these documents, by realm and name, be put again. One with no piece left is deleted."""
    own = update(DocumentRow).where(tuple_(DocumentRow.realm, DocumentRow.name).in_(names))
    db.execute(own.where(_EXISTS).values(digest=b"?"))
    piece = select(PieceRow.place).filter_by(document_id=DocumentRow.id)
    is_empty = ~piece.where(PieceRow.place.is_not(None)).exists()
    db.execute(own.where(is_empty).values(as_parameters(DELETED)))


def mark_replaced(db: Connection, positions: Sequence[int], now: datetime) -> None:
    db.execute(
        update(MemoryRow).where(among(MemoryRow.position, positions)).values(superseded_at=now)
    )


def is_long_replaced(now: datetime) -> ColumnElement[bool]:
    is_piece = MemoryRow.kind == Kind.DOCUMENT
    return is_piece & (MemoryRow.superseded_at < now - REPLACED_PIECES_STAY)


def vectors(db: Connection, positions: Sequence[int]) -> list[StoredVector]:
    """Return each passage of these memories, in order."""
    stored = select(PassageRow.position, func.halfvec_send(PassageRow.embedding), PassageRow.tokens)
    wanted = stored.where(among(PassageRow.position, positions))
    return fetch_all(db, StoredVector, wanted.order_by(PassageRow.position, PassageRow.part))


def around(
    db: Connection,
    positions: Collection[int],
    vector: HalfVector | None,
    in_context: HalfVector | None,
) -> list[FoundPiece]:
    """Return those of these pieces that are current, with their neighbours and their documents'
    first pieces. It is one statement, so it sees one revision of each document."""
    values = {"positions": positions, "vector": vector, "in_context": in_context}
    return fetch_all(db, FoundPiece, _AROUND, values)


def earlier_turns(
    db: Connection, realm: str, session: str, text: str, before: datetime, turns: int
) -> list[str]:
    """Return the openings of a session's last messages other than `text`, newest first."""
    values = {"realm": realm, "session": session, "text": text, "before": before, "turns": turns}
    return _EARLIER_TURNS.scalars(db, values)
