"""The drill in short, proof that its checker can fail, and faults that other products have had."""

import os
import random
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import func, select

from antahkarana import Antahkarana
from antahkarana.contracts.names import Group
from antahkarana.contracts.request import Action
from antahkarana.models.db.base import lock_id
from antahkarana.models.gate import charges, reservations
from antahkarana.models.runs import progress
from antahkarana.tasks.loop.inline import process_queued
from antahkarana.tasks.loop.step import take_step
from antahkarana.tasks.order import GROUPS, due_for
from benchmarks.drill.checker import check, take_out_reservations
from benchmarks.drill.faults import Faults
from benchmarks.drill.load import (
    CREDIT,
    CREDIT_LIMIT,
    KINDS,
    POLICY,
    QUESTION,
    QUORUM_ABOVE,
    REBATE,
    TENANTS,
    VOUCHER,
    Load,
)
from benchmarks.drill.run import drill
from benchmarks.drill.site import one_host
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
    with one_host() as (mind, site):
        mind.apply_tuning({"lease_seconds": 4})
        faults = ["kill learn", "drop connections", "read-only postgres", "full redis"]
        wrongs = drill(Faults(mind, site), 100, seed=1, only=faults, in_flight=16)
    assert not any(wrongs.values()), wrongs


def test_the_checker_fails_without_recovery_and_without_the_unique_key(spare):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    with Antahkarana(*spare.values()) as mind, psycopg.connect(url, autocommit=True) as db:
        load = Load(mind, random.Random(1))
        load.send(QUESTION)
        assert check(url, load)["lost"] == 1  # no Prana serves this database
        [trace_id] = load.sent
        process_queued(mind._runtime, trace_id, timeout=1)
        assert not any(check(url, load).values())
        with pytest.raises(psycopg.errors.UniqueViolation):
            db.execute("INSERT INTO antahkarana.impressions SELECT * FROM antahkarana.impressions")
        db.execute("ALTER TABLE antahkarana.impressions DROP CONSTRAINT impressions_pkey")
        db.execute("INSERT INTO antahkarana.impressions SELECT * FROM antahkarana.impressions")
        assert check(url, load)["doubled"] == 1


def test_the_checker_fails_without_a_limits_reservation(spare):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        load = Load(mind, random.Random(1))
        take_out_reservations(url)
        for _ in range(CREDIT_LIMIT // CREDIT.amount):
            process_queued(mind._runtime, load.send(CREDIT), timeout=1)
        assert not any(check(url, load).values())
        process_queued(mind._runtime, load.send(CREDIT), timeout=1)
        assert check(url, load)["allowed past the limit"] == 1


def test_the_checker_fails_without_a_quorum_and_without_an_audit_entry(spare, own_sql):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    large = next(kind for kind in KINDS if kind.amount > QUORUM_ABOVE)
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        load = Load(mind, random.Random(1))
        trace_id = load.send(large)
        process_queued(mind._runtime, trace_id, timeout=1)
        load.answer()
        process_queued(mind._runtime, trace_id, timeout=1)
        load.claim_ended()
        assert (load.claims[trace_id], any(check(url, load).values())) == (1, False)
        own_sql("DELETE FROM antahkarana.votes WHERE answered_by = 'ben'")
        own_sql("UPDATE antahkarana.runs SET pass_no = pass_no + 1")
        assert {name for name, count in check(url, load).items() if count} == {
            "claimed without its quorum",
            "audit entries too many",
            "audit entries missing",
        }


def settle(load, kind, tenant, count=1):
    """Send a tenant's runs, and take each to its verdict or its ask."""
    ids = [load.send(kind._replace(tenant=tenant)) for _ in range(count)]
    for trace_id in ids:
        process_queued(load.mind._runtime, trace_id, timeout=1)
    return ids


def grant(load, tenant):
    [asked] = settle(load, VOUCHER, tenant)
    load.answer()
    process_queued(load.mind._runtime, asked, timeout=1)


def wrongs_of(url, load):
    return {name: count for name, count in check(url, load).items() if count}


def test_the_checker_fails_when_a_tenants_limit_or_a_standing_approval_is_passed(spare):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    acme = TENANTS["acme"]
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        load = Load(mind, random.Random(1))
        take_out_reservations(url)
        for tenant in TENANTS:
            grant(load, tenant)
        settle(load, REBATE, "acme", acme.rebate_limit // REBATE.amount)
        settle(load, VOUCHER, "acme", acme.cap // VOUCHER.amount)
        settle(load, VOUCHER, "globex", TENANTS["globex"].uses)
        assert wrongs_of(url, load) == {}
        for kind, tenant in ((REBATE, "acme"), (VOUCHER, "acme"), (VOUCHER, "globex")):
            settle(load, kind, tenant)
        assert wrongs_of(url, load) == {
            "allowed past a tenant's limit": 1,
            "allowed past a standing approval's cap": 1,
            "allowed past a standing approval's uses": 1,
        }


def test_the_checker_fails_on_a_lost_revocation_a_strangers_yes_and_an_unnamed_use(spare, own_sql):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        load = Load(mind, random.Random(1))
        grant(load, "acme")
        [early] = settle(load, VOUCHER, "acme")
        [late] = settle(load, VOUCHER._replace(revokes=True), "acme")
        load.claim_ended()
        assert (load.claims[early], load.claims[late], wrongs_of(url, load)) == (1, 0, {})
        own_sql("UPDATE antahkarana.standing_approvals SET ended_at = NULL")
        load.claim([late])
        own_sql("UPDATE antahkarana.votes SET standing_id = NULL WHERE run_id = %s", early)
        settle(load, REBATE, "globex")
        mind.tenants.put("globex", approvers={"support": ["gus", TENANTS["acme"].approver]})
        grant(load, "globex")
        assert wrongs_of(url, load) == {
            "claimed after a revocation": 1,
            "uses that don't name their approval": 1,
            "answered across tenants": 1,
        }


@pytest.mark.parametrize("held", ["limit", "action"])
def test_a_batch_takes_its_other_locks_before_the_budgets(spare, own_sql, held):
    """Or two workers' batches deadlock, when one meets an ask first and the other that lock."""
    waiting = """SELECT 1 FROM pg_stat_activity
                 WHERE datname = current_database() AND wait_event = 'advisory'"""
    with Antahkarana(*spare.values()) as mind, ThreadPoolExecutor() as worker:
        runtime = mind._runtime
        mind.apply_policy(POLICY)
        load = Load(mind, random.Random(1))
        process_queued(runtime, load.send(CREDIT), timeout=1)
        asking = next(kind for kind in KINDS if kind.answers)
        ids = [uuid.UUID(load.send(kind)) for kind in (asking, CREDIT, asking)]
        last = Action(name="refund", arguments={"amount": asking.amount, "order": 3})
        with runtime.database.begin() as db:
            progress.admit(db, ids, inline=False)
        for group in GROUPS[: GROUPS.index(Group.GUARD)]:
            take_step(runtime, [group], ids)
        with runtime.database.begin() as rival:
            if held == "limit":
                charges.lock(rival, own_sql("SELECT meter, key FROM antahkarana.charges"))
            else:
                reservations.lock(rival, "shop-3", last.likeness)
            step = worker.submit(take_step, runtime, [Group.GUARD], ids)
            eventually(lambda: own_sql(waiting))
            assert rival.scalar(select(func.pg_try_advisory_xact_lock(lock_id("budget"))))
        assert step.result() == ids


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


def test_a_receipt_is_stored_before_the_caller_is_notified(mind, workers):
    result = mind.process_cognitive("Hello")
    workers["reflect"].kill()
    assert mind.receipt(result.trace_id)["reflection_report"]["quality"] > 0


@contextmanager
def frozen(worker):
    worker.kill("SIGSTOP")
    try:
        yield
    finally:
        worker.kill()


def serve_until_it_dies(unless):
    """Run a guard worker of another host's name, which exits on any run. True if it has."""
    with subprocess.Popen([sys.executable, "-P", "-c", DYING_WORKER]) as doomed:
        try:
            eventually(lambda: doomed.poll() is not None or unless())
            return doomed.poll() == 1
        finally:
            doomed.kill()


def test_a_dead_workers_run_passes_to_another_host(mind, workers):
    mind.apply_tuning({"lease_seconds": 1})
    with frozen(workers["guard"]):
        job = mind.enqueue("Hello")
        assert serve_until_it_dies(unless=lambda: False)
    assert job.result().status == "completed"


def test_a_run_that_kills_every_worker_fails_in_the_end(mind, workers):
    mind.apply_tuning({"lease_seconds": 1, "max_attempts": 1})
    with frozen(workers["guard"]):
        job = mind.enqueue("Hello")
        deaths = [serve_until_it_dies(unless=lambda: mind.runs(status="failed"))]
        while deaths[-1] and len(deaths) < 5:
            deaths.append(serve_until_it_dies(unless=lambda: mind.runs(status="failed")))
    assert not deaths[-1]
    assert 1 <= sum(deaths) <= 3  # its delivery and its first resend may each kill one too
    assert "its worker died" in job.result().block_reason


def test_resends_that_piled_up_count_as_one_attempt(spare):
    with Antahkarana(*spare.values()) as mind, mind._runtime.database.begin() as db:
        run_id = uuid.UUID(mind.enqueue("Hello").trace_id)
        progress.admit(db, [run_id], inline=False)
        for _ in range(3):
            assert progress.stalled(db, lease=0)
        counted = [progress.count_attempt(db, run_id, *due_for(Group.SENSE)) for _ in range(3)]
    assert [row.attempts for row in counted] == [1, 1, 1]
