"""Focus locks: for a while, a realm attends to one topic."""

from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy import Connection, Index, bindparam, func, insert, select, update
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import CreatedAt, Id, Row, fetch_all, fetch_first, fetch_one
from antahkarana.models.db.prepared import Prepared


class FocusRow(Row):
    __tablename__ = "focuses"
    __table_args__ = (Index(None, "realm", "until"),)

    id: Mapped[Id] = mapped_column(primary_key=True)
    realm: Mapped[str]
    text: Mapped[str]
    embedding: Mapped[bytes | None]
    embedding_refused: Mapped[bool] = mapped_column(server_default="false")
    created_at: Mapped[CreatedAt]
    until: Mapped[datetime]


_CURRENT = Prepared(
    select(FocusRow).filter_by(realm=bindparam("realm")).where(FocusRow.until > func.now())
)


def start(
    db: Connection, realm: str, topic: str, embedding: bytes | None, minutes: float
) -> FocusRow:
    until = func.now() + timedelta(minutes=minutes)
    added = insert(FocusRow).values(realm=realm, text=topic, embedding=embedding, until=until)
    return fetch_one(db, FocusRow, added.returning(FocusRow))


def current(db: Connection, realm: str) -> FocusRow | None:
    return fetch_first(db, FocusRow, _CURRENT, {"realm": realm})


def lock_if_current(db: Connection, focus_id: UUID) -> bool:
    """Whether a focus is in force. If so, nobody can end it before this transaction ends."""
    locked = select(FocusRow.id).filter_by(id=focus_id).with_for_update(read=True)
    return db.scalar(locked.where(FocusRow.until > func.clock_timestamp())) is not None


def end(db: Connection, realm: str) -> None:
    in_force = update(FocusRow).filter_by(realm=realm).where(FocusRow.until > func.now())
    db.execute(in_force.values(until=func.now()))


def newest(db: Connection, realm: str, limit: int, offset: int) -> list[FocusRow]:
    ordered = select(FocusRow).filter_by(realm=realm).order_by(FocusRow.created_at.desc())
    return fetch_all(db, FocusRow, ordered.limit(limit).offset(offset))
