"""Loads what a policy's rules read of the past, and loads exactly the same again for a replay."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.normal_form import as_number, normal_text, scalars
from antahkarana.contracts.request import Request, digest
from antahkarana.contracts.values import Frozen
from antahkarana.models.gate import done, observations
from antahkarana.models.gate.done import DoneRow
from antahkarana.models.gate.observations import SeenRow
from antahkarana.models.gate.selecting import Equal, Filter, Wanted
from antahkarana.policy.history import Done, History, Seen, request_values
from antahkarana.policy.needs import Needs
from antahkarana.policy.placeholders import Vocabulary, placeholder, stored_paths
from antahkarana.policy.selections import Match, Selection

MAX_ENTRIES = {"seen": 1_000, "done": 5_000}
MAX_BYTES = 4 * 1024 * 1024
_JSON_FIELDS = {"seen": ("args", "result"), "done": ("args",)}
_MATCHED_FIELDS = {
    "seen": ("name", "args", "result"),
    "done": ("name", "args", "session", "outcome"),
}


class HistoryGone(Exception):
    """Something that a run read has since been forgotten, or dropped as too old."""


class HistoryRecord(Frozen, frozen=True):
    """What was read, by id. It is recorded with the run."""

    names: dict[str, list[str] | None] = {}
    """Which lists were loaded, and for which tools or actions."""
    selections: str = ""
    """A hash of what else the entries had to match. A record without one went by names alone."""
    seen: tuple[int, ...] = ()
    done: dict[str, list[int]] = {}
    """The runs' sequence numbers, by their outcome at that time."""
    without_arguments: int = 0
    too_long: dict[str, str] = {}


class LoadedHistory(NamedTuple):
    history: History
    record: HistoryRecord


def load(
    db: Connection,
    run_id: UUID,
    request: Request,
    needs: Needs,
    now: datetime,
    recorded: HistoryRecord | None = None,
) -> LoadedHistory:
    """The history as it was at `now`. If `recorded` covers the same needs, exactly its entries."""
    names = {name: sorted(needs.names(name) or ()) or None for name in needs.selections}
    selections = digest(repr(needs.selections)).hex()
    if recorded and (recorded.names != names or recorded.selections not in ("", selections)):
        recorded = None
    values = request_values(request)
    seen_rows: Sequence[SeenRow] = ()
    done_rows: Sequence[DoneRow] = ()
    if "seen" in names:
        wanted = _wanted("seen", needs, values, now, recorded.seen if recorded else None)
        seen_rows = observations.seen(db, request.realm, request.session, now, wanted)
    if "done" in names:
        then = recorded.done if recorded else {}
        outcomes = {seq: outcome for outcome, seqs in then.items() for seq in seqs}
        wanted = _wanted("done", needs, values, now, list(outcomes) if recorded else None)
        rows = done.newest(db, request.realm, run_id, now, wanted)
        done_rows = [row._replace(outcome=outcomes.get(row.id, row.outcome)) for row in rows]
    too_long = recorded.too_long if recorded else _too_long(seen=seen_rows, done=done_rows)
    seen_rows = () if "seen" in too_long else seen_rows
    done_rows = () if "done" in too_long else done_rows
    by_outcome = defaultdict(list)
    for row in done_rows:
        by_outcome[row.outcome].append(row.id)
    record = HistoryRecord(
        names=names,
        selections=selections,
        seen=tuple(row.id for row in seen_rows),
        done=by_outcome,
        without_arguments=sum(row.args is None for row in done_rows),
        too_long=too_long,
    )
    if recorded and not _has_same_entries(record, recorded):
        raise HistoryGone
    seen = [Seen(*row[2:]) for row in seen_rows]
    known = [*needs.words, values, *([entry.arguments, entry.result] for entry in seen)]
    return LoadedHistory(History(now, seen, _as_done(done_rows, known), too_long), record)


def _has_same_entries(record: HistoryRecord, recorded: HistoryRecord) -> bool:
    return (
        record.seen == recorded.seen
        and sum(map(len, record.done.values())) == sum(map(len, recorded.done.values()))
        and record.without_arguments <= recorded.without_arguments
    )


def _as_done(rows: Sequence[DoneRow], known: list[Any]) -> list[Done]:
    """Turn rows into `done` entries, putting each `known` value back for its placeholder."""
    vocabulary = Vocabulary(scalars(known) if any(row.is_hashed for row in rows) else ())
    return [
        Done(
            row.name,
            vocabulary.restored(row.args) if row.is_hashed else row.args,
            row.at,
            row.session,
            row.outcome,
        )
        for row in rows
    ]


def _wanted(
    history: str, needs: Needs, values: dict[str, Any], now: datetime, ids: Sequence[int] | None
) -> Wanted:
    max_rows = MAX_ENTRIES[history] + 1
    if ids is None:
        filters = [_filter(history, each, values, now) for each in needs.selections[history]]
    else:
        filters = [Filter(max_rows, ids=ids)]
    keys = {name: needs.keys(history, name) for name in _JSON_FIELDS[history]}
    return Wanted(filters, keys, max_rows, MAX_BYTES)


def _filter(history: str, selection: Selection, values: dict[str, Any], now: datetime) -> Filter:
    equal = []
    newest = selection.newest
    for match in selection.matches:
        column, *path = match.field
        if column in _MATCHED_FIELDS[history] and (options := _options(match, values)):
            equal.append(Equal(column, stored_paths(tuple(path)), options))
        else:
            newest = None
    max_rows = MAX_ENTRIES[history] + 1
    since = now - selection.within if selection.within else None
    return Filter(min(newest or max_rows, max_rows), selection.names, since, equal)


def _options(match: Match, values: dict[str, Any]) -> list[object]:
    """What an entry's field may be to be loaded, or nothing if the request has no plain value.

    An entry with "7" is loaded for 7, so that the rule fails on the two types and denies.
    """
    given: Any = values
    for name in match.source:
        given = given.get(name) if isinstance(given, dict) else None
    options: list[object] = []
    for value in match.constants or ([given] if isinstance(given, str | int | float) else []):
        options += [value, placeholder(value)] if isinstance(value, str) else [value]
        if (number := as_number(value)) is None:
            continue
        if not isinstance(value, str):
            options += [normal_text(value), placeholder(normal_text(value))]
        elif abs(number) < 2**63:
            options.append(int(number) if number == int(number) else float(number))
    return options


def _too_long(**lists: Sequence[SeenRow] | Sequence[DoneRow]) -> dict[str, str]:
    return {
        name: f"`{name}` is past its bound of {MAX_ENTRIES[name]:,} entries or {MAX_BYTES >> 20} MB"
        for name, rows in lists.items()
        if len(rows) > MAX_ENTRIES[name] or (rows and rows[-1].bytes_so_far > MAX_BYTES)
    }
