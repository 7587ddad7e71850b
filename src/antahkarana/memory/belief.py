"""How sure we are of a memory: a Beta distribution, kept as its mean and its counts."""

from typing import NamedTuple

from antahkarana.models.db.base import Values
from antahkarana.models.memory.memories import MemoryRow

PRIOR_COUNT = 2
"""The uniform prior counts as two observations."""


class Belief(NamedTuple):
    belief_mean: float = 0.5
    observations: int = 0
    refutations: int = 0

    def observe(self, support: float) -> "Belief":
        """Take in one statement of it, from a source whose trust is `support`."""
        return self._with(self._total + support, self.observations + 1, self.refutations)

    def refute(self) -> "Belief":
        return self._with(self._total, self.observations, self.refutations + 1)

    def withdraw_feedback(self, *, correct: bool) -> "Belief":
        """Undo `observe(1)` or `refute()`."""
        if correct:
            return self._with(self._total - 1, max(0, self.observations - 1), self.refutations)
        return self._with(self._total, self.observations, max(0, self.refutations - 1))

    def as_values(self) -> Values:
        return {getattr(MemoryRow, name): value for name, value in self._asdict().items()}

    @property
    def _total(self) -> float:
        return self.belief_mean * (self.observations + self.refutations + PRIOR_COUNT)

    @staticmethod
    def _with(total: float, observations: int, refutations: int) -> "Belief":
        count = observations + refutations + PRIOR_COUNT
        mean = min(1.0, max(0.0, total / count))
        return Belief(mean, observations, refutations)

    @property
    def variance(self) -> float:
        count = self.observations + self.refutations + PRIOR_COUNT
        return self.belief_mean * (1 - self.belief_mean) / (count + 1)


def cautious(mean: float, count: int) -> float:
    """The mean of a belief with so many observations and refutations, less one deviation."""
    low: float = mean - (mean * (1 - mean) / (count + PRIOR_COUNT + 1)) ** 0.5
    return round(low, 3) if low > 0 else 0.0
