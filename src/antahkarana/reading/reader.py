"""The one call that reads a text."""

from functools import lru_cache
from typing import Protocol

from antahkarana.reading.base import Reading
from antahkarana.reading.english.language import is_foreign
from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.reading import EnglishReading

__all__ = ["VERSION", "Reader", "Reading", "caching_reader", "read"]

VERSION = 3
"""A run records it. Raise it when a change to the rules reads some text in another way."""
CACHED_READINGS = 1_024
MAX_CACHED_CHARACTERS = 4_000


class Reader(Protocol):
    def __call__(self, text: str, /) -> Reading: ...


def read(text: str) -> Reading:
    """Read a text by the rules of English, or as plain sentences if it is in another language."""
    return Reading(text) if is_foreign(text) else EnglishReading(text)


def caching_reader() -> Reader:
    """Return a reader for one bulk write, which compares each memory with those before it.

    It holds their words, so drop it when the write ends.
    """
    cached = lru_cache(CACHED_READINGS)(read)
    return lambda text: cached(text) if len(text) <= MAX_CACHED_CHARACTERS else read(text)


def is_plainly_foreign(text: str) -> bool:
    """Whether a text is surely not English. Jargon and names alone don't make it so."""
    return is_foreign(text, plainly=True)


def is_ordinary_word(word: str) -> bool:
    """Whether a word is in the dictionary, and so is no name or code."""
    return lexicon().knows(word)
