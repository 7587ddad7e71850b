"""An action in words, so that it can be compared with a goal."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from antahkarana.contracts.request import Action
from antahkarana.reading.reader import is_plainly_foreign
from antahkarana.reading.words import opening, words

MIN_WORDS = 3
"""A shorter string is a name, a place or a choice, unless its argument is one of `PROSE`."""
PROSE = frozenset(
    ("subject", "title", "topic", "body", "text", "content", "message", "note", "query", "prompt")
)
MAX_ARGUMENTS = 8
_WORD_BOUNDARY = re.compile(r"[_.\-/:]+|(?<=[a-z])(?=[A-Z])")
_ID_OR_ADDRESS = re.compile(r"[\d@]|://")


class ActionText(NamedTuple):
    operation: str
    """What the action does, whatever its arguments."""
    content: str
    """The free text in its arguments that is in English, or nothing."""


def action_text(action: Action, description: str | None) -> ActionText:
    name = _WORD_BOUNDARY.sub(" ", action.name).lower()
    phrases = islice(_free_text(action.arguments), MAX_ARGUMENTS)
    return ActionText(
        operation=f"{name}. {description}" if description else name,
        content=opening(". ".join(phrases)),
    )


def _free_text(value: object, name: str = "") -> Iterator[str]:
    """The strings that are phrases, less their ids, numbers, dates and addresses."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _free_text(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _free_text(item, name)
    elif isinstance(value, str):
        phrase = " ".join(
            word for word in opening(value).split() if not _ID_OR_ADDRESS.search(word)
        )
        is_phrase = len(words(phrase)) >= (1 if name.lower() in PROSE else MIN_WORDS)
        if is_phrase and not is_plainly_foreign(phrase):
            yield phrase
