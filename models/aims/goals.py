"""The goals that a realm's actions are measured against."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import Connection, Index, bindparam, insert, select, update
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import (
    CreatedAt,
    Id,
    Row,
    among,
    equal_to,
    fetch_all,
    fetch_first,
    fetch_one,
)
from antahkarana.models.db.prepared import Prepared

ACTIVE = "active"


class GoalRow(Row):
    __tablename__ = "goals"
    __table_args__ = (Index(None, "realm", "status"),)

    id: Mapped[Id] = mapped_column(primary_key=True)
    realm: Mapped[str]
    text: Mapped[str]
    embedding: Mapped[bytes | None]
    embedding_refused: Mapped[bool] = mapped_column(server_default="false")
    status: Mapped[str]
    created_at: Mapped[CreatedAt]


_ACTIVE = Prepared(
    select(GoalRow).filter_by(realm=bindparam("realm"), status=ACTIVE).order_by(GoalRow.id)
)


def add(db: Connection, realm: str, text: str, embedding: bytes | None) -> GoalRow:
    added = insert(GoalRow).values(realm=realm, text=text, embedding=embedding, status=ACTIVE)
    return fetch_one(db, GoalRow, added.returning(GoalRow))


def active(db: Connection, realm: str) -> list[GoalRow]:
    return fetch_all(db, GoalRow, _ACTIVE, {"realm": realm})


def get(db: Connection, goal_id: UUID) -> GoalRow | None:
    return fetch_first(db, GoalRow, select(GoalRow).filter_by(id=goal_id))


def close(db: Connection, goal_id: UUID, status: str, realm: str | None) -> GoalRow | None:
    goal = update(GoalRow).where(*equal_to({GoalRow.id: goal_id, GoalRow.realm: realm}))
    return fetch_first(db, GoalRow, goal.values(status=status).returning(GoalRow))


def texts(db: Connection, ids: Sequence[str]) -> list[str]:
    rows = db.execute(select(GoalRow.id, GoalRow.text).where(among(GoalRow.id, map(UUID, ids))))
    by_id = {str(goal_id): text for goal_id, text in rows}
    return [by_id[goal_id] for goal_id in ids if goal_id in by_id]


def newest(db: Connection, realm: str, limit: int, offset: int) -> list[GoalRow]:
    ordered = select(GoalRow).filter_by(realm=realm).order_by(GoalRow.id.desc())
    return fetch_all(db, GoalRow, ordered.limit(limit).offset(offset))
