"""Matching what a person types, in any case. `ILIKE` would fold case by the server's locale."""

import re
from itertools import product
from typing import Any

from sqlalchemy import ColumnElement, Integer, SQLColumnExpression, all_, func, literal_column
from sqlalchemy.dialects.postgresql import ARRAY, array

MAX_TRIGRAMS = 8
_TRIGRAMS = func.antahkarana.trigrams


def has_words(column: SQLColumnExpression[Any], words: str | None) -> list[ColumnElement[bool]]:
    """Require each word. The column is evaluated once, however many there are."""
    patterns = list(map(_any_case, (words or "").split()))
    return [column.bool_op("~")(all_(array(patterns)))] if patterns else []


def is_named(column: SQLColumnExpression[Any], name: str | None) -> list[ColumnElement[bool]]:
    """Require the whole name, unless it is None."""
    return [column.regexp_match(f"^{_any_case(name)}$")] if name else []


def has_trigrams(column: SQLColumnExpression[Any], words: str | None) -> list[ColumnElement[bool]]:
    """Require the words' trigrams, which lets the column's index find a rare word.

    The index has a text under the hashes of its trigrams, and a long one under 0 alone.
    """
    every = [word[n : n + 3] for word in (words or "").split() for n in range(len(word) - 2)]
    conditions: list[ColumnElement[bool]] = []
    for trigram in every[:MAX_TRIGRAMS]:
        forms = ([letter.lower()] if letter.isascii() else _cases(letter) for letter in trigram)
        hashes = (_TRIGRAMS("".join(spelt), type_=ARRAY(Integer))[1] for spelt in product(*forms))
        conditions.append(_TRIGRAMS(column).bool_op("&&")(array([literal_column("0"), *hashes])))
    return conditions


def _any_case(word: str) -> str:
    return "".join(
        f"[{''.join(forms)}]" if len(forms := _cases(character)) > 1 else re.escape(character)
        for character in word
    )


def _cases(character: str) -> list[str]:
    cases = (character, character.lower(), character.upper(), character.upper().lower())
    return sorted({form for form in cases if len(form) == 1})
