"""`antahkarana doctor` names each fault and its remedy."""

import json
import re
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from antahkarana.audit.service import AuditService
from antahkarana.cli import main
from antahkarana.doctor import findings, redis
from antahkarana.models.db.database import Database
from antahkarana.tasks.broker.redis_url import RedisUrl
from tests import hosted
from tests.servers import serving

SECRET = "hunter2-quillfen-marmot"


@pytest.fixture
def doctor(monkeypatch, capsys, servers, closed_port):
    """Runs the command with these settings, and returns each check's line by its name."""

    def run(database_url=None, redis_url=f"{servers.redis_url[:-1]}5", **settings):
        if database_url:  # an embedder that is down saves loading a model for each test
            down = {"model": "any", "embeddings_url": f"http://127.0.0.1:{closed_port}"}
            settings = down | settings | {"database_url": database_url, "redis_url": redis_url}
        for name, value in settings.items():
            monkeypatch.setenv(f"ANTAHKARANA_{name.upper()}", str(value))
        with pytest.raises(SystemExit) as ended:
            main(["doctor", "--json"])
        printed = capsys.readouterr()
        passwords = (
            "hunter2",
            "quillfen",
            hosted.PASSWORD,
            RedisUrl.parse(servers.redis_url).password,
        )
        assert [word for word in passwords if word in printed.out + printed.err] == []
        report = json.loads(printed.out)
        has_failed = any(check["status"] == "failed" for check in report["checks"])
        assert (ended.value.code, report["ok"]) == (int(has_failed), not has_failed)
        return {c["check"]: f"{c['status']}: {c['message']}" for c in report["checks"]}

    return run


@pytest.fixture
def no_postgres(closed_port):
    return f"postgresql://me:{SECRET}@127.0.0.1:{closed_port}/db"


def says(line, status, *words):
    return line.startswith(status) and all(word in line for word in words)


def test_a_sound_stack_passes(doctor, mind):
    report = doctor()
    assert [name for name, line in report.items() if not says(line, "ok")] == ["llm", "plugins"], (
        report
    )


def test_with_nothing_reachable_it_still_reports(doctor, no_postgres, closed_port, tmp_path):
    assert says(doctor(home=tmp_path)["settings"], "failed", "antahkarana up")
    report = doctor(no_postgres, f"redis://:{SECRET}@127.0.0.1:{closed_port}")
    assert says(report["postgres"], "failed", "refused", "ANTAHKARANA_DATABASE_URL")
    assert says(report["redis"], "failed", "refused", "ANTAHKARANA_REDIS_URL")
    assert report["workers"] == "skipped: Fix postgres first."
    assert says(report["audit_key"], "warning", "no key", "ANTAHKARANA_AUDIT_KEY")


@pytest.mark.parametrize("password", [SECRET, "hunter2@quillfen"])
def test_a_wrong_password_is_reported_and_not_printed(doctor, servers, password):
    report = doctor(
        *(re.sub(":[0-9a-f]+@", f":{password}@", url) for url in vars(servers).values())
    )
    assert says(report["postgres"], "failed", "password")
    assert says(report["redis"], "failed", "password")


def test_each_remedy_for_a_new_database_works(doctor, spare_database, own_sql, pooler):
    url = hosted.as_tenant(spare_database, pooler)
    report = doctor(url)
    assert says(report["pooler"], "ok", "A pooler")
    assert says(report["schema"], "failed", "db upgrade")
    assert says(report["pgvector"], "failed", "CREATE EXTENSION vector")
    own_sql(re.search("`(.*)`", report["privileges"])[1])
    own_sql("CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions")
    own_sql(re.search("`(GRANT USAGE.*)`", doctor(url)["pgvector"])[1])
    with pytest.raises(SystemExit, match="0"):
        main(["db", "upgrade"])


def test_each_remedy_for_a_role_without_grants_works(doctor, spare, spare_database, own_sql):
    hosted.add_role(spare_database)
    url = hosted.as_tenant(spare_database)
    for grant in ("GRANT USAGE", "GRANT ALL"):
        own_sql(re.search(f"^failed.*`({grant}.*)`", doctor(url)["privileges"])[1])
    assert says(doctor(url)["privileges"], "ok")


@pytest.mark.parametrize(
    ("fault", "check", "remedy"),
    [
        ("UPDATE pg_extension SET extversion = '0.7.4'", "pgvector", "ALTER EXTENSION"),
        ("UPDATE antahkarana.alembic_version SET version_num = '0001'", "schema", "db upgrade"),
        ("ALTER DATABASE {} SET default_transaction_read_only = on", "privileges", "writable"),
    ],
)
def test_a_fault_of_the_database(doctor, spare, spare_database, own_sql, fault, check, remedy):
    own_sql(fault.format(spare_database.rpartition("/")[2]))
    assert says(doctor(spare_database)[check], "failed", remedy)


def test_missing_workers_a_dead_embedder_and_a_lost_audit_key(
    doctor, spare, spare_database, own_sql, monkeypatch
):
    monkeypatch.setenv("ANTAHKARANA_AUDIT_KEY", "a" * 64)
    with closing(Database(spare_database)) as database:
        AuditService(database).public_key(may_make_key=False)
    report = doctor(spare_database, audit_key="b" * 64)
    assert says(report["workers"], "failed", "Not running: prana", "antahkarana up")
    assert says(report["embedder"], "failed", "endpoint")
    assert says(report["audit_key"], "warning", "lacks the key")
    assert own_sql("SELECT * FROM antahkarana.embedder_failure") == []


def test_it_records_no_model_and_clears_no_other_hosts_fault(
    doctor, spare, spare_database, own_sql
):
    own_sql("INSERT INTO antahkarana.embedder_failure VALUES (1, 'Down on another host.')")
    assert says(doctor(spare_database, model="", embeddings_url="")["embedder"], "ok", "384")
    assert own_sql("SELECT * FROM antahkarana.embedder") == []
    assert own_sql("SELECT problem FROM antahkarana.embedder_failure") == [
        ("Down on another host.",)
    ]


@pytest.mark.parametrize(
    ("options", "check", "expected"),
    [
        ("--maxmemory-policy allkeys-lru", "eviction", ("warning", "allkeys-lru", "noeviction")),
        ("--maxmemory 1", "redis", ("failed", "full", "maxmemory")),
        ("--user default on nopass ~* +@all -info", "redis", ("warning", "hides its version")),
    ],
)
def test_a_fault_of_redis(doctor, no_postgres, own_redis, options, check, expected):
    with own_redis(*options.split()) as (port, _):
        assert says(doctor(no_postgres, f"redis://127.0.0.1:{port}")[check], *expected)


@pytest.mark.parametrize(
    ("info", "remedy"),
    [({"redis_version": "6.2.14"}, "Upgrade"), ({"cluster_enabled": 1}, "single")],
)
def test_a_redis_of_the_wrong_kind(doctor, no_postgres, monkeypatch, info, remedy):
    monkeypatch.setattr(redis, "_info", lambda _: info)
    assert says(doctor(no_postgres)["redis"], "failed", remedy)


def test_an_unknown_certificate_names_the_option(doctor, servers, pooler, own_redis):
    url = hosted.as_tenant(servers.database_url, pooler)
    with own_redis() as (_, port):
        report = doctor(f"{url}?sslrootcert=system", f"rediss://127.0.0.1:{port}")
    assert says(report["postgres"], "failed", "certificate", "`sslrootcert`")
    assert says(report["redis"], "failed", "certificate", "`ssl_ca_certs`")


def test_weak_tls_to_another_host_is_a_warning(doctor, spare_database, pooler, certificate):
    url = hosted.as_tenant(spare_database, pooler) + "?hostaddr=127.0.0.1&sslmode="
    remote = url.replace("@127.0.0.1", "@db.invalid")
    assert says(doctor(remote + "disable")["postgres_tls"], "warning", "Nothing is encrypted")
    assert says(doctor(remote + "require")["postgres_tls"], "warning", "not checked", "verify-full")
    assert says(doctor(f"{remote}verify-ca&sslrootcert={certificate}")["postgres_tls"], "ok")
    urls = ("redis://r.invalid", "rediss://r.invalid?ssl_cert_reqs=none", "rediss://r.invalid")
    assert [redis.tls(RedisUrl.parse(url))[0] for url in urls] == ["warning", "warning", "ok"]


def test_a_wrong_clock_is_a_warning(doctor, spare_database, monkeypatch):
    monkeypatch.setattr(findings, "time", SimpleNamespace(time=lambda: time.time() + 120))
    report = doctor(spare_database)
    for check in ("postgres_clock", "redis_clock"):
        assert says(report[check], "warning", "s behind", "NTP")


def test_the_language_model_is_asked(doctor, no_postgres):
    def answer(_, headers, __):
        if SECRET in str(headers):
            return 401, {"error": {"message": f"The key {SECRET} is wrong."}}
        chunk = {"choices": [{"index": 0, "delta": {"content": "yes"}}]}
        return 200, f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode()

    with serving(answer) as url:
        assert says(doctor(no_postgres, llm_url=url, llm_model="small")["llm"], "ok", "small")
        assert says(doctor(no_postgres, llm_key=SECRET)["llm"], "failed", "401", "_KEY")
