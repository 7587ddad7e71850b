"""What a stated preference is for, so that the context can show its restatements once."""

import re

from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.vocabulary import word_set

_LIKING = word_set("prefer preference like love rather favourite favorite")
_WORDING = _LIKING | word_set("i 'd 's my a an the is are have best always really much choice")


def preferred_thing(text: str) -> tuple[str, ...] | None:
    """Return the words that are left of a preference without its way of putting it, in order.

    A negation, a circumstance, another person and a word's case all stay.
    """
    said = re.findall(r"'?\w+|[^\w\s.!]", text[:1].lower() + text[1:].replace("’", "'"))
    if _LIKING.isdisjoint(said) or {"i", "my"}.isdisjoint(said):
        return None
    return tuple(lexicon().lemma(word) for word in said if word not in _WORDING) or None
