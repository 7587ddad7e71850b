"""The item store's tables. Items are not memories: no cycle merges or fades them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from pgvector import HalfVector
from pgvector.sqlalchemy import HALFVEC
from pydantic_core import to_json
from sqlalchemy import (
    JSON,
    Connection,
    ForeignKey,
    Identity,
    Index,
    Text,
    UniqueConstraint,
    delete,
    func,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.store import Change, ItemKey, PutItem
from antahkarana.models.db.base import BigInt, CreatedAt, Row, among, fetch_all
from antahkarana.models.db.prepared import Prepared


class StoreItemRow(Row):
    __tablename__ = "store_items"
    __table_args__ = (
        UniqueConstraint("scope", "namespace", "key"),
        Index(None, "expires_at", postgresql_where=text("expires_at IS NOT NULL")),
    )

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    scope: Mapped[str] = mapped_column(
        comment="The realm that its store is confined to. Empty if the store has many."
    )
    namespace: Mapped[list[str]] = mapped_column(ARRAY(Text(collation="C")))
    key: Mapped[str]
    realm: Mapped[str] = mapped_column(index=True)
    value: Mapped[dict[str, Any]] = mapped_column(JSON)  # JSONB would reorder keys
    ttl: Mapped[timedelta | None]
    expires_at: Mapped[datetime | None]
    created_at: Mapped[CreatedAt]
    updated_at: Mapped[CreatedAt]


class StorePassageRow(Row):
    """A passage of an item, with its text so that another model can embed it. A put gives the
    passages new ids, so a vector that comes late can't be given to other words."""

    __tablename__ = "store_passages"
    __table_args__ = (
        Index("store_passages_waiting", "id", postgresql_where=text("embedding IS NULL")),
    )

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    item_id: Mapped[BigInt] = mapped_column(
        ForeignKey(StoreItemRow.id, ondelete="CASCADE"), index=True
    )
    text: Mapped[str]
    embedding: Mapped[list[float] | None] = mapped_column(HALFVEC())
    embedding_refused: Mapped[bool] = mapped_column(server_default="false")


class StoredItem(NamedTuple):
    id: int
    updated_at: datetime


class Passage(NamedTuple):
    item_id: int
    text: str
    vector: HalfVector | None


class WaitingPassage(NamedTuple):
    id: int
    text: str


IS_LIVE = StoreItemRow.expires_at.is_(None) | (StoreItemRow.expires_at > func.now())
_IS_WAITING = StorePassageRow.embedding.is_(None) & ~StorePassageRow.embedding_refused

_PUT = Prepared("""
    INSERT INTO antahkarana.store_items AS item
        (scope, namespace, key, realm, value, ttl, expires_at)
    SELECT :scope, namespace, key, realm, CAST(value AS json),
        make_interval(secs => seconds), now() + make_interval(secs => seconds)
    FROM json_to_recordset(CAST(:items AS json))
        AS given (namespace text[], key text, realm text, value text, seconds float8)
    ON CONFLICT (scope, namespace, key) DO UPDATE SET
        realm = excluded.realm, value = excluded.value, ttl = excluded.ttl,
        expires_at = excluded.expires_at, updated_at = now(),
        created_at = CASE WHEN item.expires_at <= now() THEN now() ELSE item.created_at END
    RETURNING id, updated_at
""")
_REMOVE = Prepared("""
    WITH removed AS (DELETE FROM antahkarana.store_items WHERE id = ANY(ARRAY(
        SELECT item.id
        FROM json_to_recordset(CAST(:keys AS json)) AS given (namespace text[], key text),
        LATERAL (
            SELECT id FROM antahkarana.store_items
            WHERE scope = :scope AND namespace = given.namespace AND key = given.key FOR UPDATE
        ) item
    )))
    SELECT now()
""")
_DROP_PASSAGES = Prepared(
    "DELETE FROM antahkarana.store_passages WHERE item_id = ANY(CAST(:ids AS bigint[]))"
)
_ADD_PASSAGE = text("""
    INSERT INTO antahkarana.store_passages (item_id, text, embedding)
    VALUES (:item_id, :text, CAST(:vector AS halfvec))
""")
_FILL_PASSAGE = text("""
    UPDATE antahkarana.store_passages SET embedding = CAST(:vector AS halfvec)
    WHERE id = (SELECT id FROM antahkarana.store_passages WHERE id = :id FOR UPDATE SKIP LOCKED)
""")


def put(db: Connection, scope: str, changes: Sequence[Change]) -> list[StoredItem]:
    """Add or replace items and drop their passages. They are locked and returned in order.

    One that takes the place of an expired item counts as new. An item to delete is stored empty,
    so that it is locked in its turn: `remove` it afterwards.
    """
    rows = [
        {"namespace": change.namespace, "key": change.key}
        | (_content(change) if isinstance(change, PutItem) else {"realm": "", "value": "{}"})
        for change in changes
    ]
    stored = fetch_all(db, StoredItem, _PUT, {"scope": scope, "items": to_json(rows).decode()})
    _DROP_PASSAGES.run(db, {"ids": [item.id for item in stored]})
    return stored


def _content(item: PutItem) -> dict[str, object]:
    seconds = None if item.ttl is None else item.ttl.total_seconds()
    return {"realm": item.realm, "value": to_json(item.value).decode(), "seconds": seconds}


def add_passages(db: Connection, passages: Sequence[Passage]) -> None:
    if passages:
        db.execute(_ADD_PASSAGE, [passage._asdict() for passage in passages])


def remove(db: Connection, scope: str, items: Sequence[ItemKey]) -> datetime:
    """Delete items, locking them in the order given. Returns the transaction's time."""
    now: datetime = _REMOVE.scalar(db, {"scope": scope, "keys": keys_as_json(items)})
    return now


def keys_as_json(items: Sequence[ItemKey]) -> str:
    return to_json([{"namespace": item.namespace, "key": item.key} for item in items]).decode()


def refresh(db: Connection, ids: Sequence[int]) -> None:
    """Restart these items' TTL. A locked one is being written or refreshed by someone else."""
    free = select(StoreItemRow.id).where(among(StoreItemRow.id, ids), IS_LIVE)
    locked = StoreItemRow.id.in_(free.with_for_update(skip_locked=True))
    db.execute(update(StoreItemRow).where(locked).values(expires_at=func.now() + StoreItemRow.ttl))


def drop_expired(db: Connection, now: datetime, limit: int) -> int:
    expired = select(StoreItemRow.id).where(StoreItemRow.expires_at <= now).limit(limit)
    locked = StoreItemRow.id.in_(expired.with_for_update(skip_locked=True))
    return db.execute(delete(StoreItemRow).where(locked)).rowcount


def erase(db: Connection, realm: str) -> None:
    """Delete a realm's items, locking them in a batch's order so that the two can't deadlock."""
    order = (StoreItemRow.namespace, StoreItemRow.key.collate("C"))
    items = select(StoreItemRow.id).filter_by(realm=realm).order_by(*order).with_for_update()
    db.execute(delete(StoreItemRow).where(StoreItemRow.id.in_(items)))


def count_waiting(db: Connection) -> int:
    waiting = select(func.count()).where(_IS_WAITING)
    return db.execute(waiting).scalar_one()


def waiting_passages(db: Connection, limit: int) -> list[WaitingPassage]:
    waiting = select(StorePassageRow.id, StorePassageRow.text).where(_IS_WAITING)
    return fetch_all(db, WaitingPassage, waiting.order_by(StorePassageRow.id).limit(limit))


def fill_passage(db: Connection, passage_id: int, vector: HalfVector) -> None:
    """Store a passage's vector. A locked passage is being deleted, and is left alone."""
    db.execute(_FILL_PASSAGE, {"id": passage_id, "vector": vector})
