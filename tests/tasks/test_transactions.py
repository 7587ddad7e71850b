"""`enqueue(connection=)` joins the app's transaction."""

import asyncio
import sqlite3
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from unittest.mock import patch

import psycopg
import psycopg2
import pytest
from django.conf import settings
from django.db import transaction
from django.db.utils import ConnectionHandler
from django.utils.connection import ConnectionProxy
from psycopg.rows import dict_row
from psycopg2.extras import RealDictCursor
from sqlalchemy import NullPool, create_engine, make_url
from sqlalchemy.orm import Session

from antahkarana import AsyncAntahkarana, Conflict, InvalidInput, NotFound, QueueFull, Unavailable
from antahkarana.models.runs import joined
from tests.support import connect

TEXT = "My parcels go to the café: 100% sure, %(realm)s :text '\\"


def engine(url, driver="psycopg"):
    url = make_url(url).set(drivername=f"postgresql+{driver}")
    return create_engine(url, poolclass=NullPool)


@contextmanager
def django_atomic(url):
    if not settings.configured:
        settings.configure()
    url = make_url(url)
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": url.database, "HOST": url.host}
    database |= {"PORT": url.port, "USER": url.username, "PASSWORD": url.password}
    handler = ConnectionHandler({"default": database})
    ours = patch.object(transaction, "connections", handler)
    with ours, closing(handler["default"]), transaction.atomic():
        yield ConnectionProxy(handler, "default")


@contextmanager
def sqlalchemy_session(url, driver="psycopg"):
    with Session(engine(url, driver)) as session, session.begin():
        yield session


def sqlalchemy_on_psycopg2(url):
    return sqlalchemy_session(url, "psycopg2")


@contextmanager
def sqlalchemy_connection(url):
    with engine(url).connect() as connection:
        yield connection
        connection.commit()


@contextmanager
def psycopg_transaction(url):
    connection = psycopg.connect(url, autocommit=True, row_factory=dict_row)
    with connection, connection.transaction():
        yield connection


@contextmanager
def psycopg2_transaction(url):
    with closing(psycopg2.connect(url, cursor_factory=RealDictCursor)) as connection, connection:
        yield connection


APPS = [
    django_atomic,
    sqlalchemy_session,
    sqlalchemy_on_psycopg2,
    sqlalchemy_connection,
    psycopg_transaction,
    psycopg2_transaction,
]


@pytest.mark.parametrize("begin", APPS)
def test_a_rollback_leaves_no_run_and_a_commit_starts_it(begin, mind, servers, realm, sql):
    with suppress(ZeroDivisionError), begin(servers.database_url) as connection:
        mind.enqueue("This is rolled back.", realm=realm, connection=connection)
        raise ZeroDivisionError
    assert sql("SELECT count(*) FROM antahkarana.runs") == [(0,)]

    options = {"realm": realm, "idempotency_key": "once"}
    with begin(servers.database_url) as connection:
        job = mind.enqueue(TEXT, connection=connection, **options)
        assert mind.enqueue(TEXT, connection=connection, **options) == job
        with pytest.raises(Conflict):
            mind.enqueue("Another request.", connection=connection, **options)
        with pytest.raises(NotFound):
            job.result()
    assert job.result().status == "completed"
    assert sql("SELECT text FROM antahkarana.contents") == [(TEXT,)]
    assert mind.enqueue(TEXT, **options) == job


def test_with_no_transaction_open_the_run_commits_at_once(mind, servers, realm):
    with connect(servers.database_url) as connection:
        assert mind.enqueue(TEXT, realm=realm, connection=connection).result().status == "completed"


def test_a_long_transaction_neither_ages_a_run_nor_costs_it_its_place(
    alone, spare_database, own_sql
):
    with connect(spare_database) as connection, connection.transaction():
        [began] = connection.execute("SELECT now()").fetchone()
        job = alone.enqueue(TEXT, ttl=60, connection=connection)
        later = alone.enqueue("Sent while that transaction was open.")
        [(last_moment,)] = own_sql("SELECT clock_timestamp()")
    times = "SELECT created_at, queued_at, expires_at FROM antahkarana.runs WHERE id = %s"
    [(created_at, queued_at, expires_at)] = own_sql(times, job.trace_id)
    assert began < created_at < last_moment < queued_at
    assert expires_at - queued_at == timedelta(seconds=60)

    runtime = alone._runtime
    assert runtime.queue.expects_commit()
    with runtime.database.begin() as db:
        tuning = runtime.policy_cache.tuning_or_default(db)
        runtime.queue.offer(joined.take_committed(db), tuning)
        assert joined.take_committed(db) == []
    assert list(map(str, runtime.queue.take(100, tuning))) == [job.trace_id, later.trace_id]


def test_the_settings_of_the_connection_stay_as_they_were(mind, servers, realm):
    options = "-c search_path=pg_catalog -c TimeZone=Asia/Tokyo"
    show = "SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql.%'"
    with psycopg.connect(servers.database_url, options=options, row_factory=dict_row) as connection:
        before = connection.execute(show).fetchall()
        jobs = [mind.enqueue(TEXT, realm=realm, connection=connection) for _ in range(7)]
        assert connection.execute(show).fetchall() == before
        assert connection.execute("SELECT name FROM pg_prepared_statements").fetchall() == []
    assert {job.result().status for job in jobs} == {"completed"}


def test_two_serializable_transactions_both_commit(alone, spare_database, own_sql):
    with psycopg.connect(spare_database) as first, psycopg.connect(spare_database) as second:
        assert first.execute("SHOW transaction_isolation").fetchone() == ("serializable",)
        for connection in (first, second):
            alone.enqueue(TEXT, connection=connection)
    assert own_sql("SELECT count(*) FROM antahkarana.runs") == [(2,)]


@pytest.mark.parametrize("driver", [psycopg, psycopg2])
def test_our_errors_leave_the_transaction_usable(driver, alone, mind, spare_database, own_sql):
    alone.apply_tuning({"max_waiting": 1})
    own_sql("CREATE TABLE orders (id int)")
    options = r"-c default_transaction_isolation=read\ committed -c client_encoding=LATIN1"
    with closing(driver.connect(spare_database, options=options)) as connection:
        cursor = connection.cursor()
        cursor.execute("INSERT INTO orders VALUES (1)")
        with pytest.raises(InvalidInput, match="another database"):
            mind.enqueue(TEXT, connection=connection)
        with pytest.raises(InvalidInput, match="client_encoding"):
            alone.enqueue("乌龙茶", connection=connection)
        alone.enqueue(TEXT, connection=connection)
        with pytest.raises(QueueFull):
            alone.enqueue(TEXT, connection=connection)
        cursor.execute("SET LOCAL ROLE pg_monitor")
        with pytest.raises(Unavailable, match="permission denied"):
            alone.enqueue(TEXT, connection=connection)
        cursor.execute("RESET ROLE")
        connection.commit()

        with pytest.raises(driver.DataError):
            cursor.execute("SELECT 1 / 0")
        with pytest.raises(InvalidInput, match="already failed"):
            alone.enqueue(TEXT, connection=connection)
    with pytest.raises(InvalidInput, match="closed"):
        alone.enqueue(TEXT, connection=connection)
    assert own_sql("SELECT count(*) FROM orders, antahkarana.runs") == [(1,)]


def test_what_cannot_be_joined_is_refused(mind, servers, sql):
    async def with_async_objects():
        async with await psycopg.AsyncConnection.connect(servers.database_url) as connection:
            with pytest.raises(InvalidInput, match=r"synchronous.*AsyncConnection"):
                mind.enqueue(TEXT, connection=connection)
            with pytest.raises(InvalidInput, match="async client"):
                await AsyncAntahkarana(mind).enqueue(TEXT, connection=connection)

    asyncio.run(with_async_objects())
    with closing(sqlite3.connect(":memory:")) as sqlite:
        for unusable in (servers.database_url, engine(servers.database_url), sqlite, Session()):
            with pytest.raises(InvalidInput, match="SQLAlchemy"):
                mind.enqueue(TEXT, connection=unusable)
    assert sql("SELECT count(*) FROM antahkarana.runs") == [(0,)]
