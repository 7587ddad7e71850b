"""Telling corrections, preferences, frustration and milestones from other episodes."""

from functools import cache

from antahkarana.contracts.memory import Kind
from antahkarana.memory.encoder import Encoder
from antahkarana.memory.probe import Probe
from antahkarana.memory.words import opening
from antahkarana.models import memories, upkeep
from antahkarana.models.base import Record
from antahkarana.models.memories import Chore
from antahkarana.scheduler.work import Work

SURE = 0.5


def find_patterns(work: Work) -> None:
    """Give what new runs said its kind: a correction, a preference, frustration or a milestone."""

    def tend(page: list[Record]) -> None:
        judged = [judge(work.runtime.encoder, memory.text) for memory in page]
        with work.batch() as db:
            still_there = memories.by_id(db, [memory.id for memory in page])
            for memory, (kind, chance) in zip(page, judged, strict=True):
                if kind is not Kind.EPISODE and str(memory.id) in still_there:
                    memories.change(db, memory.id, kind=kind)
                    work.note(kind, f"It reads as one, with a chance of {chance:.2f}.", memory)
            upkeep.finish(db, [memory.turn for memory in page], Chore.PATTERN)

    work.for_pages(upkeep.awaits(Chore.PATTERN), tend, size=25)


def judge(encoder: Encoder, text: str) -> tuple[Kind, float]:
    start = opening(text)
    chances = _probe(encoder).judge(start, encoder.embed([start])[0])
    best = max(chances, key=lambda kind: chances[kind])
    return Kind(best) if chances[best] >= SURE else Kind.EPISODE, chances[best]


@cache
def _probe(encoder: Encoder) -> Probe:
    return Probe(encoder, __package__, "patterns.yaml", grammar=0.15)
