"""What a context block needs to know of a text. It is read once, when the memory is written."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from antahkarana.contracts.request import digest
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.base import NAME, Reading
from antahkarana.reading.days import Dated
from antahkarana.reading.reader import VERSION, read
from antahkarana.reading.sentences import sentence_spans
from antahkarana.reading.words import count_words, has_question_mark, terms

SHORT_STATEMENT = 160
QUOTED_WHOLE = 80
"""No block cuts a text of this length, so its sentences are not stored."""
_SPECIFIC = re.compile(rf"\d|{NAME.pattern}")

Sentence = tuple[int, int, list[int], float]
"""Its start, its stop, its keywords, and from 0 to 1 how much it seems to tell."""


class Outline(NamedTuple):
    words: int
    preference: str | None
    """For a stated preference, a hash that its restatements share."""
    sentences: list[Sentence]
    dates: list[tuple[int, int, int, str | None, bool]]
    """Each phrase's start, its first and last day as ordinals, how it repeats, and whether it is
    relative."""


def outline(reading: Reading, dates: Sequence[Dated]) -> Outline:
    text = reading.text
    preferred = reading.preferred_thing if len(text) <= SHORT_STATEMENT else None
    return Outline(
        words=count_words(text),
        preference=digest(preferred).hex() if preferred else None,
        sentences=sentences(reading) if len(text) > QUOTED_WHOLE else [],
        dates=[
            (span[0], days.first.toordinal(), days.last.toordinal(), days.repeat, is_relative)
            for span, days, is_relative in dates
        ],
    )


def outline_of(memory: MemoryRow) -> Outline:
    """The stored outline. One that older rules made waits for a night to read its memory."""
    if memory.outline and memory.reader == VERSION:
        return Outline(*memory.outline)
    reading = read(memory.text)
    dates = reading.dates(memory.said_at.date())
    return outline(
        reading, [d for d in dates if memory.utc_offset is not None or not d.is_relative]
    )


def sentences(reading: Reading) -> list[Sentence]:
    text = reading.text
    parts = ((span, type(reading)(text[slice(*span)])) for span in sentence_spans(text))
    return [(*span, sorted(keywords(part.text)), _substance(part)) for span, part in parts]


def _substance(sentence: Reading) -> float:
    """What people tell of themselves, and what has a name, a figure or a time in it, comes before
    their questions and their remarks on the listener."""
    is_specific = sentence.mentions_time or _SPECIFIC.search(sentence.text)
    weight = 0.4 + 0.3 * bool(sentence.first_person) + 0.3 * bool(is_specific)
    if has_question_mark(sentence.text) or sentence.second_person > sentence.first_person:
        weight /= 2
    return round(weight * min(1, max(0, len(terms(sentence.text)) - 1) / 5), 2)


def keywords(text: str) -> set[int]:
    """Short hashes of a text's terms."""
    return {each % 10**7 for each in map(zlib.crc32, map(str.encode, terms(text)))}
