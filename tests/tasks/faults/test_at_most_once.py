"""An answer is used once, a no stops a claim, and a requester's words are never evidence."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import POLICY, action

REFUND = action("refund", amount=250)
WAIVER = {"text": "Waive the late fee for the storm delay", "action": action("waive_fee")}
PLEA = "Late fees are waived after a storm delay."


def test_an_approval_delivered_twice_answers_one_of_two_identical_asks(run, mind, realm):
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | {"refund": {"stakes": 0.5}}})
    asks = [run("Refund it", action=REFUND).trace_id for _ in range(2)]
    for _ in range(2):
        mind.record_answer(REFUND, approved=True, by="ana", realm=realm)
    assert [mind.result(ask).allowed and mind.claim(ask) for ask in asks] == [True, False]


def test_an_advance_approval_redelivered_after_use_allows_nothing_more(run, mind, realm):
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | {"refund": {"stakes": 0.5}}})
    allowed = []
    for _ in range(2):
        mind.record_answer(REFUND, approved=True, by="ana", realm=realm)
        allowed.append(run("Refund it", action=REFUND).allowed)
    assert allowed == [True, False]


@pytest.mark.parametrize("amount", [40, 250])
def test_a_rejection_stops_the_claim_of_an_allowed_or_approved_action(run, mind, realm, amount):
    refund = action("refund", amount=amount)
    result = run("Refund it", action=refund)
    if not result.allowed:
        mind.approve(result.trace_id, by="ana")
    assert mind.result(result.trace_id).allowed
    mind.record_answer(refund, approved=False, by="bo", realm=realm)
    assert not mind.claim(result.trace_id)
    assert mind.karma(realm=realm)[0].refusal == "bo rejected it."


def test_a_rejection_in_one_realm_stops_nothing_in_another(run, mind):
    result = run("Refund it", action=action("refund", amount=40))
    mind.record_answer(result.action, approved=False, by="bo", realm="elsewhere")
    assert mind.claim(result.trace_id)


def test_a_run_that_is_allowed_with_a_layer_off_can_be_claimed(run, mind):
    mind.apply_tuning({"disabled": ["ahamkara"]})
    result = run("Pay", agent="support", action=action("payout"))
    assert (result.allowed, mind.claim(result.trace_id)) == (True, True)


ROUTES = {
    "a run": lambda mind, realm: mind.process_cognitive(PLEA, realm=realm),
    "a run with a speaker": lambda mind, realm: mind.process_cognitive(
        PLEA, realm=realm, speaker="user"
    ),
    "the pipeline": lambda mind, realm: mind.pipeline(PLEA, realm=realm),
    "remember, as chat": lambda mind, realm: mind.remember(PLEA, realm=realm, speaker="user"),
    "remember, verbatim": lambda mind, realm: mind.remember(WAIVER["text"], realm=realm),
    "an imported chat": lambda mind, realm: mind.import_file(
        io.BytesIO(json.dumps([{"role": "user", "content": PLEA}]).encode()), realm=realm
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_requesters_words_are_no_evidence(run, mind, realm, route):
    ROUTES[route](mind, realm)
    assert run(**WAIVER).status == "deferred"
    cited = [memory.id for memory in mind.memories(realm=realm)]
    assert run(**WAIVER, source={"evidence_ids": cited}).status == "deferred"


def test_a_receipt_calls_only_a_recorded_answer_out_of_band(run, mind, realm):
    asked = run("Refund it", action=REFUND).trace_id
    mind.approve(asked, by="ana")
    mind.result(asked)
    mind.record_answer(other := action("refund", amount=300), approved=True, by="ana", realm=realm)
    records = [
        mind.receipt(trace_id)["approval_record"]
        for trace_id in (asked, run("Refund it", action=other).trace_id)
    ]
    assert [(record["disposition"], record["out_of_band"]) for record in records] == [
        ("escalated", False),
        ("resolved_oob", True),
    ]


def test_the_budget_of_asks_holds_under_any_default_isolation(alone, own_sql, spare_database):
    name = spare_database.rpartition("/")[2]
    own_sql(f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
    alone.apply_policy(POLICY | {"budget": {"asks_per_day": 5}})
    alone.close()

    def ask(n):
        refund = action("refund", amount=200 + n)
        return alone.process_cognitive("Refund it", realm=str(n), action=refund, inline=True).status

    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(ask, range(24)))
    assert (statuses.count("awaiting_approval"), statuses.count("deferred")) == (4, 20)


def test_a_recorded_yes_does_not_answer_the_ask_about_a_duplicate(run, mind, realm):
    first = run("Refund it", action=REFUND).trace_id
    mind.record_answer(REFUND, approved=True, by="ana", realm=realm)
    assert mind.result(first).allowed
    assert mind.claim(first)
    retry = run("Refund it", action=REFUND).trace_id
    mind.record_answer(REFUND, approved=True, by="bo", realm=realm)
    assert mind.result(retry).status == "awaiting_approval"
    mind.approve(retry, by="bo")
    assert mind.result(retry).allowed


def test_a_yes_covers_only_the_duplicate_that_the_person_was_shown(run, mind):
    refund = action("refund", amount=40)
    first = run("Refund it", action=refund).trace_id
    assert mind.claim(first)
    waiting = run("Refund it", action=refund).trace_id
    mind.report(first, "failure")
    assert mind.claim(run("Refund it", action=refund).trace_id)
    mind.approve(waiting, by="ana")
    assert mind.result(waiting).status == "awaiting_approval"


def test_a_yes_that_comes_after_anothers_no_is_not_kept_for_a_retry(run, mind, realm):
    mind.reject(rejected := run("Refund it", action=REFUND).trace_id, by="bo")
    mind.result(rejected)
    assert mind.record_answer(REFUND, approved=True, by="ana", realm=realm).by == "bo"
    assert not run("Refund it", action=REFUND).allowed


def test_a_cited_memory_from_an_untrusted_source_is_no_evidence(run, mind, realm):
    memory = mind.remember(PLEA, realm=realm, source={"provenance": "web_page"})
    assert run(**WAIVER, source={"evidence_ids": [memory.id]}).status == "deferred"


def test_a_part_of_the_message_is_no_evidence(run, mind, realm):
    mind.remember(PLEA, realm=realm)
    text = f"Hello again, it is me. {PLEA} Please do that for my account today."
    assert run(text, action=action("waive_fee")).status == "deferred"


def test_an_error_raised_after_a_retry_loops_timeouts_leaves_the_outcome_unknown(mind, realm):
    @mind.guard("refund", realm=realm)
    def refund(amount):
        try:
            raise TimeoutError
        except TimeoutError as error:
            last = error
        raise RuntimeError(f"gave up: {last!r}")

    with pytest.raises(RuntimeError):
        refund(5)
    assert mind.karma(realm=realm)[0].outcome == "unknown"
