"""Types that enforce the limits on input. Values are validated once, when they come in."""

import json
import math
import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, WithJsonSchema

MAX_TEXT = 1_000_000
MAX_NAME = 256
MAX_NAMES = 1_000
MAX_JSON_BYTES = 256 * 1024
MAX_DEPTH = 32
YEAR = 365 * 86_400

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Frozen(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """The base of every value that crosses a boundary."""


def repaired(text: str) -> str:
    """Replace each NUL and each half of a surrogate pair with U+FFFD."""
    if not _UNSTORABLE.search(text):
        return text
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace("\0", "\ufffd")


def storable(text: str) -> str:
    if _UNSTORABLE.search(text):
        raise ValueError("holds a NUL or half a surrogate pair; remove it")
    return text


def _string(value: object, limit: int) -> str:
    if not isinstance(value, str):
        raise ValueError(f"must be a string, not {type(value).__name__}")
    if len(value) > limit:
        raise ValueError(f"has {len(value):,} characters, over the limit of {limit:,}; shorten it")
    if not value.strip():
        raise ValueError("is empty; give at least one character")
    return value


def json_object(
    value: object, string: Callable[[str], str] = storable, limit: int = MAX_JSON_BYTES
) -> dict[str, Any]:
    """Copy a JSON object, giving up as soon as it is too deep or too large."""
    if not isinstance(value, Mapping):
        raise ValueError(f"must be a mapping, not {type(value).__name__}")
    copier = _JsonCopier(string, limit)
    copied: dict[str, Any] = copier.copy(value, 1)
    # No character and no number takes more than 32 bytes, so most values need no measuring.
    if 32 * copier.size > limit:
        text = json.dumps(copied, ensure_ascii=False, separators=(",", ":"))
        if len(text.encode()) > limit:
            raise copier.too_large()
    return copied


class _JsonCopier:
    def __init__(self, string: Callable[[str], str], limit: int) -> None:
        self._string = string
        self._limit = limit
        self.size = 0
        """The values and the characters so far."""

    def too_large(self) -> ValueError:
        return ValueError(f"is over the limit of {self._limit // 1024:,} KB; send less")

    def copy(self, node: object, depth: int) -> Any:
        self.size += len(node) + 1 if isinstance(node, str) else 1
        if self.size > self._limit:
            raise self.too_large()
        match node:
            case str():
                text = self._string(node)
                self.size += max(0, len(text) - len(node))  # masking may lengthen it
                return text
            case float() if not math.isfinite(node):
                raise ValueError(f"holds {node}, which is not a number that JSON has")
            case int() if not -(2**63) <= node < 2**63:
                raise ValueError("holds an integer beyond 64 bits; send it as a string")
            case int() | float() | None:
                return node
            case Mapping() | list() | tuple() if depth > MAX_DEPTH:
                raise ValueError(f"is nested deeper than {MAX_DEPTH} levels; flatten it")
            case list() | tuple():
                return [self.copy(item, depth + 1) for item in node]
            case Mapping() if all(isinstance(key, str) for key in node):
                return {self.copy(k, depth): self.copy(item, depth + 1) for k, item in node.items()}
            case Mapping():
                raise ValueError("has a key that is not a string")
        raise ValueError(f"holds a {type(node).__name__}; convert it to a string or a number")


def _midnight(value: object) -> object:
    return datetime.combine(value, time()) if type(value) is date else value


def _start_of_filter(value: object) -> object:
    """Refuse a bare number such as 2026, which Pydantic would read as seconds since 1970."""
    if re.fullmatch(r"-?[1-9]\d{0,7}(\.\d*)?", str(value).strip()):
        raise ValueError("must be a date or a time, such as 2026-04-30 or 2026-04-30T14:20")
    return _midnight(value)


def _end_of_filter(value: object) -> object:
    """Read a date as the end of that day."""
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value.strip()):
        value = date.fromisoformat(value.strip())
    return datetime.combine(value, time.max) if type(value) is date else _start_of_filter(value)


Said = TypeVar("Said", bound=BaseModel)


def _in_utc(moment: datetime) -> datetime:
    if not 1 < moment.year < 9999:
        raise ValueError("must lie between the years 2 and 9998")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _with_offset(moment: datetime) -> datetime:
    """Keep a time's own offset, which says what day it was for the speaker."""
    offset = moment.utcoffset() or timedelta()
    utc = _in_utc(_in_utc(moment))  # its year must be in range by both clocks
    return utc.astimezone(timezone(timedelta(minutes=offset // timedelta(minutes=1))))


def said_in_utc(value: Said) -> Said:
    """Return a message or a note with its `occurred_at` in UTC, by which it is identified."""
    moment = vars(value)["occurred_at"]
    is_local = moment and moment.utcoffset()
    return value.model_copy(update={"occurred_at": _in_utc(moment)}) if is_local else value


def _string_schema(limit: int) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "minLength": 1, "maxLength": limit})


def _wrap_single_name(value: object) -> object:
    return [value] if isinstance(value, str) else value


Text = Annotated[
    str, _string_schema(MAX_TEXT), BeforeValidator(lambda value: repaired(_string(value, MAX_TEXT)))
]
Name = Annotated[
    str,
    _string_schema(MAX_NAME),
    BeforeValidator(lambda value: storable(_string(value, MAX_NAME))),
]
Names = Annotated[
    tuple[Name, ...],
    Field(max_length=MAX_NAMES),
    BeforeValidator(_wrap_single_name),
]
OtherRealms = Annotated[Names, Field(max_length=20)]
Json = Annotated[dict[str, Any], BeforeValidator(lambda value: json_object(value))]
Metadata = Annotated[dict[str, Any], BeforeValidator(lambda value: json_object(value, repaired))]
JsonValue = Annotated[Any, BeforeValidator(lambda value: json_object({"": value}, repaired)[""])]
Moment = Annotated[datetime, BeforeValidator(_midnight), AfterValidator(_in_utc)]
LocalMoment = Annotated[datetime, BeforeValidator(_midnight), AfterValidator(_with_offset)]
Since = Annotated[datetime, BeforeValidator(_start_of_filter), AfterValidator(_in_utc)]
Until = Annotated[datetime, BeforeValidator(_end_of_filter), AfterValidator(_in_utc)]
UnitFloat = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Seconds = Annotated[float, Field(gt=0, le=YEAR, allow_inf_nan=False)]
Limit = Annotated[int, Field(ge=1, le=1_000)]
BlockSize = Annotated[int, Field(ge=1, le=50_000)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
