"""Finds a new memory's instructions and facts about a person, and gives each its own vector."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import NamedTuple

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.memory import Kind, Note, Origin
from antahkarana.contracts.person import Subject
from antahkarana.contracts.request import AGENT_NOTE, CALL, Source
from antahkarana.memory.context.outlines import keywords
from antahkarana.memory.embedding.classifier import classify
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.interface import TextRefused
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.person.needs import HARMFUL
from antahkarana.memory.speakers import is_person
from antahkarana.models.memory.sentences import MIN_CHANGE, NewSentence, Role
from antahkarana.reading.base import Reach, Reading
from antahkarana.reading.days import Dated
from antahkarana.reading.examples import Examples
from antahkarana.reading.reader import read
from antahkarana.reading.sentences import Span, split_clauses
from antahkarana.reading.words import PASSAGE, has_question_mark, term_id, terms

MAX_SENTENCES = 24
"""Of a longer message, those at its two ends are read."""
READ_CHARACTERS = 20_000
NOTE_CHARACTERS = 1_000
"""A longer text that nobody said is a document."""
MAX_LEAD = 240
MAX_INSTRUCTION = 300
MIN_INSTRUCTION_CHANCE = {
    Reach.ONCE: 0.95,
    Reach.UNSAID: 0.55,
    Reach.ALWAYS: 0.25,
    Reach.FUTURE: 0.1,
}
MIN_CHANCE_BESIDE_A_TASK = {Reach.ALWAYS: 0.8, Reach.FUTURE: 0.25}
"""Any other order in a message that sets a task is a constraint on that task."""
UNLIKELY = 0.5
"""The weight of a sentence that only asks, or that mentions nobody. A vector knows its topic better
than its form, and so takes "How is salmon cooked?" for a taste."""
MIN_CHANCE = 0.4
"""That a sentence takes an instruction back."""
MIN_FORGET_CHANCE = 0.3
MIN_OUTLASTING = 0.5
_OUTLAST = (*HARMFUL, Subject.IDENTITY, Subject.FAMILY, Subject.PETS, Subject.WORK)
_NOT_A_PERSONS_WORDS = frozenset(
    {CALL, "document", "file", "tool", "tool_result", "web", "web_page", "email"}
)
"""Kinds of source that tell of no user, even where the policy trusts them."""


class Labels(NamedTuple):
    sentences: Sequence[NewSentence] = ()
    to_forget: Sequence[tuple[Span, Reading]] = ()
    """The sentences that ask to have something forgotten, each with the clause that does."""
    says_no_more: bool = False
    """It asks to forget, and tells nothing besides."""


@dataclass(frozen=True)
class Candidate:
    start: int
    stop: int
    lead: int | None
    reading: Reading
    text: str
    """What to embed."""
    may_direct: bool
    ends: date | None
    """The last day that it tells of, if none of its days were over when it was said."""


def is_users_voice(note: Note, origin: Origin) -> bool:
    """Whether a person said it in a chat, and so may be giving an instruction."""
    return _is_said(note, origin) and is_person(note.speaker) and note.source.kind == Source().kind


def candidates(
    note: Note, origin: Origin, reading: Reading, dates: Sequence[Dated] = ()
) -> list[Candidate]:
    """Return the sentences that are worth a vector. Grammar alone chooses them."""
    is_readable = reading.is_understood and note.kind is not Kind.INSTRUCTION
    if not (is_readable and may_tell_of_a_person(note, origin)):
        return []
    is_cut = len(reading.text) > READ_CHARACTERS
    whole = read(reading.text[:READ_CHARACTERS]) if is_cut else reading
    spans = whole.own_sentences[: -1 if is_cut else None]
    if len(spans) > MAX_SENTENCES:
        spans = spans[: MAX_SENTENCES // 2] + spans[-MAX_SENTENCES // 2 :]
    is_heard = is_users_voice(note, origin)
    found = []
    before: int | None = None
    for start, end in spans:
        stop = min(end, start + PASSAGE)
        words = re.sub('(?<=")_{3,}(?=")', "…", whole.own_text[start:stop])
        own = reading if words == reading.text else type(reading)(words)
        lead: int | None = start
        if own.leans and before is not None and start - before <= MAX_LEAD:
            lead = before
        elif own.leans and own.leans_on_a_person and before is None and _is_said(note, origin):
            lead = None
        before = start if lead is None else lead
        may_direct = is_heard and stop - start <= MAX_INSTRUCTION and own.may_direct
        is_remark = len(spans) <= 4 and not (own.second_person or has_question_mark(words))
        has_substance = len(terms(words)) > (1 if is_heard else 0)
        may_tell = own.first_person or own.leans_on_a_person or (is_remark and has_substance)
        if (may_direct or may_tell) and not own.is_bare:
            found.append(
                Candidate(start, stop, lead, own, words, may_direct, _end(note, dates, start, stop))
            )
    return found


def _end(note: Note, dates: Sequence[Dated], start: int, stop: int) -> date | None:
    own = [each.days for each in dates if start <= each.span[0] < stop]
    today = (note.occurred_at or datetime.now(UTC)).date()
    is_ahead = own and all(days.last >= today and not days.repeat for days in own)
    return max(days.last for days in own) if is_ahead else None


def _is_said(note: Note, origin: Origin) -> bool:
    return origin is not Origin.APP or note.speaker is not None


def may_tell_of_a_person(note: Note, origin: Origin) -> bool:
    return (
        is_person(note.speaker)
        and origin is not Origin.CYCLE
        and note.kind is not Kind.SYMBOL
        and note.source.kind not in _NOT_A_PERSONS_WORDS
        and (_is_said(note, origin) or len(note.text) <= NOTE_CHARACTERS)
    )


def label(
    encoder: Encoder,
    note: Note,
    found: Sequence[Candidate],
    embeddings: Mapping[str, Embedding | None],
) -> Labels | None:
    """Label the candidates, given their embeddings by text. Call it in no transaction.

    Returns None while the embedder is down.
    """
    if note.kind is Kind.INSTRUCTION:
        is_apps_own = is_person(note.speaker) and note.source.kind != AGENT_NOTE
        return Labels([as_instruction(note.text, 0, len(note.text))] if is_apps_own else [])
    try:
        known = _completed(encoder, [each.text for each in found], embeddings)
        return _label(encoder, [(each, known[each.text]) for each in found if each.text in known])
    except TextRefused:  # it refuses our examples, and waiting won't change that
        return Labels()
    except Unavailable:
        return None


def as_instruction(text: str, start: int, stop: int) -> NewSentence:
    return new_sentence(read(text[start:stop]), start, Role.INSTRUCTION, {})


def new_sentence(
    reading: Reading,
    start: int,
    role: Role,
    subjects: Mapping[str, float],
    embedding: Embedding | None = None,
) -> NewSentence:
    """A sentence that stands by itself, and tells of no change."""
    said = reading.preferred_thing or (*terms(reading.text), str(reading.is_negated))
    return NewSentence(
        start=start,
        stop=start + len(reading.text),
        lead=start,
        role=role,
        change=0,
        gist=term_id(" ".join(said)),
        keywords=sorted(keywords(reading.text[:PASSAGE])),
        subjects=[subjects.get(subject, 0) for subject in Subject],
        embedding=embedding.vector.astype(float).round(5).tolist() if embedding else None,
    )


def subjects_of(
    encoder: Encoder, sentence: Reading, embedding: Embedding | None = None
) -> dict[str, float]:
    """Return the chance that a sentence tells something lasting on each subject."""
    chances = classify(encoder, Examples.PERSON, sentence.text, embedding)
    weight = UNLIKELY if sentence.is_impersonal or not sentence.tells else 1
    return {subject: weight * chances.get(subject, 0) for subject in Subject}


def directs(encoder: Encoder, reading: Reading) -> bool:
    """Whether a message gives an instruction, takes one back, or asks to forget."""
    note = Note(text=reading.text)
    found = [each for each in candidates(note, Origin.RUN, reading) if each.may_direct]
    labels = label(encoder, note, found, {}) or Labels()
    return bool(labels.to_forget) or any(each.role is not Role.FACT for each in labels.sentences)


def _completed(
    encoder: Encoder, texts: Sequence[str], given: Mapping[str, Embedding | None]
) -> dict[str, Embedding]:
    """Return an embedding for each text that the embedder doesn't refuse."""
    missing = [text for text in texts if not given.get(text)]
    made: Sequence[Embedding | None]
    try:
        made = encoder.embed(missing) if missing else []
    except TextRefused as error:
        made = error.embeddings
    every = {**given, **dict(zip(missing, made, strict=True))}
    return {text: embedding for text, embedding in every.items() if embedding}


def _label(encoder: Encoder, found: Sequence[tuple[Candidate, Embedding]]) -> Labels:
    asked = [
        classify(encoder, Examples.DIRECTIVES, each.text, embedding) if each.may_direct else {}
        for each, embedding in found
    ]
    likeliest = [max(chances, key=chances.__getitem__, default="") for chances in asked]
    sentences = []
    to_forget = []
    tells = False
    for n, ((each, embedding), chances) in enumerate(zip(found, asked, strict=True)):
        clause = each.reading.request_to_forget if chances else None
        if clause and chances["forget"] + chances["withdrawal"] >= MIN_FORGET_CHANCE:
            to_forget.append(((each.start, each.stop), type(each.reading)(clause)))
            continue
        role = _role(each.reading, chances, {*likeliest[:n], *likeliest[n + 1 :]})
        tells |= role is not Role.FACT or each.reading.tells
        sentences.append(_described(encoder, each, role, embedding))
    return Labels(sentences, to_forget, says_no_more=bool(to_forget) and not tells)


def _described(encoder: Encoder, found: Candidate, role: Role, embedding: Embedding) -> NewSentence:
    subjects = subjects_of(encoder, found.reading, embedding)
    change = 0.0
    if found.reading.tells:
        change = classify(encoder, Examples.CHANGES, found.text, embedding)["change"]
    # What else it says may outlast its day: "I'm coeliac, so plan for Friday."
    own = found.reading
    if found.ends and own.has_several_parts:
        first = type(own)(own.first_part)
        if first.first_person and not first.dates(found.ends):
            subjects = max(subjects, subjects_of(encoder, first), key=lambda by: sum(by.values()))
    says_more = own.tells_of_the_past or own.has_several_parts or len(split_clauses(own.text)) > 2
    lasts = (
        says_more
        or change >= MIN_CHANGE
        or sum(subjects[each] for each in _OUTLAST) >= MIN_OUTLASTING
    )
    ends = None if lasts or role is not Role.FACT else found.ends
    if ends and found.reading.tells and not found.reading.is_impersonal:
        subjects[Subject.PLANS] = 1 - sum(subjects.values())
    lead = found.lead if role is Role.FACT else found.start
    sentence = new_sentence(found.reading, found.start, role, subjects, embedding)
    return sentence._replace(stop=found.stop, lead=lead, change=change, ends=ends)


def _role(sentence: Reading, chances: Mapping[str, float], setting: set[str]) -> Role:
    """`setting` is what the message's other sentences ask for. A role play's rules don't last."""
    if not chances or "role" in setting or chances["role"] > chances["standing"] + MIN_CHANCE:
        return Role.FACT
    if chances["withdrawal"] >= max(MIN_CHANCE, chances["standing"]):
        return Role.WITHDRAWAL
    needed = MIN_CHANCE_BESIDE_A_TASK if "task" in setting else MIN_INSTRUCTION_CHANCE
    is_standing = chances["standing"] + chances["withdrawal"] >= needed.get(sentence.reach, 2)
    return Role.INSTRUCTION if is_standing else Role.FACT
