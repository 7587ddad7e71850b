"""The one form in which limits, grounding and the duplicate check compare values.

It takes some different values for the same, such as `a.b` and `ab`. So it may hold an action back,
and must never decide what a person's yes covers, or whether arguments were edited.
"""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

SEPARATORS = r"\s\-._/,'’·()+"
"""For a character class. They set a value's groups apart, and don't change which value it is."""

_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
_NOT_PLAIN = re.compile(r"[^\s!-~]")


def plain_characters(text: str) -> str:
    """Drop invisible characters, and write compatibility forms, digits and dashes as in ASCII."""
    return _NOT_PLAIN.sub(lambda found: _plain(found[0]), unicodedata.normalize("NFKC", text))


def folded(text: str) -> str:
    """Like `plain_characters`, and without case."""
    return plain_characters(text).casefold()


def normal_name(name: str) -> str:
    """Write a name without its case and its surrounding spaces. Its separators still count."""
    return folded(name).strip()


def as_number(value: object) -> Decimal | None:
    """The number that a value is, or that a string spells. `007` is a code, and no number."""
    if isinstance(value, str):
        text = normal_name(value)
        return Decimal(text.replace(",", "")) if _NUMBER.fullmatch(text) else None
    return Decimal(str(value)) if type(value) in (int, float) else None


def without_separators(text: str) -> str:
    """Like `folded`, and with every separator taken out."""
    return _SEPARATOR.sub("", folded(text))


def normal_text(value: object) -> str:
    """Write a string, a number or a boolean in normal form. 40, 40.0 and "40.00" all give `40`."""
    if (number := as_number(value)) is None:
        return without_separators(str(value))
    digits = f"{number:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def normal_value(value: Any) -> Any:
    """Write a JSON value in normal form. A field that is null counts as left out."""
    if isinstance(value, dict):
        fields = [(key, item) for key, item in value.items() if item is not None]
        return sorted(([normal_text(key), normal_value(item)] for key, item in fields), key=repr)
    if isinstance(value, list | tuple):
        return [normal_value(item) for item in value]
    return None if value is None else normal_text(value)


def scalars(node: Any) -> Iterator[object]:
    """The values in a JSON value. A map's keys count too, since either side may name an account."""
    if isinstance(node, dict):
        yield from node
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from scalars(item)
    elif node is not None:
        yield node


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "Pd" or character == "\N{MINUS SIGN}":
        return "-"
    return "" if category in ("Cc", "Cf") else character
