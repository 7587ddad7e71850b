"""One test of a `where` filter, as a condition on a JSONB value."""

import operator
import re
from typing import Any

from sqlalchemy import (
    ARRAY,
    Boolean,
    ColumnElement,
    Text,
    any_,
    false,
    func,
    literal,
    literal_column,
    or_,
    select,
)
from sqlalchemy.dialects.postgresql import JSONB

from antahkarana.models.db.base import among

_ORDER = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_DATE = r"\d{4}-\d\d-\d\d"


def compare(field: ColumnElement[Any], how: str, value: Any) -> ColumnElement[bool]:
    if how == "in":
        return _is_among(field, value)
    if how == "eq":
        # A list is either the value itself, or the values to choose from.
        return _is_among(field, [value, *value] if isinstance(value, list) else [value])
    if how == "ne":
        return ~func.coalesce(compare(field, "eq", value), False)
    if isinstance(value, str):
        left = _day(field) if _is_date(value) else _string(field)
        in_order = _ORDER[how](left.collate("C"), value)  # not by the server's locale
        return (func.jsonb_typeof(field) == "string") & in_order  # type: ignore[no-any-return]
    # JSONB orders across types, so that any number would be greater than any string.
    in_order = _ORDER[how](field, literal(value, JSONB))
    return (func.jsonb_typeof(field) == "number") & in_order  # type: ignore[no-any-return]


def _is_among(field: ColumnElement[Any], values: list[Any]) -> ColumnElement[bool]:
    """Whether the field is one of the values, or is a list that holds one."""
    wanted = select(func.jsonb_array_elements(literal(values, JSONB)))
    dates = [value for value in values if _is_date(value)]
    in_list = field.op("@>", return_type=Boolean)(
        any_(literal([[value] for value in values], ARRAY(JSONB, dimensions=1)))
    )
    return or_(field.in_(wanted), in_list, among(_day(field), dates) if dates else false())


def _is_date(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(_DATE, value))


def _string(field: ColumnElement[Any]) -> ColumnElement[str]:
    return field.op("#>>", return_type=Text)(literal_column("'{}'"))


def _day(field: ColumnElement[Any]) -> ColumnElement[str]:
    """A time as it was written, cut down to its date, since a date includes its whole day."""
    return func.regexp_replace(_string(field), f"^({_DATE})[T ].*", r"\1", type_=Text)
