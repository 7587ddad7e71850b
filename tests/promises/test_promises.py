"""What a release offered keeps working, and what it stored opens whole."""

import io
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import alembic.command
import psycopg
import pytest

from antahkarana import Antahkarana
from antahkarana.integrations.langchain import AntahkaranaStore
from antahkarana.models.db import migrations
from antahkarana.models.db.database import Database
from antahkarana.utils.settings import REVISION
from tests.promises.formats import DUMPS, REALM, dump, fill, restore
from tests.promises.surface import pinned, surface
from tests.support import action, command, connect

REVISIONS = sorted({REVISION, *(path.stem for path in DUMPS.glob("*.sql"))})


def test_the_public_surface_has_lost_nothing_and_gained_nothing_unpinned():
    today = surface()
    assert sorted(pinned() - today) == [], "Programs rely on these. Bring them back."
    assert sorted(today - pinned()) == [], "To promise these: python -m tests.promises.surface"


def holds(later, earlier):
    """A later version may say more than an earlier one did, and nothing else."""
    if isinstance(earlier, dict):
        return all(holds(later[name], value) for name, value in earlier.items())
    if isinstance(earlier, list):
        return all(holds(*pair) for pair in zip(later, earlier, strict=True))
    return later == earlier


def assert_whole(servers, expected):
    with psycopg.connect(servers["ANTAHKARANA_DATABASE_URL"]) as db:  # the ask's day may be over
        later = "now() + interval '1 day'"
        db.execute(
            f"UPDATE antahkarana.runs SET expires_at = {later}, wake_at = {later} "
            "WHERE wake_at IS NOT NULL"
        )
        db.execute("UPDATE antahkarana.charges SET claimed_at = now()")  # and the limit's window
    ids = {name: receipt["trace_id"] for name, receipt in expected["receipts"].items()}
    with Antahkarana(*servers.values()) as mind:
        assert holds(list(mind.export(REALM)), expected["export"])
        for name, receipt in expected["receipts"].items():
            stored = {k: v for k, v in receipt.items() if k != "runtime_version"}
            assert holds(mind.receipt(ids[name]), stored), name
            assert mind.replay(ids[name]).after == receipt["status"]
        assert mind.result(ids["asked"]).answer == "My desk is on floor 6."
        assert mind.recall("Where do I sit?", realm=REALM, as_of="2026-03-01")[0].text[-2] == "2"
        assert mind.recall("乌龙茶", realm=REALM)[0].metadata == {"cups": 2}
        assert [goal.text for goal in mind.goals(REALM)] == ["Settle every refund"]
        assert [entry.lesson for entry in mind.karma(rollbacks=True)] == ["Check the order first."]
        assert mind.cognitive_stack_state()["tuning"]["max_oscillations"] == 1
        assert mind._services.access.identify(expected["key"]).name == "shop"
        again = {"session": "chat", "speaker": "kim", "idempotency_key": "first"}
        assert mind.enqueue("I keep bees.", realm=REALM, **again).trace_id == ids["said"]
        assert [ask.trace_id for ask in mind.approvals()] == [ids["waiting"]]
        mind.approve(ids["waiting"], by="ines")
        assert [mind.claim(ids["waiting"]) for _ in range(2)] == [True, False]
        assert mind.remember("I own a kayak.", realm=REALM).text == "I own a kayak."
        if "halt" in expected:  # what the first formats didn't have
            assert [halt.id for halt in mind.halts()] == [expected["halt"]]
            assert AntahkaranaStore(mind, realm=REALM).get(("notes",), "tea").value == {"cups": 2}
            payout = {"realm": REALM, "inline": True, "action": action("payout", amount=40)}
            assert "60 is used" in mind.process_cognitive("Pay me", **payout).block_reason


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_dump_of_each_format_upgrades_and_reads_whole(spare, revision):
    restore(spare["ANTAHKARANA_DATABASE_URL"], DUMPS / f"{revision}.sql")
    assert command("db", "upgrade", env=spare).returncode == 0
    assert_whole(spare, json.loads((DUMPS / f"{revision}.json").read_text()))


@pytest.mark.parametrize("revision", REVISIONS)
def test_an_export_of_each_format_imports_whole(mind, revision):
    exported = json.loads((DUMPS / f"{revision}.json").read_text())["export"]
    mind.erase(REALM)
    mind.import_file(io.BytesIO(json.dumps(exported).encode()))
    assert holds(list(mind.export(REALM)), exported)


def test_a_backup_restores_into_an_empty_database(spare, tmp_path, sql):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    with Antahkarana(*spare.values()) as mind:
        expected = fill(mind)
    dump(url, tmp_path / "backup.sql")
    sql(f"DROP DATABASE {(name := url.rpartition('/')[2])} WITH (FORCE)")
    sql(f"CREATE DATABASE {name}")
    restore(url, tmp_path / "backup.sql")
    assert_whole(spare, expected)


def test_runs_that_the_first_release_left_in_progress_finish_after_an_upgrade(spare):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    restore(url, DUMPS / "0001.sql")
    receipts = json.loads((DUMPS / "0001.json").read_text())["receipts"]
    queued, half_done = (receipts[name]["trace_id"] for name in ("asked", "blocked"))
    with connect(url) as db:
        db.execute("SET search_path = antahkarana")
        for run_id, status, groups_done in ((queued, "queued", 0), (half_done, "running", 4)):
            db.execute(
                "UPDATE runs SET status = %s, done = %s, expires_at = now() + interval '1 day' "
                "WHERE id = %s",
                (status, 2**groups_done - 1, run_id),
            )
            db.execute(
                "DELETE FROM impressions WHERE run_id = %s AND place >= %s",
                (run_id, 100 * groups_done),
            )
    upgrade_beside_a_worker(url)
    with Antahkarana(*spare.values()) as mind:
        assert mind.result(queued).memories[0].text == "My desk is on floor 6."
        assert mind.result(half_done).status == "blocked"
    assert_older_processes_only_read(url)


def upgrade_beside_a_worker(url):
    """The upgrade waits for one table and then for a worker's, while that worker waits for it."""
    waiting = "SELECT FROM pg_locks WHERE relation = 'antahkarana.ledger'::regclass AND NOT granted"
    with ThreadPoolExecutor() as pool, closing(Database(url)) as database:
        with psycopg.connect(url) as worker, psycopg.connect(url) as reader:
            reader.execute("SELECT FROM antahkarana.ledger")
            worker.execute("SELECT FROM antahkarana.webhooks")
            upgrade = pool.submit(migrations.upgrade, database)
            while not (upgrade.done() or worker.execute(waiting).rowcount):
                time.sleep(0.01)
            release = pool.submit(reader.execute, "SELECT pg_sleep(0.7); COMMIT")
            worker.execute("SELECT pg_sleep(0.4)")
            worker.execute("SELECT FROM antahkarana.runs, antahkarana.memories")
            release.result()
        upgrade.result()


def assert_older_processes_only_read(url):
    write = "UPDATE antahkarana.ledger SET realm = realm"
    first_release = {"application_name": "antahkarana"}
    for older in (first_release, {"options": "-c antahkarana.revision=0002"}):
        with psycopg.connect(url, autocommit=True, **older) as db:
            assert db.execute("SELECT FROM antahkarana.ledger").rowcount
            with pytest.raises(psycopg.OperationalError, match=f"{REVISION}, so upgrade this"):
                db.execute(write)
    with psycopg.connect(url, options="-c antahkarana.revision=9999") as next_migration:
        assert next_migration.execute(write).rowcount


def test_the_row_classes_describe_the_tables_that_the_migrations_make(spare):
    with Database(spare["ANTAHKARANA_DATABASE_URL"]).begin() as db:
        alembic.command.check(migrations.configuration(db))


def test_the_upgrade_brings_back_what_earlier_nights_took_by_a_guess(spare):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    restore(url, DUMPS / "0009.sql")
    retired, faded = "I keep bees.", "我每天早上喝乌龙茶"
    with connect(url) as db:
        db.execute("SET search_path = antahkarana")
        for column, text in (("superseded_at", retired), ("faded_at", faded)):
            db.execute(f"UPDATE memories SET {column} = now() WHERE text = %s", [text])
        db.execute(
            "UPDATE passages SET current = false FROM memories m "
            "WHERE m.turn = passages.turn AND m.text IN (%s, %s)",
            [retired, faded],
        )
        db.execute(
            "INSERT INTO changes (cycle_id, what, why, count, realm, subject) "
            "SELECT c.id, 'superseded', 'It is contradicted.', 1, m.realm, m.id "
            "FROM memories m, (SELECT id FROM cycles LIMIT 1) c WHERE m.text = %s",
            [retired],
        )
    assert command("db", "upgrade", env=spare).returncode == 0
    with Antahkarana(*spare.values()) as mind:
        assert mind.recall("Which insects do I have?", realm=REALM)[0].text == retired
        assert mind.recall("乌龙茶", realm=REALM)[0].text == faded
        assert "My desk is on floor 2." not in {m.text for m in mind.memories(realm=REALM)}
