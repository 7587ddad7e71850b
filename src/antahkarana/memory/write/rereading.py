"""Reading stored memories again: those that older rules read, or that waited for the embedder."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from antahkarana.contracts.errors import EmbedderDown
from antahkarana.memory import lifecycle
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.person import labelling
from antahkarana.memory.write.drafts import Draft, draft_of
from antahkarana.memory.write.writing import store_sentences, text_columns
from antahkarana.models.db.base import clock
from antahkarana.models.memory import events, memories, search_index, sentences
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading import reader

IS_READ_BY_OLD_RULES = (MemoryRow.reader < reader.VERSION) & ~memories.IS_PIECE


def read_again(encoder: Encoder, rows: Sequence[MemoryRow]) -> dict[str, Draft]:
    """Return each memory's draft, by id. Call it in no transaction. It may raise `EmbedderDown`."""
    drafts = {str(row.id): draft_of(row) for row in rows}
    indexed = [str(row.id) for row in rows if not row.faded_at]
    texts = [each.text for name in indexed for each in drafts[name].candidates]
    made = dict(zip(texts, encoder.embed_or_none(texts), strict=True))
    for name in indexed:
        draft = drafts[name]
        if (labels := labelling.label(encoder, draft.note, draft.candidates, made)) is None:
            raise EmbedderDown("The embedder is down, so the memories are read later.")
        drafts[name] = replace(draft, labels=labels)
    return drafts


def store_readings(db: Connection, encoder: Encoder, drafts: dict[str, Draft]) -> int:
    """Store what `read_again` found, for the memories that haven't changed since. Say how many."""
    search_index.lock_existing(db, [draft.note.realm for draft in drafts.values()])
    if encoder.has_been_replaced(db):
        return 0
    due = {
        name: row
        for name, row in memories.by_id(db, list(drafts)).items()
        if row.reader < reader.VERSION and row.text == drafts[name].note.text
    }
    sentences.clear(db, [row.position for row in due.values()])
    events.clear(db, [row.position for row in due.values()])
    now = clock(db)
    for name, row in due.items():
        columns = dict(text_columns(drafts[name]))
        del columns[MemoryRow.wording]  # it identifies the write that stored it
        memories.change(db, row.id, columns)
        if not row.faded_at:
            store_sentences(db, row, drafts[name], not lifecycle.is_superseded(row, now))
    return len(due)
