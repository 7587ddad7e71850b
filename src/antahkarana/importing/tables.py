"""CSV and TSV, as people and spreadsheets save them."""

import csv
import re
import shlex
import unicodedata
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from antahkarana.contracts.errors import InvalidInput
from antahkarana.importing.rows import ARGUMENTS, MAX_ROW, Row, normalize

SEPARATORS = ",\t;|"
MAX_HEADING = 60
_NO_SEPARATOR = "\x1f"
_POINT = (".", ",")
_COMMA = (",", ".")
"""A decimal mark, and the mark between thousands that goes with it."""
_BLANKS = " \t\n\xa0\u200b"
_SHORT_NAME = re.compile(r"[\w-]+( [\w-]+)?")
_LONG_NAME = re.compile(r"[\w#][\w #()/.:?&-]{0,59}")
_WORD = re.compile(r"[^\W\d]{2,}")
_USUAL_TEXT_NAMES = ("description", "body", "message", "comment", "comments", "note", "notes")
_DECORATION = re.compile(r"[-:=]*|```\w*")
_SUMS = re.compile(r"\t*(?:grand |sub)?(?:total|sum)s?:?\t[\s.,-]*\d[\d\s.,-]*", re.IGNORECASE)


class Cell(str):
    """A text that may stand for a number. Its table's separator hints at the decimal mark."""

    separator: str

    @property
    def value(self) -> str | int | float:
        """A number if it is plainly one, so that `where` can compare it. 1.234 may be a thousand
        among semicolons, and 1,234 among tabs, so those stay as they were typed."""
        typed = unicodedata.normalize("NFKC", re.sub("[\xa0\u202f]", "'", self))
        ambiguous = {",": "", "\t": ",", "|": ",", ";": "."}[self.separator]
        if ambiguous and re.fullmatch(rf"-?[1-9]\d{{0,2}}[{ambiguous}]\d{{3}}", typed):
            return str(self)
        for decimal, group in (_POINT,) if self.separator == "," else (_POINT, _COMMA):
            whole = rf"0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group}']\d{{3}}){{1,2}}"
            if re.fullmatch(rf"-?(?:{whole})(?:[{decimal}]\d+(?:E[+-]\d\d)?)?", typed, re.ASCII):
                plain = re.sub(f"[{group}']", "", typed).replace(decimal, ".")
                return float(plain) if "." in plain else int(plain)
        return str(self)


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]

    @property
    def is_unmistakable(self) -> bool:
        return len({*map(normalize, self.names)} & {*ARGUMENTS, "role", "content"}) > 1


def find_header(
    head: Sequence[str], text_names: Collection[str], separators: str = SEPARATORS
) -> Header | None:
    """The first line with a column for the text. Those above it are a title."""
    for number, line in enumerate(head, 1):
        options = (Header(number, mark, _split(line, mark)) for mark in separators)
        if fitting := [
            header
            for header in options
            if any(normalize(name) in text_names for name in header.names)
            and max(map(len, header.names)) <= MAX_HEADING
            and _is_header(header, head)
        ]:
            return max(fitting, key=lambda header: len(header.names))
    return None


def _is_header(header: Header, head: Sequence[str]) -> bool:
    """A row of data can hold the word "text" too, but then another row as full is above it."""
    above = (sum(map(bool, _split(line, header.separator))) for line in head[: header.line - 1])
    width = sum(map(bool, header.names))
    return header.is_unmistakable or width == 1 or all(cells < width for cells in above)


def rows_of(head: Sequence[str], separator: str) -> list[list[str]]:
    """The first lines as rows of cells, where a quoted cell may span several lines."""
    lines = enumerate(f"{line}\n" for line in head if line.strip())
    return [cells for _, cells in _records(lines, separator) if cells]


def looks_like_table(head: Sequence[str]) -> bool:
    """Whether the lines have the shape of a table and not of prose."""
    first = next((line for line in head if line.strip()), "")
    for separator in SEPARATORS:
        names = _split(first, separator)
        name = _LONG_NAME if len(names) > 3 else _SHORT_NAME
        if len(names) > 1 and all(map(name.fullmatch, names)) and f"{separator} " not in first:
            rows = rows_of(head, separator)[1:]
            alike = sum(len(row) == len(names) for row in rows)
            # The head may end inside a cell of several lines.
            if alike and (alike == len(rows) or (len(names) > 3 and len(rows[0]) == len(names))):
                return True
    return False


def no_text_column(head: Sequence[str], separators: str = SEPARATORS) -> InvalidInput:
    """The refusal of a table with no text column. It names the column with the most words."""
    tables = (rows_of(head, separator) for separator in separators)
    rows = max(tables, key=lambda rows: max(map(len, rows[:6]), default=0))
    widths = [sum(map(bool, row)) for row in rows[:6]]
    names, *body = rows[widths.index(max(widths)) :] if rows else [[]]
    words: Counter[str] = Counter()
    for row in body:
        for name, cell in zip(names, row, strict=False):
            weight = 4 if normalize(name) in _USUAL_TEXT_NAMES else 1
            words[name.strip()] += weight * len(_WORD.findall(cell))
    likely = next((name for name, _ in words.most_common() if name), "Note")[:MAX_HEADING]
    listing = ", ".join(repr(name.strip()[:MAX_HEADING]) for name in names[:20])
    return InvalidInput(
        f"The table has no column named text. It has {listing or 'no columns'}. Add a header that "
        f"has one, or name the column, which is probably --column text={shlex.quote(likely)}."
    )


def read_table(lines: Iterable[str], header: Header) -> Iterator[Row]:
    names = [name or f"column {n}" for n, name in enumerate(header.names, 1)]
    for name, count in Counter(normalize(name) or name for name in names).items():
        if count > 1:
            raise InvalidInput(f"Line {header.line} has the column {name!r} twice. Rename one.")
    separator = header.separator if len(names) > 1 else _NO_SEPARATOR
    for line, cells in _records(islice(enumerate(lines, 1), header.line, None), separator):
        if cells is None:
            yield Row(line, problem="a quote is not closed, or one inside a cell is not doubled")
            continue
        cells = [cell.strip(_BLANKS) for cell in cells]
        if any(cells[len(names) :]):
            counts = f"it has {len(cells)} cells, and the header {len(names)}"
            yield Row(line, problem=f"{counts}; put quotes around a cell with {header.separator!r}")
        elif _SUMS.fullmatch("\t".join(cells)):
            yield Row(line, problem="it looks like a row of totals; delete it")
        elif cells != header.names and not all(map(_DECORATION.fullmatch, cells)):
            values = (_cell(cell, header.separator) for cell in cells)
            cells_by_name = zip(names, values, strict=False)  # a blank realm must be noticed
            yield Row(line, {k: v for k, v in cells_by_name if v or normalize(k) == "realm"})


def _records(
    numbered: Iterator[tuple[int, str]], separator: str
) -> Iterator[tuple[int, list[str] | None]]:
    """After a broken quote, reading goes on from the next line, so that only one row is lost."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW))
    retry: deque[tuple[int, str]] = deque()
    used: list[tuple[int, str]] = []

    def next_line() -> str | None:
        if numbered_line := retry.popleft() if retry else next(numbered, None):
            used.append(numbered_line)
        return numbered_line[1] if numbered_line else None

    while True:
        used.clear()
        reader = csv.reader(
            iter(next_line, None), delimiter=separator, strict=True, skipinitialspace=True
        )
        try:
            if (cells := next(reader, None)) is None:
                return
            yield used[0][0], cells
        except csv.Error:
            retry.extendleft(reversed(used[1:]))
            yield used[0][0], _split_leniently(used[0][1], separator)


def _split_leniently(line: str, separator: str) -> list[str] | None:
    """Split a line with invalid quoting if its meaning is clear, or return None."""
    if line.count('"') % 2 == 0 and re.search(rf'" +({re.escape(separator)}|$)', line):
        return _split(line, separator)  # spaces after a closing quote
    return line.split(separator) if separator in ("\t", _NO_SEPARATOR) else None  # with no quoting


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip(_BLANKS) for cell in cells]


def _cell(text: str, separator: str) -> Cell:
    cell = Cell(text)
    cell.separator = separator
    return cell
