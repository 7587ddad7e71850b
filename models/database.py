"""The connection pool, and the one place where Postgres's failures become our errors."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import psycopg
from psycopg.adapt import Dumper
from psycopg.pq import ExecStatus, Format
from pydantic_core import from_json, to_json
from sqlalchemy import URL, Connection, create_engine, event, exc, func, make_url, select

from antahkarana.contracts.errors import Deadlock, InvalidInput, SchemaOutdated, Unavailable
from antahkarana.models.base import REVISION, SCHEMA, Half

# A frozen process loses its locks after this long, and another can take over its runs.
_SESSION = "SET idle_in_transaction_session_timeout = '10s'; SET jit = off"
_BEGIN, _BEGIN_LIGHTLY = b"BEGIN", b"BEGIN; SET LOCAL synchronous_commit = off"
_CONNECTION = {
    "application_name": "antahkarana",
    "connect_timeout": 3,
    "keepalives_idle": 10,
    "tcp_user_timeout": 15_000,
}


class Database:
    """Opens no connection until it is used, and none that a forked child would share."""

    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self._engine = create_engine(
            self.url,
            pool_size=4,
            max_overflow=8,
            isolation_level="AUTOCOMMIT",  # `_open` begins each transaction itself
            pool_use_lifo=True,
            hide_parameters=True,
            json_serializer=to_json,
            json_deserializer=from_json,
            connect_args={k: v for k, v in _CONNECTION.items() if k not in self.url.query},
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "do_execute", _choose_format)
        self._pid = os.getpid()
        self._schema_checked = False

    @contextmanager
    def begin(self, *, durable: bool = True) -> Iterator[Connection]:
        """A transaction. One that is not `durable` is whole or absent after a crash."""
        with self._connected(_BEGIN if durable else _BEGIN_LIGHTLY) as db:
            yield self._checked(db)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For reads alone. They see what they would in a transaction, and save its round trips."""
        with self._connected(None) as db:
            yield self._checked(db)

    def unchecked(self) -> AbstractContextManager[Connection]:
        """A transaction on a database that may not have our tables yet."""
        return self._connected(_BEGIN)

    def _checked(self, db: Connection) -> Connection:
        if not self._schema_checked:
            _check_schema(db)
            self._schema_checked = True
        return db

    @contextmanager
    def _connected(self, begin: bytes | None) -> Iterator[Connection]:
        if self._pid != os.getpid():
            self._engine.dispose(close=False)
            self._pid = os.getpid()
        try:
            with self._open(begin) as db:
                yield db
                db.commit()
        except exc.TimeoutError:
            raise Unavailable("Every Postgres connection is busy. Try again shortly.") from None
        except exc.DBAPIError as error:
            cause = str(error.orig).strip().splitlines()[0].rpartition("failed: ")[2]
            if isinstance(error.orig, psycopg.errors.InsufficientPrivilege):
                raise Unavailable(f"Postgres refused: {cause}. Grant the role more.") from None
            if isinstance(error.orig, psycopg.errors.DeadlockDetected):
                raise Deadlock("Two writes waited for each other. Try again.") from None
            lost = error.connection_invalidated or isinstance(error, exc.OperationalError)
            if not lost or isinstance(error.orig, psycopg.errors.ProgramLimitExceeded):
                raise
            raise Unavailable(
                f"Postgres at {self.url.host or 'its socket'}:{self.url.port or 5432} can't be "
                f"used ({cause}). Run `antahkarana up`, or check ANTAHKARANA_DATABASE_URL."
            ) from None

    @contextmanager
    def holding(self, name: str, *, wait: bool) -> Iterator[bool]:
        """Try for a lock that lasts across transactions, and that dies with this process."""
        take = func.pg_try_advisory_lock(func.hashtextextended(f"{SCHEMA}:{name}", 0))
        with self.reading() as db:
            while not (held := db.scalar(select(take))) and wait:
                time.sleep(0.1)
            try:
                yield bool(held)
            finally:
                db.execute(select(func.pg_advisory_unlock_all()))

    def _open(self, begin: bytes | None) -> Connection:
        """It passes over a connection that died idle, at no round trip's cost."""
        while True:
            db = self._engine.connect()
            driver: Any = db.connection.driver_connection
            with suppress(psycopg.OperationalError):
                for _ in range(0 if begin else 2):  # the server's goodbye, and then the end
                    driver.pgconn.consume_input()
                if not begin or driver.pgconn.exec_(begin).status == ExecStatus.COMMAND_OK:
                    db.begin()
                    return db
            db.invalidate()
            db.close()

    def close(self) -> None:
        self._engine.dispose(close=self._pid == os.getpid())


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        parsed = None
    if parsed is None or not parsed.drivername.startswith("postgres"):
        raise InvalidInput("The database URL must look like postgresql://user:password@host/name.")
    return parsed.set(drivername="postgresql+psycopg")


def _configure(connection: psycopg.Connection[Any], _: object) -> None:
    connection.execute(_SESSION)
    connection.commit()
    connection.adapters.register_dumper(Half, _HalfDumper)


class _HalfDumper(Dumper):
    """It names no type, so Postgres reads it as the `halfvec` that the query casts it to."""

    format = Format.BINARY

    def dump(self, vector: Half) -> bytes:
        return vector.data


def _choose_format(cursor: psycopg.Cursor[Any], _: str, __: object, context: Any) -> None:
    """A statement that reads many bytes can ask for them in binary. Text would double them."""
    if context.execution_options.get("binary"):
        cursor.format = Format.BINARY


def _check_schema(db: Connection) -> None:
    versions = f"{SCHEMA}.alembic_version"
    found = None
    if db.exec_driver_sql(f"SELECT to_regclass('{versions}')").scalar():
        found = db.exec_driver_sql(f"SELECT version_num FROM {versions}").scalar()
    if found is None:
        raise SchemaOutdated("The database has none of our tables. Run `antahkarana db upgrade`.")
    if found != REVISION:
        raise SchemaOutdated(
            f"The database is at revision {found}, and this version needs {REVISION}. "
            "Run `antahkarana db upgrade`, or upgrade this package if the database is ahead."
        )
