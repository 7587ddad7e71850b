"""Telling corrections, preferences, frustration and milestones from other episodes."""

from antahkarana.contracts.memory import Form, Kind
from antahkarana.memory.embedding.classifier import classify
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.models.memory import maintenance, memories
from antahkarana.models.memory.memories import MemoryRow, PendingJob
from antahkarana.reading.examples import Examples
from antahkarana.reading.reader import read
from antahkarana.reading.words import has_question_mark, opening
from antahkarana.scheduler.context import CycleContext

MIN_CHANCE = 0.65
"""The chance that a label needs. A wrong one keeps small talk for years, so it is high."""
MAX_SENTENCES = 8


def find_patterns(context: CycleContext) -> None:
    """Give what new runs said its kind: a correction, a preference, frustration or a milestone."""

    def process(page: list[MemoryRow]) -> None:
        statements = [memory for memory in page if memory.form == Form.STATEMENT]
        labels = [pattern_of(context.runtime.encoder, memory.text) for memory in statements]
        with context.batch() as db:
            due = maintenance.finish(db, [memory.position for memory in page], PendingJob.PATTERN)
            for memory, (kind, chance) in zip(statements, labels, strict=True):
                if kind is not Kind.EPISODE and memory.position in due:
                    memories.change(db, memory.id, {MemoryRow.kind: kind})
                    context.note(kind, f"It reads as one, with a chance of {chance:.2f}.", memory)

    context.for_pages(maintenance.awaits(PendingJob.PATTERN), process, size=25)


def pattern_of(encoder: Encoder, text: str) -> tuple[Kind, float]:
    """Return the pattern that one of a text's first sentences shows most surely, and its chance."""
    sentences = (read(each.text) for each in read(opening(text)).sentences[:MAX_SENTENCES])
    chances = [
        (chance, Kind(kind))
        for sentence in sentences
        if sentence.is_understood and not (sentence.is_bare or has_question_mark(sentence.text))
        for kind, chance in classify(encoder, Examples.PATTERNS, sentence.text).items()
        if kind != Kind.EPISODE and sentence.has_form_of(Kind(kind))
    ]
    chance, kind = max(chances, default=(0.0, Kind.EPISODE))
    return kind if chance >= MIN_CHANCE else Kind.EPISODE, chance
