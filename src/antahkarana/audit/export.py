"""Writes an export a page at a time, and signs it only if the stored chain is whole."""

import hashlib
from collections.abc import Iterator

from antahkarana.audit.format import FORMAT, Line, entry_fault
from antahkarana.audit.sealing import Sealed, as_hex, as_line, broken, timestamp
from antahkarana.contracts.audit import AuditFilter, EntryKind
from antahkarana.contracts.errors import Conflict
from antahkarana.models.admin import tenants
from antahkarana.models.audit import audit_chain
from antahkarana.models.audit.audit_chain import StoredEntry
from antahkarana.models.db.database import Database
from antahkarana.utils.hashing import canonical

PAGE = 500


def export_lines(database: Database, log: Sealed, wanted: AuditFilter) -> Iterator[str]:
    """Yield an export's lines, each ending in a newline."""
    header = canonical(_header(log, wanted)) + "\n"
    digest = hashlib.sha256(header.encode())
    yield header
    with database.begin() as db:
        prefix = f"{wanted.realm}/" if wanted.realm and tenants.get(db, wanted.realm) else None
    count = 0
    for entry, fields in _walk(database, log):
        if _matches(entry, wanted, prefix):
            line = canonical(fields) + "\n"
            digest.update(line.encode())
            count += 1
            yield line
    trailer = {"kind": "trailer", "entries": count, "digest": digest.hexdigest()}
    signature = log.signer.sign("export", canonical(trailer))
    yield canonical(trailer | {"signature": signature.hex()}) + "\n"


def _header(log: Sealed, wanted: AuditFilter) -> Line:
    return {
        "kind": "header",
        "format": FORMAT,
        "exported_at": timestamp(log.at),
        "filter": wanted.model_dump(mode="json", exclude_none=True),
        "keys": [
            {"key": row.key, "first_seq": row.first_seq, "endorsement": as_hex(row.endorsement)}
            for row in log.keys
        ],
        "first_seq": log.first_seq,
        "head_seq": log.head.seq,
        "head_hash": log.head.hash.hex(),
    }


def _matches(entry: StoredEntry, wanted: AuditFilter, prefix: str | None) -> bool:
    """`prefix` is how the names of a tenant's realms begin, if the filter names a tenant."""
    return (
        (
            wanted.realm in (None, entry.realm)
            or bool(prefix and (entry.realm or "").startswith(prefix))
        )
        and (wanted.since is None or entry.at >= wanted.since)
        and (wanted.until is None or entry.at <= wanted.until)
    )


def _walk(database: Database, log: Sealed) -> Iterator[tuple[StoredEntry, Line]]:
    """Check every entry, whatever the filter: only the whole chain shows that none is missing."""
    previous = None
    trimmed_through = 0
    for entry in _stored(database, log):
        fields = as_line(entry)
        if fault := entry_fault(fields):
            raise broken(f"at entry {entry.seq}, {fault}")
        if previous not in (None, entry.previous):
            raise broken(f"entry {entry.seq} doesn't follow from the one before it")
        if entry.kind == EntryKind.TRIM:
            trimmed_through = fields["facts"]["through"]
        previous = entry.hash
        yield entry, fields
    if previous != log.head.hash:
        raise broken(f"it doesn't end in its signed entry {log.head.seq}")
    if log.first_seq > trimmed_through + 1:
        raise broken(f"the entries before {log.first_seq} are missing")


def _stored(database: Database, log: Sealed) -> Iterator[StoredEntry]:
    for first in range(log.first_seq, log.head.seq + 1, PAGE):
        last = min(first + PAGE - 1, log.head.seq)
        with database.begin() as db:
            page = audit_chain.sealed(db, first, last)
            if missing := set(range(first, last + 1)) - {entry.seq for entry in page}:
                if audit_chain.first_seq(db) > first:
                    raise Conflict("Old entries were trimmed during the export. Export again.")
                raise broken(f"entry {min(missing)} is missing")
        yield from page
