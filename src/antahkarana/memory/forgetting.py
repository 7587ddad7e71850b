"""Forgetting on request. The words go from every table, with the runs that brought them."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.past_actions import keep_forgotten
from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.names import Status
from antahkarana.memory import lifecycle
from antahkarana.models import (
    answers,
    asks,
    audit,
    charges,
    cycles,
    editing,
    endings,
    focuses,
    goals,
    halts,
    impressions,
    ledger,
    links,
    memories,
    observations,
    outbox,
    past_actions,
    reservations,
    runs,
    search_index,
    store_items,
    uses,
    votes,
)

BATCH = 2_000
RUNS_BATCH = 200
ERASED = "It was erased."


def forget(db: Connection, ids: Sequence[UUID]) -> int:
    """What holds the same words goes too: versions, merged copies, and wisdom that cites it."""
    realm = next((memory.realm for memory in memories.by_id(db, ids).values()), None)
    ids, stated = reach(db, ids)
    run_ids = runs.lock_matching(db, runs.of_memories(stated), None)
    _blank(db, run_ids)
    if count := delete(db, ids):
        audit.add(db, EntryKind.FORGET, realm=realm, facts={"memories": count, "runs": run_ids})
    return count


def reach(db: Connection, ids: Sequence[UUID]) -> tuple[list[UUID], list[UUID]]:
    """The memories that `forget` deletes, and those whose runs it blanks."""
    going = links.with_derived(db, ids)
    # The runs that stated a version's words refer to the memory that has since been revised.
    return going, [*going, *(memory.id for memory in editing.revised_from(db, going))]


def delete(db: Connection, ids: Sequence[UUID]) -> int:
    """Take memories away, and leave the runs that they came from."""
    rows = memories.by_id(db, ids).values()
    if realms := [realm for memory in rows for realm in (memory.realm, *memory.shared_with)]:
        search_index.lock_existing(db, realms)
    lifecycle.withdraw_wisdom(db, [memory.position for memory in rows])
    gone = memories.remove(db, ids)
    search_index.clear(db, [memory.position for memory in gone])
    lifecycle.cancel_scheduled_supersession(db, gone)
    return len(gone)


def erase_some(db: Connection, realm: str) -> int | None:
    """Do one batch of erasing a realm. Returns how many memories went, or None when all is gone.

    Runs go first, so that none is left to write a memory afterwards.
    """
    if run_ids := runs.lock_matching(db, runs.of_realm(realm), RUNS_BATCH):
        _blank(db, run_ids)
        for erase_runs in (ledger.erase, impressions.erase, votes.erase, runs.disown):
            erase_runs(db, run_ids)
        audit.add(db, EntryKind.FORGET, realm=realm, facts={"memories": 0, "runs": run_ids})
        return 0
    if ids := memories.ids_of_realm(db, realm, BATCH):
        return forget(db, ids)
    for table in (
        outbox,
        uses,
        cycles,
        asks,
        answers,
        goals,
        focuses,
        observations,
        charges,
        halts,
        past_actions,
        store_items,
    ):
        table.erase(db, realm)
    search_index.drop_if_empty(db, realm)
    audit.add(db, EntryKind.ERASE, facts={"entries": audit.erase(db, realm)})
    return None


def _blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    """End the runs that are still open, and delete the words of them all."""
    if not run_ids:
        return
    endings.abort_runs(db, run_ids, Status.DISCARDED, ERASED)
    keep_forgotten(db, run_ids)
    runs.blank(db, run_ids)
    ledger.withdraw(db, run_ids, ERASED)
    ledger.blank(db, run_ids)
    asks.blank(db, run_ids)
    votes.blank(db, run_ids)
    audit.blank(db, run_ids)
    reservations.release(db, *run_ids)
