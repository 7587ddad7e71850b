"""BM25 over a query's postings: for a memory, the memories around it, and its session."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from antahkarana.memory.embedding.vectors import Floats
from antahkarana.models.memory.memories import POSITIONS_PER_SESSION_BLOCK
from antahkarana.models.memory.search import POSTING
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.reading.words import term_id

Positions = NDArray[np.int64]

K1 = 1.2
B = 0.75
PRIOR_PASSAGES = 20
PRIOR_LENGTH = 12
"""Every realm is read as if it also held these, so that a tiny one has sensible statistics."""
WINDOW = (-2, -1, 0, 1, 2)
_PARTS = 4096


class Keywords:
    def __init__(
        self, terms: Sequence[str], packed: Mapping[int, bytes], partitions: Sequence[PartitionRow]
    ) -> None:
        lists = [packed.get(term_id(term), b"") for term in terms]
        postings = np.frombuffer(b"".join(lists), POSTING)
        spread = np.array([len(records) // postings.itemsize for records in lists], int)
        term = np.repeat(np.arange(len(terms)), spread)
        passages = PRIOR_PASSAGES + sum(partition.passages for partition in partitions)
        usual = (
            PRIOR_PASSAGES * PRIOR_LENGTH + sum(partition.length for partition in partitions)
        ) / passages

        self._rarity = np.log1p((passages - spread + 0.5) / (spread + 0.5))
        self.positions, column = np.unique(
            postings["position"].astype(np.int64), return_inverse=True
        )
        # One more column stands for every memory that has none of the terms.
        self._counts = np.zeros((len(terms), len(self.positions) + 1))
        np.maximum.at(self._counts, (term, column), postings["count"].astype(float))

        damping = 1 - B + B * postings["length"] / usual
        gains = self._rarity[term] * _saturated(postings["count"].astype(float), damping)
        places, place = np.unique(column * _PARTS + postings["part"], return_inverse=True)
        scores = np.bincount(place, gains, len(places))
        rising = np.argsort(scores, kind="stable")  # so that the best passage is written last
        self._best, self._best_part = np.zeros((2, len(self.positions) + 1))
        self._best[places[rising] // _PARTS] = scores[rising]
        self._best_part[places[rising] // _PARTS] = places[rising] % _PARTS

    def own(self, positions: Positions) -> Floats:
        return self._best[self._columns(positions)]

    def best_part(self, position: int) -> int:
        return int(self._best_part[self._columns(np.array([position]))[0]])

    def coverage(self, positions: Positions, offsets: Sequence[int] = (0,)) -> Floats:
        """The share of the query, weighted by rarity, that stands in or around each memory."""
        covered: Floats = self._rarity @ (self._around(positions, offsets) > 0)
        return covered / max(float(self._rarity.sum()), 1e-9)

    def unknown_share(self) -> float:
        """The share of the query, weighted by rarity, that no memory of the realm has."""
        return float(self._rarity @ ~self._counts.any(axis=1)) / max(
            float(self._rarity.sum()), 1e-9
        )

    def holds(self, positions: Positions, terms: Sequence[int]) -> NDArray[np.bool_]:
        """Whether each memory has any of some terms, given by their places in the query."""
        return np.any(self._counts[list(terms)][:, self._columns(positions)], axis=0)

    def window(self, positions: Positions) -> Floats:
        return self._rarity @ _saturated(self._around(positions, WINDOW))

    def session(self, positions: Positions) -> Floats:
        threads, starts = np.unique(
            self.positions // POSITIONS_PER_SESSION_BLOCK, return_index=True
        )
        if not len(threads):
            return np.zeros(len(positions))
        counts = np.add.reduceat(self._counts[:, :-1], starts, axis=1)
        scores = np.append(self._rarity @ _saturated(counts), 0)
        return scores[locate(threads, positions // POSITIONS_PER_SESSION_BLOCK)]

    def leaders(self, limit: int) -> list[int]:
        """The best memories by their own words and by their window's. The newer wins a tie."""
        score = self.own(self.positions) + 0.5 * self.window(self.positions)
        best: list[int] = self.positions[np.argsort(score, kind="stable")[::-1][:limit]].tolist()
        return best

    def _around(self, positions: Positions, offsets: Sequence[int]) -> Floats:
        return self._counts[:, self._columns(np.add.outer(offsets, positions))].sum(axis=1)

    def _columns(self, positions: Positions) -> Positions:
        return locate(self.positions, positions)


def locate(ordered: Positions, wanted: Positions) -> Positions:
    """Where each wanted value stands in a sorted array, or the array's length if it is absent."""
    places = ordered.searchsorted(wanted)
    if not len(ordered):
        return places
    return np.where(ordered.take(places, mode="clip") == wanted, places, len(ordered))


def _saturated(counts: Floats, damping: Floats | float = 1.0) -> Floats:
    return counts * (K1 + 1) / (counts + K1 * damping)
