"""Finding a run, answering it once, and acting on what Memory, Policy and Health show."""

import html
import re
from datetime import UTC, datetime, timedelta

import pytest
from fastapi.testclient import TestClient

from antahkarana.client.base import services_of
from antahkarana.models.runs import listing
from antahkarana.web import create_app
from tests.callers import Visitor, words
from tests.support import POLICY, action, with_rule
from tests.web.console.test_pages import follow

FINANCE = {"approvers": {"finance": ["ana", "bo"]}}


class InProcess(TestClient):
    sign_in = Visitor.sign_in
    submit = Visitor.submit
    read = Visitor.read


@pytest.fixture
def operator(alone):
    """Signs in to the console of a database that no worker serves."""
    app = create_app(alone)
    return lambda realm=None: InProcess(app).sign_in(alone.create_key("ana", realm=realm))


def listed(client, path, **query):
    page = client.get(path, params=query or None).raise_for_status().text
    return re.findall(r'(?:id="ask-|class="row" href="/console/runs/)([0-9a-f-]{36})', page)


def href(reply, label):
    return html.unescape(re.search(rf'href="([^"]+)">(?:<bdi>)?{label}<', reply.text)[1])


def test_one_search_finds_a_run_or_an_ask_by_what_its_page_shows(mind, visitor, refund, realm):
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | {"refund": {"description": "Pays"}}})
    mind.process_cognitive("Close it", realm=f"{realm}:x", action=action("close_account"))
    held = mind.process_cognitive(
        "My lamp broke",
        realm=realm,
        agent="support",
        speaker="Zoë Quist",
        on_behalf_of="team-lead",
        source={"evidence_ids": ["crm:T-881"]},
        action=action("refund", {"tier": "Platinum"}, amount=500, order={"id": "ORD-77"}),
    ).trace_id
    ana = visitor()
    shown = ["ord-77 LAMP", "platinum", "ZOË", "team-lead", "t-881", "small_refund", "pays"]
    for text in (*shown, held[-8:], f" {held.upper()} ", mind.approval(held).link):
        assert listed(ana, "/console", q=text) == listed(ana, "/console/runs", text=text) == [held]
    for path in ("/console", "/console/runs"):
        for filters in ({"realm": realm.upper()}, {"agent": "Support"}, {"action": "REFUND"}):
            assert listed(ana, path, **filters) == [held]
    assert listed(visitor(realm=realm), "/console", realm=realm.upper()) == [held]
    stranger = visitor(realm="stranger")
    assert listed(stranger, "/console/runs", text=held) == []
    waiting = [
        each.get("/console/waiting", params={"ask": held}).json() for each in (ana, stranger)
    ]
    assert waiting == [[held], []]
    for path in ("/console", f"/console/runs/{held}"):
        assert "Said by Zoë Quist · On behalf of team-lead" in ana.read(path)
    mind.result(mind.approve(held, by="bo", reason="Goodwill", arguments={"amount": 90}).trace_id)
    assert listed(ana, "/console/runs", text="goodwill ord-77") == [held]
    assert mind.runs(text="ord-77") == []  # the client's filter keeps to the message


def test_a_search_says_when_it_reads_only_the_messages_of_old_runs(alone, operator, monkeypatch):
    monkeypatch.setattr(listing, "SEARCHED_RUNS", 1)
    old, new = (
        alone.process_cognitive("A lamp", realm=name, speaker="Quist", inline=True).trace_id
        for name in ("a", "b")
    )
    ana = operator()
    assert listed(ana, "/console/runs", text="lamp") == [new, old]
    assert listed(ana, "/console/runs", text="quist") == [new]
    assert "only messages and whole ids" in ana.read("/console/runs", text="quist")
    for query in ({"text": old}, {"text": "quist", "realm": "a"}):
        assert listed(ana, "/console/runs", **query) == [old]


def test_policy_leads_to_a_rules_runs_and_says_whose_each_total_is(mind, visitor, refund):
    limit = {"id": "each", "actions": ["refund"], "per": "args.to", "max": 9, "window": "24h"}
    mind.apply_policy(with_rule("small_refund", mode="shadow") | {"limits": [limit]})
    shadowed = [refund(amount=200 + n, to="Quist") for n in range(3)]
    refund(amount=5, to="Rao")
    ana = visitor()
    page = ana.get("/console/policy")
    assert listed(ana, href(page, "3 runs")) == shadowed[::-1]
    assert listed(ana, "/console/runs", rule="SMALL_refund") == shadowed[::-1]
    assert "for each args.to 3 of 9 · Quist 1 of 9 · Rao" in words(page)


@pytest.mark.parametrize("quorum", [1, 2])
def test_a_double_tap_is_one_answer_and_a_different_one_is_refused(mind, visitor, refund, quorum):
    mind.apply_policy(with_rule("small_refund", approvers="finance", quorum=quorum) | FINANCE)
    ana = visitor()
    for verdict, edit in (("approve", None), ("approve", "450"), ("reject", None)):
        held = refund(order=f"{verdict}{edit}")
        amount = re.search(r'name="(arg-[^"]+)" data-proposed="500"', ana.get("/console").text)[1]
        form = {"version": 0, "reason": "Seen", amount: edit or "500"}
        for _ in range(2):
            reply = ana.submit(f"/console/runs/{held}/{verdict}", **form)
            assert "Your answer was recorded" in words(reply)
            assert 'role="alert"' not in reply.text
        if edit or verdict == "reject":
            other = ana.submit(f"/console/runs/{held}/approve", **form | {amount: "300"})
            assert (other.status_code, "didn't count" in words(other)) == (409, True)
        assert len(mind.receipt(held)["answers"]) == 1
    ticked = {f"ask-{refund()}": 0}
    pages = [words(ana.submit("/console/answers/approve", **ticked)) for _ in range(2)]
    assert ("Recorded." in pages[0], "approved You had already said so" in pages[1]) == (True, True)


def test_only_those_who_may_answer_get_buttons(mind, visitor, refund):
    mind.apply_policy(with_rule("small_refund", approvers="finance") | FINANCE)
    held = refund()
    for name, may_answer in (("ana", True), ("eve", False)):
        person = visitor(name)
        for path in ("/console", f"/console/runs/{held}"):
            page = person.get(path)
            assert (f"{held}/approve" in page.text) == may_answer
            assert (f'name="ask-{held}"' in page.text) == (may_answer and path == "/console")
            assert ("It takes a member of finance" in words(page)) != may_answer


def test_lift_is_offered_only_to_a_key_that_may_lift(mind, visitor, realm):
    operators = mind.halt(realm, action="ship", by="olga")
    admin = visitor(role="admin", realm=realm)
    page = admin.submit("/console/halts", action="refund").text
    assert (page.count("/lift"), f"{operators.id}/lift" in page) == (1, False)


def test_a_persons_no_does_not_look_like_a_rules_denial(mind, visitor, refund, realm):
    rejected = mind.result(mind.reject(refund(), by="bo").trace_id).trace_id
    mind.record_answer(action("refund", amount=700), realm=realm, approved=False, by="bo")
    in_advance = refund(amount=700)
    ana = visitor()
    for trace_id in (rejected, in_advance):
        page = ana.read(f"/console/runs/{trace_id}")
        assert ("Run rejected" in page, "A person said no. bo rejected" in page) == (True, True)
    assert "Run blocked" in ana.read(f"/console/runs/{refund(amount=5_000)}")
    assert re.findall(r"(\w+) My lamp", ana.read("/console/runs")) == ["blocked", *["rejected"] * 2]


def test_memory_opens_on_a_realm_that_has_some_and_says_when_there_are_more(alone, operator):
    alone.remember_many({"text": f"Shelf {n} holds jam.", "realm": "larder"} for n in range(30))
    alone.remember("I keep bees.", realm="orchard")
    alone.documents.put("hours", "We open at nine.", realm="help")
    ana = operator()
    page = ana.get("/console/memory")
    assert "30 memories" in words(page)
    assert "I keep bees." in ana.read(href(page, "orchard"))
    found = ana.get("/console/memory", params={"realm": "LARDER", "q": "jam"})
    assert "The best 25 matches, as recall ranks them. There are more." in words(found)
    assert "30 memories" in ana.read(href(found, "List every memory with these words"))
    assert "larder" not in operator("orchard").read("/console/memory")


def test_rivals_are_settled_and_the_loser_is_restored(mind, visitor, realm):
    old, new = (mind.remember(f"My locker is number {n}.", realm=realm) for n in (12, 31))
    ana = visitor(realm=realm)
    settle = f"/console/memory/{old.id}/settle"
    restore = f"/console/memory/{new.id}/restore"
    assert settle in ana.get("/console/memory").text
    assert "Settled." in words(ana.submit(settle, newer=new.id, keep="older"))
    assert [memory.id for memory in mind.recall("locker", realm=realm)] == [old.id]
    assert restore in ana.get(f"/console/memory/{new.id}").text
    assert restore not in ana.submit(restore).text
    assert len(mind.recall("locker", realm=realm)) == 2
    assert "Nothing was changed" in words(ana.submit(settle, newer=new.id, keep="both"))


def test_a_refused_edit_keeps_what_was_typed(mind, visitor, realm):
    memory = mind.remember("I have two cats.", realm=realm)
    ana = visitor()
    typed = " \t "
    refused = ana.submit(f"/console/memory/{memory.id}/edit", text=typed)
    assert (refused.status_code, f"{typed}</textarea>" in refused.text) == (422, True)
    refused = ana.submit(f"/console/profile/{memory.id}", quote="Gone.", text="I have a dog.")
    assert (refused.status_code, "I have a dog.</textarea>" in refused.text) == (409, True)


def test_health_names_the_gaps_and_what_was_refreshed(alone, operator):
    alone.tenants.put("acme")
    alone.remember("I keep bees.", realm="acme/7")
    alone.recall("bees", realm="acme/7")
    for realm, thing in (("acme/7", "stapler"), ("globex", "marzipan")):
        alone.process_cognitive(f"Where is the {thing}?", realm=realm, inline=True)
    alone.run_cycle("nightly")
    ana = operator("acme")
    page = ana.read("/console/health")
    assert "Where is the stapler? asked 1 time in acme/7" in page
    assert re.search("Most lately used: .*I keep bees", page)
    assert ("marzipan" in page, "marzipan" in operator().read("/console/health")) == (False, True)
    ana.submit("/console/memory", realm="acme/7", answer="The stapler is in the top drawer.")
    alone.run_cycle("nightly")
    assert "Where is the stapler?" not in ana.read("/console/health", change="gaps")


def test_health_pages_through_a_long_night_and_restores_what_faded(alone, operator, own_sql):
    memory = alone.remember("Bus 2 is late.", kind="episode")
    alone.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=400))
    own_sql("""
        INSERT INTO antahkarana.changes (cycle_id, realm, what, count, why)
        SELECT id, 'default', 'kept', 1, 'Number ' || n
        FROM antahkarana.cycles, generate_series(1, 230) n ORDER BY n""")
    ana = operator()
    last = ana.get(follow(ana.get("/console/health?change=kept&page=9"), "next"))
    assert ("Number 230" in words(last), follow(last, "next")) == (True, None)
    restore = f"/console/memory/{memory.id}/restore"
    for path in ("/console/health?change=faded", "/console/memory?view=past"):
        assert restore in ana.get(path).text
    ana.submit(restore)
    assert alone.memory(memory.id).faded_at is None


def test_health_tells_a_realms_key_that_its_runs_are_stuck(mind, visitor, alone, operator, own_sql):
    assert "being accepted and finished" in visitor(realm="shop").read("/console/health")
    for realm in ("shop", "other", "other"):
        alone.enqueue("Hello", realm=realm)
    own_sql("UPDATE antahkarana.runs SET queued_at = now() - interval '2 hours'")
    page = operator("shop").read("/console/health")
    assert "1 run has not finished, with no progress for up to 2 h" in page
    assert ("The service has a fault" in page, "Not running" in page) == (True, False)


def test_health_shows_every_warning_to_a_key_for_all_realms(alone, operator, own_sql):
    own_sql("""
        INSERT INTO antahkarana.audit_entries (id, at, kind, facts)
        VALUES (-1, now() - interval '1 hour', 'answer', '{}')""")
    warnings = [warning.replace("`", "") for warning in alone.status()["warnings"]]
    assert warnings
    for realm in (None, "default"):
        page = operator(realm).read("/console/health")
        assert [warning in page for warning in warnings] == [realm is None] * len(warnings)


def test_health_draws_the_last_day_of_what_the_key_reaches(mind, visitor, refund, sql, realm):
    mind.tenants.put(tenant := realm.replace(":", "-"))
    try:
        amounts = (5, 200, 300, 400, 5_000)
        _, yes, no, waiting, _ = (refund(amount=n, realm=f"{tenant}/{n}") for n in amounts)
        mind.process_cognitive("Hello", realm=tenant)
        refund(realm="elsewhere")
        for answer in (mind.approve(yes, by="bo"), mind.reject(no, by="bo")):
            mind.result(answer.trace_id)
        for trace_id, hours in ((yes, 2), (no, 4), (waiting, 30)):
            earlier = "UPDATE antahkarana.asks SET asked_at = asked_at - %s WHERE run_id = %s"
            sql(earlier, timedelta(hours=hours), trace_id)
        page = visitor(realm=tenant).read("/console/health")
        day = services_of(mind).browsing.last_day(tenant)
    finally:
        sql("DELETE FROM antahkarana.tenants")
    assert "Runs 6" in page
    assert "2 allowed 1 waiting 1 rejected 1 denied" in page
    assert ("Waiting asks 1 now" in page, "Time to an answer 3 h median" in page) == (True, True)
    assert [hour.waiting for hour in day.hours[-7:-5]] + [day.hours[-2].waiting] == [1, 1, 3]
    assert "Runs 7" in visitor().read("/console/health")
