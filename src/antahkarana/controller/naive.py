"""The simplest correct fill for each seam, all in memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from threading import Lock

from antahkarana.controller.budget import Budget, chain
from antahkarana.controller.items import Effort, Item, Route
from antahkarana.controller.seams import PolicyPack, Seams


class MemoryStore:
    """An item is known by its scope and id. Judged again, it spends nothing more."""

    def __init__(
        self,
        spent: Mapping[str, int] | None = None,
        excluded: Iterable[str] = (),
        paid: Iterable[Item] = (),
    ) -> None:
        self.spent = Counter(spent)
        self._excluded = set(excluded)
        self._suspended: set[str] = set()
        self._paid = {(item.scope, item.id) for item in paid}
        self._lock = Lock()

    def exclude(self, source: str, *, transient: bool = False) -> None:
        (self._suspended if transient else self._excluded).add(source)

    def retract(self, source: str) -> None:
        """Lift a transient exclusion. A permanent one stays."""
        self._suspended.discard(source)

    def is_excluded(self, source: str) -> bool:
        return source in self._excluded or source in self._suspended

    def spend(self, item: Item, admits: Callable[[Mapping[str, int]], bool]) -> bool:
        which = item.scope, item.id
        with self._lock:
            if which not in self._paid and admits(self.spent):
                self._paid.add(which)
                self.spent.update(chain(item.scope))
            return which in self._paid


def effort_for(weight: float) -> Effort:
    """The third of the scale from 0 to 1 that a weight falls in."""
    return list(Effort)[min(2, int(weight * 3))]


def naive_seams(
    budget: Budget | None = None, *, transport: Callable[[Item], None] = print
) -> Seams:
    """One shared pool of five asks, effort by stakes, and no answers out of band."""
    return Seams(
        policy=PolicyPack(budget or Budget()),
        router=lambda item: Route(None, effort_for(item.stakes)),
        store=MemoryStore(),
        transport=transport,
        out_of_band=lambda _: None,
    )
