"""Reads a search's filter. What it can't apply is refused, so that it never matches nothing."""

from collections.abc import Mapping
from typing import Any, get_args

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.store import Operator
from antahkarana.models.store.store_search import AllOf, AnyOf, Comparison, Condition

OPERATORS: Mapping[str, Operator] = {name: name for name in get_args(Operator)}
_GROUPS: Mapping[str, type[AllOf | AnyOf]] = {"$and": AllOf, "$or": AnyOf}


def read_filter(wanted: Any, path: tuple[str, ...] = ()) -> Condition:
    """Return what a filter asks of the field at `path`. A mapping holds operators or fields."""
    if not isinstance(wanted, dict):
        return Comparison(path, "$eq", wanted)
    return AllOf([_condition(path, name, operand) for name, operand in wanted.items()])


def _condition(path: tuple[str, ...], name: str, operand: Any) -> Condition:
    if name in _GROUPS:
        if not (isinstance(operand, list) and {type(part) for part in operand} == {dict}):
            raise InvalidInput(f"filter's {name} needs a list of one or more filters.")
        return _GROUPS[name]([read_filter(part, path) for part in operand])
    if name in OPERATORS:
        if not path:
            raise InvalidInput(f"filter's {name} needs a field, as in {{'age': {{'{name}': 3}}}}.")
        if name not in ("$eq", "$ne") and not _is_ordered(operand):
            raise InvalidInput(f"filter's {name} needs a number or a string to compare with.")
        return Comparison(path, OPERATORS[name], operand)
    is_compared = isinstance(operand, dict) and operand and operand.keys() <= OPERATORS.keys()
    if name.startswith("$") and (path or not is_compared):
        hint = "" if path else " If it is a field's name, give it a comparison such as $eq."
        raise InvalidInput(
            f"filter has no operator {name[:64]!r}. The operators are "
            f"{', '.join([*OPERATORS, *_GROUPS])}.{hint}"
        )
    return read_filter(operand, (*path, name))


def _is_ordered(operand: object) -> bool:
    return isinstance(operand, str | int | float) and not isinstance(operand, bool)
