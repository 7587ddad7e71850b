"""Storing a chat's messages without running the loop, each of them once."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from antahkarana.contracts.chat import ChatMessage
from antahkarana.contracts.memory import Form, Kind, Memory, Note, Origin, Query
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.values import repaired
from antahkarana.memory import lifecycle
from antahkarana.memory.rows import as_memory
from antahkarana.memory.service import MemoryService
from antahkarana.memory.speakers import is_assistant
from antahkarana.memory.write.drafts import Draft, embedded
from antahkarana.memory.write.resending import Standing, stored_as, tell_old_from_new
from antahkarana.memory.write.sifting import echoed_memory, sift
from antahkarana.models.db.base import clock
from antahkarana.models.memory import search_index
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.masking.chat import storable_chat
from antahkarana.reading.reader import read
from antahkarana.reading.words import PASSAGE
from antahkarana.utils.visible import visible_text


def add_messages(
    memory: MemoryService, messages: Sequence[ChatMessage], realm: str, session: str | None
) -> list[Memory]:
    """Store in order what the loop would keep. Returns only the memories that are new."""
    drafts = [_as_draft(message, realm, session) for message in messages if message.text]
    with memory.begin() as (db, policy):
        if not (drafts and policy.is_trusted(DEFAULT, DEFAULT)):
            return []
        standings = list(zip(drafts, tell_old_from_new(db, drafts), strict=True))
    forgotten = [draft.note.text for draft, standing in standings if standing is Standing.FORGOTTEN]
    stored = (
        _add(memory, draft, is_restated=standing is Standing.RESTATED)
        for draft, standing in standings
        if standing in (Standing.NEW, Standing.RESTATED) and not _echoes_any(draft, forgotten)
    )
    return [new for new in stored if new]


def _as_draft(message: ChatMessage, realm: str, session: str | None) -> Draft:
    by_assistant = message.role == "assistant"
    # Every rule tells an assistant's words by their speaker, so its name goes in the metadata.
    note = Note(
        text=visible_text(storable_chat(repaired(message.text), by_assistant=by_assistant)),
        realm=realm,
        kind=Kind.EPISODE,
        speaker=message.role if by_assistant else message.name or message.role,
        session=session,
        occurred_at=message.occurred_at,
        metadata={"name": message.name} if by_assistant and message.name else {},
    )
    return Draft(note, origin=Origin.RUN)


def _echoes_any(draft: Draft, texts: Sequence[str]) -> bool:
    echoes = (draft.reading.echoes(read(text)) for text in texts)
    return is_assistant(draft.note.speaker) and any(echoes)


def _add(memory: MemoryService, draft: Draft, *, is_restated: bool) -> Memory | None:
    note = draft.note
    by_assistant = is_assistant(note.speaker)
    [draft] = embedded(memory.encoder, [draft])
    sifted = sift(
        memory.encoder,
        draft.reading,
        draft.embeddings[0],
        in_session=note.session is not None,
        by_assistant=by_assistant,
    )
    if sifted.form is None or (draft.labels and draft.labels.says_no_more):
        return None
    note = note.model_copy(update={"pinned": sifted.pinned})
    draft = replace(draft, note=note, form=sifted.form).indexed()
    with memory.begin() as (db, policy):
        search_index.lock_partitions(
            db, [(note.realm, False)]
        )  # so that two equal calls see each other
        if known := stored_as(db, draft):
            if is_restated and sifted.form is not Form.FILLER:
                _restate(db, memory, known, draft, policy)
            return None
        if by_assistant and _is_echo(db, memory, draft):
            return None
        [row] = memory.store(db, [draft], policy)
        return as_memory(row, policy)


def _restate(
    db: Connection, memory: MemoryService, known: MemoryRow, draft: Draft, policy: Policy
) -> None:
    """Saying a thing again makes it the latest word on its subject."""
    known = memory.writer(db, [draft], policy).unfade(known, draft)
    now = clock(db)
    lifecycle.confirm(db, known, policy.trust(DEFAULT), stated_at=now, used_at=now)


def _is_echo(db: Connection, memory: MemoryService, draft: Draft) -> bool:
    note = draft.note
    if len(note.text) > PASSAGE:
        return False
    partitions = search_index.readable(db, note.realm)
    query = Query(query=note.text, realm=note.realm, limit=3)
    result = memory.search(db, query, draft.embeddings[0], partitions, clock(db))
    return echoed_memory(db, draft.reading, result.hits) is not None
