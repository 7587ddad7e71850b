"""Chooses which files of a folder or zip to read, and the reader for each."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import Format
from antahkarana.importing.archives import check_unpacked_size, is_zip, open_zip
from antahkarana.importing.documents import files
from antahkarana.importing.exports import (
    chatgpt,
    claude_ai,
    claude_code,
    mcp_memory,
    mem0,
    slack,
    unsupported,
    whatsapp,
)
from antahkarana.importing.formats import general_reader
from antahkarana.importing.notes import read_rich_text
from antahkarana.importing.sources import FormatReader, Source

MAX_UNPACKED = 4_000_000_000
"""In bytes, for the files of one zip that could be read. Pictures and other media don't count."""

EXPORTS = (
    chatgpt.READER,
    claude_ai.READER,
    claude_code.READER,
    slack.READER,
    mem0.READER,
    mcp_memory.READER,
    whatsapp.READER,
)
_HAVE_OTHER_FILES = (
    Format.CHATGPT,
    Format.CLAUDE_AI,
    Format.CLAUDE_CODE,
    Format.SLACK,
    Format.WHATSAPP,
)
"""These exports come with account details, settings or attachments, which are not memories."""
_RICH_TEXT = re.compile(rb"%PDF-|(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.IGNORECASE)
_MARKDOWN = (".md", ".markdown", ".mdx")
_SUFFIXES = (*files.SUFFIXES, ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx")


def choose_readers(
    sources: Sequence[Source], text_names: Collection[str]
) -> tuple[list[tuple[Source, FormatReader]], Counter[str]]:
    """Return the files to read with their readers, and a count of the others by reason."""
    is_vault = any(".obsidian" in source.path.parts for source in sources)
    suffixes = _MARKDOWN if is_vault else _SUFFIXES
    visible = [source for source in sources if not source.is_hidden]
    readable = [source for source in visible if not source.bundle or source.suffix in suffixes]
    size = sum(source.unpacked_size for source in readable)
    check_unpacked_size(size, MAX_UNPACKED, "Unpack it, and import the folder.")
    exports = {source.path: _export_reader(source) for source in readable}
    exports_only = any(reader and reader.format in _HAVE_OTHER_FILES for reader in exports.values())
    readers = [
        (source, exports[source.path] or _other_reader(source, text_names))
        for source in readable
        if exports[source.path] or not exports_only
    ]
    zips = [source for source in visible if source.bundle and source.suffix == ".zip"]
    if zips and not readers:
        raise InvalidInput(
            f"It holds another zip, {zips[0].name[:200]!r}, which is not opened. Unpack the outer "
            "one if it is a zip, and import each inner one."
        )
    if not readers:
        for source in (source for source in visible if source.suffix == ".af"):
            unsupported.refuse_unsupported(source, "")
        raise InvalidInput(
            f"The folder or zip has no file to import. Those end in {', '.join(suffixes)}."
        )
    skipped = {
        "hidden": len(sources) - len(visible),
        "zipped (import each zip by itself)": len(zips),
        "of other types": len(visible) - len(readable) - len(zips),
        "beside the export's conversations": len(readable) - len(readers),
    }
    return readers, +Counter(skipped)


def _export_reader(source: Source) -> FormatReader | None:
    # --column says how to read the file's own keys, so no product's layout is assumed.
    if source.options.columns or source.suffix in (*_MARKDOWN, ".csv", ".tsv"):
        return None
    with source.named_in_errors():
        if _is_rich_text(source) or _is_workbook(source):
            return None
        head = source.head()
        return next((reader for reader in EXPORTS if reader.recognizes(source, head)), None)


def _other_reader(source: Source, text_names: Collection[str]) -> FormatReader:
    with source.named_in_errors():
        if _is_rich_text(source):
            return FormatReader(Format.NOTES, read_rich_text)
        if not _is_workbook(source):
            head = source.head()
            unsupported.refuse_unsupported(source, head)
            return general_reader(source, head, text_names)
    from antahkarana.importing.workbooks import read_workbook  # openpyxl is slow to import

    return FormatReader(Format.XLSX, partial(read_workbook, text_names))


def _is_rich_text(source: Source) -> bool:
    """Whether it is HTML, PDF, Word or the like. A stream has only its content to go by."""
    if source.suffix in (*files.SUFFIXES, *files.UNREADABLE_SUFFIXES):
        return source.suffix not in (*_MARKDOWN, ".txt")
    with source.open() as file:
        if source.suffix or not is_zip(file):
            file.seek(0)
            return bool(_RICH_TEXT.match(file.read(1_024)))
        return "word/document.xml" in open_zip(file).namelist()


def _is_workbook(source: Source) -> bool:
    with source.open() as file:
        return is_zip(file)
