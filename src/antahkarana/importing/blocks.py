"""Splits Markdown or plain text into headings, paragraphs, list items, table rows and code."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

_ITEM = re.compile(r"\s*((?:[-*+•]|\d{1,3}[.)])\s+)")
_RULE = re.compile(r"\s*([-*_=])(?:\s*\1){2,}$")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_WIDE_SPACE = re.compile(r"^(#{1,6})[\xa0\u202f\u3000]")
_WRAP_WIDTHS = range(55, 121)

Shape = Literal["heading", "text", "item", "row", "code"]


class Block(NamedTuple):
    shape: Shape
    text: str
    line: int
    """Where it starts, from 0."""
    level: int = 0
    """A heading's level, or how far any other block is indented."""
    marker: str = ""
    """A list item's bullet or number."""
    follows_line: bool = False
    """No blank line stands between it and the block before it."""


def read_blocks(text: str, *, is_markdown: bool) -> Iterator[Block]:
    """Only the parser's block rules are on, so links, emphasis and quotes stay as typed."""
    rules = ["fence", "heading", "table", "html_block"] if is_markdown else ["fence"]
    parser = MarkdownIt("zero", {"html": True}).enable(rules).disable(["inline", "normalize"])
    lines = [_WIDE_SPACE.sub(r"\1 ", line.rstrip()) for line in text.split("\n")]
    tokens = parser.parse("\n".join(lines))
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "fence":
            yield Block("code", "\n".join(lines[start:end]), start, _indent(lines[start]))
        elif token.type == "heading_open":
            yield Block("heading", tokens[index + 1].content, start, len(token.markup))
        elif token.type == "paragraph_open":
            yield from _split_paragraph(lines[start:end], start, is_markdown)
        elif token.type == "html_block":
            shown = _COMMENT.sub("", token.content).split("\n")
            yield from _split_paragraph([line.rstrip() for line in shown], start, is_markdown)
        elif token.type == "table_open":
            rows = [(n, _label_cells(lines[start], lines[n])) for n in range(start + 2, end)]
            if not any("|" in line for line in lines[start + 2 : end]):  # nothing shows its header
                rows.insert(0, (start, lines[start]))
            yield from (Block("row", row, n) for n, row in rows if row)


def without_bullet(line: str) -> str:
    """Return a list item's line without its bullet or number."""
    return line[item.end() :] if (item := _ITEM.match(line)) else line


def _label_cells(header: str, row: str) -> str:
    """Put its column's name before each cell. The parser's own cells omit those past the header."""
    if "|" not in row:
        return row.strip()
    columns = zip_longest(_cells(header), _cells(row), fillvalue="")
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in columns if cell)


def _cells(row: str) -> list[str]:
    inner = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def _split_paragraph(lines: Sequence[str], start: int, is_markdown: bool) -> Iterator[Block]:
    """Unlike CommonMark, make a block of each line that was not wrapped."""
    parts: list[str] = []
    opened = Block("text", "", start)
    for number, line in enumerate([*lines, ""], start):
        item = _ITEM.match(line)
        rule = _RULE.match(line)
        if item and parts and parts[0].endswith(":") and _indent(line) > opened.level:
            item = None  # keep a nested item with the item that introduces it
        if parts and (not line or item or rule or not _continues(parts, line, is_markdown)):
            if level := rule and len(parts) == 1 and {"=": 1, "-": 2}.get(rule[1]):
                opened = Block("heading", "", opened.line, level)
            yield opened._replace(text=" ".join(parts))
            parts = []
        if line and not rule:
            if not parts:
                shape: Shape = "item" if item else "text"
                marker = f"{item[1].strip()} " if item else ""
                opened = Block(shape, "", number, _indent(line), marker, number > start)
            parts.append(line[item.end() if item else 0 :].strip())


def _continues(parts: Sequence[str], line: str, is_markdown: bool) -> bool:
    """Whether the line break before `line` only wraps a sentence to the page's width."""
    before = parts[-1]
    goes_on = before.endswith(",") or (line.lstrip()[0].islower() and not parts[0][:1].islower())
    if is_markdown:
        return goes_on or _indent(line) > 0 or len(before) in _WRAP_WIDTHS
    return goes_on and before[-1:] not in '.!?。"”)' and len(before) in _WRAP_WIDTHS


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
