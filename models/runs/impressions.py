"""What each layer read (its impulse) and decided (its impression) in a run."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    ForeignKey,
    Text,
    cast,
    delete,
    func,
    select,
    text,
    update,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.signals import Impression
from antahkarana.models.db.base import CreatedAt, Row, SmallInt, among, equal_to, fetch_all
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.runs.runs import RunRow


class ImpressionRow(Row):
    __tablename__ = "impressions"

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True
    )
    pass_no: Mapped[int] = mapped_column(primary_key=True)
    layer: Mapped[str] = mapped_column(primary_key=True)
    round: Mapped[SmallInt] = mapped_column(primary_key=True)
    place: Mapped[SmallInt] = mapped_column(comment="Orders the impressions of a pass.")
    impression: Mapped[dict[str, Any]] = mapped_column(JSON)
    created_at: Mapped[CreatedAt]


class NewImpression(NamedTuple):
    run_id: UUID
    pass_no: int
    place: int
    impression: Impression


_ADD = Prepared("""
    INSERT INTO antahkarana.impressions (run_id, pass_no, place, impression, layer, round)
    SELECT *, impression ->> 'layer', (impression ->> 'round')::int
    FROM json_to_recordset(CAST(:rows AS json))
    AS new (run_id uuid, pass_no int, place int, impression json)
""")


def add(db: Connection, rows: Sequence[NewImpression]) -> None:
    """Store impressions. A duplicate fails the transaction, and so undoes its effects too."""
    _ADD.run(db, {"rows": to_json([row._asdict() for row in rows]).decode()})


def of_run(db: Connection, run_id: UUID) -> list[ImpressionRow]:
    rows = select(ImpressionRow).filter_by(run_id=run_id)
    return fetch_all(db, ImpressionRow, rows.order_by(ImpressionRow.pass_no, ImpressionRow.place))


def of_recent_runs(
    db: Connection, count: int, realm: str | None, layer: str | None = None
) -> list[ImpressionRow]:
    """The impressions of the newest runs, newest first."""
    runs = select(RunRow.id, RunRow.seq).where(*equal_to({RunRow.realm: realm}))
    newest = runs.order_by(RunRow.seq.desc()).limit(count).subquery()
    rows = (
        select(ImpressionRow)
        .join(newest, newest.c.id == ImpressionRow.run_id)
        .where(*equal_to({ImpressionRow.layer: layer}))
        .order_by(newest.c.seq.desc(), ImpressionRow.pass_no.desc(), ImpressionRow.place.desc())
    )
    return fetch_all(db, ImpressionRow, rows)


def support_ids(db: Connection, run_id: UUID) -> list[str]:
    """The memories that the run's action rested on, in its last pass."""
    latest = text("""
        SELECT impression -> 'residue' -> 'support_ids' FROM antahkarana.impressions
        WHERE run_id = :run AND impression -> 'impulse' ->> 'kind' = 'decision_record'
        ORDER BY pass_no DESC, place DESC LIMIT 1
    """)
    return db.scalar(latest, {"run": run_id}) or []


def erase(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Keep the scores, and drop what can name a person: who answered an ask, a memory's provenance,
    and the reasons, which may quote a name from the request."""
    chosen = among(ImpressionRow.run_id, run_ids)
    db.execute(
        delete(ImpressionRow).where(
            chosen, ImpressionRow.layer == "viveka", ImpressionRow.round > 0
        )
    )
    _blank_fields(db, chosen, "provenance|reason|acting_as")


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Drop the words of those who answered these runs' asks."""
    kind = ImpressionRow.impression["impulse"]["kind"].as_string()
    _blank_fields(db, among(ImpressionRow.run_id, run_ids) & (kind == "approval_record"), "reason")


def _blank_fields(db: Connection, chosen: ColumnElement[bool], names: str) -> None:
    string_field = rf'"({names})": *"(?:[^"\\]|\\.)*"'
    blanked = func.regexp_replace(
        cast(ImpressionRow.impression, Text), string_field, r'"\1":""', "g"
    )
    db.execute(update(ImpressionRow).where(chosen).values(impression=cast(blanked, JSON)))
