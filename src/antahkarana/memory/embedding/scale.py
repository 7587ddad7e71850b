"""Puts any model's cosines on the default model's scale, for which our thresholds were set."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

UNRELATED_QUANTILES = (0.1, 0.5, 0.95)
RELATED_QUANTILES = (0.35, 0.75)
DEFAULT_SENTENCES = (-0.0245, 0.0615, 0.2067, 0.3919, 0.7653)
DEFAULT_WORDS = (0.0436, 0.1102, 0.2277, 0.3812, 0.6449)
"""The default model's cosines at those quantiles, as `calibration.landmarks` measures them."""
_COUNT = len(DEFAULT_SENTENCES)


@dataclass(frozen=True)
class Scale:
    """A rising line through a model's landmarks and the default's. With none, nothing changes."""

    sentence_landmarks: tuple[float, ...] = ()
    word_landmarks: tuple[float, ...] = ()
    multilingual: bool = False
    """Whether the model puts a sentence near its translations."""

    def cosines(self, raw: Floats) -> Floats:
        return _through(raw, self.sentence_landmarks, DEFAULT_SENTENCES)

    def cosine(self, raw: float) -> float:
        return float(self.cosines(np.array(raw)))

    def word_cosines(self, raw: Floats) -> Floats:
        return _through(raw, self.word_landmarks, DEFAULT_WORDS)

    def kernel(self, raw: Floats) -> Floats:
        """As `cosines`, along one straight line: a bent one can make a kernel singular."""
        if not self.sentence_landmarks:
            return raw
        return DEFAULT_SENTENCES[1] + self.slope * (raw - self.sentence_landmarks[1])

    @property
    def slope(self) -> float:
        own = self.sentence_landmarks or DEFAULT_SENTENCES
        return (DEFAULT_SENTENCES[-1] - DEFAULT_SENTENCES[1]) / (own[-1] - own[1])

    def to_numbers(self) -> list[float]:
        return [float(self.multilingual), *self.sentence_landmarks, *self.word_landmarks]

    @classmethod
    def from_numbers(cls, numbers: list[float]) -> Self:
        multilingual, *landmarks = numbers
        return cls(tuple(landmarks[:_COUNT]), tuple(landmarks[_COUNT:]), bool(multilingual))


DEFAULT_SCALE = Scale()


def _through(raw: Floats, own: tuple[float, ...], default: tuple[float, ...]) -> Floats:
    return np.interp(raw, (-1, *own, 1), (-1, *default, 1)) if own else raw
