"""A run ends whatever goes wrong, and `status` names what keeps it from ending."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from antahkarana import Antahkarana, AntahkaranaError, LayerID, Unavailable
from antahkarana.reading import words
from antahkarana.web import create_app
from tests.support import action, command, eventually

TERMINATED_CALLER = """
import os
from antahkarana import Antahkarana
from antahkarana.workers.guard.viveka import Viveka

Viveka.decide = lambda *_: os.kill(os.getpid(), 15)
Antahkarana.from_env().process_cognitive("I keep bees.", session="chat", inline=True)
"""
FORK_WHILE_LOADING = """
import os, signal, threading, time
from antahkarana import Antahkarana
from antahkarana.memory.embedding import onnx

loading, load = threading.Event(), onnx.OnnxEmbedder.__init__
onnx.OnnxEmbedder.__init__ = lambda *given: (loading.set(), time.sleep(0.5), load(*given))[2]
mind = Antahkarana.from_env()
threading.Thread(target=mind.remember, args=["I keep bees."]).start()
loading.wait()
if os.fork() == 0:
    signal.alarm(30)
    mind.remember("I own a kayak.")
    os._exit(0)
raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def python(program, env):
    return subprocess.run([sys.executable, "-P", "-c", program], env=os.environ | env, check=False)


@contextmanager
def processes(env, *commands):
    start = [sys.executable, "-P", "-m", "antahkarana"]
    started = [subprocess.Popen([*start, *line.split()], env=os.environ | env) for line in commands]
    try:
        yield
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.fixture
def http(mind):
    key = {"Authorization": f"Bearer {mind.create_key('monitor')}"}
    return TestClient(create_app(mind), raise_server_exceptions=False, headers=key)


@pytest.mark.parametrize("layer", LayerID)
def test_a_layer_that_always_raises_fails_its_run_with_a_reason_and_an_event(
    alone, endings, monkeypatch, layer
):
    turn = alone._runtime.stack.main[layer]
    monkeypatch.setattr(type(turn), "decide", lambda *_: 1 / 0)
    result = alone.process_cognitive("Refund it", action=action("refund", amount=5), inline=True)
    assert (result.status, endings(result.trace_id)) == ("failed", ["failed"])
    assert "ZeroDivisionError" in result.block_reason
    assert not alone.claim(result.trace_id)


def test_a_run_fails_when_the_policy_itself_is_the_fault(mind, sql):
    mind.apply_tuning({"max_attempts": 1, "lease_seconds": 1})
    sql("""INSERT INTO antahkarana.policies (document) VALUES ('{"version": "x", "rules": 7}')""")
    result = mind.enqueue("Hello").result()
    assert (result.status, "rules" in result.block_reason) == ("failed", True)
    assert mind.receipt(result.trace_id)["status"] == "failed"


def test_the_next_caller_takes_over_from_one_that_was_killed(alone, spare):
    alone.apply_tuning({"lease_seconds": 1})
    assert python(TERMINATED_CALLER, spare).returncode == -15
    result = alone.process_cognitive("What do I keep?", session="chat", inline=True, timeout=15)
    assert result.answer == "I keep bees."
    assert [run["status"] for run in alone.runs()] == ["completed"] * 2


def test_a_group_with_work_and_no_progress_is_reported(mind, http, home):
    mind.apply_tuning({"lease_seconds": 1})
    worker = home.read().living()["decide"]
    worker.suspend()
    try:
        job = mind.enqueue("Hello")
        eventually(lambda: "decide makes no progress" in str(mind.status()["problems"]), 20)
        assert http.get("/sdk/cognitive/health").json()["stalled"] == ["decide"]
        assert 'group_stalled{group="decide"} 1.0' in http.get("/metrics").text
    finally:
        worker.resume()
    assert job.result().status == "completed"
    eventually(lambda: mind.status()["healthy"])


def test_a_read_only_postgres_is_unavailable_and_all_goes_on_afterwards(mind, http, sql, home):
    prana = home.read().living()["prana"].pid
    sql("ALTER SYSTEM SET default_transaction_read_only = on")
    sql("SELECT pg_reload_conf()")
    try:
        eventually(lambda: "read-only" in str(mind.status()["problems"]), 10)
        for write in (mind.enqueue, mind.remember, mind.add_goal):
            with pytest.raises(Unavailable, match="read-only"):
                write("Hello")
        assert http.get("/sdk/cognitive/health").status_code == 503
        assert 'fault{name="postgres_read_only"} 1.0' in http.get("/metrics").text
        failed = command("remember", "Hello")
        assert ("read-only" in failed.stderr, "Traceback" in failed.stderr) == (True, False)
    finally:
        sql("ALTER SYSTEM RESET default_transaction_read_only")
        sql("SELECT pg_reload_conf()")
    eventually(lambda: mind.status()["healthy"])
    assert mind.process_cognitive("Hello").status == "completed"
    assert home.read().living()["prana"].pid == prana


def test_a_full_redis_is_named_and_loses_no_run(mind, http, broker):
    broker.config_set("maxmemory", 1)
    try:
        job = mind.enqueue("Hello")
        assert "Redis is full" in str(mind.status()["problems"])
        assert 'fault{name="redis_full"} 1.0' in http.get("/metrics").text
    finally:
        broker.config_set("maxmemory", 0)
    assert job.result(timeout=60).status == "completed"


def test_two_databases_on_one_redis_keep_apart(mind, spare, servers):
    shared = spare | {"ANTAHKARANA_REDIS_URL": servers.redis_url}
    with Antahkarana(*shared.values()) as other:
        assert "Not running: prana" in str(other.status()["problems"])
        with processes(shared, "prana", "worker sense"):
            other_job = other.enqueue("Hello")
            eventually(lambda: other.trace(other_job.trace_id)["passes"])
            own_results = [mind.enqueue(f"Parcel {n} is late.").result(timeout=8) for n in range(6)]
            assert [result.status for result in own_results] == ["completed"] * 6
            assert (mind.status()["workers"]["sense"], other.status()["workers"]["guard"]) == (1, 0)


@pytest.mark.parametrize("route", ["remember", "loop"])
def test_a_text_is_indexed_before_the_transaction_opens(alone, own_sql, monkeypatch, route):
    open_transactions = []
    count = """SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND state = 'idle in transaction'"""

    def fold(text, real=words.fold):
        if text.startswith("蜂") and len(text) == words.PASSAGE:
            open_transactions.append(own_sql(count)[0][0])
        return real(text)

    monkeypatch.setattr(words, "fold", fold)
    text = "我" * 3_000 + "蜂" * 3_000 + "我" * 3_000
    alone.remember(text) if route == "remember" else alone.process_cognitive(text, inline=True)
    assert set(open_transactions) == {0}


def test_a_child_forked_while_the_model_loads_works(alone, spare):
    assert python(FORK_WHILE_LOADING, spare).returncode == 0


@pytest.mark.parametrize(
    "damage",
    [
        "ALTER TABLE antahkarana.runs RENAME TO gone",
        "ALTER TABLE antahkarana.runs ADD CONSTRAINT never CHECK (false)",
        "ALTER TABLE antahkarana.runs DROP COLUMN alone",
    ],
)
def test_no_error_of_a_driver_reaches_the_caller(alone, own_sql, damage):
    own_sql(damage)
    with pytest.raises(AntahkaranaError) as raised:
        alone.enqueue("My marzipan is late.")
    assert "marzipan" not in str(raised.value)


def test_a_held_run_expires_with_admission_switched_off(mind):
    mind.apply_tuning({"disabled": ["prana"]})
    job = mind.enqueue("Refund it", action=action("refund", amount=250), ttl=1)
    eventually(lambda: job.result().status == "expired", 20)
