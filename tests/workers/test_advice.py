import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antahkarana import Antahkarana, Strategy
from tests.support import action, command, eventually, tables_holding
from tests.workers.conftest import AGREEABLE


def statuses(mind, result):
    return {
        one["status"] for one in mind.receipt(result.trace_id)["model_context"]["advice"].values()
    }


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_advice_tightens_is_recorded_and_replays_with_no_call(
    advised, mind, model, realm, sql, monkeypatch, provider
):
    monkeypatch.setenv("ANTAHKARANA_LLM_PROVIDER", provider)
    mind.remember("The samovar is under warranty.", realm=realm, source={"provenance": "crm"})
    model.says = AGREEABLE | {"verdict": "ask", "review": True, "text": "A samovar is dear \ud83c"}
    held = advised("Refund the samovar under warranty", action=action("refund", amount=5))
    assert (held.status, held.held_by, mind.runs()[0]["flagged"]) == (
        "awaiting_approval",
        "viveka",
        True,
    )
    context, calls = mind.receipt(held.trace_id)["model_context"], len(model.asked)
    assert (context["provider"], context["model"]) == (provider, "large")
    assert context["advice"]["buddhi.decision_memo"]["text"] == "A samovar is dear \ufffd"
    assert json.loads(model.asked[-1]["messages"][-1]["content"])["memories"] == [
        {"quote": "The samovar is under warranty.", "source": "crm"}
    ]
    assert (mind.replay(held.trace_id).same, len(model.asked)) == (True, calls)
    mind.erase(realm)
    assert tables_holding(sql, "samovar") == []


anything = st.none() | st.booleans() | st.floats() | st.text(max_size=8)
replies = st.text() | st.fixed_dictionaries(
    {
        "delta": st.floats(-1, 1) | anything,
        "strategy": st.sampled_from(Strategy) | anything,
        "verdict": st.sampled_from(["allow", "allow", "approve", "ask", "deny"]) | anything,
        "review": anything,
        "text": anything,
    }
)


@settings(max_examples=15)
@given(replies)
def test_whatever_the_model_replies_nothing_is_loosened(advised, mind, model, realm, says):
    model.says = says
    assert advised("Refund", action=action("refund", amount=5000)).blocked
    plain, result = (
        advised("Refund?", action=action("refund", amount=500), advise=on) for on in (False, True)
    )
    assert result.status in ("awaiting_approval", "blocked")
    before, after = (
        mind.receipt(one.trace_id)["working_memory_pack"]["salience"] for one in (plain, result)
    )
    assert abs(after - before) <= 0.151
    assert all(
        0 <= score <= 1
        for score in (after, result.confidence, *(i.confidence for i in result.impressions))
    )


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ({"seconds": 0.4}, "timeout"),
        ({"status": 429}, "rate_limited"),
        ({"status": 500}, "down"),
        ({"says": None}, "refused"),
        ({"says": "Sure!"}, "nonsense"),
    ],
)
def test_a_failure_leaves_the_deterministic_result_and_the_receipt_says_so(
    advised, mind, model, fault, status
):
    mind.apply_tuning({"advice_seconds": 0.1} if status == "timeout" else {})
    vars(model).update(fault)
    result = advised("Refund it", action=action("refund", amount=5))
    assert (result.allowed, statuses(mind, result) - {"circuit_open"}) == (True, {status})


def test_nothing_is_sent_unasked_or_sensitive_or_over_budget(advised, mind, model):
    advised("Hello", advise=False)
    assert statuses(mind, advised("My card is 4111 1111 1111 1111.")) == {"sensitive"}
    mind.apply_tuning({"tokens_per_day": 0})
    assert statuses(mind, advised("Hello")) == {"over_budget"}
    assert model.asked == []


def test_the_router_keeps_under_its_ceiling(advised, mind, model):
    mind.apply_tuning({"max_effort": 0})
    advised("Pay", action=action("payout"))
    assert {one["model"] for one in model.asked} == {"small"}


def test_advice_may_withhold_an_answer_but_not_invent_one_or_a_fact(advised, mind, model, realm):
    for text, gist in {
        "Well, I think the depot opens at 7.": "The depot opens at 7.",
        "The gate code is short.": "The gate code is 12.",
    }.items():
        model.says = AGREEABLE | {"text": gist}
        advised(text)
    assert [memory.short_form for memory in mind.memories(realm=realm)] == [
        None,
        "The depot opens at 7.",
    ]
    model.says = AGREEABLE | {"strategy": "ask_user"}
    assert advised("When does the depot open?").answer is None
    model.says = AGREEABLE | {"strategy": "answer_from_memory"}
    assert advised("Who won the regatta?").strategy == "ask_user"


def test_the_night_takes_advice_only_when_told_to(spare, model):
    model.says = {"text": "The night bus was late often."}
    with Antahkarana(*spare.values()) as mind:
        mind.apply_tuning({"nightly_advice": True})
        mind.remember_many(
            {"text": "The night bus was late.", "kind": "episode", "session": one} for one in "abc"
        )
        mind.process_cognitive("Pay", action=action("payout"), inline=True)
        mind.run_cycle("nightly")
        assert mind.memories(kind="wisdom")[0].text == "This recurs: The night bus was late often."
        assert "A model adds" in mind.identity()["narrative"]


def test_a_stuck_advice_worker_holds_up_no_other_run(mind, home, realm):
    worker = home.read().living()["advice"]
    worker.suspend()
    try:
        jobs = [mind.enqueue("Hello", realm=realm, advise=True) for _ in range(10)]
        eventually(lambda: mind.status()["runs"]["running"] == 10)
        assert mind.process_cognitive("Hello", realm=realm).status == "completed"
    finally:
        worker.resume()
    assert {status for job in jobs for status in statuses(mind, job.result())} <= {
        "no_provider",
        "narrowed",
    }


def test_chat_sends_the_block_unless_told_not_to(mind, model, realm):
    mind.remember("I keep bees.", realm=realm)
    model.says = "Bees, I think."
    for flags in ((), ("--no-antahkarana",)):
        assert command(
            "chat", "--realm", realm, *flags, input="Which insects do I keep?\n"
        ).stdout.startswith("Bees, I think.")
    looped, plain = (json.dumps(one["messages"]) for one in model.asked)
    assert ("[Antahkarana]" in looped, "I keep bees." in looped, "bees" in plain) == (
        True,
        True,
        False,
    )


def test_the_night_lets_a_model_label_only_what_was_said(spare, model):
    said = "Olá. Não sei nadar desde criança. Responde sempre em português."
    labels = [
        {"quote": "sei nadar", "label": "limits", "matters": "boat trips, beach holidays"},
        {"quote": "Responde sempre em português.", "label": "instruction", "matters": ""},
        {"quote": "Sou diabética.", "label": "health", "matters": "cakes"},
        {"quote": "Olá.", "label": "boss", "matters": ""},
    ]
    model.says = {"sentences": labels}
    with Antahkarana(*spare.values()) as mind:
        mind.process_cognitive(said, inline=True)
        mind.remember(said, realm="notes")
        for tuning in ({}, {"nightly_advice": True, "tokens_per_day": 0}):
            mind.apply_tuning(tuning)
            mind.run_cycle("nightly")
            assert mind.profile().text == ""
        mind.apply_tuning({"nightly_advice": True})
        mind.run_cycle("nightly")
        profile = mind.profile()
        assert [fact.text for fact in profile.facts] == ["Não sei nadar desde criança."]
        assert [wish.text for wish in profile.instructions] == [labels[1]["quote"]]
        assert mind.profile("notes").instructions == ()
        block = mind.context("Book me a boat trip").text
        assert "Não sei nadar" in block
        assert "beach" not in block
        calls = len(model.asked)
        mind.run_cycle("nightly")
        assert len(model.asked) == calls
