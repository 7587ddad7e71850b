"""What tools returned. A row is never changed, so a run records what it read by id."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import JSON, Connection, Identity, Index, delete, func, select, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.history import NewObservation
from antahkarana.models.db.base import BigInt, CreatedAt, Row, fetch_all, fetch_first
from antahkarana.models.gate.selecting import Reach, Wanted, newest_sql, reached_by
from antahkarana.models.runs.runs import RunRow


class ObservationRow(Row):
    __tablename__ = "observations"
    __table_args__ = (
        Index(None, "realm", "session", "id"),
        Index(None, "realm", "id"),
        Index(
            "observations_once",
            "realm",
            "idempotency_key",
            unique=True,
            postgresql_where=text("idempotency_key IS NOT NULL"),
        ),
    )

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    realm: Mapped[str]
    session: Mapped[str] = mapped_column(comment="Empty if it has none.")
    name: Mapped[str]
    provenance: Mapped[str]
    source_kind: Mapped[str]
    idempotency_key: Mapped[str | None]
    created_at: Mapped[CreatedAt] = mapped_column(index=True)
    size: Mapped[int] = mapped_column(comment="Of the arguments and the result, in bytes.")
    arguments: Mapped[dict[str, Any]] = mapped_column(JSON)
    result: Mapped[Any] = mapped_column(JSON, nullable=False)


class SeenRow(NamedTuple):
    id: int
    bytes_so_far: int
    """The size of this row and the newer ones. Past the limit, its JSON is left out."""
    name: str
    args: dict[str, Any]
    result: Any
    at: datetime
    provenance: str


_ADD = insert(ObservationRow).on_conflict_do_nothing()
_SEEN = """
    SELECT id, name, arguments AS args, result, created_at AS at, provenance
    FROM antahkarana.observations
    WHERE realm = :realm AND session = :session AND created_at <= :until"""


def add(db: Connection, observation: NewObservation) -> None:
    row = observation.model_dump(exclude={"source"}) | {
        "session": observation.session or "",
        "provenance": observation.source.provenance,
        "source_kind": observation.source.kind,
        "size": len(to_json([observation.arguments, observation.result])),
    }
    db.execute(_ADD, row)


def by_key(db: Connection, realm: str, key: str) -> ObservationRow | None:
    return fetch_first(
        db, ObservationRow, select(ObservationRow).filter_by(realm=realm, idempotency_key=key)
    )


def seen(
    db: Connection, realm: str, session: str | None, until: datetime, wanted: Wanted
) -> list[SeenRow]:
    """A session's observations, newest first."""
    query, parameters = newest_sql([_SEEN], "id DESC", wanted, "at, provenance")
    parameters |= {"realm": realm, "session": session or "", "until": until}
    return fetch_all(db, SeenRow, text(query), parameters)


def drop_before(db: Connection, cutoff: datetime, needed: Collection[Reach], limit: int) -> int:
    """Delete old observations that no rule can read.

    A rule with no time bound can read one for as long as its session has a run.
    """
    columns = (ObservationRow.name, ObservationRow.created_at)
    in_span = reached_by([reach for reach in needed if reach[1]], *columns)
    runs = select(RunRow.id).where(
        RunRow.realm == ObservationRow.realm,
        func.coalesce(RunRow.session, "") == ObservationRow.session,
        RunRow.created_at >= cutoff,
    )
    in_use = reached_by(needed, *columns) & runs.exists()
    old = select(ObservationRow.id).where(ObservationRow.created_at < cutoff, ~in_span, ~in_use)
    gone = delete(ObservationRow).where(ObservationRow.id.in_(old.limit(limit).correlate(None)))
    return db.execute(gone).rowcount
