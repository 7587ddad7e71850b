"""Joins a PDF's lines into headings, paragraphs, list items and code, and writes Markdown."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from antahkarana.importing.documents import markup
from antahkarana.importing.documents.pdf_columns import Table
from antahkarana.importing.documents.pdf_headings import Bookmark, heading_levels
from antahkarana.importing.documents.pdf_lines import HYPHEN, Line

_BULLET = re.compile(r"[•◦▪■●○‣∙·\x7f\uf000-\uf0ff]\s*|[-–*\ufffd]\s+")
_NUMBERED = re.compile(r"\(?(\d{1,3}|[a-z])[.)]\s")
_LEADER = re.compile(r"(?: ?\.){5,} ?")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
_SENTENCE_END = re.compile(r"[.!?:。][\"”’)]?$")
_PAGE_BREAK = "\0"
"""Marks where a page begins until the text is complete. No line holds it."""


@dataclass
class _Block:
    """A heading, a paragraph, a list item or code. Each line has its page in `pages`."""

    level: int
    lines: list[Line] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    room: float = 0
    """The space that is left after the last line, in points."""


def to_markdown(
    pages: list[list[Line | Table]], bookmarks: list[Bookmark]
) -> tuple[str, tuple[int, ...]]:
    """Return the Markdown, and the offset in it at which each page begins."""
    page_lines = [[line for line in page if isinstance(line, Line)] for page in pages]
    lines = [line for page in page_lines for line in page]
    words = Counter(re.findall(r"\w+(?:-\w+)*", " ".join(line.text for line in lines).lower()))
    has_code = sum(line.fixed for line in lines) < 0.8 * len(lines)  # else it is typewritten
    parts: list[str] = []
    last_page = -1
    was_item = False
    for page, block in _blocks(pages, heading_levels(page_lines, bookmarks), has_code):
        if isinstance(block, Table):
            text = markup.table(block.rows)
        elif block.level:
            text = markup.heading(block.level, _joined(block, words))
        elif has_code and all(line.fixed for line in block.lines):
            text = _code(block)
        else:
            text = _prose(_joined(block, words))
        is_item = text.startswith("- ") or bool(_NUMBERED.match(text))
        gap = "" if not parts else "\n" if is_item and was_item else "\n\n"
        parts.append(gap + _PAGE_BREAK * (page - last_page) + text)
        last_page = page + text.count(_PAGE_BREAK)
        was_item = is_item
    texts = ("".join(parts) + _PAGE_BREAK * (len(pages) - 1 - last_page)).split(_PAGE_BREAK)
    return "".join(texts), tuple(accumulate(map(len, texts[:-1])))


def _blocks(
    pages: list[list[Line | Table]], levels: dict[tuple[int, Line], int], has_code: bool
) -> list[tuple[int, _Block | Table]]:
    blocks: list[tuple[int, _Block | Table]] = []
    spacing = _line_spacing(pages)
    block = None
    for page, parts in enumerate(pages):
        lines = [line for line in parts if isinstance(line, Line)]
        for line in parts:
            if isinstance(line, Table):
                blocks.append((page, line))
                block = None
                continue
            level = levels.get((page, line), 0)
            if not (
                block and block.level == level and _continues(block, line, page, spacing, has_code)
            ):
                block = _Block(level)
                blocks.append((page, block))
            block.lines.append(line)
            block.pages.append(page)
            block.room = _right_edge(line, lines) - line.right
    return blocks


def _line_spacing(pages: list[list[Line | Table]]) -> float:
    """The usual distance between a paragraph's lines, as a multiple of their size."""
    distances = Counter(
        round((below.y - above.y) / above.size, 1)
        for page in pages
        for above, below in pairwise(page)
        if isinstance(above, Line) and isinstance(below, Line)
        if 0.9 < (below.y - above.y) / above.size < 2.6 and below.text[0].islower()
    )
    return max(distances, key=distances.__getitem__, default=1.3)


def _right_edge(line: Line, lines: list[Line]) -> float:
    """Where the column of a line ends, judging by the lines that start near it."""
    return max(
        other.right
        for other in lines
        if abs(other.left - line.left) < 4 * line.size and abs(other.y - line.y) < 12 * line.size
    )


def _continues(block: _Block, line: Line, page: int, spacing: float, has_code: bool) -> bool:
    """Whether a line belongs to the block before it."""
    last = block.lines[-1]
    distance = (line.y - last.y) / max(last.size, line.size)
    moved = page != block.pages[-1] or distance < -1  # to another page or column
    if abs(line.size - last.size) > 0.12 * last.size:
        return False
    if block.level:
        return not moved and distance < 1.6 and not re.match(r"\d+\.\d* ?", line.text)
    is_code = has_code and all(before.fixed for before in block.lines[:2])
    if is_code and line.fixed:
        return moved or distance < 2.2 * spacing
    if is_code or _LEADER.search(last.text) or (not moved and distance > spacing + 0.22):
        return False
    if last.text.endswith(HYPHEN):
        return True
    ended = bool(_SENTENCE_END.search(last.text))
    first_word = line.cells[0][0]
    had_room = block.room > first_word.right - first_word.left + 1.5 * line.size
    if _BULLET.match(line.text) or (has_code and line.fixed and (ended or had_room)):
        return False
    in_item = _BULLET.match(block.lines[0].text) or _NUMBERED.match(block.lines[0].text)
    if _NUMBERED.match(line.text) and (ended or had_room or in_item):
        return False
    if line.text[0].islower() and not ended and block.room < last.right - last.left:
        return True
    if had_room or (last.bold != line.bold and len(block.lines) == 1 and last.bold):
        return False
    if last.right - last.left < 12 * last.size:  # too short to have been wrapped
        return False
    if moved:
        return not ended
    is_indented = line.left - last.left > 0.8 * line.size and not in_item
    return not (ended and is_indented)


def _joined(block: _Block, words: Counter[str]) -> str:
    parts = [block.lines[0].text]
    for line, (before, page) in zip(block.lines[1:], pairwise(block.pages), strict=True):
        last = parts.pop()
        if re.search(f"[^\\W\\d][{HYPHEN}\u00ad\u2010-]$", last[-2:]):
            last = last[:-1] + ("-" if _is_compound(last[:-1], line.text, words) else "")
        elif not _is_one_word(last.rpartition(" ")[2], line.text.partition(" ")[0]):
            last += " "
        parts += [last, _PAGE_BREAK * (page - before) + line.text]
    return _LEADER.sub(" … ", "".join(parts)).replace(HYPHEN, "-").replace("\u00ad", "")


def _is_one_word(before: str, after: str) -> bool:
    """Whether a line was broken inside an address, or in a script that has no spaces."""
    if "://" in before and before.endswith("/") and re.search(r"\w[/.=]\w", after):
        return True
    return bool(_UNSPACED.match(before[-1:] + after[:1]))


def _is_compound(before: str, after: str, words: Counter[str]) -> bool:
    """Whether a hyphen at a line's end belongs to the word, judging by the rest of the text."""
    start = re.split(r"[^\w-]", before)[-1].lower()
    end = re.split(r"[^\w-]", after)[0].lower()
    if words[start + end] or words[f"{start}-{end}"]:
        return words[f"{start}-{end}"] > words[start + end]
    if (
        "-" in start + end
        or not (after[0].islower() or before[-2:].isupper())
        or after[0].isdigit()
    ):
        return True
    # Each half is counted once for this place.
    return min(len(start), len(end)) > 3 and words[start] > 1 and words[end] > 1


def _prose(text: str) -> str:
    bullet = _BULLET.match(text)
    return markup.literal(f"- {text[bullet.end() :]}" if bullet else text)


def _code(block: _Block) -> str:
    """Restore the spaces from the words' places."""
    sample = max(
        (word for line in block.lines for word in line.cells[0]), key=lambda w: len(w.text)
    )
    width = max((sample.right - sample.left) / len(sample.text), 1)
    left = min(line.left for line in block.lines)
    rows = []
    for line, (before, page) in zip(
        block.lines, pairwise([block.pages[0], *block.pages]), strict=True
    ):
        row = ""
        for word in (word for cell in line.cells for word in cell):
            column = min(round((word.left - left) / width), 200)
            row += " " * max(column - len(row), bool(row)) + word.text
        rows.append(_PAGE_BREAK * (page - before) + row.replace(HYPHEN, "-"))
    return markup.fence("\n".join(rows))
