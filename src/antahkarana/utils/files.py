"""Reading the files that users bring, however an editor saved them, and writing secret ones."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet

from antahkarana.contracts.errors import InvalidInput

SAMPLE_BYTES = 32_768
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_REFUSED = ("mac_roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257")
_REFUSED_ASIAN = ("cp874", "cp932", "cp949", "gb18030", "big5")
"""chardet tells these from Windows-1252 well, but not from each other in a short text."""
_LONG_ASCII = re.compile(rb"([\t\r\n -~]{16})[\t\r\n -~]+([\t\r\n -~]{16})")
"""A long stretch of ASCII. Its middle is left out, or every encoding would score the same."""
_MAC_ACCENT = re.compile(rb"[a-z][\x83\x87-\x8a\x8c\x8e\x98\x9f]")
"""Mac Roman's é, à and ü are capitals or signs in Windows-1252. chardet scores the two alike."""


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        file = path.expanduser().open("rb")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInput(f"Can't read {str(path)[:200]!r}: {cause}. Check the path.") from None
    with file:
        yield file


@contextmanager
def as_text(
    file: BinaryIO, name: str, encoding: str | None = None, newline: str | None = None
) -> Iterator[TextIO]:
    """Read a seekable file as text, from its start. `encoding` overrides the detection."""
    encoding = encoding or _detect_encoding(file, name)
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding, newline=newline)
    except LookupError:
        raise InvalidInput(f"--encoding {encoding!r} is unknown. Try utf-8 or cp1252.") from None
    try:
        yield text
    except UnicodeError:
        raise InvalidInput(
            f"{name} is not text in {encoding}. Save it as text in UTF-8, "
            "or unpack it if it is an archive. An import also takes --encoding, as in cp1251."
        ) from None
    finally:
        text.detach()


def _detect_encoding(file: BinaryIO, name: str) -> str:
    """Judge by the first block that is not plain ASCII, which can be anywhere in the file."""
    file.seek(0)
    while (block := file.read(SAMPLE_BYTES)).isascii() and b"\0" not in block:
        if not block:
            return "utf-8"
    sample = block + file.read(1_024)  # the block may end inside its only such character
    guesses = chardet.detect_all(
        _LONG_ASCII.sub(rb"\1\2", sample),
        ignore_threshold=True,
        compat_names=False,
        include_encodings=(*_UNICODE, "cp1252", *_REFUSED, *_REFUSED_ASIAN),
        no_match_encoding=None,
    )
    # chardet takes a short text with control characters for binary, and names no encoding.
    best = guesses[0]["encoding"] or "utf-8"
    if best.startswith("utf"):
        return best
    scores = {guess["encoding"]: guess["confidence"] for guess in guesses}
    # A short Western text scores nearly the same in several encodings.
    if scores.get("cp1252", 0) + 0.01 >= 0.9 * scores[best] and not _MAC_ACCENT.search(sample):
        return "cp1252"
    likely = "mac_roman" if best == "cp1252" else best
    raise InvalidInput(
        f"{name} is not in UTF-8 or Windows-1252, and may be in {likely}. Save it as "
        f"text in UTF-8. An import also takes the encoding's name, as in --encoding {likely}."
    )


def read_text(path: Path, limit: int) -> str:
    """A small file's text."""
    with opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InvalidInput(f"{path.name} is over the limit of {limit // 1024:,} KB. Shorten it.")
    return decode(data, path.name)


def write_private(path: Path, text: str) -> Path:
    """Replace a file in one step, with one that only its owner can read."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    return draft.replace(path)


def decode(data: bytes, name: str) -> str:
    with as_text(io.BytesIO(data), name, newline="") as text:
        return text.read().rstrip("\x1a")  # DOS tools end a file with Ctrl-Z
