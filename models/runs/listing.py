"""Searching, counting and paging runs, asks and memories."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import product
from typing import Any, Literal, NamedTuple
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    SQLColumnExpression,
    Text,
    case,
    cast,
    func,
    literal_column,
    select,
    text,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, array
from sqlalchemy.orm import aliased

from antahkarana.contracts.listing import ActionState, AskFilters, RunFilters
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import among, equal_to, fetch_all
from antahkarana.models.gate import asks
from antahkarana.models.gate.asks import AskRow
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.memory.memories import FADED_AT, MemoryRow
from antahkarana.models.runs import runs
from antahkarana.models.runs.runs import ContentRow, RunRow
from antahkarana.utils.parsing import not_found

SCANNED_RUNS = 10_000
MAX_TRIGRAMS = 8
_TRIGRAMS = func.antahkarana.trigrams

MemoryView = Literal["current", "past", "all"]


class RunSummary(NamedTuple):
    trace_id: UUID
    realm: str
    agent: str
    status: str
    held_by: str | None
    reason: str | None
    flagged: bool
    created_at: datetime
    text: str | None
    action: str | None
    outcome: str | None
    action_state: str | None
    session: str | None


class AskPage(NamedTuple):
    run_ids: list[UUID]
    total: int
    skipped: int
    """How many of the total come before this page."""
    previous: UUID | None
    """The `after` of the page before this one. The first page has none."""


_ACTION_NAME = ContentRow.request["action"]["name"].as_string()
_READ_ONLY = text("""
    SELECT key FROM json_each(
        (SELECT document -> 'actions' FROM antahkarana.policies ORDER BY id DESC LIMIT 1))
    WHERE value ->> 'read_only' = 'true'
""").columns(key=Text)
ACTION_STATE = case(
    (LedgerRow.outcome.is_not(None), LedgerRow.outcome),
    (LedgerRow.claimed_at.is_not(None), ActionState.CLAIMED.value),
    (LedgerRow.claimable_until.is_(None), None),
    (LedgerRow.refusal.is_not(None), ActionState.REFUSED.value),
    (LedgerRow.action.in_(_READ_ONLY), None),  # it needs no claim, so it never lapses
    (LedgerRow.claimable_until > func.now(), ActionState.CLAIMABLE.value),
    else_=ActionState.LAPSED.value,
)
_SUMMARY = (
    *(RunRow.id, RunRow.realm, RunRow.agent, RunRow.status, RunRow.held_by, RunRow.reason),
    *(RunRow.flagged, RunRow.created_at, func.left(ContentRow.text, 200), _ACTION_NAME),
    *(LedgerRow.outcome, ACTION_STATE, RunRow.session),
)


def recent_runs(
    db: Connection, filters: RunFilters, limit: int, before: UUID | None = None
) -> list[RunSummary]:
    """The newest runs that pass the filters, each with the start of its text."""
    newest = _from_runs(*_SUMMARY).where(*_run_conditions(db, filters)).order_by(RunRow.seq.desc())
    if before:
        if (last_seen := runs.get(db, before)) is None:
            raise not_found("run", before)
        newest = newest.where(RunRow.seq < last_seen.seq)
    found: list[RunSummary] = []
    for part in _parts_to_search(db, filters):
        if len(found) < limit:
            found += fetch_all(db, RunSummary, newest.where(*part).limit(limit - len(found)))
    return found


def count_runs(db: Connection, filters: RunFilters, at_most: int) -> int:
    """Count the matching runs up to `at_most`, so that the time doesn't grow with the table."""
    matching = _from_runs(RunRow.seq).where(*_run_conditions(db, filters))
    total = 0
    for part in _parts_to_search(db, filters):
        if total < at_most:
            some = matching.where(*part).limit(at_most - total).subquery()
            total += db.execute(select(func.count()).select_from(some)).scalar_one()
    return total


def runs_by_id(db: Connection, ids: Sequence[UUID]) -> list[RunSummary]:
    chosen = _from_runs(*_SUMMARY).where(among(RunRow.id, ids))
    return fetch_all(db, RunSummary, chosen.order_by(RunRow.seq.desc()))


def waiting_asks(db: Connection, filters: AskFilters, size: int, after: UUID | None) -> AskPage:
    """A page of the asks that can be answered, oldest first. Past the end, it is the last page."""
    waiting = (
        select(RunRow.id)
        .join_from(RunRow, AskRow, AskRow.run_id == RunRow.id)
        .outerjoin(ContentRow, ContentRow.run_id == RunRow.id)
        .where(*asks.ANSWERABLE, *_ask_conditions(db, filters))
    )
    ids = list(db.scalars(waiting.order_by(RunRow.id)))
    skipped = sum(run_id <= after for run_id in ids) if after else 0
    if skipped == len(ids):
        skipped = max(0, len(ids) - size)
    previous = ids[skipped - size - 1] if skipped > size else None
    return AskPage(ids[skipped : skipped + size], len(ids), skipped, previous)


def memories_of_realm(
    db: Connection, realm: str, view: MemoryView, words: str | None, size: int, offset: int
) -> tuple[list[MemoryRow], int]:
    """A page, newest first, and the total.

    `current` includes the old values of a key whose current value has been forgotten, since no
    other memory's history leads to them.
    """
    successor = aliased(MemoryRow)
    has_successor = select(successor.id).filter_by(
        realm=realm, key=MemoryRow.key, superseded_at=None
    )
    stands = func.coalesce(MemoryRow.superseded_at > func.now(), true())
    left_behind = MemoryRow.key.is_not(None) & ~has_successor.exists()
    views: dict[MemoryView, ColumnElement[bool]] = {
        "current": FADED_AT.is_(None) & (stands | left_behind),
        "past": FADED_AT.is_not(None) | ~stands,
        "all": true(),
    }
    wanted = [MemoryRow.realm == realm, views[view], *_has_words(MemoryRow.text, words)]
    total = db.execute(select(func.count()).select_from(MemoryRow).where(*wanted)).scalar_one()
    ordered = select(MemoryRow).order_by(MemoryRow.occurred_at.desc(), MemoryRow.position.desc())
    return fetch_all(db, MemoryRow, ordered.where(*wanted).offset(offset).limit(size)), total


def _from_runs(*columns: Any) -> Select[Any]:
    """Select from runs with contents and ledger. Postgres drops a join that isn't read."""
    return (
        select(*columns)
        .outerjoin_from(RunRow, ContentRow, ContentRow.run_id == RunRow.id)
        .outerjoin(LedgerRow, LedgerRow.run_id == RunRow.id)
    )


def _run_conditions(db: Connection, filters: RunFilters) -> list[ColumnElement[bool]]:
    conditions = tenants.within(db, RunRow.realm, filters.realm) + equal_to(
        {
            RunRow.session: filters.session,
            RunRow.status: filters.status,
            RunRow.held_by: filters.held_by,
            RunRow.flagged: filters.flagged,
        }
    )
    if filters.since:
        conditions.append(RunRow.created_at >= filters.since)
    if filters.until:
        conditions.append(RunRow.created_at <= filters.until)
    if filters.action:
        conditions.append(filters.action == _ACTION_NAME)
    if filters.outcome:
        conditions.append(ACTION_STATE.in_([filters.outcome.value]))
    return conditions + _has_words(ContentRow.text, filters.text)


def _ask_conditions(db: Connection, filters: AskFilters) -> list[ColumnElement[bool]]:
    conditions = tenants.within(db, RunRow.realm, filters.realm) + equal_to(
        {RunRow.agent: filters.agent}
    )
    if filters.action:
        conditions.append(filters.action == _ACTION_NAME)
    arguments = cast(ContentRow.request["action"]["arguments"], Text)
    reasons = func.array_to_string(AskRow.reasons, " ")
    searched = func.concat_ws(" ", RunRow.realm, _ACTION_NAME, arguments, reasons, ContentRow.text)
    return conditions + _has_words(searched, filters.text)


def _has_words(column: SQLColumnExpression[Any], words: str | None) -> list[ColumnElement[bool]]:
    """Require each word, in any case. `ILIKE` would fold case by the server's locale."""
    return [column.regexp_match("".join(map(_any_case, word))) for word in (words or "").split()]


def _parts_to_search(db: Connection, filters: RunFilters) -> list[list[ColumnElement[bool]]]:
    """A common word is quickest found by reading the newest runs, and a rare one by the index."""
    if not (indexed := _has_trigrams(filters.text)):
        return [[]]
    newest = select(RunRow.seq, RunRow.id).order_by(RunRow.seq.desc()).limit(SCANNED_RUNS).cte()
    lowest_id = select(newest.c.id).order_by(newest.c.id).limit(1).scalar_subquery()
    seq, run_id = db.execute(select(func.min(newest.c.seq), lowest_id)).one()
    if seq is None:
        return [indexed]
    # The bound on the id changes no result. It lets Postgres read the texts in one range.
    return [[RunRow.seq >= seq, ContentRow.run_id >= run_id], [RunRow.seq < seq, *indexed]]


def _has_trigrams(words: str | None) -> list[ColumnElement[bool]]:
    """Require the words' trigrams in any case, which lets the index find a rare word.

    The index has a text under the hashes of its trigrams, and a long one under 0 alone.
    """
    every = [word[n : n + 3] for word in (words or "").split() for n in range(len(word) - 2)]
    conditions: list[ColumnElement[bool]] = []
    for trigram in every[:MAX_TRIGRAMS]:
        forms = ([letter.lower()] if letter.isascii() else _cases(letter) for letter in trigram)
        hashes = (_TRIGRAMS("".join(spelt), type_=ARRAY(Integer))[1] for spelt in product(*forms))
        wanted = array([literal_column("0"), *hashes])
        conditions.append(_TRIGRAMS(ContentRow.text).bool_op("&&")(wanted))
    return conditions


def _any_case(character: str) -> str:
    forms = _cases(character)
    return f"[{''.join(forms)}]" if len(forms) > 1 else re.escape(character)


def _cases(character: str) -> list[str]:
    cases = (character, character.lower(), character.upper(), character.upper().lower())
    return sorted({form for form in cases if len(form) == 1})
