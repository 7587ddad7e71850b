import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from antahkarana import InvalidInput
from antahkarana.contracts.request import Request
from antahkarana.gate.cases import try_cases
from antahkarana.policy.loading import load_policy
from benchmarks.limits import COSTLY, costly_policy
from tests.support import ROOT, action

EXAMPLE = (ROOT / "examples/policy.yaml").read_text()
scalars = (
    st.none() | st.booleans() | st.integers(-(10**6), 10**6) | st.floats(-1e6, 1e6) | st.text("ab5")
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=4
)


def judge(require, facts=None, **arguments):
    rule = {"id": "rule", "require": require, "otherwise": "ask"}
    rulebook = load_policy({"version": "1", "actions": {"pay": {}}, "rules": [rule]})
    request = Request(
        text="x", action={"name": "pay", "arguments": arguments, "facts": facts or {}}
    )
    return next(iter(rulebook.assess(request).objections), None)


@pytest.mark.parametrize(
    ("require", "value"),
    [
        ("args.x != 500", "500"),
        ("!(args.x == 500)", "500"),
        ('args.x != "KP"', None),
        ('args.x != "KP"', ["KP"]),
        ("args.x != true", "true"),
        ("!(args.x in [500, 600])", "500"),
        ("!(args.x in facts.blocked)", 7),
        ("!(args.x in facts.by_id)", 7),
        ("args.x.all(n, n != 7)", [1, "7"]),
        ("args.x <= 100", "40"),
        ("args.x", "yes"),
        ("args.x", 1),
        ("args.x.all(a, args.x.all(b, true))", list(range(500))),
    ],
)
def test_a_mistyped_value_denies_whatever_the_rule_would_otherwise_do(require, value):
    objection = judge(require, {"blocked": ["7"], "by_id": {"7": True}}, x=value)
    assert objection.hold == "deny"
    assert "can't be evaluated" in objection.reason


@pytest.mark.parametrize(
    ("require", "value"),
    [
        ("args.x == 40", 40.0),
        ("args.x != 40.5", 40),
        ("args.x != null", "a"),
        ("args.x == null", None),
        ("!(args.x in [1.5])", 2),
        ("!(args.x in [])", 2),
        ("args.x == [1, 2]", [1, 2]),
        ("type(args.x) == map", {}),
        ('agent == "default" && source.trust > 0.5', 0),
    ],
)
def test_sound_comparisons_still_hold(require, value):
    assert judge(require, x=value) is None


@given(values)
def test_only_a_number_within_the_limit_passes_a_numeric_rule(value):
    passes = type(value) in (int, float) and value <= 100 and value != 13
    assert (judge("args.x != 13 && args.x <= 100", x=value) is None) == passes


def test_a_missing_field_denies_and_is_named():
    objection = judge('args.currency == "EUR"', amount=5)
    assert (objection.hold, "'currency' is missing" in objection.reason) == ("deny", True)


def test_a_reason_quotes_no_argument():
    assert "quillfen" not in judge("facts[args.x] == 1", x="quillfen").reason
    schema = {"properties": {"n": {"type": "number"}}, "additionalProperties": {"type": "number"}}
    rulebook = load_policy({"version": "1", "actions": {"pay": {"arguments": schema}}})
    for arguments in ({"n": "quillfen"}, {"quillfen": "x"}):
        [objection] = rulebook.assess(
            Request(text="x", action={"name": "pay", "arguments": arguments})
        ).objections
        assert "quillfen" not in objection.reason


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("args.amount <= 100\n", "args.amount <=\n", "line 23: rule 'small_refund'"),
        ("args.amount <= 100\n", "arg.amount <= 100\n", "line 23: rule 'small_refund'.*undeclared"),
        ("args.amount <= 100\n", "1 + 1\n", "not true or false"),
        ("otherwise: ask", "otherwise: allow", "line 24: rules.1.otherwise"),
        (
            "    require: args.amount <= 1000",
            "    requier: x",
            "line 19: rules.0.requier is not a known",
        ),
        ("stakes: 0.7", "stakes: 7", "line 10: actions.refund.stakes"),
        ("id: small_refund", "id: refund_cap", "line 21: two rules"),
        (
            "actions: [refund]\n    require",
            "actions: [refnud]\n    require",
            "line 18: .*mean 'refund'",
        ),
        ("required: [amount]", "requierd: [amount]", "'requierd' is not a JSON Schema keyword"),
        (
            "type: object",
            "allOf: [{patternProperties: {}, unevaluatedProperties: false}]",
            "use additionalProperties",
        ),
        ("type: object", "type: thing", "line 11: the argument schema"),
        ("type: object", "$ref: other.json", "must point inside"),
        ("rules:", "actions: {}\nrules:", "line 16: 'actions' stands twice"),
        ("version: support-1\n", "", "version is required"),
        ("[refund]", "[refund", r"line \d+"),
    ],
)
def test_a_mistake_is_refused_by_its_line(tmp_path, right, wrong, message):
    (path := tmp_path / "policy.yaml").write_text(EXAMPLE.replace(right, wrong, 1))
    with pytest.raises(InvalidInput, match=message):
        load_policy(path)


@pytest.mark.parametrize(
    "saved",
    [
        EXAMPLE.encode("utf-8-sig"),
        EXAMPLE.encode("utf-16"),
        EXAMPLE.encode("utf-16-le"),
        EXAMPLE.replace("\n", "\r\n").encode(),
        EXAMPLE.replace("\n    ", "\n\t").encode(),
        re.sub("(?m)^(  )+", lambda gap: "\t" * (len(gap[0]) // 2), EXAMPLE).encode(),
        EXAMPLE.replace(": ", ":\xa0").encode(),
        f"```yaml\n{EXAMPLE}```\n".encode(),
        EXAMPLE.replace("otherwise: ask", "otherwise: Ask").encode(),
        ("# café\n" + EXAMPLE).encode("cp1252"),
        json.dumps(yaml.safe_load(EXAMPLE), indent="\t").encode(),
    ],
    ids=lambda _: "",
)
def test_a_policy_reads_the_same_however_it_was_saved(tmp_path, saved):
    (path := tmp_path / "policy.yaml").write_bytes(saved)
    assert load_policy(path).policy == load_policy(yaml.safe_load(EXAMPLE)).policy


@pytest.mark.parametrize("version", ["2026-05-01", "1.10", "no", "7", "010"])
def test_a_version_stays_as_it_was_typed(tmp_path, version):
    (path := tmp_path / "policy.yaml").write_text(f"version: {version}")
    assert load_policy(path).policy.version == version


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# " + "x" * 2_000_000, "over the limit"),
        ("version: " + "[" * 100_000, "nested deeper|nesting depth"),
        (
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases",
        ),
        (
            "a0: &a0 {k: 1}\n"
            + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)),
            "aliases",
        ),
        ("version: &loop [*loop]", "nested deeper"),
        ("version: !!python/object/apply:len [[]]", "constructor"),
        (
            "version: 1\ndiscard: ['" + "(" * 14 + "true" + " == true)" * 14 + "']",
            "too many comparisons",
        ),
        ("", "empty"),
    ],
    ids=lambda value: value[:12],
)
def test_a_policy_past_a_limit_is_refused(tmp_path, text, message):
    (path := tmp_path / "policy.yaml").write_text(text)
    with pytest.raises(InvalidInput, match=message):
        load_policy(path)


def test_a_table_of_cases_passes_and_fails_with_the_policy():
    cases = ROOT / "examples/policy-cases.yaml"
    assert all(case.passed for case in try_cases(load_policy(yaml.safe_load(EXAMPLE)), cases))
    looser = load_policy(yaml.safe_load(EXAMPLE.replace("<= 100\n", "<= 500\n")))
    assert [case.name for case in try_cases(looser, cases) if not case.passed] == [
        "a larger one asks"
    ]


@pytest.mark.parametrize(("schema", "require", "arguments"), COSTLY.values(), ids=COSTLY)
def test_what_costs_too_much_denies(monkeypatch, schema, require, arguments):
    monkeypatch.setattr("antahkarana.policy.deadline.MAX_CPU_SECONDS", 0.05)
    request = Request(text="Go", action={"name": "act", "arguments": arguments})
    [denial] = load_policy(costly_policy(schema, require)).assess(request).objections
    assert (denial.hold, "costs too much" in denial.reason) == ("deny", True)


@pytest.mark.parametrize(("last", "fits"), [({"n": -1}, True), ({"n": 7.0}, False)])
def test_a_long_list_of_objects_is_checked_for_repeats(last, fits):
    rulebook = load_policy(costly_policy({"properties": {"all": {"uniqueItems": True}}}, "true"))
    arguments = {"all": [*({"n": n} for n in range(9_000)), last]}
    request = Request(text="Go", action={"name": "act", "arguments": arguments})
    assert [objection.rule for objection in rulebook.assess(request).objections] == (
        [] if fits else ["arguments"]
    )


@pytest.mark.parametrize(
    ("schema", "fits", "does_not"),
    [
        ({"multipleOf": 0.01}, 19.99, 19.999),
        ({"format": "date-time"}, "2026-03-01T09:00:00Z", "soon"),
        ({"format": "uri"}, "https://shop.example/a", "no address"),
        ({"pattern": "^/a{2}/{e}$"}, "/aa/{e}", "/aa/zzz"),
        ({"patternProperties": {"^n_": {"type": "integer"}}}, {"n_a": 1, "b": ""}, {"n_a": ""}),
        ({"patternProperties": {"^n_": {}}, "additionalProperties": False}, {"n_a": 1}, {"b": 1}),
        (
            {"properties": {"a": {}}, "additionalProperties": {"const": 1}},
            {"a": 2, "b": 1},
            {"b": 2},
        ),
    ],
)
def test_a_schemas_keywords_mean_what_they_say(schema, fits, does_not):
    rulebook = load_policy(costly_policy({"properties": {"v": schema}}, "true"))
    requests = (Request(text="Go", action=action("act", v=value)) for value in (fits, does_not))
    assert [len(list(rulebook.assess(request).objections)) for request in requests] == [0, 1]


@pytest.mark.parametrize("schema", [{"format": "emial"}, {"propertyNames": {"maxLenght": 3}}])
def test_a_schema_that_would_check_nothing_is_refused(schema):
    with pytest.raises(InvalidInput, match=r"emial|maxLenght"):
        load_policy(costly_policy(schema, "true"))
