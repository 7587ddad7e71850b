"""Whose fact an English sentence states, by its grammar: "my dog" is not "my neighbour's dog"."""

import re
from collections.abc import Iterator
from itertools import takewhile

from antahkarana.reading.english.vocabulary import COMMON, FIRST_PERSON, SPEAKER_PRONOUNS, word_set
from antahkarana.reading.words import fold, terms, words

_CLAUSE_BREAK = re.compile(
    r"[.!?;\n]+|,\s| - |\b(?:but|because|btw|though|while|whereas)\b"
    r"|\band (?=(?:i|my|he|she|his|her|we)\b)",
    re.IGNORECASE,
)
_NOT_OWNERS = COMMON | word_set("let here one today tomorrow yesterday week month year")
_THE_ASKER = {"user", "customer", "client"}
"""What an app calls the person who asks."""
# People often leave out the apostrophe, as in "my sisters dog".
_POSSESSIVE = re.compile(
    r"\b(?:(\w+)['’]s|(\w+s)['’]|(?:my|our) (\w{2,}[^\Ws])s|(his|her|their))"
    r" (?=(\w+(?: \w+){0,2}))"
)
_SUBJECT = re.compile(
    r"^\W*(?:(?:oh|so|and|also|yeah|well|ok|anyway|apparently) )*"
    r"(?:(he|she|hes|shes|they)\b|(?:my|our) (\w+(?: \w+)?))"
)


def is_anothers(question: str, statement: str) -> bool:
    """Whether the thing asked about has an owner here whom the question doesn't name."""
    if not any(_possessions(statement)):
        return False
    about_self = is_about_self(question)
    if not (about_self or any(_possessions(question))):
        return False
    asked = set(terms(question))
    mentions = []
    for clause in _best_clauses(statement, asked):
        owned = {term: owner for owner, things in _possessions(clause) for term in things}
        owners = {owned.get(term) for term in terms(clause) if term in asked}
        strangers = {owner for owner in owners if owner and not asked.intersection(terms(owner))}
        strangers -= _THE_ASKER
        # A pronoun may stand for the person whom the question names.
        mentions.append(any(about_self or owner not in COMMON | {"their"} for owner in strangers))
    return bool(mentions) and all(mentions)


def lacks_owner(question: str, statement: str) -> bool:
    """Whether the question asks of somebody's thing, and the statement is of the speaker's own."""
    stated = set(terms(statement))
    for owner, things in _possessions(question):
        if owner not in COMMON and not stated.intersection(terms(owner)):
            own = re.findall(r"\b(?:my|our) (?=(\w+(?: \w+)?))", fold(statement))
            return bool(things & set(terms(" ".join(own))))
    return False


def has_other_subject(question: str, statement: str) -> bool:
    """Whether the question asks about "I", and the matching clause is about somebody else."""
    if SPEAKER_PRONOUNS.isdisjoint(words(question)) or not is_about_self(question):
        return False
    asked = set(terms(question))
    if not (clauses := _best_clauses(statement, asked)):
        return False
    for clause in map(fold, clauses):
        subject = _SUBJECT.match(clause)
        names_speaker = not SPEAKER_PRONOUNS.isdisjoint(words(clause))
        if not subject or names_speaker or asked.intersection(terms(subject[2] or "")[:1]):
            return False
    return True


def is_about_self(question: str) -> bool:
    return not (FIRST_PERSON.isdisjoint(words(question)) or any(_possessions(question)))


def _possessions(text: str) -> Iterator[tuple[str, set[str]]]:
    """Each owner, and the terms of the noun phrase that follows it."""
    for *forms, following in _POSSESSIVE.findall(fold(text)):
        owner = "".join(forms)
        phrase = list(takewhile(lambda word: word not in COMMON, following.split()))
        if phrase and (forms[3] or owner not in _NOT_OWNERS):
            yield owner, set(terms(" ".join(phrase[:2])))


def _best_clauses(statement: str, asked: set[str]) -> list[str]:
    """The clauses that share the most terms with the question."""
    shared = {
        clause: len(asked.intersection(terms(clause))) for clause in _CLAUSE_BREAK.split(statement)
    }
    most = max(shared.values())
    return [clause for clause, count in shared.items() if count == most > 0]
