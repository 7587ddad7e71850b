"""What every format is read into."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from antahkarana.contracts.memory import Note

if TYPE_CHECKING:
    from antahkarana.importing.sources import Source

MAX_ROW = 16_000_000
"""In characters: room for the longest text, even with all of it escaped."""


class Skip(StrEnum):
    """Why a row is left out on purpose. Each value follows a count in the report."""

    NO_TEXT = "with no text, such as tool calls"
    HIDDEN = "hidden"
    OTHER_BRANCH = "on other branches"
    SYSTEM = "system lines"
    TOOL = "results of tools"
    SUMMARY = "summaries"
    SUBAGENT = "from subagents"
    MEDIA = "attachments"
    DELETED = "deleted"
    FORGOTTEN = "forgotten since they were stored"
    NO_MEMORY = "records of an export that are no memories"
    OTHER_SHEET = "on sheets that are hidden or have no text column"


class DocumentFile(NamedTuple):
    source: "Source"
    suffix: Literal[".md", ".txt"] | None
    """For notes, whether they read as Markdown or as plain text, whatever the file is named."""


@dataclass(frozen=True)
class Row:
    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None
    item: int | None = None
    """Its place in a JSON list, where one line can hold many rows."""
    conversation: int = 0
    file: str = ""
    """Its file in a folder or zip, and its sheet in a workbook."""
    skip: Skip | None = None
    source_id: str | None = None
    """Its id in the product that exported it, which a new title or name doesn't change."""
    document: DocumentFile | None = None
    triplet: tuple[str, str, str] | None = None
    may_repeat: bool = False
    """Whether an equal row with the same time is a memory of its own."""
    any_session: bool = False
    """Whether its time and speaker identify it, since another export may name another session."""

    @property
    def place(self) -> str:
        parts = (self.file, f"line {self.line}", self.item and f"item {self.item}")
        return ", ".join(part for part in parts if part)


@lru_cache(maxsize=256)
def normalize(name: str) -> str:
    """Remove case, spacing, punctuation and accents from a column name or a keyword."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name)).casefold()


ARGUMENTS = {normalize(name): name for name in Note.model_fields}
"""The arguments of `remember`, keyed by their normalized names."""
