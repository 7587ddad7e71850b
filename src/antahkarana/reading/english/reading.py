"""The reading of an English text. `Reading` says what each part means."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import chain

from antahkarana.contracts.memory import Kind
from antahkarana.reading.base import (
    DATED_CHARACTERS,
    NO_CONFLICT,
    Conflict,
    Mismatch,
    Question,
    Reach,
    Reading,
    Sentence,
    mention,
)
from antahkarana.reading.days import Dated, Period
from antahkarana.reading.english import (
    claims,
    conflicts,
    dates,
    owners,
    patterns,
    person,
    preferences,
    speech,
)
from antahkarana.reading.english.calendar import Tense
from antahkarana.reading.english.vocabulary import (
    AUXILIARIES,
    FIRST_PERSON,
    SECOND_PERSON,
    any_of,
    is_negated,
)
from antahkarana.reading.examples import Examples
from antahkarana.reading.sentences import Span, sentence_spans
from antahkarana.reading.words import PASSAGE, terms, words
from antahkarana.utils.lazy import cached_property

_ASKS_WHEN = re.compile(r"^when\b|\b(how long|(what|which) (year|month|day|date|time))\b", re.I)
_ASKS_NAME = re.compile(r"^(where|who|which)\b", re.I)
_ASKS_AMOUNT = re.compile(r"\bhow (many|much|old|long|often|tall|big|far)\b|\bnumber\b", re.I)
_ASKS_SEVERAL = re.compile(
    r"\b(?:total|altogether|combined|average|differen(?:ce|t)|compared?|both|list|summar\w+"
    r"|in (?:what|which) order|the order (?:in|of)|all (?:of )?(?:the|my)|how many times"
    r"|how (?:many \w+|long) .*\b(?:between|before|after|since|ago|passed)|first,? .* or)\b",
    re.I,
)
_ASKS_YES_OR_NO = re.compile(rf"{any_of(AUXILIARIES)}\b", re.I)
_ASKS_ASSISTANT = re.compile(
    r"\b(did you|you (\w+ed|said|told|gave|wrote|made)|our (\w+ )?(chat|conversation))\b", re.I
)
_ASKS_FOR_NEWS = re.compile(
    r"\b(?:any (?:update|news|word|progress)s?|^what happened"
    r"|^where(?:['’]s| is) my|^(?:has|was|did) (?:my|you)"
    r"|(?:the|my) status(?: of|\?)|heard (?:back|anything)|my (?:request|money)"
    r"|(?:go|gone|went) through|still (?:waiting|pending)|been (?:approved|done|sorted))\b",
    re.I,
)
_AMOUNT = re.compile(
    r"\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|once|twice|few)\b", re.I
)
_POINTS_BACK = re.compile(r"\b(?:he|she|they|him|her|them|(?<=\w )it(?!['’]s| is))\b", re.I)
_ADDRESSEE = re.compile(r"\b((?i:thanks|thank you|bye|hi|hey|hello)),? [A-Z][a-z]+(?=[,.!]|$)")
_REPORTING = frozenset(
    terms("said told mentioned remember recall earlier yes sure noted ok okay got")
)


class EnglishReading(Reading):
    is_understood = True

    @cached_property
    def is_bare(self) -> bool:
        return speech.is_bare(self.text)

    @cached_property
    def is_negated(self) -> bool:
        return is_negated(self.text)

    @cached_property
    def points_back(self) -> bool:
        return bool(_POINTS_BACK.search(self.text))

    @cached_property
    def mentions_time(self) -> bool:
        return bool(dates.MENTION.search(self.text))

    @cached_property
    def first_person(self) -> int:
        return sum(word in FIRST_PERSON for word in self._words)

    @cached_property
    def second_person(self) -> int:
        return sum(word in SECOND_PERSON for word in self._words)

    @cached_property
    def question(self) -> Question:
        return Question(
            when=bool(_ASKS_WHEN.search(self.text)),
            name=bool(_ASKS_NAME.search(self.text)),
            amount=bool(_ASKS_AMOUNT.search(self.text)),
            yes_or_no=bool(_ASKS_YES_OR_NO.match(self.text)),
            looks_up=self.text[:2].lower() == "wh",
            assistants_words=bool(_ASKS_ASSISTANT.search(self.text)),
            own_fact=owners.is_about_self(self.text),
            several=bool(_ASKS_SEVERAL.search(self.text)),
        )

    @cached_property
    def requests_to_remember(self) -> tuple[str, ...]:
        return tuple(speech.requests_to_remember([each.text for each in self.sentences]))

    @cached_property
    def is_about_speaker_alone(self) -> bool:
        return self.first_person > 0 and not self.second_person and "to" not in self._words

    @cached_property
    def has_only_filler_words(self) -> bool:
        """Any word that no example of filler has may be a value or a fact."""
        return _filler_terms().issuperset(terms(_ADDRESSEE.sub(r"\1", self.text)))

    @cached_property
    def preferred_thing(self) -> tuple[str, ...] | None:
        return preferences.preferred_thing(self.text)

    @cached_property
    def own_text(self) -> str:
        return person.own_text(self.text[:DATED_CHARACTERS])

    @cached_property
    def topics(self) -> Sequence[str]:
        return person.topics(self.text)

    @cached_property
    def independent_clauses(self) -> Sequence[int]:
        return person.independent_clauses(self.text)

    @cached_property
    def tells_of_the_past(self) -> bool:
        return dates.tense_of(self.text) is Tense.PAST

    @cached_property
    def asks_for_news(self) -> bool:
        return bool(_ASKS_FOR_NEWS.search(self.text[:PASSAGE]))

    @cached_property
    def means_everything(self) -> bool:
        return person.means_everything(self.text)

    @cached_property
    def may_direct(self) -> bool:
        return person.may_direct(self.text)

    @cached_property
    def reach(self) -> Reach:
        return person.reach_of(self.text)

    @cached_property
    def leans(self) -> bool:
        return person.leans(self.text)

    @cached_property
    def leans_on_a_person(self) -> bool:
        return person.leans_on_a_person(self.text)

    @cached_property
    def is_impersonal(self) -> bool:
        return not self.first_person and person.starts_with_a_thing(self.text)

    @cached_property
    def has_several_parts(self) -> bool:
        return self.first_part != self.text

    @cached_property
    def first_part(self) -> str:
        return person.first_part(self.text)

    @cached_property
    def request_to_forget(self) -> str | None:
        return person.to_forget(self.text)

    @cached_property
    def topic(self) -> list[str]:
        return person.topic(self.text)

    @cached_property
    def has_claims(self) -> bool:
        return bool(self._claims.claims)

    @cached_property
    def revises(self) -> bool:
        return self._claims.revises

    @cached_property
    def corrects_unnamed(self) -> bool:
        return bool(conflicts.corrections(self._claims))

    @cached_property
    def lookups(self) -> tuple[tuple[str, ...], ...]:
        return tuple(claims.lookups(self._claims.claims))

    @cached_property
    def affirmed_terms(self) -> set[str]:
        negated = (claim for claim in self._claims.claims if claim.negated)
        denied = {
            word for each in negated for value in each.values.values() for word in value.words
        }
        return set(terms(" ".join(self._claims.words - denied)))

    def dates(self, today: date) -> list[Dated]:
        """A quoted or pasted text was written on another day, so only its full dates count."""
        text = self.text[:DATED_CHARACTERS]
        if today.year not in dates.YEARS or not dates.MAY_NAME_DAYS.search(text):
            return []
        return [
            each._replace(span=(start + each.span[0], start + each.span[1]))
            for start, stop in sentence_spans(text)
            if dates.MAY_NAME_DAYS.search(sentence := text[start:stop][:PASSAGE])
            for each in dates.days_in(sentence, today)
            if not each.is_relative or self.own_text[start + each.span[0]] not in " _"
        ]

    def period(self, today: date) -> Period | None:
        may_name = today.year in dates.YEARS and dates.MAY_NAME_DAYS.search(self.text)
        return dates.period_of(self.text, today) if may_name else None

    def has_form_of(self, kind: Kind) -> bool:
        return patterns.has_form(kind, self.text)

    def as_said_by(self, names: tuple[str, ...]) -> str:
        text = self.text
        for name in names:
            text = mention(name).sub(lambda match: "my" if match[1] else "I", text)
        return text

    def is_anothers(self, question: Reading) -> bool:
        return owners.is_anothers(question.text, self.text)

    def mismatch_with(self, question: Reading) -> Mismatch:
        texts = (question.text, self.text)
        return Mismatch(
            other_owner=self.is_anothers(question) or owners.lacks_owner(*texts),
            other_subject=owners.has_other_subject(*texts),
            no_amount=question.question.amount and not _AMOUNT.search(self.text),
        )

    def echoes(self, source: Reading) -> bool:
        said = [term for term in terms(self.text) if term not in _REPORTING]
        known = iter(terms(source.text))
        agrees = source.is_understood and self.is_negated == source.is_negated
        return agrees and bool(said) and all(term in known for term in said)

    def conflict_with(self, earlier: Reading, similarity: float, same_session: bool) -> Conflict:
        if not isinstance(earlier, EnglishReading):
            return NO_CONFLICT
        old = earlier._claims
        return conflicts.compare(old, self._claims, similarity, same_session=same_session)

    def correction_of(self, earlier: Reading, *, adjacent: bool) -> Conflict:
        if not isinstance(earlier, EnglishReading):
            return NO_CONFLICT
        corrections = conflicts.corrections(self._claims)
        found = (
            conflicts.resolve(each, earlier._claims, adjacent=adjacent) for each in corrections
        )
        return max(found, key=lambda conflict: conflict.weight, default=NO_CONFLICT)

    def may_change(self, earlier: Reading) -> bool:
        if self.asks or self.is_anothers(earlier):
            return False
        own, other = set(terms(self.text)), set(terms(earlier.text))
        is_opposite = self.is_negated != earlier.is_negated and 2 * len(own & other) > len(other)
        return is_opposite or person.has_mark_of_change(self.text)

    def plainly_replaces(self, earlier: Reading) -> bool:
        return conflicts.is_plain_change(earlier.text, self.text)

    @cached_property
    def _words(self) -> list[str]:
        return words(self.text)

    @cached_property
    def _claims(self) -> claims.Claims:
        return claims.read_claims(self.text)

    def _sentence(self, span: Span, text: str) -> Sentence:
        asks, tells = speech.read_speech(text)
        return Sentence(span, text, asks, tells, tells and speech.refers_back(text))


@cache
def _filler_terms() -> frozenset[str]:
    return frozenset(chain.from_iterable(map(terms, Examples.SPEECH.by_label()["filler"])))
