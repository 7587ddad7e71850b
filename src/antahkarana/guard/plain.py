"""Python values as the JSON that rules and approvers see."""

import dataclasses
import json
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from antahkarana.contracts.values import MAX_DEPTH


class NotJsonable(ValueError):
    """A value that converting to JSON would consume or change.

    The message is written to follow the argument's name.
    """


def plain(value: Any, depth: int = 0, *, numbers: bool = True, read_iterators: bool = False) -> Any:
    """Convert a value to JSON's types. One that has no such form is returned as it is.

    A decimal becomes a number, which rules can compare. Inside a dataclass or a set it is a
    string, as Pydantic writes it, and policies rely on both forms.
    """
    inner = partial(plain, depth=depth + 1, numbers=numbers, read_iterators=read_iterators)
    match value:
        case _ if depth > 2 * MAX_DEPTH:  # this stops a cycle; `Json` has the exact limit
            raise NotJsonable(f"is nested deeper than {MAX_DEPTH} levels; flatten it")
        case Iterator() if not read_iterators:
            raise NotJsonable("holds an iterator, which can be read only once; pass a list")
        case Decimal() if numbers:
            return _number(value)
        case Mapping():
            items = {_key(key): inner(item) for key, item in value.items()}
            if len(items) < len(value):
                raise NotJsonable("has two keys that are the same in JSON; use strings as keys")
            return items
        case list() | tuple():
            return [inner(item) for item in value]
        case set() | frozenset() | deque():
            return [inner(item, numbers=False) for item in in_order(value)]
        case BaseModel():
            if numbers:
                return inner(value.model_dump())
            if not read_iterators:
                inner(value.model_dump())  # this finds an iterator without reading it
        case _ if dataclasses.is_dataclass(type(value)):
            fields = inner(fields_of(value), depth=depth, numbers=False)
            if not hasattr(value, "__pydantic_serializer__"):
                return fields
    try:
        return to_jsonable_python(value)
    except ValueError:
        return value


def fields_of(value: Any) -> dict[str, Any]:
    """The fields of a dataclass or a Pydantic model."""
    if isinstance(value, BaseModel):
        names = [*type(value).model_fields, *(value.model_extra or ())]
    else:
        names = [field.name for field in dataclasses.fields(value)]
    return {name: getattr(value, name) for name in names if hasattr(value, name)}


def in_order(items: Iterable[Any]) -> list[Any]:
    """List the items, a set's sorted, so that an action's fingerprint is the same everywhere."""
    if not isinstance(items, set | frozenset):
        return list(items)
    if all(isinstance(item, int | float) for item in items):
        return sorted(items)
    return sorted(items, key=lambda item: json.dumps(plain(item, numbers=False), default=repr))


def _key(key: Any) -> Any:
    try:
        return key if type(key) is str else next(iter(to_jsonable_python({key: None})))
    except (TypeError, ValueError):
        return key


def _number(value: Decimal) -> float | int:
    """The nearest number that compares with a rule's limit as the decimal itself would."""
    nearest = float(value) if value.is_finite() else math.nan
    if not math.isfinite(nearest) or (written := Decimal(repr(nearest))) == value:
        return nearest
    if value == value.to_integral_value() and abs(value) < 2**63:
        return int(value)
    if float(f"{nearest:.{sys.float_info.dig}g}") != nearest:
        return nearest
    # Rounding gave a short number that may be a limit, as 100.0 for 100.000000000000000001.
    return math.nextafter(nearest, math.inf if value > written else -math.inf)
