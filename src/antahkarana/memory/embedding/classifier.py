"""Tells kinds of sentence apart by meaning, having learned from labelled examples."""

from collections import Counter, defaultdict

import numpy as np

from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.examples import example_vectors
from antahkarana.memory.embedding.vectors import Embedding, Floats
from antahkarana.reading.examples import Examples
from antahkarana.reading.words import words

_RIDGE = 0.3
_SIDES = 8.0
"""The sharpness of the choice between the negative labels and the others."""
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
    """Kernel ridge regression on a sentence's vector and form, with the embedder in use."""

    def __init__(self, encoder: Encoder, sample: Embedding, source: Examples) -> None:
        examples = source.by_label()
        texts = [text for label in examples for text in examples[label]]
        self.model = sample.model
        self._source = source
        self._labels = list(examples)
        self._is_negative = np.isin(self._labels, source.value.negative)
        self._scale = sample.scale
        self._vectors = example_vectors(encoder, texts)
        first_words = Counter(word for text in texts for word in words(text)[:1])
        self._usual = {word for word, count in first_words.items() if count > 1}
        holders: dict[str, dict[int, float]] = defaultdict(dict)
        for n, text in enumerate(texts):
            for feature, value in source.form_of(text, self._usual).items():
                holders[feature][n] = value
        columns = [(list(held), np.array(list(held.values()))) for held in holders.values()]
        kernel = self._likeness(self._vectors @ self._vectors.T)
        for rows, values in columns:
            kernel[np.ix_(rows, rows)] += np.outer(values, values)
        kernel[np.diag_indices(len(texts))] += _RIDGE
        truth = np.repeat(np.eye(len(examples), dtype="f"), list(map(len, examples.values())), 0)
        self._weights = np.linalg.solve(kernel, truth)
        self._features = {feature: n for n, feature in enumerate(holders)}
        by_feature = [values @ self._weights[rows] for rows, values in columns]
        self._form_weights = np.reshape(by_feature, (-1, len(examples)))

    def predict(self, text: str, embedding: Embedding) -> dict[str, float]:
        form = self._source.form_of(text, self._usual)
        known = {self._features[name]: form[name] for name in form if name in self._features}
        scores = self._likeness(self._vectors @ embedding.vector) @ self._weights
        scores = scores + list(known.values()) @ self._form_weights[list(known)]
        odds = np.exp(self._source.value.sharpness * scores)
        chances = odds / odds.sum()
        if self._source.value.negative:
            sides = self._is_negative
            negative = 1 / (1 + np.exp(_SIDES * (0.5 - scores[sides].sum())))
            shares = np.where(
                sides, negative / odds[sides].sum(), (1 - negative) / odds[~sides].sum()
            )
            chances = odds * shares
        return dict(zip(self._labels, chances.round(3).tolist(), strict=True))

    def _likeness(self, raw: Floats) -> Floats:
        cosines = self._scale.kernel(raw)
        curve = self._source.value.curve
        return 1 + cosines * (1 - curve + curve * cosines)
