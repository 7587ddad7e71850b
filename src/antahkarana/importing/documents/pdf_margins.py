"""Removes a PDF's running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from antahkarana.importing.documents.pdf_lines import Line, joined, usual_size

_MARGIN = 0.13
"""The share of a page's height, at its top and its bottom, in which a running line can be."""
_OUTER_MARGIN = 0.08
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:(?:page|p\.) ?)?(\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–—\s]*", re.I
)
_NUMBER = re.compile(r"(?<![\d.,])\d{1,4}(?![\d]|[.,]\d)")


class _Candidate(NamedTuple):
    page: int
    line: Line


def without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop the lines that stand apart at a page's edge, at a height where they mostly recur.

    A line recurs if another page has the same text there, or a number that counts with the pages.
    """
    body_size = usual_size(line for lines in pages for line in lines)
    heights: dict[int, list[_Candidate]] = defaultdict(list)
    for page, lines in enumerate(pages):
        for line in _at_edges(lines, body_size):
            if line.size <= 1.25 * body_size:
                height = _height(line)
                near = next((h for h in (height - 1, height + 1) if h in heights), height)
                heights[near].append(_Candidate(page, line))
    running: set[_Candidate] = set()
    for height, candidates in heights.items():
        recurring = _recurring(candidates, body_size)
        used = sum(any(abs(_height(line) - height) <= 1 for line in lines) for lines in pages)
        if len(recurring) > used / 2:
            running.update(recurring)
    kept = [
        [line for line in lines if (page, line) not in running] for page, lines in enumerate(pages)
    ]
    return kept if any(kept) else pages


def _height(line: Line) -> int:
    """The distance from the nearer edge, in steps of two points. It is negative at the bottom."""
    return round((line.y if line.y < line.page_height / 2 else line.y - line.page_height) / 2)


def _at_edges(lines: list[Line], body_size: float) -> Iterator[Line]:
    """Yield up to four lines at each end of a page, if a gap divides them from the rest."""
    downwards = sorted(lines, key=lambda line: line.y)
    for ordered in (downwards, downwards[::-1]):
        apart = 0
        for index, line in enumerate(ordered[:4]):
            share = line.y / line.page_height
            depth = share if ordered is downwards else 1 - share
            is_number = bool(_PAGE_NUMBER.fullmatch(line.text))
            if depth > (2 * _MARGIN if is_number else _MARGIN):
                break
            # Where the body's own text can be, the gap must be more than a blank line.
            may_be_body = line.size >= body_size and not (is_number or _is_outermost(line))
            gap = (2.6 if may_be_body and len(line.cells) == 1 else 1.7) * line.size
            if all(abs(other.y - line.y) > gap for other in ordered[index + 1 : index + 2]):
                apart = index + 1
        yield from ordered[:apart]


def _recurring(candidates: list[_Candidate], body_size: float) -> list[_Candidate]:
    marks = [_marks(candidate, body_size) for candidate in candidates]
    counts = Counter(mark for found in marks for mark in found)
    return [
        candidate
        for candidate, found in zip(candidates, marks, strict=True)
        if any(counts[mark] > 1 for mark in found) or _is_page_number(candidate)
    ]


def _is_page_number(candidate: _Candidate) -> bool:
    """Bare digits must be the page's own number. Other ones are found by their offset."""
    text = candidate.line.text
    if not _PAGE_NUMBER.fullmatch(text):
        return False
    return not text.isdecimal() or int(text) == candidate.page + 1


def _marks(candidate: _Candidate, body_size: float) -> set[str | int]:
    """What a line may share with those of other pages. A page number is given by its offset."""
    page, line = candidate
    marks: set[str | int] = {line.text}
    for text in (joined(line.cells[0]), joined(line.cells[-1])):
        number = _PAGE_NUMBER.fullmatch(text)
        if number and number[1].isdecimal():
            marks.add(int(number[1]) - page)
        elif _is_outermost(line):
            marks.add(text)
    # "Step 3" on the third page is a heading, so a number among words needs another sign.
    if line.size < body_size or _is_outermost(line) or "page" in line.text.lower():
        for number in _NUMBER.finditer(line.text):
            before = line.text[: number.start()]
            after = line.text[number.end() :]
            marks.add(f"{before}\0{int(number[0]) - page}\0{after}")
    return marks


def _is_outermost(line: Line) -> bool:
    """Whether a line is nearer to an edge than a page's body usually comes."""
    return not _OUTER_MARGIN < line.y / line.page_height < 1 - _OUTER_MARGIN
