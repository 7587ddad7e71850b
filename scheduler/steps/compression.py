"""Short forms for long memories."""

import numpy as np

from antahkarana.memory import shorthand
from antahkarana.memory.embedding import matrix
from antahkarana.memory.words import spans
from antahkarana.models import memories, upkeep
from antahkarana.models.base import Record
from antahkarana.models.memories import Chore
from antahkarana.scheduler.work import Work


def compress(work: Work) -> None:
    """Give a long memory a short form, if that keeps its meaning and every number and name."""

    def tend(page: list[Record]) -> None:
        for memory in page:
            _compress(work, memory)

    work.for_pages(upkeep.awaits(Chore.COMPRESS), tend, size=20)


def _compress(work: Work, memory: Record) -> None:
    passages = [memory.text[start:stop] for start, stop in spans(memory.text)]
    with work.runtime.database.begin() as db:
        vectors = upkeep.passage_vectors(db, memory.turn)
    if len(vectors) < len(passages):
        return  # it stays due until it has been embedded
    short = shorthand.shorten(passages)
    ssl = shorthand.as_ssl(memory.text, short)
    shortened = np.stack([work.runtime.encoder.embed([one or "."])[0].vector for one in short])
    measured = shorthand.epiplexity(memory.text, ssl, matrix(vectors), shortened)
    with work.batch() as db:
        upkeep.finish(db, [memory.turn], Chore.COMPRESS)
        if (
            measured.facts == 1
            and measured.score >= work.tuning.min_epiplexity
            and memories.by_id(db, [memory.id])
        ):
            memories.change(db, memory.id, short_form=ssl)
            parts = "S {:.2f}, K {:.2f}, D {:.2f}, C {:.2f}".format(*measured)
            work.note("compressed", f"Its epiplexity is {measured.score:.2f}: {parts}.", memory)
