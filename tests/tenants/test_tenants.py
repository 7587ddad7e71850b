"""What a tenant owns, and its own values and approvers."""

import json

import pytest

from antahkarana import Antahkarana, InvalidInput, NotAnApprover, NotFound
from tests.promises.formats import DUMPS, restore
from tests.support import action, command, connect, tables_holding
from tests.tenants.conftest import POLICY


def test_a_customer_reads_its_tenants_knowledge_and_no_other_customers(mind, acme, run):
    mind.documents.put("returns", "# Returns\n\nA sofa may be returned for 14 days.", realm=acme)
    mind.remember("Sofa returns go to the Leeds depot.", realm=acme)
    mind.remember("My sofa return is for the green one.", realm=f"{acme}/8")
    question = "Where and for how long can a sofa be returned?"
    for block in (
        run(question, realm=f"{acme}/7").context,
        mind.context(question, realm=f"{acme}/7").text,
    ):
        assert [word in block for word in ("14 days", "Leeds", "green")] == [True, True, False]
    assert "green" not in str(mind.recall("sofa", realm=acme))
    assert "Leeds" not in mind.context(question, realm=f"{acme}x/7").text


@pytest.mark.parametrize("inline", [True, False])
def test_each_tenant_has_its_own_values_and_approvers(mind, refund, acme, globex, inline):
    assert refund(50, inline=inline).allowed
    held = refund(50, f"{globex}/1", inline)
    assert [ask.trace_id for ask in mind.approvals(globex)] == [held.trace_id]
    assert (mind.approvals(acme), len(mind.runs(realm=acme))) == ([], 1)
    with pytest.raises(NotAnApprover):
        mind.approve(held.trace_id, by="ana")
    mind.approve(held.trace_id, by="gustavo")
    assert mind.result(held.trace_id).allowed


def test_a_limit_counts_all_of_a_tenants_realms(mind, refund, acme, globex):
    mind.tenants.put(acme, {"daily": 150})
    assert [refund(80, f"{acme}/{n}").allowed for n in (1, 2)] == [True, False]
    assert refund(5, f"{globex}/1").allowed


def test_a_claim_checks_the_current_values_and_replay_those_that_were_used(mind, refund, acme):
    allowed = refund(80)
    preview = mind.tenants.preview(acme, {"auto_refund": 10})
    assert [(each.before, each.after) for each in preview.changes] == [("allow", "ask")]
    assert mind.tenants.get(acme).params == {}
    mind.tenants.put(acme, {"auto_refund": 10})
    assert not mind.claim(allowed.trace_id)
    assert mind.replay(allowed.trace_id).differences == ()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"params": {"auto_refund": 501}}, "auto_refund.*500"),
        ({"params": {"auto_refund": "50"}}, "auto_refund"),
        ({"params": {"daily": -1}}, "daily"),
        ({"params": {"weekly": 1}}, "no parameter 'weekly'"),
        ({"approvers": {"operators": ["eve"]}}, "can't name the members of 'operators'"),
    ],
)
def test_a_setting_outside_the_policys_bounds_is_refused(mind, acme, change, cause):
    with pytest.raises(InvalidInput, match=cause):
        mind.tenants.put(acme, **change)


def test_a_policy_that_excludes_a_tenants_value_is_refused_with_its_name(mind, acme, globex):
    narrow = {"daily": {"type": "number", "default": 5, "maximum": 10}}
    with pytest.raises(InvalidInput, match=f"'daily' of {globex}\\."):
        mind.apply_policy(POLICY | {"params": POLICY["params"] | narrow})


def test_an_empty_group_says_so_and_nobody_can_answer_for_it(mind, declare, refund):
    held = refund(200, f"{declare('new', [])}/1")
    assert "nobody can approve" in str(mind.approval(held.trace_id).obstacles)
    with pytest.raises(NotAnApprover):
        mind.approve(held.trace_id, by="anyone")


def test_a_tenants_halt_covers_its_realms_alone(mind, refund, acme, globex):
    allowed = refund(5)
    mind.halt(realm=acme, by="ops")
    assert (mind.claim(allowed.trace_id), refund(5, f"{acme}/9").allowed) == (False, False)
    assert refund(5, f"{globex}/1").allowed
    assert refund(5, f"{acme}x/1").allowed


def test_a_rule_reads_the_tenant_and_the_message(mind, refund, acme):
    rule = {"id": "said", "require": f'tenant == "{acme}" && !text.contains("lawyer")'}
    mind.apply_policy(POLICY | {"rules": [rule]})
    verdicts = [refund(5), refund(5, text="My lawyer says so"), refund(5, "plain/1")]
    assert [each.allowed for each in verdicts] == [True, False, False]


def test_a_tenants_webhook_and_audit_export_have_its_realms_alone(mind, refund, acme, globex, sql):
    hook = mind.add_webhook("http://127.0.0.1:9/never", events=["ask.waiting"], realm=acme)
    refund(200)
    refund(200, f"{globex}/1")
    assert [each.waiting for each in mind.webhooks() if each.id == hook.id] == [1]
    mind.remove_webhook(hook.id)
    log = "".join(mind.audit_export(realm=acme))
    assert (f"{acme}/7" in log, globex in log) == (True, False)


def test_the_whole_record_is_what_erase_deletes(mind, refund, acme, sql):
    realm = f"{acme}/7"
    refund(200, text="Refund the nougat")
    mind.observe("get_order", {}, {"item": "nougat"}, realm=realm)
    mind.add_goal("Sell nougat", realm)
    holding = set(tables_holding(sql, "nougat"))
    records = list(mind.export(realm, everything=True))
    exported = {
        r.get("antahkarana_table", "memories") for r in records if "nougat" in json.dumps(r)
    }
    assert exported == holding > {"goals", "observations"}
    assert mind.erase(realm, dry_run=True) == mind.holdings(realm)["memories"] == 1
    assert set(tables_holding(sql, "nougat")) == holding
    mind.erase(realm)
    assert tables_holding(sql, "nougat") == []


def test_erasing_a_tenant_takes_all_its_realms(mind, refund, acme, globex, sql):
    for realm in (acme, f"{acme}/1", f"{globex}/1"):
        mind.remember("I keep bees.", realm=realm)
    assert (mind.erase(acme), len(mind.memories(realm=f"{acme}/1"))) == (1, 1)
    mind.approve(refund(200).trace_id, by="ana", standing={"for": "1d"})
    mind.tenants.erase(acme)
    assert (tables_holding(sql, acme), len(mind.memories(realm=f"{globex}/1"))) == ([], 1)
    with pytest.raises(NotFound):
        mind.tenants.get(acme)


def test_the_commands(mind, acme, refund):
    assert command("tenants", "put", acme, "--params", '{"auto_refund": 20}').returncode == 0
    assert "auto_refund" in command("tenants", "list").stdout
    assert "params.auto_refund" in command("policy", "show").stdout
    command("approve", refund(50).trace_id, "--by", "ana", "--standing", '{"for": "1d"}')
    [standing] = json.loads(command("standing", "list", "--realm", acme, "--json").stdout)
    assert command("standing", "revoke", standing["id"]).stdout == "Revoked.\n"
    assert "runs" in command("erase", f"{acme}/7", "--dry-run").stdout


def test_an_upgrade_joins_a_realm_with_a_slash_to_nothing(spare):
    url = spare["ANTAHKARANA_DATABASE_URL"]
    restore(url, DUMPS / "0009.sql")
    with connect(url) as db:
        db.execute("UPDATE antahkarana.runs SET realm = 'kim/7'")
    assert command("db", "upgrade", env=spare).returncode == 0
    with Antahkarana(*spare.values()) as mind:
        assert mind.runs(realm="kim/7")
        assert (mind.tenants.list(), mind.runs(realm="kim"), mind.approvals("kim")) == ([], [], [])
        asked = mind.process_cognitive(
            "Where is my desk?", realm="kim/7", action=action("add_note"), inline=True
        )
        assert "floor" in mind.context("Where is my desk?", realm="kim").text
        assert "floor 6" not in asked.context
