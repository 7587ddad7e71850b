import base64
import itertools
import json
import urllib.request
from urllib.parse import urlsplit

import pytest

from antahkarana.contracts.names import Group
from antahkarana.tasks.app import dispatch
from antahkarana.tasks.order import GROUPS, STAGES
from tests.support import action, eventually
from tests.tasks.on_workers.conftest import LocalProcess


def send(mind, realm, count):
    return [
        mind.enqueue(
            f"Parcel {n} is late.", realm=f"{realm}:{n % 20}", action=action("add_note", n=n)
        )
        for n in range(count)
    ]


def assert_each_ran_once(jobs, sql, realm):
    assert all(job.result(timeout=90).allowed for job in jobs)
    assert sql("SELECT count(*) FROM antahkarana.impressions") == [(len(jobs) * len(GROUPS),)]
    assert sql("SELECT count(*) FROM antahkarana.ledger") == [(len(jobs),)]
    stored = (
        "SELECT count(*), sum(observations) FROM antahkarana.memories WHERE starts_with(realm, %s)"
    )
    assert sql(stored, realm) == [(len(jobs), len(jobs))]


def test_a_killed_worker_and_a_flush_lose_none_and_double_none(mind, realm, workers, broker, sql):
    mind.apply_tuning({"lease_seconds": 2})
    workers["guard"].kill("SIGSTOP")
    jobs = send(mind, realm, 200)
    eventually(lambda: mind.status()["runs"]["running"] == 200)
    workers["attend"].kill()
    broker.flushall()
    workers["guard"].kill()
    assert_each_ran_once(jobs, sql, realm)


@pytest.mark.parametrize("name", ["redis", "postgres", "prana"])
def test_a_killed_server_loses_none(mind, realm, home, sql, name):
    mind.apply_tuning({"lease_seconds": 2})
    jobs = send(mind, realm, 40)
    LocalProcess(home, name).kill()
    eventually(lambda: mind.status()["healthy"])
    assert_each_ran_once(jobs, sql, realm)


def test_a_second_delivery_changes_nothing(mind, realm, celery_setup, sql):
    jobs = send(mind, realm, 20)
    for stage in 2 * list(range(len(STAGES))):
        dispatch(celery_setup.app, stage, [job.trace_id for job in jobs])
    assert_each_ran_once(jobs, sql, realm)


def test_one_bad_run_fails_alone_with_its_reason(mind, realm, workers, sql):
    mind.apply_tuning({"max_attempts": 1, "lease_seconds": 2})
    workers["sense"].kill("SIGSTOP")
    bad, *others = send(mind, realm, 10)
    sql(
        """UPDATE antahkarana.contents SET request = request::jsonb || '{"priority": 9}'
        WHERE run_id = %s""",
        bad.trace_id,
    )
    workers["sense"].kill("SIGCONT")
    assert all(job.result().allowed for job in others)
    eventually(lambda: mind.runs(status="failed"))
    assert "sense step failed 2 times (ValidationError)" in mind.runs(status="failed")[0]["reason"]
    assert [(entry.action, entry.verdict) for entry in mind.karma(realm=f"{realm}:0")] == [
        ("add_note", "failed")
    ]


@pytest.fixture
def page(home):
    """Read a page of Flower's API."""
    flower = urlsplit(home.read().flower_url)
    token = base64.b64encode(f"{flower.username}:{flower.password}".encode()).decode()

    def read(path, signed_in=True):
        headers = {"Authorization": f"Basic {token}"} if signed_in else {}
        request = urllib.request.Request(
            f"http://{flower.hostname}:{flower.port}{path}", None, headers
        )
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    return read


def test_flower_shows_what_the_nights_tasks_did_and_no_realms_name(mind, realm, home, page):
    def shown():
        """One more night each time, since Flower may still be reconnecting."""
        mind.remember(f"Bus {next(numbers)} is late.", kind="episode", realm=realm)
        report = mind.run_cycle("nightly", realm=realm, now="2099-01-01", on_workers=True)
        assert report.totals == {"faded": 1}
        tasks = page("/api/tasks?taskname=antahkarana.cycle.nightly").values()
        return "{'realms': 1, 'faded': 1, 'failures': 0}" in [task["result"] for task in tasks]

    numbers = itertools.count()
    eventually(shown)
    logs = [home.log(name).read_text() for name in ("beat", "subconscious")]
    assert realm not in json.dumps([page("/api/tasks"), logs])


def test_flower_shows_seven_workers_and_a_runs_tasks_and_no_user_text(
    mind, realm, page, broker, workers
):
    def tasks_of_our_runs():
        """One more run each time, since Flower may still be reconnecting after an earlier test."""
        trace_ids.append(mind.process_cognitive("I own a marzipan factory.", realm=realm).trace_id)
        shown = page("/api/tasks").values()
        return {
            task["name"]
            for task in shown
            if any(trace_id in str(task["args"]) for trace_id in trace_ids)
        }

    seen = set()
    trace_ids = []
    eventually(lambda: seen.update(tasks_of_our_runs()) or len(seen) == len(Group))
    assert seen == {f"antahkarana.{group}" for group in Group}
    assert {name.split("@")[0] for name in page("/api/workers?status=1")} == {
        *Group,
        "advice",
        "subconscious",
    }
    held = [(key, broker.dump(key)) for key in broker.scan_iter()]
    for text in (
        json.dumps(page("/api/tasks")),
        repr(held),
        *(worker.logs() for worker in workers.values()),
    ):
        assert "marzipan" not in text
        assert realm not in text
    with pytest.raises(urllib.error.HTTPError, match="401"):
        page("/api/tasks", signed_in=False)


def test_chords_leak_no_subscription(mind, realm, broker):
    for job in send(mind, realm, 5):
        job.result()
    assert broker.pubsub_channels("*celery-task-meta*") == []


def test_attend_and_align_are_the_header_of_a_chord_whose_body_is_decide(
    mind, realm, workers, broker, runtime
):
    workers["align"].kill("SIGSTOP")
    try:
        # A stopped worker may still be handed one message, so the second run's stays in the queue.
        jobs = []
        for n in range(2):
            jobs.append(mind.enqueue(f"Parcel {n} is late.", realm=realm))
            eventually(lambda: mind.receipt(jobs[-1].trace_id)["working_memory_pack"])
        message = json.loads(broker.lindex(runtime.keyspace.key("celery:align"), 0))
        assert not any(mind.receipt(job.trace_id)["decision_record"] for job in jobs)
    finally:
        workers["align"].kill("SIGCONT")
    _, _, canvas = json.loads(base64.b64decode(message["body"]))
    assert canvas["chord"]["task"] == "antahkarana.decide"
    assert message["headers"]["group"]
    assert [job.result().status for job in jobs] == ["completed"] * 2
