"""Rules over what the session has seen and the realm has done."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from antahkarana import InvalidInput
from antahkarana.gate import history
from tests.support import action, let_pass, tables_holding

ORDER = 'seen.filter(s, s.name == "get_order" && s.args.id == args.order)[0].result'
DELIVERED = {"id": "delivered", "require": 'vars.order.status == "delivered"'}
ONCE = {
    "id": "once",
    "require": '!done.exists(d, d.name == "refund" && d.args.order == args.order)',
}


def policy(*rules):
    actions = {"refund": {}, "note": {}}
    return {"version": "1", "actions": actions, "variables": {"order": ORDER}, "rules": rules}


@pytest.fixture
def refund(mind, realm):
    def propose(order=7, name="refund", **options):
        options = {"realm": realm, "session": "chat", "inline": True} | options
        return mind.process_cognitive("Refund it", action=action(name, order=order), **options)

    return propose


@pytest.fixture
def look_up(mind, realm):
    def observe(status, name="get_order", **options):
        options = {"realm": realm, "session": "chat"} | options
        mind.observe(name, {"id": 7}, {"status": status}, **options)

    return observe


def test_a_rule_reads_the_newest_result_of_its_own_session(mind, run, look_up, realm):
    mind.apply_policy(policy(DELIVERED))

    def refund():
        return run("Refund", session="chat", action=action("refund", order=7))

    look_up("delivered", session="another")
    look_up("delivered", realm=f"{realm}:other")
    assert "vars.order fails, for a value is missing" in refund().block_reason
    look_up("shipped")
    held = refund()
    look_up("delivered")
    assert (held.blocked, refund().allowed) == (True, True)
    assert mind.trace(held.trace_id)["values"] == {"delivered": {"vars.order.status": "shipped"}}
    assert mind.replay(held.trace_id).same
    assert mind.recall("status delivered", realm=realm)[0].text == "Refund"


def test_a_claim_sees_what_was_observed_since(mind, refund, look_up):
    mind.apply_policy(policy(DELIVERED))
    look_up("delivered")
    allowed = refund()
    look_up("returned")
    assert (allowed.allowed, mind.claim(allowed.trace_id)) == (True, False)


def test_done_has_what_was_claimed_and_did_not_fail(mind, refund):
    mind.apply_policy(policy(ONCE))
    first = refund().trace_id
    assert mind.claim(first)
    repeat = refund(session="later")
    assert (repeat.blocked, refund(8).allowed) == (True, True)
    mind.report(first, "failure")
    assert (refund().allowed, mind.replay(repeat.trace_id).same) == (True, True)


def test_claims_that_race_see_each_other_in_done(mind, refund):
    mind.apply_policy(policy(ONCE))
    ids = [refund().trace_id for _ in range(6)]
    with ThreadPoolExecutor(6) as threads:
        assert sum(threads.map(mind.claim, ids)) == 1


def test_forgetting_a_done_actions_words_does_not_allow_it_again(mind, refund, realm):
    mind.apply_policy(policy(ONCE))
    assert mind.claim(refund().trace_id)
    mind.forget(mind.memories(realm=realm)[0].id)
    assert (refund().blocked, refund(8).allowed) == (True, True)


def test_now_is_recorded_and_the_requests_fields_are_read(mind, refund, look_up, realm):
    soon = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    fresh = (
        f'now < timestamp("{soon}") && now - seen[0].at < duration("1h") && seen[0].trust == 0.7'
    )
    fields = f'[realm, session, speaker, on_behalf_of] == ["{realm}", "chat", "", ""]'
    mind.apply_policy(policy({"id": "fresh", "require": fresh}, {"id": "who", "require": fields}))
    look_up("delivered")
    assert (refund().allowed, refund(speaker="kim").blocked) == (True, True)


def test_past_a_bound_a_rule_denies_with_the_cause(mind, refund, look_up, monkeypatch):
    monkeypatch.setitem(history.MAX_ENTRIES, "seen", 2)
    everything = {"id": "everything", "require": "size(seen) < 100"}
    look_up("delivered")
    for _ in range(2):
        look_up("", name="search")
    mind.apply_policy(policy(DELIVERED, everything | {"mode": "shadow"}))
    assert refund().allowed  # the enforced rule reads one tool's results, and only those are loaded
    mind.apply_policy(policy(everything))
    denied = refund()
    assert "`seen` is past its bound of 2 entries" in denied.block_reason
    assert mind.replay(denied.trace_id).same


def test_a_policy_reads_in_replay_what_the_run_could_have_seen(mind, refund, look_up):
    mind.apply_policy(policy())
    look_up("shipped")
    early = refund().trace_id
    look_up("delivered")
    late = refund().trace_id
    replays = [mind.replay(trace_id, policy=policy(DELIVERED)) for trace_id in (early, late)]
    assert [replay.after for replay in replays] == ["blocked", "completed"]


def test_observations_go_with_erase_and_with_old_runs(alone, own_sql):
    for realm in ("erased", "kept"):
        alone.observe("get_order", None, f"quillfen-{realm}", realm=realm)
    alone.erase("erased")
    assert own_sql("SELECT realm FROM antahkarana.observations") == [("kept",)]
    let_pass(own_sql, 91)
    alone.run_cycle("nightly")
    assert tables_holding(own_sql, "quillfen") == []


def test_a_replay_says_so_when_its_history_is_gone(mind, refund, look_up, sql, realm):
    mind.apply_policy(policy(DELIVERED))
    look_up("delivered")
    allowed = refund()
    sql("DELETE FROM antahkarana.observations WHERE realm = %s", realm)
    assert "has since been deleted" in mind.replay(allowed.trace_id).reason


@pytest.mark.parametrize(
    ("result", "cause"),
    [("x" * 300_000, "over the limit of 256 KB"), (float("nan"), "nan"), ({1, 2}, "holds a set")],
    ids=["large", "nan", "set"],
)
def test_an_observation_that_cannot_be_stored_is_refused(mind, result, cause):
    with pytest.raises(InvalidInput, match=cause):
        mind.observe("get_order", {}, result)


def test_an_observation_with_a_key_is_stored_once(mind, refund, look_up):
    mind.apply_policy(policy({"id": "one", "require": "size(seen) == 1"}))
    for _ in range(2):
        look_up("delivered\0", idempotency_key="call-1")
    assert refund().allowed
