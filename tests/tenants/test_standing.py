"""Standing approvals, and the rest of an ask's life."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from antahkarana import AnswerRefused, InvalidInput
from tests.support import action, eventually, let_pass
from tests.tenants.conftest import POLICY, SMALL, TERMS, with_small

HELD = "awaiting_approval"


@pytest.fixture
def grant(mind, refund):
    def approve(by="ana", **terms):
        answer = mind.approve(refund(200).trace_id, by=by, standing=TERMS | terms)
        return answer.standing_approval_id

    return approve


@pytest.mark.parametrize("inline", [True, False])
def test_it_answers_later_asks_within_its_bounds(mind, refund, grant, acme, inline):
    granted = grant()
    used = refund(300, inline=inline)
    assert mind.claim(used.trace_id)
    assert granted in str(mind.receipt(used.trace_id))
    assert any(granted in line and used.trace_id in line for line in mind.audit_export(realm=acme))
    assert [refund(301).status, refund(200, f"{acme}/8").status] == [HELD, HELD]
    assert [refund(amount).allowed for amount in (300, 300, 101)] == [True, True, False]
    [listed] = mind.standing_approvals.list(acme)
    assert (listed.id, listed.by, listed.used, listed.times_used) == (granted, "ana", 900, 3)


def test_one_for_a_tenant_covers_its_realms_and_counts_uses(refund, grant, acme, globex):
    grant(scope="tenant", uses=2)
    assert refund(200, f"{globex}/1").status == HELD
    assert [refund(200, f"{acme}/{n}").allowed for n in range(3)] == [True, True, False]


def test_a_failed_or_withdrawn_action_gives_its_room_back(mind, refund, grant):
    grant(uses=1)
    mind.withdraw(refund(200).trace_id)
    failed = refund(200).trace_id
    assert mind.claim(failed)
    mind.report(failed, "failure")
    assert refund(200).allowed


def test_racing_proposals_never_pass_its_cap(mind, refund, grant, acme):
    grant(scope="tenant")

    def attempt(n):
        result = refund(110, f"{acme}/{n % 5}", inline=n % 2 == 0)
        return result.allowed and mind.claim(result.trace_id)

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(attempt, range(40))) == 9


STOPS = {
    "revoked": lambda mind, acme, id, run: mind.standing_approvals.revoke(id, by="abe"),
    "refused": lambda mind, acme, id, run: mind.record_answer(
        run.action, approved=False, by="abe", realm=f"{acme}/7"
    ),
    "rejected": lambda mind, acme, id, run: mind.reject(run.trace_id, by="abe"),
    "rule": lambda mind, acme, id, run: mind.apply_policy(with_small(require="args.amount < 9")),
    "halted": lambda mind, acme, id, run: mind.halt(realm=acme, by="ops"),
    "left": lambda mind, acme, id, run: mind.tenants.put(acme, approvers={"finance": ["abe"]}),
}


@pytest.mark.parametrize("stop", STOPS)
def test_it_is_stopped_between_the_verdict_and_the_claim_too(mind, refund, grant, acme, stop):
    granted = grant()
    allowed = refund(200, order="one")
    assert allowed.allowed
    STOPS[stop](mind, acme, granted, allowed)
    assert not mind.claim(allowed.trace_id)
    assert not refund(200, order="one").allowed


def test_it_lifts_neither_a_denial_nor_another_rules_ask(mind, refund, grant):
    other = {"id": "gift", "require": "!has(args.gift)", "otherwise": "ask"}
    mind.apply_policy(POLICY | {"rules": [*POLICY["rules"], other]})
    grant(when=None, max=10**6)
    assert [refund(95_000).status, refund(200, gift=True).status] == ["blocked", HELD]


def test_a_quorum_of_two_takes_two(mind, refund, grant):
    mind.apply_policy(with_small(quorum=2))
    grant()
    grant()
    assert refund(200).status == HELD
    grant(by="abe")
    assert refund(200).allowed


@pytest.mark.parametrize(
    ("rule", "terms", "cause"),
    [
        ({"standing": None}, {}, "No rule of this ask has `standing`"),
        ({}, {"for": "31d"}, "30d at most"),
        ({}, {"when": "args.amont < 5"}, "can't be applied"),
        ({}, {"sum": None}, "both `sum` and `max`"),
    ],
)
def test_wrong_terms_are_refused_and_the_ask_still_waits(mind, refund, rule, terms, cause):
    mind.apply_policy(with_small(**rule))
    held = refund(200)
    with pytest.raises((InvalidInput, AnswerRefused), match=cause):
        mind.approve(held.trace_id, by="ana", standing=TERMS | terms)
    assert mind.approval(held.trace_id).answers == ()


def test_an_ask_reminds_escalates_and_expires_once_each(mind, refund, acme, sql):
    life = {"remind": "1h", "escalate": {"after": "2h", "to": "managers"}, "expires": "3d"}
    mind.apply_policy(POLICY | {"rules": [SMALL | life]})
    mind.tenants.put(acme, approvers={"managers": ["max"]})
    hook = mind.add_webhook("http://127.0.0.1:9/never", realm=acme)
    answered, left = refund(200).trace_id, refund(200).trace_id
    ask = mind.approval(left)
    assert round((ask.expires_at - ask.asked_at).total_seconds() / 86_400) == 3
    assert mind.answer_many([answered], approved=True, by="max")[0].error

    def events():
        sent = sql("SELECT o::text FROM antahkarana.outbox o WHERE o::text LIKE %s", f"%{left}%")
        names = ("ask.reminder", "ask.escalated", "ask.expired")
        return [sum(name in row for (row,) in sent) for name in names]

    sql("UPDATE antahkarana.ask_timers SET due_at = now()")
    eventually(lambda: events() == [1, 1, 0])
    assert mind.approve(answered, by="max").first
    sql("UPDATE antahkarana.runs SET expires_at = now(), wake_at = now() WHERE id = %s", left)
    eventually(lambda: events() == [1, 1, 1])
    mind.remove_webhook(hook.id)


def test_an_ask_names_its_twins_and_several_are_answered_at_once(mind, refund):
    first, second = (refund(200, order="one").trace_id for _ in range(2))
    assert mind.approval(second).identical_waiting == (first,)
    outcomes = mind.answer_many([first, "nonsense"], approved=True, by="ana")
    assert [bool(each.answer) for each in outcomes] == [True, False]
    assert mind.approval(second).identical_approved == (first,)


def test_a_delegate_answers_for_a_person_and_both_are_recorded(mind, http, refund, acme):
    held = refund(200).trace_id
    url = f"/sdk/cognitive/traces/{held}/approve"
    refused = [
        http("admin", acme).post(url, json={"by": "ana"}),
        http("delegate", acme).post(url, json={"by": "olga"}),
        http("delegate", acme).post(url, json={"by": "eve"}),
        http("delegate", f"{acme}/7").post(
            url, json={"by": "ana", "standing": TERMS | {"scope": "tenant"}}
        ),
    ]
    assert [reply.status_code for reply in refused] == [422, 403, 403, 403]
    assert http("delegate", acme).post(url, json={"by": "ana"}).json()["by"] == "ana"
    [answer] = mind.receipt(held)["answers"]
    assert (answer["by"], answer["via"]) == ("ana", "kim")
    early = {"action": action("ship"), "approved": False, "by": "ana", "realm": f"{acme}/7"}
    assert http("delegate", acme).post("/sdk/cognitive/answers", json=early).is_success


@pytest.mark.parametrize("name", ["olga", "OLGA"])
def test_a_tenants_delegate_cannot_answer_for_the_operator(mind, http, refund, acme, name):
    mind.apply_policy(with_small(approvers="operators"))
    url = f"/sdk/cognitive/traces/{refund(200).trace_id}/approve"
    assert http("delegate", acme).post(url, json={"by": name}).status_code == 403


def test_an_ask_outlasts_its_escalation(mind, refund):
    mind.apply_policy(with_small(escalate={"after": "2d", "to": "managers"}))
    ask = mind.approval(refund(200).trace_id)
    assert round((ask.expires_at - ask.asked_at).total_seconds() / 86_400) == 3


def test_a_no_is_not_undone_by_retention(alone, own_sql):
    def refund(order):
        proposed = action("refund", amount=200, order=order)
        return alone.process_cognitive("Refund it", realm="acme/1", action=proposed, inline=True)

    alone.apply_policy(POLICY)
    alone.apply_tuning({"retention_days": 2})
    alone.tenants.put("acme", approvers={"finance": ["ana"]})
    alone.approve(refund(1).trace_id, by="ana", standing={"for": "30d"})
    alone.reject(refund(2).trace_id, by="ana")
    let_pass(own_sql, 5)
    alone.run_cycle("nightly")
    assert refund(2).status == HELD


def test_a_customers_key_sees_none_of_its_tenants(http, visitor, grant, acme):
    grant(scope="tenant", when="args.amount <= 300 && realm != 'zed'")
    assert http(realm=f"{acme}/8").get("/sdk/cognitive/standing-approvals").json()["items"] == []
    assert "zed" not in visitor(realm=f"{acme}/8").read("/console/standing")
