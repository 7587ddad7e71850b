"""Which sentences of a long text to quote."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from antahkarana.memory.context.outlines import outline_of, sentences
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.sentences import Span


def choose(memory: MemoryRow, passage: Span, asked: set[int], limit: int) -> tuple[Span, ...]:
    """All of a text that fits `limit`, or else the passage's sentences that bear on the query.

    Those with the most query terms go first, and then the ones beside them.
    """
    if len(memory.text) <= limit:
        return ((0, len(memory.text)),)
    every = outline_of(memory).sentences or sentences(memory.text)
    within = [each for each in every if each[0] < passage[1] and each[1] > passage[0]]
    spans = [(start, stop) for start, stop, _ in within]
    matched = [asked.intersection(own) for _, _, own in within]
    frequency = Counter(chain(*matched))
    own = [sum([1 / frequency[term] for term in terms]) if terms else 0 for terms in matched]
    if not any(own):  # it matched by meaning alone, so no sentence can be left out
        limit *= 2
    scores = [score + 0.3 * sum(own[max(0, n - 1) : n + 2]) for n, score in enumerate(own)]
    chosen: list[Span] = []
    for n in sorted(range(len(spans)), key=scores.__getitem__, reverse=True):
        start, stop = spans[n]
        if not chosen and stop - start > 2 * limit:
            return ((max(start, passage[0]), min(stop, passage[1])),)  # a text with no sentences
        if not chosen or (stop - start <= limit and (scores[n] or not any(own))):
            chosen.append(spans[n])
            limit -= stop - start
    return _joined(sorted(chosen)) or (passage,)


def excerpt(text: str, spans: Iterable[Span]) -> str:
    return " … ".join([text[start:stop].strip() for start, stop in spans])


def _joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, stop in spans:
        if joined and joined[-1][1] == start:
            start = joined.pop()[0]
        joined.append((start, stop))
    return tuple(joined)
