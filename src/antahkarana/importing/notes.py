"""Markdown and plain notes: a memory for each paragraph, list item, table row or code block."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import yaml
from markdown_it import MarkdownIt

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import digest
from antahkarana.contracts.values import Metadata
from antahkarana.importing.rows import Row, normalize
from antahkarana.importing.sources import Source
from antahkarana.importing.times import Dates
from antahkarana.utils.parsing import parse

_FRONT_MATTER = re.compile(r"(\n*---\n(?:.*\n){0,98}?)---$", re.MULTILINE)
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_RULE = re.compile(r"\s*([-*_=])(?:\s*\1){2,}$")
_COMMENT = re.compile(r"\s*<!--.*-->$")
_WRAP_WIDTHS = range(55, 121)
_DATE_KEYS = ("date", "created", "createdat", "datecreated", "creationdate")
_DATED_NAME = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")


def read_note_file(source: Source, *, markdown: bool) -> Iterator[Row]:
    """Give each note its file's date, and in a folder its file's name, which is its title."""
    title = {"note": source.path.stem} if source.path.stem else {}
    date = None
    for number, row in enumerate(read_notes(source.lines(), markdown=markdown)):
        if number == 0:
            date = _date(source, row.fields)
        dated = row.fields | ({"occurred_at": date} if date else {})
        yield replace(
            row,
            fields=title | dated if source.bundle else dated,
            twin=None if date or not title else row.fields if source.bundle else title | row.fields,
            source_id=digest(dated).hex() if date else None,  # the same alone and in its folder
        )


def _date(source: Source, front_matter: dict[str, Any]) -> str | None:
    """The front matter's date, or that in a daily note's name. An unclear one is only metadata."""
    fields = {normalize(name): value for name, value in front_matter.items()}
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


def read_notes(lines: Iterable[str], *, markdown: bool) -> Iterator[Row]:
    """A note's headings go in its metadata. A heading with nothing under it is a note itself."""
    shared, body = _front_matter("\n".join(line.rstrip() for line in lines))
    headings: dict[int, str] = {}
    pending: list[Row] = []  # the last heading, until we know whether it has content
    for line, level, text in _blocks(body, markdown):
        if level and level <= max(headings, default=0):
            yield from pending
        if level:
            headings = {n: title for n, title in headings.items() if n < level}
        above = {"heading": " > ".join(headings.values())} if headings else {}
        pending = [Row(line, shared | above | {"text": text})]
        if level:
            headings[level] = text
        else:
            yield pending.pop()
    yield from pending


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Return the YAML between two lines of dashes at the top, and the text with it blanked."""
    if match := _FRONT_MATTER.match(text):
        with suppress(yaml.YAMLError, RecursionError, InvalidInput):
            # `Metadata` has a size limit, which stops aliases from expanding without bound.
            shared = parse(Metadata, yaml.load(match[1], yaml.BaseLoader))
            return shared, "\n" * match[0].count("\n") + text[match.end() :]
    return {}, text


def _blocks(text: str, markdown: bool) -> Iterator[tuple[int, int, str]]:
    """Yield each block's line number, its heading level or 0, and its text.

    Only these block rules are on, so that links, emphasis and quotes stay as they were typed.
    """
    rules = ["fence", "heading", "table"] if markdown else ["fence"]
    parser = MarkdownIt("zero").enable(rules).disable(["inline", "normalize"])
    lines = text.split("\n")
    tokens = parser.parse(text)
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "fence":
            yield start + 1, 0, "\n".join(lines[start:end])
        elif token.type == "heading_open":
            yield start + 1, len(token.markup), tokens[index + 1].content
        elif token.type == "paragraph_open":
            yield from _split_paragraph(lines[start:end], start + 1, markdown)
        elif token.type == "table_open":
            rows = [_label_cells(lines[start], row) for row in lines[start + 2 : end]]
            yield from _split_paragraph(rows, start + 3, markdown)


def _label_cells(header: str, row: str) -> str:
    """Turn a table row into a list item. The parser's own cells omit those beyond the header."""
    columns = zip_longest(header.strip("|").split("|"), row.strip("|").split("|"), fillvalue="")
    cells = (f"{name.strip()}: {cell.strip()}" for name, cell in columns if cell.strip())
    return "- " + "; ".join(cells) if "|" in row else row


def _split_paragraph(
    lines: Sequence[str], start: int, markdown: bool
) -> Iterator[tuple[int, int, str]]:
    """Unlike CommonMark, make a note of each list item and of each line that was not wrapped."""
    parts: list[str] = []
    for number, line in enumerate([*lines, ""], start):
        line = "" if markdown and _COMMENT.match(line) else line
        item = _ITEM.match(line)
        rule = _RULE.match(line)
        if item and parts and parts[0].endswith(":") and line[0].isspace():
            item = None  # keep a nested item with the item that introduces it
        if parts and (not line or item or rule or not _continues(parts, line, markdown)):
            underlined = rule and len(parts) == 1 and {"=": 1, "-": 2}.get(rule[1])
            yield start, underlined or 0, " ".join(parts)
            parts = []
        if line and not rule:
            start = start if parts else number
            parts.append(line[item.end() if item else 0 :].strip())


def _continues(parts: Sequence[str], line: str, markdown: bool) -> bool:
    """Whether the line break before `line` only wraps a sentence to the page's width."""
    before = parts[-1]
    goes_on = before.endswith(",") or (line.lstrip()[0].islower() and not parts[0][:1].islower())
    if markdown:
        return goes_on or line[0].isspace() or len(before) in _WRAP_WIDTHS
    return goes_on and before[-1:] not in '.!?。"”)' and len(before) in _WRAP_WIDTHS
