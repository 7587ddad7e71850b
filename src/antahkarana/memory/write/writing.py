"""Storing a memory, so that it can be recalled as soon as the transaction commits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from antahkarana.contracts.memory import Form, Kind, Note, Origin, Visibility
from antahkarana.contracts.policy import Policy
from antahkarana.memory import lifecycle
from antahkarana.memory.belief import Belief
from antahkarana.memory.speakers import is_assistant, is_person, person_of
from antahkarana.memory.time.dating import events_of
from antahkarana.memory.write import linking
from antahkarana.memory.write.drafts import Draft, draft_of
from antahkarana.memory.write.traits import traits
from antahkarana.models.db.base import Values
from antahkarana.models.memory import events, memories, memory_keys, search, search_index, sentences
from antahkarana.models.memory.memories import MemoryRow, PendingJob
from antahkarana.models.memory.search_index import NewPassage, PartitionKey
from antahkarana.policy.rulebook import NO_POLICY
from antahkarana.reading import reader

SHORTENED_LENGTHS = range(401, 50_001)
"""The lengths of text that get a short form. That of a longer one would not be short."""
_COLUMNS = {column.name: getattr(MemoryRow, column.key) for column in MemoryRow.__table__.c}


def audience(note: Note) -> list[PartitionKey]:
    """The partitions in which a memory is indexed."""
    if note.kind is Kind.DOCUMENT:
        return [(note.realm, True)]
    if note.visibility is Visibility.GLOBAL:
        return [(search_index.GLOBAL, False)]
    return [(realm, False) for realm in dict.fromkeys((note.realm, *note.shared_with))]


class Writer:
    """Locks the partitions of some drafts until the transaction ends."""

    def __init__(
        self,
        db: Connection,
        drafts: Sequence[Draft],
        policy: Policy,
        now: datetime | None = None,
    ) -> None:
        self._db = db
        self._policy = policy
        keys = [key for draft in drafts for key in audience(draft.note)]
        keys += [(draft.note.realm, draft.is_piece) for draft in drafts]
        self._partitions, locked_at, self.model = search_index.lock_partitions(db, keys)
        self._now = now or locked_at
        self._size = Counter(
            {key: partition.passages for key, partition in self._partitions.items()}
        )

    def write_all(self, drafts: Sequence[Draft]) -> list[MemoryRow]:
        seen = set(memories.stored_writes(self._db, [draft.identity for draft in drafts]))
        rows = []
        for draft in drafts:
            rows.append(self._write(draft, is_new=draft.identity not in seen))
            seen.add(draft.identity)
        return rows

    def _write(self, draft: Draft, *, is_new: bool) -> MemoryRow:
        if (known := self._confirm_existing(draft, is_new=is_new)) is None:
            return self.add(draft)
        if draft.note.pinned and not known.pinned:
            return lifecycle.pin(self._db, known, self._now)
        return known

    def _confirm_existing(self, draft: Draft, *, is_new: bool) -> MemoryRow | None:
        """The memory that the draft only repeats, confirmed if this states it anew."""
        note = draft.note
        dated = bool(note.occurred_at)
        echo = is_assistant(note.speaker)
        known = None if is_new else memories.from_same_write(self._db, *draft.identity, dated=dated)
        if known is None:
            return self._echoed(draft) if echo and not dated else None
        if note.key and known.superseded_at == known.occurred_at:  # it was superseded as it began
            return None
        known = self.unfade(known, draft)
        if dated or echo:
            return known
        trust = self._policy.trust(note.source.provenance)
        return lifecycle.confirm(self._db, known, trust, stated_at=self._now, used_at=self._now)

    def _echoed(self, draft: Draft) -> MemoryRow | None:
        """The memory that an assistant only says again. A note that brings more than its words,
        such as a key or a tag, is no echo."""
        note = draft.note
        if note.key or note.tags or note.metadata or note.visibility is not Visibility.PRIVATE:
            return None
        if draft.form is Form.FILLER:  # each session needs its own, beside the reply to it
            return None
        same = memories.with_wording(self._db, note.realm, draft.wording, note.session)
        return next((memory for memory in same if not (memory.faded_at or memory.expires_at)), None)

    def unfade(self, memory: MemoryRow, draft: Draft) -> MemoryRow:
        """Put a faded memory back in the index, with the vectors of a draft of the same words."""
        if not memory.faded_at:
            return memory
        memory = lifecycle.refresh(self._db, memory, self._now, {MemoryRow.faded_at: None})
        self.index(
            memory,
            replace(draft_of(memory), embeddings=draft.embeddings, labels=draft.labels),
            link=False,
        )
        return memory

    def add(self, draft: Draft) -> MemoryRow:
        note = draft.note
        occurred_at = note.occurred_at or self._now
        values = {
            **_columns(note.model_dump(mode="json")),
            **Belief().observe(self._policy.trust(note.source.provenance)).as_values(),
            MemoryRow.origin: draft.origin,
            MemoryRow.form: draft.form,
            MemoryRow.lasting: draft.lasting,
            MemoryRow.occurred_at: occurred_at,
            MemoryRow.expires_at: note.expires_at,
            MemoryRow.stated_at: occurred_at,
            # A key's future value begins to decay on its date.
            MemoryRow.used_at: max(self._now, occurred_at) if note.key else self._now,
            **_columns(dict(draft.kept or ())),
            MemoryRow.pending_jobs: pending_jobs(draft),
            MemoryRow.provenance: note.source.provenance,
            **text_columns(draft),
            MemoryRow.digest: draft.digest,
        }
        if not values.get(MemoryRow.superseded_at):
            values[MemoryRow.superseded_at] = self._supersede(note, occurred_at)
        memory = memories.add(self._db, values)
        if not memory.faded_at:
            self.index(memory, draft, link=draft.kept is None)  # an export brings its own edges
        return memory

    def _supersede(self, note: Note, occurred_at: datetime) -> datetime | None:
        """End the key's earlier memory. Returns when this one ends, if a later one is known."""
        if note.key is None:
            return None
        lifecycle.supersede_key(self._db, note.realm, note.key, occurred_at, self._now)
        return memory_keys.successor_time(self._db, note.realm, note.key, occurred_at)

    def index(self, memory: MemoryRow, draft: Draft, *, link: bool = True) -> None:
        usable = {
            part: embedding
            for part, embedding in enumerate(draft.embeddings)
            if embedding and embedding.model == self.model
        }
        passages = [
            NewPassage(part, *span, usable[part].half, usable[part].tokens)
            if part in usable
            else NewPassage(part, *span, None, None)
            for part, span in enumerate(draft.index.passages)
        ]
        current = not lifecycle.is_superseded(memory, self._now)
        keys = audience(draft.note)
        for key in keys:
            partition = self._partitions[key]
            search_index.add(
                self._db,
                partition.id,
                memory,
                passages,
                draft.index.postings,
                current=current,
                in_graph=self._size[key] >= search.EXACT,
            )
            self._size[key] += len(passages)
        if draft.is_piece:
            return
        is_same_model = all(each is None or each.model == self.model for each in draft.embeddings)
        store_sentences(self._db, memory, draft if is_same_model else draft_of(memory), current)
        if link:
            partition = self._partitions[keys[0]]
            linking.link(self._db, memory, draft, partition, usable.get(0))


def store_sentences(db: Connection, memory: MemoryRow, draft: Draft, current: bool) -> None:
    """Store a draft's events and labelled sentences. Without labels, the embedding cycle will."""
    if is_person(memory.speaker):
        events.add(db, memory, events_of(draft.reading, draft.dates))
    if draft.labels is not None:
        sentences.add(
            db, memory, person_of(memory.speaker), draft.labels.sentences, current=current
        )
    elif draft.candidates or memory.kind == Kind.INSTRUCTION:
        memories.change(db, memory.id, {MemoryRow.reader: memories.UNREAD})


def text_columns(draft: Draft) -> Values:
    """Return a memory's text, and the columns that are read from it."""
    text = draft.note.text
    offset = draft.said_at.utcoffset() or timedelta()
    return {
        MemoryRow.text: text,
        MemoryRow.wording: draft.wording,
        MemoryRow.traits: traits(text),
        MemoryRow.outline: draft.outline,
        MemoryRow.reader: reader.VERSION,
        MemoryRow.labelled: draft.is_piece,
        MemoryRow.utc_offset: offset // timedelta(minutes=1) if draft.has_day else None,
        MemoryRow.names: [] if draft.is_piece else linking.name_ids(text),
    }


def rewrite(db: Connection, memory: MemoryRow, text: str) -> None:
    """Replace a memory's text, and keep no version. The embedding cycle makes its new vectors."""
    draft = draft_of(memory, text)
    writer = Writer(db, [draft], NO_POLICY)
    search_index.clear(db, [memory.position])
    # Its digest changes too, in case another memory is left with the same text.
    changes: Values = {MemoryRow.short_form: None, MemoryRow.digest: memory.id.bytes}
    memory = memories.change(db, memory.id, {**text_columns(draft), **changes})
    if not memory.faded_at:
        writer.index(memory, draft, link=False)


def pending_jobs(draft: Draft) -> int:
    """What the cycles have to do with a new memory."""
    note = draft.note
    due = {
        PendingJob.MERGE | PendingJob.THEME: True,
        PendingJob.PATTERN: draft.origin is Origin.RUN and not is_assistant(note.speaker),
        PendingJob.CONSOLIDATE: note.kind is Kind.EPISODE,
        PendingJob.COMPRESS: len(note.text) in SHORTENED_LENGTHS and note.kind is not Kind.SYMBOL,
    }
    return sum(job for job, is_due in due.items() if is_due and not draft.is_piece)


def _columns(fields: dict[str, Any]) -> Values:
    """Those of a public value's fields that are columns of a memory."""
    return {_COLUMNS[name]: value for name, value in fields.items() if name in _COLUMNS}
