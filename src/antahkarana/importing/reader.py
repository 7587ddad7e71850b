"""A file's memories. It is read twice, so that what is ambiguous stops it before it has begun."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, groupby, islice
from pathlib import Path
from typing import BinaryIO

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.files import opened
from antahkarana.contracts.memory import Note
from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import STATE, ImportOptions, Kept, Problem
from antahkarana.contracts.values import given, parse
from antahkarana.importing.fields import Fields, is_message
from antahkarana.importing.formats import read_rows
from antahkarana.importing.rows import Row, bare
from antahkarana.importing.text import as_text
from antahkarana.importing.times import Dates


@dataclass(frozen=True)
class Entry:
    number: int
    note: Note
    kept: Kept | None


@dataclass(frozen=True)
class Wordless:
    """A chat message with no text, such as a tool call. It is no mistake."""


class Reader:
    format: str
    total: int

    def __init__(self, file: BinaryIO, suffix: str, options: ImportOptions) -> None:
        self._file, self._suffix, self._options = file, suffix, options
        self._fields, self._dates = Fields(options.columns), Dates(options.dates)
        self.total = 0
        for row in self._rows():
            self.total += 1
            self._dates.note(self._fields.sort(row.fields).get("occurred_at"), row.place)
        self._dates.settle()

    def __iter__(self) -> Iterator[Entry | Problem | Wordless]:
        for number, (row, session) in enumerate(self._in_sessions()):
            try:
                yield self._entry(number, row, session)
            except InvalidInput as error:
                yield Problem(line=row.line, item=row.item, message=f"{row.place}: {error}")

    def _rows(self) -> Iterator[Row]:
        with as_text(self._file, self._options.encoding) as text:
            self.format, rows = read_rows(text, self._suffix, self._fields.text_names)
            yield from rows

    def _in_sessions(self) -> Iterator[tuple[Row, str]]:
        """A conversation with no session is named by how it opens, which stays as it grows."""
        for _, rows in groupby(self._rows(), lambda row: row.conversation):
            first = list(islice(rows, 3))
            said = [bare(str(self._fields.sort(row.fields).get("text"))[:500]) for row in first]
            session = f"chat-{digest(said).hex()[:10]}"
            yield from ((row, session) for row in chain(first, rows))

    def _entry(self, number: int, row: Row, session: str) -> Entry | Wordless:
        if row.problem:
            raise InvalidInput(f"{row.problem}.")
        fields, kept = self._fields.sort(row.fields), None
        if is_message(row.fields):
            if "text" not in fields:
                return Wordless()
            fields.setdefault("session", session)
        if "text" not in fields:
            raise InvalidInput("it has no text. If that has another name, pass --column text=NAME.")
        if "occurred_at" in fields:
            fields["occurred_at"] = self._dates.read(fields["occurred_at"])
        note = parse(Note, fields | given(realm=self._options.realm))
        if isinstance(state := row.fields.get(STATE), dict):
            kept = parse(Kept, state | {"id": row.fields.get("id")}, STATE)
            if note.realm != fields.get("realm"):
                note, kept = kept.moved(note)
        return Entry(number, note, kept)


@contextmanager
def reading(source: Path | BinaryIO, options: ImportOptions) -> Iterator[Reader]:
    with ExitStack() as stack:
        file = stack.enter_context(opened(source)) if isinstance(source, Path) else source
        if not file.seekable():  # a pipe can't be read twice
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        yield Reader(file, source.suffix.lower() if isinstance(source, Path) else "", options)
