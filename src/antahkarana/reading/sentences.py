"""The one splitter: where a text's sentences and their clauses end, in any language."""

import re
from itertools import pairwise

from antahkarana.reading.english.vocabulary import ABBREVIATIONS, MONTHS

Span = tuple[int, int]

_NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in sorted(ABBREVIATIONS))
_SHORT_MONTH = "|".join(rf"(?<=\b{name.title()}\.)" for name in ("sept", *(m[:3] for m in MONTHS)))
_SENTENCE_END = re.compile(
    rf"""(?<=[.!?؟…]) {_NO_ABBREVIATION}
      (?<!\b[A-Z]\.)                     # not after an initial,
      (?!(?:{_SHORT_MONTH})\ \d)          # a month before its day,
      (?<!^\d\.)(?<!^\d\d\.)             # a list item's number,
      (?!(?<=\.[a-z]\.)\ [^A-Z])         # or "e.g." and "a.m." within a sentence
      ["')\]*]*\s+
    | (?<=[。！？]) | \s*\n\s*""",
    re.VERBOSE | re.MULTILINE,
)
_CLAUSE_END = re.compile(r"[,;:](?:\s+|$)|[，；،—]|\s[-–]+\s|(?=¿)|\s\(|\.{3}")


def sentence_spans(text: str, start: int = 0, stop: int | None = None) -> list[Span]:
    """Return the span of each sentence in a part of a text, with the space that follows it."""
    stop = len(text) if stop is None else stop
    cuts = [start, *(match.end() for match in _SENTENCE_END.finditer(text, start, stop)), stop]
    return [(first, last) for first, last in pairwise(cuts) if text[first:last].strip()]


def split_sentences(text: str) -> list[str]:
    return [text[start:stop].strip() for start, stop in sentence_spans(text)]


def split_clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(sentence) if clause.strip()]
