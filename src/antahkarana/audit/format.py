"""What is hashed and signed, as docs/reference/audit-log.md has it. It needs no database."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from antahkarana.contracts.errors import InvalidInput
from antahkarana.utils.hashing import canonical, salted_hash

FORMAT = "antahkarana-audit/1"
NO_PREVIOUS = bytes(32)
KEY_PREFIX = "ed25519:"
CHAINED = ("seq", "at", "kind", "trace_id", "facts", "realm_hash", "details_hash", "previous")
Purpose = Literal["entry", "key", "export"]
Line = dict[str, Any]


class SigningKey:
    def __init__(self, seed: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = KEY_PREFIX + self._private.public_key().public_bytes_raw().hex()

    def sign(self, purpose: Purpose, text: str) -> bytes:
        return self._private.sign(_message(purpose, text))


def parse_public_key(key: object) -> str:
    if not (isinstance(key, str) and re.fullmatch(KEY_PREFIX + "[0-9a-f]{64}", key.strip())):
        raise InvalidInput(
            f"The key must be {KEY_PREFIX} and 64 hex digits, as `antahkarana audit key` prints it."
        )
    return key.strip()


def is_signed(key: str, purpose: Purpose, text: str, signature: str | None) -> bool:
    try:
        public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key.removeprefix(KEY_PREFIX)))
        public.verify(bytes.fromhex(signature or ""), _message(purpose, text))
    except (InvalidSignature, ValueError):
        return False
    return True


def entry_hash(entry: Mapping[str, Any]) -> str:
    return hashlib.sha256(canonical({name: entry[name] for name in CHAINED}).encode()).hexdigest()


def entry_fault(entry: Mapping[str, Any]) -> str | None:
    """What in an entry doesn't match its hashes. Content that was erased has nothing to match."""
    if entry_hash(entry) != entry["hash"]:
        return "it doesn't match its hash"
    for name in ("realm", "details"):
        if entry[name] is not None:
            salt = bytes.fromhex(entry[f"{name}_salt"] or "")
            if salted_hash(salt, canonical(entry[name])).hex() != entry[f"{name}_hash"]:
                return f"its `{name}` was changed"
    return None


def _message(purpose: Purpose, text: str) -> bytes:
    """Return the bytes to sign. The purpose keeps one kind of signature from fitting another."""
    return f"{FORMAT} {purpose} {text}".encode()
