"""The audit log's chain and public keys: what sealing, exporting and trimming read and write."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, delete, func, insert, select, text
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.audit import EntryKind
from antahkarana.models.audit import audit, verdict_counts
from antahkarana.models.audit.audit import AuditContentRow, AuditEntryRow
from antahkarana.models.db import base
from antahkarana.models.db.base import BigInt, Row, fetch_all, fetch_first


class AuditKeyRow(Row):
    """A public key, which signs the entries from `first_seq` up to the next key's."""

    __tablename__ = "audit_keys"

    key: Mapped[str] = mapped_column(primary_key=True)
    first_seq: Mapped[BigInt] = mapped_column(unique=True)
    endorsement: Mapped[bytes | None]


class StoredEntry(NamedTuple):
    id: int
    at: datetime
    kind: str
    run_id: UUID | None
    facts: str
    realm_hash: bytes | None
    details_hash: bytes | None
    seq: int | None
    previous: bytes | None
    hash: bytes | None
    signature: bytes | None
    realm: str | None = None
    realm_salt: bytes | None = None
    details: str | None = None
    details_salt: bytes | None = None


class Seal(NamedTuple):
    id: int
    seq: int
    previous: bytes
    hash: bytes
    signature: bytes


_ENTRIES = select(AuditEntryRow)
_UNSEALED = AuditEntryRow.seq.is_(None)
_SEALED = AuditEntryRow.seq.is_not(None)
_OLDEST_UNSEALED = (
    select(func.clock_timestamp() - AuditEntryRow.at)
    .where(_UNSEALED)
    .order_by(AuditEntryRow.id)
    .limit(1)
)
_SEAL = text(f"""
    WITH sealed AS (
        UPDATE antahkarana.audit_entries e
        SET seq = s.seq, previous = s.previous, hash = s.hash, signature = s.signature
        FROM unnest(CAST(:id AS bigint[]), CAST(:seq AS bigint[]), CAST(:previous AS bytea[]),
            CAST(:hash AS bytea[]), CAST(:signature AS bytea[]))
            AS s (id, seq, previous, hash, signature)
        WHERE e.id = s.id AND e.id = ANY(CAST(:id AS bigint[])) RETURNING kind, facts
    ) {verdict_counts.adding("sealed")}
""")


def lock(db: Connection) -> None:
    """Lock the chain for sealing or trimming. Adding an entry takes no lock."""
    base.lock(db, "audit")


def keys(db: Connection) -> list[AuditKeyRow]:
    """Return the log's public keys, oldest first."""
    return fetch_all(db, AuditKeyRow, select(AuditKeyRow).order_by(AuditKeyRow.first_seq))


def add_key(db: Connection, key: str, first_seq: int, endorsement: bytes | None) -> None:
    db.execute(insert(AuditKeyRow).values(key=key, first_seq=first_seq, endorsement=endorsement))


def head(db: Connection) -> Seal | None:
    newest = select(*(getattr(AuditEntryRow, name) for name in Seal._fields)).where(_SEALED)
    return fetch_first(db, Seal, newest.order_by(AuditEntryRow.seq.desc()).limit(1))


def first_seq(db: Connection) -> int:
    return db.scalar(select(func.min(AuditEntryRow.seq))) or 1


def unsealed(db: Connection, limit: int) -> list[StoredEntry]:
    """The oldest entries that wait for a seal, without their personal content."""
    oldest = _ENTRIES.where(_UNSEALED).order_by(AuditEntryRow.id)
    return fetch_all(db, StoredEntry, oldest.limit(limit))


def longest_wait(db: Connection) -> timedelta | None:
    """How long the oldest unsealed entry has waited. None if all are sealed."""
    wait: timedelta | None = db.scalar(_OLDEST_UNSEALED)
    return wait


def seal(db: Connection, seals: Sequence[Seal]) -> None:
    columns = map(list, zip(*seals, strict=True))
    db.execute(_SEAL, dict(zip(Seal._fields, columns, strict=True)))


def sealed(db: Connection, first: int, last: int) -> list[StoredEntry]:
    """The entries with these numbers and those between, with what is left of their content."""
    content = (
        select(AuditContentRow.realm, AuditContentRow.realm_salt)
        .add_columns(AuditContentRow.details, AuditContentRow.details_salt)
        .where(AuditContentRow.entry_id == AuditEntryRow.id)
        .limit(1)  # keeps the planner from reading the whole table for each page
        .lateral()
    )
    page = _ENTRIES.add_columns(content).outerjoin(content, text("true"))
    page = page.where(AuditEntryRow.seq.between(first, last))
    return fetch_all(db, StoredEntry, page.order_by(AuditEntryRow.seq))


def trim(db: Connection, cutoff: datetime, limit: int) -> int:
    """Delete the start of the chain as far as it is older than `cutoff`, and record that.

    The head stays, since the next entry is chained to it. Returns how many entries went.
    """
    lock(db)
    oldest = select(AuditEntryRow.seq, AuditEntryRow.at).where(_SEALED).order_by(AuditEntryRow.seq)
    through = None
    for seq, at in db.execute(oldest.limit(limit + 1)).all()[:-1]:
        if at >= cutoff:
            break
        through = seq
    if through is None:
        return 0
    audit.add(db, EntryKind.TRIM, facts={"through": through, "before": cutoff})
    return db.execute(delete(AuditEntryRow).where(AuditEntryRow.seq <= through)).rowcount
