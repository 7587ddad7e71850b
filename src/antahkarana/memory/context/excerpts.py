"""Which sentences of a long text to quote."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from antahkarana.memory.context.outlines import Sentence
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.sentences import Span

SUBSTANCE = 1.0
MIN_SCORE = 0.15
LONGEST_SENTENCE = 700
ENDING = 200


def choose(
    memory: MemoryRow, sentences: Sequence[Sentence], passage: Span, asked: set[int], limit: int
) -> tuple[Span, ...]:
    """Return the passage's sentences that bear on the query, in about `limit` characters.

    Those with the most query terms go first, then the ones beside them, and those that tell most.
    """
    if not sentences:
        return ((0, len(memory.text)),)
    within = [each for each in sentences if each[0] < passage[1] and each[1] > passage[0]]
    matched = [asked & {*each[2]} for each in within]
    frequency = Counter(chain(*matched))
    own = [sum([1 / frequency[term] for term in terms]) if terms else 0 for terms in matched]
    padded = [0, *own, 0]
    scores = [
        1.3 * own[n] + 0.3 * (padded[n] + padded[n + 2]) + SUBSTANCE * each[3]
        for n, each in enumerate(within)
    ]
    if not frequency:  # it matched by meaning alone, so it is hard to tell what can be left out
        limit = int(limit * 1.5)
    chosen: list[Span] = []
    for n in sorted(range(len(within)), key=scores.__getitem__, reverse=True):
        start, stop = within[n][:2]
        if not chosen and stop - start > LONGEST_SENTENCE:
            return ((max(start, passage[0]), min(stop, passage[1])),)  # a text with no sentences
        if not chosen or (stop - start <= limit and scores[n] >= MIN_SCORE):
            chosen += [(start, stop)]
            limit -= stop - start
    return joined(chosen) or (passage,)


def ending(memory: MemoryRow, sentences: Sequence[Sentence]) -> Span:
    """The last sentences of a message, in which the next one's "she" is likely to be named."""
    size = len(memory.text)
    starts = [each[0] for each in sentences] or [0]
    last = max(starts[-1], size - LONGEST_SENTENCE)
    return next((start for start in starts if size - start <= ENDING), last), size


def joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Put spans in order, and make one of those that overlap or have only a space between them."""
    merged: list[Span] = []
    for start, stop in sorted(spans):
        if merged and start <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], stop)
        else:
            merged += [(start, stop)]
    return tuple(merged)
