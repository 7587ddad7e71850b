"""Tells columns of prose from tables, where a PDF's lines have wide gaps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from antahkarana.importing.documents.pdf_lines import HYPHEN, Line, Word, joined, make_line

_Span = tuple[float, float]
_MARKER = re.compile(r"[\Wo]|[(\[]?\w{1,3}[.)\]]")


class Table(NamedTuple):
    rows: list[list[str]]


def in_reading_order(lines: list[Line]) -> list[Line | Table]:
    """Most files draw one column after the other. Those that draw across them are sorted here."""
    ordered: list[Line | Table] = []
    start = 0
    while start < len(lines):
        run, columns = _aligned(lines, start)
        if len(run) < 2:
            ordered.append(lines[start])
        elif _is_prose(run, columns):
            for column in columns:
                parts = (_words_in(line, column) for line in run)
                ordered += [make_line(words, run[0].page_height) for words in parts if words]
        elif sum(len(line.cells) > 1 for line in run) > 1:
            ordered.append(_table(run, columns))
        else:
            ordered += run
        start += max(len(run), 1)
    return ordered


def _aligned(lines: list[Line], start: int) -> tuple[list[Line], list[_Span]]:
    """The lines from `start` on whose gaps are under each other, and the columns between them."""
    first = lines[start]
    if not _may_be_row(first):
        return [], []
    run = [first]
    columns = _merged(_spans(first))
    for index in range(start + 1, len(lines)):
        line = lines[index]
        wider = _merged([*columns, *_spans(line)])
        lowest = max(before.y for before in run[-8:])
        is_near = first.y - 1 < line.y < lowest + 3 * line.size
        fits = len(wider) >= max(len(columns), len(line.cells)) and line.size < 1.15 * first.size
        is_after = line.y - lowest > 1.6 * line.size and line.left < columns[0][1]
        if not (is_near and fits) or (is_after and _is_alone(lines, index)):
            break
        run.append(line)
        columns = wider
    return run, columns


def _may_be_row(line: Line) -> bool:
    """Code, a list item and an entry in a table of contents have wide gaps too."""
    is_item = len(line.cells) == 2 and _MARKER.fullmatch(joined(line.cells[0]))
    return len(line.cells) > 1 and not (line.fixed or is_item or ". . ." in line.text)


def _is_alone(lines: Sequence[Line], index: int) -> bool:
    """Whether nothing is beside a line. A wrapped cell is drawn whole before the next one."""
    line = lines[index]
    later = lines[index + 1 : index + 6]
    return len(line.cells) == 1 and not any(other.y < line.y + line.size for other in later)


def _spans(line: Line) -> Iterator[_Span]:
    return ((cell[0].left, cell[-1].right) for cell in line.cells)


def _merged(spans: Iterable[_Span]) -> list[_Span]:
    merged: list[_Span] = []
    for left, right in sorted(spans):
        if merged and left <= merged[-1][1] + 2:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, max(left, right)))
    return merged


def _words_in(line: Line, column: _Span) -> list[Word]:
    return [word for cell in line.cells if column[0] <= cell[0].left <= column[1] for word in cell]


def _is_prose(run: Sequence[Line], columns: Sequence[_Span]) -> bool:
    """Whether every column is as wide as the others, and has lines of several words."""
    widths = [right - left for left, right in columns]
    lengths = [
        median([len(words) for line in run if (words := _words_in(line, column))] or [0])
        for column in columns
    ]
    has_header = run[0].bold and not run[1].bold and len(run[0].text.split()) <= 3 * len(columns)
    return min(lengths) >= 4 and min(widths) > 0.6 * max(widths) and not has_header


def _table(run: Sequence[Line], columns: Sequence[_Span]) -> Table:
    """A line goes on with the row above if its first cell is empty, or only wraps the one above."""
    rows: list[list[str]] = []
    for index, line in enumerate(run):
        cells = [joined(_words_in(line, column)) for column in columns]
        if rows and (not cells[0] or _wraps_first_cell(run, index)):
            rows[-1] = [
                f"{above} {cell}".strip() for above, cell in zip(rows[-1], cells, strict=True)
            ]
        else:
            rows.append(cells)
    return Table(
        [[cell.replace(f"{HYPHEN} ", "").replace(HYPHEN, "-") for cell in row] for row in rows]
    )


def _wraps_first_cell(run: Sequence[Line], index: int) -> bool:
    line = run[index]
    above = run[index - 1]
    if len(line.cells) > 1 or line.y - above.y > 1.4 * line.size:
        return False
    return _is_alone(run, index) or (len(above.cells) == 1 and above.left < line.right)
