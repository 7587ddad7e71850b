"""A pooler, a role that is no superuser, pgvector in a schema of its own, and TLS roots."""

import re
import ssl
import subprocess
from contextlib import closing
from types import SimpleNamespace

import certifi
import psycopg
import pytest

from antahkarana import Antahkarana
from antahkarana.cli import main
from antahkarana.contracts.errors import SchemaOutdated, Unavailable
from antahkarana.models.db import migrations
from antahkarana.models.db.database import Database, is_pooled
from tests import hosted
from tests.promises.formats import DUMPS, REALM, dump, restore
from tests.support import POLICY, ROOT, action


@pytest.fixture
def managed(spare_database):
    """The administrator's URL of an empty database as a provider sets it up."""
    hosted.make_managed(spare_database)
    return spare_database


@pytest.fixture
def redis_url(servers):
    return f"{servers.redis_url[:-1]}5"


def upgrade(url):
    with closing(Database(url)) as database:
        migrations.upgrade(database)


def identity(url):
    with closing(Database(url)) as database:
        return database.identity.digest


def test_the_loop_works_through_a_pooler_on_managed_postgres(managed, pooler, redis_url):
    url = hosted.as_tenant(managed, pooler)
    upgrade(url)
    with Antahkarana(url, redis_url) as mind, psycopg.connect(url) as app:
        mind.apply_policy(POLICY)
        mind.remember("My desk is on floor 6.")
        for _ in range(7):  # psycopg would prepare a statement on its sixth use
            joined = mind.enqueue("I keep bees.", connection=app)
            app.commit()
            assert mind.recall("Where is my desk?")[0].text == "My desk is on floor 6."
        assert mind.receipt(joined.trace_id)
        refund = mind.process_cognitive("Refund it", action=action("refund", amount=4), inline=True)
        assert [mind.claim(refund.trace_id) for _ in range(2)] == [True, False]
        assert mind.run_cycle("nightly").failures == ()


@pytest.mark.parametrize(
    ("options", "pooled"),
    [("", False), ("?pgbouncer=true&connection_limit=1", True), ("?pgbouncer=false", False)],
)
def test_statements_are_prepared_unless_there_is_a_pooler(servers, options, pooled):
    with closing(Database(servers.database_url + options)) as database, database.begin() as db:
        for _ in range(7):
            prepared = db.exec_driver_sql("SELECT count(*) FROM pg_prepared_statements").scalar()
        assert (is_pooled(db), prepared == 0) == (pooled, pooled)


def test_a_dump_restores_where_pgvector_has_another_schema(managed, redis_url, tmp_path):
    """With the guide's own `sed` command, and then once more from that database's own dump."""
    guide = (ROOT / "docs/how-to/back-up-and-upgrade.md").read_text()
    [script] = re.findall(r"sed -E '(.*)'", guide)
    script = script.replace("extensions.", '"Extensions".')
    moved = subprocess.check_output(["sed", "-E", script, DUMPS / "0002.sql"])
    (backup := tmp_path / "backup.sql").write_bytes(moved)
    url = hosted.as_tenant(managed)
    restore(url, backup)
    upgrade(url)
    dump(url, backup)
    restore(url, backup)
    with Antahkarana(url, redis_url) as mind:
        assert mind.recall("Where is my desk?", realm=REALM)[0].text == "My desk is on floor 6."


def test_without_the_clusters_identifier_all_roles_agree_on_a_label(managed):
    tenant = hosted.as_tenant(managed)
    with pytest.raises(SchemaOutdated, match="db upgrade"):
        identity(tenant)
    upgrade(tenant)
    first = identity(tenant)
    upgrade(tenant)
    assert identity(tenant) == identity(managed) == first


def test_a_copy_can_be_given_redis_keys_of_its_own(spare, spare_database, monkeypatch, capsys):
    for name, value in spare.items():
        monkeypatch.setenv(name, value)
    before = identity(spare_database)
    with pytest.raises(SystemExit, match="0"):
        main(["db", "separate", "--json"])
    assert before != identity(spare_database)
    assert identity(spare_database) in capsys.readouterr().out


@pytest.mark.parametrize("store", ["the system's", "certifi's"])
def test_sslrootcert_system_trusts_the_hosts_roots(
    servers, pooler, certificate, monkeypatch, store
):
    def reach(host, options=""):
        url = hosted.as_tenant(servers.database_url, pooler).replace("127.0.0.1", host)
        url += f"?hostaddr=127.0.0.1&sslrootcert=system{options}"
        with closing(Database(url)) as database, database.unchecked() as db:
            return db.connection.driver_connection.pgconn.ssl_in_use

    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(Unavailable, match="certificate verify failed"):
        reach("localhost")
    paths = SimpleNamespace(cafile=str(certificate) if store == "the system's" else None)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    if store == "certifi's":
        monkeypatch.setattr(certifi, "where", lambda: str(certificate))
    assert reach("localhost")
    assert reach("localhost", "&sslmode=verify-full")
    with pytest.raises(Unavailable, match="does not match host name"):
        reach("other.invalid")
    with pytest.raises(Unavailable, match="weak sslmode"):
        reach("localhost", "&sslmode=require")
