"""Notes and other documents. Each file is one row, which has what its pieces share."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

import yaml

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.values import Metadata
from antahkarana.importing.rows import DocumentFile, Row, normalize
from antahkarana.importing.sources import Source
from antahkarana.importing.times import Dates
from antahkarana.utils.parsing import parse

_FRONT_MATTER = re.compile(r"(\n*---\n(?:.*\n){0,98}?)---$", re.MULTILINE)
_DATE_KEYS = ("date", "created", "createdat", "datecreated", "creationdate")
_DATED_NAME = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")


def read_note_file(source: Source, *, markdown: bool) -> Iterator[Row]:
    """Give a file's pieces its front matter and its date, and its name."""
    head = source.head()
    fields = front_matter(head)
    dated = {"occurred_at": date} if (date := _date(source, fields)) else {}
    if head.strip():
        yield _as_row(source, fields | dated, ".md" if markdown or fields else ".txt")


def read_rich_text(source: Source) -> Iterator[Row]:
    """It is converted when it is stored, and only if it has changed."""
    yield _as_row(source, {}, None)


def _as_row(source: Source, fields: dict[str, Any], suffix: Literal[".md", ".txt"] | None) -> Row:
    note = {"note": source.path.stem} if source.path.stem else {}
    return Row(1, note | fields | {"text": "-"}, document=DocumentFile(source, suffix))


def _date(source: Source, given: dict[str, Any]) -> str | None:
    """The front matter's date, or that in a daily note's name. An unclear one is only metadata."""
    fields = {normalize(name): value for name, value in given.items()}
    if "occurredat" in fields or "occurredat" in map(normalize, source.options.columns):
        return None
    named = _DATED_NAME.match(source.path.name)
    for value in filter(None, [*map(fields.get, _DATE_KEYS), named and named[0]]):
        dates = Dates(source.options.dates)
        dates.observe(value, "the front matter")
        with suppress(InvalidInput):
            dates.check_order()
            return dates.read(str(value).strip("[]")).isoformat()
    return None


def front_matter(text: str) -> dict[str, Any]:
    """Return the YAML between two lines of dashes at the top."""
    if match := _FRONT_MATTER.match("\n".join(line.rstrip() for line in text.split("\n"))):
        with suppress(yaml.YAMLError, RecursionError, InvalidInput):
            # `Metadata` has a size limit, which stops aliases from expanding without bound.
            return parse(Metadata, yaml.load(match[1], yaml.BaseLoader))
    return {}
