"""Remember, recall, context, feedback and forget, for every caller.

A method that takes a connection joins its caller's transaction. The others open their own.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache, Rules
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import (
    NOT_A_DOCUMENT,
    Context,
    Kind,
    Memory,
    Note,
    Query,
    Recalled,
)
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.tenants import first_part
from antahkarana.memory import forgetting, lifecycle
from antahkarana.memory.context import block
from antahkarana.memory.documents import citing
from antahkarana.memory.documents.citing import Cited
from antahkarana.memory.embedding.backlog import embed_waiting
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.interface import in_background
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.recall.hits import SearchResult, by_score
from antahkarana.memory.recall.query import as_spoken, parse_query
from antahkarana.memory.recall.ranking import search_memories
from antahkarana.memory.rows import RowLoader, as_memory, as_recalled, unranked, with_rows
from antahkarana.memory.speakers import with_role
from antahkarana.memory.write.drafts import Draft, batches, embedded_ahead, redacted
from antahkarana.memory.write.writing import Writer
from antahkarana.models.db import erasure
from antahkarana.models.db.database import Database
from antahkarana.models.memory import embedder, memories, memory_filters, search_index, uses
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.models.runs import snapshot
from antahkarana.reading.reader import caching_reader
from antahkarana.reading.words import opening

BATCH = 64
USED = 0.5
"""A memory this relevant counts as used, as does the best one."""


@dataclass(frozen=True, eq=False)
class MemoryService:
    database: Database
    encoder: Encoder
    policy_cache: PolicyCache

    @contextmanager
    def begin(self, *, durable: bool = True) -> Iterator[tuple[Connection, Policy]]:
        """A transaction, and the current policy."""
        with self.database.begin(durable=durable) as db:
            yield db, self.policy_cache.current(db).rulebook.policy

    def remember(self, notes: Iterable[Note]) -> list[Memory]:
        stored = []
        notes = list(map(redacted, map(with_role, notes)))
        if any(note.kind is Kind.DOCUMENT for note in notes):
            raise InvalidInput(NOT_A_DOCUMENT)
        read = caching_reader()
        waiting = batches((Draft(note, read=read) for note in notes), BATCH)
        for drafts in embedded_ahead(self.encoder, waiting):
            with self.begin() as (db, policy):
                stored += [as_memory(row, policy) for row in self.store(db, drafts, policy)]
        return stored

    def store(
        self, db: Connection, drafts: Sequence[Draft], policy: Policy, now: datetime | None = None
    ) -> list[MemoryRow]:
        """Store the drafts in order. One that is already there is confirmed, not stored again."""
        return self.writer(db, drafts, policy, now).write_all(drafts)

    def writer(
        self, db: Connection, drafts: Sequence[Draft], policy: Policy, now: datetime | None = None
    ) -> Writer:
        writer = Writer(db, drafts, policy, now)
        self.encoder.follow(writer.model)
        return writer

    def recall(self, query: Query, *, counts_as_use: bool = True) -> list[Recalled]:
        with self.database.begin() as db:
            realm, policy_id, tuning_id, tenant_id, _ = snapshot.current(db, query.realms)
            policy = self.policy_cache.at(db, policy_id, tuning_id).rulebook.policy
        if tenant_id:
            query = query.model_copy(
                update={"also_realms": (*query.also_realms, first_part(query.realm))}
            )
        self.encoder.follow(realm.model)
        if not (partitions := [*realm.partitions, *realm.document_partitions]):
            return []
        [embedding] = self.embed_queries([query.query], partitions)
        with self.database.begin(durable=False) as db:
            parsed = parse_query(
                query, embedding, partitions, query.now or query.as_of or datetime.now(UTC)
            )
            result = search_memories(db, parsed, partitions, query.limit, answering=False)
            if counts_as_use:
                self.record_use(db, query.realm, query.session, result)
            load = partial(memories.by_id, db)
            pairs = with_rows(load, result.hits, datetime.max.replace(tzinfo=UTC))
        return [
            as_recalled(row, hit, query.realm, policy, keywords_only=result.keywords_only)
            for row, hit in pairs
        ]

    def embed_queries(
        self, queries: Sequence[str], partitions: Sequence[PartitionRow]
    ) -> Sequence[Embedding | None]:
        """Embed texts to search these partitions by. Call it in no transaction."""
        texts = [self.text_to_embed(query, partitions) for query in queries]
        return self.encoder.embed_or_none(texts, query=True)

    def text_to_embed(self, query: str, partitions: Sequence[PartitionRow]) -> str:
        return as_spoken(opening(query), partitions)

    def search(
        self,
        db: Connection,
        query: Query,
        embedding: Embedding | None,
        partitions: Sequence[PartitionRow],
        now: datetime,
        count: int = 10,
        *,
        answering: bool = True,
        any_refuted: bool = False,
    ) -> SearchResult:
        """The best memories for a message. With `answering`, their chances of being its answer."""
        parsed = parse_query(query, embedding, partitions, now)
        return search_memories(
            db, parsed, partitions, count, answering=answering, any_refuted=any_refuted
        )

    def record_use(
        self, db: Connection, realm: str, session: str | None, result: SearchResult
    ) -> None:
        """Log the hits that count as used, so that they don't fade."""
        ranked = by_score([hit for hit in result.hits if hit.why])
        used = [hit.id for rank, hit in enumerate(ranked) if rank == 0 or hit.relevance >= USED]
        if used:
            uses.add(db, realm, session, used[:10])

    def context(
        self,
        load: RowLoader,
        selected: SearchResult,
        cited: Sequence[Cited],
        selected_at: datetime,
        realm: str,
        rules: Rules,
        sections: Mapping[str, Sequence[str]],
        today: date,
    ) -> Context:
        """The block for the model: the caller's own `sections`, the memories, and the documents."""
        chars = rules.tuning.context_chars
        piece_ids = [name for each in cited for name in each.relevance]
        rows = load([*(hit.id for hit in selected.hits), *piece_ids])
        pairs = with_rows(lambda _: rows, selected.hits, selected_at)
        body, shown = block.render(sections, pairs, chars, today)
        quoted = citing.render(cited, rows, chars - block.OVERHEAD - len(body))
        pairs += [(row, unranked(row, relevance)) for row, relevance in quoted.pieces]
        shown |= {str(row.id) for row, _ in quoted.pieces}
        recalled = [
            as_recalled(
                row, hit, realm, rules.rulebook.policy, keywords_only=selected.keywords_only
            )
            for row, hit in {hit.id: (row, hit) for row, hit in pairs}.values()
            if hit.id in shown
        ]
        text = block.framed(body + quoted.text)
        return Context(text=text, memories=tuple(recalled), documents=tuple(quoted.citations))

    def list_memories(self, query: Query, offset: int, *, faded: bool) -> list[Memory]:
        with self.begin() as (db, policy):
            return [
                as_memory(row, policy) for row in memory_filters.newest(db, query, offset, faded)
            ]

    def feedback(
        self, db: Connection, realm: str, memory_id: str, *, correct: bool, reverses: bool
    ) -> None:
        """Count a realm's word on an answer. It doesn't move another realm's memory."""
        search_index.lock_existing(db, [realm])
        if (memory := memories.get(db, memory_id)) and memory.realm == realm:
            lifecycle.take_feedback(db, memory, correct=correct, reverses=reverses)

    def forget(self, memory_id: UUID) -> int:
        with self.database.begin() as db:
            count = forgetting.forget(db, [memory_id])
        self.encoder.clear_cache()
        return count

    def holdings(self, realm: str) -> dict[str, int]:
        with self.database.begin() as db:
            return erasure.counts(db, realm)

    def erase(self, realm: str) -> int:
        total = 0
        while True:
            with self.database.begin() as db:
                count = forgetting.erase_some(db, realm)
            if count is None:
                self.encoder.clear_cache()
                return total
            total += count

    def reembed(self, progress: Callable[[int, int], object] | None) -> int:
        with in_background():
            self.encoder.load(adopt=True)
        with self.database.begin() as db:
            total = embedder.count_waiting(db)
        done = 0
        while count := embed_waiting(self.database, self.encoder):
            done += count
            if progress:
                progress(done, max(total, done))
        return done
