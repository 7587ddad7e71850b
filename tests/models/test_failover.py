"""Several Postgres hosts in one URL, and machines that go silent."""

import os
import select
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing

import pytest
from sqlalchemy import make_url

from antahkarana import Antahkarana
from antahkarana.contracts.errors import InvalidInput, Unavailable
from antahkarana.contracts.names import Group
from antahkarana.models.db import database_url
from antahkarana.models.db.database import Database
from antahkarana.tasks.app import build_app, dispatch
from antahkarana.tasks.broker import presence
from antahkarana.tasks.order import stage_of
from antahkarana.utils.settings import DATABASE_URL
from tests import hosted
from tests.support import eventually

IMPATIENT_WORKER = """
from antahkarana.cli import main
from antahkarana.tasks.broker import postgres_watch, presence, transport

postgres_watch.PROBE_SECONDS = 0.05
presence.BEAT_SECONDS = 0.2
postgres_watch.SILENCE_SECONDS = 0.2
transport.Transport.brpop_timeout = 0.05
main(["worker", "guard"])
"""


def with_hosts(url, *ports):
    login = url.partition("@")[0]
    return f"{login}@{','.join(f'127.0.0.1:{port}' for port in ports)}/{make_url(url).database}"


@pytest.mark.parametrize(
    ("url", "hosts", "ports", "role"),
    [
        ("postgres://me:a,b@one:1,two/shop", "one,two", "1,5432", "primary"),
        ("postgres://[::1]:1,two:2/shop?target_session_attrs=any", "::1,two", "1,2", "any"),
        ("postgres:///shop?host=one,two&port=1,2", "one,two", "1,2", "primary"),
        ("postgres://me:a,b@one:1/shop", None, None, None),
    ],
)
def test_a_url_may_list_hosts_and_then_means_the_primary(url, hosts, ports, role):
    parsed = database_url.for_driver(database_url.parse(url))
    found = map(parsed.query.get, ("host", "port", "target_session_attrs"))
    assert (parsed.database, *found) == ("shop", hosts, ports, role)


@pytest.mark.parametrize(
    "url", ["me:a,b?c@h/db", "me:12,b?c@h/db", "h/db?password=a@b,c", "me@h1,h2:6432/db"]
)
def test_a_url_with_a_comma_means_what_it_did_in_the_first_release(url):
    assert database_url.parse(f"postgresql://{url}") == make_url(f"postgresql+psycopg://{url}")


@pytest.mark.parametrize("hosts", ["one:1,", "one:x,two", "one:1,,two"])
def test_a_bad_list_of_hosts_is_refused(hosts):
    with pytest.raises(InvalidInput, match="must look like"):
        Database(f"postgresql://me@{hosts}/shop")


def test_an_error_names_every_host(servers, closed_port):
    database = Database(with_hosts(servers.database_url, closed_port, closed_port))
    with pytest.raises(Unavailable, match=r"at 127\.0\.0\.1,127\.0\.0\.1 can't"), database.begin():
        pass


def test_new_connections_go_first_to_the_host_that_answered(servers):
    with socket.socket() as first:
        first.bind(("127.0.0.1", 0))
        ports = (first.getsockname()[1], make_url(servers.database_url).port)
        url = with_hosts(servers.database_url, *ports)
        with closing(Database(url)) as database, database.begin():  # the first host refuses
            first.listen()  # and from now on it would keep a caller waiting
            with database.begin():
                assert select.select([first], [], [], 0)[0] == []


@pytest.mark.parametrize(("options", "timeout"), [("", "5000"), ("?tcp_user_timeout=900", "900")])
def test_postgres_gives_up_on_a_silent_client_when_the_client_would(servers, options, timeout):
    with closing(Database(servers.database_url + options)) as database, database.begin() as db:
        db.rollback()
        shown = "SELECT current_setting('tcp_keepalives_idle'), current_setting('tcp_user_timeout')"
        idle, given_up_after = db.exec_driver_sql(shown).one()
    assert (idle, given_up_after) == ("2", timeout if sys.platform == "linux" else "0")


def test_no_setting_is_left_on_a_poolers_connection(servers, pooler):
    url = hosted.as_tenant(servers.database_url, pooler)
    with closing(Database(url)) as database, database.unchecked() as db:
        ours = "SELECT count(*) FROM pg_settings WHERE name ~ '^tcp_' AND source = 'session'"
        assert db.exec_driver_sql(ours).scalar() == 0


def test_a_worker_without_postgres_leaves_messages_to_others_and_status_says_so(spare, sql):
    name = make_url(spare["ANTAHKARANA_DATABASE_URL"]).database
    command = [sys.executable, "-P", "-c", IMPATIENT_WORKER]
    own_url = {DATABASE_URL: f"{spare[DATABASE_URL]}?application_name=cut"}
    with (
        Antahkarana(*spare.values()) as mind,
        subprocess.Popen(command, env=os.environ | spare | own_url) as worker,
    ):
        try:
            keyspace = mind._runtime.keyspace
            queue = keyspace.key("celery:guard")
            eventually(lambda: presence.serving(keyspace)["guard"])
            assert "worker_paused" not in mind.status()["faults"]  # its connection stays open
            sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            its_own = "pg_stat_activity WHERE application_name = 'cut'"
            sql(f"SELECT pg_terminate_backend(pid) FROM {its_own}")
            time.sleep(0.5)
            with build_app(mind._runtime) as app:
                dispatch(app, stage_of(Group.GUARD), [uuid.uuid4()])
            time.sleep(0.3)
            assert keyspace.redis.llen(queue) == 1
            eventually(lambda: "worker_paused" in mind.status()["faults"])
            assert f"guard on {socket.gethostname()}" in str(mind.status()["problems"])
            sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            eventually(lambda: keyspace.redis.llen(queue) == 0)
            eventually(lambda: "worker_paused" not in mind.status()["faults"])
            assert app.control.inspect(limit=1, timeout=10).stats()  # which Flower's pages need
        finally:
            worker.kill()
