"""What the readers of JSON exports share: streaming their records, and building their rows."""

import re
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from pydantic import BaseModel

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Kind, triplet_text
from antahkarana.contracts.values import Name
from antahkarana.importing.json_cursor import Cursor, InvalidJson
from antahkarana.importing.rows import Row, Skip, normalize
from antahkarana.importing.sources import Source
from antahkarana.utils.parsing import drop_none, parse

MAX_RECORD = 64_000_000
"""In characters. A record, such as one conversation, is held in memory whole."""

_JSON_START = re.compile(r"(?:\s|//.*\n|```\w*)*[\[{]")


class Shape(BaseModel, extra="ignore", coerce_numbers_to_str=True):
    """The part of a product's record that we read. Products add keys without notice."""


@dataclass(frozen=True)
class Record:
    """An item of a JSON list, or a line of JSON Lines."""

    value: Any
    line: int
    item: int | None = None
    problem: str | None = None

    def row(self, fields: dict[str, Any], **details: Any) -> Row:
        return Row(self.line, drop_none(**fields), item=self.item, **details)

    def skipped(self, reason: Skip) -> Row:
        return self.row({}, skip=reason)

    def triplet(self, parts: tuple[object, object, object], realm: str | None = None) -> Row:
        names = parse(tuple[Name, Name, Name], parts, "the relation's part")
        metadata = dict(zip(("subject", "predicate", "object"), names, strict=True))
        fields = {"text": triplet_text(*names), "metadata": metadata, "realm": realm}
        return self.row(fields, triplet=names)


def episode(
    text: str, speaker: str | None, time: object, session: str, **metadata: object
) -> dict[str, Any]:
    """The fields of a chat message."""
    return {
        "text": text,
        "kind": Kind.EPISODE,
        "speaker": speaker,
        "occurred_at": time,
        "session": session,
        "metadata": {name: value for name, value in metadata.items() if value},
    }


class Part(Shape):
    """A part of a Claude message: text, thinking, a tool call or a picture."""

    type: str = "text"
    text: str | None = None


def text_parts(content: str | list[Part] | None) -> list[str]:
    if isinstance(content, list):
        return [part.text for part in content if normalize(part.type) == "text" and part.text]
    return [content] if content else []


def first_records(
    source: Source, head: str, key: str, wrappers: Collection[str] = ()
) -> Iterator[dict[str, Any]]:
    """The file's first objects, if it is JSON and its head has a key that matches `key`."""
    if _JSON_START.match(head) and re.search(rf'"(?:{key})"\s*:', head):
        with suppress(InvalidInput), closing(_records(source, wrappers)) as records:
            yield from (r.value for r in islice(records, 20) if isinstance(r.value, dict))


def read_values(source: Source, wrappers: Collection[str] = ()) -> Iterator[dict[str, Any]]:
    return (r.value for r in _records(source, wrappers) if isinstance(r.value, dict))


def read_records(
    source: Source, convert: Callable[[Record], Iterable[Row]], wrappers: Collection[str] = ()
) -> Iterator[Row]:
    """A record of the wrong shape is one bad row. `wrappers` are keys that may hold the list."""
    for record in _records(source, wrappers):
        try:
            if record.problem:
                raise InvalidInput(record.problem)
            yield from convert(record)
        except InvalidInput as error:
            yield record.row({}, problem=str(error).rstrip("."))


def _records(source: Source, wrappers: Collection[str]) -> Generator[Record, None, None]:
    with source.text() as text:
        cursor = Cursor(text, MAX_RECORD)
        while first := cursor.peek():
            line = cursor.line
            try:
                if first == "[":
                    yield from _items(cursor)
                elif first == "{" and wrappers:
                    yield from _wrapped(cursor, wrappers)
                else:
                    yield Record(cursor.value(), line)
            except InvalidJson as error:
                cursor.skip_to_next_object()
                yield Record(None, line, problem=str(error))


def _items(cursor: Cursor) -> Iterator[Record]:
    """Unlike a broken line, a break in a list loses all that follows, so the file is refused."""
    items = count(1)
    cursor.step()
    while cursor.peek() != "]":
        line = cursor.line
        item = next(items)
        try:
            value = cursor.value()
        except InvalidJson as error:
            raise InvalidInput(
                f"The export can't be read from item {item} on: {error}. If it was cut short, "
                "download it again."
            ) from None
        yield Record(value, line, item)
    cursor.step()


def _wrapped(cursor: Cursor, wrappers: Collection[str]) -> Iterator[Record]:
    """The items of an object's lists, or the object itself if it has none of those lists."""
    line = cursor.line
    others: dict[str, Any] = {}
    has_list = False
    cursor.step()
    while cursor.peek() != "}":
        if cursor.peek() != '"':
            raise InvalidJson("it is not JSON (an object is not closed)")
        name = cursor.value()
        if cursor.peek() == "[" and name in wrappers:
            has_list = True
            yield from _items(cursor)
        else:
            others[name] = cursor.value()
    cursor.step()
    if not has_list:
        yield Record(others, line)
