"""Forgetting on request. The words go from every table, with the runs that brought them."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import ColumnElement, Connection

from antahkarana.models import (
    aims,
    asks,
    cycles,
    impressions,
    ledger,
    links,
    memories,
    outbox,
    reservations,
    runs,
    shelves,
)

BATCH = 2_000


def forget(db: Connection, ids: Sequence[UUID]) -> int:
    """What holds the same words goes too: merged copies, and wisdom that cites the memory."""
    ids = links.with_derived(db, ids)
    _blank(db, runs.of_memories(ids))
    return delete(db, ids)


def delete(db: Connection, ids: Sequence[UUID]) -> int:
    """Take memories away, and leave the runs that they came from."""
    if realms := [memory.realm for memory in memories.by_id(db, ids).values()]:
        shelves.take(db, realms)
    gone = memories.remove(db, ids)
    shelves.clear(db, [memory.turn for memory in gone])
    return len(gone)


def erase_some(db: Connection, realm: str) -> int | None:
    """Do one batch of erasing a realm. Returns how many memories went, or None when all is gone.

    Runs go first, so that none is left to write a memory afterwards.
    """
    if _blank(db, runs.of_realm(realm), BATCH):
        return 0
    if ids := memories.ids_of_realm(db, realm, BATCH):
        return forget(db, ids)
    for erase in (
        ledger.erase,
        outbox.erase,
        impressions.erase,
        links.erase,
        cycles.erase,
        asks.erase,
        aims.erase,
        runs.disown,
        shelves.drop_if_empty,
    ):
        erase(db, realm)
    return None


def _blank(db: Connection, which: ColumnElement[bool], limit: int | None = None) -> int:
    ids = runs.blank(db, which, limit)
    ledger.drop_lessons(db, ids)
    asks.blank(db, ids)
    reservations.release(db, *ids)
    return len(ids)
