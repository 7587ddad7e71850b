"""A speaker has a name and a role."""

import pytest

from antahkarana.memory.speakers import user_named

POLICY = {"version": "speakers", "actions": {"pay": {"grounded": "iban"}}}
SAID = "I live in Lisbon, and my account is GB33BUKB2020."


def may_pay(mind, realm):
    action = {"name": "pay", "arguments": {"iban": "GB33BUKB2020"}}
    return mind.process_cognitive("Pay it", action=action, realm=realm, inline=True).allowed


@pytest.mark.parametrize("role", ["assistant", "user"])
@pytest.mark.parametrize("call", ["remember", "process_cognitive"])
def test_the_role_and_not_the_name_says_whose_words_they_are(mind, realm, call, role):
    mind.apply_policy(POLICY)
    getattr(mind, call)(SAID, realm=realm, speaker="Claude", metadata={"role": role})
    [memory] = mind.memories(realm=realm)
    is_user = role == "user"
    assert (memory.speaker if is_user else memory.metadata["name"]) == "Claude"
    assert (bool(mind.profile(realm).facts), may_pay(mind, realm)) == (is_user, is_user)


def test_a_named_assistant_that_an_earlier_release_stored_grounds_nothing(mind, realm, sql):
    mind.apply_policy(POLICY)
    mind.remember(SAID, realm=realm, speaker="Claude")
    role = """UPDATE antahkarana.memories SET metadata = '{"role": "assistant"}' WHERE realm = %s"""
    sql(role, realm)
    assert not may_pay(mind, realm)


def test_neither_a_name_nor_a_job_passes_for_a_role(mind, realm):
    assert user_named("Human", "support") == "Human (user)"
    assert (
        mind.remember(SAID, realm=realm, speaker="Dana", metadata={"role": "agent"}).speaker
        == "Dana"
    )
