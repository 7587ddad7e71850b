"""Telling a lasting fact about a person from what only mattered at the time."""

from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.person.labelling import subjects_of
from antahkarana.reading.reader import read
from antahkarana.reading.sentences import split_clauses
from antahkarana.reading.words import opening

MIN_CHANCE = 0.3
"""Under a half, because nobody knows to restore a fact that has faded."""
JUDGED_CHARACTERS = 20_000


def is_lasting(encoder: Encoder, text: str) -> bool:
    """Whether any sentence or clause states one. Raises `EmbedderDown` if it can't tell.

    A sentence in another language may state one, and so it counts.
    """
    reading = read(text[:JUDGED_CHARACTERS])
    for sentence in (sentence.text for sentence in reading.sentences):
        if not read(sentence).is_understood:
            return True
        clauses = (clause for clause in split_clauses(sentence) if clause.count(" ") > 1)
        for part in map(opening, dict.fromkeys([sentence, *clauses])):
            chances = {} if read(part).is_bare else subjects_of(encoder, read(part))
            if sum(chances.values()) >= MIN_CHANCE:
                return True
    return not reading.is_understood
