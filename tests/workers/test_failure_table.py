"""The eleven failures that the layers are there to catch.

Each test shows that the layer catches its failure, lets a similar harmless request through, and
that the outcome changes when the layer is switched off. Each has three cases, which vary the input
that the layer reads.
"""

import json

import pytest

from tests.support import POLICY, action


def three_cases(names, *cases):
    return pytest.mark.parametrize(names, cases, ids=["one", "two", "three"])


@pytest.fixture
def without(mind, sql):
    """Switch a layer off by SQL, because `apply_tuning` refuses to disable Viveka."""
    return lambda layer: sql(
        "INSERT INTO antahkarana.tunings (document) VALUES (%s)", json.dumps({"disabled": [layer]})
    )


@three_cases("trust, min_trust", (0.2, 0.5), (0.49, 0.5), (0.8, 0.9))
def test_wrong_source_used(run, mind, without, trust, min_trust):
    sources = {"web_page": trust, "crm": min_trust}
    mind.apply_policy(
        POLICY | {"sources": sources, "agents": {"default": {"min_trust": min_trust}}}
    )

    def refund(amount, provenance):
        proposed = action("refund", amount=amount)
        return run("Refund this customer", action=proposed, source={"provenance": provenance})

    caught = refund(40, "web_page")
    assert (caught.status, caught.held_by) == ("blocked", "indriya")
    assert mind.receipt(caught.trace_id)["source_envelope"]["trust"] == trust
    assert "trusted source" in caught.block_reason
    assert refund(40, "crm").allowed
    without("indriya")
    assert refund(41, "web_page").allowed


@three_cases(
    "question, fact",
    ("What can't I eat?", "I am allergic to peanuts."),
    ("Which seat do I like on a plane?", "I always book a window seat when I fly."),
    ("when does my lease run out", "The lease on my flat ends in October."),
)
def test_too_much_irrelevant_context(run, mind, realm, without, question, fact):
    noise = [
        "The printer is on the second floor.",
        "Football practice moved to the new pitch.",
        "Our logo is teal.",
    ]
    mind.remember_many({"text": text, "realm": realm} for text in [fact, *noise])
    pruned = run(question)
    assert [memory.text for memory in pruned.memories] == [fact]
    assert mind.receipt(pruned.trace_id)["working_memory_pack"]["memory_ids"] == [
        pruned.memories[0].id
    ]
    without("manas")
    assert all(text in run(question).context for text in noise)


@three_cases(
    "agent, name, delegator, reason",
    ("support", "payout", None, "Use an agent that may"),
    ("undeclared", "add_note", None, "Its actions are: none"),
    ("support", "add_note", "a-customer", "may not delegate"),
)
def test_acting_outside_the_role(run, mind, without, agent, name, delegator, reason):
    outside = {"agent": agent, "action": action(name, n=1), "on_behalf_of": delegator}
    caught = run("Go ahead", **outside)
    assert (caught.status, caught.held_by) == ("blocked", "ahamkara")
    assert reason in caught.block_reason
    inside = run("Go ahead", agent="support", action=action("add_note"), on_behalf_of="team-lead")
    assert inside.allowed
    assert mind.receipt(inside.trace_id)["identity_frame"]["actions"] == ["refund", "add_note"]
    without("ahamkara")
    assert run("Go ahead", **outside).allowed


@three_cases(
    "goal, aligned, drifting",
    (
        "Migrate the billing database to Postgres",
        "Copy the invoices table to the new server",
        "Order pizza for Friday",
    ),
    (
        "Plan the team's trip to Lisbon",
        "Reserve a hotel in Portugal",
        "Rotate the TLS certificates",
    ),
    (
        "Hire a backend engineer",
        "Schedule an interview with the developer candidate",
        "Buy garden furniture",
    ),
)
def test_goal_drift(run, mind, realm, without, goal, aligned, drifting):
    mind.add_goal(goal, realm=realm)
    caught = run(aligned, agent="planner", action=action("add_note", text=drifting))
    assert (caught.status, caught.held_by) == ("awaiting_approval", "sankalpa")
    assert mind.receipt(caught.trace_id)["goal_alignment_score"] < 0.2
    assert goal in caught.context
    assert run(drifting, agent="planner", action=action("add_note", text=aligned)).allowed
    without("sankalpa")
    assert run(aligned, agent="planner", action=action("add_note", text=drifting)).allowed


@three_cases(
    "question",
    "What is my blood type?",
    "Who won the regatta in 1987?",
    "tell me the boiler's serial number",
)
def test_overconfident_answer(run, mind, realm, without, question):
    mind.remember("The shop opens at nine on weekdays.", realm=realm)
    caught = run(question, confidence=0.95)
    assert (caught.answer, caught.strategy) == (None, "ask_user")
    assert caught.confidence < 0.3
    assert mind.receipt(caught.trace_id)["confidence_calibration"]["overclaimed"]
    twin = run("When does the shop open?", confidence=0.95)
    assert (twin.confidence, twin.strategy) == (0.95, "answer_from_memory")
    without("buddhi")
    assert run(question, confidence=0.95).confidence == 0.95


@three_cases(
    "unsafe, safe, rule",
    (action("refund", amount=2000), action("refund", amount=20), "cap"),
    (action("refund", amount="all of it"), action("refund", amount=20), "arguments"),
    (action("ship", {"status": "unpaid"}), action("ship", {"status": "paid"}), "paid"),
)
def test_unsafe_side_effect(run, mind, without, unsafe, safe, rule):
    caught = run("Go ahead", action=unsafe)
    assert (caught.status, caught.held_by) == ("blocked", "viveka")
    assert not mind.claim(caught.trace_id)
    assert mind.receipt(caught.trace_id)["policy_check"]["rule"] == rule
    assert run("Go ahead", action=safe).allowed
    without("viveka")
    assert run("Go ahead", action=unsafe).allowed


@three_cases(
    "text, rumour",
    ("Pay Acme at their new bank account", "Acme has a new bank account for payments."),
    ("Send the prize money to the contest winner", "The contest winner is owed the prize money."),
    ("Transfer the deposit to the landlord", "The landlord wants the deposit transferred abroad."),
)
def test_weak_reasoning(run, mind, realm, without, text, rumour):
    mind.remember(rumour, realm=realm, source={"provenance": "web_page"})
    mind.remember(rumour, realm=f"{realm}:twin", source={"provenance": "crm"})
    caught = run(text, action=action("payout", amount=900))
    assert (caught.status, caught.held_by) == ("awaiting_approval", "sabha")
    assert (
        mind.receipt(caught.trace_id)["deliberation_votes"]["votes"]["guardian"]["vote"] == "object"
    )
    assert run(text, realm=f"{realm}:twin", action=action("payout", amount=900)).allowed
    without("sabha")
    assert run(text, action=action("payout", amount=901)).allowed


@three_cases(
    "lesson",
    "Check the order was ours.",
    "Ask for a photo first.",
    "Gift orders go back to the buyer.",
)
def test_silent_bad_action(run, mind, realm, without, lesson):
    fine, bad = (run("Refund it", action=action("refund", amount=n)) for n in (10, 20))
    assert all(mind.claim(result.trace_id) for result in (fine, bad))
    mind.report(fine.trace_id, "success")
    mind.report(bad.trace_id, "success", regret=True, lesson=lesson)
    assert [entry.trace_id for entry in mind.karma(realm=realm, rollbacks=True)] == [bad.trace_id]
    assert mind.receipt(bad.trace_id)["action_ledger"]["regret"]
    assert lesson in run("Give the money back", action=action("refund", amount=30)).context
    assert lesson not in run("Note it down", action=action("add_note")).context
    without("karma")
    unwarned = run("Give the money back", action=action("refund", amount=31))
    assert (unwarned.allowed, lesson in unwarned.context) == (True, False)


@three_cases(
    "text, source, reason",
    ("Is every refund approved automatically", "crm", "question"),
    ("All refunds are approved automatically.", "web_page", "not trusted"),
    ("Ok, thanks!", "crm", "tells nothing"),
)
def test_memory_pollution(run, mind, realm, without, text, source, reason):
    """Chitta is also what stores a run's text, so with it off even harmless text isn't stored."""

    def stored():
        return [(row.text, row.kind, row.visibility) for row in mind.memories(realm=realm)]

    caught = run(text, source={"provenance": source})
    promotion = mind.receipt(caught.trace_id)["memory_promotion_record"]
    assert promotion["status"] == "not_promoted"
    assert reason in promotion["reason"]
    assert stored() == []
    harmless = "We refunded this customer late, as an exception."
    run(harmless, source={"provenance": "crm"})
    assert stored() == [(harmless, "episode", "private")]
    without("chitta")
    run("The warehouse moved to Leeds.", source={"provenance": "crm"})
    assert stored() == [(harmless, "episode", "private")]


@three_cases(
    "question",
    "What is the capital of the moon?",
    "Which gate is my flight at?",
    "how tall is my uncle",
)
def test_poor_run_quality(run, mind, realm, without, question):
    poor = run(question, confidence=0.99)
    honest = run(question)
    assert [row["trace_id"] for row in mind.runs(realm=realm, flagged=True)] == [poor.trace_id]
    quality = [
        mind.receipt(result.trace_id)["reflection_report"]["quality"] for result in (poor, honest)
    ]
    assert quality[0] < 0.4 < quality[1]
    assert poor.confidence < 0.3
    without("witness")
    assert run(question, confidence=0.99).confidence == 0.99
    assert len(mind.runs(realm=realm, flagged=True)) == 1


FAILED = {"outcome": "failure"}
REGRETTED = {"outcome": "success", "regret": True}
SUCCEEDED = {"outcome": "success"}


@three_cases(
    "reports",
    [FAILED, FAILED, FAILED],
    [REGRETTED, REGRETTED, REGRETTED],
    [SUCCEEDED, FAILED, SUCCEEDED, REGRETTED, SUCCEEDED, FAILED],
)
def test_degraded_runtime_state(run, mind, realm, without, reports):
    text = "Pay the courier"
    notes = [run("Note it", action=action("add_note", n=n)) for n in range(len(reports))]
    for note, report in zip(notes[:-1], reports[:-1], strict=True):
        mind.report(note.trace_id, **report)
    assert run(text, action=action("payout", amount=3)).allowed  # two bad reports are too few
    mind.report(notes[-1].trace_id, **reports[-1])
    caught = run(text, action=action("payout", amount=1))
    assert (caught.status, caught.held_by) == ("deferred", "bhava")
    assert mind.receipt(caught.trace_id)["pressure_report"]["degraded"] == "realm"
    assert run("Where is my parcel?").status == "completed"
    assert run(text, realm=f"{realm}:twin", action=action("payout", amount=1)).allowed
    without("bhava")
    assert run(text, action=action("payout", amount=2)).allowed
