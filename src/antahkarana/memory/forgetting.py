"""Forgetting on request. The words go from every table, with the runs that brought them."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.past_actions import keep_forgotten
from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.documents import Place
from antahkarana.contracts.memory import Kind, Query
from antahkarana.contracts.names import Status
from antahkarana.contracts.request import realm_key
from antahkarana.memory import lifecycle
from antahkarana.memory.documents.forgotten import CUT, sentence_wordings
from antahkarana.memory.write.writing import rewrite
from antahkarana.models.admin import keys, outbox, tenants
from antahkarana.models.audit import audit
from antahkarana.models.db import erasure
from antahkarana.models.gate import asks, charges, halts, ledger, reservations, votes
from antahkarana.models.memory import (
    copies,
    documents,
    editing,
    links,
    memories,
    search_index,
    tombstones,
)
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs import endings, impressions, runs
from antahkarana.models.store import store_items

BATCH = 2_000
RUNS_BATCH = 200
ERASED = "It was erased."
_STATEMENT_END = r'(?:[.!]+(?!\w)|(?=[,;"”)\n]|$))'


def forget(db: Connection, ids: Sequence[UUID]) -> int:
    """Delete memories with every copy of their words, and return how many memories went."""
    going, quoting, run_ids = reach(db, ids)
    ids = [memory.id for memory in going]
    _blank(db, runs.lock_matching(db, runs.with_ids(run_ids), None))
    copies.drop_observations(db, going)
    losing = [*((memory, "") for memory in going), *quoting]
    tombstones.add(
        db,
        (
            (memory, wording)
            for memory, left in losing
            for wording in (memory.wording, *sentence_wordings(memory, left))
        ),
    )
    for memory, text in quoting:
        rewrite(db, memory, text)
    if count := delete(db, ids):
        facts = {"memories": count, "runs": run_ids}
        audit.add(db, EntryKind.FORGET, realm=going[0].realm, facts=facts)
    if pieces := [memory for memory in going if memory.kind == Kind.DOCUMENT]:
        names = {(piece.realm, Place.of(piece.user_metadata).document) for piece in pieces}
        documents.after_forgetting(db, names)
    return count


class Reach(NamedTuple):
    going: list[MemoryRow]
    quoting: list[tuple[MemoryRow, str]]
    """The memories that quote one of those, each with what is left of its text."""
    run_ids: list[UUID]


def reach(db: Connection, ids: Sequence[UUID]) -> Reach:
    """Return the memories that `forget` deletes or cuts, and the runs that it blanks."""
    ids = links.with_derived(db, [*ids, *copies.other_memories(db, ids)])
    going = list(memories.by_id(db, ids).values())
    quoting = [
        (memory, text)
        for memory in memories.by_id(db, copies.quoting(db, going)).values()
        if (text := _without_quotes(memory.text, going)) not in (memory.text, CUT)
    ]
    # The runs that stated a version's words refer to the memory that has since been revised.
    changed = [*editing.revised_from(db, ids), *(memory for memory, _ in quoting)]
    return Reach(going, quoting, copies.runs(db, going, [*ids, *(row.id for row in changed)]))


def _without_quotes(text: str, going: Sequence[MemoryRow]) -> str:
    """Cut out each whole statement. One that runs on, as into "and shellfish", is another."""
    for memory in (memory for memory in going if len(memory.text) >= copies.MIN_QUOTED):
        quote = rf"(?<!\w){re.escape(copies.quoted_words(memory))}{_STATEMENT_END}"
        text = re.sub(quote, CUT, text, flags=re.IGNORECASE)
    return text


def forget_some_runs(db: Connection, query: Query) -> bool:
    """Blank a batch of the runs that match, with the observations. False once none is left.

    A run has no kind or tags, and no time at which it was current, so those filters match none.
    """
    if query.kind or query.tags or query.as_of:
        return False
    if run_ids := runs.lock_matching(db, copies.runs_matching(query), RUNS_BATCH):
        _blank(db, run_ids)
        audit.add(db, EntryKind.FORGET, realm=query.realm, facts={"memories": 0, "runs": run_ids})
    elif not query.where:
        copies.drop_observations_matching(db, query)
    return bool(run_ids)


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
    search_index.lock_existing(db, [realm])
    if ids := memories.ids_of_realm(db, realm, BATCH):
        count = delete(db, links.with_derived(db, ids))
        audit.add(db, EntryKind.FORGET, realm=realm, facts={"memories": count, "runs": []})
        return count
    if not tenants.get(db, realm):  # a tenant's keys and halts serve its other realms too
        keys.revoke_all(db, realm)
        halts.erase(db, realm)
    for table in (outbox, asks, store_items):  # these need more than a DELETE
        table.erase(db, realm)
    charges.erase(db, realm_key(realm))
    entries = audit.erase(db, realm)
    erasure.erase_rest(db, realm)
    audit.add(db, EntryKind.ERASE, facts={"entries": entries})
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
    impressions.blank(db, run_ids)
    outbox.blank(db, run_ids)
    reservations.release(db, *run_ids)
