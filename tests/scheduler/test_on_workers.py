"""The night on a real beat and real `subconscious` workers."""

import json
import multiprocessing
import os
from contextlib import ExitStack

import pytest

from antahkarana.cli import main
from antahkarana.models.admin import cycle_jobs
from tests.scheduler.test_cycles import recur, say
from tests.scheduler.test_jobs import schedule
from tests.support import command, eventually


def serve(name, env, dies_in):
    """Run a process of the Procfile. It is killed just before it ends the job of one realm."""
    remove = cycle_jobs.remove

    def remove_or_die(db, job):
        if dies_in and job.realm == dies_in:
            os.kill(os.getpid(), 9)
        return remove(db, job)

    cycle_jobs.remove = remove_or_die
    os.environ.update(env)
    main([name])


@pytest.fixture
def start(spare):
    with ExitStack() as started:

        def start(name, dies_in=None):
            forks = multiprocessing.get_context("forkserver")
            process = forks.Process(target=serve, args=(name, spare, dies_in))
            process.start()
            started.callback(process.join)
            started.callback(process.kill)
            return process

        yield start


def test_a_killed_workers_jobs_are_taken_up_and_a_bad_or_stuck_realm_holds_up_no_other(
    mind, own_sql, spare, start
):
    start("beat")
    mind.apply_tuning({"lease_seconds": 1})
    eventually(lambda: (last := mind.cycles()[-1]["last"]) and last["scheduled"])
    own_sql("DELETE FROM antahkarana.cycles")  # beat plans the long periods only once
    realms = ["bad", "doomed", "stuck", "waiting"]
    for realm in realms:
        recur(mind, realm)
    say(mind, "Where is the stapler?", realm="doomed")
    own_sql(
        "UPDATE antahkarana.passages SET embedding = '[1,2]' "
        "WHERE position = (SELECT min(position) FROM antahkarana.passages)"
    )

    def night():
        return mind.cycles()[-1]["last"]

    with own_sql("SELECT").connection.transaction():
        own_sql("SELECT FROM antahkarana.partitions WHERE realm = 'stuck' FOR UPDATE")
        mind.run_cycle("patterns")
        schedule(mind)
        dying = start("subconscious", dies_in="doomed")
        assert eventually(lambda: dying.exitcode) == -9
        start("subconscious")
        eventually(lambda: night()["progress"] == {"done": 3, "jobs": 5})
        assert "3 of 5 jobs" in " ".join(
            command("cycle", "list", env=spare | {"COLUMNS": "200"}).stdout.split()
        )
    eventually(lambda: night()["finished_at"])
    totals = night()["totals"]
    assert (totals["wisdom"], totals["gaps"], night()["failures"]) == (3, 1, ["ValueError"])
    assert [len(mind.memories(realm=realm, kind="wisdom")) for realm in realms] == [0, 1, 1, 1]

    for realm in ("new", "other"):
        recur(mind, realm)
    words = ("cycle", "run", "nightly", "--realm", "new", "--on-workers", "--json")
    assert json.loads(command(*words, env=spare).stdout)["totals"] == {"wisdom": 1}
