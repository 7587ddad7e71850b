"""The `antahkarana_mind` fixture, in a pytest run of a user's own."""

import os
import subprocess
import sys
from pathlib import Path

import psutil

USERS_TESTS = """
import os, sys, psutil, pytest

sys.modules["opentelemetry"] = None  # as if it were not installed

def test_one_that_does_not_use_it_pays_nothing():
    assert not {"antahkarana.client", "sqlalchemy", "numpy", "redis"} & set(sys.modules)

KEPT = {}

@pytest.mark.parametrize("turn", [1, 2])
def test_each_starts_empty(antahkarana_mind, turn):
    import psycopg
    from antahkarana import Antahkarana

    mind = antahkarana_mind
    app = KEPT.setdefault("client", Antahkarana.from_env())
    assert (list(mind.export()), mind.runs(), mind.halts()) == ([], [], [])
    assert mind.cognitive_stack_state()["policy_version"] == "none"
    app.enqueue(f"My desk is on floor {turn}.", realm="u").result()
    assert app.process_cognitive("Where is my desk?", realm="u").answer[-2] == str(turn)

    rule = {"id": "ask", "actions": ["pay"], "require": "false", "otherwise": "ask"}
    mind.apply_policy({"version": str(turn), "actions": {"pay": {}}, "rules": [rule]})
    held = app.enqueue("Pay.", action={"name": "pay"}).result()
    app.approve(held.trace_id, by="ines")
    assert app.result(held.trace_id).status == "completed"
    assert app.claim(held.trace_id)
    mind.halt()

    connection = KEPT[turn] = psycopg.connect(os.environ["ANTAHKARANA_DATABASE_URL"])
    job = app.enqueue("I keep bees.", connection=connection)
    connection.commit()
    assert job.result().status == "completed"
    app.enqueue("This transaction is left open.", connection=connection)

def test_afterwards_the_settings_are_back():
    assert os.environ["ANTAHKARANA_LLM_MODEL"] == "theirs"
    assert "celery" not in sys.modules
    with open("pids", "w") as file:
        print(*(child.pid for child in psutil.Process().children()), file=file)
"""


def test_each_test_gets_an_empty_client_and_nothing_else_is_touched(
    mind, servers, realm, sql, tmp_path
):
    memory = mind.remember("This is the user's own.", realm=realm)
    (tmp_path / "test_app.py").write_text(USERS_TESTS)
    (temporary := tmp_path / "tmp").mkdir()
    env = os.environ | {
        "ANTAHKARANA_DATABASE_URL": servers.database_url,
        "ANTAHKARANA_REDIS_URL": servers.redis_url,
        "ANTAHKARANA_LLM_MODEL": "theirs",
        "PGSSLMODE": "require",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "TMPDIR": str(temporary),
    }
    start = [sys.executable, "-m", "pytest", "-p", "antahkarana.testing.plugin"]
    done = subprocess.run(start, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert "4 passed" in done.stdout, done.stdout + done.stderr

    assert [hit.id for hit in mind.recall("the user's own", realm=realm)] == [memory.id]
    assert (mind.runs(), mind.halts()) == ([], [])
    pids = Path(tmp_path, "pids").read_text().split()
    assert [psutil.pid_exists(int(pid)) for pid in pids] == [False, False]
    assert list(temporary.glob("antahkarana*")) == []
