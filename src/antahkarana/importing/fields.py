"""A row's columns or keys, as `remember`'s arguments. The others become metadata."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Kind
from antahkarana.contracts.transfer import STATE
from antahkarana.importing.rows import ARGUMENTS, bare
from antahkarana.importing.tables import Cell

_CHAT = {"content": "text", "role": "speaker"}
_CHAT |= dict.fromkeys(("timestamp", "createdat", "time", "date"), "occurred_at")
_CHAT |= dict.fromkeys(("sessionid", "conversationid"), "session")
_NOTHING = ("", "-", "n/a", "#n/a", "na", "nan", "none", "null")


class Fields:
    def __init__(self, columns: Mapping[str, str]) -> None:
        """`columns` gives, for an argument, the column that holds it under another name."""
        if unknown := [name for name in columns if bare(name) not in ARGUMENTS]:
            raise InvalidInput(
                f"--column can't set {unknown[0]!r}. Use {', '.join(ARGUMENTS.values())}."
            )
        self._chosen = {bare(column): ARGUMENTS[bare(name)] for name, column in columns.items()}
        named = {column for column, name in self._chosen.items() if name == "text"}
        self.text_names = named or {"text", "content"}

    def sort(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """The row's values under their arguments' names, but for the date not yet checked."""
        if STATE in row:  # an export needs no interpreting
            return {name: value for name, value in row.items() if name not in ("id", STATE)}
        rest = {name: value for name, value in row.items() if value is not None}
        found: dict[str, Any] = {}
        chat = is_message(row)
        for known in (self._chosen, ARGUMENTS, _CHAT if chat else {"content": "text"}):
            for name in list(rest):
                if (argument := known.get(bare(name))) and argument not in found:
                    found[argument] = rest.pop(name)
        found = {name: _READERS.get(name, _name)(value) for name, value in found.items()}
        if rest and isinstance(given := found.get("metadata") or {}, dict):
            others = {k: one.value if isinstance(one, Cell) else one for k, one in rest.items()}
            found["metadata"] = others | given
        found = {name: value for name, value in found.items() if value not in (None, "")}
        return ({"kind": Kind.EPISODE} if chat else {}) | found


def is_message(row: Mapping[str, Any]) -> bool:
    names = set(map(bare, row))
    return "role" in names and "text" not in names


def _text(value: Any) -> Any:
    """A chat message can be a list of parts, of which some are pictures or tool calls."""
    if isinstance(value, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in value)
        return "\n".join(part for part in parts if isinstance(part, str))
    return _name(value)


def _name(value: Any) -> Any:
    return str(value) if isinstance(value, str) or type(value) in (int, float) else value


def _optional(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip().lower() in _NOTHING else value


def _choice(value: Any) -> Any:
    return _optional(value) and bare(value) if isinstance(value, str) else value


def _names(value: Any) -> Any:
    if not isinstance(value := _structure(value), str):
        return list(map(_name, value)) if isinstance(value, list) else _name(value)
    parts = (part.strip().strip("'\"") for part in re.split(r"[,;|\n]", value.strip("[]")))
    return [part for part in parts if part]


def _source(value: Any) -> Any:
    value = _structure(value)
    return {"provenance": str(value)} if isinstance(value, str) and value else value


def _structure(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


_READERS = {
    "text": _text,
    "kind": _choice,
    "visibility": _choice,
    "occurred_at": _optional,
    "tags": _names,
    "shared_with": _names,
    "source": _source,
    "metadata": _structure,
}
