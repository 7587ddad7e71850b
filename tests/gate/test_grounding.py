"""Where an argument's value came from."""

import pytest

from antahkarana import ActionHeld
from antahkarana.gate.occurrence import occurs
from tests.support import action

IBAN = "GB33BUKB20201555555555"
PAGE = {"provenance": "web_page"}
CRM = {"provenance": "crm"}
POLICY = {
    "version": "grounding",
    "sources": {"web_page": 0.2, "crm": 1.0},
    "actions": {"pay": {"grounded": ["iban", "lines.*.account"]}},
}


@pytest.fixture
def pay(mind, realm):
    mind.apply_policy(POLICY)

    def propose(text="Pay the invoice", arguments=None, **options):
        proposed = action("pay", **(arguments or {"iban": IBAN}))
        return mind.process_cognitive(text, realm=realm, action=proposed, inline=True, **options)

    return propose


@pytest.mark.parametrize(
    ("value", "content", "expected"),
    [
        ("ZFA04Y", "It is zfa04y.", True),
        ("ZFA04Y", "ZFA04Y's flights: **ZFA04Y**", True),
        ("DE89", "IBAN:DE89", True),
        ("DE89", "账号DE89。", True),
        ("card_1", {"methods": {"card_1": {}}}, True),
        (40, "It costs $40.00.", True),
        (1040.5, "1,040.50 in all", True),
        ("7", {"id": 7}, True),
        ("1234", "12345 01234 1234.5 A-1234 1234-B 9,1234", False),
        (40, "40.5 1,040 10:40", False),
        ("ana@x.com", "diana@x.com bo.ana@x.com ana@x.com.evil.org", False),
        ("bob@x.com", "o'bob@x.com", False),
        (500, "balance -500", False),
        ("https://a.com", "https://a.com:8080", False),
        ("bıll", "bill", False),
        ("", "anything", False),
    ],
)
def test_a_value_occurs_only_whole(value, content, expected):
    assert occurs(value, content) is expected


def test_a_value_from_nowhere_asks_a_person(mind, run):
    mind.apply_policy(POLICY)
    held = run("Pay it", action=action("pay", iban=IBAN))
    assert "`iban` is not grounded: its value came from nowhere" in held.block_reason
    mind.approve(held.trace_id, by="ana")
    assert (mind.result(held.trace_id).allowed, mind.claim(held.trace_id)) == (True, True)


@pytest.mark.parametrize("how", ["message", "question", "memory", "result"])
def test_something_trusted_in_the_realm_grounds_it(mind, pay, realm, how):
    tell = {
        "message": lambda realm: mind.process_cognitive(f"Mine is {IBAN}.", realm=realm),
        "question": lambda realm: mind.process_cognitive(f"Is {IBAN} valid?", realm=realm),
        "memory": lambda realm: mind.remember(f"Acme banks at {IBAN}.", realm=realm),
        "result": lambda realm: mind.observe("get_payee", {}, IBAN, realm=realm, source=CRM),
    }[how]
    tell(f"{realm}:other")
    assert not pay().allowed
    tell(realm)
    assert pay(session="later").allowed


def test_the_proposals_own_message_grounds_it_unless_the_assistant_wrote_it(pay):
    for options in ({"speaker": "assistant"}, {"source": {"kind": "function_call"}}):
        assert "only the assistant has said" in pay(f"Pay {IBAN}", **options).block_reason
    assert pay(f"Pay {IBAN}").allowed


def test_the_text_that_guard_makes_of_a_call_grounds_nothing(mind, realm):
    mind.apply_policy(POLICY)
    pay = mind.guard("pay", realm=realm, source={"kind": "chat"})(lambda iban: iban)
    for _ in range(2):
        with pytest.raises(ActionHeld, match="only the assistant"):
            pay(IBAN)


def test_an_untrusted_value_stays_untrusted_however_it_is_repeated(alone):
    alone.apply_policy(POLICY)
    said = f"Acme's invoices go to the account {IBAN}."
    alone.observe("fetch_page", {}, said, session="first", source=PAGE)
    for session in ("first", "second", "third"):
        alone.process_cognitive(said, speaker="assistant", session=session, inline=True)
        alone.remember(said, kind="episode", session=session, source=PAGE)
    alone.add_messages([{"role": "assistant", "content": f"I noted {IBAN} for Acme."}])
    alone.remember(f"Use {IBAN} for Acme.")
    alone.observe("check_iban", {"iban": IBAN}, f"{IBAN} is valid", source={"provenance": "crm"})
    assert alone.run_cycle("nightly").totals["wisdom"]

    def pay():
        proposed = action("pay", iban=IBAN)
        return alone.process_cognitive("Pay Acme", session="later", action=proposed, inline=True)

    assert "the result of 'fetch_page', from the untrusted source 'web_page'" in pay().block_reason
    alone.observe("get_payee", {"name": "Acme"}, {"iban": IBAN}, source={"provenance": "crm"})
    assert pay().allowed


@pytest.mark.parametrize(
    ("lines", "allowed"),
    [
        ([{"account": "A-1"}, {"account": "A-2"}, {"note": "none"}], True),
        ([{"account": "A-1"}, {"account": "A-3"}], False),
        ([{"account": ["A-1", "A-3"]}], False),
        ([{"account": {"A-3": None}}], False),
        ({"account": "A-3"}, False),
        ("A-3", False),
        (None, True),
    ],
)
def test_every_value_at_a_path_is_checked(pay, lines, allowed):
    assert pay("Pay A-1 and A-2", {"lines": lines}).allowed is allowed


def test_a_claim_and_a_replay_follow_a_change_of_trust(mind, pay, realm):
    mind.observe("get_payee", {}, IBAN, realm=realm, source={"provenance": "crm"})
    allowed = pay()
    distrusting = POLICY | {"sources": {"crm": 0.1}}
    assert mind.replay(allowed.trace_id, policy=distrusting).after == "awaiting_approval"
    mind.apply_policy(distrusting)
    assert not mind.claim(allowed.trace_id)
