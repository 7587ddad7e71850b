"""Rules and argument schemas deny an odd value, and still allow the sound one beside it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antahkarana import InvalidInput
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import Request
from antahkarana.policy.loading import load_policy
from antahkarana.policy.rulebook import Rulebook
from tests.policy.test_policy import judge
from tests.support import action

DRAFT4 = {"$schema": "http://json-schema.org/draft-04/schema#"}
DRAFT7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
UUID = "123e4567-e89b-12d3-a456-426614174000"


def policy_with(schema):
    return {"version": "1", "actions": {"act": {"arguments": schema}}}


def problems(schema, *values):
    """What is held against each value. The schema's draft and definitions move to the root."""
    root = {word: schema[word] for word in ("$schema", "definitions") if word in schema}
    rulebook = load_policy(policy_with(root | {"properties": {"v": schema}}))
    return [
        rulebook.assess(Request(text="Go", action=action("act", v=v))).objections for v in values
    ]


def assert_tells_apart(schema, sound, odd):
    allowed, denied = problems(schema, sound, odd)
    assert allowed == []
    assert [(objection.hold, objection.rule) for objection in denied] == [("deny", "arguments")]
    assert "can't be applied" not in denied[0].reason


@pytest.mark.parametrize(
    ("require", "x", "y"),
    [
        ("args.x in facts.y", 7, [3, "7"]),
        ("!(args.x in facts.y)", 7, [3, "7"]),
        ('!(args.x in [3, "7"])', 7, None),
        ("!(args.x in facts.y)", True, [False, 1]),
        ("!(args.x in facts.y)", 7, [3, None]),
        ("!(args.x in facts.y)", [7], [["7"]]),
        ("!(args.x in facts.y)", {"id": 7}, [{"id": "7"}]),
        ("!(args.x in {7: true})", "7", None),
        ("facts.y.all(args, !(7 in args.x))", [3], [{"x": [3, "7"]}]),
        ("args.x != facts.y", ["7"], [7]),
        ("!(args.x == facts.y)", {"a": [True]}, {"a": [1]}),
        ('args.x != ["KP"]', [None], None),
        ("args.x == facts.y", 2**53 + 1, 2.0**53),
        ("args.x in facts.y", 2.0**53, [2**53 + 1]),
        ("!(double(args.x) > 100.0)", "NaN", None),
        ("double(args.x) <= 100.0", "-inf", None),
        ("double(args.x) <= 100.0", "-1e999", None),
        ("double(args.x) <= 100.0", "0x10", None),
        ("int(args.x) <= 100", "5\n", None),
        ("int(args.x) <= 100", True, None),
        ("!(args.x / facts.y > 0.5)", 0.0, 0.0),
        ("args.x / facts.y != 1.0", 0.0, 0.0),
        ("args.x * facts.y < 100.0", -1e308, 10.0),
        ("args.x != facts.y || false", ["7"], [7]),
        ("!args.x.exists(item, item == facts.y)", [["7"]], [7]),
    ],
)
def test_a_rule_whose_result_depends_on_a_mistyped_value_denies(require, x, y):
    objection = judge(require, {"y": y}, x=x)
    assert (objection.hold, "can't be evaluated" in objection.reason) == ("deny", True)


@pytest.mark.parametrize(
    ("require", "x", "y"),
    [
        ("args.x in facts.y", 7, ["a", 7]),
        ("!(args.x in facts.y)", 7, [3, 4.5]),
        ("!(args.x in [3, null])", 7, None),
        ("!(args.x in facts.y)", {"id": 7}, [{"id": 8}]),
        ("!(args.x in facts.y)", "a", {"b": 1}),
        ('args.x in {"a": 1}', "a", None),
        ("args.x == facts.y", [1, "a", None], [1.0, "a", None]),
        ("args.x != facts.y", {"n": 1, "note": None}, {"n": 2, "note": "a"}),
        ("args.x != facts.y", ["7"], [7, 8]),
        ('args.x != {"note": null}', {"note": "a"}, None),
        ("args.x == facts.y", 2**63 - 1, 2**63 - 1),
        ("double(args.x) * 2.0 < 100.0", "-1.5e1", None),
        ("int(args.x) == 5 && uint(args.x) == 5u", "5", None),
        ('args.x == "all" || args.x < 10', 5, None),
        ("type(args.x) in [int, double]", 5, None),
        ('timestamp(args.x) + duration("1h") > timestamp(args.x)', "2026-01-01T00:00:00Z", None),
    ],
)
def test_a_rule_whose_answer_is_sound_holds(require, x, y):
    assert judge(require, {"y": y}, x=x) is None


@given(st.lists(st.integers(0, 9) | st.sampled_from(["7", True, None, [7], 7.0, 0.5]), max_size=4))
def test_a_block_list_lets_a_number_pass_only_when_it_holds_other_numbers(blocked):
    passes = all(type(item) in (int, float) and item != 7 for item in blocked)
    for require in ("!(args.x in facts.y)", "!([args.x] in facts.y.map(n, [n]))"):
        assert (judge(require, {"y": blocked}, x=7) is None) == passes


def test_the_reason_for_a_mistyped_value_gives_its_type_and_not_the_value():
    assert judge("args.x != [7]", x=["quillfen"]).reason.endswith("wrong type (string, int).")
    assert judge("double(args.x) < 1.0", x="quillfen").reason.endswith("finite decimal number.")


@pytest.mark.parametrize(
    ("name", "sound", "odd"),
    [
        ("email", "a.b+c@ours.com", "a@ours.com, b@theirs.com"),
        ("email", "o'neil@ours.com", "a@ours.com\nBcc: b@theirs.com"),
        ("email", "a@localhost", "a@ours.com\n"),
        ("email", '"a b"@ours.com', "Kim <a@ours.com>"),
        ("email", "a@[192.0.2.1]", "a@theirs.com@ours.com"),
        ("email", "a@[IPv6:::1]", "@"),
        ("email", "a@xn--bcher-kva.example", "a@оurs.com"),
        ("email", "a@ours.com", "a..b@ours.com"),
        ("date", "2026-01-01", "20260101"),
        ("date", "2024-02-29", "2026-02-29"),
        ("date-time", "2026-01-01t09:00:00.5+01:00", "2026-01-01T09:00:00Z\n"),
        ("time", "09:00:00Z", "09:00:00Z\n"),
        ("time", "09:00:00", "9:0:0"),
        ("time", "09:00:00.5+01:00", "٠٩:00:00"),
        ("uri", "https://shop.example/a?b=%20#c", "https://shop.example/\n"),
        ("uuid", UUID.upper(), UUID + "-"),
        ("uuid", UUID, UUID.replace("1", "١")),
        ("uuid", UUID, UUID.replace("174", "1_4")),
        ("uuid", UUID, UUID + "}"),
        ("ipv4", "192.0.2.1", "192.0.2.01"),
        ("ipv6", "2001:db8::1", "fe80::1%eth0"),
    ],
)
def test_a_format_takes_one_whole_value(name, sound, odd):
    assert_tells_apart({"format": name}, sound, odd)


@pytest.mark.parametrize(
    ("pattern", "sound", "odd"),
    [
        ("^[a-z]+$", "abc", "abc\n"),
        (r"^\d+$", "1234", "١٢٣٤"),
        (r"^[\d.]+$", "1.2", "١.٢"),
        (r"^[^\D]$", "1", "١"),
        (r"^\w+$", "a_1", "é"),
        (r"^[\w-.]+$", "a-b.c", "a/b"),
        (r"^\s$", "\ufeff", "\x1c"),
        (r"^\S+$", "a", "a\ufeff"),
        (r"\bcat\b", "écat", "scat"),
        ("^.+$", "a😀", "a\rb"),
        ("^.+$", "a", "a\u2028b"),
        (r"^[$.]\$\\d$", r".$\d", r"a$\d"),
        (r"^\p{L}+$", "Ωé", "a1"),
        (r"^(?<q>')?a\k<q>$", "a", "'a"),
        (r"^[^]\cJ\u{1F600}\ud83d\ude00$", "\n\n😀😀", "a"),
        (r"(?i)\A[^]]+\Z", "Abc", "a]"),
        ("^(?s:.).$", "\na", "a\n"),
        ("(?x) ^a+$ # only [a", "aa", "aa\n"),
    ],
)
def test_a_pattern_follows_json_schemas_dialect(pattern, sound, odd):
    assert_tells_apart({"pattern": pattern}, sound, odd)
    assert_tells_apart({"propertyNames": {"pattern": pattern}}, {sound: 1}, {odd: 1})
    closed = {"patternProperties": {pattern: {}}, "additionalProperties": False}
    assert_tells_apart(closed, {sound: 1}, {odd: 1})


@pytest.mark.parametrize(
    ("schema", "sound", "odd"),
    [
        (DRAFT7 | {"definitions": {"n": {}}, "$ref": "#/definitions/n", "maximum": 5}, 5, 6),
        (DRAFT7 | {"dependentRequired": {"a": ["b"]}}, {"a": 1, "b": 1}, {"a": 1}),
        (DRAFT7 | {"prefixItems": [{"const": 1}], "items": False}, [1], [2]),
        (DRAFT7 | {"items": [{"const": 1}], "additionalItems": False}, [1], [1, 2]),
        (DRAFT7 | {"contains": {"const": 1}, "maxContains": 1}, [1], [1, 1]),
        (DRAFT7 | {"properties": {"a": {}}, "unevaluatedProperties": False}, {"a": 1}, {"b": 1}),
        (DRAFT4 | {"const": 1}, 1, 2),
        (DRAFT4 | {"if": {"minimum": 5}, "then": {"multipleOf": 2}}, 6, 7),
        (DRAFT4 | {"maximum": 5, "exclusiveMaximum": True}, 4, 5),
        ({"dependencies": {"a": ["b"]}}, {"a": 1, "b": 1}, {"a": 1}),
        ({"prefixItems": [{}], "additionalItems": False}, [1], [1, 2]),
        ({"nullable": False}, 0, None),
        ({"type": "integer"}, 1.0, True),
        ({"enum": [1, [0]]}, 1.0, [False]),
        ({"uniqueItems": True}, [1, True], [1, 1.0]),
        ({"maximum": 2.0**53}, 2**53, 2**53 + 1),
        ({"multipleOf": 3}, 3e300, 1e308),
    ],
)
def test_a_keyword_is_enforced_in_every_draft(schema, sound, odd):
    assert_tells_apart(schema, sound, odd)


def test_a_schema_that_cannot_be_applied_denies_and_quotes_no_argument():
    [[denial]] = problems({"$ref": "#/properties/v/title", "title": "A name"}, "quillfen")
    assert (denial.hold, "quillfen" in denial.reason) == ("deny", False)


@pytest.mark.parametrize(
    "schema",
    [
        {"$schema": []},
        {"pattern": "("},
        {"pattern": r"\u{zz}"},
        DRAFT7 | {"$defs": {"a": {"$ref": 1}}},
    ],
)
def test_a_malformed_schema_is_refused(schema):
    with pytest.raises(InvalidInput, match="argument schema"):
        load_policy(policy_with(schema))


@pytest.mark.parametrize("schema", [{"then": {"required": ["a"]}}, {"minContains": 1}])
def test_a_keyword_that_checks_nothing_is_refused_but_a_stored_one_still_loads(schema):
    with pytest.raises(InvalidInput, match="checks nothing without"):
        load_policy(policy_with(schema))
    Rulebook(Policy.model_validate(policy_with(schema)))


@pytest.mark.parametrize(
    "part",
    [
        {"actions": {"pay": {"stakes": False}}},
        {"sources": {"web": True}},
        {"agents": {"support": {"min_trust": False}}},
        {"budget": {"asks_per_day": True}},
    ],
)
def test_true_or_false_is_no_number_in_a_policy(part):
    with pytest.raises(InvalidInput, match="must be a number"):
        load_policy({"version": "1"} | part)


def test_a_merged_mapping_refuses_a_duplicate_key_but_allows_an_override(tmp_path):
    path = tmp_path / "policy.yaml"
    path.write_text("version: 1\n<<: {discard: ['true'], discard: []}")
    with pytest.raises(InvalidInput, match="stands twice"):
        load_policy(path)
    path.write_text(
        "version: 1\nactions: {a: &a {stakes: 0}, b: &b {<<: *a, stakes: 1}, c: {<<: *b}}"
    )
    assert load_policy(path).policy.action("c").stakes == 1
