"""An approver's and an admin's work, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support import POLICY, action

expect.set_options(timeout=30_000)
SCHEMA = {
    "required": ["amount"],
    "properties": {
        "amount": {"type": "number", "minimum": 1},
        "method": {"enum": ["card", "voucher"]},
        "note": {"type": "string"},
        "urgent": {"anyOf": [{"type": "boolean"}, {"type": "null"}]},
    },
}
AWKWARD = {
    "order": 2**62 + 1,
    "price": 1.0,
    "code": "007",
    "empty": "",
    "nothing": None,
    "lines": "\none\n two ",
    "windows": "a\r\nb\rc",
    "hidden": "a\u202eb",
    "items": [{"id": 1, "tags": []}],
    "gift": False,
    "odd\nname": "</textarea>",
}


@pytest.fixture(autouse=True)
def policy(mind):
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | {"refund": {"arguments": SCHEMA}}})


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_an_approver_follows_a_link_edits_and_sees_what_became_of_it(mind, tab, refund, size):
    held = refund(note="x" * 300, **AWKWARD)
    page = tab(f"/console/runs/{held}", size=size)
    page.get_by_text("Edit the arguments").click()
    page.get_by_label("amount").fill("0")
    page.get_by_label("Reason").fill("Only the shade broke")
    button(page, "Approve with changes").click()
    expect(page.get_by_role("alert")).to_contain_text("minimum")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_label("amount").fill("80")
    page.get_by_label("note").fill("")
    page.get_by_label("method").select_option('"voucher"')
    button(page, "Approve with changes").click()
    expect(page.get_by_role("row", name="amount 500 80")).to_be_visible()
    edited = mind.result(held).action.arguments
    assert repr(edited) == repr({"amount": 80, **AWKWARD, "method": "voucher"})
    assert mind.claim(held)
    mind.report(held, "success")
    page.reload()
    expect(page.locator("main")).to_contain_text("It was done")
    expect(page.locator("q")).to_have_text("Only the shade broke")


def test_by_keyboard_alone_a_plain_yes_is_no_edit(mind, tab, refund):
    held = refund(**AWKWARD)
    page = tab("/console")
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.name") == "reason":
            break
    page.keyboard.type("Fine")
    page.keyboard.press("Enter")  # in a field, it answers nothing
    page.keyboard.type(" by me")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Your answer was recorded")
    receipt = mind.receipt(held)
    assert [(a["by"], a["reason"], a["edited"]) for a in receipt["answers"]] == [
        ("ana", "Fine by me", False)
    ]
    assert receipt["original_arguments"] is None


def test_the_inbox_shows_new_asks_and_tells_a_late_approver_who_won(mind, tab, refund):
    first = refund()
    page = tab("/console", name="bo")
    page.get_by_label("Reason (optional)").fill("Too much")
    place = button(page, "Reject").bounding_box()
    mind.result(mind.approve(first, by="ana").trace_id)
    refund("My kettle leaks", 300)
    page.clock.fast_forward(5_000)
    expect(page.locator("article").last).to_contain_text("My kettle leaks")
    expect(page.locator("article").first).to_contain_text("No longer waiting")
    expect(page.get_by_label("Reason").first).to_have_value("Too much")
    assert button(page, "Reject").first.bounding_box() == place
    button(page, "Reject").first.click()
    expect(page.get_by_role("alert")).to_contain_text("ana answered first, and approved it")
    expect(page.get_by_role("alert")).to_contain_text("Your answer didn't count")


def test_a_halt_asks_first_and_can_be_lifted(mind, tab):
    page = tab("/console/policy", role="admin", size="phone")
    page.get_by_text("Halt actions").click()
    page.get_by_label("Action", exact=True).fill("refund")
    page.once("dialog", lambda dialog: dialog.dismiss())
    button(page, "Halt").click()
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Halt").click()
    expect(button(page, "Lift")).to_be_visible()
    assert [(halt.action, halt.by) for halt in mind.halts()] == [("refund", "ana")]
    button(page, "Lift").click()
    expect(page.get_by_text("Nothing is halted")).to_be_visible()


def test_long_and_right_to_left_text_fits_a_phone_and_keeps_its_place(mind, tab, refund):
    realm = "متجر 7"
    held = refund("وصل المصباح مكسورًا " + "w" * 900, realm=realm)
    memory = mind.remember("שלום " + "w" * 900, realm=realm)
    page = tab("/console", role="admin", size="phone")
    left = "element => element.getClientRects()[0].left"
    name = page.locator(".times bdi")
    expect(name).to_have_text(realm)
    assert name.evaluate(left) < page.locator(".times time").first.evaluate(left)
    expect(page.locator("blockquote")).to_have_css("direction", "rtl")
    of_memory = [f"/memory?realm={realm}", f"/memory/{memory.id}", f"/memory/{memory.id}/forget"]
    for path in ("", "/runs", f"/runs/{held}", "/policy", "/health", *of_memory):
        assert page.goto(f"/console{path}").ok
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path


def test_an_ask_that_leaves_the_page_unanswered_is_not_marked(mind, tab, realm):
    def ask(number):
        proposed = action("close_account", account=number)
        return mind.enqueue(f"Close number {number}.", realm=f"{realm}:{number}", action=proposed)

    ids = sorted(job.result().trace_id for job in [ask(number) for number in range(26)])
    page = tab(f"/console?after={ids[24]}")
    mind.result(mind.reject(ids[25], by="bo").trace_id)
    page.clock.fast_forward(5_000)
    expect(page.locator("article")).to_have_count(26)
    ask(26).result()
    page.clock.fast_forward(5_000)
    expect(page.locator("article").last).to_contain_text("Close number 26.")
    expect(page.get_by_text("No longer waiting")).to_have_count(1)


def test_an_answer_outlasts_the_sign_in_and_leads_back_to_the_search(mind, tab, refund, realm, sql):
    mind.remember_many({"text": f"Lamp {n} arrived broken.", "realm": realm} for n in range(21))
    held = refund()
    page = tab("/console?q=lamp&action=Refund", size="phone")
    expect(page.locator(".evidence li").first).to_be_hidden()
    assert (
        button(page, "Approve").bounding_box()["y"] < page.locator(".evidence").bounding_box()["y"]
    )
    page.get_by_text("Edit the arguments").click()
    page.get_by_label("amount").fill("80")
    page.get_by_label("Reason (optional)").fill("Only the shade")
    sql("DELETE FROM antahkarana.sessions")
    button(page, "Approve with changes").click()
    expect(page.get_by_role("alert")).to_contain_text("what you sent was not recorded")
    page.get_by_label("Key").fill(mind.create_key("ana", role="approver"))
    button(page, "Sign in").click()
    expect(page.get_by_label("Reason")).to_have_value("Only the shade")
    expect(page.get_by_role("alert")).to_contain_text("send it again")
    assert mind.receipt(held)["answers"] == []
    button(page, "Approve with changes").click()
    expect(page.get_by_role("status")).to_contain_text("Your answer was recorded")
    assert mind.result(held).action.arguments == {"amount": 80}
    page.get_by_role("link", name="Back to the inbox").click()
    expect(page.get_by_label("Search")).to_have_value("lamp")
    expect(page.get_by_label("Action")).to_have_value("Refund")
