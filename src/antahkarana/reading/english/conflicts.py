"""Whether a later statement replaces an earlier one, or both stay true.

Two statements conflict when they give different values for one attribute of one subject, and the
attribute has only one value. The weights below are set, not fitted. They grade the evidence: from
0.5 it is strong, and under that it is a guess, which only reorders results.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product

from antahkarana.reading.base import NO_CONFLICT, Conflict
from antahkarana.reading.english.claims import (
    LISTENER,
    SPEAKER,
    UNNAMED,
    Claim,
    Claims,
    is_identified,
)
from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.values import Sort, Value
from antahkarana.reading.english.vocabulary import COMMON, word_set
from antahkarana.reading.words import is_figure
from antahkarana.reading.words import words as all_words

STATED = 0.95
"""The speaker says that it is a change or a correction."""
OTHER_FIGURE = 0.9
OTHER_VALUE = 0.75
"""Less sure than a figure, since two names can mean one thing: a city, and its district."""
GUESS = 0.45

RELATED = 0.3
ALIKE = 0.6
"""The cosines that a guess needs, with a marker of change and without one."""
SHORT = 3
"""The cosine of two messages says little about a clause of one that has more clauses than this."""

_LABELS = word_set("favourite favorite prefer preferred default name surname address")
"""A subject with one of these has a single value, whatever sort of words give it."""
_WISHES = word_set("want need like have know remember see understand think be do")
_NOW = word_set("now actually new")
_QUOTE_OR_FRAME = re.compile(r'["“”?]|: ')
_ANY_SUBJECT = (SPEAKER, LISTENER)


def compare(earlier: Claims, later: Claims, similarity: float, *, same_session: bool) -> Conflict:
    """The strongest evidence that two messages by one speaker conflict."""
    conflicts = [
        _compare_claims(old, new, same_session)
        for new in later.claims
        for old in earlier.claims
        if "adds" not in new.markers or new.is_revision
        if not any(_repeats(new, other) for other in earlier.claims)
        if not any(_repeats(old, other) for other in later.claims)
    ]
    best = max(conflicts, key=lambda conflict: conflict.weight, default=NO_CONFLICT)
    if best.weight > GUESS:
        strong = (conflict.replaced for conflict in conflicts if conflict.weight > GUESS)
        return Conflict(best.weight, frozenset().union(*strong))
    short = max(earlier.clauses, later.clauses) <= SHORT
    if best.weight and similarity >= (RELATED if later.revises else ALIKE):
        return best
    if short and similarity >= RELATED and _may_end(earlier, later, similarity):
        return Conflict(GUESS)
    return NO_CONFLICT


def is_plain_change(earlier: str, later: str) -> bool:
    """Whether the later is the same sentence with another value: "I live in York now" after "I
    live in Leeds". Any other difference may be a frame, a quote or another sense of a word."""
    if _QUOTE_OR_FRAME.search(earlier + later):
        return False
    old, new = ([word for word in all_words(text) if word not in _NOW] for text in (earlier, later))
    edits = [edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"]
    if len(edits) != 1:
        return False
    [(kind, start, stop, new_start, new_stop)] = edits
    value = {*old[start:stop], *new[new_start:new_stop]}
    is_short = max(stop - start, new_stop - new_start) <= 3
    return kind == "replace" and start >= 2 and is_short and COMMON.isdisjoint(value)


def corrections(reading: Claims) -> list[Claim]:
    """The claims that correct something without naming it, such as "Oops, it's 9502127"."""
    return [
        claim
        for claim in reading.claims
        if claim.subject == UNNAMED and claim.holds_now and not claim.negated
        if "corrects" in claim.markers or claim.rejected
        if any(value.sort is not Sort.WORDS for value in claim.values.values())
    ]


def resolve(correction: Claim, earlier: Claims, *, adjacent: bool) -> Conflict:
    """What such a claim corrects in one of its speaker's last messages, if that is plain."""
    for value in correction.values.values():
        if value.sort is Sort.WORDS or earlier.words.issuperset(value.words):
            continue
        if correction.rejected:
            if correction.rejected.words and earlier.words.issuperset(correction.rejected.words):
                return Conflict(STATED, frozenset(correction.rejected.words) - set(value.words))
        elif len(options := set(_correctable(value, earlier, adjacent))) == 1:
            return Conflict(STATED, options.pop())
    return NO_CONFLICT


def _correctable(value: Value, earlier: Claims, adjacent: bool) -> Iterator[frozenset[str]]:
    codes = [figure for figure in value.figures if len(figure) >= 4]
    if codes and value.sort is Sort.FIGURE:
        figures = [word for word in earlier.words if is_figure(word) and word not in codes]
        typos = [word for word in figures if SequenceMatcher(None, word, codes[0]).ratio() >= 0.7]
        alike = [word for word in figures if adjacent and _shape(word) == _shape(codes[0])]
        yield from (frozenset([word]) for word in typos or alike)
    elif adjacent:
        for claim in earlier.claims:
            for old in claim.values.values():
                if old.measures_like(value) and all(len(figure) < 4 for figure in old.figures):
                    yield frozenset(old.words) - set(value.words)


def _shape(figure: str) -> tuple[bool, bool, int]:
    return figure.isdigit(), "@" in figure, 0 if "@" in figure else len(figure)


def _repeats(claim: Claim, other: Claim) -> bool:
    return (claim.subject, claim.verb, claim.negated) == (
        other.subject,
        other.verb,
        other.negated,
    ) and claim.values == other.values


def _compare_claims(old: Claim, new: Claim, same_session: bool) -> Conflict:
    if not (old.holds_now and new.holds_now) or UNNAMED in (old.subject, new.subject):
        return NO_CONFLICT
    if conflict := _rejection(old, new):
        return conflict
    if old.subject != new.subject:
        return NO_CONFLICT
    if old.negated != new.negated:
        conflict = _denial(old, new, same_session)
    else:
        conflict = NO_CONFLICT if old.negated else _other_value(old, new)
    sure = "hedges" not in new.markers and _is_same_thing(old, new, same_session)
    return conflict if sure else conflict._replace(weight=min(conflict.weight, GUESS))


def _is_same_thing(old: Claim, new: Claim, same_session: bool) -> bool:
    """ "My order" or "the hotel" may be another one each time, unless the speaker revises it."""
    if old.subject == SPEAKER or any(map(is_figure, old.subject)):
        return True
    if "changes" in new.markers and (same_session or new.verb in ("become", "live")):
        return True
    if new.is_revision and same_session:
        return True
    if old.subject == LISTENER:
        return False
    if not lexicon().several.isdisjoint(old.subject) and _LABELS.isdisjoint(old.subject):
        return False
    return same_session or (old.possessed and new.possessed) or is_identified(old.subject)


def _rejection(old: Claim, new: Claim) -> Conflict | None:
    """The later claim names the value that it replaces: "Contact me by phone, not email"."""
    if not (new.rejected and new.rejected.words) or old.negated or new.negated:
        return None
    same_subject = old.subject == new.subject or {old.subject, new.subject} == set(_ANY_SUBJECT)
    same_attribute = new.verb in old.words or (new.verb == "become" and old.verb == "be")
    given = {word for value in new.values.values() for word in value.words} - COMMON
    rejected = frozenset(new.rejected.words) - given
    if same_subject and same_attribute and rejected and rejected <= old.words and given - old.words:
        return Conflict(STATED, rejected)
    return None


def _denial(old: Claim, new: Claim, same_session: bool) -> Conflict:
    """One says what the other denies."""
    if old.verb != new.verb or any(value.points_elsewhere for value in new.values.values()):
        return NO_CONFLICT
    denied = new if new.negated else old
    affirmed = old if new.negated else new
    for name, value in denied.values.items():
        other = affirmed.values.get(name)
        covers = other and new.negated and new.is_revision and set(value.words) <= set(other.words)
        if not (covers or (other and other.words == value.words)):
            return NO_CONFLICT
    if not denied.values and affirmed.values and not new.is_revision:
        return NO_CONFLICT
    words = frozenset(word for value in denied.values.values() for word in value.words)
    replaced = words if new.negated else frozenset()
    if new.is_revision and (words or not affirmed.values or "changes" in new.markers):
        return Conflict(STATED, replaced)
    # What somebody wants, has to hand or feels belongs to its occasion.
    passing = old.subject == SPEAKER and old.verb in _WISHES and not (same_session and words)
    return Conflict(GUESS if passing else OTHER_VALUE, replaced)


def _other_value(old: Claim, new: Claim) -> Conflict:
    pairs = _paired_values(old, new)
    differing = [(before, after) for before, after in pairs if not before.restates(after)]
    if len(differing) != 1:  # "at nine on weekdays" and "at ten on Sundays" are two attributes
        return Conflict(GUESS) if differing and new.is_revision else NO_CONFLICT
    [(before, after)] = differing
    replaced = frozenset(before.words) - set(after.words)
    guess = Conflict(GUESS, replaced)
    labelled = not _LABELS.isdisjoint(old.subject) and before.sort is after.sort
    if before.points_elsewhere or after.points_elsewhere:
        return guess if new.is_revision else NO_CONFLICT
    if not (labelled or before.measures_like(after)):
        worded = {before.sort, after.sort} == {Sort.NAME, Sort.WORDS}
        has_one = worded and _has_one_value(old, new, before, after)
        return guess if new.is_revision or has_one else NO_CONFLICT
    if not _has_one_value(old, new, before, after):
        counts = before.sort is Sort.FIGURE and len(pairs) == 1
        return guess if new.is_revision or counts else NO_CONFLICT
    if before.sort is Sort.WORDS and not (labelled and old.possessed and len(after.words) <= 3):
        # "Dark mode" and "light mode" are rivals, and "a window seat" and "by the window" are not.
        overlaps = not (new.words.isdisjoint(before.words) and old.words.isdisjoint(after.words))
        same_head = before.words[-1] == after.words[-1]
        return guess if same_head or new.is_revision or not overlaps else NO_CONFLICT
    if new.is_revision:
        return Conflict(STATED, replaced)
    if old.values.keys() != new.values.keys() and old.verb != "live":  # one has a qualifier
        return guess
    return Conflict(
        OTHER_VALUE if before.sort in (Sort.NAME, Sort.WORDS) else OTHER_FIGURE, replaced
    )


def _paired_values(old: Claim, new: Claim) -> list[tuple[Value, Value]]:
    """The values that the two claims give for the same attribute."""
    if old.verb == new.verb:
        return [
            (value, new.values[name]) for name, value in old.values.items() if name in new.values
        ]
    if old.subject == SPEAKER:
        return []
    # "It was moved to Monday" doesn't name the attribute, so it is the one with such a value.
    relocated = new.verb == "live" and new.is_revision and old.verb == "be" and "" not in old.values
    if not (relocated or "become" in (old.verb, new.verb)):
        return []
    pairs = product(old.values.values(), new.values.values())
    return [(before, after) for before, after in pairs if before.sort is after.sort]


def _has_one_value(old: Claim, new: Claim, before: Value, after: Value) -> bool:
    if old.verb == "be" and old.subject == SPEAKER:  # an age has, and a trait or a place hasn't
        return before.sort is Sort.FIGURE and old.values.get("") == before and len(old.values) == 1
    if old.verb in ("be", "become"):
        return (old.subject != SPEAKER and old.values.get("for") != before) or new.is_revision
    if old.verb == "have":  # how many of one thing
        return before.sort is Sort.FIGURE and len(old.values) == 1 and new.is_revision
    if old.subject == SPEAKER and before.sort in (Sort.WEEKDAY, Sort.DATE):
        return False  # "I work on Mondays" leaves room for Tuesdays
    return old.verb in lexicon().one_value or (
        old.subject not in _ANY_SUBJECT and before.sort is after.sort is Sort.FIGURE
    )


def _may_end(earlier: Claims, later: Claims, similarity: float) -> bool:
    """The later message tells of a change or an event that concerns the earlier one's subject.

    Only knowledge of the world says whether it ends the earlier fact: "I eat meat", and then "I
    have become vegan".
    """
    for old in earlier.claims:
        for new in later.claims:
            about_speaker = old.subject in _ANY_SUBJECT and (
                new.subject in _ANY_SUBJECT or new.possessed
            )
            concerns = (
                old.subject == new.subject
                or about_speaker
                or (new.subject in _ANY_SUBJECT and later.words.issuperset(old.subject))
            )
            adds = "adds" in new.markers or (new.words >= old.words and old.negated == new.negated)
            news = later.revises or not new.holds_now or old.negated != new.negated
            restated = not later.revises and old.negated and new.negated
            if concerns and old.holds_now and news and not (adds or restated):
                return later.revises or not new.negated or similarity >= ALIKE
    return False
