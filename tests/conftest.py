"""One real stack for each test process: Postgres, Redis and every process of the Procfile."""

import gc
import os
import socket
import uuid
from contextlib import nullcontext
from functools import partial
from urllib.parse import urlsplit

import pytest
import redis
from hypothesis import HealthCheck, settings

from antahkarana import Antahkarana
from antahkarana.cli import YOUNG_OBJECTS
from antahkarana.local import control
from antahkarana.local.home import Home
from antahkarana.models.db import migrations
from antahkarana.models.db.database import Database
from antahkarana.utils.settings import Servers
from tests import hosted
from tests.support import POLICY, connect

pytest_plugins = ["tests.hosting", "tests.callers"]

gc.set_threshold(YOUNG_OBJECTS)
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("ANTAHKARANA_")]:
    del os.environ[name]  # the tests wipe what they use, so they must never find real servers


SLOW_FILES = ("test_drill", "test_local_stack", "test_docs", "test_cycles", "test_state_machine")


def pytest_addoption(parser):
    parser.addoption("--pooled", action="store_true", help="Use the servers of tests/hosted.py.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark what each test needs, and start the slow files first, so that no test process is left
    with one at the end."""
    for item in items:
        for fixture, marker in (("home", "stack"), ("chromium", "browser")):
            if fixture in item.fixturenames:
                item.add_marker(marker)
    items.sort(key=lambda item: item.path.stem not in SLOW_FILES)


def _set_awkward_defaults(url):
    """Every test runs on a server whose defaults differ from all that we rely on."""
    defaults = {
        "default_transaction_isolation": "serializable",
        "TimeZone": "Pacific/Auckland",
        "DateStyle": "SQL, DMY",
        "IntervalStyle": "sql_standard",
        "extra_float_digits": "-3",
        "fsync": "off",  # for speed: no test cuts the power
    }
    with connect(url) as db:
        for name, value in defaults.items():
            db.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        db.execute("SELECT pg_reload_conf()")


@pytest.fixture(scope="session")
def hosted_servers(request, tmp_path_factory):
    """With `--pooled`, the administrator's way to the servers that the stack uses. Else None."""
    is_pooled = request.config.getoption("--pooled")
    with (
        hosted.provider(tmp_path_factory.mktemp("provider")) if is_pooled else nullcontext() as own
    ):
        yield own


@pytest.fixture(scope="session")
def home(tmp_path_factory, hosted_servers):
    home = Home(tmp_path_factory.mktemp("home"))
    os.environ["ANTAHKARANA_HOME"] = str(home.path)
    try:
        with pytest.MonkeyPatch.context() as patch:  # the workers write their spans to their logs
            patch.setenv("OTEL_TRACES_EXPORTER", "console")
            patch.setenv("OTEL_BSP_SCHEDULE_DELAY", "500")
            state = control.up(home)
        _set_awkward_defaults((hosted_servers or state.servers).database_url)
        yield home
    finally:
        control.down(home)


@pytest.fixture(scope="session")
def servers(home, hosted_servers):
    return Servers.from_env() if hosted_servers else home.read().servers


@pytest.fixture(scope="session")
def client(servers):
    with Antahkarana.from_env() as mind:
        yield mind


@pytest.fixture(scope="session")
def sql(servers, hosted_servers):
    def execute(statement, *values):
        with connect((hosted_servers or servers).database_url) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else cursor.rowcount

    return execute


@pytest.fixture
def broker(servers):
    with redis.Redis.from_url(servers.redis_url) as connection:
        yield connection


@pytest.fixture
def mind(client, sql):
    """The client, with the tests' policy, the default tuning, and no runs from earlier tests."""
    for table in ("runs", "charges", "halts", "past_actions"):
        sql(f"DELETE FROM antahkarana.{table}")
    client.apply_policy(POLICY)
    client.apply_tuning({})
    return client


@pytest.fixture
def realm():
    return f"realm:{uuid.uuid4().hex[:8]}"


@pytest.fixture(params=["inline", "celery"])
def run(request, mind, realm):
    """Process a message in the test's realm, once on each runner."""
    return partial(mind.process_cognitive, realm=realm, inline=request.param == "inline")


@pytest.fixture(scope="session")
def migrated_template(servers, sql):
    sql(f"CREATE DATABASE migrated OWNER {urlsplit(servers.database_url).username}")
    migrations.upgrade(database := Database(f"{servers.database_url.rpartition('/')[0]}/migrated"))
    database.close()
    sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'migrated'")
    return "migrated"


@pytest.fixture
def spare_database(request, servers, sql):
    """The URL of a database that no worker serves. It is empty, unless the test uses `spare`."""
    name = f"spare_{uuid.uuid4().hex[:8]}"
    migrated = "spare" in request.fixturenames
    template = request.getfixturevalue("migrated_template") if migrated else "template1"
    owner = urlsplit(servers.database_url).username
    sql(f"CREATE DATABASE {name} TEMPLATE {template} OWNER {owner}")
    yield f"{servers.database_url.rpartition('/')[0]}/{name}"
    sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def spare(spare_database, servers):
    """The environment for a migrated database and a Redis keyspace that no worker serves."""
    redis_url = f"{servers.redis_url[:-1]}5"
    with redis.Redis.from_url(redis_url) as connection:
        connection.flushdb()
    return {"ANTAHKARANA_DATABASE_URL": spare_database, "ANTAHKARANA_REDIS_URL": redis_url}


@pytest.fixture
def closed_port():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def alone(spare):
    """A client on a database that no worker serves. A webhook keeps its events in the outbox."""
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        mind.add_webhook("http://127.0.0.1:9/never-called")
        yield mind


@pytest.fixture
def own_sql(spare_database):
    with connect(spare_database) as connection:

        def execute(statement, *values):
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

        yield execute
