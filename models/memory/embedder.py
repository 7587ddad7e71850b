"""Which model made the stored vectors, and the rows that still wait for one."""

from typing import Any, NamedTuple

from pgvector import HalfVector
from sqlalchemy import (
    Connection,
    Identity,
    delete,
    func,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.aims.focuses import FocusRow
from antahkarana.models.aims.goals import GoalRow
from antahkarana.models.db.base import CreatedAt, Row, fetch_all, fetch_first, fetch_one
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory.memories import UNREAD, MemoryRow
from antahkarana.models.memory.search_index import PassageRow
from antahkarana.models.memory.sentences import SentenceRow
from antahkarana.models.runs.runs import RunEmbeddingRow
from antahkarana.models.store import store_items
from antahkarana.models.store.store_items import StorePassageRow

GRAPH = "passages_graph"
MAX_GRAPH_DIMENSIONS = 4_000


class EmbedderRow(Row):
    __tablename__ = "embedder"

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    model: Mapped[str]
    url: Mapped[str | None]
    dimensions: Mapped[int]
    canary: Mapped[bytes] = mapped_column(comment="Its vector for a fixed sentence.")
    chosen_at: Mapped[CreatedAt]
    query_prefix: Mapped[str] = mapped_column(server_default="")
    passage_prefix: Mapped[str] = mapped_column(server_default="")


class FailureRow(Row):
    """Why the embedder's latest call failed. There is one row, or none while it works."""

    __tablename__ = "embedder_failure"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    problem: Mapped[str]


_EMBEDDED = (PassageRow, StorePassageRow, GoalRow, FocusRow)
_CURRENT = select(EmbedderRow)
_ID = Prepared("SELECT id FROM antahkarana.embedder")
_PINNED_ID = Prepared("SELECT id FROM antahkarana.embedder FOR KEY SHARE")


class WaitingPassage(NamedTuple):
    position: int
    part: int
    text: str
    place: dict[str, Any] | None
    """For a piece of a document, its metadata."""


def current(db: Connection) -> EmbedderRow | None:
    return fetch_first(db, EmbedderRow, _CURRENT)


def current_id(db: Connection, *, pin: bool) -> int | None:
    model_id: int | None = (_PINNED_ID if pin else _ID).scalar(db)
    return model_id


def replace(
    db: Connection, model: str, url: str | None, dimensions: int, canary: bytes
) -> EmbedderRow:
    """Record a model, and drop every vector of the one before. Texts and keywords stay."""
    db.exec_driver_sql("SET LOCAL lock_timeout = '30s'")
    if db.execute(delete(EmbedderRow)).rowcount:
        db.exec_driver_sql(f"DROP INDEX IF EXISTS antahkarana.{GRAPH}")
        db.execute(update(PassageRow).values(embedding=None, tokens=None))
        db.execute(delete(RunEmbeddingRow))
        db.execute(update(SentenceRow).values(embedding=None, situations=None))
        with_sentences = MemoryRow.position.in_(select(SentenceRow.position))
        db.execute(update(MemoryRow).where(with_sentences).values(reader=UNREAD))
        for table in (GoalRow, FocusRow, StorePassageRow):
            db.execute(update(table).where(table.embedding.is_not(None)).values(embedding=None))
    if dimensions <= MAX_GRAPH_DIMENSIONS:  # its width is the model's, so no migration can make it
        db.exec_driver_sql(f"""
            CREATE INDEX IF NOT EXISTS {GRAPH} ON antahkarana.passages
            USING hnsw ((embedding::halfvec({dimensions:d})) halfvec_ip_ops) WHERE in_graph
        """)
    added = insert(EmbedderRow).values(model=model, url=url, dimensions=dimensions, canary=canary)
    return fetch_one(db, EmbedderRow, added.returning(EmbedderRow))


def adopt(db: Connection, query_prefix: str, passage_prefix: str) -> None:
    """Record the prefixes, and let the texts that were refused wait for a vector again."""
    db.execute(update(EmbedderRow).values(query_prefix=query_prefix, passage_prefix=passage_prefix))
    for table in _EMBEDDED:
        refused = update(table).where(table.embedding.is_(None), table.embedding_refused)
        db.execute(refused.values(embedding_refused=False))


def failure(db: Connection) -> str | None:
    return db.scalar(select(FailureRow.problem))


def record_failure(db: Connection, problem: str | None) -> None:
    if problem is None:
        db.execute(delete(FailureRow))
    else:
        added = insert(FailureRow).values(id=1, problem=problem)
        db.execute(added.on_conflict_do_update(index_elements=["id"], set_={"problem": problem}))


def set_aside(
    db: Connection, waiting: WaitingPassage | store_items.WaitingPassage | GoalRow | FocusRow
) -> None:
    """Stop sending a text that the endpoint refuses."""
    if isinstance(waiting, WaitingPassage):
        change = update(PassageRow).filter_by(position=waiting.position, part=waiting.part)
    elif isinstance(waiting, store_items.WaitingPassage):
        free = select(StorePassageRow.id).filter_by(id=waiting.id).with_for_update(skip_locked=True)
        change = update(StorePassageRow).where(StorePassageRow.id.in_(free))
    else:
        change = update(_table_of(waiting)).filter_by(id=waiting.id)
    db.execute(change.values(embedding_refused=True))


def count_refused(db: Connection) -> int:
    counts = (
        select(func.count()).where(table.embedding.is_(None), table.embedding_refused)
        for table in _EMBEDDED
    )
    return sum(db.execute(count).scalar_one() for count in counts)


def count_waiting(db: Connection) -> int:
    waiting = (
        "SELECT count(DISTINCT (position, part)) FROM antahkarana.passages "
        "WHERE embedding IS NULL AND NOT embedding_refused"
    )
    return int(db.exec_driver_sql(waiting).scalar_one()) + store_items.count_waiting(db)


def waiting_passages(db: Connection, limit: int) -> list[WaitingPassage]:
    waiting = text("""
        SELECT position, part, substr(m.text, start + 1, stop - start) AS text,
            CASE WHEN m.kind = 'document' THEN m.metadata END AS place
        FROM (SELECT DISTINCT ON (position, part) position, part, start, stop
        FROM antahkarana.passages
              WHERE embedding IS NULL AND NOT embedding_refused
              ORDER BY position, part LIMIT :limit) p
        JOIN antahkarana.memories m USING (position)
    """)
    return fetch_all(db, WaitingPassage, waiting, {"limit": limit})


def fill_passage(
    db: Connection, position: int, part: int, vector: HalfVector, tokens: bytes
) -> None:
    fill = text("""
        UPDATE antahkarana.passages SET embedding = CAST(:vector AS halfvec), tokens = :tokens
        WHERE position = :position AND part = :part
    """)
    db.execute(fill, {"position": position, "part": part, "vector": vector, "tokens": tokens})


def waiting_memories(db: Connection, limit: int) -> list[MemoryRow]:
    """The memories whose sentences have yet to be labelled."""
    return fetch_all(db, MemoryRow, select(MemoryRow).filter_by(reader=UNREAD).limit(limit))


def waiting_topics(db: Connection, limit: int) -> list[GoalRow | FocusRow]:
    """The goals and focuses that have no vector."""
    waiting = {"embedding": None, "embedding_refused": False}
    return [
        *fetch_all(db, GoalRow, select(GoalRow).filter_by(**waiting).limit(limit)),
        *fetch_all(db, FocusRow, select(FocusRow).filter_by(**waiting).limit(limit)),
    ]


def fill_topic(db: Connection, topic: GoalRow | FocusRow, embedding: bytes) -> None:
    db.execute(update(_table_of(topic)).filter_by(id=topic.id).values(embedding=embedding))


def _table_of(topic: GoalRow | FocusRow) -> type[GoalRow | FocusRow]:
    return GoalRow if isinstance(topic, GoalRow) else FocusRow
