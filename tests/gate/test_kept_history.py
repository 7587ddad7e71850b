"""What a rule or a limit needs is kept for as long as it needs it, and only that is loaded."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from antahkarana.gate import history
from antahkarana.gate.cases import try_cases
from antahkarana.policy.loading import load_policy
from tests.support import action, let_pass, tables_holding

YEARLY = {"id": "yearly", "actions": ["pay"], "sum": "args.amount", "max": 500, "window": "365d"}
ONCE = '!done.exists(d, d.name == "pay" && d.args.order == args.order)'
VERIFIED = (
    'done.exists(d, d.name == "verify" && d.args.payee == args.payee'
    ' && d.outcome == "success" && now - d.at < duration("1h"))'
)
LOOKED_UP = 'seen.filter(s, s.name == "get" && s.args.id == args.order)[0].result.paid'


def policy(*limits, require=None):
    rules = [{"id": "rule", "actions": ["pay"], "require": require}] if require else []
    actions = {"pay": {}, "credit": {}, "verify": {}}
    return {"version": "1", "actions": actions, "limits": limits, "rules": rules}


@pytest.fixture
def night_after(alone, own_sql):
    def run(days):
        let_pass(own_sql, days)
        return alone.run_cycle("nightly").totals

    return run


@pytest.fixture
def forget_all(alone):
    return lambda: [alone.forget(memory.id) for memory in alone.memories()]


@pytest.mark.parametrize("days", [91, 4_000])
def test_a_night_for_a_future_date_deletes_no_run_and_frees_no_room(
    alone, propose, carry_out, days
):
    alone.apply_policy(policy(YEARLY | {"window": "24h"}, require="size(seen) == 1"))
    alone.observe("get", {}, "ok")
    carry_out("pay", amount=400)
    alone.record_answer(action("pay", amount=7), approved=False, by="ana")
    alone.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=days))
    assert len(alone.runs()) == 1
    assert [propose("pay", amount=n).allowed for n in (400, 7, 100)] == [False, False, True]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([YEARLY], YEARLY | {"actions": ["pay", "credit"]}),
        ([YEARLY | {"window": "1d"}], YEARLY),
        ([], YEARLY),
        ([], YEARLY | {"per": "args.payee"}),
        ([], YEARLY | {"sum": 'facts.kind == "card" ? facts.price : 0'}),
    ],
    ids=["widened", "lengthened", "absent", "per payee", "from facts"],
)
def test_a_yearly_limit_counts_actions_whose_runs_have_gone(
    alone, propose, carry_out, night_after, before, after
):
    facts = {"kind": "card", "price": 500}
    alone.apply_policy(policy(*before))
    carry_out("pay", facts, amount=500, payee="Acme Ltd")
    assert night_after(100)["runs dropped"] == 1
    alone.apply_policy(policy(after))
    assert propose("pay", facts, amount=500, payee="Acme Ltd").blocked
    night_after(266)
    assert propose("pay", facts, amount=500, payee="Acme Ltd").allowed


def test_what_failed_or_was_never_claimed_is_not_kept(alone, propose, night_after, own_sql):
    alone.apply_policy(policy())
    alone.report(propose("pay", amount=500).trace_id, "failure")
    propose("pay", amount=500)
    night_after(100)
    assert own_sql("SELECT run_id FROM antahkarana.past_actions") == []


@pytest.mark.parametrize("order", [7, "A-7"])
@pytest.mark.parametrize(
    ("span", "allowed_at_last"), [(' && now - d.at < duration("8760h"))', True), (")", False)]
)
def test_a_rule_over_done_remembers_for_as_long_as_it_looks_back(
    alone, propose, carry_out, night_after, order, span, allowed_at_last
):
    alone.apply_policy(policy(require=ONCE[:-1] + span))
    carry_out("pay", order=order)
    night_after(100)
    assert [propose("pay", order=each).allowed for each in (order, order * 2)] == [False, True]
    night_after(900)
    assert propose("pay", order=order).allowed is allowed_at_last


def test_an_observation_stays_while_a_rule_can_read_it(alone, propose, night_after, own_sql):
    recent = 'seen.exists(s, s.name == "fraud" && now - s.at < duration("4800h"))'
    alone.apply_policy(policy(require=f"!{recent}"))
    for tool in ("fraud", "weather"):
        alone.observe(tool, {}, "yes")
    night_after(100)
    assert propose("pay").blocked
    assert own_sql("SELECT name FROM antahkarana.observations") == [("fraud",)]


@pytest.mark.parametrize("limit", [YEARLY, YEARLY | {"per": "args.payee"}])
def test_a_new_limit_counts_a_forgotten_action_and_none_of_its_words_stay(
    alone, propose, carry_out, forget_all, own_sql, limit
):
    alone.apply_policy(policy())
    words = {"payee": "Quillfen Ltd", "notes": {"quillfen": ["for quillfen"]}}
    carry_out("pay", {"why": "quillfen"}, "My quillfen broke.", amount=500, **words)
    forget_all()
    assert tables_holding(own_sql, "quillfen") == []
    alone.apply_policy(policy(limit))
    assert propose("pay", amount=1, payee="QUILLFEN LTD").blocked


@pytest.mark.parametrize(("order", "another"), [(7, 8), ("quillfen-7", "quillfen-8")])
def test_forgetting_one_refund_denies_no_other_order(
    alone, propose, carry_out, forget_all, own_sql, order, another
):
    alone.apply_policy(policy(require=ONCE))
    carry_out("pay", text="My lamp broke.", order=order)
    forget_all()
    assert tables_holding(own_sql, "quillfen") == []
    assert [propose("pay", order=each).allowed for each in (order, another)] == [False, True]


def test_a_word_that_a_rule_reads_as_text_goes_with_the_rule_or_the_realm(
    alone, propose, carry_out, forget_all, night_after, own_sql
):
    alone.apply_policy(policy(require='!done.exists(d, d.args.sku.startsWith("quill"))'))
    carry_out("pay", text="My lamp broke.", sku="quillfen", note="marzipan")
    forget_all()
    assert (propose("pay").blocked, tables_holding(own_sql, "marzipan")) == (True, [])
    alone.apply_policy(policy())
    night_after(0)
    assert tables_holding(own_sql, "quillfen") == []
    alone.erase("default")
    assert own_sql("SELECT run_id FROM antahkarana.past_actions") == []


@pytest.mark.parametrize("filler", ["old", "of other payees", "large facts", "large arguments"])
def test_entries_that_a_rule_cannot_read_fill_no_bound(
    alone, propose, carry_out, own_sql, monkeypatch, filler
):
    is_large = filler.startswith("large")
    monkeypatch.setitem(history.MAX_ENTRIES, "done", 100 if is_large else 3)
    monkeypatch.setattr(history, "MAX_BYTES", 20_000)
    alone.apply_policy(policy(require=VERIFIED))
    for n in range(4):
        carry_out(
            "verify",
            {"page": "x" * 10_000} if filler == "large facts" else None,
            payee=f"Payee {n}" if filler == "of other payees" else "Acme",
            page="x" * 10_000 if filler == "large arguments" else "",
        )
    if filler == "old":
        let_pass(own_sql, 1)
        assert "bound" not in propose("pay", payee="Acme").block_reason
    carry_out("verify", payee="Acme")
    assert [propose("pay", payee=payee).allowed for payee in ("Acme", "Other")] == [True, False]


@pytest.mark.parametrize("same_order", [False, True])
def test_a_thousand_look_ups_with_no_session_lock_nobody_out(alone, propose, same_order):
    alone.apply_policy(policy(require=LOOKED_UP))
    alone.observe("get", {"id": 7}, {"paid": True})
    for n in range(history.MAX_ENTRIES["seen"]):
        alone.observe("get", {"id": 7 if same_order else 100 + n}, {"paid": True})
    allowed = propose("pay", order=7)
    assert (allowed.allowed, alone.replay(allowed.trace_id).same) == (True, True)


PAST = [
    (5, "pay", {"order": "A", "amount": 10, "to": {"bank": "north"}, "tags": ["x"]}),
    (3, "credit", {"order": "B", "amount": 20, "to": {"bank": "south"}, "tags": []}),
    (2, "pay", {"order": "B", "amount": 30, "to": {"bank": "north"}, "tags": ["A", "y"]}),
    (0, "pay", {"order": "C", "amount": 40.0, "to": {"bank": "south"}, "tags": ["z"]}),
]
RULES = [
    ONCE,
    'done.all(d, d.name != "pay" || d.args.order != args.order)',
    'done.all(d, !(d.args.order == args.order && d.args.amount > 15))',
    'done.exists_one(d, d.args.order == args.order)',
    'done.exists(d, d.args.order == args.order || d.args.amount == args.amount)',
    'done.exists(d, d.args.amount == args.amount)',
    'done.exists(d, d.args.to.bank == "north" && d.args.order == args.order)',
    'done.exists(d, d.args.to == args.to && d.args.order == args.order)',
    'done.exists(d, d.args["order"] == args.order && has(d.args.to.bank))',
    'done.exists(d, args.order in d.args.tags)',
    'done.exists(d, d.args.order != args.order && d.name == "credit")',
    'done.exists(d, d.args.order == args.order && d.at > now - duration("60h"))',
    'done.exists(d, d.args.order == args.order && now - d.at > duration("60h"))',
    'done.exists(d, d.args.order + "" == args.order && d.name in ["credit"])',
    'done.exists(a, done.exists(b, a.at < b.at && a.args.order == b.args.order'
    ' && a.args.order == args.order))',
    'args.order in done.map(d, d.args.order)',
    'done.map(d, d.name == "pay", d.args.order)[1] == args.order',
    'done.filter(d, d.name == "pay").filter(d, d.args.amount < 35)[0].args.order == args.order',
    'done.filter(d, d.args.amount < 35).filter(d, d.name == "pay")[1].args.order == args.order',
    'done[2].args.order == args.order',
    'size(done.filter(d, d.args.order == args.order)) < 2',
    '1 >= done.filter(d, d.args.order == args.order).size()',
    'size(done.filter(d, d.args.order == args.order)) + 1 == 3',
]  # fmt: skip


@pytest.mark.parametrize("gone", ["kept", "forgotten", "dropped"])
def test_loading_and_keeping_less_changes_no_verdict(
    alone, propose, carry_out, forget_all, own_sql, tmp_path, gone
):
    """The reference is `policy test`, which evaluates each rule on the whole history."""
    in_shadow = [{"id": f"r{n}", "require": rule, "mode": "shadow"} for n, rule in enumerate(RULES)]
    alone.apply_policy(policy() | {"rules": in_shadow})
    alone.apply_tuning({"retention_days": 2})
    for (age, name, arguments), next_age in zip(PAST, [3, 2, 0, 0], strict=True):
        carry_out(name, text=f"My lamp number {age} broke.", **arguments)
        let_pass(own_sql, age - next_age)
    if gone == "forgotten":
        forget_all()
    elif gone == "dropped":
        assert alone.run_cycle("nightly").totals["runs dropped"] == 3
    now = datetime.now(UTC)
    done = [{"name": n, "args": args, "at": now - timedelta(days=age)} for age, n, args in PAST]
    for rule in RULES:
        alone.apply_policy(policy(require=rule))
        verdicts = set()
        for order, amount in (("A", 40), ("B", 15), ("C", 20.0), ("D", 1)):
            arguments = {"order": order, "amount": amount, "to": {"bank": "north"}}
            case = {"action": action("pay", **arguments), "done": done, "expect": "allow"}
            (cases := tmp_path / "cases.json").write_text(json.dumps([case], default=str))
            [whole] = try_cases(load_policy(policy(require=rule)), cases)
            assert propose("pay", **arguments).allowed is whole.passed, (rule, order)
            verdicts.add(whole.passed)
        assert verdicts == {True, False}, rule
