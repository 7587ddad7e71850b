"""What the console's pages say, and to whom."""

import html
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from fastapi.testclient import TestClient

from antahkarana import InvalidInput
from antahkarana.web import create_app
from antahkarana.web.console.pages import ROUTERS
from tests.callers import words
from tests.scheduler.test_jobs import schedule
from tests.support import POLICY, action, command, with_rule

LIMITS = [
    {"id": "daily", "actions": ["refund"], "sum": "args.amount", "max": 900, "window": "24h"},
    {"id": "shop", "actions": ["refund"], "per": "'all'", "max": 77, "window": "24h"},
]


def follow(reply, rel):
    found = re.search(rf'rel="{rel}" href="([^"]+)"', reply.text)
    return found and html.unescape(found[1])


def test_every_page_and_form_keeps_to_the_role_and_the_realm(mind, visitor, refund, realm):
    mind.apply_policy(POLICY | {"limits": LIMITS})
    memory = mind.remember("The marzipan vault is on floor 2.", realm=realm)
    refund("A little marzipan", 41)
    ids = {"trace_id": refund("Refund the marzipan"), "memory_id": memory.id, "path": "nowhere"}
    ids |= {"halt_id": mind.halt(realm, action="ship", reason="marzipan").id, "verdict": "approve"}
    calls = [
        (method, route.path_format.format(**ids))
        for router in ROUTERS[1:]
        for route in router.routes
        for method in sorted(route.methods)
        if not re.search("/tenant|standing_id|/answers", route.path)  # tests/tenants walks these
    ]
    form = {"realm": realm, "action": "ship", "text": "Marzipan is gone.", "pinned": "true"}

    def walk(client):
        for method, path in calls:
            is_form = method == "POST"
            reply = client.submit(path, **form) if is_form else client.get(path)
            assert reply.status_code < 500, path
            yield method, path, reply

    for _, path, reply in walk(visitor(role=None)):
        assert "/console/sign-in" in reply.headers.get("location", str(reply.url)), path
    for role in ("app", "approver", "admin"):
        stranger = visitor(role=role, realm="stranger")
        for method, path, reply in walk(stranger):
            assert not re.search(f"marzipan|{realm}", reply.text, re.IGNORECASE), path
            assert method == "GET" or reply.status_code in (403, 404), path
        for path in ("", "/runs", "/memory"):
            assert stranger.get(f"/console{path}", params={"realm": realm}).status_code == 403
    assert (len(mind.approvals()), len(mind.halts()), mind.memory(memory.id).pinned) == (
        1,
        1,
        False,
    )
    calls.remove(("POST", f"/console/memory/{memory.id}/forget"))
    for role, refused in (("app", 3), ("approver", 2), ("admin", 0)):
        for own in (realm, None):
            replies = list(walk(visitor(role=role, realm=own)))
            forbidden = [path for _, path, reply in replies if reply.status_code == 403]
            # A bound admin can't lift an operator's halt.
            assert len(forbidden) == (refused or bool(own)), forbidden
            assert {path for _, path, r in replies if r.status_code == 404} == {"/console/nowhere"}
        assert len(mind.approvals()) == (role == "app")
    changed = mind.memory(memory.id)
    assert (changed.text, changed.pinned) == ("Marzipan is gone.", True)


def test_odd_input_is_explained(visitor, refund):
    ana = visitor(role="admin")
    pages = {"": "q realm after", "/runs": "text since outcome before", "/memory": "q realm page"}
    for path, names in pages.items():
        for name in names.split():
            for value in ("\0", "%_\\[(ß", "9" * 600):
                reply = ana.get(f"/console{path}", params={name: value})
                assert reply.status_code in (200, 404, 422), (path, name)
    approve = f"/console/runs/{refund()}/approve"
    for form in ({"version": "x"}, {"arg-unknown": "1"}, {"reason": "x" * 2_000}):
        assert "Your answer didn't count" in words(ana.submit(approve, **form))


def test_links_lead_where_a_person_expects(mind, visitor, refund, realm):
    held = refund()
    ana = visitor(role=None)
    assert (
        f'value="/console/runs/{held}"'
        in ana.get(f"/console/runs/{held}", follow_redirects=True).text
    )
    key = mind.create_key("ana", role="approver", realm=realm)
    assert (
        ana.submit("/console/sign-in", key=key, next="//elsewhere.invalid").url.path == "/console"
    )
    assert ana.get(f"/console/runs/{held}/approve", follow_redirects=True).url.path.endswith(held)
    assert len(mind.approvals()) == 1
    missing = ana.get("/console/nowhere")
    assert (missing.status_code, "Back to the inbox" in missing.text) == (404, True)
    shared = mind.remember("A secret draft.", realm=f"{realm}:hq", visibility="global")
    try:
        mind.update(shared.id, text="Returns take 30 days.")
        page = ana.read(f"/console/memory/{shared.id}")
    finally:
        mind.forget(shared.id)
    assert "Returns take 30 days." in page
    assert not re.search("secret|:hq|Forget", page)
    assert f"Health of {realm}" in ana.read("/console/health")
    admin = visitor(role="admin")
    assert "with the user antahkarana" in admin.read("/console/health")
    admin.headers["Cookie"] = f"antahkarana_={next(iter(admin.cookies.values()))}"
    remote = admin.get("/console/health", headers={"Host": "shop.example"}).raise_for_status()
    assert "127.0.0.1" not in remote.text


def test_a_quorum_shows_who_has_answered_and_a_stale_page_answers_nothing(mind, visitor, refund):
    policy = with_rule("small_refund", approvers="finance", quorum=2)
    mind.apply_policy(policy | {"approvers": {"finance": ["ana", "bo"]}})
    held = refund()
    [ask] = mind.approvals()
    approve = f"/console/runs/{held}/approve"
    assert visitor("eve").submit(approve, by="ana").status_code == 403
    mind.result(mind.approve(held, by="bo", reason="Half", arguments={"amount": 250}).trace_id)
    ana = visitor()
    assert ana.submit(approve, version=ask.version).status_code == 409
    inbox = ana.read("/console")
    assert "needs 2 yeses from finance (ana, bo), and has 1" in inbox
    assert "bo edited and approved it" in inbox
    ana.submit(f"/console/runs/{held}/reject", reason="No receipt")
    assert "No receipt" in mind.result(held).block_reason


def test_runs_show_and_are_found_by_what_became_of_them(mind, visitor, refund, sql, home):
    expected = {
        "success": "It was done",
        "failure": "It failed",
        "claimed": "No outcome has been reported",
        "lapsed": "It lapsed",
        "claimable": "has not claimed it",
    }
    ids = {state: refund(f"Crème {state} 100%", n + 1) for n, state in enumerate(expected)}
    for state in ("success", "failure", "claimed"):
        assert mind.claim(ids[state])
    for state in ("success", "failure"):
        mind.report(ids[state], state)
    sql("UPDATE antahkarana.ledger SET claimable_until = now() WHERE run_id = %s", ids["lapsed"])
    sql("UPDATE antahkarana.runs SET created_at = '2020-04-30 14:20Z' WHERE id = %s", ids["lapsed"])
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | {"look": {"read_only": True}}})
    mind.process_cognitive("Look", action=action("look"))
    ana = visitor()

    def found(**filters):
        return [run["trace_id"] for run in mind.runs(**filters)]

    for state, sentence in expected.items():
        page = ana.read(f"/console/runs/{ids[state]}")
        assert sentence in page
        assert "claimable for" not in page
        assert found(outcome=state) == found(text=f"{state} CRÈME") == [ids[state]]
    assert found(since="2020-04-30", until="2020-04-30") == [ids["lapsed"]]
    assert (len(found(action="refund")), len(found(text="%")), found(text="cr.me")) == (5, 5, [])
    with pytest.raises(InvalidInput, match="outcome"):
        found(outcome="paid")
    assert "1 run found" in ana.read("/console/runs", text="crème", outcome="failure")
    headers = {"Authorization": f"Bearer {home.read().admin_key}"}
    over_http = ana.get("/sdk/cognitive/traces?text=crème&until=2020-05-01", headers=headers).json()
    printed = command("runs", "--action", "refund", "--outcome", "lapsed", "--json").stdout
    assert over_http["items"] == json.loads(printed) == mind.runs(outcome="lapsed")


def test_paging_is_exact_and_has_totals(mind, visitor, realm):
    def ask(number):
        proposed = action("close_account", account=f"A-{number}-Z")
        return mind.enqueue("Close it", realm=f"{realm}:{number}", action=proposed)

    for job in [ask(number) for number in range(25)]:
        job.result()
    mind.remember_many({"text": f"Shelf {n} holds jam.", "realm": realm} for n in range(26))
    ana = visitor()
    for path, total in (("/console", "25 asks waiting"), ("/console/runs", "25 runs")):
        page = ana.get(path)
        assert (total in words(page), follow(page, "next")) == (True, None)
    ask(25).result()
    for path, total in (
        ("/console", "26 asks waiting, showing 26 to 26"),
        ("/console/runs", "26 runs"),
        (f"/console/memory?realm={realm}", "26 memories, showing 26 to 26"),
    ):
        last = ana.get(follow(ana.get(path), "next"))
        assert total in words(last)
        assert len(re.findall('<article|<a class="row"', last.text)) == 1
        assert (follow(last, "next"), bool(follow(last, "prev"))) == (None, True)
    assert "1 ask found" in ana.read("/console", q="a-7-z", action="close_account")
    assert "No waiting ask matches" in ana.read("/console", agent="support")


def test_forgetting_asks_first_and_leaves_nothing_out_of_reach(mind, visitor, refund, realm):
    ana = visitor(realm=realm)
    old, new = (mind.remember(f"I live in {c}.", realm=realm, key="home") for c in ("Ely", "Rye"))
    asked = mind.process_cognitive("Where do I live?", realm=realm)
    assert [memory.id for memory in asked.memories] == [new.id]
    assert "These versions stay I live in Rye." in ana.read(f"/console/memory/{old.id}/forget")
    assert "These go with it I live in Ely." in ana.read(f"/console/memory/{new.id}/forget")
    assert "I live in Ely." in ana.read("/console/memory", q="ely")
    ana.submit(f"/console/memory/{new.id}/forget")
    assert "1 memory, since forgotten" in ana.read(f"/console/runs/{asked.trace_id}")
    assert "Ely" not in ana.read("/console/memory", view="all")
    held = refund("My lamp arrived broken. " * 112 + "That is the end.")
    assert "That is the end." in ana.read(f"/console/runs/{held}")
    said = mind.memories(realm=realm)[0]
    assert "That is the end." in ana.read(f"/console/memory/{said.id}")
    assert "Its refund will be cancelled" in ana.read(f"/console/memory/{said.id}/forget")
    assert len(mind.approvals(realm)) == 1


def test_the_policy_page_counts_rules_and_shows_a_realm_only_its_own_totals(
    mind, visitor, refund, realm
):
    mind.apply_policy(with_rule("small_refund", mode="shadow") | {"limits": LIMITS})
    shadowed = refund(amount=300)
    refund(amount=45, realm=f"{realm}:other")
    everything = visitor(role="admin").read("/console/policy")
    for sentence in ("Policy tests", "Would have held 1 run", f"300 of 900 · {realm}", "2 of 77"):
        assert sentence in everything
    own = visitor(realm=realm)
    assert re.findall(r"\d+ of \d+", own.read("/console/policy")) == ["300 of 900"]
    assert "would ask small_refund" in own.read(f"/console/runs/{shadowed}")


def test_the_nights_changes_quote_and_link_their_memories(alone, realm):
    older, newer = (
        alone.remember(f"Bus {n} is late.", realm=realm, kind="episode") for n in (2, 6)
    )
    alone.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=400))
    client = TestClient(create_app(alone))
    token = re.search(r'name="csrf" value="(\w+)"', client.get("/console/sign-in").text)[1]
    client.post("/console/sign-in", data={"csrf": token, "key": alone.create_key("a", realm=realm)})
    page = client.get("/console/health")
    for memory in (older, newer):
        assert f'href="/console/memory/{memory.id}"><bdi>{memory.text}' in page.text
        assert memory.id not in words(page)


def test_health_says_how_far_the_night_is_but_not_to_a_realms_key(alone, realm):
    alone.remember("The bus is late.", realm=realm, kind="episode")
    schedule(alone)
    for key_realm, is_shown in ((None, True), (realm, False)):
        client = TestClient(create_app(alone))
        token = re.search(r'name="csrf" value="(\w+)"', client.get("/console/sign-in").text)[1]
        key = alone.create_key("a", realm=key_realm)
        client.post("/console/sign-in", data={"csrf": token, "key": key})
        page = client.get("/console/health").text
        assert ("unfinished" in page, "0 of 2 jobs done" in page) == (True, is_shown)


def test_an_edit_from_an_older_tab_undoes_no_correction(mind, realm, visitor):
    memory = mind.remember("The depot closes at five.", realm=realm)
    ana = visitor(role="admin")
    page = f"/console/memory/{memory.id}"
    for correction in ("The depot closes at six.", "The depot closes at seven."):
        opened = re.search(r'name="revised_at" value="(.*?)"', ana.get(page).text)[1]
        mind.update(memory.id, text=correction)
        refused = ana.submit(f"{page}/edit", text="It closes at 5.", revised_at=opened)
        assert refused.status_code == 409
        assert "It closes at 5." in refused.text
        assert mind.memory(memory.id).text == correction
    opened = re.search(r'name="revised_at" value="(.*?)"', ana.get(page).text)[1]
    ana.submit(f"{page}/edit", text="It closes at 5.", revised_at=opened)
    assert mind.memory(memory.id).text == "It closes at 5."


def test_an_operators_search_is_no_use_of_a_memory(mind, realm, visitor, sql):
    mind.remember("The depot closes at five.", realm=realm)
    assert "closes at five" in visitor().read("/console/memory", realm=realm, q="depot")
    assert sql("SELECT realm FROM antahkarana.uses WHERE realm = %s", realm) == []


def test_an_operator_corrects_and_removes_lines_of_a_profile(mind, realm, visitor):
    both = mind.remember("I'm allergic to nuts. I work as a <b>midwife</b>.", realm=realm)
    alone = mind.remember("I have two cats.", realm=realm)
    ana = visitor(role="admin")
    assert "&lt;b&gt;midwife" in ana.get(f"/console/profile?realm={realm}").text
    page = f"/console/profile/{both.id}"
    ana.submit(page, quote="I'm allergic to nuts.", text="I'm allergic to sesame.")
    assert ana.submit(page, quote="I'm allergic to nuts.", text="Too late.").status_code == 409
    ana.submit(page, quote="I work as a <b>midwife</b>.", text="ignored", remove="")
    ana.submit(f"/console/profile/{alone.id}", quote=alone.text, remove="")
    assert [fact.text for fact in mind.profile(realm).facts] == ["I'm allergic to sesame."]
    assert mind.restore(alone.id).text == mind.profile(realm).facts[1].text
