"""A language model's labels for what people have told of themselves. They add, and drop nothing."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, false

from antahkarana.contracts.memory import Form
from antahkarana.contracts.person import Subject
from antahkarana.contracts.tuning import Tuning
from antahkarana.llm.prompts import SentenceLabel, prompts
from antahkarana.memory import lifecycle
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.person import labelling
from antahkarana.memory.speakers import person_of
from antahkarana.memory.write.drafts import Draft, draft_of
from antahkarana.models.memory import memories, memory_filters, sentences
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.sentences import NewSentence, Role
from antahkarana.reading.masking.secrets import has_secret
from antahkarana.reading.reader import read
from antahkarana.scheduler.context import CycleContext

PROMPT = "chitta.person"
MAX_CHARACTERS = 2_000
_ANSWERED = ("given", "nonsense", "refused")


class _NoAdvice(Exception):
    """The budget is spent or the model is away, so the rest waits for another night."""


def awaits_labels(_: datetime, tuning: Tuning) -> ColumnElement[bool]:
    if not tuning.nightly_advice or PROMPT in tuning.skip_prompts:
        return false()
    return ~MemoryRow.labelled & memory_filters.IS_CURRENT


def label_sentences(context: CycleContext) -> None:
    is_stopped = context.dry_run

    def process(page: list[MemoryRow]) -> None:
        nonlocal is_stopped
        found: dict[str, list[NewSentence]] = {}
        try:
            for memory in () if is_stopped else page:
                found[str(memory.id)] = _ask(context, memory)
        except _NoAdvice:
            is_stopped = True
        if found:
            _store(context, page, found)

    context.for_pages(awaits_labels(context.now, context.tuning), process, size=20)


def _ask(context: CycleContext, memory: MemoryRow) -> list[NewSentence]:
    draft = draft_of(memory)
    text = memory.text[:MAX_CHARACTERS]
    is_worth_it = memory.form != Form.FILLER and not has_secret(text)
    if not (is_worth_it and labelling.may_tell_of_a_person(draft.note, draft.origin)):
        return []
    advice = context.runtime.llm.ask(prompts()[PROMPT], {"message": text}, 0, context.tuning)
    if advice.status not in _ANSWERED:
        raise _NoAdvice
    labels = (advice.reply and advice.reply.sentences) or ()
    return list(
        {each.start: each for each in _accepted(context.runtime.encoder, draft, labels)}.values()
    )


def _accepted(
    encoder: Encoder, draft: Draft, labels: Sequence[SentenceLabel]
) -> Iterator[NewSentence]:
    """Accept only a quote that is in the speaker's own words, and widen it to whole sentences, so
    that it can't lose a "not". In English, our own rules decide what is an instruction."""
    text = draft.note.text
    for each in labels:
        at = text.find(each.quote.strip()) if each.quote.strip() else -1
        end = at + len(each.quote.strip())
        spans = [span for span in draft.reading.own_sentences if span[0] < end and span[1] > at]
        if at < 0 or not spans:
            continue
        start = spans[0][0]
        quoted = text[start : spans[-1][1]].rstrip()
        stop = start + len(quoted)
        if each.label == Role.INSTRUCTION:
            may_direct = labelling.is_users_voice(draft.note, draft.origin)
            if (
                may_direct
                and len(quoted) <= labelling.MAX_INSTRUCTION
                and not draft.reading.is_understood
            ):
                yield labelling.as_instruction(text, start, stop)
        elif each.label in set(Subject) - {Subject.PLANS}:
            own, matters = encoder.embed([quoted, each.matters or quoted])
            fact = labelling.new_sentence(read(quoted), start, Role.FACT, {each.label: 1}, own)
            yield fact._replace(situations=matters.vector.tolist())


def _store(
    context: CycleContext, page: Sequence[MemoryRow], found: dict[str, list[NewSentence]]
) -> None:
    asked = {str(memory.id): memory.text for memory in page}
    with context.batch() as db:
        if context.runtime.encoder.has_been_replaced(db):
            return
        for name, memory in memories.by_id(db, list(found)).items():
            if memory.text == asked[name] and not memory.faded_at:
                memories.change(db, memory.id, {MemoryRow.labelled: True})
                is_current = not lifecycle.is_superseded(memory, context.now)
                sentences.add(
                    db, memory, person_of(memory.speaker), found[name], current=is_current
                )
                why = "A language model read it."
                context.note("labelled", why, memory, count=len(found[name]))
