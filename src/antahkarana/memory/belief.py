"""How sure we are of a memory: a Beta distribution, kept as its mean, variance and count."""

import math
from typing import NamedTuple


class Belief(NamedTuple):
    belief_mean: float = 0.5
    belief_variance: float = 1 / 12
    observations: int = 0

    def observe(self, support: float) -> "Belief":
        """Take in one observation, from 0 (it is false) to 1 (a fully trusted source said it)."""
        weight = self.observations + 3  # the uniform prior counts as two
        mean = self.belief_mean + (support - self.belief_mean) / weight
        return Belief(mean, mean * (1 - mean) / (weight + 1), self.observations + 1)

    @property
    def cautious(self) -> float:
        return round(max(0.0, self.belief_mean - math.sqrt(self.belief_variance)), 3)
