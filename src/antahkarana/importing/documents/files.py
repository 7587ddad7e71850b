"""Turns a user's file into Markdown, or refuses it with the cause."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from antahkarana.contracts.errors import InvalidInput
from antahkarana.importing.documents.converted import (
    MAX_BYTES,
    MAX_CHARACTERS,
    MAX_PAGES,
    Converted,
    Unreadable,
    check_length,
)
from antahkarana.importing.documents.isolation import read_in_child
from antahkarana.importing.documents.text import read_markdown, read_plain
from antahkarana.utils.files import as_text

__all__ = [
    "MAX_BYTES",
    "MAX_CHARACTERS",
    "MAX_PAGES",
    "SUFFIXES",
    "UNREADABLE_SUFFIXES",
    "Converted",
    "convert",
    "from_markdown",
]

_MARKDOWN = (".md", ".markdown", ".mdx")
_HTML = (".html", ".htm", ".xhtml")

SUFFIXES: tuple[str, ...] = (*_MARKDOWN, ".txt", *_HTML, ".pdf", ".docx")
"""The files that a folder's sync reads."""
UNREADABLE_SUFFIXES: tuple[str, ...] = (
    *(".doc", ".rtf", ".odt", ".pages", ".wpd", ".epub", ".mht", ".mhtml"),
    *(".ppt", ".pptx", ".odp"),
)
"""Documents that are refused by name, so that none is skipped in silence."""

_SAVE_AS = "Save it as .docx or PDF."
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-\d")
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)
_HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype )?html\b", re.I | re.S
)
_LEGACY_CHARSET = re.compile(rb"<meta\b[^>]*charset\s*=[\s\"']*+(?!utf)", re.IGNORECASE)
_CONTROL = re.compile(r"[\0-\x07\x0e-\x1a]")


def convert(data: bytes, name: str, encoding: str | None = None) -> Converted:
    """Turn a Markdown, text, HTML, PDF or Word file into Markdown.

    Args:
        data: The file's content. PDF and Word are recognized by it, whatever the name.
        name: The file's name, or "" for a stream. Text with no suffix is taken as Markdown,
            unless it starts as an HTML page does.
        encoding: The encoding of Markdown, text or HTML, in place of the detected one.

    Raises:
        InvalidInput: The file is encrypted, damaged, a scan, in another format or past a limit.
    """
    name = name or "The file"
    with _naming(name):
        if len(data) > MAX_BYTES:
            raise Unreadable(
                f"is over the limit of {MAX_BYTES // 10**6} MB. Split it into smaller documents."
            )
        converted = _read(data, name, encoding)
        check_length(len(converted.markdown))
        return converted


def from_markdown(text: str) -> Converted:
    """Take Markdown that was given as text, with its title and address from its front matter.

    Raises:
        InvalidInput: The text is longer than `MAX_CHARACTERS`.
    """
    with _naming("The document"):
        check_length(len(text))
        return read_markdown(text)


def _read(data: bytes, name: str, encoding: str | None) -> Converted:
    suffix = PurePosixPath(name).suffix.lower()
    if _PDF.match(data) or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return read_in_child("pdf", data)
    _refuse_other_formats(data, suffix)
    if data.startswith(b"PK\x03\x04"):
        return read_in_child("word", data)
    if suffix in (".pdf", ".docx"):
        cause = f"is not a {suffix} file, despite its name" if data else "is empty"
        raise Unreadable(f"{cause}. Download or save it again.")
    start = data[:1024]
    if not encoding and _LEGACY_CHARSET.search(start) and _is_html(start.decode("latin-1"), suffix):
        return read_in_child("html", data)  # the HTML parser applies the declared charset
    text = _decoded(data, name, encoding)
    if _is_html(text, suffix):
        return read_in_child("html", text)
    check_length(len(text) - text.count("\r\n"))
    return read_markdown(text) if suffix in ("", *_MARKDOWN) else read_plain(text)


def _refuse_other_formats(data: bytes, suffix: str) -> None:
    if data.startswith(_OLD_OFFICE):
        if _ENCRYPTED_OFFICE in data:
            raise Unreadable("is encrypted with a password. Save a copy without the password.")
        raise Unreadable(f"is in an old binary Office format, such as .doc. {_SAVE_AS}")
    if data.startswith(b"{\\rtf"):
        raise Unreadable(f"is in Rich Text Format (.rtf), which can't be read. {_SAVE_AS}")
    if _IMAGE.match(data):
        raise Unreadable("is an image. Run OCR on it, and add the text.")
    if suffix in UNREADABLE_SUFFIXES:
        raise Unreadable(f"is a {suffix} file, which can't be read. {_SAVE_AS}")


def _is_html(text: str, suffix: str) -> bool:
    if suffix in SUFFIXES:
        return suffix in _HTML
    return bool(_HTML_START.match(text.removeprefix("\ufeff"), 0, 4096))


def _decoded(data: bytes, name: str, encoding: str | None) -> str:
    with as_text(io.BytesIO(data), name, encoding, newline="") as file:
        text = file.read().rstrip("\x1a")  # DOS tools end a file with Ctrl-Z
    if len(_CONTROL.findall(text, 0, 10_000)) > 4 + min(len(text), 10_000) // 20:
        raise Unreadable("is binary, not text. Save it as Markdown, text, HTML, PDF or .docx.")
    return text


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as refusal:
        raise InvalidInput(f"{name} {refusal}") from None
