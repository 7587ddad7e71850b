"""Salience decides a run's effort, and effort decides which model advises and at what length."""

import pytest

QUESTION = "When is the billing database being migrated?"


def salience_and_effort(mind, result):
    receipt = mind.receipt(result.trace_id)
    return receipt["working_memory_pack"]["salience"], receipt["decision_record"]["effort"]


def test_a_goal_raises_salience_and_so_the_effort(run, mind, realm):
    """The text and the priority stay the same, so only salience can explain the change."""
    salience_before, effort_before = salience_and_effort(mind, run(QUESTION, priority=0))
    mind.add_goal("Migrate the billing database", realm=realm)
    salience_after, effort_after = salience_and_effort(mind, run(QUESTION, priority=0))
    assert salience_before < salience_after
    assert (effort_before, effort_after) == ("low", "medium")


@pytest.mark.parametrize(
    ("priority", "effort", "model_name", "max_tokens"),
    [(0, "low", "small", 80), (0.3, "medium", "medium", 160), (1, "high", "large", 320)],
)
def test_salience_picks_the_model_and_token_limit_of_advice(
    advised, model, mind, priority, effort, model_name, max_tokens
):
    assert salience_and_effort(mind, advised(QUESTION, priority=priority))[1] == effort
    request = model.asked[-1]  # advice that comes before Buddhi's decision can't use its effort
    limit = request.get("max_tokens") or request["max_completion_tokens"]
    assert (request["model"], limit) == (model_name, max_tokens)
