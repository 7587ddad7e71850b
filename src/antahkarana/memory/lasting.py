"""Telling a lasting fact about a person from what only mattered at the time."""

from functools import cache

from antahkarana.memory.embedding.classifier import TextClassifier
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.text.asking import clauses, is_bare, sentences
from antahkarana.memory.text.language import is_foreign
from antahkarana.memory.text.words import opening

MIN_CHANCE = 0.3
"""Under a half, because nobody knows to restore a fact that has faded."""
JUDGED_CHARACTERS = 20_000


def is_lasting(encoder: Encoder, text: str) -> bool:
    """Whether any sentence or clause states one. Raises `EmbedderDown` if it can't tell.

    A sentence in another language may state one, and so it counts.
    """
    for sentence in sentences(text[:JUDGED_CHARACTERS]):
        if is_foreign(sentence):
            return True
        parts = [sentence, *(clause for clause in clauses(sentence) if clause.count(" ") > 1)]
        for part in map(opening, dict.fromkeys(parts)):
            if not is_bare(part) and _chance(encoder, part) >= MIN_CHANCE:
                return True
    return is_foreign(text)


def _chance(encoder: Encoder, text: str) -> float:
    return _classifier(encoder).predict(text, encoder.embed([text])[0])["lasting"]


@cache
def _classifier(encoder: Encoder) -> TextClassifier:
    return TextClassifier(encoder, __package__, "examples/lasting.yaml", grammar=0.05)
