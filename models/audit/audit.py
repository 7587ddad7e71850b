"""Writing to the audit log, and erasing the personal content that sits beside its entries.

An entry is one INSERT in the transaction of the change that it records, and it takes no lock.
`audit_chain` numbers and signs it after that has committed.
"""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, ForeignKey, Identity, Index, delete, text, update
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.audit import EntryKind
from antahkarana.models.db.base import BigInt, Row, among
from antahkarana.models.db.prepared import Write
from antahkarana.utils.hashing import canonical, salted_hash

SALT_BYTES = 16


class AuditEntryRow(Row):
    __tablename__ = "audit_entries"
    __table_args__ = (
        Index("audit_entries_sealed", "seq", unique=True, postgresql_where=text("seq IS NOT NULL")),
        Index("audit_entries_unsealed", "id", postgresql_where=text("seq IS NULL")),
    )

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    at: Mapped[datetime]
    kind: Mapped[str]
    run_id: Mapped[UUID | None]
    facts: Mapped[str]
    realm_hash: Mapped[bytes | None]
    details_hash: Mapped[bytes | None]
    seq: Mapped[BigInt | None]
    previous: Mapped[bytes | None]
    hash: Mapped[bytes | None]
    signature: Mapped[bytes | None]


class AuditContentRow(Row):
    """An entry's personal details, kept apart so that erasing and sealing don't collide."""

    __tablename__ = "audit_contents"
    __table_args__ = (Index(None, "realm"), Index(None, "run_id"))

    entry_id: Mapped[BigInt] = mapped_column(
        ForeignKey(AuditEntryRow.id, ondelete="CASCADE"), primary_key=True
    )
    run_id: Mapped[UUID | None]
    realm: Mapped[str | None]
    realm_salt: Mapped[bytes | None]
    details: Mapped[str | None]
    details_salt: Mapped[bytes | None]


class NewAuditEntry(NamedTuple):
    kind: EntryKind
    realm: str | None = None
    run_id: UUID | None = None
    facts: Mapping[str, object] | None = None
    details: Mapping[str, object] | None = None


_ADD = Write(
    audit_entry="""
        INSERT INTO antahkarana.audit_entries (at, kind, run_id, facts, realm_hash, details_hash)
        VALUES (clock_timestamp(), :kind, :run_id, :facts, :realm_hash, :details_hash)
        RETURNING id, run_id""",
    audit_content="""
        INSERT INTO antahkarana.audit_contents
            (entry_id, run_id, realm, realm_salt, details, details_salt)
        SELECT id, run_id, :realm, :realm_salt, :details, :details_salt FROM audit_entry""",
)


def add(
    db: Connection,
    kind: EntryKind,
    *,
    realm: str | None = None,
    run_id: UUID | None = None,
    facts: Mapping[str, object] | None = None,
    details: Mapping[str, object] | None = None,
) -> None:
    """Add an entry. `facts` can never be erased, so anything personal belongs in `details`."""
    add_many(db, [NewAuditEntry(kind, realm, run_id, facts, details)])


def add_many(db: Connection, entries: Sequence[NewAuditEntry]) -> None:
    _ADD.defer_each(db, map(_as_parameters, entries))


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Delete the details of these runs' entries."""
    of_runs = update(AuditContentRow).where(among(AuditContentRow.run_id, run_ids))
    db.execute(of_runs.values(details=None, details_salt=None))


def erase(db: Connection, realm: str) -> int:
    """Delete the name and details of a realm's entries, and return how many there are."""
    return db.execute(delete(AuditContentRow).filter_by(realm=realm)).rowcount


def _as_parameters(entry: NewAuditEntry) -> dict[str, object]:
    realm = entry.realm or None
    details = canonical(to_jsonable_python(entry.details)) if entry.details else None
    realm_salt = secrets.token_bytes(SALT_BYTES)
    details_salt = secrets.token_bytes(SALT_BYTES)
    return {
        "kind": str(entry.kind),
        "run_id": entry.run_id,
        "facts": canonical(to_jsonable_python(entry.facts or {})),
        "realm": realm,
        "realm_salt": realm and realm_salt,
        "realm_hash": realm and salted_hash(realm_salt, canonical(realm)),
        "details": details,
        "details_salt": details and details_salt,
        "details_hash": details and salted_hash(details_salt, details),
    }
