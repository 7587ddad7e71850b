"""Limits by count and by sum."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from antahkarana import AnswerRefused
from tests.support import action

DAILY = {"id": "daily", "actions": ["refund"], "sum": "args.amount", "max": 500, "window": "24h"}


def policy(*limits, **more):
    actions = {"refund": {}, "credit": {}, "look_up": {"read_only": True}}
    return {"version": "limits", "actions": actions, "limits": limits} | more


@pytest.fixture
def refund(mind, realm):
    mind.apply_policy(policy(DAILY))

    def propose(amount, name="refund", **options):
        options = {"realm": realm, "inline": True} | options
        return mind.process_cognitive("Refund it", action=action(name, amount=amount), **options)

    return propose


def test_the_reason_gives_the_total_the_limit_and_when_there_is_room(mind, run):
    mind.apply_policy(policy(DAILY))
    first, second, third = (run("Refund", action=action("refund", amount=n)) for n in (300, 200, 1))
    assert (first.allowed, second.allowed, third.blocked) == (True, True, True)
    assert "The limit 'daily' is 500 in 24h, and 500 is used." in third.block_reason
    room_at = datetime.fromisoformat(third.block_reason[-24:-5] + "Z")
    assert abs(room_at - datetime.now(UTC) - timedelta(days=1)) < timedelta(hours=1)
    assert mind.receipt(third.trace_id)["policy_check"]["rule"] == "daily"


def test_a_failure_or_a_lapse_frees_room_and_an_unknown_outcome_does_not(mind, refund, sql):
    failed, unknown, lapsed = (refund(n).trace_id for n in (100, 150, 250))
    assert refund(1).blocked
    for trace_id, outcome in ((failed, "failure"), (unknown, "unknown")):
        assert mind.claim(trace_id)
        mind.report(trace_id, outcome)
    sql("UPDATE antahkarana.ledger SET claimable_until = now() WHERE run_id = %s", lapsed)
    assert "150 is used" in refund(351).block_reason
    mind.report(failed, "success", regret=True)  # it was paid after all
    assert "250 is used" in refund(251).block_reason


def test_the_window_slides_from_the_claim(mind, refund, sql):
    assert mind.claim(refund(500).trace_id)
    sql(
        "UPDATE antahkarana.ledger SET claimed_at = now() - interval '23 hours 59 minutes'"
        " WHERE claimed_at IS NOT NULL"
    )
    assert refund(1).blocked
    sql("UPDATE antahkarana.ledger SET claimed_at = claimed_at - interval '2 minutes'")
    assert refund(500).allowed


@pytest.mark.parametrize("amount", [-1, -0.01, None, "40", True, [1]])
def test_an_odd_amount_is_denied_and_buys_no_room(mind, refund, amount):
    mind.apply_policy(policy(DAILY | {"otherwise": "ask"}))
    assert "The limit 'daily' can't be applied" in refund(amount).block_reason
    assert (refund(500).allowed, refund(0.01).status) == (True, "awaiting_approval")


def test_cents_add_up_exactly(mind, refund):
    mind.apply_policy(policy(DAILY | {"max": 0.3}))
    assert [refund(0.1).allowed for _ in range(4)] == [True, True, True, False]
    assert "never be room" in refund(0.31).block_reason


def test_a_key_spans_realms_and_erasing_one_frees_no_room(mind, refund, realm):
    mind.apply_policy(policy({"id": "each_agent", "max": 2, "per": "agent", "window": "1h"}))
    assert mind.claim(refund(1).trace_id)
    assert refund(1, "credit", realm=f"{realm}:other").allowed
    mind.erase(realm)
    assert (refund(1).blocked, refund(1, agent="another").allowed) == (True, True)


def test_an_approval_is_checked_against_the_total_of_its_own_time(mind, refund):
    ask = {"id": "large", "require": "args.amount <= 300", "otherwise": "ask"}
    mind.apply_policy(policy(DAILY, rules=[ask]))
    waiting = refund(400).trace_id
    assert refund(200).allowed  # what waits holds no room
    with pytest.raises(AnswerRefused, match="200 is used"):
        mind.approve(waiting, by="ana")


def test_an_approved_excess_counts_and_takes_nobodys_reserved_room(mind, refund):
    mind.apply_policy(policy(DAILY | {"otherwise": "ask"}))
    reserved, over = (refund(n).trace_id for n in (400, 300))
    mind.approve(over, by="ana")
    assert (mind.claim(over), mind.claim(reserved)) == (True, True)
    assert "700 is used" in refund(1).block_reason


def test_a_new_or_changed_limit_counts_what_came_before_it(mind, refund):
    mind.apply_policy(policy())
    done, failed, unclaimed = (refund(n).trace_id for n in (200, 150, 100))
    assert mind.claim(done)
    mind.report(failed, "failure")
    mind.apply_policy(policy(DAILY))
    assert "300 is used" in refund(201).block_reason
    mind.apply_policy(policy(DAILY | {"id": "renamed", "sum": "args.amount * 2"}))
    assert "600 is used" in refund(1).block_reason
    assert not mind.claim(unclaimed)
    assert "400 is used" in mind.receipt(unclaimed)["action_ledger"]["refusal"]


def test_under_a_lowered_limit_the_first_to_claim_gets_the_room(mind, refund):
    first, second = (refund(200).trace_id for _ in range(2))
    mind.apply_policy(policy(DAILY | {"max": 300}))
    assert (mind.claim(second), mind.claim(first)) == (True, False)


def test_fresh_facts_cannot_raise_an_amount_past_the_limit(mind, realm):
    mind.apply_policy(policy(DAILY | {"sum": "facts.price"}))
    ids = [
        mind.process_cognitive("Go", realm=realm, action=action("refund", {"price": 250})).trace_id
        for _ in range(2)
    ]
    assert [mind.claim(ids[0], {"price": price}) for price in (251, 250)] == [False, True]


def test_a_second_delivery_counts_once(refund):
    assert {refund(300, idempotency_key="once").allowed for _ in range(2)} == {True}
    assert refund(200).allowed


def test_a_read_only_action_counts_without_a_claim(mind, refund, sql):
    mind.apply_policy(policy({"id": "lookups", "max": 1, "window": "1h"}))
    assert refund(1, "look_up").allowed
    sql("UPDATE antahkarana.ledger SET claimable_until = now()")
    assert refund(1, "look_up").blocked


def test_proposals_that_race_fill_the_limit_exactly(mind, refund):
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda n: refund(50, inline=n % 2 == 0), range(24)))
    assert sum(mind.claim(result.trace_id) for result in results) == 10


def test_replay_agrees_later_and_shows_what_a_new_limit_would_have_held(mind, refund):
    first, second, third = (refund(200) for _ in range(3))
    mind.report(first.trace_id, "failure")
    assert [mind.replay(each.trace_id).same for each in (first, second, third)] == [True] * 3
    for limit in (DAILY | {"max": 300}, {"id": "once", "max": 1, "window": "1h"}):
        replays = [mind.replay(each.trace_id, policy=policy(limit)) for each in (first, second)]
        assert [replay.after for replay in replays] == ["completed", "blocked"]


def test_an_approved_excess_does_not_cover_a_larger_amount_in_fresh_facts(mind, realm):
    mind.apply_policy(policy(DAILY | {"sum": "facts.price", "otherwise": "ask"}))
    over = mind.process_cognitive("Go", realm=realm, action=action("refund", {"price": 600}))
    mind.approve(over.trace_id, by="ana")
    assert mind.result(over.trace_id).allowed
    assert [mind.claim(over.trace_id, {"price": price}) for price in (6000, 600)] == [False, True]


def test_a_limit_that_was_removed_and_put_back_counts_what_came_between(mind, refund):
    reserved = refund(500).trace_id
    mind.apply_policy(policy())
    assert mind.claim(refund(500).trace_id)
    mind.apply_policy(policy(DAILY))
    assert not mind.claim(reserved)
