"""Statements that run on every call, compiled once and handed straight to the driver.

SQLAlchemy's own way to execute a statement costs about as much as the round trip to Postgres.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import psycopg
from sqlalchemy import Connection, Dialect, Select, TextClause, UpdateBase, text

from antahkarana.models.db import pending
from antahkarana.models.db.pending import Bound, Sql

Parameters = Mapping[str, object]
Source = str | TextClause | Select[*tuple[Any, ...]] | UpdateBase

_TABLE = re.compile(r"\bantahkarana\.(\w+)")
_CHANGED_TABLE = re.compile(r"\b(?:INSERT INTO|UPDATE|DELETE FROM) antahkarana\.(\w+)")


class _Compiled(NamedTuple):
    sql: Sql
    names: tuple[str, ...]
    """Of the placeholders, in their order."""
    constants: Parameters
    """The values that the statement holds itself."""
    converters: Mapping[str, Callable[[Any], Any]]


class Prepared:
    """A statement that is compiled once. An insert or update sets the columns that it is passed.

    Results come in binary, as the driver reads them: select no vector, and use no `in_`. One that
    `carries` has no `WITH` of its own, and takes the transaction's pending writes along.
    """

    def __init__(self, statement: Source, *, carries: bool = False) -> None:
        self.source = text(statement) if isinstance(statement, str) else statement
        self.columns: tuple[str, ...] = ()
        """The names of what it returns, once it has run."""
        self._carries = carries
        self._by_names: dict[tuple[str, ...], _Compiled] = {}

    def run(self, db: Connection, parameters: Parameters | None = None) -> psycopg.Cursor[Any]:
        cursor = pending.execute(db, self.bind(db, parameters or {}), carry=self._carries)
        self.columns = self.columns or tuple(column.name for column in cursor.description or ())
        return cursor

    def scalar(self, db: Connection, parameters: Parameters | None = None) -> Any:
        """The first value of the first row, or None."""
        row = self.run(db, parameters).fetchone()
        return row[0] if row else None

    def scalars(self, db: Connection, parameters: Parameters | None = None) -> list[Any]:
        return [row[0] for row in self.run(db, parameters).fetchall()]

    def bind(self, db: Connection, parameters: Parameters) -> Bound:
        if (given := tuple(parameters)) not in self._by_names:
            self._by_names[given] = self._compile(db.dialect, given)
        sql, names, constants, converters = self._by_names[given]
        values = {**constants, **parameters}
        for name in converters:
            values[name] = converters[name](values[name])
        return sql, [values[name] for name in names]

    def _compile(self, dialect: Dialect, given: tuple[str, ...]) -> _Compiled:
        compiled = self.source.compile(dialect=dialect, column_keys=list(given))
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        converters = {
            name: bind.type.dialect_impl(dialect).bind_processor(dialect)
            for name, bind in binds.items()
        }
        numbered = str(compiled) % {name: f"${n}" for n, name in enumerate(binds, 1)}
        return _Compiled(
            self._as_sql(numbered, len(binds)),
            tuple(binds),
            {name: bind.value for name, bind in binds.items() if not bind.required},
            {name: convert for name, convert in converters.items() if convert},
        )

    def _as_sql(self, numbered: str, arity: int) -> Sql:
        changes = frozenset(_CHANGED_TABLE.findall(numbered))
        return Sql(numbered, arity, frozenset(_TABLE.findall(numbered)), changes)


class Write:
    """A write that returns nothing, and so can wait to be sent with the transaction's others.

    Each part is named, and a later part may read what an earlier one returns. The positional
    arguments name the tables that it changes through a trigger.
    """

    def __init__(self, *triggered: str, **parts: Source) -> None:
        self._parts = [_Part(name, source, triggered) for name, source in parts.items()]

    def defer(self, db: Connection, parameters: Parameters) -> None:
        pending.add(db, [part.bind(db, parameters) for part in self._parts])

    def defer_each(self, db: Connection, rows: Iterable[Parameters]) -> None:
        for row in rows:
            self.defer(db, row)


class _Part(Prepared):
    def __init__(self, name: str, source: Source, triggered: tuple[str, ...]) -> None:
        super().__init__(source)
        self._name = name
        self._triggered = triggered

    def _as_sql(self, numbered: str, arity: int) -> Sql:
        sql = super()._as_sql(f"{self._name} AS ({numbered})", arity)
        triggered = self._triggered
        return sql._replace(
            tables=sql.tables.union(triggered), changes=sql.changes.union(triggered)
        )
