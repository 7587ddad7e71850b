"""Tells a thing from its earlier equals in a file."""

from collections import OrderedDict

from antahkarana.contracts.request import digest

WINDOW = 50_000
"""To bound memory, an equal that is further back than this many others is forgotten."""


class Repeats:
    def __init__(self) -> None:
        self._counts: OrderedDict[bytes, int] = OrderedDict()

    def count(self, thing: object) -> int:
        """How often it has come before. Rows that are added or removed around it change nothing."""
        key = digest(thing)
        self._counts[key] = before = self._counts.pop(key, -1) + 1
        if len(self._counts) > WINDOW:
            self._counts.popitem(last=False)
        return before
