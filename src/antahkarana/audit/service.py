"""The audit log's key and its export, and the loop that seals new entries."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

from antahkarana.audit import keyring
from antahkarana.audit.export import export_lines
from antahkarana.audit.format import SigningKey
from antahkarana.audit.sealing import seal
from antahkarana.contracts.audit import AuditFilter
from antahkarana.contracts.errors import AntahkaranaError, Conflict, Unavailable
from antahkarana.models.audit import audit_chain
from antahkarana.models.db.database import Database
from antahkarana.utils.settings import AUDIT_KEY

log = logging.getLogger(__name__)

SEAL_SECONDS = 1.0


@dataclass(frozen=True)
class AuditService:
    """The audit log's calls. `may_make_key` is false in a server, whose files may not last."""

    database: Database

    def public_key(self, *, may_make_key: bool) -> str:
        """Return the log's public key. Once it has one, this works without the private key."""
        held = self._held_keys(may_make_key)
        if self._current_key():
            with suppress(Unavailable):
                seal(self.database, held)  # a newer key takes over now
        return self._current_key() or seal(self.database, held).signer.public

    def export(self, wanted: AuditFilter, *, may_make_key: bool) -> Iterator[str]:
        """Seal the log and return its lines, which are complete up to this call."""
        sealed = seal(self.database, self._held_keys(may_make_key))
        return export_lines(self.database, sealed, wanted)

    def rotate(self, *, lost: bool) -> str:
        if not lost:
            before = self._current_key()
            current = seal(self.database, self._held_keys(may_make_key=True)).signer.public
            if current != before:
                return current
        if not keyring.is_from_environment():
            keyring.add_key()
        elif not lost:
            raise Conflict(
                f"The key comes from {AUDIT_KEY}. To rotate it, put a new key and a comma in front."
            )
        return seal(self.database, keyring.held_keys(), lost=lost).signer.public

    def keep_sealing(self, stop: Event) -> None:
        """Seal new entries until stopped. Without a key they wait, and the cause is logged once."""
        logged = None
        while not stop.wait(SEAL_SECONDS):
            try:
                with self.database.begin() as db:
                    is_due = audit_chain.longest_wait(db) is not None
                if is_due:
                    seal(self.database, keyring.held_keys())
                logged = None
            except Exception as error:  # noqa: BLE001 (nothing would start this thread again)
                cause = str(error) if isinstance(error, AntahkaranaError) else type(error).__name__
                if cause != logged:
                    log.warning("Audit entries wait to be sealed: %s", cause)
                logged = cause

    def _current_key(self) -> str | None:
        with self.database.begin() as db:
            keys = audit_chain.keys(db)
        return keys[-1].key if keys else None

    def _held_keys(self, may_make_key: bool) -> list[SigningKey]:
        if may_make_key and not keyring.held_keys() and self._current_key() is None:
            keyring.add_key(only_first=True)
        return keyring.held_keys()
