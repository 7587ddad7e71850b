"""Policies and tunings. Each is kept for good, and the newest of each kind is current."""

from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import JSON, Connection, Identity, Text, cast, func, insert, select
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.audit import EntryKind
from antahkarana.models.admin import tenants
from antahkarana.models.audit import audit
from antahkarana.models.db.base import CreatedAt, Row
from antahkarana.models.db.prepared import Prepared


class VersionRow(Row):
    __abstract__ = True

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    document: Mapped[dict[str, Any]] = mapped_column(JSON)
    applied_at: Mapped[CreatedAt]


class PolicyRow(VersionRow):
    __tablename__ = "policies"


class TuningRow(VersionRow):
    __tablename__ = "tunings"


POLICY_ID = "(SELECT max(id) FROM antahkarana.policies)"
TUNING_ID = "(SELECT max(id) FROM antahkarana.tunings)"
_CURRENT = Prepared(f"SELECT {POLICY_ID}, {TUNING_ID}")
_FOR_REALM = Prepared(f"SELECT {POLICY_ID}, {TUNING_ID}, {tenants.settings_id(':realm')}")
_REALM_OF_RUN = "(SELECT realm FROM antahkarana.runs WHERE id = :run)"
_FOR_RUN = Prepared(f"SELECT {POLICY_ID}, {TUNING_ID}, {tenants.settings_id(_REALM_OF_RUN)}")

Versions = tuple[int | None, int | None, int | None]
"""The ids of a policy, a tuning and a tenant's settings."""


def current(db: Connection) -> tuple[int | None, int | None]:
    """The ids of the current policy and tuning."""
    [(policy_id, tuning_id)] = _CURRENT.run(db)
    return policy_id, tuning_id


def current_for(db: Connection, realm: str) -> Versions:
    found: Versions = _FOR_REALM.run(db, {"realm": realm}).fetchall()[0]
    return found


def current_for_run(db: Connection, run_id: UUID) -> Versions:
    found: Versions = _FOR_RUN.run(db, {"run": run_id}).fetchall()[0]
    return found


def policies_since(db: Connection, since: datetime | None) -> list[int]:
    """The current policy's id, and then those of the different policies current since a moment."""
    rows = select(func.max(PolicyRow.id).label("id")).group_by(cast(PolicyRow.document, Text))
    earlier = select(func.coalesce(func.max(PolicyRow.id), 0))
    first = earlier.where(PolicyRow.applied_at <= since) if since else earlier
    recent = rows.where(PolicyRow.id >= first.correlate(None).scalar_subquery())
    return sorted(db.scalars(recent), reverse=True)


def policy_version(db: Connection) -> str:
    """The current policy's own name for its version."""
    version = select(PolicyRow.document["version"].as_string())
    return db.scalar(version.order_by(PolicyRow.id.desc()).limit(1)) or "none"


def add(db: Connection, table: type[VersionRow], document: dict[str, Any]) -> None:
    added = db.scalar(insert(table).values(document=document).returning(table.id))
    if table is PolicyRow:
        facts = {"policy_id": added, "version": document.get("version")}
        audit.add(db, EntryKind.POLICY, facts=facts, details={"document": document})
    else:
        audit.add(db, EntryKind.TUNING, facts={"tuning_id": added}, details={"document": document})


def read(db: Connection, table: type[VersionRow], version: int) -> dict[str, Any]:
    return db.execute(select(table.document).where(table.id == version)).scalar_one()


def newest(db: Connection, table: type[VersionRow], back: int = 0) -> dict[str, Any]:
    """The current document, or one so many before it. Before the first, it is empty."""
    return db.scalar(select(table.document).order_by(table.id.desc()).offset(back).limit(1)) or {}
