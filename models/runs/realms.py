"""The names of the realms that exist, for a person to choose from."""

from itertools import product

from sqlalchemy import Connection, select

from antahkarana.contracts.memory import Kind
from antahkarana.models.admin import tenants
from antahkarana.models.admin.tenants import TenantRow
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs.runs import RunRow
from antahkarana.models.runs.words import is_named


def with_memories(db: Connection, within: str | None, limit: int) -> list[str]:
    """The first of them, by name. A realm that has only documents is left out."""
    names = select(MemoryRow.realm).where(*tenants.within(db, MemoryRow.realm, within))
    realm = names.distinct().order_by(MemoryRow.realm).subquery().c.realm
    memory = select(MemoryRow.id).where(MemoryRow.realm == realm, MemoryRow.kind != Kind.DOCUMENT)
    return list(db.scalars(select(realm).where(memory.exists()).order_by(realm).limit(limit)))


def as_spelt(db: Connection, typed: str, within: str | None) -> str:
    """The realm or tenant of this name, or else one that differs only in case, or else `typed`."""
    for is_exact, column in product((True, False), (TenantRow.name, RunRow.realm, MemoryRow.realm)):
        wanted = [column == typed] if is_exact else is_named(column, typed)
        names = select(column).where(*wanted, *tenants.within(db, column, within))
        if name := db.scalar(names.limit(1)):
            return name
    return typed
