"""The item store's tables. Items are not memories: no cycle merges or fades them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from pgvector import HalfVector
from pgvector.sqlalchemy import HALFVEC
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    ForeignKey,
    Identity,
    Index,
    Text,
    UniqueConstraint,
    case,
    delete,
    func,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY, insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.store import ItemKey, PutItem
from antahkarana.models.db.base import BigInt, CreatedAt, Row, among, fetch_all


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


class Passage(NamedTuple):
    text: str
    vector: HalfVector | None


class WaitingPassage(NamedTuple):
    id: int
    text: str


IS_LIVE = StoreItemRow.expires_at.is_(None) | (StoreItemRow.expires_at > func.now())
_IS_WAITING = StorePassageRow.embedding.is_(None) & ~StorePassageRow.embedding_refused

_ADD_PASSAGE = text("""
    INSERT INTO antahkarana.store_passages (item_id, text, embedding)
    VALUES (:item_id, :text, CAST(:vector AS halfvec))
""")
_FILL_PASSAGE = text("""
    UPDATE antahkarana.store_passages SET embedding = CAST(:vector AS halfvec)
    WHERE id = (SELECT id FROM antahkarana.store_passages WHERE id = :id FOR UPDATE SKIP LOCKED)
""")


def has_key(scope: str, item: ItemKey) -> ColumnElement[bool]:
    return (
        (StoreItemRow.scope == scope)
        & (StoreItemRow.namespace == list(item.namespace))
        & (StoreItemRow.key == item.key)
    )


def put(db: Connection, scope: str, item: PutItem, passages: Sequence[Passage]) -> None:
    """Add or replace an item. One that takes the place of an expired item counts as new."""
    content = {
        "realm": item.realm,
        "value": item.value,
        "ttl": item.ttl,
        "expires_at": None if item.ttl is None else func.now() + item.ttl,
        "updated_at": func.now(),
    }
    added = insert(StoreItemRow).values(
        scope=scope, namespace=list(item.namespace), key=item.key, **content
    )
    stored = added.on_conflict_do_update(
        index_elements=["scope", "namespace", "key"],
        set_={name: added.excluded[name] for name in content}
        | {"created_at": case((IS_LIVE, StoreItemRow.created_at), else_=func.now())},
    )
    item_id = db.scalar(stored.returning(StoreItemRow.id))
    db.execute(delete(StorePassageRow).filter_by(item_id=item_id))
    if passages:
        db.execute(_ADD_PASSAGE, [{"item_id": item_id, **row._asdict()} for row in passages])


def remove(db: Connection, scope: str, item: ItemKey) -> None:
    db.execute(delete(StoreItemRow).where(has_key(scope, item)))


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
