"""Which memories are current, and which pass a query's filters."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    SQLColumnExpression,
    Text,
    case,
    func,
    literal,
    select,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import aliased

from antahkarana.contracts.memory import Query
from antahkarana.models.db import json_filters
from antahkarana.models.db.base import equal_to, fetch_all
from antahkarana.models.memory.memories import FADED_AT, HAS_NOT_ENDED, NOW, MemoryRow

_version = aliased(MemoryRow)
_AWAITS_ITS_DATE = (
    select(_version.id)
    .where(_version.realm == MemoryRow.realm, _version.key == MemoryRow.key)
    .where(_version.occurred_at <= NOW, _version.superseded_at > NOW, _version.faded_at.is_(None))
    .correlate(MemoryRow)
    .exists()
)
IS_IN_EFFECT = case(
    (
        MemoryRow.key.is_not(None) & (MemoryRow.occurred_at > NOW),
        MemoryRow.superseded_at.is_(None) & ~_AWAITS_ITS_DATE,
    ),
    else_=HAS_NOT_ENDED,
)
"""A key's future value takes over on its date. If the key has no value yet, it holds at once."""
IS_CURRENT = IS_IN_EFFECT & FADED_AT.is_(None)
_FILTERABLE = (
    "id",
    "text",
    "realm",
    "kind",
    "speaker",
    "session",
    "occurred_at",
    "tags",
    "key",
    "visibility",
    "shared_with",
    "provenance",
    "source",
)


def newest(db: Connection, query: Query, offset: int, faded: bool) -> list[MemoryRow]:
    realms = (
        MemoryRow.realm.in_(query.realms) if query.also_realms else MemoryRow.realm == query.realm
    )
    own = [realms, *equal_to({MemoryRow.session: query.session})]
    ordered = select(MemoryRow).order_by(MemoryRow.occurred_at.desc(), MemoryRow.position.desc())
    page = ordered.where(*own, *matching(query, faded)).offset(offset).limit(query.limit)
    return fetch_all(db, MemoryRow, page)


def count_by_kind(db: Connection, realm: str | None) -> dict[str, int]:
    counts = select(MemoryRow.kind, func.count()).group_by(MemoryRow.kind).order_by(MemoryRow.kind)
    return dict(db.execute(counts.where(IS_CURRENT, *equal_to({MemoryRow.realm: realm}))).all())


def current_at(when: datetime) -> list[ColumnElement[bool]]:
    """Before a memory was revised, one of its versions held in its place."""
    return [*spanning(when), MemoryRow.revised_at.is_(None) | (MemoryRow.revised_at <= when)]


def spanning(when: datetime) -> list[ColumnElement[bool]]:
    return [
        MemoryRow.occurred_at <= when,
        MemoryRow.superseded_at.is_(None) | (MemoryRow.superseded_at > when),
    ]


def matching(query: Query, faded: bool = False) -> list[ColumnElement[bool]]:
    """A query's filters, as conditions on a memory."""
    is_there: ColumnElement[bool] = FADED_AT.is_(None)
    if query.as_of:
        had_not_expired = func.coalesce(MemoryRow.expires_at > query.as_of, True)
        is_there = MemoryRow.faded_at.is_(None) & had_not_expired
    tests = [~is_there if faded else is_there]
    tests += current_at(query.as_of) if query.as_of else [IS_IN_EFFECT]
    return tests + narrowing(query)


def narrowing(query: Query) -> list[ColumnElement[bool]]:
    """Those of a query's filters that don't ask whether a memory is current."""
    tests = []
    if query.since:
        tests.append(MemoryRow.occurred_at >= query.since)
    if query.until:
        tests.append(MemoryRow.occurred_at <= query.until)
    if query.kind:
        tests.append(MemoryRow.kind == query.kind)
    if query.tags:
        tests.append(MemoryRow.tags.contains(list(query.tags)))
    for name, test in query.where.items():
        tests += [json_filters.compare(_field(name), how, value) for how, value in test.items()]
    return tests


def _field(name: str) -> ColumnElement[Any]:
    """The metadata's value for a name. Failing that, a dotted path, or the memory's own field."""

    def at(document: SQLColumnExpression[Any], path: list[str]) -> ColumnElement[Any]:
        return document.op("#>", return_type=JSONB)(literal(path, ARRAY(Text)))

    first, *rest = name.split(".")
    choices = [at(MemoryRow.user_metadata, [name]), at(MemoryRow.user_metadata, [first, *rest])]
    if first == "metadata" and rest:
        choices.append(at(MemoryRow.user_metadata, rest))
    elif first in _FILTERABLE:
        choices.append(at(func.to_jsonb(getattr(MemoryRow, first)), rest))
    return func.coalesce(*choices, type_=JSONB)
