"""Reads a PDF's text. PDFium gives the characters, and the `pdf_` modules give them a structure."""

from contextlib import suppress

import pypdfium2 as pdfium

from antahkarana.importing.documents.converted import (
    MAX_PAGES,
    Converted,
    Unreadable,
    check_length,
    real_title,
)
from antahkarana.importing.documents.pdf_columns import in_reading_order
from antahkarana.importing.documents.pdf_headings import Bookmark
from antahkarana.importing.documents.pdf_lines import Line, read_lines
from antahkarana.importing.documents.pdf_margins import without_running_lines
from antahkarana.importing.documents.pdf_writer import to_markdown

_MAX_STAMP = 100
"""In characters. A scanner may stamp each page with its name, a date or a number."""


def read(data: bytes) -> Converted:
    with _open(data) as document:
        if len(document) > MAX_PAGES:
            raise Unreadable(
                f"has {len(document):,} pages, over the limit of {MAX_PAGES:,}. "
                "Split it into smaller documents."
            )
        pages = _pages(document)
        ordered = [in_reading_order(lines) for lines in without_running_lines(pages)]
        markdown, page_starts = to_markdown(ordered, _bookmarks(document))
        title = real_title(_title(document))
    if markdown.count("\ufffd") > len(markdown) / 4:
        raise Unreadable("has fonts that don't say which letters they show. Run OCR on it first.")
    return Converted(markdown, title, None, page_starts)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("is encrypted. Save a copy without the password.") from None
        raise Unreadable("is a damaged or incomplete PDF. Download or save it again.") from None


def _pages(document: pdfium.PdfDocument) -> list[list[Line]]:
    pages = []
    characters = 0
    stamped = 0
    scanned = 0
    for page in document:
        text = page.get_textpage()
        count = text.count_chars()
        check_length(characters + count)
        lines = read_lines(page, text)
        characters += sum(len(line.text) for line in lines)
        if count <= _MAX_STAMP and _is_scanned(page):
            stamped += bool(lines)
            scanned += not lines
        pages.append(lines)
        page.close()
    if stamped == sum(map(bool, pages)):
        raise Unreadable(
            "has no text, so it is probably a scan. Run OCR on it first, as with `ocrmypdf`."
        )
    if scanned > len(pages) / 2:
        raise Unreadable(
            f"is mostly a scan: {scanned} of its {len(pages)} pages have no text. "
            "Run OCR on it first, as with `ocrmypdf`."
        )
    return pages


def _is_scanned(page: pdfium.PdfPage) -> bool:
    """Whether an image covers the page, with no invisible text from OCR on it."""
    width, height = page.get_size()
    covered = False
    for part in page.get_objects():
        if part.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = part.get_bounds()
            covered = covered or (right - left) * (top - bottom) > 0.7 * width * height
        elif (
            pdfium.raw.FPDFTextObj_GetTextRenderMode(part)
            == pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE
        ):
            return False
    return covered


def _bookmarks(document: pdfium.PdfDocument) -> list[Bookmark]:
    bookmarks = []
    for entry in document.get_toc():
        target = entry.get_dest()
        page = target.get_index() if target else None
        if page is not None:
            with suppress(UnicodeError):
                bookmarks.append(Bookmark(page, entry.level + 1, entry.get_title()))
    return bookmarks


def _title(document: pdfium.PdfDocument) -> str | None:
    with suppress(UnicodeError):
        return str(document.get_metadata_value("Title")).replace("\0", "")
    return None
