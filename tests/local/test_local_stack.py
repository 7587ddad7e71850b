import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from alembic import command as alembic
from alembic.script import ScriptDirectory

from antahkarana import Antahkarana
from antahkarana.local.home import Home
from antahkarana.models.db import migrations
from antahkarana.models.db.database import Database
from antahkarana.utils.procfile import read_procfile
from antahkarana.utils.settings import REVISION
from tests.support import POLICY, ROOT, action, command


@pytest.fixture
def second_home(tmp_path):
    env = {"ANTAHKARANA_HOME": str(tmp_path / "a home")}
    yield env
    command("down", env=env)


def test_a_waiting_approval_survives_a_restart_and_down_leaves_nothing(home, second_home):
    report = json.loads(command("up", "--detach", "--json", env=second_home).stdout)
    assert set(report["processes"]) == {*read_procfile(), "postgres", "redis"}
    family = [psutil.Process(pid) for pid in report["processes"].values()]
    listening = [c for process in family for c in process.net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    with Antahkarana(report["database_url"], report["redis_url"]) as mind:
        mind.apply_policy(POLICY)
        held = mind.process_cognitive("Refund", action=action("refund", amount=500))
        supervisor = Home(Path(report["home"])).read().living()["supervisor"]
        supervisor.send_signal(signal.SIGKILL)  # `down` must find its orphans
        assert command("down", env=second_home).returncode == 0
        assert not [
            process for process in family if process.is_running() and process.status() != "zombie"
        ]
        stopped = command("status", "--json", env=second_home)
        assert (stopped.returncode, json.loads(stopped.stdout)["healthy"]) == (1, False)
        assert command("up", "--detach", env=second_home).returncode == 0
        mind.approve(held.trace_id, by="kim")
        assert mind.result(held.trace_id).allowed


def test_a_model_that_cannot_be_had_stops_up_with_one_line(spare, second_home):
    failed = command(
        "up", "--detach", env=spare | second_home | {"ANTAHKARANA_MODEL": "/no/such/model"}
    )
    assert failed.returncode == 1
    assert failed.stderr.count("\n") == 1
    assert "set ANTAHKARANA_MODEL to a folder" in failed.stderr
    assert not Path(second_home["ANTAHKARANA_HOME"], "postgres").exists()


def test_status_masks_the_passwords_of_other_servers(spare, second_home, home):
    printed = command("status", "--json", env=spare | second_home).stdout
    assert ":***@" in printed
    assert not [password for password in home.read().passwords.values() if password in printed]


def test_the_migrations_match_the_tables_and_leave_a_hosts_own_alone(spare_database):
    database = Database(spare_database)
    with database.unchecked() as db:
        db.exec_driver_sql("CREATE TABLE runs (id int)")
        db.exec_driver_sql("CREATE TABLE alembic_version (v text)")
    migrations.upgrade(database)
    migrations.upgrade(database)
    with database.begin() as db:
        alembic.check(migrations.configuration(db))
    database.close()
    assert ScriptDirectory.from_config(migrations.configuration()).get_current_head() == REVISION


def test_enqueue_imports_no_celery_and_loads_no_model(mind):
    program = """if True:
        import sys, antahkarana
        antahkarana.Antahkarana.from_env().enqueue("Hello").result()
        heavy = {"celery", "kombu", "onnxruntime", "langchain", "pydantic_ai", "agents"}
        print(sorted(heavy & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_the_wheel_built_through_the_sdist_runs_the_demo_beside_a_hosts_own_modules(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    app = tmp_path / "app"
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    assert sorted(path.name.split("-")[0] for path in site.iterdir()) == [
        "antahkarana",
        "antahkarana_stack",
    ]
    app.mkdir()
    for name in ("tasks.py", "models.py", "workers.py"):
        (app / name).write_text("raise SystemExit('the host module was imported')")
    host = {
        "PYTHONPATH": f"{site}:{app}",
        "CELERY_BROKER_URL": "memory://",
        "DJANGO_SETTINGS_MODULE": "shop",
    }
    start = [sys.executable, "-P", "-m", "antahkarana", "demo"]
    demo = subprocess.run(
        start, env=os.environ | host, cwd=app, capture_output=True, text=True, check=False
    )
    assert demo.returncode == 0, demo.stderr
    assert "→ The customer's espresso machine has a two-year warranty." in demo.stdout
    assert "Blocked by viveka: No refund may be over 1,000." in demo.stdout
    assert "The limit 'daily_refunds' is 350 in 24h, and 290 is used." in demo.stdout
    assert "from the untrusted source 'web_page'" in demo.stdout
    assert demo.stdout.count("First claim: True. Second claim: False.") == 2
