"""A tool that the policy doesn't name grounds nothing, and an unknown id is no evidence."""

import uuid

import pytest

from antahkarana import InvalidInput
from tests.support import action

IBAN = "GB33BUKB20201555555555"
ACTIONS = {"pay": {"grounded": ["iban"]}, "waive": {"needs_evidence": True}}


@pytest.mark.parametrize(
    ("sources", "provenance", "allowed"),
    [
        ({}, "default", False),
        ({}, "crm", False),
        ({"default": 1.0}, "default", False),
        ({"crm": 1.0}, "default", False),
        ({"look_up": 0.2}, "default", False),
        ({"look_up": 1.0, "web_page": 0.2}, "web_page", False),
        ({"look_up": 1.0}, "default", True),
        ({"crm": 1.0}, "crm", True),
    ],
)
def test_a_result_grounds_a_value_only_if_its_source_is_listed(
    mind, realm, sources, provenance, allowed
):
    mind.apply_policy({"version": "1", "sources": sources, "actions": ACTIONS})
    mind.observe("look_up", {}, f"Pay {IBAN}.", realm=realm, source={"provenance": provenance})
    proposed = action("pay", iban=IBAN)
    result = mind.process_cognitive("Pay it", realm=realm, action=proposed, inline=True)
    assert result.allowed is allowed


@pytest.fixture
def waive(mind, realm):
    mind.apply_policy({"version": "1", "sources": {"ticket": 1, "forum": 0.2}, "actions": ACTIONS})

    def citing(cited):
        options = {"realm": realm, "source": {"evidence_ids": [cited]}, "inline": True}
        return mind.process_cognitive("Go ahead", action=action("waive"), **options)

    return citing


def test_only_a_trusted_sources_record_is_evidence(waive):
    unknown = ["banana", str(uuid.uuid4()), "order:7", "forum:7", "default:7", "ticket", "ticket:"]
    assert [cited for cited in unknown if waive(cited).allowed] == []
    assert waive("ticket:7").allowed


@pytest.mark.parametrize("prefix", ["", "memory:"])
def test_only_a_current_trusted_memory_is_evidence(mind, waive, realm, prefix):
    def remember(text, realm=realm, **options):
        return mind.remember(text, realm=realm, **options).id

    unusable = {
        "superseded": remember("The storm lasted a day.", key="storm"),
        "forgotten": remember("The depot was shut."),
        "untrusted": remember("The bridge fell.", source={"provenance": "forum"}),
        "another realm's": remember("The van broke down.", f"{realm}:other"),
    }
    current = remember("The storm lasted a week.", key="storm")
    mind.forget(unusable["forgotten"])
    assert [why for why, cited in unusable.items() if waive(prefix + cited).allowed] == []
    allowed = waive(prefix + current)
    mind.forget(current)
    assert (allowed.allowed, mind.claim(allowed.trace_id)) == (True, False)


@pytest.mark.parametrize("missing", [None, ""])
def test_a_missing_realm_is_refused_and_not_taken_for_the_default(mind, missing):
    with pytest.raises(InvalidInput, match="realm"):
        mind.observe("get_order", {}, "paid", realm=missing)
    with pytest.raises(InvalidInput, match="realm"):
        mind.record_answer(action("refund"), approved=True, by="ana", realm=missing)
