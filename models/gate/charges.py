"""What each allowed action adds to a limit's total.

A charge counts while it is `reserved_until` a later time, and for the limit's window after its
`claimed_at`. The trigger `ledger_charges` copies both from the action's ledger entry whenever that
changes, and clears them if the action failed. So no path through the code can forget to.

A charge holds only hashes and outlives its run, so that erasing one customer frees no room in a
limit that others share.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import (
    CheckConstraint,
    Connection,
    Index,
    Numeric,
    bindparam,
    delete,
    func,
    select,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db import base
from antahkarana.models.db.base import Row, fetch_all, fetch_one
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.runs.runs import RunRow


class ChargeRow(Row):
    __tablename__ = "charges"
    __table_args__ = (
        CheckConstraint("amount >= 0", "charges_not_negative"),
        Index("charges_counted", "meter", "key", text("COALESCE(claimed_at, reserved_until)")),
    )

    run_id: Mapped[UUID] = mapped_column(primary_key=True)
    meter: Mapped[bytes] = mapped_column(primary_key=True, comment="A hash of what is counted.")
    key: Mapped[bytes] = mapped_column(index=True, comment="A hash of the limit's `per`.")
    amount: Mapped[Decimal] = mapped_column(Numeric)
    reserved_until: Mapped[datetime | None]
    claimed_at: Mapped[datetime | None]


class NewCharge(NamedTuple):
    run_id: UUID
    meter: bytes
    key: bytes
    amount: Decimal
    at_once: bool
    """Whether it counts as claimed from now, for an action that needs no claim."""


class Total(NamedTuple):
    used: Decimal
    """The amount that is claimed or reserved."""
    claimed: Decimal


class KeyTotal(NamedTuple):
    used: Decimal
    latest_run_id: UUID


_COUNTED = """
    FROM antahkarana.charges WHERE meter = :meter
    AND coalesce(claimed_at, reserved_until) > statement_timestamp() - :window
    AND (claimed_at IS NOT NULL OR reserved_until > statement_timestamp())"""
_TOTAL = Prepared(f"""
    SELECT coalesce(sum(amount), 0) AS used,
           coalesce(sum(amount) FILTER (WHERE claimed_at IS NOT NULL), 0) AS claimed
    {_COUNTED} AND key = ANY(:keys) AND run_id != :run
""")
# What is reserved is taken to be claimed now.
_ROOM_AT = Prepared(f"""
    SELECT min(leaves_at) FROM (
        SELECT leaves_at, sum(amount) OVER (ORDER BY leaves_at) AS freed FROM (
            SELECT amount, coalesce(claimed_at, statement_timestamp()) + :window AS leaves_at
            {_COUNTED} AND key = ANY(:keys) AND run_id != :run) counted
    ) leaving WHERE freed >= :excess
""")
_OF_RUN = Prepared(select(ChargeRow).filter_by(run_id=bindparam("run")))
_FULLEST = text(f"""
    SELECT sum(amount) AS used, CAST(max(run_id::text) AS uuid) AS latest_run_id
    {_COUNTED} AND (CAST(:key AS bytea) IS NULL OR key = :key)
    AND (CAST(:tenant AS text) IS NULL OR run_id IN (
        SELECT run_id FROM antahkarana.ledger
        WHERE split_part(realm, '/', 1) = :tenant AND action IS NOT NULL))
    GROUP BY key ORDER BY used DESC LIMIT :limit
""")
# The ledger entry, which the next step writes, replaces this first `reserved_until`.
_RESERVE = Write(
    charge="""
    INSERT INTO antahkarana.charges VALUES (:run_id, :meter, :key, :amount,
        now() + interval '1 day', CASE WHEN :at_once THEN now() END)
    ON CONFLICT (run_id, meter) DO UPDATE SET key = excluded.key, amount = excluded.amount,
        reserved_until = excluded.reserved_until,
        claimed_at = coalesce(charges.claimed_at, excluded.claimed_at)
"""
)
_ADD_PAST = text("""
    WITH entry AS (
        SELECT created_at, claimable_until, claimed_at, outcome FROM antahkarana.ledger
        WHERE run_id = :run_id FOR SHARE
    )
    INSERT INTO antahkarana.charges
    SELECT :run_id, :meter, :key, :amount,
        CASE WHEN claimed_at IS NULL THEN claimable_until END,
        CASE WHEN outcome IS DISTINCT FROM 'failure'
             THEN coalesce(claimed_at, CASE WHEN :at_once THEN created_at END) END
    FROM (SELECT * FROM entry UNION ALL
          SELECT allowed_at, allowed_at, claimed_at, outcome FROM antahkarana.past_actions
          WHERE run_id = :run_id AND allowed_at IS NOT NULL) action
    ON CONFLICT DO NOTHING
""")


def lock(db: Connection, totals: Iterable[tuple[bytes, bytes]]) -> None:
    """Lock these totals, each a meter and a key, before reading them in order to add to them."""
    base.lock_all(db, (f"limit:{meter.hex()}:{key.hex()}" for meter, key in totals))


def total(
    db: Connection, meter: bytes, keys: list[bytes], window: timedelta, other_than: UUID
) -> Total:
    parameters = {"meter": meter, "keys": keys, "window": window, "run": other_than}
    return fetch_one(db, Total, _TOTAL, parameters)


def room_at(
    db: Connection,
    meter: bytes,
    keys: list[bytes],
    window: timedelta,
    other_than: UUID,
    excess: Decimal,
) -> datetime | None:
    """When `excess` will have left the window."""
    parameters = {"meter": meter, "keys": keys, "window": window, "run": other_than}
    moment: datetime | None = _ROOM_AT.scalar(db, parameters | {"excess": excess})
    return moment


def fullest(
    db: Connection,
    meter: bytes,
    key: bytes | None,
    tenant: str | None,
    window: timedelta,
    limit: int,
) -> list[KeyTotal]:
    """Return the greatest totals: one key's, those of a tenant's actions, or all."""
    parameters = {"meter": meter, "key": key, "tenant": tenant, "window": window, "limit": limit}
    return fetch_all(db, KeyTotal, _FULLEST, parameters)


def of_run(db: Connection, run_id: UUID) -> list[ChargeRow]:
    return fetch_all(db, ChargeRow, _OF_RUN, {"run": run_id})


def reserve(db: Connection, charges: Iterable[NewCharge]) -> None:
    _RESERVE.defer_each(db, (charge._asdict() for charge in charges))


def add_past(db: Connection, charges: Iterable[NewCharge]) -> None:
    """Store charges for the actions that were allowed before their limit existed."""
    if rows := [charge._asdict() for charge in charges]:
        db.execute(_ADD_PAST, rows)


def drop_before(db: Connection, cutoff: datetime) -> None:
    counted_until = func.coalesce(ChargeRow.claimed_at, ChargeRow.reserved_until)
    # With neither time, the action has failed. It may yet be reported as done, while its run lasts.
    run = select(RunRow.id).where(RunRow.id == ChargeRow.run_id)
    db.execute(delete(ChargeRow).where(func.coalesce(counted_until < cutoff, ~run.exists())))


def erase(db: Connection, key: bytes) -> None:
    """Delete the charges of a realm's or a tenant's own totals. Those of shared ones stay."""
    db.execute(delete(ChargeRow).filter_by(key=key))
