"""Markdown and plain notes: a memory for each paragraph, list item or block of code."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import yaml

from antahkarana.contracts.values import MAX_TEXT
from antahkarana.importing.rows import Row

HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*?)(?:[ \t]#+)?$")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*$")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_RULE = re.compile(r"\s*([-*_=])(?:\s*\1){2,}$")
_WRAPPED = re.compile(r".{55,100}[^.!?。\"”)]$")
MAX_FRONT_MATTER = 100


def read_notes(lines: Iterable[str], *, markdown: bool) -> Iterator[Row]:
    """A note's headings go in its metadata. A heading with nothing under it is a note itself."""
    shared, numbered = _front_matter(enumerate((line.rstrip() for line in lines), 1))
    headings: dict[int, str] = {}
    childless: list[Row] = []
    for line, level, text in _blocks(numbered, markdown):
        if level and level <= max(headings, default=0):
            yield from childless
        if level:
            headings = {n: title for n, title in headings.items() if n < level}
        above = {"heading": " > ".join(headings.values())} if headings else {}
        childless = [Row(line, shared | above | {"text": text})]
        if level:
            headings[level] = text
        else:
            yield childless.pop()
    yield from childless


def _front_matter(
    numbered: Iterator[tuple[int, str]],
) -> tuple[dict[str, Any], Iterator[tuple[int, str]]]:
    """YAML between two lines of dashes at the top applies to every note."""
    head = list(islice(numbered, MAX_FRONT_MATTER))
    filled = [n for n, (_, line) in enumerate(head) if line]
    ends = [n for n in filled if head[n][1] == "---"]
    if len(ends) > 1 and ends[0] == filled[0]:
        try:
            found = yaml.load("\n".join(line for _, line in head[: ends[1]]), yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            found = None
        if isinstance(found, dict):
            return found, chain(head[ends[1] + 1 :], numbered)
    return {}, chain(head, numbered)


def _blocks(numbered: Iterator[tuple[int, str]], markdown: bool) -> Iterator[tuple[int, int, str]]:
    """Each block's line, its level if it is a heading, and its text."""
    start, parts, size = 0, list[str](), 0
    for number, line in chain(numbered, [(0, "")]):
        heading, fence, item, rule = (one.match(line) for one in (HEADING, _FENCE, _ITEM, _RULE))
        if rule and len(parts) == 1 and rule[1] in "=-":  # it underlines a heading
            yield start, 1 if rule[1] == "=" else 2, parts.pop()
        breaks = not line or heading or fence or item or rule
        if parts and (breaks or not (markdown or _runs_on(parts[-1], line))):
            yield start, 0, " ".join(parts)
            parts = []
        if heading:
            yield number, len(heading[1]), heading[2]
        elif fence:
            yield number, 0, _code(line, fence[1], numbered)
        elif line and not rule:
            start, size = (start, size + len(line)) if parts else (number, 0)
            if size <= 2 * MAX_TEXT:  # past that it is refused anyway
                parts.append(line[item.end() if item else 0 :].strip())


def _runs_on(before: str, line: str) -> bool:
    """In plain text a line is a note, unless it was only broken to fit a page."""
    return bool(_WRAPPED.match(before)) and (line.lstrip()[0].islower() or before.endswith(","))


def _code(opening: str, fence: str, numbered: Iterator[tuple[int, str]]) -> str:
    kept, size = [opening], 0
    for _, line in numbered:
        if (size := size + len(line) + 1) <= 2 * MAX_TEXT:
            kept.append(line)
        if line.strip().startswith(fence):
            break
    return "\n".join(kept)
