"""Reading and changing one memory, and forgetting all that match a filter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import Conflict, InvalidInput
from antahkarana.contracts.memory import Changes, Form, Kind, Memory, Query, Triplet
from antahkarana.contracts.policy import Policy
from antahkarana.memory import forgetting, lifecycle
from antahkarana.memory.belief import Belief
from antahkarana.memory.rows import as_memory, load_memory
from antahkarana.memory.service import MemoryService
from antahkarana.memory.write.drafts import Draft, draft_of, embedded
from antahkarana.memory.write.writing import pending_jobs, text_columns
from antahkarana.models.db.base import clock
from antahkarana.models.memory import editing, links, memories
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.words import labels, term_id
from antahkarana.utils.plugins import redact_json

FORGET_BATCH = 500


@dataclass(frozen=True)
class EditingService:
    memory: MemoryService

    def get(self, memory_id: UUID) -> Memory:
        with self.memory.begin() as (db, policy):
            return as_memory(load_memory(db, memory_id), policy)

    def update(self, memory_id: UUID, changes: Changes, seen_revision: str | None = None) -> Memory:
        """Change a memory. `seen_revision` is its `revised_at` as the editor saw it, in ISO form or
        empty. If someone else has revised it since, this raises `Conflict`."""
        if changes == Changes():
            raise InvalidInput("There is nothing to change. Give text, tags, metadata or pinned.")
        words = {"text": changes.text, "metadata": changes.metadata}
        changes = changes.model_copy(update=redact_json(words))
        encoder = self.memory.encoder
        with self.memory.database.begin() as db:
            encoder.current_model(db)  # drops a model that another process has replaced
            memory = _unless_piece(load_memory(db, memory_id))
        draft = draft_of(memory, changes.text)
        if not _relative_phrases(draft) <= _relative_phrases(draft_of(memory)):
            draft = replace(draft, has_day=False)  # "tomorrow" may count from then or from now
        if changes.text or memory.faded_at:
            [draft] = embedded(encoder, [draft])
        with self.memory.begin() as (db, policy):
            writer = self.memory.writer(db, [draft], policy)
            memory = load_memory(db, memory_id)  # again, now that its partitions are locked
            now = clock(db)
            has_new_text = changes.text not in (None, memory.text)
            if (has_new_text or changes.pinned) and lifecycle.is_superseded(memory, now):
                raise Conflict("The memory is superseded. Update the current one: see `history`.")
            revision = memory.revised_at.astimezone(UTC).isoformat() if memory.revised_at else ""
            if has_new_text and seen_revision not in (None, revision):
                raise Conflict("Someone has changed this memory since you opened it.")
            if has_new_text:  # its old text becomes a version, whose vectors can wait
                memory = writer.unfade(memory, draft_of(memory))
            elif changes.pinned:
                memory = writer.unfade(memory, draft)
            indexed_tags: Sequence[str] = memory.tags
            if has_new_text:
                memory = _revise(db, memory, draft, policy, now)
                writer.index(memory, draft)
                indexed_tags = draft.note.tags
            memory = _retag(db, memory, indexed_tags, changes.tags)
            if changes.metadata is not None:
                memory = memories.change(db, memory.id, {MemoryRow.user_metadata: changes.metadata})
            if changes.pinned is not None and changes.pinned != memory.pinned:
                memory = lifecycle.pin(db, memory, now, changes.pinned)
            return as_memory(memory, policy)

    def restore(self, memory_id: UUID) -> Memory:
        """Bring back what has faded or was superseded.

        A version stays history, since its memory would otherwise have two texts in recall.
        """
        with self.memory.database.begin() as db:
            if revised := editing.revised_from(db, [memory_id]):
                raise Conflict(f"It is an earlier text of {revised[0].id}. Update that to go back.")
            memory = _unless_piece(load_memory(db, memory_id))
        draft = draft_of(memory)
        if memory.faded_at:
            [draft] = embedded(self.memory.encoder, [draft])
        with self.memory.begin() as (db, policy):
            writer = self.memory.writer(db, [draft], policy)
            memory = writer.unfade(load_memory(db, memory_id), draft)
            return as_memory(lifecycle.restore(db, memory, clock(db)), policy)

    def forget_where(self, query: Query) -> int:
        """Each batch commits alone, so after a stop the same call forgets the rest."""
        total = 0
        has_more = True
        while has_more:  # runs go first, so that none is left to write a memory afterwards
            with self.memory.database.begin() as db:
                has_more = forgetting.forget_some_runs(db, query)
        while True:
            with self.memory.database.begin() as db:
                if not (ids := editing.matching_ids(db, query, FORGET_BATCH)):
                    return total
                total += forgetting.forget(db, ids)
            self.memory.encoder.clear_cache()

    def any_match_is_shared(self, query: Query) -> bool:
        with self.memory.database.begin() as db:
            return editing.any_match_is_shared(db, query)


def _unless_piece(memory: MemoryRow) -> MemoryRow:
    if memory.kind == Kind.DOCUMENT:
        raise Conflict("It is a piece of a document. Put or import a new revision of that.")
    return memory


def _relative_phrases(draft: Draft) -> set[str]:
    return {draft.note.text[slice(*each.span)].lower() for each in draft.dates if each.is_relative}


def _revise(
    db: Connection, memory: MemoryRow, draft: Draft, policy: Policy, now: datetime
) -> MemoryRow:
    """Give a memory the draft's text, and drop all that was derived from the old one."""
    twin = memories.from_same_write(db, memory.realm, draft.wording, memory.digest, dated=False)
    if twin and twin.id != memory.id:
        raise Conflict(f"The memory {twin.id} already has this text. Forget one of the two.")
    if wisdom := editing.citing(db, memory):
        forgetting.delete(
            db, [each for each in links.with_derived(db, wisdom) if each != memory.id]
        )
    editing.add_version(db, memory, now)
    editing.remove_text_edges(db, memory)
    metadata = memory.user_metadata
    if editing.remove_triplet(db, memory):
        metadata = {key: item for key, item in metadata.items() if key not in Triplet.model_fields}
    changes = {
        **Belief().observe(policy.trust(memory.provenance)).as_values(),
        **text_columns(draft),
        MemoryRow.user_metadata: metadata,
        MemoryRow.lasting: True,
        MemoryRow.form: Form.STATEMENT,
        MemoryRow.short_form: None,
        MemoryRow.theme: None,
        MemoryRow.pending_jobs: pending_jobs(draft),
        MemoryRow.stated_at: max(now, memory.stated_at),
        MemoryRow.revised_at: now,
    }
    return lifecycle.refresh(db, memory, now, changes)


def _retag(
    db: Connection, memory: MemoryRow, indexed: Sequence[str], tags: Sequence[str] | None
) -> MemoryRow:
    """Store the tags, if any are given, and make the index agree with the memory."""
    if tags is not None:
        memory = memories.change(db, memory.id, {MemoryRow.tags: list(tags)})
    if list(indexed) != memory.tags:
        editing.replace_tag_terms(db, memory, _tag_terms(indexed), _tag_terms(memory.tags))
    return memory


def _tag_terms(tags: Sequence[str]) -> set[int]:
    return {term_id(label) for label in labels(" ".join(tags))}
