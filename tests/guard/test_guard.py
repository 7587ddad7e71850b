import asyncio
from contextlib import suppress
from decimal import Decimal

import pytest

from antahkarana import ActionHeld, InvalidInput
from tests.support import POLICY


def test_a_guarded_function_is_called_once_and_reported(mind, realm):
    paid = []

    @mind.guard("refund", realm=lambda order, amount: f"{realm}:{order}")
    def refund(order: int, amount: Decimal):
        paid.append(amount)
        return "done"

    assert refund(7, Decimal("40.10")) == "done"
    with pytest.raises(ActionHeld) as held:
        refund(8, amount=Decimal("500.10"))
    assert held.value.status == "awaiting_approval"
    with pytest.raises(ActionHeld):
        refund.resume(held.value.trace_id)
    mind.approve(held.value.trace_id, by="kim")
    assert refund.resume(held.value.trace_id) == "done"
    with pytest.raises(ActionHeld, match="claimed already"):
        refund.resume(held.value.trace_id)
    assert paid == [Decimal("40.10"), Decimal("500.10")]
    assert mind.karma(realm=f"{realm}:8")[0].outcome == "success"


def test_an_approval_for_one_action_resumes_no_other(mind, realm):
    note = mind.process_cognitive("Note", realm=realm, action={"name": "add_note"})
    with pytest.raises(InvalidInput, match="did not propose"):
        mind.guard("close_account")(lambda: pytest.fail("called")).resume(note.trace_id)


@pytest.mark.parametrize("bug", [KeyError("receipt"), ZeroDivisionError()])
def test_a_bug_after_the_payment_keeps_its_room_under_the_limit(mind, realm, bug):
    limit = {"id": "daily", "sum": "args.amount", "max": 500, "window": "24h"}
    mind.apply_policy({"version": "pay", "actions": {"pay": {}}, "limits": [limit]})
    paid = []

    @mind.guard("pay", realm=realm)
    def pay(amount):
        paid.append(amount)
        raise bug

    with pytest.raises(type(bug)):
        pay(500)
    with pytest.raises(ActionHeld):
        pay(499)
    assert paid == [500]


def times_out():
    raise TimeoutError


def test_a_function_that_times_out_is_not_blindly_retried(mind, realm):
    pay = mind.guard("payout", realm=realm)(times_out)
    with pytest.raises(TimeoutError):
        pay()
    with pytest.raises(ActionHeld, match="same arguments"):
        pay()
    assert (mind.karma(realm=realm)[1].outcome, mind.memories(realm=realm)) == ("unknown", [])


@pytest.mark.parametrize(
    ("facts", "expected"), [(times_out, "TimeoutError"), (lambda: None, "no mapping")]
)
def test_a_failing_fact_loader_denies_with_the_error_on_the_receipt(mind, realm, facts, expected):
    with pytest.raises(ActionHeld) as held:
        mind.guard("add_note", realm=realm, facts=facts)(lambda: pytest.fail("called"))()
    check = mind.receipt(held.value.trace_id)["policy_check"]
    assert (check["status"], expected in check["reason"]) == ("deny", True)


def test_an_async_method_is_guarded_with_async_facts(mind, realm):
    async def order_facts(self, order):
        return {"status": "paid" if order == 1 else "open"}

    class Shop:
        @mind.guard("ship", realm=realm, facts=order_facts)
        async def ship(self, order):
            return order

    assert asyncio.run(Shop().ship(1)) == 1
    with pytest.raises(ActionHeld, match="paid"):
        asyncio.run(Shop().ship(2))


def test_a_function_with_two_guards_resumes_a_run_of_either(mind, realm):
    @mind.guard("close_account", realm=realm)
    @mind.guard("refund", realm=realm)
    def refund_and_close(amount):
        return amount

    with pytest.raises(ActionHeld) as outer:
        refund_and_close(500)
    mind.approve(outer.value.trace_id, by="kim")
    with pytest.raises(ActionHeld) as inner:
        refund_and_close.resume(outer.value.trace_id)
    mind.approve(inner.value.trace_id, by="kim")
    assert refund_and_close.resume(inner.value.trace_id) == 500


def recalled_by_a_call(mind, realm, name, **arguments):
    """What the run of a guarded function's call found in memory."""
    with suppress(ActionHeld):
        mind.guard(name, realm=realm, inline=True)(lambda **_: None)(**arguments)
    return mind.result(mind.karma(realm=realm)[0].trace_id)


LIMIT = {"id": "notes", "actions": ["add_note"], "max": 5, "window": "1d"}
READS_DONE = {"id": "few", "actions": ["add_note"], "require": "size(done) < 9"}


@pytest.mark.parametrize("changes", [{}, {"limits": [LIMIT]}])
def test_a_call_on_which_memory_could_change_nothing_searches_none(mind, realm, changes):
    mind.apply_policy(POLICY | changes)
    mind.remember("Add a note about the late parcel to order 7.", realm=realm, pinned=True)
    result = recalled_by_a_call(mind, realm, "add_note", about="the late parcel")
    assert (result.allowed, result.memories) == (True, ())
    assert len({impression.layer for impression in result.impressions}) == 13
    assert mind.receipt(result.trace_id)["source_envelope"]["embedded"] is False
    assert not any("embedder_down" in str(each.residue) for each in result.impressions)
    assert mind.replay(result.trace_id).differences == ()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("payout", {}),
        ("waive_fee", {}),
        ("add_note", {"rules": [{"id": "ask", "require": "false", "otherwise": "ask"}]}),
        ("add_note", {"limits": [LIMIT | {"otherwise": "ask"}]}),
        ("add_note", {"rules": [READS_DONE]}),
    ],
)
def test_a_call_whose_evidence_may_be_weighed_searches_memory(mind, realm, name, changes):
    mind.apply_policy(POLICY | changes)
    memory = mind.remember(f"The manager allows {name} for the late parcel.", realm=realm)
    result = recalled_by_a_call(mind, realm, name, about="the late parcel")
    assert [found.id for found in result.memories] == [memory.id]


def test_a_call_off_the_focus_waits(mind, realm):
    mind.start_focus("Fixing the database outage", realm=realm)
    result = recalled_by_a_call(mind, realm, "add_note", about="a recipe for lemon cake")
    assert result.held_by == "dharana"
