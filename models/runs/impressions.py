"""What each layer read (its impulse) and decided (its impression) in a run."""

from base64 import b64encode
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import (
    JSON,
    Connection,
    ForeignKey,
    Select,
    bindparam,
    literal_column,
    select,
    update,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.signals import Impression
from antahkarana.models.db.base import CreatedAt, Row, SmallInt, among, equal_to, fetch_all
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.runs.packing import Stored, pack, unpack
from antahkarana.models.runs.runs import RunRow


class ImpressionRow(Row):
    """The impressions that one transaction made."""

    __tablename__ = "impressions"

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True
    )
    pass_no: Mapped[int] = mapped_column(primary_key=True)
    place: Mapped[SmallInt] = mapped_column(
        primary_key=True, comment="Orders the impressions of a pass."
    )
    impression: Mapped[dict[str, Any] | None] = mapped_column(
        JSON(none_as_null=True), comment="In place of `packed`, before format 0014."
    )
    created_at: Mapped[CreatedAt]
    packed: Mapped[bytes | None]


class NewStep(NamedTuple):
    run_id: UUID
    pass_no: int
    place: int
    impressions: list[Impression]


class StoredImpression(NamedTuple):
    run_id: UUID
    pass_no: int
    created_at: datetime
    impression: Stored


class _Step(NamedTuple):
    run_id: UUID
    pass_no: int
    place: int
    created_at: datetime
    packed: bytes


PACKED = "coalesce(packed, convert_to(CAST(impression AS text), 'UTF8'))"
_STEPS: Select[*tuple[Any, ...]] = select(
    *(ImpressionRow.run_id, ImpressionRow.pass_no, ImpressionRow.place, ImpressionRow.created_at),
    literal_column(PACKED),
)
_OF_RUN = Prepared(
    _STEPS.where(ImpressionRow.run_id == bindparam("run")).order_by(
        ImpressionRow.pass_no, ImpressionRow.place
    )
)
_ADD = Write(
    steps="""
        INSERT INTO antahkarana.impressions (run_id, pass_no, place, packed)
        SELECT CAST(step ->> 0 AS uuid), CAST(step ->> 1 AS int), CAST(step ->> 2 AS int),
            decode(step ->> 3, 'base64')
        FROM jsonb_array_elements(CAST(:steps AS jsonb)) step"""
)


def add(db: Connection, steps: Sequence[NewStep]) -> None:
    """Store impressions. A duplicate fails the transaction, and so undoes its effects too."""
    rows = [
        (*step[:3], b64encode(pack([_as_stored(each) for each in step.impressions])))
        for step in steps
        if step.impressions
    ]
    if rows:
        _ADD.defer(db, {"steps": to_json(rows).decode()})


def of_run(db: Connection, run_id: UUID) -> list[StoredImpression]:
    return _unpacked(fetch_all(db, _Step, _OF_RUN, {"run": run_id}))


def of_runs(db: Connection, run_ids: Sequence[UUID]) -> list[StoredImpression]:
    return _unpacked(_steps_of(db, run_ids))


def of_recent_runs(
    db: Connection, count: int, realm: str | None, layer: str | None = None
) -> list[StoredImpression]:
    """The impressions of the newest runs, newest first."""
    runs = select(RunRow.id, RunRow.seq).where(*equal_to({RunRow.realm: realm}))
    newest = runs.order_by(RunRow.seq.desc()).limit(count).subquery()
    steps = _STEPS.join(newest, newest.c.id == ImpressionRow.run_id).order_by(
        newest.c.seq, ImpressionRow.pass_no, ImpressionRow.place
    )
    every = _unpacked(fetch_all(db, _Step, steps))
    return [each for each in reversed(every) if layer in (None, each.impression["layer"])]


def support_ids(db: Connection, run_id: UUID) -> list[str]:
    """The memories that the run's action rested on, in its last pass."""
    stored = (each.impression for each in reversed(of_run(db, run_id)))
    decisions = (each for each in stored if each["impulse"]["kind"] == "decision_record")
    return next((each["residue"]["support_ids"] for each in decisions), [])


def erase(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Keep the scores, and drop what can name a person: who answered an ask, a memory's provenance,
    and the reasons, which may quote a name from the request."""

    def anonymous(step: list[Stored]) -> list[Stored]:
        kept = [each for each in step if each["layer"] != "viveka" or not each["round"]]
        return [_blanked(each, ("provenance", "reason", "acting_as")) for each in kept]

    _rewrite(db, run_ids, anonymous)


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Drop the words of those who answered these runs' asks."""

    def wordless(step: list[Stored]) -> list[Stored]:
        return [
            _blanked(each, ("reason",)) if each["impulse"]["kind"] == "approval_record" else each
            for each in step
        ]

    _rewrite(db, run_ids, wordless)


def _as_stored(impression: Impression) -> Stored:
    """Its payload and residue are plain JSON already, so they need no second walk."""
    fields = impression.__dict__ | {"impulse": impression.impulse.__dict__}
    if not impression.shadow:
        del fields["shadow"]
    return fields


def _rewrite(
    db: Connection, run_ids: Sequence[UUID], change: Callable[[list[Stored]], list[Stored]]
) -> None:
    for step in _steps_of(db, run_ids):
        before = unpack(step.packed)
        if (after := change(before)) != before:
            row = update(ImpressionRow).filter_by(
                run_id=step.run_id, pass_no=step.pass_no, place=step.place
            )
            db.execute(row.values(packed=pack(after), impression=None))


def _blanked(node: Any, names: Collection[str]) -> Any:
    if isinstance(node, list):
        return [_blanked(child, names) for child in node]
    if not isinstance(node, dict):
        return node
    return {
        name: "" if name in names and isinstance(child, str) else _blanked(child, names)
        for name, child in node.items()
    }


def _steps_of(db: Connection, run_ids: Sequence[UUID]) -> list[_Step]:
    steps = _STEPS.where(among(ImpressionRow.run_id, run_ids))
    return fetch_all(db, _Step, steps.order_by(ImpressionRow.pass_no, ImpressionRow.place))


def _unpacked(steps: Sequence[_Step]) -> list[StoredImpression]:
    return [
        StoredImpression(step.run_id, step.pass_no, step.created_at, impression)
        for step in steps
        for impression in unpack(step.packed)
    ]
