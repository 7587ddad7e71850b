"""JSON Schema's keywords, where the library's own would be too slow or subtly wrong for a gate."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import regex
from jsonschema import ValidationError

from antahkarana.contracts.request import digest
from antahkarana.policy.deadline import MAX_CPU_SECONDS

Errors = Iterator[ValidationError]


@lru_cache(maxsize=1_024)
def compiled(source: str) -> regex.Pattern[str]:
    """A brace that begins no count is a plain one, where `regex` would read a fuzzy match."""
    plain = regex.sub(r"\\.|\{(?!\d*,?\d*\})", lambda m: r"\{" if m[0] == "{" else m[0], source)
    try:
        return regex.compile(plain)
    except regex.error as error:
        raise ValueError(f"the pattern {source!r} can't be used ({error})") from None


def pattern(validator: Any, source: str, value: Any, _: Any) -> Errors:
    """With a time limit, which `re` lacks: a pattern can backtrack for hours on a short value."""
    if isinstance(value, str) and not compiled(source).search(value, timeout=MAX_CPU_SECONDS):
        yield ValidationError("It doesn't match.")


def unique_items(validator: Any, wanted: bool, value: Any, _: Any) -> Errors:
    """By hashes, where the library would compare every pair of objects."""
    if wanted and isinstance(value, list) and len(set(map(digest, value))) < len(value):
        yield ValidationError("An item stands twice.")


def multiple_of(validator: Any, step: float, value: Any, _: Any) -> Errors:
    """As the numbers were written. In binary, 19.99 is no multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("It is no multiple.")


REPLACEMENTS = {"pattern": pattern, "uniqueItems": unique_items, "multipleOf": multiple_of}
