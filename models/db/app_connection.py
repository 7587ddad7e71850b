"""An app's own connection, on which we run a few statements and change no setting."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row
from sqlalchemy import Connection, TextClause, exc
from sqlalchemy.dialects.postgresql.base import PGDialect
from sqlalchemy.orm import Session, scoped_session

from antahkarana.contracts.errors import InvalidInput

_SAVEPOINT = (
    "SAVEPOINT antahkarana",
    "RELEASE antahkarana",
    "ROLLBACK TO antahkarana; RELEASE antahkarana",
)
_TRANSACTION = ("BEGIN", "COMMIT", "ROLLBACK")
_FAILED = "The connection's transaction has already failed. Roll it back first."


class AppConnection:
    """Runs our statements on the app's psycopg or psycopg2 connection.

    Select only text, since the app's type loaders and date style decide how other types are read.
    """

    def __init__(self, connection: object) -> None:
        self._driver = _driver_of(connection)
        if self._driver.closed:
            raise InvalidInput("The connection is closed.")
        if self._driver.info.transaction_status == TransactionStatus.INERROR:
            raise InvalidInput(_FAILED)

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """An error undoes our statements only. With no transaction to join, they get their own."""
        self._execute("SELECT 1")  # psycopg2's `with` begins its transaction only at a statement
        is_idle = self._driver.info.transaction_status == TransactionStatus.IDLE
        begin, keep, undo = _TRANSACTION if self._driver.autocommit and is_idle else _SAVEPOINT
        self._execute(begin)
        try:
            yield
        except BaseException:
            with suppress(psycopg.Error):  # the connection is lost, which the first error says
                for statement in undo.split("; "):
                    self._execute(statement)
            raise
        self._execute(keep)

    def first(
        self, statement: TextClause, parameters: Mapping[str, object] | None = None
    ) -> tuple[Any, ...] | None:
        return self._execute(_in_driver_style(statement), parameters or {})

    def _execute(
        self, sql: str, parameters: Mapping[str, object] | None = None
    ) -> tuple[Any, ...] | None:
        try:
            if not isinstance(self._driver, psycopg.Connection):
                return _execute_on_psycopg2(self._driver, sql, parameters)
            with psycopg.Cursor(self._driver, row_factory=tuple_row) as cursor:
                cursor.execute(sql, parameters, prepare=False)  # a pooler may lose what is prepared
                return None if parameters is None else cursor.fetchone()
        except UnicodeEncodeError:
            raise InvalidInput(
                "The connection's client_encoding can't hold this request. Set it to UTF8."
            ) from None


def _execute_on_psycopg2(
    driver: Any, sql: str, parameters: Mapping[str, object] | None
) -> tuple[Any, ...] | None:
    """Execute a statement and raise psycopg's errors, which `Database` can translate."""
    psycopg2 = sys.modules["psycopg2"]
    try:
        with closing(psycopg2.extensions.cursor(driver)) as cursor:
            cursor.execute(sql, parameters)
            return None if parameters is None else cursor.fetchone()
    except psycopg2.Error as error:
        kind: type[psycopg.Error] = psycopg.OperationalError
        with suppress(KeyError):
            kind = psycopg.errors.lookup(error.pgcode or "")
        raise kind(error.diag.message_primary or "the connection was lost") from None


@cache
def _in_driver_style(statement: TextClause) -> str:
    dialect = PGDialect(paramstyle="pyformat")  # type: ignore[no-untyped-call]
    return str(statement.compile(dialect=dialect))


def _driver_of(connection: Any) -> Any:
    if isinstance(connection, Session | scoped_session | Connection):
        connection = _from_sqlalchemy(connection)
    elif getattr(connection, "vendor", None) == "postgresql":
        connection = _from_django(connection)
    psycopg2 = sys.modules.get("psycopg2")
    if isinstance(connection, psycopg.Connection) or (
        psycopg2
        and isinstance(connection, psycopg2.extensions.connection)
        and not connection.async_
    ):
        return connection
    kind = type(connection)
    raise InvalidInput(
        "connection must be a psycopg connection, a SQLAlchemy Connection or Session, or a Django "
        "connection. It must be synchronous, and reach Postgres through psycopg or psycopg2. "
        f"This is a {kind.__module__}.{kind.__qualname__}."
    )


def _from_sqlalchemy(given: Session | scoped_session[Any] | Connection) -> object:
    try:
        connection = given if isinstance(given, Connection) else given.connection()
        if not connection.in_transaction():
            connection.begin()  # as its first statement would, or its `commit` would do nothing
        return connection.connection.driver_connection
    except exc.SQLAlchemyError as error:
        raise InvalidInput(
            f"SQLAlchemy has no usable connection here ({type(error).__name__}). It must be open, "
            "bound to one engine, and not waiting for a rollback."
        ) from error


def _from_django(connection: Any) -> object:
    if connection.needs_rollback:
        raise InvalidInput(_FAILED)
    connection.validate_thread_sharing()
    connection.ensure_connection()
    return connection.connection
