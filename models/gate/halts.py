"""Halts, which are kept after they are lifted."""

import hashlib
from datetime import datetime
from uuid import UUID

from sqlalchemy import Connection, Index, bindparam, func, insert, or_, select, text, update
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.normal_form import normal_name
from antahkarana.contracts.tenants import first_part
from antahkarana.models.admin import tenants
from antahkarana.models.admin.tenants import TenantRow
from antahkarana.models.audit import audit
from antahkarana.models.db.base import (
    CreatedAt,
    Id,
    Row,
    Values,
    as_parameters,
    fetch_all,
    fetch_first,
    fetch_one,
)
from antahkarana.models.db.prepared import Prepared


class HaltRow(Row):
    __tablename__ = "halts"
    __table_args__ = (Index("halts_standing", "id", postgresql_where=text("lifted_at IS NULL")),)

    id: Mapped[Id] = mapped_column(primary_key=True)
    realm: Mapped[str | None]
    realm_hash: Mapped[bytes | None] = mapped_column(comment="It still matches after an erase.")
    agent: Mapped[str | None]
    action: Mapped[str | None]
    set_by: Mapped[str]
    reason: Mapped[str | None]
    created_at: Mapped[CreatedAt]
    lifted_at: Mapped[datetime | None]
    lifted_by: Mapped[str | None]
    lift_reason: Mapped[str | None]


ANY_STANDING = "EXISTS (SELECT FROM antahkarana.halts WHERE lifted_at IS NULL)"
_APPLIES = or_(
    HaltRow.realm_hash.is_(None),
    HaltRow.realm_hash == bindparam("exact"),
    HaltRow.realm_hash == bindparam("any_case"),
    (
        (HaltRow.realm_hash == bindparam("tenant_exact"))
        | (HaltRow.realm_hash == bindparam("tenant_any_case"))
    )
    & select(TenantRow.id).filter_by(name=bindparam("tenant")).exists(),
)
_STANDING = Prepared(
    select(HaltRow).where(HaltRow.lifted_at.is_(None), _APPLIES).order_by(HaltRow.id)
)
_GET = select(HaltRow).where(HaltRow.id == bindparam("id"))
_WAKE_RUNS = text("""
    UPDATE antahkarana.runs r SET wake_at = now() WHERE id IN (
        SELECT id FROM antahkarana.runs WHERE wake_at IS NOT NULL AND status = 'deferred'
        AND strpos(reason, :halt) > 0 ORDER BY id FOR UPDATE)
""")


def add(db: Connection, realm: str | None, values: Values, *, exact_realm: bool) -> HaltRow:
    """Store a halt. Unless it is for the `exact_realm`, it matches the realm's name in any case."""
    realm_hash = realm and _hashes(realm)["exact" if exact_realm else "any_case"]
    row = as_parameters(values) | {"realm": realm, "realm_hash": realm_hash}
    halt = fetch_one(db, HaltRow, insert(HaltRow).values(row).returning(HaltRow))
    _log(db, EntryKind.HALT, halt, halt.set_by, halt.reason)
    return halt


def get(db: Connection, halt_id: UUID) -> HaltRow | None:
    return fetch_first(db, HaltRow, _GET, {"id": halt_id})


def is_for_exact_realm(halt: HaltRow) -> bool:
    return bool(halt.realm) and halt.realm_hash == _hashes(halt.realm or "")["exact"]


def standing(db: Connection, realm: str) -> list[HaltRow]:
    """Return the standing halts that apply to a realm, oldest first."""
    return fetch_all(db, HaltRow, _STANDING, _names(realm))


def lift(db: Connection, halt_id: UUID, by: str, reason: str | None) -> HaltRow | None:
    """End a halt, and wake the approved runs that wait for that. None if it doesn't stand."""
    unlifted = update(HaltRow).filter_by(id=halt_id, lifted_at=None)
    lifted = unlifted.values(lifted_at=func.now(), lifted_by=by, lift_reason=reason)
    if halt := fetch_first(db, HaltRow, lifted.returning(HaltRow)):
        _log(db, EntryKind.HALT_LIFTED, halt, by, reason)
        db.execute(_WAKE_RUNS, {"halt": str(halt_id)})
    return halt


def lock_against_lifting(db: Connection) -> None:
    """Keep the halts that stand from being lifted until this transaction ends."""
    db.execute(select(HaltRow.id).filter_by(lifted_at=None).with_for_update(read=True))


def newest(db: Connection, realm: str | None, *, lifted: bool, limit: int) -> list[HaltRow]:
    """Return the newest halts, or with a realm only those that apply to it or within it."""
    rows = select(HaltRow) if lifted else select(HaltRow).filter_by(lifted_at=None)
    if realm:
        rows = rows.where(or_(_APPLIES, *tenants.within(db, HaltRow.realm, realm))).params(
            _names(realm)
        )
    return fetch_all(db, HaltRow, rows.order_by(HaltRow.id.desc()).limit(limit))


def erase(db: Connection, realm: str) -> None:
    db.execute(
        update(HaltRow).filter_by(realm=realm).values(realm="", reason=None, lift_reason=None)
    )


def _log(db: Connection, kind: EntryKind, halt: HaltRow, by: str, reason: str | None) -> None:
    facts = {"halt_id": halt.id, "agent": halt.agent, "action": halt.action}
    audit.add(db, kind, realm=halt.realm, facts=facts, details={"by": by, "reason": reason})


def _names(realm: str) -> dict[str, object]:
    """Return the parameters of `_APPLIES`."""
    tenant = first_part(realm)
    return {
        "tenant": tenant,
        **_hashes(realm),
        **{f"tenant_{k}": v for k, v in _hashes(tenant).items()},
    }


def _hashes(realm: str) -> dict[str, bytes]:
    names = {"exact": realm, "any_case": f"\0{normal_name(realm)}"}
    return {how: hashlib.sha256(name.encode()).digest() for how, name in names.items()}
