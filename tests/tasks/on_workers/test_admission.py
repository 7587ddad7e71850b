import uuid
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from antahkarana import Antahkarana
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.runs import progress
from antahkarana.tasks.admission.queue import AdmissionQueue
from antahkarana.tasks.loop.step import take_step
from antahkarana.tasks.order import GROUPS
from tests.support import POLICY, action, eventually

TUNING = Tuning()


@pytest.fixture
def queue(runtime):
    return AdmissionQueue(runtime.keyspace, f"test:{uuid.uuid4()}")


def offer(queue, realm="a", priority=0.5, waited=0.0, count=1):
    then = datetime.now(UTC) - timedelta(seconds=waited)
    queued_runs = [
        SimpleNamespace(
            id=uuid.uuid4(),
            owner=realm,
            priority=priority,
            queued_at=then + timedelta(microseconds=n),
        )
        for n in range(count)
    ]
    queue.offer(queued_runs + queued_runs, TUNING)
    return [ticket.id for ticket in queued_runs]


@pytest.mark.parametrize("realms", ["aaa", "abc"])
def test_priority_goes_first_and_long_waiting_beats_it(queue, realms):
    low = offer(queue, realms[0], 0.1)
    high = offer(queue, realms[1], 0.7)
    old = offer(queue, realms[2], 0.1, waited=60)
    assert queue.take(256, TUNING) == old + high + low


def test_a_noisy_realm_takes_turns_with_a_quiet_one(queue):
    noisy = offer(queue, "noisy", waited=100, count=500)
    quiet = offer(queue, "quiet", count=3)
    assert queue.take(256, TUNING)[:6] == [
        job for pair in zip(noisy, quiet, strict=False) for job in pair
    ]


def test_the_last_slots_are_reserved_for_urgent_runs(queue):
    ordinary = offer(queue, waited=100, count=5)
    urgent = offer(queue, "b", priority=0.9)
    assert queue.take(32, TUNING) == urgent
    assert queue.take(34, TUNING) == ordinary[:2]
    assert queue.take(0, TUNING) == []


def test_a_realm_that_has_its_share_of_the_slots_is_admitted_only_urgent_runs(queue):
    noisy = offer(queue, "noisy", waited=100, count=5)
    urgent = offer(queue, "noisy", priority=0.9)
    quiet = offer(queue, "quiet", count=2)
    assert queue.take(256, TUNING, full=["noisy"]) == quiet + urgent
    assert queue.take(256, TUNING) == noisy


def test_a_flood_from_one_realm_leaves_slots_for_another(mind, realm, workers):
    mind.apply_tuning({"max_in_flight": 16, "batch_size": 2})
    workers["sense"].kill("SIGSTOP")
    try:
        jobs = [mind.enqueue("Hello", realm=realm) for _ in range(30)]
        jobs.append(mind.enqueue("Hello", realm="quiet"))
        eventually(lambda: mind.runs(status="running", realm="quiet"))
        assert len(mind.runs(status="running", realm=realm)) <= 5
    finally:
        workers["sense"].kill("SIGCONT")
    assert {job.result().status for job in jobs} == {"completed"}


@pytest.mark.parametrize("evicted", ["turns", "realm:*"])
def test_an_evicted_key_strands_no_run(queue, broker, evicted):
    offer(queue, "gone", waited=100)
    ticket = SimpleNamespace(id=uuid.uuid4(), owner="a", priority=0.5, queued_at=datetime.now(UTC))
    queue.offer([ticket], TUNING)
    broker.delete(*broker.keys(queue._prefix + evicted))
    queue.offer([ticket], TUNING)  # as the sweep does
    assert queue.take(256, TUNING) == [ticket.id]


def test_a_rate_budget_holds_back_one_realm_alone(queue):
    limited = Tuning(realm_runs_per_minute=2)
    busy = offer(queue, "busy", count=4)
    other = offer(queue, "other")
    assert set(queue.take(256, limited)) == {*busy[:2], *other}
    late = offer(queue, "busy", priority=1)
    assert queue.take(256, limited) == []
    assert queue.take(256, TUNING) == late + busy[2:]


def test_no_more_than_the_cap_are_in_flight(mind, realm, workers):
    mind.apply_tuning({"max_in_flight": 8, "urgent_share": 0.25})
    workers["sense"].kill("SIGSTOP")
    try:
        jobs = [mind.enqueue("Hello", realm=realm) for _ in range(20)]
        jobs += [mind.enqueue("Help", realm=realm, priority=1) for _ in range(5)]
        eventually(lambda: mind.status()["runs"]["running"] >= 8)
        running = [row["text"] for row in mind.runs(status="running")]
        assert len(running) == 8
        assert running.count("Help") >= 2
    finally:
        workers["sense"].kill("SIGCONT")
    assert {job.result().status for job in jobs} == {"completed"}


def test_a_run_in_progress_when_the_focus_ends_is_not_left_deferred(spare):
    with Antahkarana(*spare.values()) as mind:
        mind.start_focus("the database outage")
        ids = [uuid.UUID(mind.enqueue("I bought tulip bulbs.").trace_id)]
        runtime = mind._runtime
        with runtime.database.begin() as db:
            progress.admit(db, ids, inline=False)
        take_step(runtime, GROUPS[:-1], ids)
        assert mind.end_focus() == 0
        take_step(runtime, GROUPS[-1:], ids)
        with runtime.database.begin() as db:
            assert progress.due_to_wake(db, 1) == ids


def test_of_twenty_identical_payouts_in_one_batch_one_is_allowed(spare):
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        jobs = [mind.enqueue("Pay", action=action("payout", amount=9)) for _ in range(20)]
        ids = [uuid.UUID(job.trace_id) for job in jobs]
        runtime = mind._runtime
        with runtime.database.begin() as db:
            progress.admit(db, ids, inline=False)
        for group in GROUPS:
            assert len(take_step(runtime, [group], ids)) == 20
        assert sum(job.result().allowed for job in jobs) == 1
