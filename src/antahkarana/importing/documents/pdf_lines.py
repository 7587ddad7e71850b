"""Groups the characters of a PDF's page into words and lines, with their places and fonts."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

HYPHEN = "\x02"
"""What PDFium gives for a hyphen at the end of a line."""

_WORD = re.compile(r"[^\s\x02]+\x02?")
_BOLD = re.compile(rb"bold|black|heavy|demi|medi\b|cmbx|cmb10|sfbx", re.IGNORECASE)
_FIXED = re.compile(
    rb"mono(?!type)|courier|consol|menlo|nimbusmon|cm\w*tt|sf\w?tt|txtt", re.IGNORECASE
)
_UNPRINTABLE = re.compile(r"[\0\x01\x03-\x1f\ud800-\udfff\ufffe\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "¸": "\u0327"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiouyncıAEIOUNC])")


class Word(NamedTuple):
    """Places are in points. `y` is the baseline, and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    fixed: bool


class Line(NamedTuple):
    """Words on one baseline. `cells` are its parts, where wide gaps divide it."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    fixed: bool
    cells: tuple[tuple[Word, ...], ...]
    page_height: float


def read_lines(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> list[Line]:
    """Return the lines in the order in which the file draws them."""
    handle = text.raw
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text.count_chars()))
    characters = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])
    box = page.get_bbox()
    height = box[3] - box[1]
    rows: list[list[Word]] = []
    for match in _WORD.finditer(characters):
        word = _word(handle, match, box)
        last = rows[-1][-1] if rows else None
        if last and abs(word.y - last.y) < 0.6 * max(word.size, last.size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [make_line(words, height) for words in rows]


def make_line(words: Sequence[Word], page_height: float) -> Line:
    cells = [[words[0]]]
    for before, word in pairwise(words):
        if word.left - before.right > 1.1 * before.size:
            cells.append([])
        cells[-1].append(word)
    size = usual_size(words)
    return Line(
        text=joined(words),
        left=min(word.left for word in words),
        right=max(word.right for word in words),
        y=next(word.y for word in words if word.size == size),
        size=size,
        bold=all(word.bold for word in words),
        fixed=all(word.fixed for word in words),
        cells=tuple(map(tuple, cells)),
        page_height=page_height,
    )


def joined(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)


def usual_size(parts: Iterable[Word | Line]) -> float:
    """The font size that the most characters have."""
    sizes: Counter[float] = Counter()
    for part in parts:
        sizes[part.size] += len(part.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def _word(handle: object, match: re.Match[str], page_box: Sequence[float]) -> Word:
    """Measure a word along its own direction, so that a rotated page reads like any other."""
    first = match.start()
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, first, matrix)
    scale = math.hypot(matrix.a, matrix.b) or 1
    cos = matrix.a / scale
    sin = matrix.b / scale
    x = ctypes.c_double()
    y = ctypes.c_double()
    raw.FPDFText_GetCharOrigin(handle, first, x, y)
    end = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(handle, match.end() - 1, end)
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
    left, bottom, right, top = page_box
    page_top = min(left * sin, right * sin) - max(bottom * cos, top * cos)
    return Word(
        text=_printable(match[0]),
        left=x.value * cos + y.value * sin,
        right=max(end.left * cos, end.right * cos) + max(end.bottom * sin, end.top * sin),
        y=x.value * sin - y.value * cos - page_top,
        size=max(round(size, 1), 1.0),
        bold=bool(_BOLD.search(font.value)),
        fixed=bool(_FIXED.search(font.value)),
    )


def _printable(text: str) -> str:
    """Join surrogate pairs, split ligatures, and put TeX's separate accents on their letters."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = _LOOSE_ACCENT.sub(lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], text)
        text = unicodedata.normalize("NFC", text)
    return _UNPRINTABLE.sub("\ufffd", text)
