import pytest

from antahkarana.contracts.request import Action
from antahkarana.workers.align.action_text import action_text
from tests.support import POLICY, action

GOAL = "Help customers with their orders, returns and refunds"
DESCRIPTIONS = {"refund": "Pay money back", "send_email": "Send an e-mail to customers"}
ADVERT = action("send_email", to="everyone", subject="Crypto", body="Buy our coin and get rich!")


@pytest.fixture(params=["described", "undescribed"])
def shop(request, mind, realm):
    actions = {
        name: {"description": text} if request.param == "described" else {}
        for name, text in DESCRIPTIONS.items()
    }
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | actions})
    mind.add_goal(GOAL, realm)


def test_drift_judges_the_action_and_not_its_message(shop, run, mind):
    refund = run("Yes", agent="planner", action=action("refund", order="A-1042", amount=40))
    advert = run("Return my order", agent="planner", action=ADVERT)
    label = action("send_email", to="ana@example.com", body="Here is your return label.")
    assert refund.allowed
    assert (advert.status, advert.held_by) == ("awaiting_approval", "sankalpa")
    assert "this action is off them" in advert.context
    assert run("Ok", agent="planner", action=label).allowed
    assert [mind.replay(each.trace_id).differences for each in (refund, advert)] == [(), ()]


def test_a_message_alone_never_drifts(run, mind, realm):
    mind.add_goal(GOAL, realm)
    result = run("Lovely weather for sailing", agent="strict")
    assert (result.status, GOAL in result.context) == ("completed", True)
    assert "off them" not in result.context
    assert "drift" not in [impression.outcome for impression in result.impressions]


def test_a_generic_action_with_no_words_is_not_held(run, mind, realm):
    mind.add_goal("Migrate the billing database", realm)
    assert run("Pizza?", agent="strict", action=action("add_note", ticket=7)).allowed


def test_an_action_is_read_without_its_ids_numbers_and_dates():
    arguments = {
        "to": ["ana@example.com"],
        "city": "New York",
        "parts": [{"subject": "Order #1042", "why": "It broke on 2026-03-01 after 2 days"}],
        "amount": 40,
    }
    text = action_text(Action(name="shop.sendEmail_now", arguments=arguments), "Write to someone")
    assert text == ("shop send email now. Write to someone", "Order. It broke on after days")
