"""The five places where a domain enters the controller."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from antahkarana.controller.budget import Budget
from antahkarana.controller.items import Effort, Item, Route


@dataclass(frozen=True)
class PolicyPack:
    budget: Budget | None = None
    """With none, every ask is admitted."""
    discards: Callable[[Item], bool] | None = None
    model_threshold: float = 0.6
    max_effort: Effort = Effort.HIGH


class Store(Protocol):
    def is_excluded(self, source: str) -> bool: ...

    def spend(self, item: Item, admits: Callable[[Mapping[str, int]], bool]) -> bool:
        """Add 1 to the item's chain of scopes if `admits` the counts: atomically, and once."""


@dataclass(frozen=True)
class Seams:
    policy: PolicyPack
    router: Callable[[Item], Route]
    store: Store
    transport: Callable[[Item], None]
    """Carries an admitted ask to a person."""
    out_of_band: Callable[[Item], str | None]
    """The answer that a person already gave elsewhere."""
