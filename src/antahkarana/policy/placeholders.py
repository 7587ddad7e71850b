"""Hashes that stand in for the words of a past action, once its run is forgotten or dropped.

A placeholder can't be read, but it can be recognised. So a rule that compares an old order's id
with a new one, and a limit for each payee, work as they did on the words.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from antahkarana.contracts.normal_form import as_number, normal_text
from antahkarana.contracts.request import digest
from antahkarana.policy.selections import Path

LARGEST_AMOUNT = 10**9
"""A string that spells a smaller number stays, as a number does. A longer one may be an account."""

_PLACEHOLDER = re.compile("hashed:[0-9a-f]{16}:([0-9a-f]{32})")


def placeholder(text: str) -> str:
    """Return a text's placeholder: a hash of it as it is spelt, and one of its normal form."""
    if _PLACEHOLDER.fullmatch(text):
        return text
    return f"hashed:{digest(text).hex()[:16]}:{limit_key(text).hex()}"


def limit_key(per: str) -> bytes:
    """The key of a limit's total. It is equal for every spelling, and for their placeholders."""
    hashed = _PLACEHOLDER.fullmatch(per)
    return bytes.fromhex(hashed[1]) if hashed else digest(normal_text(per))


def without_words(fields: Mapping[str, Any], read: Collection[Path]) -> dict[str, Any]:
    """Put a placeholder for each string that isn't at or below one of the paths in `read`.

    The fields keep their names. Keys further down may be somebody's words, and are hashed too.
    """
    return {name: _hashed(value, _below(read, name)) for name, value in fields.items()}


def stored_paths(path: Path) -> list[Path]:
    """Each way in which `without_words` may have written a path to a value."""
    hashed = tuple(map(placeholder, path))
    return [path[:1] + hashed[1:depth] + path[depth:] for depth in range(1, len(path) + 1)] or [()]


class Vocabulary:
    """The strings that an expression could compare a placeholder with."""

    def __init__(self, values: Iterable[object]) -> None:
        self._words = {placeholder(value): value for value in values if isinstance(value, str)}

    def restored(self, value: Any) -> Any:
        """Put back each of these strings for its placeholder."""
        if isinstance(value, dict):
            return {self.restored(key): self.restored(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.restored(item) for item in value]
        return self._words.get(value, value) if isinstance(value, str) else value


def _hashed(value: Any, read: Collection[Path]) -> Any:
    if () in read:
        return value
    if isinstance(value, dict):
        return {placeholder(key): _hashed(item, _below(read, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_hashed(item, read) for item in value]
    if not (isinstance(value, str) and value):
        return value
    number = as_number(value)
    return value if number is not None and abs(number) < LARGEST_AMOUNT else placeholder(value)


def _below(read: Collection[Path], key: str) -> set[Path]:
    """Return the paths below a key, which may have been hashed on an earlier night."""
    return {path[1:] for path in read if not path or key in (path[0], placeholder(path[0]))}
