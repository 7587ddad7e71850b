"""The candidates for one query, as arrays that the phases score."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from antahkarana.memory import traits
from antahkarana.memory.cue import Cue
from antahkarana.memory.embedding import Floats, word_matches
from antahkarana.memory.keywords import WINDOW, Keywords, positions
from antahkarana.memory.words import term_id
from antahkarana.models import search
from antahkarana.models.base import Record
from antahkarana.models.memories import THREAD

SEEDS = 24
"""By meaning, and as many by keyword. Each brings its neighbours."""
DATED = 60
AFTERMATH = timedelta(days=8)
"""People tell of a thing up to about a week after it."""


class Pool:
    def __init__(
        self, cue: Cue, keywords: Keywords, rows: Sequence[Record], asked: set[int]
    ) -> None:
        self.cue = cue
        self.keywords = keywords
        self.rows = sorted(rows, key=lambda row: row[0])
        self._columns = dict(zip(rows[0]._fields, zip(*self.rows, strict=True), strict=True))
        self.turns = np.array(self._columns["turn"], np.int64)
        self.traits = np.frombuffer(b"".join(self._columns["traits"]), traits.LAYOUT)
        self._asked = np.array(sorted(asked), np.int64)
        self._beside: dict[int, tuple[Any, Any]] = {}

    def column(self, name: str, dtype: type = object) -> NDArray[Any]:
        return np.array(self._columns[name], dtype)

    @cached_property
    def coverage(self) -> Floats:
        return self.keywords.coverage(self.turns)

    @cached_property
    def similarity(self) -> Floats:
        """The cosine with the query. Where a vector is missing, the keywords stand in for it."""
        cosines = self.column("similarity", float)
        return np.where(np.isnan(cosines), 0.1 + 0.55 * self.coverage, cosines)

    @cached_property
    def word_matches(self) -> Floats:
        """A row for each word of the query. Without word vectors, one row that stands in."""
        guess = 0.2 + 0.45 * self.similarity + 0.25 * self.coverage
        embedding, tokens = self.cue.embedding, self._columns["tokens"]
        known = np.array([bool(one) for one in tokens])
        if not (embedding and embedding.tokens and known.any()):
            return guess[None]
        measured = word_matches(embedding, [one for one in tokens if one])
        matches = np.tile(guess, (len(measured), 1))
        matches[:, known] = measured
        return matches

    def beside(self, values: Floats, step: int) -> Floats:
        """The values of the turns `step` away.

        A turn with no such neighbour takes its own value, so a lone fact competes with a chat's
        turns. A neighbour outside the pool matched nothing, and takes a low one.
        """
        if step not in self._beside:
            places = positions(self.turns, self.turns + step)
            unseen = positions(self._asked, self.turns + step) == len(self._asked)
            own = np.arange(len(places))
            self._beside[step] = np.where(places < len(own), places, own), unseen
        places, unseen = self._beside[step]
        return np.where(unseen, values.mean(axis=-1, keepdims=True) * 0.7, values[..., places])

    @cached_property
    def answers(self) -> Floats:
        """1 for a turn that follows a question."""
        before = positions(self.turns, self.turns - 1)
        return np.append(self.traits["asks"].astype(float), 0)[before]

    def best_in_session(self, values: Floats) -> Floats:
        _, starts, thread = np.unique(self.turns // THREAD, return_index=True, return_inverse=True)
        return np.maximum.reduceat(values, starts)[thread]


def gather_pool(db: Connection, cue: Cue, shelves: Sequence[Record]) -> Pool | None:
    query, vector = cue.query, cue.embedding.literal if cue.embedding else None
    count = max(SEEDS, 2 * query.limit)
    packed = search.occurrences(db, shelves, [term_id(term) for term in cue.terms], query)
    keywords = Keywords(cue.terms, packed, shelves)
    seeds = set(keywords.leaders(count))
    if vector:
        seeds.update(search.nearest(db, shelves, vector, query, count))
    if len(seeds) < query.limit:
        seeds.update(search.latest(db, shelves, query, query.limit))
    asked = {turn + step for turn in seeds for step in WINDOW}
    for period in cue.periods:
        asked.update(search.during(db, query.realm, period.start, period.stop + AFTERMATH, DATED))
    rows = search.pool(db, shelves, sorted(asked), vector, query)
    return Pool(cue, keywords, rows, asked) if rows else None
