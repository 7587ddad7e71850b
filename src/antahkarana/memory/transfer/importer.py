"""Stores a file's memories. Importing what is there already changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Note
from antahkarana.contracts.transfer import (
    ExportState,
    ImportOptions,
    ImportReport,
    PreviewRow,
    Problem,
)
from antahkarana.importing.reader import Entry, reading
from antahkarana.importing.rows import DocumentFile, Skip
from antahkarana.memory.documents.importing import import_document, is_revised_here, restore_piece
from antahkarana.memory.documents.revising import Change
from antahkarana.memory.graph import add_triplet
from antahkarana.memory.service import MemoryService
from antahkarana.memory.speakers import USERS, is_assistant, user_named, with_role
from antahkarana.memory.write.drafts import Draft, batches, embedded, redacted
from antahkarana.models.memory import editing, links, memories, tombstones, triplets
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.triplets import TripletRow
from antahkarana.reading.masking.chat import storable_chat, storable_metadata
from antahkarana.reading.reader import caching_reader
from antahkarana.utils.plugins import redact_json

BATCH = 128
MAX_PROBLEMS = 1_000
MAX_NAMED = 20
PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 200


def import_file(
    memory: MemoryService,
    source: Path | BinaryIO,
    options: ImportOptions,
    *,
    dry_run: bool,
    progress: Callable[[int, int], object] | None,
) -> ImportReport:
    tally = _Tally(partial(import_document, memory, dry_run=dry_run))
    with reading(source, options) as reader:

        def show_progress() -> None:
            if progress:
                progress(tally.counts["rows"], reader.total)

        drafts = tally.drafts(reader, show_progress)
        for added in _store_batches(memory, batches(drafts, BATCH), tally, dry_run):
            tally.counts["added"] += added
            show_progress()
    counts = {name: tally.counts[name] for name in ("added", "bad")}
    return ImportReport(
        format=reader.format,
        known=reader.total + tally.counts["pieces"] - sum(counts.values()) - tally.skipped.total(),
        wordless=tally.skipped[Skip.NO_TEXT],
        skipped=tally.skipped,
        skipped_files=reader.skipped_files,
        preview=tally.preview if dry_run else (),
        problems=tally.problems,
        realms=tally.realms,
        metadata_keys=tally.keys,
        dry_run=dry_run,
        **counts,
    )


class _Tally:
    def __init__(self, store_document: Callable[[DocumentFile, Note], Change]) -> None:
        self._store_document = store_document
        self.counts: Counter[str] = Counter()
        self.problems: list[Problem] = []
        self.realms: list[str] = []
        self.keys: list[str] = []
        self.skipped: Counter[str] = Counter()
        self.preview: list[PreviewRow] = []

    def drafts(
        self, rows: Iterable[Entry | Problem | Skip], on_document: Callable[[], None]
    ) -> Iterator[Draft]:
        """Yield the rows that are memories. A document is stored as it comes."""
        read = caching_reader()
        for row in rows:
            self.counts["rows"] += 1
            if isinstance(row, Entry):
                row = _with_role(row)
                known_as = row.known_as and _without_secrets(replace(row, note=row.known_as)).note
                row = _without_secrets(row)
                self.realms = list(dict.fromkeys([*self.realms, row.note.realm]))[:MAX_NAMED]
                self.keys = list(dict.fromkeys([*self.keys, *row.note.metadata]))[:MAX_NAMED]
                if row.document:
                    self._add_document(row.document, row.note)
                    on_document()
                    continue
                if len(self.preview) < PREVIEW_ROWS:
                    self.preview.append(_preview(row.note))
                yield Draft(
                    row.note,
                    lasting=row.is_chat,
                    kept=row.kept,
                    repeat=row.repeat,
                    source_id=row.source_id,
                    known_as=known_as,
                    triplet=row.triplet,
                    has_day=bool(row.note.occurred_at) and (not row.kept or row.kept.has_day),
                    read=read,
                )
            elif isinstance(row, Skip):
                self.skipped[row.value] += 1
            else:
                self._add_problem(row)

    def _add_document(self, file: DocumentFile, shared: Note) -> None:
        try:
            change = self._store_document(file, shared)
        except InvalidInput as error:
            if not file.source.bundle:
                raise
            message = f"{file.source.name}: {error}"
            return self._add_problem(Problem(line=1, item=None, message=message))
        self.counts["added"] += len(change.added)
        self.counts["pieces"] += len(change.added) + change.kept + change.forgotten - 1
        self.skipped += Counter({Skip.FORGOTTEN.value: change.forgotten})
        self.preview += map(_preview, change.added[: PREVIEW_ROWS - len(self.preview)])
        return None

    def _add_problem(self, problem: Problem) -> None:
        self.counts["bad"] += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)


def _with_role(entry: Entry) -> Entry:
    """Let a message's role, and not its name, decide whether it is an assistant's."""
    note = entry.note
    if entry.kept or entry.document or not (note.speaker and "role" in note.metadata):
        return entry
    if str(note.metadata["role"]).lower() in USERS:
        said = note.model_copy(update={"speaker": user_named(note.speaker, "")})
    else:
        said = with_role(note)
    return replace(entry, note=said, known_as=entry.known_as or note)


def _without_secrets(entry: Entry) -> Entry:
    """Treat a chat's message as the loop does, and any other row as `remember` does."""
    note = entry.note
    if not (entry.is_chat or ((note.speaker or "role" in note.metadata) and not entry.kept)):
        return replace(
            entry,
            note=redacted(note),
            triplet=redact_json(entry.triplet),
            kept=_redacted_state(entry.kept),
        )
    text = storable_chat(note.text, by_assistant=is_assistant(note.speaker))
    metadata = storable_metadata(note.metadata)
    if (text, metadata) == (note.text, note.metadata):
        return entry
    return replace(entry, note=note.model_copy(update={"text": text, "metadata": metadata}))


def _redacted_state(kept: ExportState | None) -> ExportState | None:
    words = kept and {"short_form": kept.short_form, "triplet": kept.triplet}
    return kept and kept.model_copy(update=redact_json(words))


def _preview(note: Note) -> PreviewRow:
    return PreviewRow(
        text=note.text[:PREVIEW_CHARACTERS],
        speaker=note.speaker,
        occurred_at=note.occurred_at,
        session=note.session,
    )


def _store_batches(
    memory: MemoryService, batches: Iterable[list[Draft]], tally: _Tally, dry_run: bool
) -> Iterator[int]:
    """How many each batch adds. One is embedded while the one before it is written."""
    with ThreadPoolExecutor(1) as thread:
        writing: Future[int] = thread.submit(int)
        for batch in batches:
            with memory.database.begin() as db:
                unknown = _unknown(db, batch)
                new = _unforgotten(db, unknown)
            tally.skipped += Counter({Skip.FORGOTTEN.value: len(unknown) - len(new)})
            if dry_run or not new:
                yield len(new)
                continue
            drafts = embedded(memory.encoder, new)
            yield writing.result()
            writing = thread.submit(_store, memory, drafts)
        yield writing.result()


def _store(memory: MemoryService, drafts: Sequence[Draft]) -> int:
    """Store what is still unknown, now that the partitions are locked. Returns how many that is."""
    with memory.begin() as (db, policy):
        writer = memory.writer(db, drafts, policy)
        new = _unforgotten(db, _unknown(db, drafts))
        for draft in new:
            row = writer.add(draft)
            if draft.kept:
                _restore_links(db, row, draft.kept)
            if draft.triplet:
                add_triplet(db, TripletRow(row.position, row.realm, *draft.triplet))
    return len(new)


def _unknown(db: Connection, drafts: Sequence[Draft]) -> list[Draft]:
    """The drafts that aren't stored, each once."""
    by_id = memories.by_id(db, [draft.kept.id for draft in drafts if draft.kept])
    ids = set(by_id)
    drafts = [
        _unless_edited(db, draft, by_id)
        for draft in drafts
        if not (draft.is_piece and is_revised_here(db, draft.note))
    ]
    stored = memories.stored_writes(db, [draft.identity for draft in drafts])
    ever = set(stored)
    current = {identity for identity, is_current in stored.items() if is_current}
    new = []
    for draft in drafts:
        same = draft.identity
        kept = draft.kept
        is_history = kept and kept.superseded_at  # which may have the same words as the present
        if kept and (str(kept.id) in ids or (not is_history and same in current)):
            continue
        if kept or same not in ever:
            new.append(draft)
            ids.update([str(kept.id)] if kept else [])
            ever.add(same)
            current.update([] if is_history else [same])
    return new


def _unforgotten(db: Connection, drafts: Sequence[Draft]) -> list[Draft]:
    """Leave out the words that a realm has forgotten, unless they are dated later."""
    if not drafts:
        return []
    forgotten = defaultdict(list)
    realms = list({draft.note.realm for draft in drafts})
    for tombstone in tombstones.find(db, realms, [draft.wording for draft in drafts]):
        forgotten[tombstone.realm, tombstone.wording].append(tombstone)
    return [
        draft
        for draft in drafts
        if not any(row.covers(draft.note.occurred_at) for row in forgotten[draft.identity[:2]])
    ]


def _unless_edited(db: Connection, draft: Draft, by_id: dict[str, MemoryRow]) -> Draft:
    """An exported row is a new memory if it has a text that the stored one never had."""
    if not (stored := draft.kept and by_id.get(str(draft.kept.id))):
        return draft
    versions = editing.versions_of(db, stored) if stored.revised_at else []
    is_known = any(row.wording == draft.wording for row in (stored, *versions))
    return draft if is_known else replace(draft, kept=None)


def _restore_links(db: Connection, memory: MemoryRow, kept: ExportState) -> None:
    others = memories.by_id(db, [edge.other for edge in kept.edges])
    ends = defaultdict(list)
    for edge in kept.edges:
        if (other := others.get(str(edge.other))) and other.realm == memory.realm:
            source, target = (memory, other) if edge.outgoing else (other, memory)
            ends[edge.kind].append((source.position, target.position, edge.weight))
    for kind, edges in ends.items():
        links.add(db, kind, edges)
    if kept.piece:
        restore_piece(db, memory, kept.piece)
    if kept.triplet:
        triplets.add(db, TripletRow(memory.position, memory.realm, *kept.triplet))
