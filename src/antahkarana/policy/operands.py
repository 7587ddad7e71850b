"""The checks that a rewritten condition makes on operands. A check passes or raises.

CEL hands a Python function no value of unknown type, so the operands come in one list.
"""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

WRONG_TYPE = "a value has the wrong type"
NOT_A_NUMBER = "a value is not a finite decimal number"
INEXACT = "a number is too large to compare exactly"
MESSAGE = re.compile(rf"(?<=^UNKNOWN: )({WRONG_TYPE} \([\w, ]+\)|{NOT_A_NUMBER}|{INEXACT})$")
"""Extracts one of these messages from the error that CEL wraps an `OperandError` in."""

_NAMES = {str: "string", float: "double", dict: "map", type(None): "null", bytearray: "bytes"}
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


class OperandError(Exception):
    """The result would depend on a value of the wrong type. The message never quotes the value."""


def comparable(operands: list[Any]) -> bool:
    """Check the operands of `==` and `!=`. With `allow_null`, the rule has a literal null."""
    left, right, allow_null = operands
    _equal(left, right, allow_null)
    return True


def searchable(operands: list[Any]) -> bool:
    """Check the operands of `in`: an item equals the value, or every item is of its type."""
    value, items, allow_null = operands
    if not _has_same_type(value, set(map(type, items))):
        _compare_pairs(((value, item) for item in items), allow_null, decisive=True)
    return True


def finite(operands: list[Any]) -> bool:
    """Check the operands of `<` and the like, whose negations would all be true for NaN."""
    if any(isinstance(value, float) and not math.isfinite(value) for value in operands):
        raise OperandError(NOT_A_NUMBER)
    return True


def numeric(operands: list[Any]) -> bool:
    """Check the operand of `int`, `uint` or `double`, which would read true, "NaN" and "0x10"."""
    [value] = operands
    if isinstance(value, bool):
        raise OperandError(f"{WRONG_TYPE} (bool)")
    if isinstance(value, str) and not (_DECIMAL.fullmatch(value) and math.isfinite(float(value))):
        raise OperandError(NOT_A_NUMBER)
    return True


CHECKS: tuple[Callable[[list[Any]], bool], ...] = (comparable, searchable, finite, numeric)


class FieldTypes:
    """Caches the item types of list fields, so that `in` inside a loop needn't copy the list each
    time.
    """

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values
        self._item_types: dict[str, set[type]] = {}

    def is_like_items(self, operands: list[Any]) -> bool:
        """Whether a value is of the type of every item of the list at a path like `facts.ids`."""
        value, path = operands
        if not path:
            return False
        if path not in self._item_types:
            items: Any = self._values
            for field in path.split("."):
                items = items[field]
            self._item_types[path] = set(map(type, items))
        return _has_same_type(value, self._item_types[path])


def _has_same_type(value: Any, types: set[type]) -> bool:
    if type(value) in (int, float) and abs(value) < 2**53:
        return types <= {int, float}
    return type(value) in (str, int, bool) and types <= {type(value)}


def _equal(left: Any, right: Any, allow_null: bool) -> bool:
    types = {type(left), type(right)}
    if types == {list}:
        pairs = zip(left, right, strict=False)
        return len(left) == len(right) and _compare_pairs(pairs, allow_null, decisive=False)
    if types == {dict}:
        values = ((left[key], right[key]) for key in left)
        return left.keys() == right.keys() and _compare_pairs(values, allow_null, decisive=False)
    if types <= {int, float}:
        finite([left, right])
        if len(types) == 2 and left != right and float(left) == float(right):
            raise OperandError(INEXACT)  # CEL would round the integer, and call them equal
    elif len(types) == 2 and not (allow_null and type(None) in types):
        names = (_NAMES.get(type(value), type(value).__name__) for value in (left, right))
        raise OperandError(f"{WRONG_TYPE} ({', '.join(names)})")
    return bool(left == right)


def _compare_pairs(pairs: Iterable[tuple[Any, Any]], allow_null: bool, *, decisive: bool) -> bool:
    """Compare pairs for equality, with the short-circuit rules of CEL's `||` and `&&`.

    Return `decisive` if any pair's result equals it, even if another pair is mistyped. Otherwise a
    mistyped pair raises.
    """
    problem = None
    for left, right in pairs:
        try:
            if _equal(left, right, allow_null) == decisive:
                return decisive
        except OperandError as error:
            problem = str(error)
    if problem:
        raise OperandError(problem)
    return not decisive
