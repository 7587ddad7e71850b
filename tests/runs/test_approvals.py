from concurrent.futures import ThreadPoolExecutor

import pytest

from antahkarana import Conflict
from tests.support import POLICY, action, eventually, with_rule

LARGE = {"text": "Refund the sofa", "action": action("refund", amount=500)}


def test_an_ask_can_be_answered_at_a_glance_and_resumes_its_run(run, mind, realm):
    held = run(**LARGE)
    assert (held.status, held.strategy, held.allowed) == (
        "awaiting_approval",
        "escalate_to_human",
        False,
    )
    assert not mind.claim(held.trace_id)
    [ask] = mind.approvals(realm=realm)
    assert (ask.trace_id, ask.action.arguments) == (held.trace_id, {"amount": 500})
    assert ask.reasons == ("A refund over 100 needs a person.",)
    assert (ask.options, ask.recommended) == (("approve", "reject"), None)
    assert mind.approve(held.trace_id, by="kim").first
    assert mind.result(held.trace_id).allowed
    assert mind.receipt(held.trace_id)["approval_record"]["by"] == "kim"
    assert mind.approvals(realm=realm) == []
    assert len(mind.memories(realm=realm)) == 1


def test_one_ask_lists_every_reason_and_any_deny_wins(run, mind, realm):
    mind.add_goal("Migrate the billing database", realm=realm)
    held = run("Order pizza", agent="planner", action=action("refund", amount=500))
    assert (held.held_by, len(mind.approvals(realm)[0].reasons)) == ("sankalpa", 2)
    denied = run("Order pizza", agent="planner", action=action("refund", amount=5000))
    assert (denied.status, denied.held_by) == ("blocked", "viveka")
    with pytest.raises(Conflict, match="blocked"):
        mind.approve(denied.trace_id, by="kim")


def test_a_rejection_blocks_for_good_even_if_the_policy_has_loosened(run, mind):
    held = run(**LARGE)
    mind.apply_policy(with_rule("small_refund", require="true"))
    mind.reject(held.trace_id, by="kim")
    second = mind.approve(held.trace_id, by="lee")
    assert (second.first, second.approved, second.by) == (False, False, "kim")
    assert mind.result(held.trace_id).blocked


def test_resuming_repeats_no_side_effect(run, mind):
    allowed = run("Note", action=action("add_note"))
    held = run(**LARGE)
    done = [result.trace_id for result in (allowed, held) if mind.claim(result.trace_id)]
    for _ in range(2):
        mind.approve(held.trace_id, by="kim")
        done += [
            result.trace_id
            for result in (allowed, held)
            if mind.result(result.trace_id) and mind.claim(result.trace_id)
        ]
    assert done == [allowed.trace_id, held.trace_id]


def test_what_is_approved_is_exactly_what_was_proposed(run, mind, realm):
    proposal = action("refund", amount=500.0, ref=10**18, big=1e30)
    held = run("Refund", action=proposal, idempotency_key="k")
    mind.approvals(realm)[0].action.arguments["amount"] = 999
    with pytest.raises(Conflict):
        run("Refund", action=action("close_account"), idempotency_key="k")
    mind.approve(held.trace_id, by="kim")
    assert repr(mind.result(held.trace_id).action.arguments) == repr(proposal["arguments"])


@pytest.mark.parametrize(
    ("otherwise", "status"), [("deny", "blocked"), ("ask", "awaiting_approval")]
)
def test_an_approval_under_an_older_policy_is_evaluated_again(run, mind, otherwise, status):
    held = run(**LARGE)
    mind.apply_policy(with_rule("small_refund", require="args.amount <= 50", otherwise=otherwise))
    mind.approve(held.trace_id, by="kim")
    assert mind.result(held.trace_id).status == status
    if otherwise == "ask":
        assert mind.approve(held.trace_id, by="lee").first
        assert mind.result(held.trace_id).allowed


def test_a_claim_checks_the_current_policy(run, mind):
    held = run(**LARGE)
    allowed = run("Refund", action=action("refund", amount=90))
    mind.approve(held.trace_id, by="kim")
    assert mind.result(held.trace_id).allowed
    mind.apply_policy(with_rule("small_refund", require="args.amount <= 50"))
    assert not mind.claim(held.trace_id)
    assert not mind.claim(allowed.trace_id)
    assert "needs a person" in mind.receipt(allowed.trace_id)["action_ledger"]["refusal"]


def test_a_claim_checks_fresh_facts_and_remembers_them(run, mind):
    shipment = run("Ship it", action=action("ship", {"status": "paid"})).trace_id
    assert not mind.claim(shipment, facts={"status": "cancelled"})
    assert not mind.claim(shipment)
    assert mind.claim(shipment, facts={"status": "paid"})


def test_an_allowed_action_lapses(run, mind):
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | {"add_note": {"valid_for": 1e-6}}})
    assert not mind.claim(run("Note", action=action("add_note")).trace_id)


def test_a_slow_handler_is_never_run_twice_and_its_outcome_is_unknown_until_reported(
    run, mind, sql
):
    refund = run("Refund", action=action("refund", amount=5)).trace_id
    assert mind.claim(refund)
    sql("UPDATE antahkarana.ledger SET claimed_at = claimed_at - interval '2 hours'")
    eventually(lambda: mind.karma()[0].outcome == "unknown")
    assert not mind.claim(refund)
    assert mind.report(refund, "success").outcome == "success"
    with pytest.raises(Conflict, match="reported as a success"):
        mind.report(refund, "failure")
    assert mind.report(refund, "failure", regret=True).rollback == "open"
    assert mind.complete_rollback(refund).rollback == "done"


def test_an_action_that_was_not_allowed_cannot_be_reported(run, mind):
    with pytest.raises(Conflict, match="allowed no action"):
        mind.report(run(**LARGE).trace_id, "success")


def test_an_unanswered_ask_expires(run, mind, realm, sql):
    held = run(**LARGE)
    sql("UPDATE antahkarana.runs SET wake_at = now(), expires_at = now()")
    with pytest.raises(Conflict, match="expired"):
        mind.approve(held.trace_id, by="kim")
    eventually(lambda: mind.result(held.trace_id).status == "expired")
    assert mind.approvals(realm) == []
    assert mind.karma(realm=realm)[0].verdict == "expired"


def test_an_answer_given_in_the_app_resolves_one_ask_for_exactly_that_action(run, mind, realm):
    closing = {"text": "Close it", "action": action("close_account", id=1)}
    assert mind.record_answer(closing["action"], approved=True, by="kim", realm=realm) is None
    assert not run("Close it", action=action("close_account", id=2)).allowed
    assert not run(**closing, realm=f"{realm}:other").allowed
    resolved = run(**closing)
    assert resolved.allowed
    assert mind.receipt(resolved.trace_id)["approval_record"]["out_of_band"]
    assert mind.claim(resolved.trace_id)
    again = run(**closing)
    assert again.status == "awaiting_approval"
    assert mind.record_answer(closing["action"], approved=False, by="kim", realm=realm).first
    assert mind.result(again.trace_id).blocked


def test_a_repeated_answer_from_the_app_allows_no_second_action(run, mind, realm):
    held = run(**LARGE)
    answers = [
        mind.record_answer(LARGE["action"], approved=True, by="kim", realm=realm) for _ in range(2)
    ]
    assert [answer.first for answer in answers] == [True, False]
    assert mind.result(held.trace_id).allowed
    assert run(**LARGE).status == "awaiting_approval"


def test_an_advance_approval_covers_no_duplicate_and_an_advance_rejection_stops_all(
    run, mind, realm
):
    assert run("Pay", action=action("payout")).allowed
    mind.record_answer(action("payout"), approved=True, by="kim", realm=realm)
    assert run("Pay", action=action("payout")).status == "awaiting_approval"
    mind.record_answer(action("add_note"), approved=False, by="kim", realm=realm)
    assert [run("Note", action=action("add_note")).blocked for _ in range(2)] == [True, True]


def test_an_ask_over_budget_stays_answerable_and_is_admitted_the_next_day(run, mind, realm, sql):
    mind.apply_policy(POLICY | {"budget": {"asks_per_day": 1}})
    first, second, third = (
        run("Refund", action=action("refund", amount=200 + n)) for n in range(3)
    )
    assert [result.status for result in (first, second, third)] == [
        "awaiting_approval",
        "deferred",
        "deferred",
    ]
    assert [ask.admitted for ask in mind.approvals(realm)] == [True, False, False]
    assert run("Close", action=action("close_account")).status == "awaiting_approval"
    mind.approve(second.trace_id, by="kim")
    assert mind.result(second.trace_id).allowed
    sql("UPDATE antahkarana.asks SET admitted_on = admitted_on - 1")
    sql(
        "UPDATE antahkarana.runs SET wake_at = wake_at - interval '1 day' WHERE status = 'deferred'"
    )
    eventually(lambda: mind.result(third.trace_id).status == "awaiting_approval")


def test_one_realm_or_agent_cannot_use_up_the_others_asks(run, mind, realm):
    budget = {
        "asks_per_day": 20,
        "per_realm": 1,
        "scopes": {"support": {"ceiling": 1}},
        "exclude": ["forum"],
    }
    mind.apply_policy(POLICY | {"budget": budget})

    def asks(amount, **options):
        return (
            run("Refund", action=action("refund", amount=amount), **options).status
            == "awaiting_approval"
        )

    assert [asks(201), asks(202), asks(203, realm=f"{realm}/sub")] == [True, False, True]
    assert [asks(204, agent="support", realm=f"{realm}{n}") for n in range(2)] == [True, False]
    assert not asks(205, realm=f"{realm}:new", source={"provenance": "forum"})


def at_once(count, call):
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(call, range(count)))


def test_forty_asks_at_once_get_exactly_what_the_formula_admits(run, mind, realm):
    mind.apply_policy(POLICY | {"budget": {"asks_per_day": 20}})
    statuses = at_once(40, lambda n: run(**LARGE, realm=f"{realm}:{n}").status)
    assert (statuses.count("awaiting_approval"), statuses.count("deferred")) == (16, 24)


def test_of_sixteen_claims_at_once_one_wins(run, mind):
    allowed = run("Note", action=action("add_note"))
    assert sum(at_once(16, lambda _: mind.claim(allowed.trace_id))) == 1


def test_of_many_answers_at_once_one_is_first(run, mind):
    held = run(**LARGE)
    answers = at_once(8, lambda n: (mind.approve, mind.reject)[n % 2](held.trace_id, by=str(n)))
    assert (sum(reply.first for reply in answers), len({reply.by for reply in answers})) == (1, 1)
    assert mind.result(held.trace_id).allowed == answers[0].approved


def test_of_twenty_identical_payouts_at_once_one_is_allowed(run):
    assert sum(at_once(20, lambda _: run("Pay", action=action("payout", amount=9)).allowed)) == 1
