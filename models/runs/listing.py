"""Searching, counting and paging runs, asks and memories."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    case,
    func,
    select,
    text,
    true,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import aliased

from antahkarana.contracts.listing import ActionState, AskFilters, RunFilters, RunSearch
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import among, equal_to, fetch_all
from antahkarana.models.gate import asks
from antahkarana.models.gate.asks import AskRow
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.gate.objections import ObjectionRow
from antahkarana.models.gate.votes import VoteRow
from antahkarana.models.memory.memories import FADED_AT, MemoryRow
from antahkarana.models.runs import runs
from antahkarana.models.runs.runs import ContentRow, RunRow
from antahkarana.models.runs.words import has_trigrams, has_words, is_named
from antahkarana.utils.parsing import not_found

SCANNED_RUNS = 10_000
SEARCHED_RUNS = 50_000
"""Only the message has an index, so the rest of a run is searched in this many of the newest."""
_ID = re.compile(r"(?i)(?:\S*/runs/)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\S*")

MemoryView = Literal["current", "past", "all", "used"]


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
    idempotency_key: str | None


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
_OWN_OBJECTIONS = select(ObjectionRow.rule).where(ObjectionRow.run_id == RunRow.id)
_OWN_VOTES = select(VoteRow.id).where(VoteRow.run_id == RunRow.id)
IS_REJECTED = (
    _OWN_OBJECTIONS.filter_by(rule="rejected").exists()
    | _OWN_VOTES.filter_by(approved=False).exists()
)
"""Whether a person said no, to the run's ask or in advance."""
_ACTIONS = text(
    "SELECT CAST(document -> 'actions' AS jsonb) AS actions FROM antahkarana.policies "
    "ORDER BY id DESC LIMIT 1"
).columns(actions=JSONB)
_ANSWER = func.concat_ws(" ", VoteRow.answered_by, VoteRow.via, VoteRow.reason)
_SHOWN = func.concat_ws(
    " ",
    *(RunRow.id, RunRow.realm, RunRow.agent, RunRow.session, RunRow.status, RunRow.reason),
    *(ContentRow.text, ContentRow.original_arguments, ContentRow.fresh_facts, _ACTION_NAME),
    *(ContentRow.request[name].as_string() for name in ("speaker", "on_behalf_of")),
    *(ContentRow.request["action", name].as_string() for name in ("arguments", "facts")),
    ContentRow.request["source", "evidence_ids"].as_string(),
    func.jsonb_extract_path_text(_ACTIONS.scalar_subquery(), _ACTION_NAME, "description"),
    *(ACTION_STATE, LedgerRow.refusal, LedgerRow.lesson, func.array_to_string(AskRow.reasons, " ")),
    _OWN_OBJECTIONS.with_only_columns(func.string_agg(ObjectionRow.rule, " ")).scalar_subquery(),
    _OWN_VOTES.with_only_columns(func.string_agg(_ANSWER, " ")).scalar_subquery(),
)
"""What a run's page shows, as one text."""
_SUMMARY = (
    *(RunRow.id, RunRow.realm, RunRow.agent, RunRow.status, RunRow.held_by, RunRow.reason),
    *(RunRow.flagged, RunRow.created_at, func.left(ContentRow.text, 200), _ACTION_NAME),
    *(LedgerRow.outcome, ACTION_STATE, RunRow.session, RunRow.idempotency_key),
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


def rejected_among(db: Connection, ids: Sequence[UUID]) -> list[UUID]:
    return list(db.scalars(select(RunRow.id).where(among(RunRow.id, ids), IS_REJECTED)))


def oldest_searched(db: Connection, search: RunSearch) -> int | None:
    """The `seq` below which only messages are searched, or None if all of every run is."""
    passing = _from_runs(RunRow.seq).where(*_run_conditions(db, search))
    last = db.scalars(passing.order_by(RunRow.seq.desc()).offset(SEARCHED_RUNS - 1).limit(2)).all()
    return int(last[0]) if last[1:] else None


def waiting_asks(db: Connection, filters: AskFilters, size: int, after: UUID | None) -> AskPage:
    """A page of the asks that can be answered, oldest first. Past the end, it is the last page."""
    waiting = _from_runs(RunRow.id).where(*asks.ANSWERABLE, *_ask_conditions(db, filters))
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
    other memory's history leads to them. `used` has the most lately used first.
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
        "used": FADED_AT.is_(None),
    }
    wanted = [MemoryRow.realm == realm, views[view], *has_words(MemoryRow.text, words)]
    total = db.execute(select(func.count()).select_from(MemoryRow).where(*wanted)).scalar_one()
    moment = MemoryRow.used_at if view == "used" else MemoryRow.occurred_at
    ordered = select(MemoryRow).order_by(moment.desc(), MemoryRow.position.desc())
    return fetch_all(db, MemoryRow, ordered.where(*wanted).offset(offset).limit(size)), total


def _from_runs(*columns: Any) -> Select[Any]:
    """Select from runs with contents, ledger and asks. Postgres drops a join that isn't read."""
    return (
        select(*columns)
        .outerjoin_from(RunRow, ContentRow, ContentRow.run_id == RunRow.id)
        .outerjoin(LedgerRow, LedgerRow.run_id == RunRow.id)
        .outerjoin(AskRow, AskRow.run_id == RunRow.id)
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
    if isinstance(filters, RunSearch):
        conditions += is_named(_ACTION_NAME, filters.action) + is_named(RunRow.agent, filters.agent)
        conditions += [_has_objection(filters)] if filters.rule else []
    elif filters.action:
        conditions.append(filters.action == _ACTION_NAME)
    if filters.outcome:
        conditions.append(ACTION_STATE.in_([filters.outcome.value]))
    return conditions + has_words(ContentRow.text, filters.text)


def _has_objection(search: RunSearch) -> ColumnElement[bool]:
    wanted = equal_to({ObjectionRow.hold: search.hold, ObjectionRow.shadow: search.shadow})
    if search.days:
        wanted.append(ObjectionRow.created_at >= func.now() - timedelta(days=search.days))
    return _OWN_OBJECTIONS.where(*is_named(ObjectionRow.rule, search.rule), *wanted).exists()


def _ask_conditions(db: Connection, filters: AskFilters) -> list[ColumnElement[bool]]:
    pasted = _pasted_id(filters.text)
    return [
        *tenants.within(db, RunRow.realm, filters.realm),
        *is_named(RunRow.agent, filters.agent),
        *is_named(_ACTION_NAME, filters.action),
        *has_words(_SHOWN, str(pasted) if pasted else filters.text),
    ]


def _pasted_id(words: str | None) -> UUID | None:
    """The id, if the search is for one, or for the address of a run's page."""
    found = _ID.fullmatch((words or "").strip())
    return UUID(found[1]) if found else None


def _parts_to_search_whole(db: Connection, search: RunSearch) -> list[list[ColumnElement[bool]]]:
    if pasted := _pasted_id(search.words):
        own = tenants.within(db, RunRow.realm, search.realm)
        if db.scalar(select(RunRow.id).where(RunRow.id == pasted, *own)):
            return [[RunRow.id == pasted]]
    anywhere = has_words(_SHOWN, search.words)
    if (seq := oldest_searched(db, search)) is None:
        return [anywhere]
    said = has_words(ContentRow.text, search.words) + has_trigrams(ContentRow.text, search.words)
    return [[RunRow.seq >= seq, *anywhere], [RunRow.seq < seq, *said]]


def _parts_to_search(db: Connection, filters: RunFilters) -> list[list[ColumnElement[bool]]]:
    """A common word is quickest found by reading the newest runs, and a rare one by the index."""
    if isinstance(filters, RunSearch) and filters.words:
        return _parts_to_search_whole(db, filters)
    if not (indexed := has_trigrams(ContentRow.text, filters.text)):
        return [[]]
    newest = select(RunRow.seq, RunRow.id).order_by(RunRow.seq.desc()).limit(SCANNED_RUNS).cte()
    lowest_id = select(newest.c.id).order_by(newest.c.id).limit(1).scalar_subquery()
    seq, run_id = db.execute(select(func.min(newest.c.seq), lowest_id)).one()
    if seq is None:
        return [indexed]
    # The bound on the id changes no result. It lets Postgres read the texts in one range.
    return [[RunRow.seq >= seq, ContentRow.run_id >= run_id], [RunRow.seq < seq, *indexed]]
