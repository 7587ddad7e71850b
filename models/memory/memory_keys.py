"""A key's values over time: each ends when the next one begins."""

from datetime import datetime

from sqlalchemy import (
    Connection,
    func,
    select,
    update,
)

from antahkarana.models.db.base import fetch_all
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.memory_filters import spanning


def successor_time(db: Connection, realm: str, key: str, after: datetime) -> datetime | None:
    earliest = select(func.min(MemoryRow.occurred_at)).filter_by(realm=realm, key=key)
    return db.scalar(earliest.where(MemoryRow.occurred_at > after))


def supersede(db: Connection, realm: str, key: str, at: datetime) -> list[int]:
    """End, at a moment, the key's memory that was current then. Returns its position."""
    ended = update(MemoryRow).filter_by(realm=realm, key=key).where(*spanning(at))
    return list(db.scalars(ended.values(superseded_at=at).returning(MemoryRow.position)))


def postpone_end(db: Connection, realm: str, key: str, was: datetime, to: datetime | None) -> None:
    ending = update(MemoryRow).filter_by(realm=realm, key=key, superseded_at=was)
    db.execute(ending.where(MemoryRow.occurred_at < was).values(superseded_at=to))


def history(db: Connection, realm: str, key: str, limit: int = 100) -> list[MemoryRow]:
    ordered = select(MemoryRow).order_by(MemoryRow.occurred_at.desc(), MemoryRow.id.desc())
    return fetch_all(db, MemoryRow, ordered.filter_by(realm=realm, key=key).limit(limit))
