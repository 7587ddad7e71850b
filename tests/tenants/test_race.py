"""Tenants and standing approvals under contention: a race, a change of settings, and a flood."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from antahkarana import Antahkarana
from antahkarana.tasks.admission.admission import admit_batch
from antahkarana.tasks.app import build_app
from tests.support import action, connect, eventually
from tests.tasks.on_workers.conftest import LocalProcess
from tests.tenants.conftest import POLICY, TERMS

WAITING = """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
             AND wait_event_type = 'Lock' AND wait_event LIKE %s AND query ILIKE %s"""


@pytest.mark.parametrize("room", [3, 100])
def test_200_proposals_race_for_a_cap_and_a_worker_dies_holding_its_lock(
    mind, refund, acme, home, servers, sql, room
):
    """The guard worker is killed inside a transaction that has just found room under the cap.

    Four inline proposals are at the gate by then, and with room for three they can't all pass.
    With room for 100, the cap is reached by the worker that replaces it.
    """
    amount = 110
    mind.apply_policy(POLICY | {"limits": []})  # or the limit's lock would settle the race
    mind.apply_tuning({"lease_seconds": 2, "realm_share": 1})
    terms = TERMS | {"scope": "tenant", "max": amount * room + amount - 1}
    asked = refund(200).trace_id
    mind.approve(asked, by="ana", standing=terms)
    mind.result(asked)
    guard = LocalProcess(home, "guard")

    def enqueue(n):
        proposed = action("refund", amount=amount, order=n)
        return mind.enqueue("Refund it", realm=f"{acme}/{n % 20}", action=proposed)

    def claim(result):
        return result.allowed and mind.claim(result.trace_id)

    with ThreadPoolExecutor(4) as pool:
        with connect(servers.database_url) as blocker, blocker.transaction():
            blocker.execute("LOCK TABLE antahkarana.votes IN SHARE MODE")
            jobs = [enqueue(n) for n in range(20)]
            eventually(lambda: sql(WAITING, "relation", "%votes%"))
            inline = pool.map(lambda n: refund(amount, f"{acme}/{n}"), range(20))
            eventually(lambda: len(sql(WAITING, "%", "%")) >= 5)
            guard.kill()
        jobs += [enqueue(n) for n in range(20, 180)]
        results = [*inline, *(job.result(timeout=90) for job in jobs)]
        claims = sum(pool.map(claim, results))

    [approval] = mind.standing_approvals.list(acme)
    assert (claims, approval.times_used, approval.used) == (room, room, room * amount)
    verdicts = "SELECT status, count(*) FROM antahkarana.runs WHERE id != %s GROUP BY 1"
    assert dict(sql(verdicts, asked)) == {"completed": room, "awaiting_approval": 200 - room}


def test_changing_a_tenants_values_pauses_its_own_claims_alone(
    mind, refund, acme, globex, servers, sql
):
    own = refund(50).trace_id
    others = [refund(5, realm).trace_id for realm in (f"{globex}/1", "no-tenant")]
    with ThreadPoolExecutor() as pool:
        with connect(servers.database_url) as blocker, blocker.transaction():
            blocker.execute("LOCK TABLE antahkarana.tenants IN SHARE MODE")
            change = pool.submit(mind.tenants.put, acme, {"auto_refund": 10})
            eventually(lambda: sql(WAITING, "relation", "%tenants%"))
            paused = pool.submit(mind.claim, own)
            eventually(lambda: sql(WAITING, "advisory", "%claims%"))
            assert [mind.claim(trace_id) for trace_id in others] == [True, True]
            assert (change.done(), paused.done()) == (False, False)
        assert change.result().params == {"auto_refund": 10}
        assert not paused.result()


def test_a_flood_over_100_realms_takes_one_tenants_share(spare):
    with Antahkarana(*spare.values()) as mind, build_app(mind._runtime) as app:
        mind.apply_policy(POLICY)
        mind.apply_tuning({"max_in_flight": 16, "realm_share": 0.25, "batch_size": 2})
        for name in ("noisy", "quiet"):
            mind.tenants.put(name)

        def running_after_admission():
            for _ in range(16):
                admit_batch(mind._runtime, app)
            return [len(mind.runs(status="running", realm=name)) for name in ("noisy", "quiet")]

        for n in range(100):
            mind.enqueue("Hello", realm=f"noisy/{n}")
        assert running_after_admission() == [4, 0]
        mind.enqueue("Hello", realm="quiet/1")
        assert running_after_admission() == [4, 1]
