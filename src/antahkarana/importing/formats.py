"""Tells a file's format from its content. Its name only settles a doubt."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TextIO

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.transfer import Format
from antahkarana.importing import tables
from antahkarana.importing.json_rows import JsonRows
from antahkarana.importing.notes import read_notes
from antahkarana.importing.rows import Row
from antahkarana.importing.text import lines

HEAD, TITLE_LINES = 65_536, 5
_MARKDOWN = re.compile(r"\n\n#{1,6} |\n```")
_JSON = re.compile(r"""(?:\s|//.*\n|```json\w*)*(?:\{\s*["'}]|\[\s*(?:[\[{]\s*["{}]|"|\]\s*\Z))""")


def read_rows(
    text: TextIO, suffix: str, text_names: Collection[str]
) -> tuple[Format, Iterable[Row]]:
    start = text.read(HEAD).lstrip("\ufeff")
    text.seek(0)
    head = start.split("\n")[:50]
    named_so = suffix in (".json", ".jsonl", ".ndjson") and start.lstrip().startswith(("[", "{"))
    if named_so or _JSON.match(start) or _are_json_lines(head):
        return Format.JSON, JsonRows(text, text_names)
    is_table, is_markdown = suffix in (".csv", ".tsv"), suffix in (".md", ".markdown")
    header = tables.find_header(head, text_names)
    if header and (is_table or _leads(header, head, is_markdown)):
        return Format.TABLE, tables.read_table(lines(text), header)
    columns = [] if is_markdown else tables.columns_of(head[:-1] or head)
    if columns or (is_table and start.strip()):
        found = f"It has {', '.join(map(repr, columns[:20]))}. " if columns else ""
        raise InvalidInput(
            f"The table has no column named text. {found}Add a header that has one, or name it, "
            "as in --column text=Note."
        )
    is_markdown = is_markdown or bool(_MARKDOWN.search(f"\n\n{start.lstrip()}"))
    return Format.NOTES, read_notes(lines(text), markdown=is_markdown)


def _are_json_lines(head: Sequence[str]) -> bool:
    """Even if the first is broken."""
    filled = [line for line in head if line.strip()]
    return 2 * sum(line.startswith('{"') for line in filled) >= max(1, len(filled))


def _leads(header: tables.Header, head: Sequence[str], is_markdown: bool) -> bool:
    """Notes can have the word "text" on a line too, but hardly at their very top."""
    above = sum(bool(line.strip(f" {tables.SEPARATORS}")) for line in head[: header.line - 1])
    if len(header.names) == 1:
        return not above and not is_markdown and header.names[0][0].isalpha()
    is_prose = f"{header.separator} " in head[header.line - 1] and not header.is_unmistakable
    return above <= TITLE_LINES and not is_markdown and not is_prose
