"""A cycle's jobs: how they are planned, leased and fenced."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from antahkarana import InvalidInput, Unavailable
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.admin import cycle_jobs
from antahkarana.models.memory import search_index
from antahkarana.models.runs import progress
from antahkarana.scheduler import pace
from antahkarana.scheduler.jobs import JobRunner
from antahkarana.scheduler.planning import plan
from antahkarana.scheduler.schedule import cycle_named
from antahkarana.scheduler.steps import consolidation
from tests.scheduler.test_cycles import later, recur, say
from tests.support import eventually, tables_holding


def schedule(mind, name="nightly", days=0):
    """Plan a period, as beat does."""
    with mind._runtime.database.begin() as db:
        return plan(db, cycle_named(name), later(days), Tuning(), scheduled=True)


def planned(mind, row):
    with mind._runtime.database.begin() as db:
        return {job.realm: job.id for job in cycle_jobs.of_cycle(db, row.id)}


def before_wisdom(monkeypatch, act):
    make = consolidation._make_wisdom
    monkeypatch.setattr(consolidation, "_make_wisdom", lambda *given: (act(), make(*given)))


def test_two_beats_plan_a_period_once_and_a_later_one_leaves_out_what_is_under_way(mind):
    recur(mind, "a")
    with ThreadPoolExecutor(4) as threads:
        [first] = filter(None, threads.map(lambda _: schedule(mind), range(4)))
    recur(mind, "b")
    assert list(planned(mind, first)) == ["a", None]
    assert list(planned(mind, schedule(mind, days=3))) == ["b", None]


def test_a_cycle_with_nothing_due_has_no_job(mind):
    say(mind, "The depot opens at seven.")
    for name in ("patterns", "themes"):
        mind.run_cycle(name)
    rows = [schedule(mind, name) for name in ("embedding", "patterns", "themes")]
    assert [(row.jobs, bool(row.finished_at)) for row in rows] == [(0, True)] * 3


def test_a_cycle_runs_for_one_realm_alone(mind, own_sql):
    for realm in "ab":
        recur(mind, realm)
    assert mind.run_cycle("nightly", realm="a").totals == {"wisdom": 1}
    assert [len(mind.memories(realm=realm, kind="wisdom")) for realm in "ab"] == [1, 0]
    assert [bool(mind.cycles(realm=realm)[-1]["last"]) for realm in ("a", "b", None)] == [
        True,
        False,
        False,
    ]
    mind.run_cycle("hygiene", realm="a")
    assert own_sql("SELECT count(*) FROM antahkarana.vitals").fetchone() == (0,)
    with pytest.raises(InvalidInput, match="all realms"):
        mind.run_cycle("embedding", realm="a")
    with pytest.raises(InvalidInput, match="dry run"):
        mind.run_cycle("nightly", dry_run=True, on_workers=True)
    with pytest.raises(Unavailable, match="subconscious"):
        mind.run_cycle("nightly", on_workers=True)


def test_a_job_that_another_process_has_taken_writes_nothing(mind, own_sql, monkeypatch):
    recur(mind)
    row = schedule(mind)
    ids = [planned(mind, row)["default"]]

    def take_over():
        with mind._runtime.database.begin() as db:
            assert cycle_jobs.take(db, ids, 60) is None
        own_sql("UPDATE antahkarana.cycle_jobs SET held_until = now() - interval '1 second'")
        with mind._runtime.database.begin() as db:
            assert cycle_jobs.take(db, ids, 60)

    before_wisdom(monkeypatch, take_over)
    JobRunner(mind._runtime, row).run(ids)
    last = mind.cycles()[-1]["last"]
    assert (last["totals"], last["failures"], last["progress"]["done"]) == ({}, [], 0)


def test_a_slow_job_keeps_its_lease(mind, own_sql, monkeypatch):
    mind.apply_tuning({"lease_seconds": 1})
    recur(mind)
    query = "SELECT held_until FROM antahkarana.cycle_jobs WHERE running"

    def wait_for_renewal():
        first = own_sql(query).fetchone()
        eventually(lambda: own_sql(query).fetchone() > first, 10)

    before_wisdom(monkeypatch, wait_for_renewal)
    assert mind.run_cycle("nightly").totals == {"wisdom": 1}


def test_a_job_that_meets_an_outage_is_tried_again_and_one_that_kills_workers_is_given_up(
    mind, own_sql, monkeypatch
):
    for realm in "ab":
        recur(mind, realm)
    row = schedule(mind)
    jobs = planned(mind, row)
    tries = count()

    def be_down_once():
        if not next(tries):
            raise Unavailable("Postgres can't be used.")

    before_wisdom(monkeypatch, be_down_once)
    own_sql("UPDATE antahkarana.cycle_jobs SET attempts = 5 WHERE realm = 'b'")
    for _ in range(2):
        JobRunner(mind._runtime, row).run([jobs["a"], jobs["b"]])
        own_sql("UPDATE antahkarana.cycle_jobs SET held_until = NULL, running = false")
    last = mind.cycles()[-1]["last"]
    assert (last["totals"], last["failures"]) == ({"wisdom": 1}, ["A job's worker died 5 times."])


def test_a_realm_that_is_erased_during_its_job_leaves_no_name(mind, own_sql, monkeypatch):
    recur(mind, "marzipan")
    before_wisdom(monkeypatch, lambda: mind.erase("marzipan"))
    assert mind.run_cycle("nightly").failures == ()
    assert mind.cycles()[-1]["last"]["finished_at"]
    assert (
        tables_holding(lambda query, *values: own_sql(query, values).fetchall(), "marzipan") == []
    )


@pytest.mark.parametrize("name", ["patterns", "hygiene", "themes", "nightly"])
def test_a_cycle_locks_no_memory_while_a_writer_has_its_realm(mind, own_sql, name):
    """Or the two deadlock, when they change the same memories in different orders."""
    say(mind, "The depot opens at seven.")
    mind.recall("depot")
    waiting = """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
                 AND wait_event_type = 'Lock'"""
    versions = "SELECT xmin::text, xmax::text FROM antahkarana.memories"
    before = own_sql(versions).fetchall()
    with ThreadPoolExecutor() as thread:
        with mind._runtime.database.begin() as writer:
            search_index.lock_existing(writer, ["default"])
            cycle = thread.submit(mind.run_cycle, name)
            eventually(lambda: cycle.done() or own_sql(waiting).fetchall())
            assert own_sql(versions).fetchall() == before
        assert cycle.result().failures == ()
    assert own_sql(versions).fetchall() != before


def test_a_cycle_rests_for_slow_runs_and_not_for_others(mind, own_sql, monkeypatch):
    rests = []
    monkeypatch.setattr(pace, "WORK_SECONDS", 0)
    monkeypatch.setattr(pace, "SLOW_RUN_SECONDS", 60)
    monkeypatch.setattr(pace.time, "sleep", rests.append)
    run_id = mind.enqueue("Hello").trace_id
    with mind._runtime.database.begin() as db:
        assert progress.admit(db, [run_id], inline=False)
    mind.run_cycle("hygiene")
    assert rests == []
    own_sql("UPDATE antahkarana.runs SET queued_at = now() - interval '2 minutes'")
    mind.run_cycle("hygiene")
    assert rests
