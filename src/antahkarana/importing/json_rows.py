"""JSON and JSON Lines: objects, lists of them, and conversations that hold their messages."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import Any, TextIO

from antahkarana.contracts.errors import InvalidInput
from antahkarana.importing.rows import ARGUMENTS, MAX_ROW, Row, bare

CHUNK = 65_536
_LISTS = ("messages", "memories", "conversations", "notes")
_LAST_COMMA = re.compile(r",\s*(?=[\]}])")
_GAP = re.compile(r"(?:[\s,:\ufeff\x1a\x1e]|//[^\n]*\n|```\w*)*")


class _Broken(Exception):
    """The JSON can't be read from here on."""


class _TooLong(_Broken):
    pass


class _Cursor:
    """Takes values off a stream one by one, and holds little more than the one in hand."""

    def __init__(self, text: TextIO) -> None:
        self.line = 1
        self._text, self._buffer, self._at = text, "", 0
        self._decoder = json.JSONDecoder()

    def peek(self) -> str:
        """The first character of what comes next, or nothing at the end."""
        while True:
            gap = _GAP.match(self._buffer, self._at)
            self._move(gap.end() if gap else self._at)
            if len(self._buffer) - self._at > 1_000 or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def step(self) -> None:
        self._move(self._at + 1)

    def value(self) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                if self._drop_last_comma(error.pos):
                    continue
                cut_short = self._buffer.find("\n", error.pos) < 0
                if cut_short and len(self._buffer) - self._at > MAX_ROW:
                    raise _TooLong(f"it is over the limit of {MAX_ROW:,} characters") from None
                if not (cut_short and self._fill()):
                    line = self.line + self._buffer.count("\n", self._at, error.pos)
                    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
                    raise _Broken(f"it is not JSON ({cause}, in line {line})") from None
            except (RecursionError, ValueError):
                raise _Broken("it is nested too deeply, or holds too long a number") from None
            else:
                self._move(end)
                return value

    def skip_to_next_object(self) -> None:
        """To the next line that begins one, as each does in JSON Lines."""
        while (found := self._buffer.find("\n{", self._at)) < 0:
            self._move(max(self._at, len(self._buffer) - 1))
            if not self._fill():
                return self._move(len(self._buffer))
        return self._move(found)

    def _drop_last_comma(self, near: int) -> bool:
        """People leave one before a closing bracket."""
        comma = self._buffer.rfind(",", self._at, near + 1)
        if comma < 0 or not (found := _LAST_COMMA.match(self._buffer, comma)) or found.end() < near:
            return False
        self._buffer = f"{self._buffer[:comma]} {self._buffer[comma + 1 :]}"
        return True

    def _move(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _fill(self) -> bool:
        more = self._text.read(max(CHUNK, len(self._buffer) - self._at))
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


class JsonRows:
    def __init__(self, text: TextIO, text_names: Collection[str]) -> None:
        self._cursor, self._text_names = _Cursor(text), text_names
        self._conversations = count(1)

    def __iter__(self) -> Iterator[Row]:
        cursor = self._cursor
        while first := cursor.peek():
            try:
                yield from self._list({}) if first == "[" else self._object()
            except _Broken as error:
                line = cursor.line
                cursor.skip_to_next_object()
                lost = f", so lines {line} to {cursor.line} are left out" * (cursor.line > line + 1)
                yield Row(line, problem=f"{error}{lost}")

    def _object(self) -> Iterator[Row]:
        cursor, line = self._cursor, self._cursor.line
        try:
            yield from self._rows(cursor.value(), line, None, {}, 0)
        except _TooLong:  # it may only wrap a long list
            if cursor.peek() != "{":
                raise
            cursor.step()
            yield from self._long_wrapper()

    def _long_wrapper(self) -> Iterator[Row]:
        cursor, shared, listed = self._cursor, dict[str, Any](), False
        while cursor.peek() != "}":
            name = str(cursor.value())
            is_argument = bare(name) in ARGUMENTS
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
        cursor, items = self._cursor, count(1)
        cursor.step()
        while cursor.peek() != "]":
            line = cursor.line
            yield from self._rows(cursor.value(), line, next(items), shared, 0)
        cursor.step()

    def _rows(
        self, value: Any, line: int, item: int | None, shared: dict[str, Any], conversation: int
    ) -> Iterator[Row]:
        """An object with no text, but with a list of objects, lends those its other keys."""
        if isinstance(value, str):
            value = {"text": value}
        if isinstance(value, list):
            value = {"messages": value}
        if not isinstance(value, dict):
            yield Row(line, problem="it must be an object or a text", item=item)
            return
        has_text = any(bare(name) in self._text_names for name in value)
        lists = {} if has_text else {k: v for k, v in value.items() if self._holds_rows(k, v)}
        rest = shared | {name: one for name, one in value.items() if name not in lists}
        if not lists and value:
            yield Row(line, rest, item=item, conversation=conversation)
        for held in lists.values():
            conversation = next(self._conversations)
            for n, one in enumerate(held, 1):
                yield from self._rows(one, line, n, rest, conversation)

    def _holds_rows(self, name: str, value: Any) -> bool:
        if not isinstance(value, list):
            return False
        keys = (bare(key) for one in value if isinstance(one, dict) for key in one)
        return bare(name) in _LISTS or any(key in self._text_names or key in _LISTS for key in keys)
