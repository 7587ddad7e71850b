"""Limits: whether there is room for an action, and the reservation of that room."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import digest
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.models.gate import charges
from antahkarana.models.gate.charges import NewCharge
from antahkarana.policy.rulebook import Charge


class Usage(Frozen, frozen=True):
    """A total, without the action that is being judged. It is recorded with the run."""

    used: Decimal
    room_at: datetime | None = None
    """If there is no room now, when there will be."""


def lock(db: Connection, *actions: tuple[Policy, Iterable[Charge]]) -> None:
    """Lock the totals of these actions' charges. A limit in shadow mode takes no lock."""
    enforced = (
        charge
        for policy, wanted in actions
        for charge in wanted
        if policy.mode_of(charge.limit.settings.mode) is Mode.ENFORCE
    )
    charges.lock(db, ((charge.limit.meter, charge.key) for charge in enforced))


def read_usage(
    db: Connection, run_id: UUID, charge: Charge, *, claimed_only: bool = False
) -> Usage:
    keys = [charge.key, charge.spelt_key]
    which = (charge.limit.meter, keys, charge.limit.settings.duration, run_id)
    total = charges.total(db, *which)
    used = total.claimed if claimed_only else total.used
    excess = _excess(charge, used)
    return Usage(used=used, room_at=charges.room_at(db, *which, excess) if excess > 0 else None)


def usage_of(charge: Charge, counted: Iterable[tuple[datetime, Decimal]], now: datetime) -> Usage:
    """Work out a total from the times and amounts of earlier actions, with no database."""
    window = charge.limit.settings.duration
    recent = sorted((at, amount) for at, amount in counted if now - window < at <= now)
    used = left = sum((amount for _, amount in recent), Decimal(0))
    room_at = None
    for at, amount in recent:
        if _excess(charge, left) > 0:
            left -= amount
            room_at = at + window
    return Usage(used=used, room_at=room_at)


def objections(wanted: Iterable[Charge], usage: Mapping[str, Usage]) -> Iterator[Objection]:
    """Object to each charge that has no room. One whose limit is not in `usage` has its room."""
    for charge in wanted:
        limit = charge.limit.settings
        if limit.id in usage and _excess(charge, usage[limit.id].used) > 0:
            yield Objection(
                layer=LayerID.VIVEKA,
                hold=Hold(limit.otherwise),
                rule=limit.id,
                reason=_reason(charge, usage[limit.id]),
                basis=_basis(charge),
                mode=limit.mode,
            )


def reserve(db: Connection, run_id: UUID, wanted: Iterable[Charge], *, at_once: bool) -> None:
    charges.reserve(
        db, (NewCharge(run_id, c.limit.meter, c.key, c.amount, at_once) for c in wanted)
    )


def usage_at_claim(
    db: Connection, run_id: UUID, wanted: Iterable[Charge], *, same_policy: bool
) -> dict[str, Usage]:
    """The totals that a claim must check again.

    Room that was reserved under the current policy is the run's own. After a change of policy,
    those that were reserved get what is left in the order in which they claim.
    """
    reserved = {(row.meter, row.key, row.amount) for row in charges.of_run(db, run_id)}
    usage = {}
    for charge in wanted:
        limit = charge.limit.settings
        is_reserved = (charge.limit.meter, charge.key, charge.amount) in reserved
        if not (is_reserved and same_policy):
            usage[limit.id] = read_usage(db, run_id, charge, claimed_only=is_reserved)
    return usage


def _basis(charge: Charge) -> str:
    """Hash what a yes covers: the limit, and any amount and key that could change afterwards."""
    limit = charge.limit
    terms: list[object] = [limit.meter.hex(), float(charge.maximum), limit.settings.window]
    if any(path[0] in ("facts", "seen", "done", "now") for path in limit.reads.paths):
        terms += [charge.key.hex(), float(charge.amount)]
    return digest(terms).hex()


def _excess(charge: Charge, used: Decimal) -> Decimal:
    return used + charge.amount - charge.maximum


def _reason(charge: Charge, usage: Usage) -> str:
    """Word a limit's objection. It reaches the user, so it tells nothing of other realms."""
    limit = charge.limit.settings
    maximum = charge.maximum
    used = f"{usage.used.normalize():f} is used" if limit.is_per_realm else "it has too little room"
    state = f"The limit {limit.id!r} is {maximum.normalize():f} in {limit.window}, and {used}."
    if charge.amount > maximum:
        return f"{state} This action alone is over the limit, so there will never be room for it."
    if usage.room_at is None or not limit.is_per_realm:  # None in a replay with a lower maximum
        return state
    room_at = (usage.room_at + timedelta(seconds=1)).astimezone(UTC)
    return f"{state} There will be room for this action at {room_at:%Y-%m-%d %H:%M:%S} UTC."
