"""The private keys, which are in the environment or else in a file, and never in the database."""

import os
import re
import secrets
from pathlib import Path

from filelock import FileLock

from antahkarana.audit.format import SigningKey
from antahkarana.contracts.errors import InvalidInput, Unavailable
from antahkarana.utils import settings
from antahkarana.utils.files import write_private


def key_file() -> Path:
    return settings.home() / "audit.key"


def is_from_environment() -> bool:
    return bool(settings.Environment().audit_key)


def held_keys() -> list[SigningKey]:
    """Read the keys, newest first. Nothing is cached, so a running process follows a rotation."""
    if text := settings.Environment().audit_key:
        return _parse(text, settings.AUDIT_KEY)
    return _parse(_read_file(), str(key_file()))


def add_key(*, only_first: bool = False) -> None:
    """Put a new key at the top of the file. The old ones stay, since a backup may need one."""
    path = key_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            earlier = _read_file()
            if not (only_first and earlier.strip()):
                write_private(path, f"{secrets.token_hex(32)}\n{earlier}")
                folder = os.open(path.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)  # the database must not name a key that a crash could lose
                finally:
                    os.close(folder)
    except OSError as error:
        raise Unavailable(
            f"{path} can't be written ({error.strerror}). Set {settings.AUDIT_KEY}."
        ) from None


def _read_file() -> str:
    try:
        return key_file().read_text(errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise Unavailable(f"{key_file()} can't be read ({error.strerror}).") from None


def _parse(text: str, source: str) -> list[SigningKey]:
    seeds = text.replace(",", " ").split()
    if not all(re.fullmatch("[0-9a-fA-F]{64}", seed) for seed in seeds):
        raise InvalidInput(
            f"Each key in {source} must be 64 hex digits. `openssl rand -hex 32` makes one."
        )
    return [SigningKey(bytes.fromhex(seed)) for seed in seeds]
