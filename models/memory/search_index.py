"""The search index. Each realm has a partition, which holds every memory that the realm may see.

So no search ever filters by visibility: it reads its realm's partition and the global one. A
realm's documents have a second partition, so that neither crowds the other out of a search.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from pgvector import HalfVector
from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import (
    ARRAY,
    Connection,
    Identity,
    Index,
    Text,
    UniqueConstraint,
    any_,
    bindparam,
    delete,
    select,
    text,
    update,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import BigInt, Row, SmallInt, among, fetch_all
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.memory import events, sentences
from antahkarana.models.memory.memories import MemoryRow

GLOBAL = ""
"""The realm of the partition that every realm reads."""
MAX_SPEAKERS = 200


class PartitionRow(Row):
    __tablename__ = "partitions"
    __table_args__ = (UniqueConstraint("realm", "of_documents"),)

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    realm: Mapped[str]
    passages: Mapped[BigInt] = mapped_column(server_default="0")
    length: Mapped[BigInt] = mapped_column(server_default="0", comment="In terms.")
    speakers: Mapped[list[str]] = mapped_column(server_default="{}")
    additions: Mapped[BigInt] = mapped_column(server_default="0", comment="It only ever grows.")
    of_documents: Mapped[bool] = mapped_column(server_default="false")


PartitionKey = tuple[str, bool]
"""A realm, and whether it is the partition of its documents."""


class PassageRow(Row):
    __tablename__ = "passages"
    __table_args__ = (
        Index(None, "position"),
        Index(
            "passages_unembedded", "position", "part", postgresql_where=text("embedding IS NULL")
        ),
        Index("passages_exact", "partition_id", postgresql_where=text("NOT in_graph")),
    )

    partition_id: Mapped[BigInt] = mapped_column(primary_key=True)
    position: Mapped[BigInt] = mapped_column(primary_key=True)
    part: Mapped[SmallInt] = mapped_column(primary_key=True)
    start: Mapped[int]
    stop: Mapped[int]
    length: Mapped[int]
    current: Mapped[bool]
    in_graph: Mapped[bool] = mapped_column(comment="Whether it is in the HNSW index.")
    embedding: Mapped[list[float] | None] = mapped_column(HALFVEC())
    embedding_refused: Mapped[bool] = mapped_column(server_default="false")
    tokens: Mapped[bytes | None] = mapped_column(comment="The signs of each word's own vector.")


class PostingRow(Row):
    __tablename__ = "postings"

    partition_id: Mapped[BigInt] = mapped_column(primary_key=True)
    term: Mapped[BigInt] = mapped_column(
        comment="A hash, so that no index holds a word.", primary_key=True
    )
    position: Mapped[BigInt] = mapped_column(primary_key=True)
    part: Mapped[SmallInt] = mapped_column(primary_key=True)
    count: Mapped[SmallInt]
    length: Mapped[SmallInt]


class NewPassage(NamedTuple):
    part: int
    start: int
    stop: int
    length: int
    vector: HalfVector | None
    tokens: bytes | None


class Locked(NamedTuple):
    partitions: dict[PartitionKey, PartitionRow]
    now: datetime
    """Read under the locks, so that the later write has the later time."""
    model: int | None
    """The embedder's id, which holds until the transaction ends."""


_LOCK = Prepared("""
    INSERT INTO antahkarana.partitions AS s (realm, of_documents)
    SELECT * FROM unnest(CAST(:realms AS text[]), CAST(:of_documents AS boolean[])) ORDER BY 1, 2
    ON CONFLICT (realm, of_documents) DO UPDATE SET realm = s.realm
    RETURNING id, realm, passages, length, speakers, additions, of_documents, clock_timestamp(),
        (SELECT id FROM antahkarana.embedder FOR KEY SHARE)
""")
_READABLE = Prepared(
    select(PartitionRow).where(
        PartitionRow.realm == any_(bindparam("realms", type_=ARRAY(Text))),
        PartitionRow.passages > 0,
        ~PartitionRow.of_documents,
    )
)
_ADD_PASSAGE = """
    INSERT INTO antahkarana.passages
        (partition_id, position, part, start, stop, length, current, in_graph, embedding, tokens)
    VALUES (:partition_id, :position, :part, :start, :stop, :length, :current, :in_graph,
            CAST(:vector AS halfvec), :tokens)
"""
_ADD_LATER_PASSAGE = Write(later_passage=_ADD_PASSAGE)
_ADD_FIRST_PASSAGE_AND_POSTINGS = Write(
    first_passage=_ADD_PASSAGE,
    grown=f"""
        UPDATE antahkarana.partitions SET passages = passages + :passages, length = length + :terms,
        additions = additions + 1,
        speakers = CASE WHEN CAST(:speaker AS text) IS NULL OR :speaker = ANY(speakers)
                   THEN speakers ELSE (CAST(:speaker AS text) || speakers)[1 : {MAX_SPEAKERS}] END
        WHERE id = :partition_id""",
    new_postings="""
        INSERT INTO antahkarana.postings (partition_id, position, term, part, count, length)
        SELECT :partition_id, :position,
            (p ->> 0)::bigint, (p ->> 1)::int, (p ->> 2)::int, (p ->> 3)::int
        FROM jsonb_array_elements(CAST(:postings AS jsonb)) p""",
)
_DROP_POSTINGS = text("""
    DELETE FROM antahkarana.postings WHERE ctid = ANY(ARRAY(
        SELECT p.ctid
        FROM unnest(CAST(:positions AS bigint[]), CAST(:terms AS bigint[])) own (at, id),
        LATERAL (SELECT ctid FROM antahkarana.postings
                 WHERE (partition_id, term, position) = (:partition, own.id, own.at) OFFSET 0) p))
""")


def lock_existing(db: Connection, realms: Sequence[str]) -> None:
    """It makes no partition, so it does not bring back the name of an erased realm."""
    existing = (
        select(PartitionRow.id)
        .where(among(PartitionRow.realm, realms))
        .order_by(PartitionRow.realm, PartitionRow.of_documents)
    )
    db.execute(existing.with_for_update())


def lock_partitions(db: Connection, keys: Iterable[PartitionKey]) -> Locked:
    """Lock the realms' partitions, making those that are missing. Writers of a realm queue here."""
    realms, of_documents = map(list, zip(*set(keys), strict=True))
    rows = _LOCK.run(db, {"realms": realms, "of_documents": of_documents}).fetchall()
    partitions = PartitionRow.from_values(row[:-2] for row in rows)
    return Locked({(row.realm, row.of_documents): row for row in partitions}, *rows[-1][-2:])


def readable(db: Connection, *realms: str) -> list[PartitionRow]:
    """Return the partitions of the memories that these realms read, less their documents."""
    return fetch_all(db, PartitionRow, _READABLE, {"realms": [*realms, GLOBAL]})


def add(
    db: Connection,
    partition_id: int,
    memory: MemoryRow,
    passages: Sequence[NewPassage],
    postings: str,
    *,
    current: bool,
    in_graph: bool,
) -> None:
    """Index one memory in one partition. `postings` is JSON: rows of term, part, count, length."""
    shared = {
        "partition_id": partition_id,
        "position": memory.position,
        "current": current,
        "in_graph": in_graph,
    }
    first, *later = (passage._asdict() | shared for passage in passages)
    whole = {
        "passages": len(passages),
        "terms": sum(passage.length for passage in passages),
        "postings": postings,
        "speaker": memory.speaker,
    }
    _ADD_FIRST_PASSAGE_AND_POSTINGS.defer(db, first | whole)
    _ADD_LATER_PASSAGE.defer_each(db, later)


def set_current(db: Connection, positions: Sequence[int], current: bool) -> None:
    db.execute(update(PassageRow).where(PassageRow.position.in_(positions)).values(current=current))
    sentences.set_current(db, positions, current)


def clear(
    db: Connection, positions: Sequence[int], terms: Iterable[tuple[int, int]] | None = None
) -> None:
    """Take memories out of every partition, along with the speakers that only they had.

    `terms` pairs each position with each of its terms. Without it, all the postings are read.
    """
    taken = text("""
        WITH gone AS (
            DELETE FROM antahkarana.passages WHERE position = ANY(:positions)
            RETURNING partition_id, length
        ), lost AS (SELECT partition_id, count(*) AS passages, sum(length) AS length FROM gone
        GROUP BY 1)
        UPDATE antahkarana.partitions s
        SET passages = s.passages - lost.passages, length = s.length - lost.length,
            speakers = ARRAY(
                SELECT name FROM unnest(s.speakers) name WHERE EXISTS (
                    SELECT FROM antahkarana.passages p JOIN antahkarana.memories m USING (position)
                    WHERE p.partition_id = s.id AND m.speaker = name
                    AND p.position != ALL(:positions)))
        FROM lost WHERE s.id = lost.partition_id RETURNING s.id
    """)
    sentences.clear(db, positions)
    events.clear(db, positions)
    touched = list(db.scalars(taken, {"positions": list(positions)}))
    if terms is None:
        own = (PostingRow.partition_id.in_(touched), among(PostingRow.position, positions))
        db.execute(delete(PostingRow).where(*own))
    elif pairs := list(terms):
        columns = dict(
            zip(("positions", "terms"), map(list, zip(*pairs, strict=True)), strict=True)
        )
        db.execute(_DROP_POSTINGS, [columns | {"partition": each} for each in touched or [0]])
