"""Proposing actions, and the ways in which a person or a key reaches the gate."""

import pytest

from tests.support import action


@pytest.fixture
def propose(alone):
    """Propose an action on a database of the test's own, whose clock can be moved."""

    def send(name, facts=None, text="Please do it", **arguments):
        return alone.process_cognitive(text, action=action(name, facts, **arguments), inline=True)

    return send


@pytest.fixture
def carry_out(alone, propose):
    def send(name, facts=None, text="Please do it", **arguments):
        result = propose(name, facts, text, **arguments)
        assert alone.claim(result.trace_id), result.block_reason
        alone.report(result.trace_id, "success")

    return send
