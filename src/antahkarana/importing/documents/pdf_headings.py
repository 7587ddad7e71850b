"""Finds a PDF's headings, from its outline and from its font sizes."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from antahkarana.importing.documents.pdf_lines import Line, usual_size

_SECTION_NUMBER = re.compile(r"(?:Chapter |Appendix |Part )?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.:]? ")
_MAX_LENGTH = 150


class Bookmark(NamedTuple):
    page: int
    level: int
    title: str


def heading_levels(
    pages: list[list[Line]], bookmarks: list[Bookmark]
) -> dict[tuple[int, Line], int]:
    """Give the level of each line that is a heading, by its page and itself."""
    every_line = [line for lines in pages for line in lines]
    body_size = usual_size([line for line in every_line if not line.fixed] or every_line)
    outlined: dict[tuple[int, Line], int] = {}
    for page, level, title in bookmarks:
        if page < len(pages):
            free = [line for line in pages[page] if (page, line) not in outlined]
            outlined |= {(page, line): level for line in _lines_of(title, free)}
    prominent = [
        (page, line)
        for page, lines in enumerate(pages)
        for index, line in enumerate(lines)
        if _is_prominent(lines, index, body_size)
    ]
    levels = _levels_by_size({line.size for _, line in prominent}, outlined)
    return {(page, line): levels[line.size] for page, line in prominent} | outlined


def _lines_of(title: str, lines: list[Line]) -> list[Line]:
    """The lines that spell a bookmark's title, with or without a section number."""
    titles = {_letters(title), _letters(_unnumbered(title))} - {""}
    matches = []
    for start, line in enumerate(lines):
        for text in {_letters(line.text), _letters(_unnumbered(line.text))}:
            end = start + 1
            while end < min(len(lines), start + 3) and text and text not in titles:
                text += _letters(lines[end].text)
                end += 1
            if text in titles:
                matches.append(lines[start:end])
    return max(matches, key=lambda match: (match[0].size, match[0].bold, -len(match)), default=[])


def _is_prominent(lines: list[Line], index: int, body_size: float) -> bool:
    """Whether a short line is larger than the body, or bold and alone in its style."""
    line = lines[index]
    if len(line.text) > _MAX_LENGTH or len(line.cells) > 2 or ". . ." in line.text:
        return False
    if not re.search(r"[^\W\d]{2}", line.text) or line.fixed:
        return False
    alike = [
        other
        for other in lines[max(index - 3, 0) : index + 4]
        if (other.size, other.bold) == (line.size, line.bold)
        and abs(other.y - line.y) < 4.5 * line.size
    ]
    if line.size >= 1.15 * body_size:
        return len(alike) < 4 and not (len(alike) > 1 and line.text.endswith("."))
    is_apart = index == 0 or not 0 <= line.y - lines[index - 1].y < 1.6 * line.size
    is_followed = index + 1 < len(lines) and not lines[index + 1].bold
    is_short = (
        len(line.text) < 80
        and not line.text.endswith((".", ","))
        and not (len(line.cells) > 1 and line.text[-1].isdigit())
    )
    return line.bold and line.size >= body_size and is_apart and is_followed and is_short


def _levels_by_size(sizes: set[float], outlined: dict[tuple[int, Line], int]) -> dict[float, int]:
    """A size has the level that the outline gives it, or the one under the next larger size."""
    votes: dict[float, Counter[int]] = defaultdict(Counter)
    for (_, line), level in outlined.items():
        votes[line.size][level] += 1
    levels = {}
    level = 0
    for size in sorted(sizes | set(votes), reverse=True):
        if size in votes:
            level = votes[size].most_common(1)[0][0]
        levels[size] = level if size in votes else level + 1
        level += not votes
    return levels


def _unnumbered(text: str) -> str:
    number = _SECTION_NUMBER.match(text)
    return text[number.end() :] if number else text


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
