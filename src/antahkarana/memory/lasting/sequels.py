"""Finds the statements that may bear on an earlier one, so that a correction doesn't fade first."""

from collections.abc import Sequence
from uuid import UUID

import numpy as np
from sqlalchemy import ColumnElement

from antahkarana.contracts.memory import Link
from antahkarana.memory import lifecycle
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import matrix
from antahkarana.memory.speakers import is_assistant
from antahkarana.models.db.database import Database
from antahkarana.models.memory import links, maintenance
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.reader import read
from antahkarana.reading.words import opening

RELATED = 0.4
"""From this cosine up, a sentence may bear on a statement."""
MAX_COMPARED = 10_000
MAX_SENTENCES = 8
TURNS_BACK = 2
"""What names nothing, such as "Sold it" or "No, I'm not", refers to one of this many turns."""


def find_sequels(
    database: Database,
    encoder: Encoder,
    candidates: Sequence[MemoryRow],
    about_to_fade: ColumnElement[bool],
) -> list[UUID]:
    """Return those of one realm's memories that may bear on an earlier memory that stays."""
    if not candidates:
        return []
    until = max(memory.stated_at for memory in candidates)
    with database.begin() as db:
        rows = maintenance.staying(db, candidates[0].realm, about_to_fade, until, MAX_COMPARED)
        edges = links.around(db, [memory.position for memory in candidates])
    if not (staying := [row for row in rows if not is_assistant(row.speaker)]):
        return []
    vectors = matrix([row.vector for row in staying])
    rivals = {(edge.seed, edge.other) for edge in edges if edge.kind == Link.RIVAL}
    orders = list(map(lifecycle.statement_order, candidates))

    def is_sequel(memory: MemoryRow) -> bool:
        reading = read(memory.text)
        order = lifecycle.statement_order(memory)
        earlier = [n for n, row in enumerate(staying) if (row.stated_at, row.position) < order]
        positions = {staying[n].position for n in earlier}
        if any((memory.position, position) in rivals for position in positions):
            return True
        if not earlier:
            return False
        latest = max((staying[n].stated_at, staying[n].position) for n in earlier)
        follows = sum(latest < other <= order for other in orders) <= TURNS_BACK or any(
            memory.position - back in positions for back in range(1, TURNS_BACK + 1)
        )
        if follows and (reading.is_negated or reading.points_back or reading.revises):
            return True
        sentences = [opening(each.text) for each in reading.sentences[:MAX_SENTENCES]]
        own = np.stack([embedding.vector for embedding in encoder.embed(sentences)])
        return encoder.scale().cosine(float((own @ vectors[earlier].T).max())) >= RELATED

    return [memory.id for memory in candidates if is_sequel(memory)]
