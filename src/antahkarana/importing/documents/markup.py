"""Writing Markdown's blocks."""

import re
from collections.abc import Sequence

_BLOCK_SYNTAX = re.compile(
    r"^([ \t]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)*+)"  # indentation and list markers
    r"(?=#{1,6}(?:\s|$)|```|~~~|>|<[!?/a-zA-Z]|\[[^\]\n]{1,999}\]:"
    r"|=++[ \t]*$|[|: \t]*+-[-|: \t]*+$)",
    re.MULTILINE,
)


def literal(text: str) -> str:
    """Keep lines from being read as headings, fences, quotes, tables or HTML.

    Such a line gets a no-break space in front, which unlike a backslash is not seen in a quotation.
    """
    return _BLOCK_SYNTAX.sub("\\1\u00a0", text)


def heading(level: int, text: str) -> str:
    return f"{'#' * min(level, 6)} {' '.join(text.split())}"


def fence(code: str, language: str = "") -> str:
    ticks = "`" * max(3, _longest_ticks(code) + 1)
    return f"{ticks}{language}\n{code}\n{ticks}"


def code_span(code: str) -> str:
    ticks = "`" * (_longest_ticks(code) + 1)
    return f"{ticks} {code} {ticks}" if "`" in code else f"`{code}`"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Write a pipe table, whose header is the first row."""
    width = max(map(len, rows))
    lines = []
    for row in (rows[0], ["---"] * width, *rows[1:]):
        cells = [" ".join(cell.split()).replace("|", "\\|") for cell in row]
        lines.append("| " + " | ".join(cells + [""] * (width - len(cells))) + " |")
    return "\n".join(lines)


def _longest_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)
