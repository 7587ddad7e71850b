"""The query that loads only the entries of `seen` or `done`, and the fields, that rules read."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import ColumnElement, SQLColumnExpression, and_, false, or_, true

from antahkarana.models.db.base import among

Reach = tuple[Collection[str] | None, datetime | None]
"""The names that a rule reads, and from which moment on. None stands for all."""


class Equal(NamedTuple):
    """A column holds one of the `options`, at one of the `paths`."""

    column: str
    paths: Sequence[Sequence[str]]
    options: Sequence[object]


class Filter(NamedTuple):
    limit: int
    names: Collection[str] | None = None
    since: datetime | None = None
    equal: Sequence[Equal] = ()
    ids: Sequence[int] | None = None


@dataclass(frozen=True)
class Wanted:
    """An entry is loaded if it is among the newest that pass any of the filters."""

    filters: Sequence[Filter]
    keys: Mapping[str, Sequence[str] | None]
    """For each JSON column, the keys to load. None stands for all."""
    max_rows: int
    max_bytes: int


def newest_sql(
    sources: Sequence[str], order: str, wanted: Wanted, columns: str
) -> tuple[str, dict[str, Any]]:
    """A query and its parameters. Each source has `id`, `name`, `at` and the JSON columns.

    It selects `id`, `bytes_so_far`, `name`, the JSON columns and `columns`. Past `max_bytes`, the
    JSON columns are null.
    """
    parameters: dict[str, Any] = {"rows": wanted.max_rows, "bytes": wanted.max_bytes}

    def bound(value: object, sql_type: str) -> str:
        parameters[name := f"p{len(parameters)}"] = value
        return f"CAST(:{name} AS {sql_type})"

    def condition(each: Filter) -> str:
        tests = ["true"]
        if each.ids is not None:
            tests.append(f"id = ANY({bound(list(each.ids), 'bigint[]')})")
        if each.names is not None:
            tests.append(f"name = ANY({bound(list(each.names), 'text[]')})")
        if each.since:
            tests.append(f"at >= {bound(each.since, 'timestamptz')}")
        for column, paths, options in each.equal:
            found = ", ".join(f"to_json({column}) #> {bound(list(p), 'text[]')}" for p in paths)
            texts = bound([to_json(option).decode() for option in options], "text[]")
            matches = f"CAST(coalesce({found}) AS jsonb) = ANY(CAST({texts} AS jsonb[]))"
            tests.append(f"({matches} OR {column} IS NULL)")  # what is unknown may match
        return f"{' AND '.join(tests)} ORDER BY {order} LIMIT {bound(each.limit, 'bigint')}"

    def projected(column: str, keys: Sequence[str] | None) -> str:
        if keys is None:
            return column
        if not keys:
            return f"CAST('{{}}' AS json) AS {column}"
        return f"""CASE WHEN json_typeof({column}) = 'object' THEN (
            SELECT coalesce(json_object_agg(key, value), '{{}}') FROM json_each({column})
            WHERE key = ANY({bound(list(keys), "text[]")})) ELSE {column} END AS {column}"""

    conditions = [condition(each) for each in wanted.filters]
    passing = " UNION ALL ".join(
        f"(SELECT * FROM ({source}) entry WHERE {test})"
        for source in sources
        for test in conditions
    )
    size = " + ".join(f"coalesce(octet_length(CAST({name} AS text)), 0)" for name in wanted.keys)
    shown = (f"CASE WHEN bytes_so_far <= :bytes THEN {name} END AS {name}" for name in wanted.keys)
    query = f"""
        WITH newest AS MATERIALIZED (
            SELECT id, name, {", ".join(projected(*item) for item in wanted.keys.items())},
                   {columns}
            FROM (SELECT DISTINCT ON ({order.replace(" DESC", "")}) * FROM ({passing}) passing
                  ORDER BY {order} LIMIT :rows) once)
        SELECT id, bytes_so_far, name, {", ".join(shown)}, {columns}
        FROM (SELECT *, sum({size}) OVER (ORDER BY {order}) AS bytes_so_far FROM newest) sized
        ORDER BY {order}"""
    return query, parameters


def reached_by(
    reaches: Iterable[Reach], name: SQLColumnExpression[str], at: SQLColumnExpression[Any]
) -> ColumnElement[bool]:
    """Whether any of these rules can read a row."""
    each = (
        and_(among(name, names) if names else true(), at >= since if since else true())
        for names, since in reaches
    )
    return or_(false(), *each)
