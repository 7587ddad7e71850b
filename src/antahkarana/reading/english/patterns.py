"""What grammar demands of a correction, a preference, frustration and a milestone.

A sentence's vector can't tell my news from yours, or from a plan.
"""

import re

from antahkarana.contracts.memory import Kind
from antahkarana.reading.english.vocabulary import FIRST_PERSON, SECOND_PERSON, is_negated
from antahkarana.reading.words import words

_NOT_YET = re.compile(r"\b(?:will|ll|gonna|going to|would|d like|if|tomorrow|next)\b")
_LIKING_OR_HABIT = re.compile(
    r"\b(?:(?:i|we) (?:\w+ ){0,2}(?:like|lov|enjoy|hate|dislike|t stand|rather|fan|into|care for)"
    r"|prefer|favou?r|best|choice|always (?!been)|never (?!tried|been)|from now on|call me)"
)
_REPAIRS = re.compile(
    r"\b(?:nope|actually|instead|rather than|oops|meant|should be|scratch"
    r"|wrong|(?:in)?correct\w*|mis\w+|mixed|typo)\b"
)


def has_form(kind: Kind, sentence: str) -> bool:
    said = words(sentence)
    plain = " ".join(said)
    if kind is Kind.CORRECTION:
        return is_negated(sentence) or bool(_REPAIRS.search(plain))
    if FIRST_PERSON.isdisjoint(said) and not SECOND_PERSON.isdisjoint(said):
        return kind is Kind.FRUSTRATION
    if kind is Kind.MILESTONE:
        return not _NOT_YET.search(plain)
    return kind is not Kind.PREFERENCE or bool(_LIKING_OR_HABIT.search(plain))
