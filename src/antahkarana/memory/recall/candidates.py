"""The candidates for one query, as arrays that the phases score."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from antahkarana.contracts.memory import Link
from antahkarana.memory.embedding.vectors import Floats, word_matches
from antahkarana.memory.recall.bm25 import WINDOW, Keywords, locate
from antahkarana.memory.recall.query import ParsedQuery
from antahkarana.memory.speakers import is_assistant
from antahkarana.memory.write import traits
from antahkarana.models.memory import events, search
from antahkarana.models.memory.search import Candidate
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.reading.reader import Reading, read
from antahkarana.reading.words import term_id
from antahkarana.utils.lazy import cached_property

SEEDS = 32
"""By meaning, and as many by keyword. Each brings its neighbours."""
DATED = 60
AFTERMATH = timedelta(days=8)
"""People tell of a thing up to about a week after it."""


@dataclass
class Candidates:
    parsed: ParsedQuery
    rows: list[Candidate]
    """In the order of their positions."""
    asked: set[int]
    """The memories that were looked for. One that has no row doesn't exist."""
    keywords: Keywords
    labels: Keywords | None
    """None if the query names no tag."""
    primed: Sequence[int]
    realm_size: int
    happening: Sequence[int] = ()
    """The memories with an event in a period that the query names."""

    def __post_init__(self) -> None:
        self._columns = dict(zip(self.rows[0]._fields, zip(*self.rows, strict=True), strict=True))
        self.positions = np.array(self._columns["position"], np.int64)
        self.traits = np.frombuffer(b"".join(self._columns["traits"]), traits.LAYOUT)
        self._asked = np.array(sorted(self.asked), np.int64)
        self._arrays: dict[str, NDArray[Any]] = {}
        self._readings: dict[int, Reading] = {}
        self._beside: dict[int, tuple[Any, Any]] = {}
        self._edges: dict[tuple[int, str], dict[int, float]] = defaultdict(dict)
        for row in compress(self.rows, self._columns["edges"]):
            for seed, kind, weight in row.edges or ():
                self._edges[seed, kind][row.position] = weight
                self._edges[row.position, kind][seed] = weight
        self.has_rivals = Link.RIVAL in {kind for _, kind in self._edges}

    def column(self, name: str, dtype: type = object) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = np.array(self._columns[name], dtype)
        return self._arrays[name]

    def reading(self, place: int) -> Reading:
        if place not in self._readings:
            self._readings[place] = read(self.rows[place].passage)
        return self._readings[place]

    @cached_property
    def coverage(self) -> Floats:
        return self.keywords.coverage(self.positions)

    @cached_property
    def similarity(self) -> Floats:
        """The cosine with the query. Where a vector is missing, the keywords stand in for it."""
        cosines = self.column("similarity", float)
        if self.parsed.embedding:
            cosines = self.parsed.embedding.scale.cosines(cosines)
        guess = 0.1 + 0.55 * self.coverage
        return np.where(np.isnan(cosines) | self.has_gaps, np.fmax(cosines, guess), cosines)

    @property
    def has_gaps(self) -> NDArray[np.bool_]:
        return self.column("has_gaps", bool)

    @cached_property
    def word_matches(self) -> Floats:
        """A row for each word of the query. Without word vectors, one row that stands in."""
        guess = 0.2 + 0.45 * self.similarity + 0.25 * self.coverage
        embedding = self.parsed.embedding
        tokens = self._columns["tokens"]
        known = np.fromiter(map(bool, tokens), bool)
        if not (embedding and embedding.tokens and known.any()):
            return guess[None]
        measured = word_matches(embedding, [bits for bits in tokens if bits])
        matches = np.tile(guess, (len(measured), 1))
        matches[:, known] = measured
        return np.where(self.has_gaps, np.maximum(matches, guess), matches)

    @cached_property
    def word_match(self) -> Floats:
        return self.word_matches.mean(axis=0)

    def beside(self, values: Floats, step: int) -> Floats:
        """The values of the memories `step` away.

        A memory with no such neighbour takes its own value, so a lone fact competes with a chat's
        messages. A neighbour outside the pool matched nothing, and takes a low one.
        """
        if step == 0:
            return values
        if step not in self._beside:
            places = locate(self.positions, self.positions + step)
            unseen = locate(self._asked, self.positions + step) == len(self._asked)
            own = np.arange(len(places))
            self._beside[step] = np.where(places < len(own), places, own), unseen
        places, unseen = self._beside[step]
        low = np.add.reduce(values, -1, keepdims=True) * (0.7 / len(places))
        return np.where(unseen, low, values[..., places])

    @cached_property
    def answers(self) -> Floats:
        """1 for a memory that follows a question."""
        before = locate(self.positions, self.positions - 1)
        return np.append(self.traits["asks"].astype(float), 0)[before]

    @cached_property
    def repeats_query(self) -> NDArray[np.bool_]:
        return np.array([each == self.parsed.wording for each in self._columns["wording"]])

    @cached_property
    def by_assistant(self) -> Floats:
        return self.is_among(
            "speaker", {name for name in set(self._columns["speaker"]) if is_assistant(name)}
        )

    def is_among(self, column: str, values: Collection[str]) -> Floats:
        """1 for a memory that has one of these values."""
        return np.array([value in values for value in self._columns[column]], float)

    @cached_property
    def by_named_speaker(self) -> Floats:
        return self.is_among("speaker", self.parsed.speakers)

    @cached_property
    def word_matches_before(self) -> Floats:
        return self.beside(self.word_matches, -1)

    @cached_property
    def numbers(self) -> list[int]:
        """The places, among the query's terms, of its numbers and ids."""
        return [n for n, term in enumerate(self.parsed.terms) if any(map(str.isdigit, term))]

    @cached_property
    def tagged(self) -> Floats:
        """1 for a memory with a tag that the query names."""
        if self.labels is None:
            return np.zeros(len(self.rows))
        return (self.labels.own(self.positions) > 0).astype(float)

    @cached_property
    def named_in_code(self) -> Floats:
        """1 where the query writes that tag as code: in backticks, say, or with an underscore."""
        written = [
            n for n, label in enumerate(self.parsed.labels) if label in self.parsed.identifiers
        ]
        if self.labels is None:
            return np.zeros(len(self.rows))
        return self.labels.holds(self.positions, written).astype(float)

    def best_among(self, values: Floats, groups: NDArray[Any]) -> Floats:
        """For each memory, the best value in its group."""
        names, group = np.unique(groups, return_inverse=True)
        best = np.full(len(names), -np.inf)
        np.maximum.at(best, group, values)
        return best[group]

    def linked(self, place: int, kind: Link) -> list[tuple[int, float]]:
        """The places in the pool that a memory has an edge with, and the edges' weights."""
        if (key := (self.rows[place].position, kind)) not in self._edges:
            return []
        edges = self._edges[key]
        places = locate(self.positions, np.array(list(edges), np.int64)).tolist()
        return [
            edge for edge in zip(places, edges.values(), strict=True) if edge[0] < len(self.rows)
        ]

    def smallness(self, size: int) -> float:
        """Near 1 for a realm far below this size, and near 0 for one far above it."""
        return 1 / (1 + (self.realm_size / size) ** 2)

    def newer_contradictions(self, place: int) -> list[tuple[int, float]]:
        rivals = self.linked(place, Link.RIVAL)
        return [e for e in rivals if self.rows[e[0]].eligible and self.age(e[0]) > self.age(place)]

    def age(self, place: int) -> tuple[float, int]:
        """Sorts memories from the oldest statement to the newest."""
        return self.rows[place].stated, self.rows[place].position


def gather_candidates(
    db: Connection, parsed: ParsedQuery, partitions: Sequence[PartitionRow]
) -> Candidates | None:
    query = parsed.query
    vector = parsed.embedding.half if parsed.embedding else None
    count = max(SEEDS, 2 * query.limit)
    terms = list(map(term_id, (*parsed.terms, *parsed.labels)))
    found = search.seeds(db, partitions, terms, vector, query, count)
    keywords = Keywords(parsed.terms, found.postings, partitions)
    is_tagged = not found.postings.keys().isdisjoint(terms[len(parsed.terms) :])
    labels = Keywords(parsed.labels, found.postings, partitions) if is_tagged else None
    by_keyword = keywords.leaders(count)
    by_tag = labels.leaders(count) if labels else []
    seeds = {*by_keyword, *found.nearest, *by_tag, *found.primed}
    size = sum(partition.passages for partition in partitions)
    if len(seeds) < min(query.limit, size):
        seeds.update(search.latest(db, partitions, query, query.limit))
    asked = {position + step for position in seeds for step in WINDOW}
    dated = _in_periods(db, parsed) if parsed.periods else []
    asked.update([position for position, _ in dated])
    happening = [position for position, happens in dated if happens]
    leaders = sorted({*by_keyword[:6], *found.nearest[:6], *by_tag[:6], *found.primed})
    rows = search.candidates(db, partitions, sorted(asked), leaders, vector, query)
    if not rows:
        return None
    return Candidates(parsed, rows, asked, keywords, labels, found.primed, size, happening)


def _in_periods(db: Connection, parsed: ParsedQuery) -> list[tuple[int, bool]]:
    moments = (days.moments(parsed.now.tzinfo) for days in parsed.periods)
    said = [(start, stop + AFTERMATH) for start, stop in moments]
    return events.around(
        db, parsed.query.realms, said, [days[:2] for days in parsed.periods], DATED
    )
