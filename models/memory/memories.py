"""The memories themselves. `search_index` and `search` hold what finds them."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from enum import IntFlag
from typing import Annotated, Any
from uuid import UUID

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Connection,
    ForeignKey,
    Index,
    any_,
    bindparam,
    case,
    delete,
    false,
    func,
    insert,
    select,
    text,
    tuple_,
    update,
)
from sqlalchemy import Sequence as DatabaseSequence
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.memory import Form, Kind, Origin, Visibility
from antahkarana.models.db.base import (
    BigInt,
    CreatedAt,
    Id,
    Row,
    SmallInt,
    Values,
    among,
    as_parameters,
    equal_to,
    fetch_all,
    fetch_first,
    fetch_one,
    id_array,
    integer_array,
)
from antahkarana.models.db.prepared import Prepared

POSITIONS_PER_SESSION_BLOCK = 4096
"""A session's memories take consecutive positions, in blocks of this many. So the memories said
just before and after one are at the positions beside it."""

UNREAD = -1
"""The `reader` of a memory whose sentences wait for the embedder."""


class PendingJob(IntFlag):
    """What a cycle has yet to do with a memory. Its bit is cleared with the work's commit."""

    PATTERN = 1
    MERGE = 2
    THEME = 4
    CONSOLIDATE = 8
    COMPRESS = 16


session_blocks = DatabaseSequence("threads", metadata=Row.metadata)


class MemoryRow(Row):
    __tablename__ = "memories"
    __table_args__ = (
        Index(
            "memories_pending_jobs", "realm", "position", postgresql_where=text("pending_jobs != 0")
        ),
        Index(None, "realm", "position"),
        Index(None, "reader"),
        Index(
            "memories_once",
            "realm",
            "wording",
            "digest",
            unique=True,
            postgresql_where=text("superseded_at IS NULL"),
        ),
        Index(None, "realm", "wording"),
        Index("memories_pinned", "realm", postgresql_where=text("pinned")),
        Index(None, "realm", "occurred_at"),
        Index(
            "memories_sessions",
            "realm",
            "session",
            "position",
            postgresql_where=text("session IS NOT NULL"),
        ),
        Index(
            "memories_keys", "realm", "key", "occurred_at", postgresql_where=text("key IS NOT NULL")
        ),
    )

    id: Mapped[Id] = mapped_column(primary_key=True)
    position: Mapped[BigInt] = mapped_column(unique=True)
    realm: Mapped[str]
    kind: Mapped[str]
    origin: Mapped[str]
    speaker: Mapped[str | None]
    session: Mapped[str | None]
    occurred_at: Mapped[datetime]
    created_at: Mapped[CreatedAt]
    stated_at: Mapped[datetime]
    superseded_at: Mapped[datetime | None]
    used_at: Mapped[CreatedAt]
    faded_at: Mapped[datetime | None]
    pending_jobs: Mapped[SmallInt]
    traits: Mapped[bytes]
    names: Mapped[list[int]] = mapped_column(comment="Hashes, as in the postings.")
    theme: Mapped[SmallInt | None]
    provenance: Mapped[str]
    tags: Mapped[list[str]]
    belief_mean: Mapped[float]
    observations: Mapped[int]
    refutations: Mapped[int] = mapped_column(server_default="0")
    key: Mapped[str | None]
    visibility: Mapped[str]
    shared_with: Mapped[list[str]]
    wording: Mapped[bytes] = mapped_column(comment="A hash of the text alone.")
    digest: Mapped[bytes] = mapped_column(comment="A hash of the rest that was given.")
    source: Mapped[dict[str, Any]] = mapped_column(JSONB)
    user_metadata: Mapped[dict[str, Any]] = mapped_column("metadata", JSONB, key="user_metadata")
    text: Mapped[str]
    short_form: Mapped[str | None]
    pinned: Mapped[bool] = mapped_column(server_default=false())
    form: Mapped[str] = mapped_column(server_default=Form.STATEMENT.value)
    lasting: Mapped[bool] = mapped_column(server_default=false())
    """It never fades: it reads as a lasting fact, or the app imported or corrected it."""
    revised_at: Mapped[datetime | None]
    """When `update` gave it its present text."""
    reader: Mapped[SmallInt] = mapped_column(
        server_default="0", comment="The version of the rules that read its text."
    )
    outline: Mapped[list[Any] | None] = mapped_column(
        JSON(none_as_null=True), comment="Its sentences, and what else quoting needs."
    )
    labelled: Mapped[bool] = mapped_column(
        server_default=false(), comment="Whether a language model has read it."
    )
    utc_offset: Mapped[SmallInt | None] = mapped_column(
        server_default="0", comment="The speaker's, in minutes. Null if its day is not known."
    )
    expires_at: Mapped[datetime | None]

    @property
    def said_at(self) -> datetime:
        """`occurred_at` by the speaker's clock."""
        minutes = self.utc_offset
        return (
            self.occurred_at.astimezone(timezone(timedelta(minutes=minutes)))
            if minutes
            else self.occurred_at
        )


MemoryPosition = Annotated[
    int,
    mapped_column(BigInteger, ForeignKey(MemoryRow.position, ondelete="CASCADE"), primary_key=True),
]
"""A column that refers to a memory, in a row that is deleted with it."""


IS_PIECE = MemoryRow.kind == Kind.DOCUMENT.value
NOW = func.statement_timestamp()
FADED_AT = func.coalesce(
    MemoryRow.faded_at, case((MemoryRow.expires_at <= NOW, MemoryRow.expires_at))
)
"""A memory fades when it expires, whether or not a night has yet taken it out of the index."""
HAS_NOT_ENDED = MemoryRow.superseded_at.is_(None) | MemoryRow.key.is_not(None) & (
    MemoryRow.superseded_at > NOW
)

_BY_ID = Prepared(select(MemoryRow).where(MemoryRow.id == any_(id_array("ids"))), carries=True)
_BY_POSITION = Prepared(
    select(MemoryRow).where(MemoryRow.position == any_(integer_array("positions")))
)
_SAME_WORDS = (
    select(MemoryRow)
    .filter_by(realm=bindparam("realm"), wording=bindparam("wording"))
    .order_by(MemoryRow.superseded_at.desc().nulls_first())
    .limit(1)
)
_SAME_WORDS_SESSION_FIRST = Prepared(
    _SAME_WORDS.order_by(None)
    .order_by(
        MemoryRow.session.is_distinct_from(bindparam("session")),
        MemoryRow.superseded_at.desc().nulls_first(),
        MemoryRow.position.desc(),
    )
    .where(~IS_PIECE)
    .limit(50)
)
_SAME_WRITE = Prepared(
    _SAME_WORDS.filter_by(digest=bindparam("digest")).where(
        HAS_NOT_ENDED | bindparam("dated", type_=Boolean)
    )
)
_NEXT_POSITION = text(f"""(
    SELECT CASE WHEN (last + 1) % {POSITIONS_PER_SESSION_BLOCK} < {POSITIONS_PER_SESSION_BLOCK - 8}
           THEN last + 1 ELSE nextval('antahkarana.threads') * {POSITIONS_PER_SESSION_BLOCK} END
    FROM (SELECT max(position) AS last FROM antahkarana.memories
          WHERE realm = :in_realm AND session = :in_session) before
)""")
_ADD = Prepared(insert(MemoryRow).values(position=_NEXT_POSITION).returning(MemoryRow))
_CHANGE = update(MemoryRow).where(MemoryRow.id == bindparam("memory")).returning(MemoryRow)
_STORED_WRITES = Prepared("""
    SELECT m.* FROM unnest(CAST(:realms AS text[]), CAST(:wordings AS bytea[]),
                           CAST(:digests AS bytea[])) wanted (realm, wording, digest),
    LATERAL (SELECT realm, wording, digest, superseded_at IS NULL FROM antahkarana.memories
             WHERE (realm, wording, digest) = (wanted.realm, wanted.wording, wanted.digest)
             ORDER BY superseded_at DESC NULLS FIRST LIMIT 1) m
""")


def add(db: Connection, values: Values) -> MemoryRow:
    """It takes the next position in its session."""
    place = {"in_realm": values[MemoryRow.realm], "in_session": values[MemoryRow.session]}
    return fetch_one(db, MemoryRow, _ADD, as_parameters(values) | place)


def by_id(db: Connection, ids: Sequence[UUID | str]) -> dict[str, MemoryRow]:
    rows = fetch_all(db, MemoryRow, _BY_ID, {"ids": ids}) if ids else []
    return {str(row.id): row for row in rows}


def get(db: Connection, memory_id: UUID | str) -> MemoryRow | None:
    return by_id(db, [memory_id]).get(str(memory_id))


def any_shared(db: Connection, realm: str, memory_id: UUID | None, key: str | None) -> bool:
    """Whether another realm can read this memory, this key's latest value, or else any memory."""
    wanted = equal_to({MemoryRow.realm: realm, MemoryRow.id: memory_id, MemoryRow.key: key})
    shared = select(MemoryRow.id).where(*wanted, MemoryRow.visibility != Visibility.PRIVATE)
    return bool(
        db.scalar(select((shared.filter_by(superseded_at=None) if key else shared).exists()))
    )


def by_position(db: Connection, positions: Sequence[int]) -> list[MemoryRow]:
    return (
        fetch_all(db, MemoryRow, _BY_POSITION, {"positions": list(positions)}) if positions else []
    )


def symbols_of(db: Connection, realm: str, folder: str) -> set[UUID]:
    """The ids of the symbols that were indexed from a folder."""
    symbols = select(MemoryRow.id).filter_by(realm=realm, kind="symbol")
    return set(db.scalars(symbols.where(MemoryRow.user_metadata.contains({"folder": folder}))))


def with_wording(
    db: Connection, realm: str, wording: bytes, session: str | None
) -> list[MemoryRow]:
    """The realm's memories with the same words: this session's first, then current before old."""
    parameters = {"realm": realm, "wording": wording, "session": session}
    return fetch_all(db, MemoryRow, _SAME_WORDS_SESSION_FIRST, parameters)


def last_said_by_user(db: Connection, realm: str, session: str | None) -> MemoryRow | None:
    """The statement that a chat's user last made, or made again."""
    said = select(MemoryRow).filter_by(realm=realm, session=session)
    by_user = said.where(
        MemoryRow.origin.in_((Origin.RUN, Origin.PROPOSAL)),
        MemoryRow.form != Form.FILLER,
        MemoryRow.speaker.is_distinct_from("assistant"),
    )
    return fetch_first(db, MemoryRow, by_user.order_by(MemoryRow.stated_at.desc()).limit(1))


def from_same_write(
    db: Connection, realm: str, wording: bytes, digest: bytes, *, dated: bool
) -> MemoryRow | None:
    """The memory that the same write made before. An undated write ignores superseded ones."""
    parameters = {"realm": realm, "wording": wording, "digest": digest, "dated": dated}
    return fetch_first(db, MemoryRow, _SAME_WRITE, parameters)


def stored_writes(
    db: Connection, identities: Sequence[tuple[str, bytes, bytes]]
) -> dict[tuple[str, bytes, bytes], bool]:
    """Which of these realms, wordings and digests are stored, and whether each is still current."""
    names = ("realms", "wordings", "digests")
    arrays = {name: [identity[n] for identity in identities] for n, name in enumerate(names)}
    return {
        (realm, wording, digest): current
        for realm, wording, digest, current in _STORED_WRITES.run(db, arrays)
    }


def in_order(
    db: Connection, realm: str | None, after: MemoryRow | None, limit: int
) -> list[MemoryRow]:
    """A page of all that there is, by realm, with each session's memories in their order."""
    order = (MemoryRow.realm, MemoryRow.position)
    page = select(MemoryRow).where(*equal_to({MemoryRow.realm: realm}))
    if after:
        page = page.where(tuple_(*order) > (after.realm, after.position))
    return fetch_all(db, MemoryRow, page.order_by(*order).limit(limit))


def change(db: Connection, memory_id: UUID, values: Values) -> MemoryRow:
    return fetch_one(db, MemoryRow, _CHANGE, as_parameters(values) | {"memory": memory_id})


def ids_of_realm(db: Connection, realm: str, limit: int) -> list[UUID]:
    return list(db.scalars(select(MemoryRow.id).filter_by(realm=realm).limit(limit)))


def remove(db: Connection, ids: Sequence[UUID]) -> list[MemoryRow]:
    return fetch_all(
        db, MemoryRow, delete(MemoryRow).where(among(MemoryRow.id, ids)).returning(MemoryRow)
    )
