"""Facts as subject, predicate and object. Each belongs to a memory that says it in a sentence."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, Index, Text, cast, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped

from antahkarana.contracts.memory import Triplet
from antahkarana.models.db.base import Row, Values, among, equal_to, fetch_all
from antahkarana.models.memory import memory_filters
from antahkarana.models.memory.memories import MemoryPosition, MemoryRow


class TripletRow(Row):
    __tablename__ = "triplets"
    __table_args__ = (Index(None, "realm", "subject"), Index(None, "realm", "object"))

    position: Mapped[MemoryPosition]
    realm: Mapped[str]
    subject: Mapped[str]
    predicate: Mapped[str]
    object: Mapped[str]


def add(db: Connection, triplet: TripletRow) -> None:
    db.execute(insert(TripletRow).on_conflict_do_nothing(), asdict(triplet))


def sharing_an_entity(db: Connection, triplet: TripletRow, limit: int) -> list[int]:
    """The positions of the realm's newest triplets that name this one's subject or object."""
    entities = [triplet.subject, triplet.object]
    others = select(TripletRow.position).where(
        TripletRow.realm == triplet.realm,
        TripletRow.position != triplet.position,
        TripletRow.subject.in_(entities) | TripletRow.object.in_(entities),
    )
    return list(db.scalars(others.order_by(TripletRow.position.desc()).limit(limit)))


def by_position(db: Connection, positions: Sequence[int]) -> list[TripletRow]:
    return fetch_all(
        db, TripletRow, select(TripletRow).where(among(TripletRow.position, positions))
    )


def current(db: Connection, filters: Values, limit: int, offset: int) -> list[Triplet]:
    parts = select(TripletRow.subject, TripletRow.predicate, TripletRow.object)
    rows = parts.add_columns(cast(MemoryRow.id, Text).label("memory_id")).join(MemoryRow)
    page = rows.where(memory_filters.IS_CURRENT, *equal_to(filters)).order_by(TripletRow.position)
    return [Triplet(**row) for row in db.execute(page.limit(limit).offset(offset)).mappings()]
