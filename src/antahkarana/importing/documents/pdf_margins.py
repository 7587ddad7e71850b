"""Removes a PDF's running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from antahkarana.importing.documents.pdf_lines import Line, usual_size

_MARGIN = 0.13
"""The share of a page's height, at its top and its bottom, in which a running line can be."""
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
        for line in _at_edges(lines):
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


def _at_edges(lines: list[Line]) -> Iterator[Line]:
    """Yield up to four lines at each end of a page, if a gap divides them from the rest."""
    downwards = sorted(lines, key=lambda line: line.y)
    for ordered in (downwards, downwards[::-1]):
        apart = 0
        for index, line in enumerate(ordered[:4]):
            share = line.y / line.page_height
            margin = 2 * _MARGIN if _PAGE_NUMBER.fullmatch(line.text) else _MARGIN
            if (share if ordered is downwards else 1 - share) > margin:
                break
            following = ordered[index + 1 : index + 2]
            if not following or abs(following[0].y - line.y) > 1.7 * line.size:
                apart = index + 1
                if not following or following[0].size >= line.size:
                    break
        yield from ordered[:apart]


def _recurring(candidates: list[_Candidate], body_size: float) -> list[_Candidate]:
    marks = [_marks(candidate, body_size) for candidate in candidates]
    counts = Counter(mark for found in marks for mark in found)
    return [
        candidate
        for candidate, found in zip(candidates, marks, strict=True)
        if (_PAGE_NUMBER.fullmatch(candidate.line.text)
        and (
            len(candidates) > 1
            or not candidate.line.text.isdecimal()
            or int(candidate.line.text) == candidate.page + 1
        ))
        or any(counts[mark] > 1 for mark in found)
    ]


def _marks(candidate: _Candidate, body_size: float) -> set[str | int]:
    """What a line may share with those of other pages. A page number is given by its offset."""
    page, line = candidate
    marks: set[str | int] = {line.text}
    for cell in (line.cells[0], line.cells[-1]):
        text = " ".join(word.text for word in cell)
        if text.isdecimal() and len(text) < 5:
            marks.add(int(text) - page)
    # "Step 3" on the third page is a heading, so a number among words needs another sign.
    if (
        line.size < body_size
        or line.y > line.page_height / 2
        or re.search(r"(?i)\bpage\b", line.text)
    ):
        for number in _NUMBER.finditer(line.text):
            before, after = line.text[: number.start()], line.text[number.end() :]
            marks.add(f"{before}\0{int(number[0]) - page}\0{after}")
    return marks
