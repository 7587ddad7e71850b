"""A tenant's admin and approver at work, in Chromium."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
pytestmark = pytest.mark.parametrize("size", ["desktop", "phone"])


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_admin_sees_what_a_limit_would_change_and_saves_it(tab, mind, refund, acme, size):
    refund(80)
    page = tab("/console/tenants", role="admin", realm=acme, size=size)
    page.get_by_label("auto_refund").fill("501")
    press(page, "See what it would change")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    page.get_by_label("auto_refund").fill("50")
    page.get_by_label("managers").fill("max\n")
    press(page, "See what it would change")
    expect(page.locator("#preview")).to_contain_text("Of your last 1 proposal, 1 would")
    assert (fits(page), mind.tenants.get(acme).params) == (True, {})
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    saved = mind.tenants.get(acme)
    assert (saved.params, saved.approvers["managers"]) == ({"auto_refund": 50}, ["max"])


def test_an_approver_grants_and_revokes_a_standing_approval(tab, mind, refund, acme, size):
    mind.approve(refund(300).trace_id, by="ana")
    refund(200)
    page = tab("/console", realm=acme, size=size)
    page.get_by_text("Approve later ones like it too").click()
    expect(page.get_by_label("Up to, each")).to_have_value("300")
    expect(page.get_by_label("Up to, in all")).to_have_value("500")
    assert fits(page)
    press(page, "Grant a standing approval")
    expect(page.get_by_role("status")).to_contain_text("recorded")
    assert refund(250).allowed
    page.get_by_role("link", name="Standing", exact=True).click()
    expect(page.get_by_text("250 of 500 used")).to_be_visible()
    assert fits(page)
    press(page, "Revoke")
    expect(page.get_by_role("status")).to_contain_text("Revoked")
    assert not refund(250).allowed


def test_the_ticked_asks_are_answered_at_once(tab, mind, refund, acme, size):
    *_, last = (refund(200).trace_id for _ in range(3))
    page = tab("/console", realm=acme, size=size)
    for box in page.get_by_role("checkbox").all()[:2]:
        box.check()
    press(page, "Say yes to the ticked")
    expect(page.get_by_text("Recorded.")).to_have_count(2)
    assert [ask.trace_id for ask in mind.approvals(acme)] == [last]
