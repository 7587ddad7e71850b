"""Replacements for the jsonschema validators that are too slow or too lax for the gate."""

from collections.abc import Iterator
from contextvars import ContextVar
from fractions import Fraction
from itertools import product
from typing import Any

from jsonschema import ValidationError

from antahkarana.contracts.request import digest
from antahkarana.policy.deadline import MAX_CPU_SECONDS, Deadline
from antahkarana.policy.formats import conforms
from antahkarana.policy.patterns import compiled

Errors = Iterator[ValidationError]

deadline: ContextVar[Deadline] = ContextVar("deadline")
"""The deadline of the validation in progress."""


def check_deadline() -> None:
    if not deadline.get().has_time_left():
        raise TimeoutError


def _matches(source: str, text: str) -> bool:
    """Match with a timeout, which `re` lacks.

    A pattern can backtrack for hours on a short value.
    """
    check_deadline()
    return compiled(source).search(text, timeout=MAX_CPU_SECONDS) is not None


def pattern(validator: Any, source: str, value: Any, _: Any) -> Errors:
    if isinstance(value, str) and not _matches(source, value):
        yield ValidationError("It doesn't match.")


def pattern_properties(validator: Any, schemas: dict[str, Any], value: Any, _: Any) -> Errors:
    for source, name in product(schemas, value if isinstance(value, dict) else ()):
        if _matches(source, name):
            yield from validator.descend(value[name], schemas[source], path=name)


def additional_properties(validator: Any, subschema: Any, value: Any, schema: Any) -> Errors:
    named = schema.get("properties", ())
    sources = schema.get("patternProperties", ())
    for name in value if isinstance(value, dict) else ():
        if name in named or any(_matches(source, name) for source in sources):
            continue
        if subschema is False:
            yield ValidationError("It has no such property.")
            return
        yield from validator.descend(value[name], subschema, path=name)


def string_format(validator: Any, name: str, value: Any, _: Any) -> Errors:
    if isinstance(value, str) and not conforms(value, name):
        yield ValidationError("It is not in the format.")


def nullable(validator: Any, allowed: Any, value: Any, _: Any) -> Errors:
    """Enforce OpenAPI's keyword. It only ever forbids: to allow null, `type` must list it."""
    if allowed is False and value is None:
        yield ValidationError("It is null.")


def items(validator: Any, subschema: Any, value: Any, schema: Any) -> Errors:
    """Check `items`: a list of schemas by position, or one for those after `prefixItems`."""
    if isinstance(subschema, list):
        for n, (item, part) in enumerate(zip(_as_list(value), subschema, strict=False)):
            yield from validator.descend(item, part, path=n)
    else:
        yield from _items_from(len(schema.get("prefixItems", ())), validator, subschema, value)


def additional_items(validator: Any, subschema: Any, value: Any, schema: Any) -> Errors:
    by_position = schema.get("items", schema.get("prefixItems"))
    if isinstance(by_position, list):
        yield from _items_from(len(by_position), validator, subschema, value)


def _items_from(start: int, validator: Any, subschema: Any, value: Any) -> Errors:
    for n, item in enumerate(_as_list(value)[start:], start):
        if subschema is False:
            yield ValidationError("It has too many items.")
            return
        yield from validator.descend(item, subschema, path=n)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def unique_items(validator: Any, required: bool, value: Any, _: Any) -> Errors:
    """Compare hashes, because jsonschema would compare every pair of objects."""
    if required and isinstance(value, list) and len(set(map(digest, value))) < len(value):
        yield ValidationError("An item stands twice.")


def multiple_of(validator: Any, step: float, value: Any, _: Any) -> Errors:
    """Use exact decimal arithmetic. In floating point, 19.99 is not a multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("It is no multiple.")


REPLACEMENTS = {
    "additionalItems": additional_items,
    "additionalProperties": additional_properties,
    "format": string_format,
    "items": items,
    "multipleOf": multiple_of,
    "nullable": nullable,
    "pattern": pattern,
    "patternProperties": pattern_properties,
    "uniqueItems": unique_items,
}
