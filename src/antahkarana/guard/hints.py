"""Type hints that turn an argument's JSON back into the value that it was made from.

A hint is `"json"` for a value that JSON holds as it is, or else an object with the name of a
`type`. It holds no content: every value comes from the JSON that the approver saw.
"""

import dataclasses
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, time
from decimal import Context, Decimal, Inexact, InvalidOperation
from enum import Enum
from itertools import repeat
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, RootModel

from antahkarana.guard.classes import COLLECTIONS, MAPPINGS, ClassResolver
from antahkarana.guard.plain import fields_of, in_order, plain
from antahkarana.utils.lazy import cached_property
from antahkarana.utils.parsing import parse

JSON = "json"


def hint_for(value: Any, classes: ClassResolver) -> Any:
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return JSON
    hint: dict[str, Any] = {"type": classes.name(kind)}
    match value:
        case Enum():
            pass
        case Decimal():
            hint["exponent"] = value.as_tuple().exponent
        case datetime(tzinfo=ZoneInfo(key=zone)):
            hint["zone"] = zone
        case Mapping():
            # A JSON key is a string, so a number that was a key needs its type too.
            keys = [
                {"type": type(key).__name__}
                if type(key) in (bool, int, float)
                else hint_for(key, classes)
                for key in value
            ]
            hint["keys"] = _collapse_hints(keys)
            hint["items"] = _collapse_hints([hint_for(item, classes) for item in value.values()])
            if kind is dict and hint["keys"] == hint["items"] == JSON:
                return JSON
        case list() | tuple() | set() | frozenset() | deque():
            hint["items"] = _collapse_hints([hint_for(item, classes) for item in in_order(value)])
            if kind is list and hint["items"] == JSON:
                return JSON
        case _ if isinstance(value, BaseModel) or dataclasses.is_dataclass(kind):
            fields = fields_of(value)
            hint["fields"] = {name: hint_for(item, classes) for name, item in fields.items()}
            if isinstance(value, BaseModel):
                hint["fields_set"] = sorted(value.model_fields_set)
    return hint


def rebuild(data: Any, hint: Any, classes: ClassResolver) -> Any:
    """The value that `data` and `hint` describe. Compare it with `same` before relying on it."""
    if hint == JSON:
        return data
    kind = classes.find(hint["type"])
    if issubclass(kind, Enum):
        members = [member for member in kind if plain(member, numbers=False) == data]
        return members[0] if members else kind(data)  # flags that are combined are not listed
    if kind in MAPPINGS:
        keys = _rebuild_each(list(data), hint["keys"], classes)
        items = _rebuild_each(list(data.values()), hint["items"], classes)
        return kind(dict(zip(keys, items, strict=True)))
    if kind in COLLECTIONS or issubclass(kind, tuple):
        return getattr(kind, "_make", kind)(_rebuild_each(data, hint["items"], classes))
    if issubclass(kind, BaseModel) or dataclasses.is_dataclass(kind):
        return _rebuild_object(kind, data, hint, classes)
    if kind is Decimal:
        exact = Context(prec=1_000, traps=[Inexact, InvalidOperation])
        with suppress(Inexact):  # an approver's edit may have more places
            return Decimal(str(data)).quantize(Decimal((0, (1,), hint["exponent"])), context=exact)
        return Decimal(str(data))
    if kind in (datetime, time):
        moment = kind.fromisoformat(data)
        return moment.astimezone(ZoneInfo(hint["zone"])) if "zone" in hint else moment
    if kind is not bool and issubclass(kind, str | int | float):
        if issubclass(kind, int) and isinstance(data, float) and not data.is_integer():
            raise ValueError("It is no longer a whole number.")
        return kind(data)
    return parse(kind, data)


def same(left: Any, right: Any) -> bool:
    """Equal and of one type, all the way down, including state that `==` ignores."""
    if left is right:
        return True
    if type(left) is not type(right):
        return False
    match left:
        case Enum():
            return False
        case datetime() | time():
            zones = [getattr(moment.tzinfo, "key", None) for moment in (left, right)]
            return left.isoformat() == right.isoformat() and zones[0] == zones[1]
        case Mapping():
            equal = len(left) == len(right) and all(map(same, left.items(), right.items()))
        case list() | tuple() | set() | frozenset() | deque():
            equal = len(left) == len(right) and all(map(same, in_order(left), in_order(right)))
            equal = equal and getattr(left, "maxlen", None) == getattr(right, "maxlen", None)
        case _ if isinstance(left, BaseModel) or dataclasses.is_dataclass(left):
            equal = same(fields_of(left), fields_of(right))
        case str() | int() | float() if hasattr(left, "__dict__"):
            equal = left == right
        case _:
            return bool(left == right)
    return equal and (type(left) in (*COLLECTIONS, dict) or same(_state(left), _state(right)))


def _state(value: Any) -> dict[str, Any]:
    """Attributes other than fields and caches."""
    state = getattr(value, "__dict__", {}) | (getattr(value, "__pydantic_private__", None) or {})
    has_fields = isinstance(value, BaseModel) or dataclasses.is_dataclass(value)
    ignored = {"__orig_class__", *(fields_of(value) if has_fields else ())}
    return {
        name: state[name]
        for name in sorted(state.keys() - ignored)
        if not isinstance(getattr(type(value), name, None), cached_property)
    }


def _collapse_hints(hints: list[Any]) -> Any:
    """One hint if it fits every item, and otherwise a list with a hint for each."""
    first = hints[0] if hints else JSON
    return first if all(hint == first for hint in hints) else hints


def _rebuild_each(items: list[Any], hints: Any, classes: ClassResolver) -> list[Any]:
    each = hints if isinstance(hints, list) else repeat(hints, len(items))
    return [rebuild(item, hint, classes) for item, hint in zip(items, each, strict=True)]


def _rebuild_object(kind: Any, data: Any, hint: dict[str, Any], classes: ClassResolver) -> Any:
    """Set the fields directly. Validators and `__post_init__` have already run on these values."""
    data = {"root": data} if issubclass(kind, RootModel) else data
    hints = hint["fields"]
    values = {name: rebuild(data[name], hints[name], classes) for name in data if name in hints}
    if issubclass(kind, BaseModel):
        return kind.model_construct(_fields_set=set(hint["fields_set"]), **values)
    built = object.__new__(kind)
    for field in dataclasses.fields(kind):
        if field.name not in values and field.default_factory is not dataclasses.MISSING:
            values[field.name] = field.default_factory()
    for name, value in values.items():
        object.__setattr__(built, name, value)
    return built
