"""Which sentences of a long text to quote."""

from collections import Counter
from collections.abc import Collection, Iterable

from antahkarana.reading.sentences import Span, sentence_spans
from antahkarana.reading.words import terms

MARGIN = 300
"""How far beyond a passage we look for the start and the end of its sentences."""


def choose(text: str, passage: Span, query_terms: Collection[str], limit: int) -> tuple[Span, ...]:
    """All of a text that fits `limit`, or else the passage's sentences that bear on the query.

    Those with the most query terms go first, and then the ones beside them.
    """
    if len(text) <= limit:
        return ((0, len(text)),)
    around = sentence_spans(text, max(0, passage[0] - MARGIN), min(len(text), passage[1] + MARGIN))
    spans = [(start, stop) for start, stop in around if start < passage[1] and stop > passage[0]]
    matched = [set(terms(text[start:stop])).intersection(query_terms) for start, stop in spans]
    frequency = Counter(term for sentence in matched for term in sentence)
    own = [sum(1 / frequency[term] for term in sentence) for sentence in matched]
    if not any(own):  # it matched by meaning alone, so no sentence can be left out
        limit *= 2
    scores = [score + 0.3 * sum(own[max(0, n - 1) : n + 2]) for n, score in enumerate(own)]
    chosen: list[Span] = []
    for n in sorted(range(len(spans)), key=lambda n: -scores[n]):
        start, stop = spans[n]
        if not chosen and stop - start > 2 * limit:
            return ((max(start, passage[0]), min(stop, passage[1])),)  # a text with no sentences
        if not chosen or (stop - start <= limit and (scores[n] or not any(own))):
            chosen.append(spans[n])
            limit -= stop - start
    return _joined(sorted(chosen)) or (passage,)


def excerpt(text: str, spans: Iterable[Span]) -> str:
    return " … ".join(text[start:stop].strip() for start, stop in spans)


def _joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, stop in spans:
        if joined and joined[-1][1] == start:
            start = joined.pop()[0]
        joined.append((start, stop))
    return tuple(joined)
