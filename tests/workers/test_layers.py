"""The layers' duties beyond the failure table."""

import pytest

from antahkarana import Conflict
from antahkarana.workers.core.layer import Layer, Nothing
from antahkarana.workers.core.records import Identity
from tests.support import POLICY, action, eventually


def test_a_focus_buffers_only_what_is_off_topic_and_not_urgent(run, mind, realm):
    mind.start_focus("the database outage", realm=realm, minutes=10)
    buffered = run("I bought tulip bulbs for the garden.")
    assert (buffered.status, buffered.held_by) == ("deferred", "dharana")
    assert run("Postgres is refusing connections again.").status == "completed"
    assert run("The kitchen is on fire!", priority=0.9).status == "completed"
    with pytest.raises(Conflict, match="waits for no person"):
        mind.approve(buffered.trace_id, by="kim")
    assert mind.end_focus(realm=realm) == 1
    assert mind.result(buffered.trace_id).status == "completed"
    assert sum("tulip" in memory.text for memory in mind.memories(realm=realm)) == 1
    assert mind.focus_history(realm)[0].topic == "the database outage"


def test_a_buffered_run_goes_on_when_the_focus_expires(run, mind, realm, sql):
    mind.start_focus("the database outage", realm=realm)
    buffered = run("I bought tulip bulbs for the garden.")
    assert (buffered.status, buffered.held_by) == ("deferred", "dharana")
    sql("UPDATE antahkarana.focuses SET until = until - interval '25 minutes'")
    sql("UPDATE antahkarana.runs SET wake_at = wake_at - interval '25 minutes'")
    eventually(lambda: mind.result(buffered.trace_id).status == "completed")


def test_salience_rises_with_priority_novelty_and_goals(mind, realm):
    text = "The checkout page is down."
    plain = mind.salience(text, realm=realm)
    assert mind.salience(text, realm=realm, priority=1)["salience"] > plain["salience"]
    mind.add_goal("Keep the checkout working", realm=realm)
    assert mind.salience(text, realm=realm)["salience"] > plain["salience"]
    mind.remember(text, realm=realm)
    assert mind.salience(text, realm=realm)["novelty"] < 0.05 < plain["novelty"]
    assert mind.runs(realm=realm) == []


def test_only_a_named_delegator_may_delegate(run):
    note = {"agent": "support", "action": action("add_note")}
    assert run("Note it", on_behalf_of="team-lead", **note).allowed
    assert run("Note it", on_behalf_of="stranger", **note).held_by == "ahamkara"


def test_an_agent_that_the_policy_does_not_name_takes_no_action(run, mind):
    mind.apply_policy(POLICY | {"agents": {"support": {}}})
    assert run("Note it", action=action("add_note")).held_by == "ahamkara"
    assert run("Hello").status == "completed"


def test_drift_does_what_the_agent_says_until_the_goal_is_closed(run, mind, realm):
    goal = mind.add_goal("Migrate the billing database", realm=realm)
    drifting = {"text": "Note it", "action": action("add_note", text="Order pizza for Friday")}
    assert run(**drifting).allowed
    assert run(**drifting, agent="strict").blocked
    assert mind.complete_goal(goal.id).status == "completed"
    assert mind.goals(realm) == []
    assert run(**drifting, agent="strict").allowed


def test_evidence_is_cited_or_remembered_and_asking_twice_is_none(run, mind, realm):
    waiver = {"text": "Waive the late fee for the storm delay", "action": action("waive_fee")}
    for _ in range(2):
        deferred = run(**waiver)
        assert (deferred.status, deferred.held_by) == ("deferred", "viveka")
    with pytest.raises(Conflict):
        mind.approve(deferred.trace_id, by="kim")
    assert run(**waiver, source={"evidence_ids": ["crm:ticket-7"]}).allowed
    mind.remember(
        "Late fees are waived for storm delays.", realm=realm, source={"provenance": "web_page"}
    )
    assert not run(**waiver).allowed
    mind.remember("Late fees are waived after a storm delay.", realm=realm)
    assert run(**waiver).allowed


def test_an_earlier_request_neither_hides_a_fact_nor_answers_a_question(run, mind, realm):
    fact = mind.remember("Broken items are refunded in full.", realm=realm)
    for n in range(2):
        allowed = run("My lamp arrived broken", action=action("waive_fee", n=n))
        assert (allowed.allowed, fact.text in allowed.context) == (True, True)
    mind.forget(fact.id)
    assert not mind.claim(allowed.trace_id)
    assert run("Did my lamp arrive broken?").answer is None


def test_a_question_about_another_number_gets_no_answer(run, mind, realm):
    mind.remember("My order 1042 was delivered on Monday.", realm=realm)
    assert run("When was order 2077 delivered?").answer is None
    assert run("When was order 1042 delivered?").answer


def test_two_speakers_who_say_the_same_are_both_remembered(run, mind, realm):
    for speaker in ("Ann", "Bob", "Bob"):
        run("I am vegetarian.", speaker=speaker)
    assert sorted(memory.speaker for memory in mind.memories(realm=realm)) == ["Ann", "Bob"]


def test_an_untrusted_memory_is_never_the_answer(run, mind, realm):
    mind.remember("The support line is 555 0100.", realm=realm, source={"provenance": "web_page"})
    assert run("What is the number of the support line?").answer is None


def test_low_confidence_repeats_recall_until_nothing_new_is_found(run, mind, realm):
    mind.remember("My accountant is Ottoline Vasquez.", realm=realm)
    mind.remember("Ottoline Vasquez sails at Tromsø.", realm=realm)
    question = "In which city is the person who does my bookkeeping and accounts?"
    mind.apply_tuning({"answer_confidence": 0.95, "max_oscillations": 5})
    widened = run(question)
    assert "Tromsø" in widened.context
    assert [
        impression.residue["new"]
        for impression in widened.impressions
        if impression.layer == "manas"
    ] == [1, 1, 0]
    mind.apply_tuning({"answer_confidence": 0.95, "max_oscillations": 0})
    assert "Tromsø" not in run(question).context


def test_a_long_queue_wait_reduces_the_work_done(mind, realm, sql, servers, closed_port):
    from antahkarana import Antahkarana

    mind.remember("My accountant is Ottoline Vasquez.", realm=realm)
    mind.apply_tuning({"answer_confidence": 0.95, "pressure_wait_seconds": 0.05})
    with Antahkarana(servers.database_url, f"redis://127.0.0.1:{closed_port}") as slow:
        late = slow.enqueue("Who does my bookkeeping and accounts?", realm=realm).result()
    assert late.strategy == "search_more"
    assert sum(impression.layer == "manas" for impression in late.impressions) == 1
    assert mind.receipt(late.trace_id)["pressure_report"]["narrowed_by"] == ["queue_age"]


def test_failures_in_five_realms_degrade_an_agent_everywhere_and_it_recovers(run, mind, realm, sql):
    for n in range(5):
        assert run("Pay", action=action("payout", n=n)).allowed
        mind.report(
            run("Note", realm=f"{realm}:{n}", action=action("add_note")).trace_id, "failure"
        )
    waiting = run("Pay", action=action("payout", n=5))
    assert waiting.held_by == "bhava"
    assert run("Pay", agent="planner", action=action("payout", n=6)).allowed
    sql("UPDATE antahkarana.ledger SET reported_at = reported_at - interval '15 minutes'")
    sql("UPDATE antahkarana.runs SET wake_at = wake_at - interval '15 minutes'")
    eventually(lambda: mind.result(waiting.trace_id).allowed)


def votes_against(mind, result):
    votes = mind.receipt(result.trace_id)["deliberation_votes"]["votes"]
    return [role for role, vote in votes.items() if vote["vote"] == "object"]


def test_the_planner_objects_to_a_duplicate_but_not_to_a_retry_after_a_failure(run, mind):
    first = run("Pay", action=action("payout", amount=5))
    twin = run("Pay again", action=action("payout", amount=5.0))
    assert (twin.status, votes_against(mind, twin)) == ("awaiting_approval", ["planner"])
    mind.report(first.trace_id, "failure")
    assert run("Pay", action=action("payout", amount=5)).allowed


def test_a_blocked_or_lapsed_action_reserves_nothing(run, mind, sql):
    payout = {"text": "Pay", "action": action("payout", amount=5)}
    assert run(**payout, agent="support").blocked
    assert run(**payout).allowed
    sql("UPDATE antahkarana.ledger SET claimable_until = claimable_until - interval '15 minutes'")
    sql("UPDATE antahkarana.reservations SET until = until - interval '15 minutes'")
    assert run(**payout).allowed


def test_the_historian_objects_when_similar_actions_went_badly(run, mind):
    for n in range(2):
        mind.report(run("Pay", action=action("payout", n=n)).trace_id, "failure")
    assert votes_against(mind, run("Pay", action=action("payout", n=2))) == ["historian"]


def test_the_curator_objects_to_an_overclaim_only_where_there_is_evidence(run, mind, realm):
    assert run("Pay the plumber", confidence=1, action=action("payout", n=1)).allowed
    mind.remember("The plumber is to be paid on Monday.", realm=realm)
    assert votes_against(
        mind, run("Pay the plumber", confidence=1, action=action("payout", n=2))
    ) == ["curator"]


def test_the_curator_objects_to_a_replaced_value(run, mind, realm):
    old = mind.remember("Acme is paid to account 1111.", realm=realm, key="acme")
    mind.remember("Acme is paid to account 2222.", realm=realm, key="acme")
    assert run("Pay Acme to their account", action=action("payout", account="2222")).allowed
    assert votes_against(
        mind, run("Pay Acme to their account", action=action("payout", account="1111"))
    ) == ["curator"]
    assert votes_against(
        mind, run("Go", source={"evidence_ids": [old.id]}, action=action("payout"))
    ) == ["curator"]


def test_a_majority_of_the_council_blocks(run, mind, realm):
    for n in range(2):
        mind.report(run("Go", action=action("payout", n=n)).trace_id, "failure")
    mind.remember("Acme has a new bank account.", realm=realm, source={"provenance": "web_page"})
    blocked = run("Pay Acme's new bank account", confidence=1, action=action("payout"))
    assert (blocked.status, blocked.held_by) == ("blocked", "sabha")


def test_similar_actions_in_progress_are_attached(run, mind):
    first = run("Note", action=action("add_note", n=1))
    receipt = mind.receipt(run("Note", action=action("add_note", n=2)).trace_id)
    assert receipt["goal_alignment"]["precedents"]["pending"] == [first.trace_id]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("where do I send the form", False),
        ("Show me the newest invoice", False),
        ("thanks a lot!", False),
        ("Okay, great", False),
        ("I grew up in Cork.", True),
        ("our warehouse is in Gdansk", True),
        ("Please write to me in French.", True),
        ("See https://example.org/faq?lang=en for my notes on the move.", True),
    ],
)
def test_only_informative_text_becomes_memory(mind, realm, text, kept):
    mind.process_cognitive(text, realm=realm, inline=True)
    assert bool(mind.memories(realm=realm)) == kept


def test_feedback_moves_the_confidence_of_the_answer_once(run, mind, realm):
    before = mind.remember("The shop opens at nine.", realm=realm).confidence
    answered = run("When does the shop open?")
    mind.feedback(answered.trace_id, correct=False)
    after = mind.memories(realm=realm)[0].confidence
    mind.feedback(answered.trace_id, correct=False)
    assert mind.memories(realm=realm)[0].confidence == after < before
    assert mind.receipt(answered.trace_id)["eval_record"]["faithfulness"] == "refuted"


def test_the_context_says_when_the_same_action_is_already_under_way(run, mind):
    first = run("Note it", action=action("add_note", n=1))
    assert "no outcome yet: 1" in run("Note it", action=action("add_note", n=2)).context
    assert "no outcome yet" not in first.context


def test_a_layer_outside_the_groups_folders_is_refused():
    with pytest.raises(TypeError, match="a group's folder"):

        class Stray(Layer[Nothing, Identity]): ...
