"""Turns a user's file into Markdown, or refuses it with the cause."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from antahkarana.contracts.errors import InvalidInput
from antahkarana.importing.documents.converted import (
    MAX_BYTES,
    MAX_CHARACTERS,
    MAX_PAGES,
    Converted,
    Unreadable,
    check_length,
)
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


def convert(data: bytes, name: str, encoding: str | None = None) -> Converted:
    """Turn a file into Markdown."""
    with _naming(name or "The file"), as_text(io.BytesIO(data), name, encoding) as text:
        return (read_plain if name.endswith(".txt") else read_markdown)(text.read())


def from_markdown(text: str) -> Converted:
    """Take Markdown that was given as text, with its title and address from its front matter.

    Raises:
        InvalidInput: The text is longer than `MAX_CHARACTERS`.
    """
    with _naming("The document"):
        check_length(len(text))
        return read_markdown(text)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as refusal:
        raise InvalidInput(f"{name} {refusal}") from None
