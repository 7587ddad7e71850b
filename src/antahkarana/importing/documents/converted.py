"""A document as Markdown, and the limits on its size."""

import re
from typing import NamedTuple

from antahkarana.contracts.errors import InvalidInput

MAX_BYTES = 50_000_000
MAX_CHARACTERS = 2_000_000
MAX_PAGES = 2_000
MAX_TITLE = 300

_ADDRESS = re.compile(r"https?://[^\s/]\S{0,2000}", re.IGNORECASE)
_PLACEHOLDER_TITLE = re.compile(
    r"microsoft (word|powerpoint|excel) - .*|.*\.(docx?|dvi|html?|indd|odt|pdf|pptx?|ps|rtf|tex)"
    r"|\(?(untitled|untitled document|unknown|unspecified|anonymous|no title|title|document"
    r"|word document|powerpoint presentation|slide)[ -]?\d*\)?|\W*",
    re.IGNORECASE,
)


class Converted(NamedTuple):
    """A document's text, and what the file says about itself."""

    markdown: str
    title: str | None = None
    url: str | None = None
    page_starts: tuple[int, ...] = ()
    """For a PDF, the offset in `markdown` at which each page begins."""


class Unreadable(InvalidInput):
    """A file is refused. The message is a sentence without its subject, the file's name."""


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(
            f"has more text than the limit of {MAX_CHARACTERS:,} characters. "
            "Split it into smaller documents."
        )


def real_title(title: str | None) -> str | None:
    """Return a title from a file's properties, unless a program filled it in."""
    title = " ".join((title or "").split())[:MAX_TITLE]
    return None if _PLACEHOLDER_TITLE.fullmatch(title) else title


def web_address(address: str | None) -> str | None:
    """Return an address if it is an absolute http(s) one."""
    address = (address or "").strip()
    return address if _ADDRESS.fullmatch(address) else None
