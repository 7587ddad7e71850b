"""Rows into the memories that callers see."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.memory import Kind, Memory, Recalled, Visibility
from antahkarana.contracts.policy import Policy, hash_provenance
from antahkarana.contracts.request import Source
from antahkarana.contracts.values import Frozen
from antahkarana.memory.belief import cautious
from antahkarana.memory.lifecycle import faded_at
from antahkarana.memory.recall.hits import Hit
from antahkarana.models.memory import decay, memories
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.words import opening
from antahkarana.utils.parsing import not_found

_USUAL_SOURCE = Source()
_USUAL_SOURCE_JSON = _USUAL_SOURCE.model_dump(mode="json")

_MEMORY_COLUMNS = MemoryRow.__dataclass_fields__.keys() & Memory.model_fields.keys()

RowLoader = Callable[[Sequence[str]], Mapping[str, MemoryRow]]
"""Returns at least those of these memories that exist, by id."""


def load_memory(db: Connection, memory_id: UUID) -> MemoryRow:
    if (memory := memories.get(db, memory_id)) is None:
        raise not_found("memory", memory_id)
    return memory


def as_memory(row: MemoryRow, policy: Policy) -> Memory:
    return Memory(**_fields(row, policy))


def as_recalled(
    row: MemoryRow, hit: Hit, realm: str, policy: Policy, *, keywords_only: bool
) -> Recalled:
    return Recalled(
        **_fields(row, policy) | ({} if row.realm == realm else {"shared_with": ()}),
        score=hit.score,
        why=hit.why,
        relevance=hit.relevance,
        excerpt=hit.excerpt(row.text),
        contradicted_by=hit.contradicted_by,
        keywords_only=keywords_only,
    )


def stored_fields(row: MemoryRow, shape: type[Frozen]) -> dict[str, Any]:
    """The row's values for those of a public value's fields that are columns."""
    columns = vars(row) | {"metadata": row.user_metadata}
    return {name: columns[name] for name in _column_fields(shape)}


@cache
def _column_fields(shape: type[Frozen]) -> set[str]:
    return {"metadata", *MemoryRow.__dataclass_fields__} & shape.model_fields.keys()


def _fields(row: MemoryRow, policy: Policy) -> dict[str, Any]:
    columns = vars(row)
    now = datetime.now(UTC)
    return {name: columns[name] for name in _MEMORY_COLUMNS} | {
        "metadata": row.user_metadata,
        "id": str(row.id),
        "source": _USUAL_SOURCE if row.source == _USUAL_SOURCE_JSON else row.source,
        "strength": round(decay.strength(row, now), 3),
        "faded_at": faded_at(row, now) if row.expires_at else row.faded_at,
        "trust": policy.trust(row.provenance),
        "confidence": cautious(row.belief_mean, row.observations + row.refutations),
    }


def with_rows(
    load: RowLoader, hits: Sequence[Hit], found_at: datetime
) -> list[tuple[MemoryRow, Hit]]:
    """The hits with their memories, less any that have been forgotten or rewritten since."""
    rows = load([hit.id for hit in hits])
    return [
        (row, hit)
        for hit in hits
        if (row := rows.get(hit.id)) and (row.revised_at or found_at) <= found_at
    ]


def is_visible(memory: MemoryRow, *realms: str) -> bool:
    """Whether any of these realms can read a memory."""
    readers = {memory.realm, *memory.shared_with}
    return memory.visibility == Visibility.GLOBAL or not readers.isdisjoint(realms)


def unranked(row: MemoryRow, relevance: float = 0) -> Hit:
    """A memory that recall didn't rank, and that a block shows all the same."""
    return Hit(
        id=str(row.id),
        score=0,
        why={},
        relevance=relevance,
        similarity=0,
        start=0,
        stop=len(row.text if row.kind == Kind.DOCUMENT else opening(row.text)),
        provenance=hash_provenance(row.provenance),
        origin=row.origin,
    )
