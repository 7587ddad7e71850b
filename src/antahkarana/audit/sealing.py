"""Numbers, chains and signs the entries that have committed.

The head is always signed with the current key, because a new key signs an entry in the transaction
that brings it in. So whoever holds that key can trust the head, and through its hash all before it.
"""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.audit import keyring
from antahkarana.audit.format import NO_PREVIOUS, Line, SigningKey, entry_hash, is_signed
from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.errors import AuditBroken, Unavailable
from antahkarana.models.audit import audit, audit_chain
from antahkarana.models.audit.audit_chain import AuditKeyRow, Seal, StoredEntry
from antahkarana.models.db.base import clock
from antahkarana.models.db.database import Database
from antahkarana.utils.settings import AUDIT_KEY

BATCH = 1_000


class Sealed(NamedTuple):
    """The log at a moment when every committed entry had its seal."""

    signer: SigningKey
    keys: list[AuditKeyRow]
    first_seq: int
    head: Seal
    at: datetime


def seal(database: Database, held: Sequence[SigningKey], *, lost: bool = False) -> Sealed:
    """Seal all that has committed. With `lost`, the newest key takes over unendorsed if it must."""
    while True:
        with database.begin() as db:
            audit_chain.lock(db)
            head = audit_chain.head(db)
            signer = _signer(db, held, head, lost)
            now = clock(db)
            entries = audit_chain.unsealed(db, BATCH)
            if seals := _chain(entries, head, signer):
                audit_chain.seal(db, seals)
                head = seals[-1]
            if head and len(entries) < BATCH:
                return Sealed(signer, audit_chain.keys(db), audit_chain.first_seq(db), head, now)


def as_line(entry: StoredEntry) -> Line:
    """An entry as an export shows it."""
    try:
        facts = json.loads(entry.facts)
        details = json.loads(entry.details or "null")
    except ValueError:
        raise broken(f"the entry with the id {entry.id} is not JSON") from None
    return {
        "seq": entry.seq,
        "at": timestamp(entry.at),
        "kind": entry.kind,
        "trace_id": entry.run_id and str(entry.run_id),
        "facts": facts,
        "realm": entry.realm,
        "realm_salt": as_hex(entry.realm_salt),
        "realm_hash": as_hex(entry.realm_hash),
        "details": details,
        "details_salt": as_hex(entry.details_salt),
        "details_hash": as_hex(entry.details_hash),
        "previous": as_hex(entry.previous),
        "hash": as_hex(entry.hash),
        "signature": as_hex(entry.signature),
    }


def as_hex(value: bytes | None) -> str | None:
    return None if value is None else value.hex()


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def broken(cause: str) -> AuditBroken:
    return AuditBroken(
        f"The audit log was changed in the database: {cause}. Compare it with a backup."
    )


def _chain(entries: Sequence[StoredEntry], head: Seal | None, signer: SigningKey) -> list[Seal]:
    previous = head.hash if head else NO_PREVIOUS
    seals = []
    for seq, entry in enumerate(entries, head.seq + 1 if head else 1):
        hashed = entry_hash(as_line(entry) | {"seq": seq, "previous": previous.hex()})
        signature = signer.sign("entry", hashed)
        seals.append(Seal(entry.id, seq, previous, bytes.fromhex(hashed), signature))
        previous = seals[-1].hash
    return seals


def _signer(
    db: Connection, held: Sequence[SigningKey], head: Seal | None, lost: bool
) -> SigningKey:
    """Check the head, and return the key to go on with: the newest, if the log hasn't had it."""
    known = [row.key for row in audit_chain.keys(db)]
    if known or head:
        _check_head(head, known)
    current = next((key for key in held if key.public in known[-1:]), None)
    is_new = bool(held) and held[0].public not in known
    if is_new and (current or lost or not known):
        endorsement = current.sign("key", held[0].public) if current else None
        audit_chain.add_key(db, held[0].public, head.seq + 1 if head else 1, endorsement)
        facts = {"key": held[0].public, "endorsed": current is not None}
        audit.add(db, EntryKind.SIGNING_KEY, facts=facts)
        return held[0]
    if current:
        return current
    if known:
        raise Unavailable(
            f"The private key of {known[-1]} is not in {AUDIT_KEY} or {keyring.key_file()}. "
            "Put it there, or if it is gone for good, run `antahkarana audit rotate --lost`."
        )
    raise Unavailable(
        f"The audit log has no key yet. Set {AUDIT_KEY}; `openssl rand -hex 32` makes one."
    )


def _check_head(head: Seal | None, known: Sequence[str]) -> None:
    if head is None or not known:
        raise broken("its entries or its keys are gone")
    if not is_signed(known[-1], "entry", as_hex(head.hash) or "", as_hex(head.signature)):
        raise broken(f"its newest entry, {head.seq}, is not signed with the current key")
