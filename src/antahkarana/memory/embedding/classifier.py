"""Tells kinds of sentence apart by meaning, having learned from labelled examples."""

from collections import Counter

import numpy as np

from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.examples import example_vectors
from antahkarana.memory.embedding.vectors import Embedding, Floats
from antahkarana.reading.examples import Examples
from antahkarana.reading.words import words

_RIDGE = 0.3
_SHARPNESS = 5.0
_FITS: dict[tuple[Encoder, Examples], "_Fit"] = {}


def classify(
    encoder: Encoder, examples: Examples, text: str, embedding: Embedding | None = None
) -> dict[str, float]:
    """Return each label's probability for a text. Call it outside any transaction.

    The first call embeds the examples. It raises `Unavailable` while the embedder is down.
    """
    embedding = embedding or encoder.embed([text])[0]
    fit = _FITS.get((encoder, examples))
    if fit is None or fit.model != embedding.model:
        fit = _FITS[encoder, examples] = _Fit(encoder, embedding, examples)
    return fit.predict(text, embedding)


class _Fit:
    """Kernel ridge regression, fitted in this process with whichever embedder is in use.

    A vector says little about a sentence's form, so the first words that two sentences share add
    the examples' `form_weight` to their cosine.
    """

    def __init__(self, encoder: Encoder, sample: Embedding, source: Examples) -> None:
        examples = source.by_label()
        self._labels = list(examples)
        self._grammar = source.form_weight
        texts = [text for label in examples for text in examples[label]]
        self.model = sample.model
        self._scale = sample.scale
        self._vectors = example_vectors(encoder, texts)
        self._usual = Counter(_openings(text)[0] for text in texts)
        self._forms = np.array([self._form(text) for text in texts])
        truth = np.repeat(
            np.eye(len(examples)), [len(labelled) for labelled in examples.values()], axis=0
        )
        kernel = np.stack(
            [self._likeness(*pair) for pair in zip(texts, self._vectors, strict=True)]
        )
        self._weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(texts)), truth)

    def predict(self, text: str, embedding: Embedding) -> dict[str, float]:
        odds = np.exp(_SHARPNESS * (self._likeness(text, embedding.vector) @ self._weights))
        return dict(zip(self._labels, (odds / odds.sum()).round(3).tolist(), strict=True))

    def _form(self, text: str) -> list[str]:
        """All rare first words count as one, since that a word is rare is itself a sign."""
        first_word, first_two = _openings(text)
        return [first_word if self._usual[first_word] > 1 else "", first_two]

    def _likeness(self, text: str, vector: Floats) -> Floats:
        shared = (self._forms == self._form(text)).sum(axis=1)
        likeness: Floats = 1 + self._scale.kernel(self._vectors @ vector) + self._grammar * shared
        return likeness


def _openings(text: str) -> list[str]:
    """The first word, and the first two."""
    first = words(text[:80])
    return [" ".join(first[:1]), " ".join(first[:2])]
