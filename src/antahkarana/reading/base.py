"""What a reading of a text says. In a language whose rules we don't have, that is little."""

import re
from collections.abc import Sequence
from datetime import date
from enum import IntEnum
from typing import NamedTuple

from antahkarana.contracts.memory import Kind
from antahkarana.reading.days import Dated, Period, iso_dates
from antahkarana.reading.sentences import Span, sentence_spans, split_clauses
from antahkarana.reading.words import has_question_mark, terms
from antahkarana.utils.lazy import cached_property

NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
DATED_CHARACTERS = 20_000


class Sentence(NamedTuple):
    span: Span
    text: str
    asks: bool
    tells: bool
    """It has a clause that is neither a question nor an interjection."""
    refers_back: bool = False
    """What it tells is only that an earlier conversation took place."""


class Question(NamedTuple):
    """What a question asks for."""

    when: bool = False
    name: bool = False
    amount: bool = False
    yes_or_no: bool = False
    looks_up: bool = False
    """It opens with a word such as "what" or "where"."""
    assistants_words: bool = False
    own_fact: bool = True
    """Whether it may be about the speaker, so that only memory can answer it."""
    several: bool = False
    """It asks for a total, a list, an order or a comparison, which no one statement gives."""


class Reach(IntEnum):
    """For how long an order says that it holds."""

    ONCE = 0
    UNSAID = 1
    ALWAYS = 2
    """Which may mean only within one task."""
    FUTURE = 3


class Mismatch(NamedTuple):
    """The signs that a statement doesn't answer a question, though it has the same words."""

    other_owner: bool = False
    other_subject: bool = False
    no_amount: bool = False


class Conflict(NamedTuple):
    weight: float
    replaced: frozenset[str] = frozenset()
    """The words of the earlier statement that no longer hold."""


NO_CONFLICT = Conflict(0.0)


class Reading:
    """A text as sentences, read by its punctuation alone. Each part is read once, on first use.

    A language's reading overrides what its rules can tell. All of it is a guess, which may order
    and annotate, and never destroy.
    """

    is_understood = False
    """Whether our rules and examples are in its language."""

    is_bare = False
    """It has only interjections, as "Ok, thanks!" has."""
    is_negated = False
    points_back = False
    """It has a pronoun that may stand for something said before."""
    mentions_time = False
    first_person = 0
    second_person = 0
    """How many of its words refer to the speaker, and to the listener."""
    question = Question()

    requests_to_remember: tuple[str, ...] = ()
    is_about_speaker_alone = False
    """It tells of the speaker, and sets the listener no task."""
    has_only_filler_words = False
    preferred_thing: tuple[str, ...] | None = None
    """For a stated preference, what it is for. Its restatements have the same."""

    may_direct = False
    """It has the form of an order or a wish."""
    reach = Reach.UNSAID
    leans = False
    """Its subject is a pronoun for something said before."""
    leans_on_a_person = False
    is_impersonal = False
    """It tells of a thing, and mentions nobody."""
    has_several_parts = False
    """It joins clauses or lists things, so that a part of it may change and the rest hold."""
    first_part = ""
    """What comes before the word that joins them."""
    request_to_forget: str | None = None
    """The clause that has the form of one."""
    means_everything = False
    tells_of_the_past = False
    asks_for_news = False
    """It asks how something stands, as "Any update?" does."""
    topics: Sequence[str] = ()
    """The things that a request to forget names."""
    independent_clauses: Sequence[int] = ()
    """Where a clause with a subject of its own begins, after the first."""

    has_claims = False
    revises = False
    """It marks something as a change or a correction."""
    corrects_unnamed = False
    """It corrects something without naming it, as "Oops, it's 9502127" does."""
    lookups: tuple[tuple[str, ...], ...] = ()
    """For each claim, the keywords that a message on the same attribute would hold."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def sentences(self) -> list[Sentence]:
        spans = sentence_spans(self.text)
        return [self._sentence(span, self.text[slice(*span)].strip()) for span in spans]

    @cached_property
    def own_text(self) -> str:
        """The text with what it quotes or pastes blanked out, each character in its place."""
        return self.text

    @property
    def own_sentences(self) -> list[Span]:
        """Those that the writer says in their own voice."""
        own = self.own_text
        parts = ((start, own[start:stop]) for start, stop in sentence_spans(own))
        return [(start + len(p) - len(p.lstrip()), start + len(p.rstrip())) for start, p in parts]

    @cached_property
    def topic(self) -> list[str]:
        """For a request to forget or to take back, the words that name its object."""
        return []

    @property
    def asks(self) -> bool:
        return any(sentence.asks for sentence in self.sentences)

    @property
    def tells(self) -> bool:
        return any(sentence.tells and not sentence.refers_back for sentence in self.sentences)

    @property
    def refers_back(self) -> bool:
        return any(sentence.refers_back for sentence in self.sentences)

    @property
    def only_asks(self) -> bool:
        """Whether grammar finds a question, and nothing else."""
        is_question = self.is_understood and has_question_mark(self.text)
        return is_question and not (self.tells or self.refers_back)

    @cached_property
    def affirmed_terms(self) -> set[str]:
        """Its terms, less those of the values that it denies."""
        return set(terms(self.text))

    def dates(self, today: date) -> list[Dated]:
        """Return the phrases that name days, for a text that was said on a day."""
        return iso_dates(self.text[:DATED_CHARACTERS])

    def period(self, today: date) -> Period | None:
        """Return the period that it asks about, if it is a question or a search."""
        found = iso_dates(self.text[:DATED_CHARACTERS])
        return Period(tuple(each.days for each in found[:3])) if found else None

    def has_form_of(self, kind: Kind) -> bool:
        return False

    def as_said_by(self, names: tuple[str, ...]) -> str:
        """Return the text as the people that it names would put it."""
        return self.text

    def is_anothers(self, question: "Reading") -> bool:
        """Whether the thing asked about has an owner here whom the question doesn't name."""
        return False

    def mismatch_with(self, question: "Reading") -> Mismatch:
        return Mismatch()

    def echoes(self, source: "Reading") -> bool:
        """Whether it says only what the source says, in the same order."""
        return False

    def conflict_with(self, earlier: "Reading", similarity: float, same_session: bool) -> Conflict:
        """Return the strongest evidence that it conflicts with an earlier text of its speaker."""
        return NO_CONFLICT

    def correction_of(self, earlier: "Reading", *, adjacent: bool) -> Conflict:
        """Return what it corrects, without naming it, in one of its speaker's last messages."""
        return NO_CONFLICT

    def may_change(self, earlier: "Reading") -> bool:
        """Whether it tells of a change, or says the opposite of an earlier text."""
        return False

    def plainly_replaces(self, earlier: "Reading") -> bool:
        return False

    def _sentence(self, span: Span, text: str) -> Sentence:
        tells = not all(map(has_question_mark, split_clauses(text)))
        return Sentence(span, text, has_question_mark(text), tells)


def mention(name: str) -> re.Pattern[str]:
    """Return a pattern for a person's name. Its group is the possessive ending, if there is one."""
    return re.compile(rf"(?<!\w){re.escape(name)}(['’]s)?(?!\w)", re.IGNORECASE)
