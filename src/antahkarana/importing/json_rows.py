"""JSON and JSON Lines: objects, lists of them, and conversations that hold their messages."""

from collections.abc import Collection, Iterator
from itertools import count
from typing import Any, TextIO

from antahkarana.contracts.errors import InvalidInput
from antahkarana.importing.json_cursor import Cursor, InvalidJson, ValueTooLong
from antahkarana.importing.roles import PROMPT_KEYS
from antahkarana.importing.rows import ARGUMENTS, MAX_ROW, Row, Skip, normalize

_LISTS = ("messages", "memories", "conversations", "notes")


class JsonRows:
    def __init__(self, text: TextIO, text_names: Collection[str]) -> None:
        self._cursor = Cursor(text, MAX_ROW)
        self._text_names = text_names
        self._conversations = count(1)

    def __iter__(self) -> Iterator[Row]:
        cursor = self._cursor
        while first := cursor.peek():
            try:
                yield from self._list({}) if first == "[" else self._object()
            except InvalidJson as error:
                line = cursor.line
                cursor.skip_to_next_object()
                lost = f", so lines {line} to {cursor.line} are left out" * (cursor.line > line + 1)
                yield Row(line, problem=f"{error}{lost}")

    def _object(self) -> Iterator[Row]:
        cursor = self._cursor
        line = cursor.line
        try:
            yield from self._rows(cursor.value(), line, None, {}, 0)
        except ValueTooLong:  # it may only wrap a long list
            if cursor.peek() != "{":
                raise
            cursor.step()
            yield from self._stream_wrapper()

    def _stream_wrapper(self) -> Iterator[Row]:
        cursor = self._cursor
        shared: dict[str, Any] = {}
        listed = False
        while cursor.peek() != "}":
            name = str(cursor.value())
            is_argument = normalize(name) in ARGUMENTS
            if is_argument and listed:
                raise InvalidInput(
                    f"{name!r} in line {cursor.line} comes after a list that is too long to hold. "
                    "Move it before the list."
                )
            if cursor.peek() == "[" and not is_argument:
                yield from self._list(shared)
                listed = True
            else:
                shared[name] = cursor.value()
        cursor.step()

    def _list(self, shared: dict[str, Any]) -> Iterator[Row]:
        cursor = self._cursor
        items = count(1)
        cursor.step()
        while cursor.peek() != "]":
            line = cursor.line
            yield from self._rows(cursor.value(), line, next(items), shared, 0)
        cursor.step()

    def _rows(
        self, value: Any, line: int, item: int | None, shared: dict[str, Any], conversation: int
    ) -> Iterator[Row]:
        """If an object has no text but has a list of rows, each row inherits its other keys."""
        if isinstance(value, str):
            value = {"text": value}
        if isinstance(value, list):
            value = {"messages": value}
        if not isinstance(value, dict):
            yield Row(line, problem="it must be an object or a text", item=item)
            return
        has_text = any(normalize(name) in self._text_names for name in value)
        lists = {} if has_text else {k: v for k, v in value.items() if self._holds_rows(k, v)}
        rest = shared | {name: field for name, field in value.items() if name not in lists}
        if not lists and value:
            yield Row(line, rest, item=item, conversation=conversation)
        for name, rows in lists.items():
            conversation = next(self._conversations)
            if "messages" in value and normalize(name) in PROMPT_KEYS:
                yield Row(line, item=item, skip=Skip.SYSTEM)
                continue
            for n, element in enumerate(rows, 1):
                yield from self._rows(element, line, n, rest, conversation)

    def _holds_rows(self, name: str, value: Any) -> bool:
        if not isinstance(value, list):
            return False
        keys = (normalize(key) for element in value if isinstance(element, dict) for key in element)
        return normalize(name) in _LISTS or any(
            key in self._text_names or key in _LISTS for key in keys
        )
