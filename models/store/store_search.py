"""Reading the item store: by key, by filter and by meaning. No query returns an expired item."""

import operator
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from pgvector import HalfVector
from sqlalchemy import (
    ColumnElement,
    Connection,
    Float,
    Numeric,
    Text,
    case,
    cast,
    func,
    literal,
    null,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import JSONB

from antahkarana.contracts.store import (
    ANY_LABEL,
    ItemKey,
    ListNamespaces,
    Namespace,
    NamespacePattern,
    Operator,
    SearchItems,
)
from antahkarana.models.db.base import fetch_all, fetch_first
from antahkarana.models.memory.embedder import EmbedderRow
from antahkarana.models.store.store_items import IS_LIVE, StoreItemRow, StorePassageRow, has_key


class FoundItem(NamedTuple):
    id: int
    namespace: list[str]
    key: str
    value: dict[str, Any]
    created_at: datetime
    updated_at: datetime
    expires_at: datetime | None
    score: float | None


class Comparison(NamedTuple):
    path: tuple[str, ...]
    operator: Operator
    operand: Any


class QueryVector(NamedTuple):
    vector: HalfVector
    model: int


_COLUMNS = [getattr(StoreItemRow, name) for name in FoundItem._fields[:-1]]
_NEWEST_FIRST = (StoreItemRow.updated_at.desc(), StoreItemRow.id.desc())
_NUMBER = r"^-?[0-9]{1,255}(\.[0-9]{1,255})?$"
_OPERATORS = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


def get(db: Connection, scope: str, item: ItemKey) -> FoundItem | None:
    return fetch_first(
        db, FoundItem, select(*_COLUMNS, null()).where(has_key(scope, item), IS_LIVE)
    )


def search(
    db: Connection,
    scope: str,
    request: SearchItems,
    comparisons: Sequence[Comparison],
    query: QueryVector | None,
) -> list[FoundItem]:
    """Return items that pass the filter: by their closest passage, then those with no score.

    Every item that passes the filter is scored, so paging neither skips nor repeats one.
    """
    score = _score(query).label("score")
    items = select(*_COLUMNS, score).where(
        StoreItemRow.scope == scope, _under(request.prefix), IS_LIVE, *map(_holds, comparisons)
    )
    if request.query:
        items = items.where(select(1).where(StorePassageRow.item_id == StoreItemRow.id).exists())
    if query:
        items = items.order_by(score.desc().nulls_last())
    page = items.order_by(*_NEWEST_FIRST).limit(request.limit).offset(request.offset)
    return fetch_all(db, FoundItem, page)


def namespaces(db: Connection, scope: str, request: ListNamespaces) -> list[Namespace]:
    depth = request.max_depth
    labels = StoreItemRow.namespace if depth is None else StoreItemRow.namespace[1:depth]
    shown = labels.label("labels")
    matching = select(shown).distinct().where(StoreItemRow.scope == scope, IS_LIVE)
    for pattern in request.patterns:
        matching = matching.where(*_matches(pattern))
    page = matching.order_by(shown).limit(request.limit).offset(request.offset)
    return [tuple(namespace) for namespace in db.scalars(page)]


def _score(query: QueryVector | None) -> ColumnElement[Any]:
    """Score an item by its closest passage, unless the model has changed since the query."""
    if query is None:
        return null()
    distance = StorePassageRow.embedding.op("<=>", return_type=Float)(
        cast(literal(query.vector, StorePassageRow.embedding.type), StorePassageRow.embedding.type)
    )
    best = select(1 - func.min(distance)).where(StorePassageRow.item_id == StoreItemRow.id)
    same_model = select(EmbedderRow.id).filter_by(id=query.model).exists()
    return case((same_model, best.scalar_subquery()))


def _under(prefix: Namespace) -> ColumnElement[bool]:
    """Match a namespace's prefix as an indexed range, which ends at its last label plus U+0001."""
    if not prefix:
        return true()
    end = [*prefix[:-1], prefix[-1] + "\x01"]
    return (StoreItemRow.namespace >= list(prefix)) & (StoreItemRow.namespace < end)


def _matches(pattern: NamespacePattern) -> list[ColumnElement[bool]]:
    labels = pattern.labels
    length = func.cardinality(StoreItemRow.namespace)
    if pattern.match_type == "prefix" and ANY_LABEL not in labels:
        return [_under(labels)]
    before = literal(0) if pattern.match_type == "prefix" else length - len(labels)
    return [
        length >= len(labels),
        *(
            StoreItemRow.namespace[before + place] == label
            for place, label in enumerate(labels, 1)
            if label != ANY_LABEL
        ),
    ]


def _holds(comparison: Comparison) -> ColumnElement[bool]:
    """Return a comparison as SQL. An item that lacks the field passes none, not even `$ne`."""
    field: ColumnElement[Any] = cast(StoreItemRow.value, JSONB)
    for name in comparison.path:
        field = field.op("->", return_type=JSONB)(literal(name, Text))
    as_text = func.jsonb_build_array(field).op("->>", return_type=Text)(0)
    operand = comparison.operand
    sides: tuple[ColumnElement[Any], ColumnElement[Any]]
    if comparison.operator in ("$eq", "$ne"):
        sides = (field, literal(operand, JSONB))
    elif isinstance(operand, str):
        sides = (as_text.collate("C"), literal(operand, Text))
    else:
        is_number = (func.jsonb_typeof(field) == "number") | as_text.regexp_match(_NUMBER)
        sides = (case((is_number, cast(as_text, Numeric))), cast(str(operand), Numeric))
    holds: ColumnElement[bool] = _OPERATORS[comparison.operator](*sides)
    return holds
