"""One holder at a time for a high-stakes action with the same arguments, however spelt."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy import (
    Connection,
    ForeignKey,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db import base
from antahkarana.models.db.base import Row
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.runs.runs import RunRow


class ReservationRow(Row):
    __tablename__ = "reservations"

    realm: Mapped[str] = mapped_column(primary_key=True)
    likeness: Mapped[bytes] = mapped_column(primary_key=True)
    run_id: Mapped[UUID] = mapped_column(ForeignKey(RunRow.id, ondelete="CASCADE"), index=True)
    until: Mapped[datetime]


DUPLICATE_WINDOW = timedelta(days=1)

_RESERVE = Write(
    reserved="""
    INSERT INTO antahkarana.reservations AS held VALUES (:realm, :likeness, :run, :until)
    ON CONFLICT (realm, likeness) DO UPDATE SET run_id = excluded.run_id, until = excluded.until
    WHERE held.until <= now()
"""
)


_HOLD = Write(held="UPDATE antahkarana.reservations SET until = :until WHERE run_id = :run")
_RELEASE = Write(
    released="DELETE FROM antahkarana.reservations WHERE run_id = ANY(CAST(:runs AS uuid[]))"
)
_DUPLICATE = Prepared("""
    (SELECT run_id FROM antahkarana.ledger
     WHERE realm = :realm AND likeness = :likeness AND action IS NOT NULL AND run_id != :run
     AND CASE WHEN claimed_at IS NULL THEN claimable_until > clock_timestamp()
         ELSE claimed_at > now() - :window AND outcome IS DISTINCT FROM 'failure' END
     ORDER BY claimable_until DESC LIMIT 1)
    UNION ALL SELECT run_id FROM antahkarana.reservations
    WHERE realm = :realm AND likeness = :likeness AND run_id != :run AND until > now()
""")


def find_duplicate(db: Connection, run_id: UUID, realm: str, likeness: bytes) -> UUID | None:
    """The latest run that did this action within a day or may claim it, or else has reserved it."""
    other: UUID | None = _DUPLICATE.scalar(
        db,
        {"realm": realm, "likeness": likeness, "run": run_id, "window": DUPLICATE_WINDOW},
    )
    return other


def reserve(db: Connection, run_id: UUID, realm: str, likeness: bytes, until: datetime) -> None:
    """Reserve an action, unless it is reserved already."""
    _RESERVE.defer(db, {"realm": realm, "likeness": likeness, "run": run_id, "until": until})


def lock(db: Connection, realm: str, likeness: bytes) -> None:
    """Lock an action, so that its duplicate checks, early answers and claims take turns."""
    lock_all(db, [(realm, likeness)])


def lock_all(db: Connection, actions: Iterable[tuple[str, bytes]]) -> None:
    base.lock_all(db, (f"reservation:{likeness.hex()}:{realm}" for realm, likeness in actions))


def hold_until(db: Connection, run_id: UUID, until: datetime) -> None:
    _HOLD.defer(db, {"run": run_id, "until": until})


def release(db: Connection, *run_ids: UUID) -> None:
    _RELEASE.defer(db, {"runs": list(run_ids)})
