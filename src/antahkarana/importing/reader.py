"""Reads a file's memories in two passes, so that ambiguity is refused before any is stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, BinaryIO

from antahkarana.contracts.documents import Place
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import NOT_A_DOCUMENT, Kind, Note
from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import STATE, TABLE, ExportState, Format, ImportOptions, Problem
from antahkarana.contracts.values import said_in_utc
from antahkarana.importing.archives import open_sources
from antahkarana.importing.detection import choose_readers
from antahkarana.importing.fields import Fields, is_message
from antahkarana.importing.repeats import Repeats
from antahkarana.importing.roles import Roles, with_name, without_prompt
from antahkarana.importing.rows import DocumentFile, Row, Skip, normalize
from antahkarana.importing.sources import FormatReader, Source
from antahkarana.importing.survey import Survey
from antahkarana.importing.times import Dates
from antahkarana.utils.parsing import drop_none, parse

_OWN_FORMATS = (Format.TABLE, Format.XLSX, Format.JSON, Format.NOTES)
"""Those whose rows may give their own `kind`."""
_MESSAGE_BODY_KEYS = {"content", "toolcalls", "functioncall"}


@dataclass(frozen=True)
class Entry:
    note: Note
    kept: ExportState | None
    repeat: int
    """Counts earlier identical rows with no date, so that a second "Yes" in a chat is stored."""
    source_id: str | None = None
    document: DocumentFile | None = None
    triplet: tuple[str, str, str] | None = None
    """These three are the row's own."""
    is_chat: bool = False
    """It is a message, and so an episode, though the file gives it no `kind`."""
    known_as: Note | None = None
    """The note before its name and role were told apart. That identifies it, as it did in earlier
    releases, so that a file which they imported is not doubled."""


@dataclass(frozen=True)
class _File:
    source: Source
    reader: FormatReader
    dates: Dates
    survey: Survey = field(default_factory=Survey)
    roles: Roles = field(default_factory=Roles)

    def rows(self) -> Iterator[Row]:
        name = self.source.name
        for row in self.reader.read(self.source):
            yield replace(row, file=", ".join(filter(None, (name, row.file)))) if name else row


class Reader:
    def __init__(self, sources: Sequence[Source], options: ImportOptions) -> None:
        self._options = options
        self._fields = Fields(options.columns)
        readers, self.skipped_files = choose_readers(sources, self._fields.text_names)
        self._files = [_File(source, reader, Dates(options.dates)) for source, reader in readers]
        rows: Counter[Format] = Counter({self._files[0].reader.format: 0})
        unseen = {normalize(column): column for column in options.columns.values()}
        for file in self._files:
            with file.source.named_in_errors():
                rows[file.reader.format] += self._survey(file, unseen)
        for column in unseen.values():
            raise InvalidInput(f"--column names {column!r}, and no row has a value under that.")
        self.format = rows.most_common(1)[0][0]
        self.total = rows.total()

    def __iter__(self) -> Iterator[Entry | Problem | Skip]:
        for file in self._files:
            repeats = Repeats()
            for row, session in self._in_sessions(file):
                try:
                    yield row.skip or self._entry(row, session, file, repeats)
                except InvalidInput as error:
                    yield Problem(line=row.line, item=row.item, message=f"{row.place}: {error}")

    def _survey(self, file: _File, unseen: dict[str, str]) -> int:
        """The first pass: count the rows, settle the dates' order, and tick off chosen columns."""
        total = 0
        for row in file.rows():
            total += 1
            arguments = self._fields.to_arguments(row.fields)
            file.dates.observe(arguments.get("occurred_at"), row.place)
            file.survey.observe(row, arguments)
            file.roles.observe(row.fields)
            for name in row.fields:
                unseen.pop(normalize(name), None)
        file.dates.check_order()
        file.survey.check_realms(self._options)
        return total

    def _in_sessions(self, file: _File) -> Iterator[tuple[Row, str]]:
        """Name a session after a conversation's first messages, which later ones don't change."""
        openings = Repeats()
        for _, rows in groupby(file.rows(), lambda row: row.conversation):
            first = list(islice(rows, 10))
            turns = (self._fields.to_arguments(row.fields) for row in first)
            texts = [
                str(turn.get("text"))[:500] for turn in turns if turn.get("speaker") != "system"
            ]
            opening = [normalize(text) for text in texts[:2]]
            session = f"chat-{digest([opening, openings.count(opening)]).hex()[:10]}"
            yield from ((row, session) for row in chain(first, rows))

    def _entry(self, row: Row, session: str, file: _File, repeats: Repeats) -> Entry | Skip:
        dates = file.dates
        if row.problem:
            raise InvalidInput(f"{row.problem}.")
        if TABLE in row.fields:
            return Skip.NO_MEMORY
        is_foreign = file.reader.format in _OWN_FORMATS and not (
            STATE in row.fields or row.document
        )
        is_turn = is_message(row.fields)
        if is_foreign and (reason := file.roles.reason_to_skip(row.fields, is_message=is_turn)):
            return reason
        has_keys = file.survey.has_keys or file.reader.format is Format.JSON
        fields = self._fields.to_arguments(row.fields, has_keys=has_keys)
        kept = None
        if is_turn:
            if "text" not in fields and {*map(normalize, row.fields)} & _MESSAGE_BODY_KEYS:
                return Skip.NO_TEXT
            fields.setdefault("session", session)
        if "text" not in fields:
            raise InvalidInput("it has no text. If that has another name, pass --column text=NAME.")
        if file.survey.names_realms and not (self._options.realm or fields.get("realm")):
            raise InvalidInput("it has no realm, as other rows do. Fill it in, or pass --realm.")
        note = self._note(fields, dates)
        if isinstance(state := row.fields.get(STATE), dict):
            kept = parse(ExportState, state | {"id": row.fields.get("id")}, STATE)
            if note.realm != fields.get("realm"):
                note, kept = kept.moved(note)
        if kept and kept.piece:
            parse(Place, Place.of(note.metadata)._asdict(), "metadata")
        may_repeat = row.may_repeat or ((note.key or is_turn) and not note.occurred_at)
        repeat = repeats.count(note.model_dump(mode="json")) if may_repeat else 0
        if note.kind is Kind.DOCUMENT and not (row.document or (kept and kept.piece)):
            raise InvalidInput(NOT_A_DOCUMENT)
        source_id = row.source_id
        if row.any_session:
            source_id = digest(
                said_in_utc(note).model_dump(mode="json", include={"occurred_at", "speaker"})
            ).hex()
        is_chat = (
            note.kind is Kind.EPISODE
            and not kept
            and (file.reader.format not in _OWN_FORMATS or "kind" not in map(normalize, row.fields))
        )
        entry = Entry(note, kept, repeat, source_id, row.document, row.triplet, is_chat)
        if not (is_foreign and is_turn):
            return entry
        said = without_prompt(note) if file.reader.format is Format.JSON else note
        said = with_name(said, row.fields)
        return entry if said is note else replace(entry, note=said, known_as=note)

    def _note(self, fields: dict[str, Any], dates: Dates) -> Note:
        if "occurred_at" in fields:
            fields = fields | {"occurred_at": dates.read(fields["occurred_at"])}
        return parse(Note, fields | drop_none(realm=self._options.realm))


@contextmanager
def reading(given: Path | BinaryIO, options: ImportOptions) -> Iterator[Reader]:
    with open_sources(given, options) as sources:
        yield Reader(sources, options)
