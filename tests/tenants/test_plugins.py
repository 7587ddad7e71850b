"""The app's own checks and redactors."""

import io
import json
import runpy

import httpx2
import pytest

from antahkarana import Antahkarana, InvalidInput
from antahkarana.integrations.langchain import AntahkaranaStore
from antahkarana.local import control
from antahkarana.local.home import Home
from antahkarana.utils import plugins
from tests.support import action, command, connect, tables_holding

MODULE = "tests.tenants.plugin"
POLICY = {
    "version": "checks",
    "actions": {"pay": {}},
    "rules": [
        {"id": "listed", "check": "sanctions", "otherwise": "ask"},
        {"id": "moody", "check": "moody", "otherwise": "ask"},
    ],
}
BROKEN = [({"mood": "bad"}, "KeyError"), ({"mood": "odd"}, "bool"), ({"sleeps": 1}, "over 0.2 s")]


@pytest.fixture
def loaded(monkeypatch):
    monkeypatch.setattr(plugins, "checks", {})
    monkeypatch.setattr(plugins, "redactors", {})
    runpy.run_module(MODULE)


@pytest.fixture
def pay(alone, loaded):
    alone.apply_policy(POLICY)
    return lambda **facts: alone.process_cognitive("Pay", action=action("pay", facts), inline=True)


def test_a_check_is_a_rule_and_replay_uses_its_recorded_result(alone, pay):
    held = pay(listed=True)
    assert alone.approval(held.trace_id).reasons[0].count("The payee is listed.") == 1
    plugins.checks.clear()
    assert alone.replay(held.trace_id).differences == ()


@pytest.mark.parametrize(("facts", "cause"), BROKEN)
def test_a_check_that_fails_denies_at_the_verdict_and_at_the_claim(alone, pay, facts, cause):
    denied = pay(**facts)
    assert (denied.status, cause in denied.block_reason) == ("blocked", True)
    allowed = pay()
    assert (allowed.allowed, alone.claim(allowed.trace_id, facts)) == (True, False)


def test_a_missing_check_denies_and_doctor_names_it(mind, loaded, realm):
    mind.apply_policy(POLICY)
    on_workers, here = (
        mind.process_cognitive("Pay", realm=realm, action=action("pay", n=n), inline=bool(n))
        for n in (0, 1)
    )
    assert "ANTAHKARANA_PLUGINS" in on_workers.block_reason
    plugins.checks.clear()
    assert (here.allowed, mind.claim(here.trace_id)) == (True, False)
    report = command("doctor")
    assert (report.returncode, "sanctions" in report.stdout) == (1, True)


def test_a_redacted_value_is_in_no_table_log_or_webhook(tmp_path, loaded, monkeypatch):
    monkeypatch.setenv("ANTAHKARANA_PLUGINS", MODULE)
    home = Home(tmp_path)
    said = "My code is ZX-90417, so keep it."
    try:
        state = control.up(home)
        with Antahkarana(state.servers.database_url, state.servers.redis_url) as mind:
            mind.apply_policy(POLICY)
            mind.add_webhook("http://127.0.0.1:9/never")
            held = mind.process_cognitive(
                said, action=action("pay", {"listed": True}), metadata={"note": said}
            )
            assert mind.approval(held.trace_id).text == "My code is [CODE], so keep it."
            mind.approve(held.trace_id, by="ana", reason=said)
            mind.process_cognitive(f"Also: {said}", inline=True)
            mind.update(mind.remember(said, metadata={"note": said}).id, text=f"Now: {said}")
            mind.remember_many([{"text": f"Many: {said}"}])
            mind.add_messages([{"role": "user", "content": f"Chat: {said}"}])
            mind.import_file(io.BytesIO(json.dumps([{"text": f"Row: {said}"}]).encode()))
            mind.documents.put("codes", f"# {said}\n\n{said}")
            mind.observe("lookup", {"q": said}, {"found": said})
            mind.relate("kim", "has", "ZX-90417")
            AntahkaranaStore(mind, realm="default").put(("notes",), "code", {"said": said})
            mind.add_goal(said)
            mind.start_focus(said)
            mind.context(said)
            headers = {"Authorization": f"Bearer {mind.create_key('app', realm='default')}"}
            with httpx2.Client(base_url=state.web_url, headers=headers, trust_env=False) as web:
                for route in ("process", "pipeline", "memories"):
                    body = {"text": f"{route}: {said}"}
                    web.post(f"/sdk/cognitive/{route}", json=body, timeout=60).raise_for_status()
            with pytest.raises(InvalidInput, match="scrub raised ValueError, so nothing"):
                mind.process_cognitive(f"It is unreadable. {said}")
        with connect(state.servers.database_url) as db:
            assert (
                tables_holding(
                    lambda *query: db.execute(query[0], query[1:] or None).fetchall(), "90417"
                )
                == []
            )
    finally:
        control.down(home)
    assert [log.name for log in tmp_path.rglob("*.log") if "ZX-90417" in log.read_text()] == []


def test_a_rule_never_passes_because_what_it_looks_for_was_redacted(alone, loaded):
    rule = {"id": "listed", "require": "!seen.exists(o, args.code in o.result)"}
    alone.apply_policy(POLICY | {"rules": [rule]})
    alone.observe("blocklist", {}, {"ZX-1": 1, "ZX-2": 2})
    verdicts = [
        alone.process_cognitive("Pay", action=action("pay", code=code), inline=True).allowed
        for code in ("ZX-1", "other")
    ]
    assert verdicts == [False, True]
    assert list(plugins.redact_json({"ZX-1": 1, "ZX-2": 2}).values()) == [1, 2]
