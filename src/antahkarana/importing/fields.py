"""A row's columns or keys, as `remember`'s arguments. The others become metadata."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Kind
from antahkarana.contracts.transfer import STATE
from antahkarana.importing.rows import ARGUMENTS, normalize
from antahkarana.importing.tables import Cell

_CHAT = {"content": "text", "role": "speaker"}
_CHAT |= dict.fromkeys(("timestamp", "createdat", "time", "date"), "occurred_at")
_CHAT |= dict.fromkeys(("sessionid", "conversationid"), "session")
_STYLES = (
    *("plain", "bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre"),
    *("link", "text_link", "mention", "mention_name", "hashtag", "cashtag", "email", "phone"),
    *("bot_command", "custom_emoji", "blockquote", "bank_card"),
)
"""Parts of these types are pieces of one sentence, as Telegram writes them."""
_NULL_WORDS = ("", "-", "n/a", "#n/a", "na", "nan", "none", "null")


class Fields:
    def __init__(self, columns: Mapping[str, str]) -> None:
        """`columns` gives, for an argument, the column that holds it under another name."""
        if unknown := [name for name in columns if normalize(name) not in ARGUMENTS]:
            raise InvalidInput(
                f"--column can't set {unknown[0]!r}. Use {', '.join(ARGUMENTS.values())}."
            )
        self._chosen = {
            normalize(column): ARGUMENTS[normalize(name)] for name, column in columns.items()
        }
        named = {column for column, name in self._chosen.items() if name == "text"}
        self.text_names = named or {"text", "content"}

    def to_arguments(self, row: Mapping[str, Any], *, has_keys: bool = True) -> dict[str, Any]:
        """Return the row's values under the names of `remember`'s arguments, not yet validated.

        A key supersedes, so a column holds keys only if it was chosen, or is named exactly `key`.
        Without `has_keys`, that one is metadata too.
        """
        if STATE in row:  # an export needs no interpreting
            return {name: value for name, value in row.items() if name not in ("id", STATE)}
        rest = {name: value for name, value in row.items() if value is not None}
        arguments: dict[str, Any] = {}
        chat = is_message(row)
        for known in (self._chosen, ARGUMENTS, _CHAT if chat else {"content": "text"}):
            for name in list(rest):
                argument = known.get(normalize(name))
                if argument == "key" and known is ARGUMENTS and not (has_keys and name == "key"):
                    continue
                if argument == "expires_at" and known is ARGUMENTS:
                    continue  # it may be the end of a subscription, and not of the memory
                if argument and argument not in arguments:
                    arguments[argument] = rest.pop(name)
        arguments = {name: _PARSERS.get(name, _name)(value) for name, value in arguments.items()}
        if rest and isinstance(given := arguments.get("metadata") or {}, dict):
            others = {k: v.value if isinstance(v, Cell) else v for k, v in rest.items()}
            arguments["metadata"] = others | given
        arguments = {name: value for name, value in arguments.items() if value not in (None, "")}
        return ({"kind": Kind.EPISODE} if chat else {}) | arguments


def is_message(row: Mapping[str, Any]) -> bool:
    names = set(map(normalize, row))
    return "role" in names and "text" not in names


def _text(value: Any) -> Any:
    """A chat message can be a list of parts, of which some are pictures or tool calls."""
    if isinstance(value, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in value)
        is_inline = any(isinstance(part, dict) and part.get("type") in _STYLES for part in value)
        return ("" if is_inline else "\n").join(part for part in parts if isinstance(part, str))
    return _name(value)


def _name(value: Any) -> Any:
    return str(value) if isinstance(value, str) or type(value) in (int, float) else value


def _optional(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip().lower() in _NULL_WORDS else value


def _choice(value: Any) -> Any:
    return _optional(value) and normalize(value) if isinstance(value, str) else value


def _names(value: Any) -> Any:
    if not isinstance(value := _json_or_text(value), str):
        return list(map(_name, value)) if isinstance(value, list) else _name(value)
    parts = (part.strip().strip("'\"") for part in re.split(r"[,;|\n]", value.strip("[]")))
    return [part for part in parts if part]


def _source(value: Any) -> Any:
    value = _json_or_text(value)
    return {"provenance": str(value)} if isinstance(value, str) and value else value


def _json_or_text(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


_PARSERS = {
    "text": _text,
    "kind": _choice,
    "visibility": _choice,
    "pinned": _choice,
    "occurred_at": _optional,
    "expires_at": _optional,
    "tags": _names,
    "shared_with": _names,
    "source": _source,
    "metadata": _json_or_text,
}
