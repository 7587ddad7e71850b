"""API keys and console sessions. Only the hash of a secret is stored."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import (
    Connection,
    ForeignKey,
    String,
    bindparam,
    delete,
    func,
    literal_column,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.access import Key, NewKey
from antahkarana.contracts.audit import EntryKind
from antahkarana.models.admin import tenants
from antahkarana.models.audit import audit
from antahkarana.models.db.base import CreatedAt, Id, Row, fetch_first


class KeyRow(Row):
    __tablename__ = "keys"

    id: Mapped[Id] = mapped_column(primary_key=True)
    name: Mapped[str]
    role: Mapped[str]
    realm: Mapped[str | None]
    hash: Mapped[bytes] = mapped_column(unique=True)
    created_at: Mapped[CreatedAt]
    revoked_at: Mapped[datetime | None]


class SessionRow(Row):
    __tablename__ = "sessions"

    hash: Mapped[bytes] = mapped_column(primary_key=True)
    key_id: Mapped[UUID] = mapped_column(ForeignKey(KeyRow.id, ondelete="CASCADE"))
    until: Mapped[datetime]


_KEYS = select(KeyRow, literal_column(tenants.name_of("keys.realm"), String).label("tenant"))
_LIVE = _KEYS.where(KeyRow.revoked_at.is_(None))
_BY_HASH = _LIVE.where(KeyRow.hash == bindparam("hash"))
_BY_SESSION = _LIVE.join(SessionRow).where(
    SessionRow.hash == bindparam("hash"), SessionRow.until > func.now()
)


def add(db: Connection, key: NewKey, hashed: bytes) -> None:
    added = insert(KeyRow).values(dict(key, hash=hashed)).on_conflict_do_nothing()
    if row := fetch_first(db, KeyRow, added.returning(KeyRow)):
        _log(db, EntryKind.KEY_CREATED, row)


def find(db: Connection, hashed: bytes, *, by_session: bool) -> Key | None:
    row = db.execute(_BY_SESSION if by_session else _BY_HASH, {"hash": hashed}).first()
    return _as_key(row) if row else None


def every(db: Connection) -> list[Key]:
    return list(map(_as_key, db.execute(_KEYS.order_by(KeyRow.id))))


def revoke(db: Connection, key_id: UUID) -> bool:
    """Revoke a key. Return False if there is no such key."""
    revoked = update(KeyRow).filter_by(id=key_id, revoked_at=None).values(revoked_at=func.now())
    if row := fetch_first(db, KeyRow, revoked.returning(KeyRow)):
        _log(db, EntryKind.KEY_REVOKED, row)
    return db.scalar(select(KeyRow.id).filter_by(id=key_id)) is not None


def revoke_all(db: Connection, realm: str) -> None:
    """Revoke the keys that are bound to a realm."""
    for key_id in db.scalars(select(KeyRow.id).filter_by(realm=realm)).all():
        revoke(db, key_id)


def open_session(db: Connection, hashed: bytes, key_id: UUID, length: timedelta) -> None:
    db.execute(delete(SessionRow).where(SessionRow.until < func.now()))
    db.execute(insert(SessionRow).values(hash=hashed, key_id=key_id, until=func.now() + length))


def close_session(db: Connection, hashed: bytes) -> None:
    db.execute(delete(SessionRow).filter_by(hash=hashed))


def _as_key(row: Any) -> Key:
    return Key.model_validate(row._asdict() | {"id": str(row.id)}, extra="ignore")


def _log(db: Connection, kind: EntryKind, key: KeyRow) -> None:
    facts = {"key_id": key.id, "role": key.role}
    audit.add(db, kind, realm=key.realm, facts=facts, details={"name": key.name})
