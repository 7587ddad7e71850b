"""A run's state, and apart from it the one row that holds the user's words."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Float,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    Uuid,
    bindparam,
    delete,
    false,
    func,
    select,
    text,
    update,
)

from antahkarana.contracts.names import MOVING, Status
from antahkarana.contracts.request import Request
from antahkarana.models.base import Record, metadata, moment, new_id, stamp

table = Table(
    "runs",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("seq", BigInteger, Identity(), nullable=False),
    Column("realm", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("session", Text),
    Column("priority", Float, nullable=False),
    Column("idempotency_key", Text),
    Column("digest", LargeBinary, comment="Of the request, to tell a retry from a reused key."),
    Column("inline", Boolean, nullable=False),
    Column("alone", Boolean, nullable=False, comment="Too slow to share a message."),
    Column("advised", Boolean, nullable=False, comment="It goes to the advice worker."),
    Column("compact", Boolean, nullable=False, comment="It takes the pipeline's six layers."),
    Column("status", Text, nullable=False),
    Column("pass_no", Integer, nullable=False, server_default="1"),
    Column("done", SmallInteger, nullable=False, server_default="0", comment="A bit a group."),
    Column("resends", SmallInteger, nullable=False, server_default="0"),
    Column("attempts", SmallInteger, nullable=False, server_default="0"),
    Column("policy_id", Integer),
    Column("tuning_id", Integer),
    Column("held_by", Text),
    Column("reason", Text),
    Column("strategy", Text),
    Column("confidence", Float),
    Column("flagged", Boolean, nullable=False, server_default=false()),
    Column("correct", Boolean, comment="The app's feedback on the answer."),
    stamp("created_at"),
    stamp("queued_at"),
    stamp("touched_at"),
    moment("expires_at", nullable=False),
    moment("wake_at"),
    moment("erased_at"),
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
    Index("runs_flagged", "seq", postgresql_where=text("flagged")),
)

contents = Table(
    "contents",
    metadata,
    Column("run_id", ForeignKey(table.c.id, ondelete="CASCADE"), primary_key=True),
    Column("text", Text, nullable=False),
    Column("request", JSON, nullable=False, comment="All but the text. JSON keeps it as sent."),
    Column("fresh_facts", JSON(none_as_null=True), comment="From the last claim that gave any."),
    Column("advice", JSON(none_as_null=True), comment="A model's words, by prompt."),
    Column("embedding", LargeBinary),
    Column("memory_id", Uuid, comment="The memory that the text became, or repeated."),
    Index("contents_memory", "memory_id", postgresql_where=text("memory_id IS NOT NULL")),
)

_ADD = text("""
    WITH run AS (
        INSERT INTO antahkarana.runs (id, realm, agent, session, priority, idempotency_key, digest,
                                      inline, alone, advised, compact, status, expires_at)
        VALUES (:id, :realm, :agent, :session, :priority, :idempotency_key, :digest,
                :inline, :alone, :advised, :compact, 'queued', now() + :ttl)
        ON CONFLICT (realm, idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING
        RETURNING id, realm, priority, queued_at, status
    ), content AS (
        INSERT INTO antahkarana.contents (run_id, text, request)
        SELECT id, :text, CAST(:request AS json) FROM run
    )
    SELECT * FROM run
""")
_GET = select(table).where(table.c.id == bindparam("id"))
_CHANGE = update(table).where(table.c.id == bindparam("run"))
_CHANGE_CONTENT = update(contents).where(contents.c.run_id == bindparam("run"))


def add(db: Connection, request: Request, **state: object) -> Record | None:
    """Store a run. None means that its realm has used the idempotency key."""
    rest = request.model_dump_json(exclude={"text"}, exclude_defaults=True)
    made = {"id": new_id(), "ttl": timedelta(seconds=request.ttl), "request": rest}
    return db.execute(_ADD, vars(request) | made | state).first()


def get(db: Connection, run_id: UUID, *, lock: bool = False) -> Record | None:
    return db.execute(_GET.with_for_update() if lock else _GET, {"id": run_id}).first()


def by_key(db: Connection, realm: str, key: str) -> Record | None:
    return db.execute(select(table).filter_by(realm=realm, idempotency_key=key)).first()


def change(db: Connection, run_id: UUID, **values: object) -> None:
    db.execute(_CHANGE, {"run": run_id, **values})


def change_content(db: Connection, run_id: UUID, **values: object) -> None:
    db.execute(_CHANGE_CONTENT, {"run": run_id, **values})


def recent(db: Connection, limit: int, *, before: UUID | None = None, **equal: Any) -> list[Record]:
    """The newest runs whose columns have the given values, with the start of their text."""
    newest = (
        select(
            table,
            func.left(contents.c.text, 200).label("text"),
            contents.c.request["action"]["name"].as_string().label("action"),
        )
        .outerjoin(contents)
        .where(*(table.c[name] == value for name, value in equal.items() if value is not None))
        .order_by(table.c.seq.desc())
    )
    if before:
        mark = select(table.c.seq).filter_by(id=before).correlate(None)
        newest = newest.where(table.c.seq < mark.scalar_subquery())
    return list(db.execute(newest.limit(limit)))


def acquaintances(db: Connection, agent: str, realm: str) -> list[Record]:
    """Who spoke to an agent or delegated to it, in the realm's last thousand runs."""
    return list(
        db.execute(
            text("""
                SELECT name, relation, count(*) AS runs, max(created_at) AS last_seen
                FROM (SELECT id, agent, created_at FROM antahkarana.runs
                      WHERE realm = :realm ORDER BY seq DESC LIMIT 1000) r
                JOIN antahkarana.contents ON run_id = id,
                LATERAL (VALUES (request ->> 'speaker', 'speaker'),
                                (request ->> 'on_behalf_of', 'delegator')) who (name, relation)
                WHERE agent = :agent AND name IS NOT NULL
                GROUP BY name, relation ORDER BY runs DESC, name LIMIT 100
            """),
            {"agent": agent, "realm": realm},
        )
    )


def of_realm(realm: str) -> ColumnElement[bool]:
    return table.c.realm == realm


def of_memories(memory_ids: Sequence[UUID]) -> ColumnElement[bool]:
    return table.c.id.in_(select(contents.c.run_id).where(contents.c.memory_id.in_(memory_ids)))


def blank(db: Connection, which: ColumnElement[bool], limit: int | None = None) -> list[UUID]:
    """Cancel the runs that are still open, and delete the words of them all."""
    c = table.c
    chosen = select(c.id).where(which, c.erased_at.is_(None)).order_by(c.id).limit(limit)
    ids = list(db.scalars(chosen.with_for_update()))
    still_open = c.status.in_(MOVING) | c.wake_at.is_not(None)
    cancelled = {"status": Status.DISCARDED, "held_by": None, "reason": "It was erased."}
    db.execute(update(table).where(c.id.in_(ids), still_open).values(cancelled))
    db.execute(
        update(table).where(c.id.in_(ids)).values(erased_at=func.now(), wake_at=None, digest=None)
    )
    db.execute(delete(contents).where(contents.c.run_id.in_(ids)))
    return ids


def disown(db: Connection, realm: str) -> None:
    """Take the realm's name off its blanked runs, since a name can be personal too."""
    blanked = update(table).where(table.c.realm == realm, table.c.erased_at.is_not(None))
    db.execute(blanked.values(realm="", reason=None, session=None, idempotency_key=None))
