"""Tenants. Each change adds a row, so that a run can name the settings that it used.

A realm belongs to the tenant whose name is the realm's first part, if one has been declared.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Identity,
    Index,
    SQLColumnExpression,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
    text,
)
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.tenants import first_part
from antahkarana.models.db.base import BigInt, CreatedAt, Row, fetch_all, fetch_first, fetch_one
from antahkarana.models.db.prepared import Prepared

FIRST_PART = "split_part(realm, '/'::text, 1)"
"""As an index's expression."""


class TenantRow(Row):
    __tablename__ = "tenants"
    __table_args__ = (Index(None, "name", "id"),)

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    name: Mapped[str]
    params: Mapped[dict[str, Any]] = mapped_column(JSON)
    approvers: Mapped[dict[str, list[str]]] = mapped_column(JSON)
    changed_by: Mapped[str]
    changed_at: Mapped[CreatedAt]


def settings_id(realm: str) -> str:
    """Return the SQL for the id of a realm's tenant's current row, given that for the realm."""
    return f"(SELECT max(id) FROM antahkarana.tenants WHERE name = split_part({realm}, '/', 1))"


def name_of(realm: str) -> str:
    """The same for the tenant's name, which is null if the realm has none."""
    return (
        f"(SELECT name FROM antahkarana.tenants WHERE name = split_part({realm}, '/', 1) LIMIT 1)"
    )


def owner_of(realm: str) -> str:
    """The same for the tenant's name, or else the realm's own."""
    return f"coalesce({name_of(realm)}, {realm})"


_CURRENT = Prepared(
    select(TenantRow).filter_by(name=bindparam("name")).order_by(TenantRow.id.desc()).limit(1)
)
_BY_ID = Prepared(select(TenantRow).filter_by(id=bindparam("id")))
_VALUES = text("""
    SELECT key, CAST(CAST(value AS text) AS json), array_agg(name ORDER BY name) FROM (
        SELECT DISTINCT ON (name) * FROM antahkarana.tenants
        WHERE changed_at >= coalesce(CAST(:since AS timestamptz), '-infinity')
        ORDER BY name, id DESC
    ) latest, jsonb_each(CAST(params AS jsonb)) GROUP BY key, value
""")


def of_realm(db: Connection, realm: str) -> TenantRow | None:
    return fetch_first(db, TenantRow, _CURRENT, {"name": first_part(realm)})


def get(db: Connection, name: str) -> TenantRow | None:
    return of_realm(db, name) if name == first_part(name) else None


def by_id(db: Connection, settings: int) -> TenantRow | None:
    return fetch_first(db, TenantRow, _BY_ID, {"id": settings})


def within(
    db: Connection, column: SQLColumnExpression[Any], name: str | None
) -> list[ColumnElement[bool]]:
    """Keep a listing to a realm, or if that is a tenant to all its realms. None keeps them all."""
    if name is None:
        return []
    part = func.split_part(column, literal_column("'/'"), literal_column("1"))
    return [(part if get(db, name) else column) == name]


def covers(db: Connection, name: str, realm: str) -> bool:
    """As `within`, for one realm."""
    return realm == name or (first_part(realm) == name and get(db, name) is not None)


def readable_by(db: Connection, realm: str) -> list[str]:
    """The realms whose memories a realm reads: its own, and its tenant's."""
    return [realm, tenant.name] if (tenant := of_realm(db, realm)) else [realm]


def add(
    db: Connection, name: str, params: dict[str, Any], approvers: dict[str, Any], by: str
) -> TenantRow:
    added = insert(TenantRow).values(
        name=name,
        params=params,
        approvers=approvers,
        changed_by=by,
        changed_at=func.clock_timestamp(),
    )
    return fetch_one(db, TenantRow, added.returning(TenantRow))


def listed(db: Connection, limit: int | None, offset: int) -> list[TenantRow]:
    current = (
        select(TenantRow)
        .ext(distinct_on(TenantRow.name))
        .order_by(TenantRow.name, TenantRow.id.desc())
    )
    return fetch_all(db, TenantRow, current.limit(limit).offset(offset))


def values_set(db: Connection, since: datetime | None) -> Iterator[tuple[str, Any, list[str]]]:
    """Yield each parameter's different values, with the tenants that have set each."""
    yield from db.execute(_VALUES, {"since": since})


def remove(db: Connection, name: str) -> None:
    db.execute(delete(TenantRow).filter_by(name=name))
