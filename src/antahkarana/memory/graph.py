"""Memories that are linked to others: versions, contradictions, triplets and code."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.memory import Kind, Link, Memory, Note, Tension, Triplet, triplet_text
from antahkarana.contracts.values import MAX_NAME
from antahkarana.memory import code, forgetting, lifecycle
from antahkarana.memory.rows import as_memory, load_memory
from antahkarana.memory.service import MemoryService
from antahkarana.models.db.base import Values
from antahkarana.models.memory import (
    contradictions,
    editing,
    links,
    memories,
    memory_keys,
    triplets,
)
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.triplets import TripletRow


def add_triplet(db: Connection, row: TripletRow) -> None:
    """Store a triplet, and link its memory to those about the same entities."""
    others = triplets.sharing_an_entity(db, row, 2 * links.MAX_NAME_MENTIONS)
    links.add(db, Link.NAME, [(row.position, other, len(others) ** -0.5) for other in others])
    triplets.add(db, row)


@dataclass(frozen=True)
class GraphService:
    memory: MemoryService

    def history(self, memory_id: UUID) -> list[Memory]:
        with self.memory.begin() as (db, policy):
            memory = load_memory(db, memory_id)
            memory = next(iter(editing.revised_from(db, [memory.id])), memory)
            if memory.key:
                versions = memory_keys.history(db, memory.realm, memory.key)
                versions.sort(
                    key=lambda row: (row.occurred_at, *_write_order(row)),
                    reverse=True,
                )
            else:
                others = links.linked(db, Link.RIVAL, [memory.position], contradictions.MIN_WEIGHT)
                versions = [
                    memory,
                    *editing.versions_of(db, memory),
                    *memories.by_position(db, others),
                ]
                versions.sort(key=lambda row: (row.stated_at, *_write_order(row)), reverse=True)
        return [as_memory(row, policy) for row in versions]

    def tensions(self, realm: str, limit: int, offset: int) -> list[Tension]:
        tensions = []
        with self.memory.begin() as (db, policy):
            for pair in contradictions.newest(db, realm, limit, offset):
                if rows := lifecycle.older_and_newer(db, pair):
                    older, newer = (as_memory(row, policy) for row in rows)
                    tensions.append(Tension(older=older, newer=newer, chance=pair.weight))
        return tensions

    def resolve_tension(self, older_id: UUID, newer_id: UUID, keep: str) -> None:
        with self.memory.database.begin() as db:
            rows = memories.by_id(db, [older_id, newer_id])
            positions = [row.position for row in rows.values()]
            pairs = contradictions.involving(db, positions)
            if not any({pair.source_id, pair.target_id} == {older_id, newer_id} for pair in pairs):
                raise Conflict("These two memories are not in tension. See `tensions`.")
            if keep == "both":
                links.remove(db, Link.RIVAL, positions, positions)
            else:
                loser = rows[str(older_id if keep == "newer" else newer_id)]
                lifecycle.supersede(db, loser, max(row.stated_at for row in rows.values()))

    def relate(self, triplet: Triplet, realm: str, key: str | None) -> Triplet:
        parts = triplet.model_dump(exclude={"memory_id"})
        text = triplet_text(**parts)
        [memory] = self.memory.remember([Note(text=text, realm=realm, key=key, metadata=parts)])
        with self.memory.database.begin() as db:
            if stored := memories.get(db, memory.id):
                add_triplet(db, TripletRow(stored.position, realm, **parts))
        return Triplet(memory_id=memory.id, **parts)

    def triplets(
        self,
        realm: str,
        subject: str | None,
        predicate: str | None,
        object: str | None,
        limit: int,
        offset: int,
    ) -> list[Triplet]:
        filters: Values = {
            TripletRow.realm: realm,
            TripletRow.subject: subject,
            TripletRow.predicate: predicate,
            TripletRow.object: object,
        }
        with self.memory.database.begin() as db:
            return triplets.current(db, filters, limit, offset)

    def index_code(self, folder: Path, realm: str) -> int:
        symbols = code.read_symbols(folder)
        ids = [
            memory.id
            for memory in self.memory.remember(
                _as_note(symbol, folder, realm) for symbol in symbols
            )
        ]
        calls = list(code.call_edges(symbols))
        with self.memory.database.begin() as db:
            earlier = memories.symbols_of(db, realm, str(folder))
            forgetting.delete(db, list(earlier - set(map(UUID, ids))))
            positions = {key: row.position for key, row in memories.by_id(db, ids).items()}
            links.remove(db, Link.CALLS, list(positions.values()), list(positions.values()))
            ends = (
                (positions.get(ids[caller]), positions.get(ids[callee])) for caller, callee in calls
            )
            links.add(
                db,
                Link.CALLS,
                [(source, target, 1.0) for source, target in ends if source and target],
            )
        return len(ids)


def _as_note(symbol: code.Symbol, folder: Path, realm: str) -> Note:
    place = {
        "project": folder.name,
        "folder": str(folder),
        "path": symbol.path,
        "symbol": symbol.qualified,
    }
    return Note(
        text=symbol.summary,
        realm=realm,
        kind=Kind.SYMBOL,
        tags=[symbol.name[:MAX_NAME]],
        metadata=place,
    )


def _write_order(row: MemoryRow) -> tuple[datetime, int]:
    return row.revised_at or row.created_at, row.position
