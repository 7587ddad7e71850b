"""Short forms for long memories."""

import math
import re
from typing import NamedTuple

import numpy as np

from antahkarana.memory.embedding.scale import Scale
from antahkarana.memory.embedding.vectors import Floats, matrix, unit
from antahkarana.models.memory import maintenance, memories
from antahkarana.models.memory.memories import MemoryRow, PendingJob
from antahkarana.reading import shorthand
from antahkarana.reading.words import spans
from antahkarana.scheduler.context import CycleContext


class Epiplexity(NamedTuple):
    """How much of a text its short form keeps."""

    meaning: float
    """S: the cosine between the whole text and the whole short form."""
    facts: float
    """K: the share of the numbers and names that survive."""
    density: float
    """D: the share of the characters that are saved."""
    coherence: float
    """C: the mean cosine between each passage and its own short form."""

    @property
    def score(self) -> float:
        return float(math.prod(max(0.0, part) for part in self) ** 0.25)


def compress(context: CycleContext) -> None:
    """Give a long memory a short form, if that keeps its meaning and every number and name."""

    def process(page: list[MemoryRow]) -> None:
        for memory in page:
            _compress(context, memory)

    context.for_pages(maintenance.awaits(PendingJob.COMPRESS), process, size=20)


def _compress(context: CycleContext, memory: MemoryRow) -> None:
    passages = [memory.text[start:stop] for start, stop in spans(memory.text)]
    with context.runtime.database.begin() as db:
        vectors = maintenance.passage_vectors(db, memory.position)
    if len(vectors) < len(passages):
        return  # it stays due until it has been embedded
    short = shorthand.shorten(passages)
    ssl = shorthand.as_ssl(memory.text, short)
    shortened = np.stack([context.runtime.encoder.embed([part or "."])[0].vector for part in short])
    scale = context.runtime.encoder.scale()
    measured = _epiplexity(memory.text, ssl, matrix(vectors), shortened, scale)
    with context.batch() as db:
        current = memories.get(db, memory.id)
        if current is None or current.text != memory.text:
            return  # it was forgotten or updated meanwhile
        if not maintenance.finish(db, [memory.position], PendingJob.COMPRESS):
            return  # another run of the cycle was first
        if measured.facts == 1 and measured.score >= context.tuning.min_epiplexity:
            memories.change(db, memory.id, {MemoryRow.short_form: ssl})
            parts = "S {:.2f}, K {:.2f}, D {:.2f}, C {:.2f}".format(*measured)
            context.note("compressed", f"Its epiplexity is {measured.score:.2f}: {parts}.", memory)


def _epiplexity(text: str, ssl: str, passages: Floats, short: Floats, scale: Scale) -> Epiplexity:
    facts = shorthand.key_facts(text)
    kept = {*re.findall(r"\w+", ssl), *shorthand.key_facts(ssl)}
    return Epiplexity(
        meaning=scale.cosine(float(unit(passages.sum(axis=0)) @ unit(short.sum(axis=0)))),
        facts=len(facts & kept) / len(facts) if facts else 1.0,
        density=1 - len(ssl) / len(text),
        coherence=float(scale.cosines((passages * short).sum(axis=1)).mean()),
    )
