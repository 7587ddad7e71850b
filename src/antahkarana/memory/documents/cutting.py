"""Cuts a document along its own structure, into the pieces that are searched and quoted.

No piece crosses a paragraph's end, so an edit changes only the pieces of its own paragraph. A
list, a table or code stays with the words that introduce it. If it takes several pieces, each has
those words as its first line.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from antahkarana.importing.blocks import Block
from antahkarana.reading.sentences import sentence_spans
from antahkarana.reading.words import spans

VERSION = 1
"""Raise it when the cuts change, so that the next sync cuts each document again."""
PROSE = 500
LIST = 900
"""The most characters in a piece of each kind, unless one sentence or item is longer."""
MAX_LEAD = 300
MAX_HEADING = 200
_BOLD_LABEL = re.compile(r"(\*\*|__)([^*_\n]{1,80}(?<![.!]))\1:?")
_LABEL_LEVEL = 7
_COLONS = (":", "：")


class Piece(NamedTuple):
    headings: tuple[str, ...]
    text: str
    line: int


def cut(blocks: Sequence[Block], *, by_line: bool = False) -> list[Piece]:
    """Return the pieces in order. `by_line` is for notes that have one on each line."""
    return [
        Piece(headings, text, line)
        for headings, section in _sections(blocks)
        for line, text in _cut_section(_groups(section, by_line))
    ]


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """Yield the blocks under each heading. A heading with nothing under it is text itself."""
    above: list[Block] = []
    section: list[Block] = []
    for block in [*map(_bold_as_heading, blocks), Block("heading", "", 0)]:
        if block.shape != "heading":
            section.append(block)
            continue
        path = tuple(heading.text[:MAX_HEADING] for heading in above)
        if section:
            yield path, section
        if above and (
            above[-1].text[MAX_HEADING:] or (not section and block.level <= above[-1].level)
        ):
            yield path[:-1], [Block("text", above[-1].text, above[-1].line)]
        above = [heading for heading in above if heading.level < block.level]
        above += [block] if block.text else []
        section = []


def _bold_as_heading(block: Block) -> Block:
    is_alone = block.shape == "text" and not (block.level or block.follows_line)
    label = is_alone and _BOLD_LABEL.fullmatch(block.text)
    return Block("heading", label[2].strip(" :"), block.line, _LABEL_LEVEL) if label else block


def _groups(section: Sequence[Block], by_line: bool) -> list[list[Block]]:
    """Gather the blocks of each paragraph, list or table."""
    groups: list[list[Block]] = []
    for block in section:
        first = groups[-1][0] if groups else None
        is_line = block.shape == "text" and block.follows_line and not by_line
        if first and first.shape == "item":
            goes_on = block.shape == "item" or block.level > first.level or is_line
        elif first and first.shape == "row":
            goes_on = block.shape == "row" and block.line == groups[-1][-1].line + 1
        else:
            goes_on = bool(first) and is_line
        if goes_on:
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _cut_section(groups: Sequence[list[Block]]) -> Iterator[tuple[int, str]]:
    lead = ""
    groups = list(_with_terms(groups))
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        line = group[0].line
        if group[0].shape != "text":
            for line, text in _cut_structure(group, is_introduced=bool(lead)):
                yield line, f"{lead}\n{text}" if lead else text
            lead = ""
            continue
        text = "\n".join(filter(None, [lead, *(block.text for block in group)]))
        lead = ""
        if following and (following[0].shape != "text" or text.endswith(_COLONS)):
            start = sentence_spans(text)[-1][0] if len(text) > MAX_LEAD else 0
            if len(text) - start <= 2 * MAX_LEAD:
                text, lead = text[:start], " ".join(text[start:].split())
        yield from ((line, part) for part in _cut_prose(text))


def _with_terms(groups: Sequence[list[Block]]) -> Iterator[list[Block]]:
    """Join a line of code that no colon introduces, such as an option, to the prose below it."""
    term: list[Block] = []
    for before, group, after in zip([None, *groups], groups, [*groups[1:], None], strict=False):
        code = group[0].text.split("\n")[1:-1] if group[0].shape == "code" else []
        is_introduced = before and before[-1].text.endswith(_COLONS)
        if len(code) == 1 and after and after[0].shape == "text" and not is_introduced:
            term = [group[0]._replace(shape="text", text=f"`{code[0].strip()}`")]
        else:
            yield [*term, *group]
            term = []


def _cut_structure(group: Sequence[Block], *, is_introduced: bool) -> Iterator[tuple[int, str]]:
    """A table's rows stand alone, as do bullets that nothing introduces. Steps stay together."""
    first = group[0]
    if first.shape == "code":
        yield from _packed([(first.line, line) for line in first.text.split("\n")])
    elif first.shape == "row":
        yield from ((row.line, part) for row in group for part in _cut_prose(row.text, LIST))
    elif is_introduced or first.marker[0].isdigit():
        yield from _packed(_items(group))
    else:
        yield from ((line, text.removeprefix(first.marker)) for line, text in _items(group))


def _items(group: Sequence[Block]) -> list[tuple[int, str]]:
    """Return a list's outer items, each with what is nested in it. Each part of a long one has its
    opening words."""
    outer: list[list[Block]] = []
    for block in group:
        if block.shape == "item" and block.level <= group[0].level:
            outer.append([])
        outer[-1].append(block)
    items = []
    for item, *nested in outer:
        *earlier, opening = _cut_prose(f"{item.marker}{item.text}", LIST)
        lines = [(each.line, f"  {each.marker}{each.text}") for each in nested]
        items += [(item.line, text) for text in earlier]
        if len(opening) > MAX_LEAD or not lines:
            items += _packed([(item.line, opening), *lines])
        else:
            items += [(line, f"{opening}\n{text}") for line, text in _packed(lines)]
    return items


def _packed(lines: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    pieces: list[tuple[int, str]] = []
    for line, whole in lines:
        for text in _cut_prose(whole, LIST) if len(whole) > LIST else [whole]:
            if pieces and len(pieces[-1][1]) + len(text) < LIST:
                pieces[-1] = pieces[-1][0], f"{pieces[-1][1]}\n{text}"
            else:
                pieces.append((line, text))
    return [(line, text) for line, text in pieces if text.strip()]


def _cut_prose(text: str, limit: int = PROSE) -> list[str]:
    """Halve a text between sentences until each part fits.

    A hash of the sentences picks among the cuts near the middle. Filling each piece in turn would
    move every later cut when one sentence grows, and all those pieces would be embedded again.
    """
    if len(text) <= limit:
        return [text.strip()] if text.strip() else []
    starts = [start for start, _ in sentence_spans(text)[1:]]
    if not starts:
        return [part for span in spans(text) if (part := text[slice(*span)].strip())]
    central = [start for start in starts if 0.3 < start / len(text) < 0.7]
    if central:
        at = min(
            central,
            key=lambda start: (
                zlib.crc32(text[start : start + 16].encode()),
                abs(2 * start - len(text)),
            ),
        )
    else:
        at = min(starts, key=lambda start: abs(2 * start - len(text)))
    return [*_cut_prose(text[:at], limit), *_cut_prose(text[at:], limit)]
