"""Statements that run on every call, compiled once and handed straight to the driver.

SQLAlchemy's own way to execute a statement costs about as much as the round trip to Postgres.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import psycopg
from sqlalchemy import Connection, Dialect, Select, TextClause, UpdateBase, text

Parameters = Mapping[str, object]


class _Compiled(NamedTuple):
    sql: str
    constants: Parameters
    """The values that the statement holds itself."""
    converters: Mapping[str, Callable[[Any], Any]]


class Prepared:
    """A statement that is compiled once. An insert or update sets the columns that it is passed.

    Results come in binary, as the driver reads them: select no vector, and use no `in_`.
    """

    def __init__(self, statement: str | TextClause | Select[*tuple[Any, ...]] | UpdateBase) -> None:
        self.source = text(statement) if isinstance(statement, str) else statement
        self.columns: tuple[str, ...] = ()
        """The names of what it returns, once it has run."""
        self._by_names: dict[tuple[str, ...], _Compiled] = {}

    def run(self, db: Connection, parameters: Parameters | None = None) -> psycopg.Cursor[Any]:
        sql, values = self._bind(db, parameters or {})
        cursor = _cursor(db).execute(sql, values)
        self.columns = self.columns or tuple(column.name for column in cursor.description or ())
        return cursor

    def run_each(self, db: Connection, rows: Iterable[Parameters]) -> None:
        """Run the statement for each row, in one round trip. Every row has the same names."""
        bound = [self._bind(db, row) for row in rows]
        if len(bound) > 1:
            _cursor(db).executemany(bound[0][0], [values for _, values in bound])
        elif bound:
            _cursor(db).execute(*bound[0])

    def scalar(self, db: Connection, parameters: Parameters | None = None) -> Any:
        """The first value of the first row, or None."""
        row = self.run(db, parameters).fetchone()
        return row[0] if row else None

    def scalars(self, db: Connection, parameters: Parameters | None = None) -> list[Any]:
        return [row[0] for row in self.run(db, parameters).fetchall()]

    def _bind(self, db: Connection, parameters: Parameters) -> tuple[str, dict[str, object]]:
        if (names := tuple(parameters)) not in self._by_names:
            self._by_names[names] = self._compile(db.dialect, names)
        sql, constants, converters = self._by_names[names]
        values = {**constants, **parameters}
        for name, convert in converters.items():
            values[name] = convert(values[name])
        return sql, values

    def _compile(self, dialect: Dialect, names: tuple[str, ...]) -> _Compiled:
        compiled = self.source.compile(dialect=dialect, column_keys=list(names))
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        converters = {
            name: bind.type.dialect_impl(dialect).bind_processor(dialect)
            for name, bind in binds.items()
        }
        return _Compiled(
            str(compiled),
            {name: bind.value for name, bind in binds.items() if not bind.required},
            {name: convert for name, convert in converters.items() if convert},
        )


def _cursor(db: Connection) -> psycopg.Cursor[Any]:
    driver: Any = db.connection.driver_connection
    cursor: psycopg.Cursor[Any] = driver.cursor(binary=True)
    return cursor
