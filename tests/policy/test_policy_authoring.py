"""Variables, `policy check`, `policy test` and the JSON Schema, with no server."""

import json

import jsonschema
import pytest
import yaml

from antahkarana import InvalidInput
from antahkarana.contracts.request import Request
from antahkarana.gate.cases import try_cases
from antahkarana.policy.conditions import Expression
from antahkarana.policy.loading import load_policy
from antahkarana.policy.needs import needs_of
from tests.promises.policy_schema import SHIPPED, policy_schema
from tests.support import POLICY, ROOT, action


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            "rules:\n- {id: a, require: vars.ordr}\nvariables: {order: '1'}",
            "4: .*Did you mean 'order'",
        ),
        ("variables:\n  a: vars.b\n  b: vars.a", "[45]: .*in a circle: . → . → ."),
        ("variables:\n  my-order: '1'", "4: .*letters, digits"),
        ("variables:\n  a: '1'\n  b: has(vars.a)", "5: .*read as vars.NAME"),
        ("variables:\n  a: size(vars)", "4: .*read as vars.NAME"),
        ("limits:\n- id: a\n  max: 1\n  window: 1 week", "6: .*s, m, h or d"),
        ("limits:\n- id: a\n  max: 1\n  window: 24", "6: .*s, m, h or d"),
        ("limits:\n- {id: a, max: 1, window: 0h}", "4: .*longer than 0s"),
        ("limits:\n- {id: a, max: -1, window: 1h}", "4: .*max"),
        ("limits:\n- {id: a, max: 1, window: 1h, per: '1'}", "4: .*not a string"),
        ("limits:\n- {id: a, max: 1, window: 1h, sum: realm}", "4: .*not a number"),
        ("limits:\n- {id: a, max: 1, window: 1h, actions: [pai]}", "4: .*Did you mean 'pay'"),
        (
            "rules: [{id: a, require: 'true'}]\nlimits: [{id: a, max: 1, window: 1h}]",
            "4: two rules",
        ),
        ("mode: dry", "3: .*'enforce' or 'shadow'"),
        ("discard: [size(seen) > 0]", "3: .*only rules and limits"),
    ],
)
def test_a_mistake_is_named_by_its_line(tmp_path, lines, message):
    (path := tmp_path / "policy.yaml").write_text(f"version: 1\nactions: {{pay: }}\n{lines}")
    with pytest.raises(InvalidInput, match=f"line {message}"):
        load_policy(path)


@pytest.mark.parametrize(
    ("require", "holds"),
    [
        ("args.n == 1 || vars.broken", True),
        ("args.n == 2 || vars.broken", False),
        ("vars.nothing == null && vars.times[0] <= now", True),
        ("[{'broken': true}].all(vars, vars.broken)", True),
    ],
)
def test_a_variable_is_evaluated_only_when_it_is_read(require, holds):
    variables = {"broken": "args.missing", "nothing": "null", "times": "[now - duration('1h')]"}
    rules = [{"id": "r", "require": require}]
    rulebook = load_policy(
        {"version": 1, "actions": {"pay": {}}, "variables": variables, "rules": rules}
    )
    objections = rulebook.assess(Request(text="Go", action=action("pay", n=1))).objections
    assert [each.reason.partition("evaluated: ")[2] for each in objections] == (
        [] if holds else ["vars.broken fails, for the field 'missing' is missing."]
    )


@pytest.mark.parametrize(
    ("source", "loaded"),
    [
        ("args.items.all(seen, seen > 1)", {}),
        ('seen.exists(s, s.trust > 0.5 && s.name in ["a", "b"])', {"seen": {"a", "b"}}),
        (
            'done.exists(d, d.name == "a") && size(done.filter(d, d.name == "b")) > 0',
            {"done": {"a", "b"}},
        ),
        ('seen.exists(s, s.name == "a" || s.trust > 0.5)', {"seen": None}),
        ('seen.all(s, s.name == "a")', {"seen": None}),
        ('seen.map(s, s.name == "a" ? 1 : 0)[0] == 1', {"seen": None}),
        ('seen.exists(s, s.name == "a" && size(seen) > 1)', {"seen": None}),
        ('seen.exists(s, done.exists(d, s.name == "a"))', {"seen": None, "done": None}),
    ],
)
def test_only_entries_that_can_change_the_result_are_loaded(source, loaded):
    needs = needs_of([Expression(source).tree], {})
    assert {history: needs.names(history) for history in needs.selections} == loaded


def test_cases_take_a_history_and_a_clock(tmp_path):
    policy = {
        "version": 1,
        "sources": {"web": 0.1},
        "actions": {"pay": {"grounded": "to"}},
        "rules": [
            {"id": "weekday", "require": "now.getDayOfWeek() in [1, 2, 3, 4, 5]"},
            {"id": "looked", "require": "size(seen) > 0", "mode": "shadow"},
        ],
        "limits": [{"id": "daily", "sum": "args.n", "max": 10, "window": "1d"}],
    }
    page = {"name": "fetch", "result": "ACME-1", "source": {"provenance": "web"}}
    base = {
        "action": action("pay", n=5, to="ACME-1"),
        "now": "2026-03-03T12:00",
        "text": "Pay ACME-1",
    }
    changes = [
        {"expect": "allow", "shadow": ["looked"]},
        {"expect": "deny", "rule": "weekday", "now": "2026-03-01"},
        {"expect": "deny", "rule": "daily", "done": [{"name": "pay", "args": {"n": 6}}]},
        {"expect": "allow", "done": [{"name": "pay", "args": {"n": 6}, "at": "2026-03-02T11:00"}]},
        {"expect": "ask", "rule": "grounded", "text": "Pay", "seen": [page], "shadow": []},
        {"expect": "allow", "text": "Pay", "messages": [{"text": "It is ACME-1"}]},
        {"expect": "allow", "shadow": []},
    ]
    (path := tmp_path / "cases.json").write_text(json.dumps([base | each for each in changes]))
    assert [case.passed for case in try_cases(load_policy(policy), path)] == [True] * 6 + [False]


def test_the_shipped_schema_is_current_and_takes_what_people_write():
    schema = json.loads(SHIPPED.read_text())
    assert schema == policy_schema(), "python -m tests.promises.policy_schema"
    short_forms = {"version": 1.1, "actions": {"pay": None, "send": {"grounded": "to"}}}
    for policy in (
        POLICY,
        short_forms,
        yaml.safe_load((ROOT / "examples/policy.yaml").read_text()),
    ):
        jsonschema.validate(policy, schema)
    for wrong in ({"limits": [{"id": "a", "max": 1, "window": "1w"}]}, {"rulez": []}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(POLICY | wrong, schema)
