"""What the first pass over a file learns about its realms and its keys."""

import re
from collections.abc import Mapping
from typing import Any

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import STATE, ImportOptions
from antahkarana.importing.repeats import Repeats
from antahkarana.importing.rows import Row, normalize

_OWNER = re.compile(
    r"(user|customer|tenant|client|account|member|patient|owner|employee|student|person)"
    r"(id|name|email)?|uid|email"
)
"""The usual names of a column that says whose row it is."""


class Survey:
    def __init__(self) -> None:
        self.names_realms = False
        self.has_keys = True
        """False if rows share a key and no dates order them. It is then a code or a category."""
        self._owner_column: str | None = None
        self._keys = Repeats()
        self._values = Repeats()

    def observe(self, row: Row, arguments: Mapping[str, Any]) -> None:
        self.names_realms |= "realm" in arguments or "realm" in map(normalize, row.fields)
        if isinstance(metadata := arguments.get("metadata"), dict) and "realm" not in arguments:
            owners = (name for name in metadata if _OWNER.fullmatch(normalize(name)))
            self._owner_column = self._owner_column or next(owners, None)
        if "key" in arguments and STATE not in row.fields:
            moment = [str(arguments.get(name)) for name in ("realm", "key", "occurred_at")]
            if self._keys.count(moment) > self._values.count([moment, str(arguments.get("text"))]):
                self.has_keys = False

    def check_realms(self, options: ImportOptions) -> None:
        """Refuse a file whose rows would go into `default` and may not belong together."""
        if options.realm or self.names_realms:
            return
        if column := self._owner_column:
            raise InvalidInput(
                f"The rows have a {column[:60]!r}, and no realm. Give each its own with --column "
                f"realm={column[:60]}, or put them all in one with --realm."
            )
        if not options.may_use_default:
            raise InvalidInput("realm is required, since the file names none.")
