"""JSON Schema's keywords, where the library's own would be too slow or subtly wrong for a gate."""

from collections.abc import Iterator
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

import regex
from jsonschema import ValidationError

from antahkarana.contracts.request import digest
from antahkarana.policy.deadline import MAX_CPU_SECONDS, Deadline

Errors = Iterator[ValidationError]

deadline: ContextVar[Deadline] = ContextVar("deadline")
"""Of the validation that is under way."""


def keep_time() -> None:
    if not deadline.get().is_ahead():
        raise TimeoutError


@lru_cache(maxsize=1_024)
def compiled(source: str) -> regex.Pattern[str]:
    """A brace that begins no count is a plain one, where `regex` would read a fuzzy match."""
    plain = regex.sub(r"\\.|\{(?!\d*,?\d*\})", lambda m: r"\{" if m[0] == "{" else m[0], source)
    try:
        return regex.compile(plain)
    except regex.error as error:
        raise ValueError(f"the pattern {source!r} can't be used ({error})") from None


def _matches(source: str, text: str) -> bool:
    """With a time limit, which `re` lacks: a pattern can backtrack for hours on a short value."""
    keep_time()
    return compiled(source).search(text, timeout=MAX_CPU_SECONDS) is not None


def pattern(validator: Any, source: str, value: Any, _: Any) -> Errors:
    if isinstance(value, str) and not _matches(source, value):
        yield ValidationError("It doesn't match.")


def pattern_properties(validator: Any, schemas: dict[str, Any], value: Any, _: Any) -> Errors:
    for source, name in product(schemas, value if isinstance(value, dict) else ()):
        if _matches(source, name):
            yield from validator.descend(value[name], schemas[source], path=name)


def additional_properties(validator: Any, wanted: Any, value: Any, schema: Any) -> Errors:
    named, sources = schema.get("properties", ()), schema.get("patternProperties", ())
    for name in value if isinstance(value, dict) else ():
        if name in named or any(_matches(source, name) for source in sources):
            continue
        if wanted is False:
            yield ValidationError("It has no such property.")
            return
        yield from validator.descend(value[name], wanted, path=name)


def unique_items(validator: Any, wanted: bool, value: Any, _: Any) -> Errors:
    """By hashes, where the library would compare every pair of objects."""
    if wanted and isinstance(value, list) and len(set(map(digest, value))) < len(value):
        yield ValidationError("An item stands twice.")


def multiple_of(validator: Any, step: float, value: Any, _: Any) -> Errors:
    """As the numbers were written. In binary, 19.99 is no multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("It is no multiple.")


REPLACEMENTS = {
    "additionalProperties": additional_properties,
    "multipleOf": multiple_of,
    "pattern": pattern,
    "patternProperties": pattern_properties,
    "uniqueItems": unique_items,
}
