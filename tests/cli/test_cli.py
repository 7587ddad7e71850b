import json

import pytest

from antahkarana.cli import main
from antahkarana.cli.stack import _mask_password
from tests.support import POLICY, ROOT, action


@pytest.fixture
def cli(mind, capsys):
    """Run a command, and give its output: parsed, if it was asked for as JSON."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert ending.value.code == status, err
        if status:
            return err.strip()
        return json.loads(out) if "--json" in arguments else out

    return run


@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), ([], 2)])
def test_help_lists_the_commands_by_topic(arguments, status, capsys):
    with pytest.raises(SystemExit) as ending:
        main(arguments)
    assert ending.value.code == status
    assert "\nThe gate:\n  approvals " in capsys.readouterr().out


@pytest.mark.parametrize("password", ["Zx9/k2Qp", "Zx9#k2Qp", "Zx9?[k2Qp", "Zx9@k2Qp"])
@pytest.mark.parametrize("url", ["postgresql://me:{}@db/shop", "redis://db:1/0?password={}&db=0"])
def test_a_password_is_mask_password_whatever_it_holds(url, password):
    assert _mask_password(url.format(password)) == url.format("***")


def test_a_name_with_a_newline_cannot_fake_another_line_of_an_ask(cli, mind, realm):
    forged = f'{realm}\narguments    {{"amount": 4}}'
    mind.process_cognitive("Refund", realm=forged, action=action("refund", amount=400))
    lines = cli("approvals").splitlines()
    assert [line for line in lines if line.startswith("arguments")] == [
        'arguments    {"amount": 400}'
    ]


def test_an_approver_sees_what_the_action_does(cli, mind, realm):
    mind.apply_policy(
        POLICY | {"actions": POLICY["actions"] | {"close_account": {"description": "Ends it all"}}}
    )
    cli("process", "Close it", "--realm", realm, "--action", "close_account", "--json")
    assert "description  Ends it all" in cli("approvals")


def test_editing_from_the_command_line(cli, mind, realm):
    stored = cli("remember", "I keep bees.", "--realm", realm, "--pinned", "--tag", "a", "--json")
    changed = cli("update", stored["id"], "--text", "I keep hens.", "--json")
    assert (changed["pinned"], changed["tags"]) == (True, ["a"])
    changed = cli("update", stored["id"], "--no-pinned", "--no-tags", "--json")
    assert (changed["pinned"], changed["tags"]) == (False, [])
    assert "I keep hens." in cli("memory", stored["id"])
    assert "hens" in cli("recall", "hens", "--realm", "nobody", "--also-realm", realm)
    assert "hens" in cli("chitta", "--realm", "nobody", "--also-realm", realm)
    assert cli("forget-where", realm, "--kind", "fact", "--json") == {"forgotten": 2}
    said = ("--occurred-at", "2026-01-05", "--metadata", '{"n": 1}')
    run = cli("process", "I keep geese.", "--realm", realm, *said, "--json")
    request = mind.trace(run["trace_id"])["request"]
    assert (request["occurred_at"][:10], request["metadata"]) == ("2026-01-05", {"n": 1})


def test_memory_from_the_command_line(cli, realm):
    text = "My [bold]bike[/bold] is green.\x1b[2J"
    stored = cli("remember", text, "--realm", realm, "--tag", "bikes", "--json")
    assert cli("recall", "bicycle colour", "--realm", realm, "--json")[0]["id"] == stored["id"]
    for listing in (cli("chitta", "--realm", realm), cli("recall", "bike", "--realm", realm)):
        assert "[bold]bike[/bold]" in listing
        assert "\x1b" not in listing
    assert cli("forget", stored["id"], "--json") == {"forgotten": 1}
    assert cli("erase", realm, "--json") == {"forgotten": 0}


def test_an_ask_from_proposal_to_ledger(cli, realm):
    assert "support-1" in cli("policy", "apply", ROOT / "examples/policy.yaml")
    refund = ("--agent", "support", "--action", "refund", "--arguments", '{"amount": 250}')
    trace_id = cli("process", "Refund it", "--realm", realm, *refund, "--json")["trace_id"]
    [stopped] = [line for line in cli("trace", trace_id).splitlines() if "✗" in line]
    assert "viveka" in stopped
    assert "A refund over 100 needs a person." in stopped
    assert trace_id in cli("approvals")
    assert cli("approve", trace_id, "--by", "kim") == "kim approved it.\n"
    assert "kim had already approved" in cli("reject", trace_id, status=1)
    assert trace_id in cli("karma")
    assert trace_id in cli("runs")
    assert json.loads(cli("receipt", trace_id))["policy_version"] == "support-1"


def test_replay_and_policy_test(cli, realm, tmp_path):
    policy = ROOT / "examples/policy.yaml"
    note = cli(
        "process",
        "Note",
        "--realm",
        realm,
        "--action",
        '{"name": "add_note"}',
        "--inline",
        "--json",
    )
    assert "The same again" in cli("replay", note["trace_id"])
    assert "1 of 1 runs would end otherwise" in cli("replay", "--policy", policy)
    assert "is sound" in cli("policy", "check", policy)
    assert "FAIL" not in cli("policy", "test", policy, ROOT / "examples/policy-cases.yaml")
    (cases := tmp_path / "cases.yaml").write_text("- {action: {name: wipe}, expect: allow}")
    assert "1 of 1 cases failed" in cli("policy", "test", policy, cases, status=1)


def test_goals_focus_and_identity(cli, realm):
    goal = cli("goals", "add", "Ship the release", "--realm", realm, "--json")
    assert "Ship the release" in cli("goals", "--realm", realm)
    assert cli("goals", "drop", goal["id"], "--json")["status"] == "dropped"
    cli("dhyana", "start", "the release", "--realm", realm)
    assert "deferred by dharana" in cli("process", "I like tulips.", "--realm", realm)
    assert len(cli("focus", "--realm", realm, "--json")["buffered"]) == 1
    assert "the release" in cli("focus", "--realm", realm)
    assert "the release" in cli("dhyana", "--realm", realm)
    assert cli("dhyana", "end", "--realm", realm, "--json") == {"resumed": 1}
    assert "Answers the shop" in cli("self", "--agent", "support")
    assert "novelty" in cli("salience", "The site is down")
    assert "max_oscillations" in cli("tuning", "show")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("process", " "), "text is empty"),
        (("process", "x", "--action", "{oops"), "--action is not JSON"),
        (("process", "x", "--priority", "high"), "--priority"),
        (("trace", "nope"), "no run with the id"),
        (("recall", "x", "--since", "soon"), "since"),
        (("policy", "apply", "missing.yaml"), "No such file"),
        (("forget", "nope"), "no memory"),
        (("goals", "--realm", "a", "add", "x"), "put --realm after"),
        (("remembr",), "remember"),
    ],
)
def test_a_failure_is_one_line_that_names_its_cause(cli, arguments, message):
    misused = message in ("--priority", "put --realm after", "remember")
    line = cli(*arguments, status=2 if misused else 1)
    assert message in line
    assert "\n" not in line
