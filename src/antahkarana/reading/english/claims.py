"""Claims the subject, the attribute and the values of each clause of a message.

The parser knows English function words and a lexicon. A clause that it can't read gives no claim.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from antahkarana.reading.english.clauses import Clause, clauses
from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.values import Sort, Value, normalise, read_value
from antahkarana.reading.english.vocabulary import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    MODALS,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    SPEAKER_POSSESSIVES,
    word_set,
)
from antahkarana.reading.words import is_figure, terms

MAX_CHARACTERS = 4_000
"""A longer text is a document, and its sentences are not its speaker's claims."""
MAX_LOOKUPS = 6
SPEAKER = ("i",)
UNNAMED = ("it",)
LISTENER = ("you",)
"""The subject of an order, such as "Call me Bob"."""

_HELPERS = AUXILIARIES | NEGATIONS | {"'s", "got"}
_CURRENT = word_set("new current correct right actual real")
_NOT_IN_SUBJECTS = PRONOUNS | word_set(
    "what which who where how why me us them here these those all everything nothing something "
    "everyone one both each a an your his her their its some any not"
)
_ENDINGS = word_set("stop quit cease")
_RESIDING = word_set("live reside base")
_MOVING = word_set("move relocate")
_TIMES = word_set("yesterday today tonight tomorrow last next this")
_SELF_CORRECTIONS = (("i", "meant"), ("i", "mean"), ("make", "that"), ("make", "it"))


@dataclass(frozen=True)
class Claim:
    subject: tuple[str, ...]
    verb: str
    """With a preposition, it names the attribute: live in, work at, be on."""
    values: dict[str, Value]
    """By the preposition before each. The object has the empty one."""
    markers: frozenset[str] = frozenset()
    possessed: bool = False
    """The subject began with "my" or "our"."""
    negated: bool = False
    holds_now: bool = True
    """False for an event, a plan or a state in the past."""
    rejected: Value | None = None
    """What it says the value is not, or is no longer: "by phone, not email"."""

    @property
    def is_revision(self) -> bool:
        return not self.markers.isdisjoint(("corrects", "changes"))

    @property
    def words(self) -> set[str]:
        return {*self.subject, self.verb, *(w for v in self.values.values() for w in v.words)}


@dataclass(frozen=True)
class Claims:
    claims: list[Claim] = field(default_factory=list)
    words: frozenset[str] = frozenset()
    """The lemmas of all its clauses, also of those that ask, less the values that it rejects."""
    clauses: int = 0
    revises: bool = False
    """Whether it has a marker of change or correction anywhere."""


def read_claims(text: str) -> Claims:
    if len(text) > MAX_CHARACTERS:
        return Claims()
    claims: list[Claim] = []
    words: set[str] = set()
    count = 0
    revises = False
    for clause in clauses(text):
        if clause.words[0] == "not" and claims:
            rejected = [word for word in clause.words[1:] if word not in PREPOSITIONS]
            claims[-1] = replace(claims[-1], rejected=read_value(rejected, clause.capitalised))
            continue
        count += 1
        claim = _claim(clause) if clause.asserted else None
        said = set(map(normalise, clause.words))
        words |= said - set(claim.rejected.words if claim and claim.rejected else ())
        revises = revises or not clause.markers.isdisjoint(("corrects", "changes"))
        if claim:
            claims.append(claim)
    return Claims(claims, frozenset(words), count, revises or any(c.is_revision for c in claims))


def lookups(claims: Sequence[Claim]) -> list[tuple[str, ...]]:
    """Return, for each claim, the keywords that a message on the same attribute would hold."""
    wanted = []
    for claim in claims:
        if not claim.holds_now or claim.subject in (UNNAMED, LISTENER):
            continue
        if claim.subject != SPEAKER:
            wanted.append(terms(" ".join(claim.subject)))
        elif claim.verb == "live":
            wanted += [terms("live"), terms("move")]
        elif claim.is_revision or claim.negated or claim.verb in lexicon().one_value:
            wanted.append(terms(claim.verb))
    return list(dict.fromkeys(map(tuple, filter(None, wanted))))[:MAX_LOOKUPS]


def _claim(clause: Clause) -> Claim | None:
    words = clause.words
    if words[:2] in _SELF_CORRECTIONS:
        markers = clause.markers | {"corrects"}
        return Claim(UNNAMED, "be", _values(words[2:], clause), markers)
    if words[1:3] == ("should", "be") and "corrects" in clause.markers:
        words = (words[0], "is", *words[3:])
    if (start := _verb_place(words)) is None:
        value = read_value(words, clause.capitalised)
        bare = "corrects" in clause.markers and value.sort is Sort.FIGURE and len(words) <= 2
        return Claim(UNNAMED, "be", {"": value}, clause.markers) if bare else None
    if (subject := _subject(words[:start])) is None:
        return None
    markers = clause.markers
    if not _CURRENT.isdisjoint(words[:start]):
        markers |= {"changes"} if "new" in words[:start] else set()
        markers |= {"corrects"} if {"correct", "right", "actual"} & set(words[:start]) else set()
    claim = Claim(subject, "", {}, markers, possessed=words[0] in SPEAKER_POSSESSIVES)
    return _with_predicate(claim, words[start:], clause)


def _verb_place(words: Sequence[str]) -> int | None:
    if words[0] in PRONOUNS:
        return 1 if len(words) > 1 else None
    first = 2 if words[0] in DETERMINERS else 1
    opening = lexicon().verb(words[0])
    if words[:2] == ("do", "not") or (
        opening and opening.inflection == "base" and words[1:2] in (("me",), ("us",))
    ):
        return 0
    for place, word in enumerate(words[:9]):
        if word in AUXILIARIES and place >= first:
            return place
        if word in _NOT_IN_SUBJECTS:
            break
    for place, word in enumerate(words[first:8], first):
        verb = lexicon().verb(word)
        before = words[place - 1]
        if not verb or before in DETERMINERS | PREPOSITIONS or before == "'s":
            continue
        if verb.inflection in ("s", "past") or (verb.inflection == "base" and before[-1] == "s"):
            return place
    if "'s" in words[first:-1]:  # "my name's Jo"
        return len(words) - 1 - words[::-1].index("'s")
    return 0 if opening and opening.inflection == "base" and len(words) > 2 else None


def _subject(words: Sequence[str]) -> tuple[str, ...] | None:
    if not words:
        return LISTENER
    if len(words) == 1 and words[0] in ("i", "we"):
        return SPEAKER
    if len(words) == 1 and words[0] in ("it", "that"):
        return UNNAMED
    if not _NOT_IN_SUBJECTS.isdisjoint(words):
        return None
    skipped = DETERMINERS | _CURRENT | {"'s"}
    return tuple(normalise(word) for word in words if word not in skipped) or None


def _with_predicate(claim: Claim, words: Sequence[str], clause: Clause) -> Claim | None:
    place = 0
    while place < len(words) and words[place] in _HELPERS:
        place += 1
    helpers = set(words[:place])
    rest = words[place:]
    verb = lexicon().verb(rest[0]) if rest and rest[0] not in clause.capitalised else None
    copula = bool(helpers & (BE | {"'s"}))
    having = bool(helpers & {"has", "have", "had", "got"})
    if verb and verb.lemma == "become":
        return replace(_changed(claim), verb="become", values=_values(rest[1:], clause))
    if verb and verb.lemma in _ENDINGS and helpers <= {"has", "have"} and len(rest) > 1:
        ended = lexicon().verb(rest[1])
        if ended and ended.inflection == "ing":
            values = _values(rest[2:], clause)
            return replace(_changed(claim), verb=ended.lemma, values=values, negated=True)
    if verb and (copula or having) and verb.inflection in ("base", "s"):
        verb = None  # "is open", "have time"
    if copula and len(rest) == 1 and helpers.isdisjoint(("was", "were", "been")):
        verb = None  # "is closed"
    if verb is None and not (copula or having):
        return None
    lemma = verb.lemma if verb else "be" if copula else "have"
    past = bool(helpers & {"was", "were", "had", "did"}) or helpers == {"got"}
    event = bool(verb and verb.inflection == "past" and not helpers & {"am", "is", "are", "'s"})
    claim = replace(
        claim,
        verb="live" if lemma in _RESIDING else lemma,
        values=_values(rest[1:] if verb else rest, clause),
        negated=bool(helpers & NEGATIONS),
        holds_now=not (past or event or helpers & MODALS),
    )
    if not event or claim.negated or helpers & MODALS:
        return claim
    return _as_change(claim, rest) if lemma in lexicon().change or "up" in rest[1:2] else claim


def _as_change(claim: Claim, words: Sequence[str]) -> Claim:
    """Read "moved from A to B" as the state that it leaves. Long ago, it may not hold any more."""
    changed = _changed(claim)
    year = claim.values.get("in")
    if ("ago" in words and "years" in words) or (year and year.sort is Sort.FIGURE):
        return claim
    if "to" not in claim.values:
        return replace(changed, holds_now=False)
    new = claim.values["to"]
    changed = replace(changed, rejected=claim.values.get("from"))
    thing = claim.values.get("")
    if thing and claim.subject == SPEAKER and words[1] in ("my", "our", "the"):
        return replace(
            changed, subject=thing.words, verb="become", values={"": new}, possessed=True
        )
    if claim.verb in _MOVING and new.sort is Sort.NAME and not thing:
        return replace(changed, verb="live", values={"in": new})
    return replace(changed, verb="become", values={"": new})


def _changed(claim: Claim) -> Claim:
    return replace(claim, markers=claim.markers | {"changes"}, holds_now=True)


def _values(words: Sequence[str], clause: Clause) -> dict[str, Value]:
    phrases: dict[str, list[str]] = {"": []}
    preposition = ""
    for word in words:
        is_time = word in _TIMES and phrases[preposition] and "time" not in phrases
        if is_time or (word in PREPOSITIONS and word not in phrases and word != "of"):
            preposition = "time" if is_time else word
            phrases[preposition] = [word] if is_time else []
        else:
            phrases[preposition].append(word)
    values = {name: read_value(phrase, clause.capitalised) for name, phrase in phrases.items()}
    return {name: value for name, value in values.items() if value.words}


def is_identified(subject: Sequence[str]) -> bool:
    """Whether a subject has its own name or number: "Tamsin", "order 12"."""
    return any(is_figure(word) or (len(word) > 2 and not lexicon().knows(word)) for word in subject)
