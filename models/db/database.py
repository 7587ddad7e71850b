"""The connection pool, and the one place where Postgres's failures become our errors."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import psycopg
from pgvector import HalfVector
from psycopg import errors as postgres
from psycopg.adapt import Buffer, Dumper, Loader
from psycopg.pq import ExecStatus, Format, TransactionStatus
from pydantic_core import from_json, to_json
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc

from antahkarana.contracts.errors import (
    AntahkaranaError,
    Deadlock,
    InvalidInput,
    ReadOnly,
    SchemaOutdated,
    Unavailable,
)
from antahkarana.models.db import database_id, database_url, failover, pending
from antahkarana.models.db.base import SCHEMA
from antahkarana.models.db.database_id import Identity
from antahkarana.utils.lazy import PerProcess, cached_property
from antahkarana.utils.settings import REVISION

POOL_SIZE = 4

# What we rely on, whatever the server's defaults are. Behind a transaction pooler each transaction
# sets it, since a session's settings would be lost, and would leak to the pooler's other clients.
_SETTINGS = {
    "antahkarana.revision": f"'{REVISION}'",  # for `fence`
    "TimeZone": "'UTC'",
    "DateStyle": "'ISO, MDY'",
    "IntervalStyle": "'postgres'",
    "extra_float_digits": "1",
    "jit": "off",
    "idle_in_transaction_session_timeout": "'10s'",  # frees the locks of a frozen process
}
_BEGIN = b"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = %s"
_FIND_PGVECTOR = """(
    SELECT set_config('search_path', extnamespace::regnamespace::text, true)
    FROM pg_extension WHERE extname = 'vector'
)"""
_INSPECT = f"SELECT pg_backend_pid(), {_FIND_PGVECTOR}".encode()


class Database:
    """The pool. It opens no connection until it is used, and shares none with a forked child."""

    def __init__(self, url: str) -> None:
        self.url = database_url.parse(url)
        self._engine = PerProcess(lambda: _create_engine(self.url))
        self._schema_checked = False
        self.answered_at = float("-inf")
        """When Postgres last began a transaction for us, by the monotonic clock."""
        with self.translating_errors():
            self._engine.get()  # so that the driver is imported now, and a bad URL is refused

    @contextmanager
    def begin(self, *, durable: bool = True) -> Iterator[Connection]:
        """Open a transaction. A crash may lose one that is not `durable`, but never half of it."""
        with self._connected(_BEGIN % (b"on" if durable else b"off")) as db:
            if not self._schema_checked:
                _check_schema(db)
                self._schema_checked = True
            yield db

    def unchecked(self) -> AbstractContextManager[Connection]:
        """A transaction on a database that may not have our tables yet."""
        return self._connected(_BEGIN % b"on")

    @cached_property
    def identity(self) -> Identity:
        with self.unchecked() as db:
            return database_id.read(db)

    def check_writable(self) -> None:
        """Raise `ReadOnly` if a write would be refused."""
        with self.unchecked() as db:
            if db.exec_driver_sql("SHOW transaction_read_only").scalar_one() == "on":
                raise postgres.ReadOnlySqlTransaction

    def close(self) -> None:
        self._engine.get().dispose()

    @contextmanager
    def _connected(self, begin: bytes) -> Iterator[Connection]:
        with self.translating_errors(), self._connect(begin) as db:
            try:
                yield db
                pending.send(db)
            except BaseException:
                pending.discard(db)
                _discard_if_unusable(db)
                raise
            db.commit()

    def _connect(self, begin: bytes) -> Connection:
        """Take a connection and begin, skipping any that died while they were idle."""
        for _ in range(POOL_SIZE + 2):
            try:
                db = self._engine.get().connect()
            except exc.DBAPIError as error:
                raise self._unreachable(error.orig) from None
            driver: Any = db.connection.driver_connection
            with suppress(psycopg.OperationalError):
                if self._start_transaction(db, begin):
                    self.answered_at = time.monotonic()
                    db.begin()
                    return db
            cause = driver.pgconn.get_error_message()
            db.invalidate()
            db.close()
        raise self._unreachable(cause)

    def _start_transaction(self, db: Connection, begin: bytes) -> bool:
        """Begin in one round trip, after two more on a new connection."""
        driver: Any = db.connection.driver_connection
        settings = db.info.get("settings")
        if settings is None and (settings := self._set_up(db)) is None:
            return False
        return bool(driver.pgconn.exec_(begin + settings).status != ExecStatus.FATAL_ERROR)

    def _set_up(self, db: Connection) -> bytes | None:
        """Find pgvector and any pooler. Return what each transaction must set, or None if it fails.

        A pooler gives its client a process id of its own making. It may run each transaction on
        another server connection, where our prepared statements would be missing.
        """
        driver: Any = db.connection.driver_connection
        found = driver.pgconn.exec_(_INSPECT)
        if found.status == ExecStatus.FATAL_ERROR:
            return None
        search_path = found.get_value(0, 1)
        wanted = _SETTINGS | ({"search_path": search_path.decode()} if search_path else {})
        settings = "".join(
            f"; SET LOCAL {name} = {value}" for name, value in wanted.items()
        ).encode()
        is_relayed = int(found.get_value(0, 0)) != driver.pgconn.backend_pid
        if is_relayed or database_url.names_a_pooler(self.url):
            db.info["is_pooled"] = True
            driver.prepare_threshold = None
        elif search_path:
            result = driver.pgconn.exec_(settings.replace(b"SET LOCAL", b"SET"))
            if result.status == ExecStatus.FATAL_ERROR:
                return None
            settings = b""
        if search_path:  # until pgvector is installed, each transaction looks for it
            db.info["settings"] = settings
        return settings

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (exc.SQLAlchemyError, psycopg.Error) as error:
            raise self._translate(error) from None

    def _translate(self, error: Exception) -> AntahkaranaError:
        """Turn a driver's error into ours, with its message only if that can't quote a user."""
        cause = getattr(error, "orig", None) or error
        name = type(cause).__name__
        match cause:
            case exc.TimeoutError():
                return Unavailable("Every Postgres connection is busy. Try again shortly.")
            case exc.ArgumentError():
                return InvalidInput(f"The database URL can't be used ({name}). Check its options.")
            case postgres.ReadOnlySqlTransaction():
                self.close()  # after a failover, only a new connection reaches the new primary
                return ReadOnly(
                    "Postgres is read-only, so nothing can be stored. Make it writable, or point "
                    "ANTAHKARANA_DATABASE_URL at the primary. Accepted runs wait, and then go on."
                )
            case postgres.DeadlockDetected() | postgres.SerializationFailure():
                return Deadlock("Two writes waited for each other. Try again.")
            case postgres.InsufficientPrivilege():
                return Unavailable(f"Postgres refused: {_first_line(cause)}. Grant the role more.")
            case postgres.UndefinedTable() | postgres.UndefinedColumn():
                self._schema_checked = False
                return SchemaOutdated(
                    f"Our tables have changed ({_first_line(cause)}). Run `antahkarana db upgrade`."
                )
            case postgres.UndefinedObject() | postgres.UndefinedFunction():
                self.close()  # if pgvector was moved, a new connection finds it
                return Unavailable(
                    f"Postgres lacks a type or a function ({name}), perhaps pgvector's. "
                    "Run `antahkarana doctor`."
                )
            case psycopg.DataError() | postgres.ProgramLimitExceeded():
                return InvalidInput(f"Postgres can't take a value ({name}). Shorten or correct it.")
            case psycopg.OperationalError() | postgres.IdleInTransactionSessionTimeout():
                return self._unreachable(cause)
        return AntahkaranaError(f"Postgres refused a statement ({name}). See its log.")

    def _unreachable(self, cause: object) -> Unavailable:
        return Unavailable(
            f"Postgres at {database_url.address(self.url)} can't be used "
            f"({_first_line(cause)}). Run `antahkarana up`, or check ANTAHKARANA_DATABASE_URL."
        )


def is_pooled(db: Connection) -> bool:
    return "is_pooled" in db.info


def find_pgvector(db: Connection) -> None:
    """Put pgvector on the search path of a transaction that has just enabled it."""
    db.exec_driver_sql(f"SELECT {_FIND_PGVECTOR}")


def _discard_if_unusable(db: Connection) -> None:
    """Discard a lost or interrupted connection, whose rollback would fail and hide the cause."""
    if not db.invalidated:
        driver: Any = db.connection.driver_connection
        if driver.info.transaction_status in (TransactionStatus.ACTIVE, TransactionStatus.UNKNOWN):
            db.invalidate()


def _create_engine(url: URL) -> Engine:
    engine = create_engine(
        database_url.for_driver(url),
        pool_size=POOL_SIZE,
        max_overflow=8,
        isolation_level="AUTOCOMMIT",  # `_connect` begins each transaction itself
        pool_use_lifo=True,
        hide_parameters=True,
        json_serializer=to_json,
        json_deserializer=from_json,
    )
    failover.prepare_for_silence(engine)
    event.listen(engine, "connect", _register_types)
    event.listen(engine, "do_execute", _choose_format)
    event.listen(engine, "before_cursor_execute", pending.send)
    event.listen(engine, "rollback", pending.discard)
    return engine


def _first_line(cause: object) -> str:
    return str(cause).strip().partition("\n")[0].rpartition("failed: ")[2]


def _register_types(connection: psycopg.Connection[Any], _: object) -> None:
    connection.adapters.register_dumper(HalfVector, _HalfDumper)
    connection.adapters.register_loader("json", _JsonLoader)
    connection.adapters.register_loader("jsonb", _JsonbLoader)


class _JsonLoader(Loader):
    """Parses bytes as they come. The driver's own loader decodes them first."""

    format = Format.BINARY

    def load(self, data: Buffer) -> Any:
        return from_json(bytes(data))


class _JsonbLoader(_JsonLoader):
    def load(self, data: Buffer) -> Any:
        return from_json(bytes(data[1:]))  # the first byte is the format's version


class _HalfDumper(Dumper):
    """Sends a vector with no type, so Postgres reads the `halfvec` that the query casts it to.

    pgvector's `register_vector` would cost each new connection four lookups, and would fail before
    the extension is installed.
    """

    format = Format.BINARY

    def dump(self, vector: HalfVector) -> bytes:
        return vector.to_binary()


def _choose_format(cursor: psycopg.Cursor[Any], _: str, __: object, context: Any) -> None:
    """Fetch results in binary if the statement asks for that. Text would double their size."""
    if context.execution_options.get("binary"):
        cursor.format = Format.BINARY


def _check_schema(db: Connection) -> None:
    versions = f"{SCHEMA}.alembic_version"
    revision = None
    if db.exec_driver_sql(f"SELECT to_regclass('{versions}')").scalar():
        revision = db.exec_driver_sql(f"SELECT version_num FROM {versions}").scalar()
    check_revision(revision)


def check_revision(revision: str | None) -> None:
    if revision is None:
        raise SchemaOutdated("The database has none of our tables. Run `antahkarana db upgrade`.")
    if revision != REVISION:
        raise SchemaOutdated(
            f"The database is at revision {revision}, and this version needs {REVISION}. "
            "Run `antahkarana db upgrade`, or upgrade this package if the database is ahead."
        )
