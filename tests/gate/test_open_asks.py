"""An ask waits until it gets an answer that can count, or the app withdraws it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from antahkarana import AntahkaranaError, Conflict
from antahkarana.runs.service import RunService
from tests.callers import words
from tests.support import action, command, eventually, tables_holding

API = "/sdk/cognitive"
POLICY = {
    "version": "asks",
    "approvers": {"finance": ["ana", "bo"]},
    "actions": {"refund": {"arguments": {"properties": {"amount": {"type": "number"}}}}},
    "rules": [
        {"id": "cap", "require": "args.amount <= 3000"},
        {"id": "small", "require": "args.amount <= 100", "otherwise": "ask"},
        {
            "id": "large",
            "require": "args.amount <= 1000",
            "otherwise": "ask",
            "approvers": "finance",
            "quorum": 2,
        },
        {"id": "once", "require": "!done.exists(d, d.args.order == args.order)"},
    ],
    "limits": [{"id": "daily", "sum": "args.amount", "max": 2500, "window": "1d"}],
}


@pytest.fixture
def ask(mind, realm):
    mind.apply_policy(POLICY)

    def propose(amount, order=7, inline=True, realm=realm, **options):
        refund = action("refund", amount=amount, order=order)
        options |= {"realm": realm, "inline": inline, "action": refund}
        return mind.process_cognitive("Refund my lamp", **options).trace_id

    return propose


@pytest.mark.parametrize("inline", [True, False])
@pytest.mark.parametrize(("slip", "rule"), [(4000, "cap"), ("400", "arguments"), (2600, "daily")])
def test_an_edit_that_the_policy_denies_is_refused_and_changes_nothing(
    mind, ask, realm, inline, slip, rule
):
    mind.approve(trace_id := ask(2000, inline=inline), by="ana")
    before = mind.approvals(realm)
    with pytest.raises(AntahkaranaError, match=rule) as refused:
        mind.approve(trace_id, by="bo", arguments={"amount": slip, "order": 7})
    assert (refused.value.rule, mind.approvals(realm)) == (rule, before)
    assert "Edited" not in mind.result(trace_id).context
    assert mind.approve(trace_id, by="bo").needed == 0  # and ana's yes still counts
    assert (mind.result(trace_id).action.arguments["amount"], mind.claim(trace_id)) == (2000, True)


@pytest.mark.parametrize("rule", ["halt", "daily", "once"])
def test_a_yes_is_refused_while_something_stands_in_its_way(mind, ask, visitor, realm, rule):
    trace_id = ask(1000)
    if rule == "halt":
        halt = mind.halt(action="refund")
    else:
        other = ask(2000, order=8) if rule == "daily" else ask(50)
        for name in ("ana", "bo") if rule == "daily" else ():
            mind.approve(other, by=name)
        assert mind.claim(other)
    [waiting] = mind.approvals(realm)
    [obstacle] = waiting.obstacles
    console = visitor(realm=realm)
    assert all(obstacle in console.read(page) for page in ("/console", waiting.link))
    with pytest.raises(AntahkaranaError, match=rule):
        mind.approve(trace_id, by="ana")
    with pytest.raises(AntahkaranaError, match=rule):
        mind.record_answer(waiting.action, approved=True, by="ana", realm=realm)
    page = console.submit(f"/console/runs/{trace_id}/approve")
    assert (page.status_code, "was recorded" in words(page)) == (409, False)
    mind.lift_halt(halt.id) if rule == "halt" else mind.report(other, "failure")
    assert mind.approvals(realm)[0].obstacles == ()
    mind.approve(trace_id, by="ana")
    assert mind.claim(trace_id)


def test_a_no_counts_during_a_halt(mind, ask):
    trace_id = ask(400)
    mind.halt()
    mind.reject(trace_id, by="ana")
    assert mind.result(trace_id).blocked


def test_of_yeses_that_race_for_the_last_room_the_late_ones_are_refused(mind, ask, realm):
    ids = [ask(1000, order, inline=False) for order in range(4)]
    with ThreadPoolExecutor(4) as threads:
        answers = [threads.submit(mind.approve, trace_id, by="ana") for trace_id in ids]
    assert sum(answer.exception() is None for answer in answers) == 2
    statuses = sorted(mind.result(trace_id).status for trace_id in ids)
    assert statuses == ["awaiting_approval"] * 2 + ["completed"] * 2


@pytest.mark.parametrize(
    ("edit", "status"), [(None, "completed"), ({"amount": 300, "order": 7}, "awaiting_approval")]
)
def test_a_halt_just_after_a_yes_only_delays_the_run(mind, ask, monkeypatch, edit, status):
    trace_id = ask(400)
    resume = RunService.resume_runs
    monkeypatch.setattr(RunService, "resume_runs", lambda *given: (mind.halt(), resume(*given)))
    mind.approve(trace_id, by="ana", reason="Fine", arguments=edit)
    held = mind.result(trace_id)
    assert (held.status, "has since stopped" in held.context) == ("deferred", True)
    mind.lift_halt(mind.halts()[0].id)
    assert eventually(lambda: mind.result(trace_id).status == status)
    monkeypatch.undo()
    mind.approve(trace_id, by="ana")
    assert (mind.result(trace_id).allowed, mind.claim(trace_id)) == (True, True)


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_http_refuses_an_answer_in_somebody_elses_name(mind, ask, http, realm, verdict):
    reply = http("approver").post(f"{API}/traces/{ask(400)}/{verdict}", json={"by": "ana"})
    assert (reply.status_code, "own key" in reply.text) == (422, True)
    assert len(mind.approvals(realm)) == 1


@pytest.mark.parametrize(
    "note", ["This customer is a suspected refund fraudster.", "A refund for the lamp is due."]
)
def test_no_memory_makes_a_recommendation(mind, ask, visitor, realm, note):
    ask(400, source={"evidence_ids": [mind.remember(note, realm=realm).id]})
    page = visitor(realm=realm).get("/console").text
    assert mind.approvals(realm)[0].recommended is None
    assert ("Recommended" in page, "approve primary" in page) == (False, False)


@pytest.mark.parametrize(
    ("earlier", "recommended"),
    [
        ("approve approve approve", "approve"),
        ("approve reject reject reject", "reject"),
        ("approve approve", None),
        ("approve reject approve", None),
        ("approve edit approve", None),
    ],
)
def test_a_recommendation_rests_on_earlier_answers_and_says_so(
    mind, ask, visitor, realm, earlier, recommended
):
    for order, verdict in enumerate(earlier.split()):
        edit = {"arguments": {"amount": 150, "order": order}} if verdict == "edit" else {}
        answer = mind.reject if verdict == "reject" else mind.approve
        answer(ask(200, order), by="ana", **edit)
    ask(200)
    ask(200, realm=f"{realm}:other")
    assert [each.recommended for each in mind.approvals()] == [recommended, None]
    assert ("the last 3 asks" in visitor(realm=realm).read("/console")) is bool(recommended)


@pytest.mark.parametrize("inline", [True, False])
def test_a_withdrawn_ask_leaves_the_inbox_and_is_never_claimed(mind, ask, realm, inline):
    first, second = ask(900, inline=inline), ask(190, inline=inline)
    entries = [mind.withdraw(first, reason=reason) for reason in ("Make it 190", "Again")]
    assert entries[0] == entries[1]
    assert [waiting.trace_id for waiting in mind.approvals(realm)] == [second]
    with pytest.raises(Conflict, match="withdrawn: Make it 190"):
        mind.approve(first, by="ana")
    assert (mind.result(first).status, mind.claim(first)) == ("discarded", False)


def test_withdrawing_an_allowed_action_frees_its_room_unless_it_was_claimed(mind, ask, realm):
    first, second, third = (ask(1000, order) for order in range(3))
    for trace_id in (first, second):
        mind.approve(trace_id, by="ana")
    assert mind.claim(first)
    with pytest.raises(Conflict, match="has been claimed"):
        mind.withdraw(first)
    assert mind.withdraw(second, reason="Not needed").refusal == "It was withdrawn: Not needed"
    mind.approve(third, by="ana")
    assert (mind.claim(second), mind.claim(third)) == (False, True)
    assert sum('"withdrawal"' in line for line in mind.audit_export(realm=realm)) == 1


def test_a_withdrawal_that_races_a_yes_and_a_claim_has_one_winner(mind, ask):
    def approve_and_claim(trace_id):
        mind.approve(trace_id, by="ana")
        mind.result(trace_id)
        return mind.claim(trace_id)

    for order in range(6):
        trace_id = ask(200, order, inline=False)
        with ThreadPoolExecutor(2) as threads:
            claim = threads.submit(approve_and_claim, trace_id)
            withdrawal = threads.submit(mind.withdraw, trace_id)
        assert (not claim.exception() and claim.result()) is bool(withdrawal.exception())
        assert not mind.claim(trace_id)


def test_a_message_with_no_action_cannot_be_withdrawn(mind, realm):
    job = mind.enqueue("I keep bees.", realm=realm)
    with pytest.raises(Conflict, match="no action"):
        mind.withdraw(job.trace_id)
    assert mind.result(job.trace_id).status == "completed"


def test_forgetting_takes_the_reason_for_a_withdrawal(alone, propose, own_sql):
    for amount in (40, 400):
        result = propose("refund", text="My lamp broke.", amount=amount)
        alone.withdraw(result.trace_id, reason="The quillfen turned up.")
    alone.forget(alone.memories()[0].id)
    assert tables_holding(own_sql, "quillfen") == []


def test_a_key_of_the_realm_and_the_command_can_withdraw(mind, ask, http, realm):
    path = f"{API}/traces/{ask(400)}/withdraw"
    assert http("admin", f"{realm}:other").post(path).status_code == 404
    assert http("app", realm).post(path, json={"reason": "Gone"}).json()["verdict"] == "discarded"
    assert json.loads(command("withdraw", ask(500), "--json").stdout)["verdict"] == "discarded"
    assert mind.approvals(realm) == []


def test_the_command_that_the_inbox_prints_approves_no_later_edit(mind, ask, realm):
    trace_id = ask(2000)
    printed = " ".join(command("approvals", "--realm", realm).stdout.split())
    assert f"approve {trace_id} --version 0" in printed
    mind.approve(trace_id, by="ana", arguments={"amount": 2400, "order": 7})
    late = command("approve", trace_id, "--version", 0, "--by", "bo")
    assert (late.returncode, "ana has edited" in late.stderr) == (1, True)
