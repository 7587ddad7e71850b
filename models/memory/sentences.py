"""The sentences in which people tell of themselves, or say how the assistant should behave.

A row points at a span of its memory, holds no words, and leaves the index with that memory.
"""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from pgvector import HalfVector
from pgvector.sqlalchemy import HALFVEC
from pydantic_core import to_json
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Index,
    Text,
    and_,
    bindparam,
    case,
    cast,
    delete,
    func,
    literal_column,
    select,
    text,
    update,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.memory import Kind, Origin
from antahkarana.models.db.base import ArrayLiteral, BigInt, Row, among, fetch_all
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.memory.memories import MemoryPosition, MemoryRow
from antahkarana.models.memory.memory_filters import IS_CURRENT

MAX_SCANNED = 4_000
"""Of a realm with more sentences, a search reads those that are the most likely to matter."""
MAX_INSTRUCTIONS = 200
MIN_CHANGE = 0.6
"""The chance from which a sentence counts as telling of a change."""


class Role(StrEnum):
    FACT = "fact"
    INSTRUCTION = "instruction"
    WITHDRAWAL = "withdrawal"
    """It takes an instruction back."""


class SentenceRow(Row):
    __tablename__ = "sentences"
    __table_args__ = (
        Index(
            "sentences_facts", "realm", "weight", postgresql_where=text("current AND role = 'fact'")
        ),
        Index("sentences_wishes", "realm", postgresql_where=text("current AND role != 'fact'")),
    )

    position: Mapped[MemoryPosition]
    start: Mapped[int] = mapped_column(primary_key=True)
    stop: Mapped[int]
    lead: Mapped[int | None] = mapped_column(
        comment="Where a quote of it starts. Null if it needs the message before."
    )
    realm: Mapped[str]
    person: Mapped[str] = mapped_column(comment="Its speaker, or empty for an unnamed user.")
    role: Mapped[str]
    current: Mapped[bool]
    weight: Mapped[float] = mapped_column(comment="The chance that it lasts, or tells of a change.")
    change: Mapped[float]
    gist: Mapped[BigInt] = mapped_column(comment="A hash that its restatements share.")
    keywords: Mapped[list[int]] = mapped_column(comment="Hashes of its terms.")
    subjects: Mapped[list[float]] = mapped_column(HALFVEC(), comment="The chance of each.")
    embedding: Mapped[list[float] | None] = mapped_column(HALFVEC())
    situations: Mapped[list[float] | None] = mapped_column(
        HALFVEC(), comment="The vector of when it will matter, by a language model."
    )
    ends: Mapped[date | None] = mapped_column(comment="The last day of a plan or a passing state.")


class NewSentence(NamedTuple):
    start: int
    stop: int
    lead: int | None
    role: Role
    change: float
    gist: int
    keywords: list[int]
    subjects: list[float]
    embedding: list[float] | None
    situations: list[float] | None = None
    ends: date | None = None


class Sentence(NamedTuple):
    """A stored sentence, with what choosing and quoting it need of its memory."""

    memory_id: str
    position: int
    start: int
    stop: int
    lead: int
    earlier_id: str | None
    """The message before, if the sentence needs it to be understood."""
    person: str
    role: str
    change: float
    gist: int
    keywords: list[int]
    subjects: bytes
    embedding: bytes | None
    similarity: float | None
    text: str
    """From its lead on."""
    was_heard: bool
    """It came through the loop or `add_messages`, or the app set it as an instruction."""
    kind: str
    speaker: str | None
    provenance: str
    ends: date | None
    stated_at: datetime

    @property
    def order(self) -> tuple[datetime, int, int]:
        """Sorts sentences from the oldest to the newest."""
        return self.stated_at, self.position, self.start


_ADD = Write(
    new_sentences="""
        INSERT INTO antahkarana.sentences (position, realm, person, current, weight,
            start, stop, lead, role, change, gist, keywords, subjects, embedding, situations, ends)
        SELECT :position, :realm, :person, :current, greatest(change, l2_norm(subjects)), new.*
        FROM json_to_recordset(CAST(:sentences AS json)) AS new (
            start int, stop int, lead int, role text, change float8, gist bigint,
            keywords bigint[], subjects halfvec, embedding halfvec, situations halfvec, ends date)
        ON CONFLICT (position, start) DO UPDATE SET
            situations = excluded.situations, weight = greatest(sentences.weight, excluded.weight),
            subjects = CASE WHEN l2_norm(sentences.subjects) < 0.5
                       THEN excluded.subjects ELSE sentences.subjects END
        WHERE sentences.role = 'fact' AND excluded.role = 'fact'"""
)
_VECTOR = "(SELECT CAST(:vector AS halfvec))"
_SIMILARITY = f"-least(embedding <#> {_VECTOR}, situations <#> {_VECTOR})"
_LIMIT = "(SELECT CAST(:limit AS int))"
_REALM = "(SELECT CAST(:realm AS text))"  # unseen by the planner, so that one plan serves all
_PERSON = "(SELECT CAST(:person AS text))"
_OWN = f"realm = {_REALM} AND current AND ({_PERSON} IS NULL OR person IN ('', {_PERSON}))"
_chosen = (
    text(f"""
        WITH scored AS MATERIALIZED (
            SELECT position, start, change, coalesce({_SIMILARITY}, 0) * :slope AS likeness,
                -(subjects <#> (SELECT CAST(:needs AS halfvec))) AS need
            FROM antahkarana.sentences WHERE {_OWN} AND role = 'fact'
            AND coalesce(ends >= (SELECT CAST(:today AS date)), true)
            AND ({_LIMIT} > 0 OR change >= {MIN_CHANGE})
            ORDER BY weight DESC LIMIT {MAX_SCANNED})
        (SELECT position, start FROM scored ORDER BY likeness + need DESC LIMIT {_LIMIT})
        UNION (SELECT position, start FROM scored ORDER BY need DESC LIMIT {_LIMIT} / 2)
        UNION (SELECT position, start FROM scored WHERE change >= {MIN_CHANGE}
               ORDER BY likeness + need DESC LIMIT (SELECT CAST(:changes AS int)))
        UNION (SELECT position, start FROM antahkarana.sentences WHERE {_OWN} AND role != 'fact'
               ORDER BY position DESC LIMIT {MAX_INSTRUCTIONS})
        UNION (SELECT position, start FROM antahkarana.memories m
               JOIN antahkarana.sentences s USING (position)
               WHERE id = ANY(CAST((SELECT CAST(:ids AS uuid[])) AS uuid[]))
               AND s.realm = {_REALM})
    """)
    .bindparams(bindparam("ids", type_=ArrayLiteral()))
    .columns(position=BigInteger, start=BigInteger)
    .subquery("chosen")
)
_EARLIER: ColumnElement[str] = literal_column("""(
    SELECT CAST(id AS text) FROM antahkarana.memories earlier
    WHERE realm = memories.realm AND session IS NOT DISTINCT FROM memories.session
    AND speaker IS NOT DISTINCT FROM memories.speaker AND position < memories.position
    AND occurred_at BETWEEN memories.occurred_at - interval '1 hour' AND memories.occurred_at
    AND coalesce(faded_at, superseded_at, expires_at) IS NULL AND kind != 'document'
    ORDER BY occurred_at DESC, position DESC LIMIT 1)""")
_lead = func.coalesce(SentenceRow.lead, SentenceRow.start)
_MATCHING = Prepared(
    select(
        cast(MemoryRow.id, Text),
        SentenceRow.position,
        SentenceRow.start,
        SentenceRow.stop,
        _lead,
        case((SentenceRow.lead.is_(None), _EARLIER)),
        SentenceRow.person,
        SentenceRow.role,
        SentenceRow.change,
        SentenceRow.gist,
        SentenceRow.keywords,
        func.halfvec_send(SentenceRow.subjects),
        func.halfvec_send(SentenceRow.embedding),
        text(_SIMILARITY),
        func.substr(MemoryRow.text, _lead + 1, SentenceRow.stop - _lead),
        (MemoryRow.origin != Origin.APP) | (MemoryRow.kind == Kind.INSTRUCTION),
        MemoryRow.kind,
        MemoryRow.speaker,
        MemoryRow.provenance,
        SentenceRow.ends,
        MemoryRow.stated_at,
    )
    .select_from(_chosen)
    .join(
        SentenceRow,
        and_(SentenceRow.position == _chosen.c.position, SentenceRow.start == _chosen.c.start),
    )
    .join(MemoryRow, MemoryRow.position == SentenceRow.position)
    .where(IS_CURRENT)
)


def add(
    db: Connection,
    memory: MemoryRow,
    person: str,
    sentences: Sequence[NewSentence],
    *,
    current: bool,
) -> None:
    """Store a memory's sentences. A fact that is there already gains its situations, and takes the
    new subjects if its own were unsure."""
    if sentences:
        owner = {"position": memory.position, "realm": memory.realm, "person": person}
        rows = to_json([sentence._asdict() for sentence in sentences]).decode()
        _ADD.defer(db, owner | {"current": current, "sentences": rows})


def matching(
    db: Connection,
    realm: str,
    person: str | None,
    *,
    needs: HalfVector,
    vector: HalfVector | None = None,
    slope: float = 1.0,
    limit: int = 0,
    changes: int = 0,
    of_memories: Collection[str] = (),
    today: date | None = None,
) -> list[Sentence]:
    """Return a person's instructions, their best `limit` facts, their best `changes` sentences
    that tell of a change, and all the sentences of some memories. With no person, everybody's.

    A fact scores its cosine with `vector` times `slope`, plus its subjects weighed by `needs`.
    The few that score best by their subjects alone come too, so that nothing can bury them.
    A plan whose days are over by `today` is not among the best.
    """
    search = {"vector": vector, "slope": slope, "needs": needs, "limit": limit, "changes": changes}
    whose = {"realm": realm, "person": person, "ids": of_memories, "today": today}
    return fetch_all(db, Sentence, _MATCHING, search | whose)


def set_current(db: Connection, positions: Sequence[int], current: bool) -> None:
    chosen = among(SentenceRow.position, positions)
    db.execute(update(SentenceRow).where(chosen).values(current=current))


def clear(db: Connection, positions: Sequence[int]) -> None:
    db.execute(delete(SentenceRow).where(among(SentenceRow.position, positions)))


def with_wishes(db: Connection, positions: Sequence[int]) -> set[int]:
    """Return those of these memories that give an instruction, or take one back."""
    wishes = select(SentenceRow.position).where(SentenceRow.role != Role.FACT)
    return set(db.scalars(wishes.where(among(SentenceRow.position, positions))))
