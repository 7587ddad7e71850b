"""Reading the item store: by key, by filter and by meaning."""

import operator
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from pgvector import HalfVector
from sqlalchemy import (
    ColumnElement,
    Connection,
    Float,
    Numeric,
    Text,
    and_,
    case,
    cast,
    func,
    literal,
    null,
    or_,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from antahkarana.contracts.store import (
    ANY_LABEL,
    ItemKey,
    ListNamespaces,
    Namespace,
    NamespacePattern,
    Operator,
    Read,
    SearchItems,
)
from antahkarana.models.db.base import fetch_all
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory.embedder import EmbedderRow
from antahkarana.models.store.store_items import (
    IS_LIVE,
    StoreItemRow,
    StorePassageRow,
    keys_as_json,
)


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


class AllOf(NamedTuple):
    parts: Sequence["Condition"]


class AnyOf(NamedTuple):
    parts: Sequence["Condition"]


Condition = Comparison | AllOf | AnyOf


class QueryVector(NamedTuple):
    vector: HalfVector
    model: int


_COLUMNS = [getattr(StoreItemRow, name) for name in FoundItem._fields[:-1]]
_NEWEST_FIRST = (StoreItemRow.updated_at.desc(), StoreItemRow.id.desc())
_UNSCORED = select(*_COLUMNS, null()).order_by(*_NEWEST_FIRST)
_NUMBER = r"^-?[0-9]{1,255}(\.[0-9]{1,255})?$"
_OPERATORS = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}
_GET = Prepared("""
    SELECT id, item.namespace, item.key, value, created_at, updated_at, expires_at,
        CAST(NULL AS float8) AS score
    FROM json_to_recordset(CAST(:keys AS json)) AS given (namespace text[], key text),
    LATERAL (
        SELECT * FROM antahkarana.store_items
        WHERE scope = :scope AND namespace = given.namespace AND key = given.key LIMIT 1
    ) item
    WHERE :with_expired OR expires_at IS NULL OR expires_at > now()
""")


def get(
    db: Connection, scope: str, items: Sequence[ItemKey], with_expired: bool
) -> list[FoundItem]:
    """Return those of the items that exist."""
    given = {"scope": scope, "keys": keys_as_json(items), "with_expired": with_expired}
    return fetch_all(db, FoundItem, _GET, given)


def search(
    db: Connection,
    scope: str,
    request: SearchItems,
    condition: Condition,
    query: QueryVector | None,
) -> list[FoundItem]:
    """Return items that pass the filter: by their closest passage, then those with no score.

    Every item that passes the filter is scored, so paging neither skips nor repeats one.
    """
    items = _UNSCORED
    if query:
        score = _score(query).label("score")
        items = select(*_COLUMNS, score).order_by(score.desc().nulls_last(), *_NEWEST_FIRST)
    items = items.where(*_visible(scope, request), _under(request.prefix), _holds(condition))
    if request.query:
        items = items.where(select(1).where(StorePassageRow.item_id == StoreItemRow.id).exists())
    return fetch_all(db, FoundItem, items.limit(request.limit).offset(request.offset))


def namespaces(db: Connection, scope: str, request: ListNamespaces) -> list[Namespace]:
    depth = request.max_depth
    labels = StoreItemRow.namespace if depth is None else StoreItemRow.namespace[1:depth]
    shown = labels.label("labels")
    matching = select(shown).distinct().where(*_visible(scope, request))
    for pattern in request.patterns:
        matching = matching.where(*_matches(pattern))
    page = matching.order_by(shown).limit(request.limit).offset(request.offset)
    return [tuple(namespace) for namespace in db.scalars(page)]


def _visible(scope: str, request: Read) -> list[ColumnElement[bool]]:
    return [StoreItemRow.scope == scope, *(() if request.with_expired else (IS_LIVE,))]


def _score(query: QueryVector) -> ColumnElement[Any]:
    """Score an item by its closest passage, unless the model has changed since the query."""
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


def _holds(condition: Condition) -> ColumnElement[bool]:
    if isinstance(condition, Comparison):
        return _compare(condition)
    parts = list(map(_holds, condition.parts))
    if len(parts) == 1:
        return parts[0]
    return and_(true(), *parts) if isinstance(condition, AllOf) else or_(*parts)


@lru_cache(maxsize=256)
def _field(path: tuple[str, ...]) -> ColumnElement[Any]:
    """Return the field at a path. Dots in a name lead inward, unless a field has that very name."""
    value = cast(StoreItemRow.value, JSONB)
    field: ColumnElement[Any] = value
    for name in path:
        field = field.op("->", return_type=JSONB)(literal(name, Text))
    steps = [step for name in path for step in name.split(".")]
    if len(steps) == len(path):
        return field
    return func.coalesce(field, value.op("#>", return_type=JSONB)(literal(steps, ARRAY(Text))))


def _compare(comparison: Comparison) -> ColumnElement[bool]:
    """Return a comparison as SQL. An item that lacks the field passes none, not even `$ne`."""
    field = _field(comparison.path)
    operand = comparison.operand
    sides: tuple[ColumnElement[Any], ColumnElement[Any]]
    if comparison.operator in ("$eq", "$ne"):
        sides = (field, literal(operand, JSONB))
    elif isinstance(operand, str):
        sides = (_as_text(field).collate("C"), literal(operand, Text))
    else:
        as_text = _as_text(field)
        is_number = (func.jsonb_typeof(field) == "number") | as_text.regexp_match(_NUMBER)
        sides = (case((is_number, cast(as_text, Numeric))), cast(str(operand), Numeric))
    holds: ColumnElement[bool] = _OPERATORS[comparison.operator](*sides)
    return holds


def _as_text(field: ColumnElement[Any]) -> ColumnElement[Any]:
    return func.jsonb_build_array(field).op("->>", return_type=Text)(0)
