"""A run's state, and apart from it the one row that holds the user's words."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    ForeignKey,
    Identity,
    Index,
    bindparam,
    delete,
    false,
    func,
    select,
    text,
    update,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.request import Request
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import (
    BigInt,
    CreatedAt,
    Id,
    Row,
    SmallInt,
    Values,
    among,
    as_parameters,
    fetch_all,
    fetch_first,
)
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.runs.progress import QUEUED_RUN, QueuedRun

_IS_STOPPED = "status NOT IN ('queued', 'running', 'completed')"


class RunRow(Row):
    __tablename__ = "runs"
    __table_args__ = (
        Index(None, "seq", unique=True),
        Index(None, "realm", "seq"),
        Index(
            "runs_idempotency",
            "realm",
            "idempotency_key",
            unique=True,
            postgresql_where=text("idempotency_key IS NOT NULL"),
        ),
        Index("runs_queued", "seq", postgresql_where=text("status = 'queued'")),
        Index("runs_running", "seq", postgresql_where=text("status = 'running'")),
        Index(
            "runs_in_session",
            "realm",
            "session",
            "status",
            "seq",
            postgresql_where=text("status IN ('queued', 'running') AND session IS NOT NULL"),
        ),
        Index("runs_sleeping", "wake_at", postgresql_where=text("wake_at IS NOT NULL")),
        Index(
            "runs_refuted",
            "realm",
            "refuted_memory_id",
            postgresql_where=text("refuted_memory_id IS NOT NULL"),
        ),
        Index("runs_stopped", "status", "seq", postgresql_where=text(_IS_STOPPED)),
        Index("runs_of_tenant", text(tenants.FIRST_PART), "seq"),
        Index(
            "runs_held_of_tenant",
            text(tenants.FIRST_PART),
            "id",
            postgresql_where=text("wake_at IS NOT NULL"),
        ),
        Index("runs_flagged", "seq", postgresql_where=text("flagged")),
        Index("runs_joined", "seq", postgresql_where=text("joined")),
        Index(
            "runs_also_realms",
            "also_realms",
            postgresql_using="gin",
            postgresql_where=text("also_realms IS NOT NULL"),
        ),
    )

    id: Mapped[Id] = mapped_column(primary_key=True)
    seq: Mapped[BigInt] = mapped_column(Identity())
    realm: Mapped[str]
    agent: Mapped[str]
    session: Mapped[str | None]
    priority: Mapped[float]
    idempotency_key: Mapped[str | None]
    digest: Mapped[bytes | None] = mapped_column(
        comment="Of the request, to tell a retry from a reused key."
    )
    inline: Mapped[bool]
    alone: Mapped[bool] = mapped_column(comment="Too slow to share a message.")
    advised: Mapped[bool] = mapped_column(comment="It goes to the advice worker.")
    compact: Mapped[bool] = mapped_column(comment="It takes the pipeline's six layers.")
    status: Mapped[str]
    pass_no: Mapped[int] = mapped_column(server_default="1")
    done: Mapped[SmallInt] = mapped_column(server_default="0", comment="A bit a group.")
    resends: Mapped[SmallInt] = mapped_column(server_default="0")
    attempts: Mapped[SmallInt] = mapped_column(server_default="0")
    policy_id: Mapped[int | None]
    tuning_id: Mapped[int | None]
    held_by: Mapped[str | None]
    reason: Mapped[str | None]
    strategy: Mapped[str | None]
    confidence: Mapped[float | None]
    flagged: Mapped[bool] = mapped_column(server_default=false())
    correct: Mapped[bool | None] = mapped_column(comment="The app's feedback on the answer.")
    refuted_memory_id: Mapped[UUID | None] = mapped_column(
        comment="The memory behind an answer that was wrong."
    )
    created_at: Mapped[CreatedAt]
    queued_at: Mapped[CreatedAt]
    touched_at: Mapped[CreatedAt]
    progressed_at: Mapped[datetime | None]
    expires_at: Mapped[datetime]
    wake_at: Mapped[datetime | None]
    erased_at: Mapped[datetime | None]
    traceparent: Mapped[str | None] = mapped_column(comment="The W3C context of its trace.")
    joined: Mapped[bool] = mapped_column(
        server_default=false(), comment="Stored in an app's transaction, and not yet seen by Prana."
    )
    also_realms: Mapped[list[str] | None]
    tenant_id: Mapped[BigInt | None] = mapped_column(comment="The settings of its latest pass.")


class ContentRow(Row):
    __tablename__ = "contents"
    __table_args__ = (
        Index("contents_memory", "memory_id", postgresql_where=text("memory_id IS NOT NULL")),
        Index(
            "contents_search",
            text("antahkarana.trigrams(text)"),
            postgresql_using="gin",
            postgresql_with={"gin_pending_list_limit": 256},  # in KB, so that no insert waits long
        ),
    )

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True
    )
    text: Mapped[str]
    request: Mapped[dict[str, Any]] = mapped_column(
        JSON, comment="All but the text. JSON keeps it as sent."
    )
    fresh_facts: Mapped[dict[str, Any] | None] = mapped_column(
        JSON(none_as_null=True), comment="From the last claim that gave any."
    )
    advice: Mapped[dict[str, str] | None] = mapped_column(
        JSON(none_as_null=True), comment="A model's words, by prompt."
    )
    original_arguments: Mapped[dict[str, Any] | None] = mapped_column(
        JSON(none_as_null=True), comment="Before an approver's first edit."
    )
    memory_id: Mapped[UUID | None] = mapped_column(
        comment="The memory that the text became, or repeated."
    )


class RunEmbeddingRow(Row):
    """A message's embedding. It is kept until the run ends, and again once its answer is wrong."""

    __tablename__ = "run_embeddings"

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(ContentRow.run_id, ondelete="CASCADE"), primary_key=True
    )
    embedding: Mapped[bytes]
    in_context: Mapped[bytes | None] = mapped_column(
        comment="With the turns before it, for a search of documents."
    )


class Contact(NamedTuple):
    name: str
    relation: str
    runs: int
    last_seen: datetime


class RefutedAnswer(NamedTuple):
    refuted_memory_id: UUID
    text: str
    embedding: bytes | None


GIVEN = """realm, agent, session, priority, idempotency_key, digest, inline, alone, advised,
    compact, traceparent, joined, also_realms"""
GIVEN_VALUES = re.sub(r"\w+", r":\g<0>", GIVEN).replace(
    ":also_realms", "CAST(:also_realms AS text[])"
)
UNLESS_RETRIED = "ON CONFLICT (realm, idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING"
ADD_CONTENT = """INSERT INTO antahkarana.contents (run_id, text, request)
    SELECT id, :text, CAST(:request AS json)"""
# An app's transaction may be old, and `now()` is when it began.
ADD = f"""
    WITH run AS (
        INSERT INTO antahkarana.runs ({GIVEN}, status, created_at, queued_at, expires_at)
        SELECT {GIVEN_VALUES}, 'queued', at, at, at + make_interval(secs => :ttl)
        FROM (SELECT CASE WHEN :joined THEN statement_timestamp() ELSE now() END) clock (at)
        {UNLESS_RETRIED} RETURNING id, seq, realm, priority, queued_at, inline
    ), content AS ({ADD_CONTENT} FROM run)"""
_ADD = Prepared(f"{ADD} SELECT {QUEUED_RUN} FROM run r")
_REFUTED = Prepared("""
    SELECT r.refuted_memory_id, left(c.text, 2000) AS text, e.embedding
    FROM antahkarana.runs r JOIN antahkarana.contents c ON c.run_id = r.id
    LEFT JOIN antahkarana.run_embeddings e ON e.run_id = r.id
    WHERE r.realm = :realm AND r.refuted_memory_id = ANY(:memories)
""")
_by_id = select(RunRow).where(RunRow.id == bindparam("id"))
_GET = Prepared(_by_id)
_GET_LOCKED = Prepared(_by_id.with_for_update())
_CHANGE = update(RunRow).where(RunRow.id == bindparam("run"))
_CHANGE_CONTENT = Write(content=update(ContentRow).where(ContentRow.run_id == bindparam("run")))


_EXPIRE = Write(expiry="UPDATE antahkarana.runs SET expires_at = :moment WHERE id = :run")
_KEEP_EMBEDDING = Write(
    embedded="""
        INSERT INTO antahkarana.run_embeddings VALUES (:run, :embedding, :in_context)
        ON CONFLICT (run_id)
        DO UPDATE SET embedding = excluded.embedding, in_context = excluded.in_context"""
)
_DROP_EMBEDDINGS = Write(
    unembedded="DELETE FROM antahkarana.run_embeddings WHERE run_id = ANY(CAST(:runs AS uuid[]))"
)


def add(db: Connection, request: Request, values: Values) -> QueuedRun | None:
    """Store a run. None means that its realm has used the idempotency key."""
    return fetch_first(db, QueuedRun, _ADD, parameters_to_add(request, values))


def parameters_to_add(request: Request, values: Values) -> dict[str, object]:
    rest = request.model_dump_json(exclude={"text", "also_realms"}, exclude_defaults=True)
    own = {"request": rest, "joined": False, "also_realms": list(request.also_realms) or None}
    return vars(request) | own | as_parameters(values)


def get(db: Connection, run_id: UUID, *, lock: bool = False) -> RunRow | None:
    return fetch_first(db, RunRow, _GET_LOCKED if lock else _GET, {"id": run_id})


def by_key(db: Connection, realm: str, key: str) -> RunRow | None:
    return fetch_first(db, RunRow, select(RunRow).filter_by(realm=realm, idempotency_key=key))


def change(db: Connection, run_id: UUID, values: Values) -> None:
    db.execute(_CHANGE, as_parameters(values) | {"run": run_id})


def expire_at(db: Connection, run_id: UUID, moment: datetime) -> None:
    _EXPIRE.defer(db, {"run": run_id, "moment": moment})


def get_content(db: Connection, run_id: UUID) -> ContentRow | None:
    return fetch_first(db, ContentRow, select(ContentRow).filter_by(run_id=run_id))


def change_content(db: Connection, run_id: UUID, values: Values) -> None:
    _CHANGE_CONTENT.defer(db, as_parameters(values) | {"run": run_id})


def keep_embedding(
    db: Connection, run_id: UUID, embedding: bytes, in_context: bytes | None = None
) -> None:
    _KEEP_EMBEDDING.defer(db, {"run": run_id, "embedding": embedding, "in_context": in_context})


def drop_embeddings(db: Connection, run_ids: Sequence[UUID]) -> None:
    if run_ids:
        _DROP_EMBEDDINGS.defer(db, {"runs": list(run_ids)})


def contacts(db: Connection, agent: str, realm: str) -> list[Contact]:
    """Who spoke to an agent or delegated to it, in the realm's last thousand runs."""
    query = text("""
        SELECT name, relation, count(*) AS runs, max(created_at) AS last_seen
        FROM (SELECT id, agent, created_at FROM antahkarana.runs
              WHERE realm = :realm ORDER BY seq DESC LIMIT 1000) r
        JOIN antahkarana.contents ON run_id = id,
        LATERAL (VALUES (request ->> 'speaker', 'speaker'),
                        (request ->> 'on_behalf_of', 'delegator')) who (name, relation)
        WHERE agent = :agent AND name IS NOT NULL
        GROUP BY name, relation ORDER BY runs DESC, name LIMIT 100
    """)
    return fetch_all(db, Contact, query, {"agent": agent, "realm": realm})


def refuted_answers(db: Connection, realm: str, memory_ids: Sequence[UUID]) -> list[RefutedAnswer]:
    """The realm's questions to which one of these memories was a wrong answer."""
    return fetch_all(db, RefutedAnswer, _REFUTED, {"realm": realm, "memories": list(memory_ids)})


def lock_realm_against_erase(db: Connection, realm: str) -> bool:
    """Whether a realm has a run that isn't erased. If so, an erase waits for this transaction."""
    unerased = select(RunRow.id).filter_by(realm=realm, erased_at=None).limit(1)
    return db.scalar(unerased.with_for_update(read=True, key_share=True)) is not None


def of_realm(realm: str) -> ColumnElement[bool]:
    return RunRow.realm == realm


def with_ids(ids: Sequence[UUID]) -> ColumnElement[bool]:
    return among(RunRow.id, ids)


def lock_matching(db: Connection, which: ColumnElement[bool], limit: int | None) -> list[UUID]:
    chosen = select(RunRow.id).where(which).order_by(RunRow.id).limit(limit)
    return list(db.scalars(chosen.with_for_update()))


def blank(db: Connection, ids: Sequence[UUID]) -> None:
    """Delete the words of runs that have ended."""
    unerased = update(RunRow).where(among(RunRow.id, ids), RunRow.erased_at.is_(None))
    reason = func.regexp_replace(RunRow.reason, "( rejected it|^It was withdrawn): .*", r"\1.")
    db.execute(
        unerased.values(erased_at=func.now(), digest=None, refuted_memory_id=None, reason=reason)
    )
    db.execute(delete(ContentRow).where(among(ContentRow.run_id, ids)))


def disown(db: Connection, ids: Sequence[UUID]) -> None:
    """Take the realm's name off blanked runs, since a name can be personal too."""
    blanked = update(RunRow).where(among(RunRow.id, ids))
    db.execute(
        blanked.values(
            realm="",
            reason=None,
            session=None,
            idempotency_key=None,
            also_realms=None,
            tenant_id=None,
        )
    )
