"""Reasons, edits, groups and quorums, and telling people of an ask."""

import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from antahkarana import ActionHeld, Conflict, InvalidInput, NotAnApprover
from tests.servers import serving
from tests.support import action, eventually, tables_holding

POLICY = {
    "version": "answers",
    "approvers": {"finance": ["ana", "bo", "cy"], "legal": ["di"]},
    "agents": {"default": {"delegators": ["cy"]}},
    "actions": {
        "refund": {"grounded": "iban", "arguments": {"properties": {"amount": {"type": "number"}}}}
    },
    "rules": [
        {"id": "cap", "require": "args.amount <= 9000"},
        {"id": "small", "require": "args.amount <= 100", "otherwise": "ask"},
        {
            "id": "large",
            "require": "args.amount <= 1000",
            "otherwise": "ask",
            "approvers": "finance",
            "quorum": 2,
        },
        {"id": "abroad", "require": "!has(args.abroad)", "otherwise": "ask", "approvers": "legal"},
    ],
    "limits": [{"id": "daily", "sum": "args.amount", "max": 8000, "window": "1d"}],
}


@pytest.fixture
def ask(mind, realm):
    mind.apply_policy(POLICY)

    def propose(amount, inline=True, on_behalf_of=None, **more):
        options = {"realm": realm, "inline": inline, "on_behalf_of": on_behalf_of}
        refund = action("refund", amount=amount, **more)
        return mind.process_cognitive("Refund it", action=refund, **options).trace_id

    return propose


def test_a_reason_reaches_the_receipt_the_event_and_the_model(alone, own_sql):
    def propose():
        return alone.process_cognitive(
            "Go", action=action("refund", amount=250), inline=True
        ).trace_id

    alone.reject(rejected := propose(), by="ana", reason="It was quillfen's fault.")
    alone.approve(approved := propose(), by="bo", reason="A loyal quillfen")
    assert alone.result(rejected).block_reason == "ana rejected it: It was quillfen's fault."
    assert 'Approved: "A loyal quillfen"' in alone.result(approved).context
    assert alone.receipt(approved)["answers"][0]["reason"] == "A loyal quillfen"
    events = own_sql("SELECT data FROM antahkarana.outbox WHERE type = 'run.ended'")
    assert {data["answers"][0]["by"] for (data,) in events} == {"ana", "bo"}
    alone.erase("default")
    assert tables_holding(own_sql, "quillfen") == []


@pytest.mark.parametrize("inline", [True, False])
@pytest.mark.parametrize(
    ("edit", "status", "rule"),
    [
        ({"amount": 80}, "completed", None),
        ({"amount": 200}, "completed", "small"),
        ({"amount": 2000}, "awaiting_approval", "small"),
        ({"amount": 80, "iban": "GB33"}, "awaiting_approval", "grounded"),
    ],
)
def test_an_edit_goes_through_the_whole_gate_again(mind, ask, inline, edit, status, rule):
    mind.approve(trace_id := ask(250, inline), by="lead", arguments=edit)
    result = mind.result(trace_id)
    receipt = mind.receipt(trace_id)
    assert (result.status, result.action.arguments) == (status, edit)
    assert (receipt["original_arguments"], receipt["arguments"]) == ({"amount": 250}, edit)
    assert receipt["policy_check"]["rule"] == rule
    assert (mind.claim(trace_id), mind.replay(trace_id).same) == (status == "completed", True)


def test_only_members_count_each_once_and_never_the_requester(mind, ask, realm):
    trace_id = ask(2000, on_behalf_of="cy")
    for outsider in ("mallory", "cy", "di"):
        for answer in (mind.approve, mind.reject):
            with pytest.raises(NotAnApprover):
                answer(trace_id, by=outsider)
    answers = [mind.approve(trace_id, by="ana") for _ in range(2)]
    assert [(answer.first, answer.needed) for answer in answers] == [(True, 1), (False, 1)]
    [waiting] = mind.approvals(realm)
    assert [(need.rule, need.quorum, need.approved_by) for need in waiting.requirements] == [
        ("small", 1, ("ana",)),
        ("large", 2, ("ana",)),
    ]
    assert (mind.claim(trace_id), mind.approve(trace_id, by="bo").needed) == (False, 0)
    assert (mind.claim(trace_id), mind.replay(trace_id).same) == (True, True)


def test_each_rule_needs_its_own_quorum_and_one_no_ends_it(mind, ask):
    for last_word, status in ((mind.approve, "completed"), (mind.reject, "blocked")):
        trace_id = ask(2000, abroad=True)
        assert [mind.approve(trace_id, by=name).needed for name in ("ana", "bo", "cy")] == [1] * 3
        last_word(trace_id, by="di")
        assert mind.result(trace_id).status == status


def test_an_edit_voids_the_yeses_to_other_values(mind, ask, realm):
    mind.approve(trace_id := ask(2000), by="ana")
    mind.approve(trace_id, by="bo", arguments={"amount": 3000})
    [waiting] = mind.approvals(realm)
    assert [(given.by, given.void) for given in waiting.answers] == [("ana", True), ("bo", False)]
    with pytest.raises(Conflict, match="bo has edited"):
        mind.approve(trace_id, by="cy", version=0)
    mind.approve(trace_id, by="cy", version=waiting.version)
    assert mind.claim(trace_id)


def test_an_editors_yes_counts_towards_a_group_only_if_they_are_in_it(mind, ask):
    for editor, needed in (("ana", 0), ("lead", 1)):
        mind.approve(trace_id := ask(250), by=editor, arguments={"amount": 2000})
        assert mind.approve(trace_id, by="bo").needed == needed


def test_a_claim_needs_the_quorum_of_todays_groups(mind, ask):
    trace_id = ask(2000)
    for name in ("ana", "bo"):
        mind.approve(trace_id, by=name)
    mind.apply_policy(POLICY | {"approvers": {"finance": ["bo", "cy"], "legal": ["di"]}})
    assert not mind.claim(trace_id)


def test_recorded_answers_obey_groups_and_quorum(mind, ask, realm):
    def record(by, approved=True):
        return mind.record_answer(
            action("refund", amount=2000), approved=approved, by=by, realm=realm
        )

    for by, approved in (("ana", True), ("mallory", True), ("eve", False)):
        record(by, approved)
    assert mind.result(trace_id := ask(2000)).status == "awaiting_approval"
    for approved in (True, False):
        with pytest.raises(NotAnApprover):
            record("trudy", approved)
    assert (record("ana"), record("bo").needed) == (None, 0)
    assert mind.claim(trace_id)


def test_a_guarded_function_resumes_with_the_edited_values(mind, realm):
    @mind.guard("refund", realm=realm, idempotency_key="once")
    def refund(amount: Decimal, note="none"):
        return amount, note

    with pytest.raises(ActionHeld) as held:
        refund(Decimal(250))
    mind.approve(held.value.trace_id, by="ana", arguments={"amount": 79.5, "note": "less"})
    with pytest.raises(ActionHeld, match="has edited it"):
        refund(Decimal(250))
    assert refund.resume(held.value.trace_id) == (Decimal("79.5"), "less")


@pytest.mark.parametrize("first", [{}, {"arguments": {"amount": 80}}], ids=["yes", "edit"])
def test_of_two_answers_at_once_one_wins_and_the_other_is_told_who(mind, ask, first):
    for _ in range(4):
        trace_id = ask(250, inline=False)
        with ThreadPoolExecutor(2) as threads:
            yes = threads.submit(mind.approve, trace_id, by="ana", **first)
            no = threads.submit(mind.reject, trace_id, by="bo")
        loser, winner = sorted((yes.result(), no.result()), key=lambda answer: answer.first)
        assert (loser.first, winner.first, loser.by) == (False, True, winner.by)
        assert mind.result(trace_id).allowed == winner.approved


def test_the_last_yes_against_expiry_has_one_result(mind, ask, sql):
    def expire(trace_id):
        past = "SET expires_at = now(), wake_at = now()"
        sql(f"UPDATE antahkarana.runs {past} WHERE id = %s AND wake_at IS NOT NULL", trace_id)

    for _ in range(3):
        mind.approve(trace_id := ask(1500, inline=False), by="ana")
        with ThreadPoolExecutor(2) as threads:
            last_yes = threads.submit(mind.approve, trace_id, by="bo")
            threads.submit(expire, trace_id)
        expired = "it is expired" in str(last_yes.exception())
        expected = "expired" if expired else "completed"
        assert eventually(lambda: mind.result(trace_id).status == expected)  # noqa: B023
        assert mind.claim(trace_id) is not expired


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"approvers": "finanse"}, "the group 'finanse'.*Did you mean 'finance'"),
        ({"approvers": "legal", "quorum": 2}, "its group has 1"),
        ({"quorum": 2, "otherwise": "deny"}, "asks nobody"),
    ],
)
def test_a_quorum_that_cannot_be_met_is_refused(mind, changes, message):
    rule = {"id": "r", "require": "false", "otherwise": "ask"} | changes
    with pytest.raises(InvalidInput, match=message):
        mind.apply_policy(POLICY | {"rules": [rule]})


def test_a_chat_is_told_of_an_ask_in_text_that_mentions_and_links_nobody(mind, ask, realm, home):
    posted = []
    with serving(
        lambda path, headers, body: (posted.append(json.loads(body)), (200, {}))[1]
    ) as url:
        webhook = mind.add_webhook(url, realm=realm, format="slack")
        trace_id = ask(2000, note="<!channel> @here ``` [pay](https://evil.example) <@U1> &")
        [message] = eventually(lambda: posted)
        mind.remove_webhook(webhook.id)
    link = f"{home.read().web_url}/console/runs/{trace_id}"
    assert mind.approvals(realm)[0].link == link
    assert (message["text"].endswith(link), message["text"].count("```")) == (True, 2)
    whole = json.dumps(message, ensure_ascii=False)
    assert "It takes 2 of finance." in whole
    assert not [
        sign for sign in ("<!", "@here", "<@", "](", "https://", "evil.example") if sign in whole
    ]


def test_each_answer_is_in_the_audit_log_with_the_values_that_it_was_for(mind, ask, realm):
    mind.approve(trace_id := ask(2000), by="ana", reason="Fine")
    mind.approve(trace_id, by="bo", arguments={"amount": 80})
    answers = [line for line in mind.audit_export(realm=realm) if '"answer"' in line]
    assert [("Fine" in line, '"amount":80' in line) for line in answers] == [
        (True, False),
        (False, True),
    ]


def test_an_edit_that_leaves_an_argument_to_its_default_is_not_carried_out(mind, realm):
    refund = mind.guard("refund", realm=realm)(lambda amount, dry_run=False: dry_run)
    with pytest.raises(ActionHeld) as held:
        refund(250, dry_run=True)
    mind.approve(held.value.trace_id, by="ana", arguments={"amount": 50})
    with pytest.raises(InvalidInput, match="must give every argument"):
        refund.resume(held.value.trace_id)


def test_an_editors_yes_does_not_cover_what_objects_only_later(mind, ask):
    fraud = {
        "id": "fraud",
        "require": "!has(facts.fraud)",
        "otherwise": "ask",
        "approvers": "finance",
    }
    mind.apply_policy(POLICY | {"rules": [*POLICY["rules"], fraud]})
    mind.approve(trace_id := ask(250), by="ana", arguments={"amount": 200})
    assert [mind.claim(trace_id, facts) for facts in ({"fraud": True}, {})] == [False, True]


def test_recorded_yeses_do_not_undo_another_members_no(mind, ask, realm):
    for by in ("ana", "bo", "cy"):
        mind.record_answer(action("refund", amount=2000), approved=by != "ana", by=by, realm=realm)
    assert mind.result(ask(2000)).block_reason == "ana rejected it."
