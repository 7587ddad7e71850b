"""Whether a value occurs in a text.

`occurs` is strict, because a match in something trusted lets an action through. `may_occur` is
loose, because a match in something untrusted holds one back.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

from antahkarana.contracts.normal_form import (
    SEPARATORS,
    as_number,
    folded,
    normal_text,
    plain_characters,
    scalars,
    without_separators,
)
from antahkarana.reading.words import UNSPACED, terms

DISTINCTIVE = 6
"""A value of this many characters doesn't occur inside a text by chance."""
SEARCHED_CHARACTERS = 24
LONGEST_GROUP = 8

_BOND = "\x1f"
"""Stands for a space between the groups of one value. `\\s` matches it."""
_WORD = rf"[^\W{UNSPACED}]"
_JOINER = rf"[-.@/+{_BOND}]"
_BEFORE = rf"(?<!{_WORD})(?<!{_WORD}{_JOINER})(?<!{_WORD}')(?<!\){_BOND})"
_AFTER = rf"(?!{_JOINER}?{_WORD})(?!:\d)(?!\)?{_BOND})"
_GAP = r"(?:[\s\-/()]|(?<=\d)\.(?=\d)){0,3}"
_CODE = re.compile(rf"[+(]{{0,2}}[a-z0-9](?:{_GAP}[a-z0-9]){{3,63}}")

_END = rf"(?![A-Za-z0-9{_BOND}]|[.,:]\d)"
_SHORT_GROUP = rf"(?=[A-Za-z]*\d)[A-Za-z0-9]{{1,3}}{_END}"
_GROUP = rf"\(?(?=[A-Za-z]*\d)[A-Za-z0-9]{{1,{LONGEST_GROUP}}}\)?{_END}"
_FOUR = rf"(?:[A-Z0-9]{{4}}|(?=[a-z]*\d)[a-z0-9]{{4}}|[a-z]{{4}}(?= [a-z]*\d\w{{2}})){_END}"
_GROUPED = [
    re.compile(rf"(?<![A-Za-z0-9{_BOND}])(?<!\d[.,:])(?:{groups})")
    for groups in (
        rf"[A-Za-z]{{2}}\d\d(?:\s{{1,2}}{_FOUR}){{2,}}(?:\s{{1,2}}{_SHORT_GROUP})?",  # an IBAN
        rf"{_GROUP}(?: {_GROUP}){{2,}}|(?:\+\d+|\(\d+\)|\d{{4,8}}) \d{{4,8}}{_END}",
    )
]


def occurs(value: object, content: Any) -> bool:
    """Whether a text, or any part of a JSON value, holds the value whole.

    12 is not in 123, 12.5 or A-12, and the first groups of an IBAN are not in the IBAN.
    """
    spelling = folded(_spelling(value)).strip()
    if not spelling:
        return False
    whole = _whole(value, spelling)
    code = _as_code(spelling)
    for text in _texts(content):
        bonded = _with_bonds(text)
        if whole.search(bonded):
            return True
        if code and any(_is_same_code(spelling, found[0]) for found in code.finditer(bonded)):
            return True
    return False


def may_occur(value: object, content: Any) -> bool:
    """Whether the value could have been taken from the content, however it was then rewritten."""
    bare = without_separators(_spelling(value))
    if len(bare) < DISTINCTIVE:
        return occurs(value, content)
    return bare in "".join(map(without_separators, _texts(content))) or occurs(value, content)


def search_pattern(value: object) -> str:
    """A pattern for Postgres, which matches any text or JSON in which the value may occur."""
    text = plain_characters(normal_text(value) if as_number(value) is not None else str(value))
    characters = [character for character in text if character.isalnum()][:SEARCHED_CHARACTERS]
    return r"(?:[^A-Za-z0-9]|\\[nrt])*".join(f"[{_variants(each)}]" for each in characters)


def search_terms(value: object) -> set[str]:
    """Keywords, of which a memory that holds the value has at least one."""
    spellings = [_spelling(value), without_separators(_spelling(value))]
    if (number := as_number(value)) is not None:
        spellings += [normal_text(value), f"{number:,f}"]
    if _as_code(folded(spellings[0]).strip()):  # the memory may have it in groups
        spellings += [spellings[1][:size] for size in range(2, LONGEST_GROUP + 1)]
    return {max(terms(text), key=_rarity, default="") for text in spellings}


def _spelling(value: object) -> str:
    return value if isinstance(value, str) else normal_text(value)


def _texts(content: Any) -> Iterator[str]:
    return map(_spelling, scalars(content))


def _with_bonds(text: str) -> str:
    """Fold a text, and tie together the groups of each value that is written with spaces."""
    text = plain_characters(text).replace(_BOND, " ")
    for grouped in _GROUPED:
        text = grouped.sub(lambda found: re.sub(r"\s+", _BOND, found[0]), text)
    return text.casefold()


def _whole(value: object, spelling: str) -> re.Pattern[str]:
    """Match the value as it is spelt. A number may also have commas, and zeros after its point."""
    written = r"\s+".join(map(re.escape, spelling.split()))
    if as_number(value) is not None:
        plain = normal_text(value)
        with_commas = f"{Decimal(plain):,f}"
        zeros = "0*" if "." in plain else r"(?:\.0+)?"
        sign = "" if isinstance(value, str) and len(plain) >= DISTINCTIVE else "(?<!-)"
        written = f"{sign}(?:{re.escape(plain)}|{re.escape(with_commas)}){zeros}"
    return _bounded(written, spelling)


def _as_code(spelling: str) -> re.Pattern[str] | None:
    """Match a value such as an account or a phone number, however it is cut into groups.

    A name or an address is no code, because `pay-pal.com` is not `paypal.com`.
    """
    bare = without_separators(spelling)
    digits = sum(map(str.isdigit, bare))
    if not (_CODE.fullmatch(spelling) and len(bare) >= DISTINCTIVE and 3 * digits >= len(bare)):
        return None
    return _bounded(rf"(?<![-+(])[+(]{{0,2}}{_GAP.join(bare)}", spelling)


def _bounded(pattern: str, spelling: str) -> re.Pattern[str]:
    before = _BEFORE + (r"(?<!\d[,:])" if spelling[0].isdigit() else "")
    after = _AFTER + (r"(?!,\d)" if spelling[-1].isdigit() else "")
    return re.compile(before + pattern + after)


def _is_same_code(one: str, other: str) -> bool:
    """Marks may be added or left out. If they are moved, as in 1-12-26 and 11-2-26, it differs."""
    ours = _mark_positions(one)
    theirs = _mark_positions(other)
    return normal_text(one) == normal_text(other) and (ours <= theirs or theirs <= ours)


def _mark_positions(code: str) -> set[int]:
    marks = re.finditer("[-./]", code)
    return {len(re.sub(f"[{SEPARATORS}]", "", code[: mark.start()])) for mark in marks}


def _variants(character: str) -> str:
    if character in _digits():
        return _digits()[character]
    cases = (character, character.lower(), character.upper())
    return "".join(dict.fromkeys(case for case in cases if len(case) == 1))


@cache
def _digits() -> dict[str, str]:
    """Each ASCII digit, with the same digit of every script."""
    digits: dict[str, str] = defaultdict(str)
    for character in filter(str.isdecimal, map(chr, range(0x10000))):
        digits[str(unicodedata.digit(character))] += character
    return dict(digits)


def _rarity(term: str) -> tuple[bool, int]:
    return not term.isalpha(), len(term)
