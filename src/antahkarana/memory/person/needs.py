"""What a message needs to know of a person, though it doesn't name it: a recipe needs the diet."""

from collections.abc import Mapping

import numpy as np

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.person import Subject
from antahkarana.memory.embedding.classifier import classify
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding, Floats
from antahkarana.reading.base import Reading
from antahkarana.reading.examples import Examples
from antahkarana.reading.words import opening

Situations = Mapping[str, float]
"""The chance of each label of `requests.yaml` that a message is likely to have."""

LOOKUP = "lookup"
GENERAL = "general"
REMARK = "feelings"
HARMFUL = (Subject.DIET, Subject.HEALTH, Subject.LIMITS)
"""Missing one of these can do harm."""
IS_HARMFUL = np.array([subject in HARMFUL for subject in Subject], float)
MIN_CHANCE = 0.04

_NEEDS: dict[str, dict[str, float]] = {
    "eating": {"diet": 1, "food": 0.6, "health": 0.6, "family": 0.2, "home": 0.2, "money": 0.3},
    "drinking": {"diet": 1, "health": 0.8, "food": 0.5},
    "travel": {
        "plans": 0.4,
        "limits": 1,
        "health": 0.4,
        "diet": 0.4,
        "family": 0.4,
        "pets": 0.5,
        "money": 0.5,
        "home": 0.4,
        "tastes": 0.3,
    },
    "outing": {
        "plans": 0.4,
        "limits": 1,
        "home": 0.6,
        "family": 0.5,
        "health": 0.4,
        "diet": 0.3,
        "tastes": 0.4,
        "money": 0.3,
        "pets": 0.3,
    },
    "exercise": {"limits": 1, "health": 1, "goals": 0.6, "tastes": 0.3},
    "medical": {"health": 1, "diet": 0.6, "limits": 0.6},
    "gifts": {"family": 0.8, "money": 0.5, "tastes": 0.3, "diet": 0.3},
    "household": {
        "home": 0.7,
        "pets": 1,
        "health": 0.6,
        "limits": 0.5,
        "family": 0.4,
        "tastes": 0.3,
        "money": 0.3,
    },
    "buying": {
        "money": 0.7,
        "tastes": 0.4,
        "limits": 0.6,
        "home": 0.5,
        "family": 0.3,
        "health": 0.3,
    },
    "finance": {"money": 1, "identity": 0.6, "work": 0.5, "goals": 0.6, "home": 0.4, "family": 0.3},
    "career": {"work": 0.9, "goals": 0.6, "identity": 0.4, "tastes": 0.3},
    "schedule": {
        "plans": 1,
        "work": 0.8,
        "family": 0.6,
        "goals": 0.5,
        "health": 0.3,
        "pets": 0.3,
        "tastes": 0.3,
    },
    "leisure": {"tastes": 0.6, "limits": 0.5, "health": 0.5, "family": 0.5, "history": 0.3},
    "feelings": {
        "history": 0.6,
        "goals": 0.6,
        "limits": 0.4,
        "money": 0.3,
        "health": 0.4,
        "family": 0.4,
        "work": 0.3,
        "tastes": 0.5,
    },
    "self": {**dict.fromkeys(Subject, 1.0), **dict.fromkeys(HARMFUL, 1.3)},
}
"""For each situation, how far a reply depends on each subject. These are set, not fitted."""
_BY_SUBJECT = {
    situation: np.array([needs.get(subject, 0.0) for subject in Subject])
    for situation, needs in _NEEDS.items()
}


def situations_of(encoder: Encoder, reading: Reading, embedding: Embedding | None) -> Situations:
    """Call it in no transaction. It is empty if the message can't be judged."""
    if not (embedding and reading.is_understood):
        return {}
    try:
        chances = classify(encoder, Examples.REQUESTS, opening(reading.text), embedding)
    except Unavailable:
        return {}
    if reading.first_person and not reading.asks:  # a remark looks nothing up
        chances[REMARK] += chances.pop(LOOKUP) + chances.pop(GENERAL)
    return {name: round(chance, 2) for name, chance in chances.items() if chance >= MIN_CHANCE}


def needs_of(situations: Situations) -> Floats:
    """Return how far a reply depends on each subject. In doubt, it depends on what can harm."""
    if not situations:
        return IS_HARMFUL
    needs = np.zeros(len(Subject))
    for name in situations.keys() & _BY_SUBJECT.keys():
        # The root gives a less likely situation the benefit of the doubt.
        needs = np.maximum(needs, _BY_SUBJECT[name] * situations[name] ** 0.5)
    return needs
