"""Tells JSON, tables and notes apart by their content, and by the suffix if that is ambiguous."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import Format
from antahkarana.importing import tables
from antahkarana.importing.json_rows import JsonRows
from antahkarana.importing.notes import read_note_file
from antahkarana.importing.rows import Row
from antahkarana.importing.sources import HEAD_CHARACTERS, FormatReader, Source

_MARKUP = re.compile(r"\s*<(?:!doctype html|html|\?xml)", re.IGNORECASE)
MAX_TITLE_LINES = 5
_MARKDOWN = re.compile(r"\n\n#{1,6} |\n```")
_JSON = re.compile(r"""(?:\s|//.*\n|```json\w*)*(?:\{\s*["'}]|\[\s*(?:[\[{]\s*["{}]|"|\]\s*\Z))""")


def general_reader(source: Source, start: str, text_names: Collection[str]) -> FormatReader:
    """Choose the reader for a text that begins with `start`, and is no product's export."""
    suffix = source.suffix
    head = start.split("\n")[:50]
    has_json_suffix = suffix in (".json", ".jsonl", ".ndjson") and start.lstrip().startswith(
        ("[", "{")
    )
    if has_json_suffix or _JSON.match(start) or _are_json_lines(head):
        return FormatReader(Format.JSON, partial(_read_json, text_names))
    is_table = suffix in (".csv", ".tsv")
    is_markdown = suffix in (".md", ".markdown", ".mdx")
    header = tables.find_header(head, text_names)
    if header and (is_table or _starts_table(header, head, is_markdown)):
        return FormatReader(Format.TABLE, lambda table: tables.read_table(table.lines(), header))
    if not is_markdown and _MARKUP.match(start):
        raise InvalidInput(
            "XML can't be imported. Export JSON, CSV or text, or name a web page .html."
        )
    whole_lines = head if len(start) < HEAD_CHARACTERS else head[:-1]
    if (is_table and start.strip()) or (not is_markdown and tables.looks_like_table(whole_lines)):
        raise tables.no_text_column(head)
    is_markdown = is_markdown or bool(_MARKDOWN.search(f"\n\n{start.lstrip()}"))
    return FormatReader(Format.NOTES, partial(read_note_file, markdown=is_markdown))


def _read_json(text_names: Collection[str], source: Source) -> Iterator[Row]:
    with source.text() as text:
        yield from JsonRows(text, text_names)


def _are_json_lines(head: Sequence[str]) -> bool:
    """Whether at least half of the lines start a JSON object. The first may be broken."""
    filled = [line for line in head if line.strip()]
    return 2 * sum(line.startswith('{"') for line in filled) >= max(1, len(filled))


def _starts_table(header: tables.Header, head: Sequence[str], is_markdown: bool) -> bool:
    """Tell a table's header from a line of notes that contains the word "text"."""
    above = sum(bool(line.strip(f" {tables.SEPARATORS}")) for line in head[: header.line - 1])
    if len(header.names) == 1:
        return not above and not is_markdown and header.names[0][0].isalpha()
    is_prose = f"{header.separator} " in head[header.line - 1] and not header.is_unmistakable
    return above <= MAX_TITLE_LINES and not is_markdown and not is_prose
