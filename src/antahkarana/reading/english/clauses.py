"""Cutting a chat message into the clauses that it asserts, by punctuation and function words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.vocabulary import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    QUESTION_WORDS,
    word_set,
)
from antahkarana.reading.sentences import split_sentences
from antahkarana.reading.words import fold

_OPEN_A_SUBJECT = PRONOUNS | DETERMINERS
_CONDITIONS = word_set("if unless whether suppose imagine assuming when whenever once")
_QUESTION_WORDS = QUESTION_WORDS - _CONDITIONS
_CONJUNCTIONS = word_set("and but so because though although while")

_MARKERS = {
    "corrects": r"actually|oops|whoops|correction|typo|my (?:bad|mistake)|scratch that|"
    r"(?:it )?turns out|after all|i was wrong|i misspoke|^(?:oh |no )*(?:sorry|wait)(?! for| to)",
    "changes": r"(?<!right )(?<!for )now(?: on)?|nowadays|these days|any ?more|instead(?! of)|"
    r"^update(?= [,:])|changed my mind",
    "adds": r"also|too|as well|another|sometimes|additionally",
    "hedges": r"maybe|perhaps|probably|possibly|i (?:think|guess|believe|wish|hope)(?: that)?",
    "": r"by the way|right now|for now|at the moment|in fact|(?:remember|note) that|just|really|"
    r"currently|still|already|recently|finally|usually|always|definitely|only|please|btw|fyi|lol",
}
_ANY_MARKER = "|".join(f"(?P<{name or 'empty'}>{words})" for name, words in _MARKERS.items())
_MARKER = re.compile(rf"(?<!\S)(?:{_ANY_MARKER})(?!\S)")
_OPENERS = word_set("oh ah ok okay well yes yeah yep sure hi hey hello thanks no um hmm anyway")
_TOKEN = re.compile(r"\w+(?:(?:[-.@/+]|(?<=\d)[:,](?=\d))\w+)*|'s\b|[,;:()—–]|(?<= )-(?= )")
_PAUSES = word_set(", ; : ( ) — – -")
_MAY_DIVIDE = _PAUSES.union(
    _CONJUNCTIONS, AUXILIARIES, _QUESTION_WORDS, word_set("i we not it he she my our")
)
"""No other token ends a clause or begins one."""
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|\w+ould)n'?t\b", r"\1 not"),
        (r"\bi'?m\b", "i am"),
        (r"\bive\b|'ve\b", lambda match: " have" if "'" in match[0] else "i have"),
        (r"'re\b", " are"),
        (r"'(?:ll|d)\b", " would"),
        (r"\b(it|that|he|she|what|there|here|where|who)'s\b|\b(it|that|what)s\b", r"\1\2 is"),
        (r"\bno longer\b", "not anymore"),
        (r"\b(?:instead of|rather than)\b", ", not"),
    )
]


@dataclass(frozen=True)
class Clause:
    words: tuple[str, ...]
    """Folded, with contractions spelled out and without the markers."""
    capitalised: frozenset[str]
    markers: frozenset[str]
    """Those of its own, and those that stood alone before it, as in "Oops! It's 12."."""
    asserted: bool
    """False for a question, a condition and what depends on a condition."""


def clauses(text: str) -> Iterator[Clause]:
    text = text.replace("’", "'")
    for pattern, replacement in _CONTRACTIONS:
        text = pattern.sub(replacement, text)
    markers: set[str] = set()
    for sentence in split_sentences(text):
        tokens = _TOKEN.findall(sentence)
        capitalised = frozenset(fold(token) for token in tokens[1:] if token[0].isupper())
        marked = _MARKER.sub(lambda match: f"<{match.lastgroup}>", fold(" ".join(tokens)))
        pieces = list(_pieces(marked.split()))
        conditional = False
        for piece in pieces:
            markers |= {word[1:-1] for word in piece if word[0] == "<"}
            words = _without_openers([word for word in piece if word[0] != "<"])
            if not words:
                continue
            conditional = conditional or not _CONDITIONS.isdisjoint(words)
            asks = _opens_question(words) or ("?" in sentence[-3:] and piece is pieces[-1])
            yield Clause(tuple(words), capitalised, frozenset(markers), not (asks or conditional))
            markers = set()


def _pieces(tokens: list[str]) -> Iterator[list[str]]:
    piece: list[str] = []
    for place, token in enumerate(tokens):
        if token not in _MAY_DIVIDE:
            piece.append(token)
            continue
        following = [word for word in tokens[place : place + 6] if word[0] != "<"]
        if token in _PAUSES and (token == ":" and piece[-1:] and piece[-1] in BE):
            continue
        if token in _PAUSES or (token in _CONJUNCTIONS and _opens_clause(following[1:])):
            if piece and all(word[0] == "<" for word in tokens[place + 1 :]):
                continue  # a marker at the end belongs to the clause before it
            yield piece
            piece = []
        elif _runs_on(piece, following):
            yield piece
            piece = [token]
        else:
            piece.append(token)
    yield piece


def _without_openers(words: list[str]) -> list[str]:
    while words and (words[0] in _OPENERS or words[0] in _CONJUNCTIONS):
        words = words[1:]
    return words


def _opens_question(words: list[str]) -> bool:
    inverted = len(words) > 1 and words[0] in AUXILIARIES and words[1] in _OPEN_A_SUBJECT
    return inverted or words[0] in _QUESTION_WORDS


def _opens_clause(words: list[str]) -> bool:
    if not words:
        return False
    has_verb = any(word in AUXILIARIES or word.endswith(("s", "ed")) for word in words[2:])
    return words[0] in PRONOUNS | _QUESTION_WORDS | AUXILIARIES | {"not"} or (
        words[0] in DETERMINERS and has_verb
    )


def _runs_on(piece: list[str], following: list[str]) -> bool:
    """Whether a clause begins here with no punctuation: "i live in leeds can you find a vet"."""
    first = following[0]
    begins = (
        first in ("i", "we", "not")
        or (first in ("it", "he", "she") and following[1:2] == ["is"])
        or (first in ("my", "our") and not BE.isdisjoint(following[2:4]))
        or (_opens_question(following) and (first in _QUESTION_WORDS or following[1] in PRONOUNS))
    )
    words = [word for word in piece if word[0] != "<"] if begins else []
    if len(words) < 2 or words[-1] in AUXILIARIES | PRONOUNS | PREPOSITIONS | _QUESTION_WORDS:
        return False
    last = lexicon().verb(words[-1])
    if last and (last.inflection == "past" or words[-2] in PRONOUNS):  # "she said i ..."
        return False
    return (
        words[0] in ("i", "we")
        or any(word in AUXILIARIES or lexicon().verb(word) for word in words[1:-1])
        or first == "not"
    )
