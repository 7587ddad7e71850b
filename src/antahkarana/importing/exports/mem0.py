"""What mem0's `get_all` returns, saved as JSON: a list, or an object with `results`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from antahkarana.contracts.transfer import Format
from antahkarana.importing.exports.records import (
    Record,
    Shape,
    first_records,
    read_records,
    read_values,
)
from antahkarana.importing.rows import Row, Skip
from antahkarana.importing.sources import ExportReader, Source
from antahkarana.utils.parsing import drop_none, parse

_WRAPPERS = ("results", "memories", "relations")
_OWN_KEYS = {"id", "hash", "user_id", "agent_id", "run_id", "categories"}
_OUR_KEYS = {"text", "realm", "key", "tags", "pinned"}
"""mem0 has none of these, and reading the file as mem0's would drop them."""


class _Memory(Shape):
    id: str | None = None
    memory: str | None = None
    content: str | None = None
    user_id: str | None = None
    agent_id: str | None = None
    run_id: str | None = None
    actor_id: str | None = None
    created_at: str | None = None
    updated_at: str | None = None
    categories: list[str] | None = None
    metadata: dict[str, Any] | None = None


def _recognizes(source: Source, head: str) -> bool:
    return any(
        isinstance(record.get("memory"), str)
        and _OWN_KEYS & record.keys()
        and not _OUR_KEYS & record.keys()
        for record in first_records(source, head, "memory", _WRAPPERS)
    )


def _rows(owners: set[str], record: Record) -> Iterator[Row]:
    memory = parse(_Memory, record.value, "memory")
    owner = memory.user_id or memory.agent_id
    if "relationship" in record.value:
        yield _relation(record, {owner} if owner else owners)
        return
    if not (text := (memory.memory or memory.content or "").strip()):
        yield record.skipped(Skip.NO_TEXT)
        return
    details = drop_none(
        user_id=memory.user_id, agent_id=memory.agent_id, updated_at=memory.updated_at
    )
    fields = {
        "text": text,
        "realm": owner,
        "speaker": memory.actor_id or memory.user_id,
        "session": memory.run_id,
        "occurred_at": memory.created_at or memory.updated_at,
        "tags": memory.categories,
        "metadata": (memory.metadata or {}) | details,
    }
    source_id = memory.id and f"mem0:{owner}:{memory.id}"
    yield record.row(fields, source_id=source_id)


def _relation(record: Record, owners: set[str]) -> Row:
    """mem0 lists relations with no owner, beside the memories that they were drawn from."""
    if len(owners) > 1:
        return record.row({}, problem="the relation has no user_id, and the file has several")
    relation = record.value
    target = relation.get("target") or relation.get("destination")
    parts = (relation.get("source"), relation["relationship"], target)
    return record.triplet(parts, next(iter(owners), None))


def _read(source: Source) -> Iterator[Row]:
    named = (row.get("user_id") or row.get("agent_id") for row in read_values(source, _WRAPPERS))
    owners = {str(owner) for owner in named if owner}
    return read_records(source, partial(_rows, owners), _WRAPPERS)


READER = ExportReader(Format.MEM0, _read, _recognizes)
