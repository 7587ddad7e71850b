"""Each layer's turn at a run: the impulse that it got and the impression that it left."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Integer,
    SmallInteger,
    Table,
    Text,
    delete,
    select,
    text,
)

from antahkarana.models import runs
from antahkarana.models.base import Record, metadata, stamp

table = Table(
    "impressions",
    metadata,
    Column("run_id", ForeignKey(runs.table.c.id, ondelete="CASCADE"), primary_key=True),
    Column("pass_no", Integer, primary_key=True),
    Column("layer", Text, primary_key=True),
    Column("round", SmallInteger, primary_key=True),
    Column("place", SmallInteger, nullable=False, comment="Orders the impressions of a pass."),
    Column("impression", JSON, nullable=False),
    stamp("created_at"),
)

_ADD = text("""
    INSERT INTO antahkarana.impressions (run_id, pass_no, layer, round, place, impression)
    SELECT * FROM json_to_recordset(CAST(:rows AS json))
    AS given (run_id uuid, pass_no int, layer text, round int, place int, impression json)
""")


def add(db: Connection, rows: str) -> None:
    """Store a JSON array of rows. A key that is taken fails the transaction, effects and all."""
    db.execute(_ADD, {"rows": rows})


def of_run(db: Connection, run_id: UUID) -> Sequence[Record]:
    every = select(table).filter_by(run_id=run_id).order_by(table.c.pass_no, table.c.place)
    return db.execute(every).all()


def of_recent_runs(db: Connection, count: int, realm: str | None, **equal: Any) -> Sequence[Record]:
    """The impressions of the newest runs, newest first."""
    newest = (
        select(runs.table.c.id, runs.table.c.seq).order_by(runs.table.c.seq.desc()).limit(count)
    )
    chosen = (newest.where(runs.of_realm(realm)) if realm else newest).subquery()
    found = select(table).filter_by(**equal).join(chosen, chosen.c.id == table.c.run_id)
    order = (chosen.c.seq.desc(), table.c.pass_no.desc(), table.c.place.desc())
    return db.execute(found.order_by(*order)).all()


def erase(db: Connection, realm: str) -> None:
    """Delete the one kind of impression that names a person: who answered an ask."""
    of_realm = table.c.run_id.in_(select(runs.table.c.id).where(runs.of_realm(realm)))
    db.execute(delete(table).where(of_realm, table.c.layer == "viveka", table.c.round > 0))
