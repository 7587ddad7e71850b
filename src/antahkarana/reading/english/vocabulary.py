"""English function words. Each class of them is listed here, and nowhere else."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(words: frozenset[str]) -> str:
    """Return a pattern that matches any one of the words."""
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


COMMON = word_set(
    """a about after all also am an and any are as at be been before being both but by can could d
    did do does doing for from had has have having he her hers him his how i if in into is it its
    ll m me more most my of on or our re s she so some such t than that the their them then there
    these they this those to up us ve was we were what when where which while who whom why will
    with would you your"""
)
"""These are too common to tell one text from another."""

SPEAKER_PRONOUNS = word_set("i im ive me we us mine")
SPEAKER_POSSESSIVES = word_set("my our")
FIRST_PERSON = SPEAKER_PRONOUNS | SPEAKER_POSSESSIVES
SECOND_PERSON = word_set("you your yours u ya")
PRONOUNS = word_set("i we you he she they it that this there")
DETERMINERS = word_set("a an the my our your his her their its some any")
QUESTION_WORDS = word_set("what where when who whom whose why how which")

BE = word_set("am is are was were be been being")
MODALS = word_set("will would could should might must shall")
AUXILIARIES = BE | MODALS | word_set("has have had do does did can")
NEGATIONS = word_set("not never")
PREPOSITIONS = word_set(
    "in on at to from for with by of about as under over near into since until after before during"
)

WEEKDAYS_IN_ORDER = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAYS = frozenset(WEEKDAYS_IN_ORDER)
NUMBERS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
_FIRST_NINE = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
ORDINALS = (
    *(*_FIRST_NINE, "tenth", "eleventh", "twelfth"),
    *(f"{number}th" for number in NUMBERS[12:19]),
    *("twentieth", *(f"twenty-{word}" for word in _FIRST_NINE), "thirtieth", "thirty-first"),
)
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
ABBREVIATIONS = word_set("Mr Mrs Ms Dr St Mt vs")
"""A full stop after one of these ends no sentence."""

_NEGATION = re.compile(rf"\b(?:{any_of(NEGATIONS)}|no|cannot)\b|n['’]t\b", re.IGNORECASE)


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))
