"""The drill in short, proof that its checker can fail, and faults that other products have had."""

import os
import random
import socket
import subprocess
import sys
import time

import psycopg
import pytest

from antahkarana import Antahkarana
from benchmarks import drill
from tests.support import eventually

FORKING_APP = """
import multiprocessing
from antahkarana import Antahkarana

mind = Antahkarana.from_env()
mind.process_cognitive("Hello")

def task(n):
    return mind.receipt(mind.process_cognitive(f"Hello {n}").trace_id)["status"]

with multiprocessing.get_context("fork").Pool(2) as children:
    print(children.map(task, range(40)).count("completed"), flush=True)
    input()
"""
DYING_WORKER = """
import os
from antahkarana.cli import main
from antahkarana.workers.guard.viveka import Viveka

Viveka.decide = lambda *_: os._exit(1)
main(["worker", "guard", "--name", "doomed"])
"""


def test_a_short_drill_finds_nothing_wrong():
    with drill.fresh_stack() as (mind, home):
        mind.apply_tuning({"lease_seconds": 4})
        wrongs = drill.drill(mind, home, 100, seed=1, only=["kill learn", "drop connections"])
    assert not any(wrongs.values()), wrongs


def test_the_checker_fails_without_recovery_and_without_the_unique_key(spare):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    with Antahkarana(*spare.values()) as mind, psycopg.connect(url, autocommit=True) as db:
        load = drill.Load(mind, random.Random(1))
        load.send()
        assert drill.check(url, load)["lost"] == 1  # no Prana serves this database
        [trace_id] = load.sent
        mind._loop.process(trace_id, timeout=1)
        assert not any(drill.check(url, load).values())
        with pytest.raises(psycopg.errors.UniqueViolation):
            db.execute("INSERT INTO antahkarana.impressions SELECT * FROM antahkarana.impressions")
        db.execute("ALTER TABLE antahkarana.impressions DROP CONSTRAINT impressions_pkey")
        db.execute("INSERT INTO antahkarana.impressions SELECT * FROM antahkarana.impressions")
        assert drill.check(url, load)["doubled"] == 1


def test_a_client_made_before_a_fork_works_in_the_children(mind, sql):
    def connections():
        return sql("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'forking'")[0][0]

    servers = mind._runtime.servers
    env = {
        "ANTAHKARANA_DATABASE_URL": f"{servers.database_url}?application_name=forking",
        "ANTAHKARANA_REDIS_URL": servers.redis_url,
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-P", "-c", FORKING_APP], env=os.environ | env, **pipes
    ) as app:
        assert (app.stdout.readline(), connections()) == ("40\n", 3)
        app.communicate("\n")


def test_a_receipt_is_stored_before_the_caller_hears(mind, workers):
    result = mind.process_cognitive("Hello")
    workers["reflect"].kill()
    assert mind.receipt(result.trace_id)["reflection_report"]["quality"] > 0


@pytest.mark.parametrize(("deaths", "ending"), [(1, "completed"), (2, "failed")])
def test_a_dead_workers_run_passes_to_another_host_until_it_has_killed_too_many(
    mind, workers, deaths, ending
):
    mind.apply_tuning({"lease_seconds": 1, "max_attempts": 1})
    control = workers["guard"].app.control
    own = [f"guard@{socket.gethostname()}"]
    eventually(lambda: control.cancel_consumer("guard", destination=own, reply=True))
    try:
        time.sleep(1.5)  # for its last blocking read of the queue to end
        job = mind.enqueue("Hello")
        for _ in range(deaths):
            doomed = subprocess.run(
                [sys.executable, "-P", "-c", DYING_WORKER], timeout=60, check=False
            )
            assert doomed.returncode == 1
    finally:
        workers["guard"].kill()
    result = job.result()
    assert (result.status, "its worker died" in (result.block_reason or "")) == (
        ending,
        ending == "failed",
    )
