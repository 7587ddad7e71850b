"""What a context block needs to know of a text. It is read once, when the memory is written."""

import zlib
from typing import NamedTuple

from antahkarana.contracts.request import digest
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.base import Reading
from antahkarana.reading.reader import read
from antahkarana.reading.sentences import sentence_spans
from antahkarana.reading.words import count_words, terms

SHORT_STATEMENT = 160
QUOTED_WHOLE = 350
"""Only an unusually small block cuts a text of this length, so its sentences are not stored."""

Sentence = tuple[int, int, list[int]]
"""Its start, its stop and its keywords."""


class Outline(NamedTuple):
    words: int
    preference: str | None
    """For a stated preference, a hash that its restatements share."""
    sentences: list[Sentence]


def outline(reading: Reading) -> Outline:
    text = reading.text
    preferred = reading.preferred_thing if len(text) <= SHORT_STATEMENT else None
    return Outline(
        words=count_words(text),
        preference=digest(preferred).hex() if preferred else None,
        sentences=sentences(text) if len(text) > QUOTED_WHOLE else [],
    )


def outline_of(memory: MemoryRow) -> Outline:
    """The stored outline. A memory from before format 0014 has none until a night has read it."""
    return Outline(*memory.outline) if memory.outline else outline(read(memory.text))


def sentences(text: str) -> list[Sentence]:
    return [
        (start, stop, sorted(keywords(text[start:stop]))) for start, stop in sentence_spans(text)
    ]


def keywords(text: str) -> set[int]:
    """Short hashes of a text's terms."""
    return {each % 10**7 for each in map(zlib.crc32, map(str.encode, terms(text)))}
