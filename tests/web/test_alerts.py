"""Each alert in deploy/ is silent at first, and fires on the metrics that its fault gives."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from fastapi.testclient import TestClient

from antahkarana import Antahkarana
from antahkarana.web import create_app
from tests.servers import serving
from tests.support import ROOT, action, command, eventually, let_pass

RULES = ROOT / "deploy/alerts.yml"
[GROUP] = yaml.safe_load(RULES.read_text())["groups"]


@pytest.fixture
def promtool():
    folders = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if not (program := shutil.which("promtool", path=folders)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("These need `promtool` on PATH.")
    return lambda *words: subprocess.run([program, *words], capture_output=True, text=True)


@pytest.fixture
def fires(promtool, tmp_path):
    """Whether Prometheus would fire an alert after ten minutes of this same scrape."""

    def evaluate(name, scrape):
        lines = scrape.text.splitlines() if scrape.is_success else []
        samples = [line.rsplit(" ", 1) for line in lines if not line.startswith("#")]
        samples.append(('up{job="antahkarana"}', int(scrape.is_success)))
        case = {
            "input_series": [{"series": s, "values": f"{float(v):f}+0x10"} for s, v in samples],
            "promql_expr_test": [
                {
                    "expr": f'max(ALERTS{{alertname="Antahkarana{name}", alertstate="firing"}})',
                    "eval_time": "10m",
                    "exp_samples": [],
                }
            ],
        }
        file = tmp_path / "case.yml"
        tests = [case | {"interval": "1m"}]
        file.write_text(yaml.safe_dump({"rule_files": [str(RULES)], "tests": tests}))
        done = promtool("test", "rules", file)
        assert done.returncode == 0 or "got: {} 1E+00" in done.stderr, done.stderr
        return done.returncode != 0

    return evaluate


@pytest.fixture
def scrape(alone):
    headers = {"Authorization": f"Bearer {alone.create_key('prometheus')}"}
    return lambda: TestClient(create_app(alone)).get("/metrics", headers=headers)


def ask(mind):
    return mind.process_cognitive("Refund", action=action("refund", amount=500), inline=True)


def test_the_rules_are_sound_and_each_has_a_remedy_and_a_test(promtool):
    assert promtool("check", "rules", RULES).returncode == 0
    own = Path(__file__).read_text()
    for rule in GROUP["rules"]:
        assert rule["annotations"]["action"]
        assert f'"{rule["alert"].removeprefix("Antahkarana")}"' in own


CAUSES = {
    "QueueSlow": (lambda mind: mind.enqueue("Hello"), 0.01, None),
    "AskOld": (ask, 0.25, "oldest ask has waited for 6 h"),
    "ApprovalUnclaimed": (
        lambda mind: mind.approve(ask(mind).trace_id, by="ana"),
        0.01,
        "nobody claimed: 1",
    ),
    "NightLate": (lambda mind: mind.run_cycle("nightly"), 2, "nightly cycle is late"),
}


@pytest.mark.parametrize("name", CAUSES)
def test_work_that_is_left_lying(alone, own_sql, scrape, fires, name):
    begin, days, warning = CAUSES[name]
    begin(alone)
    assert not fires(name, scrape())
    let_pass(own_sql, days)
    assert fires(name, scrape())
    assert not warning or warning in str(alone.status()["warnings"])


def test_a_claimed_or_withdrawn_approval_raises_no_alarm(alone, own_sql):
    for settle in (alone.claim, alone.withdraw):
        held = ask(alone).trace_id
        alone.approve(held, by="ana")
        assert settle(held)
    let_pass(own_sql, 0.01)
    assert alone.status()["backlog"]["approved_unclaimed"] == 0


def test_withdrawing_a_lapsed_approval_clears_the_alarm(alone, own_sql):
    held = alone.approve(ask(alone).trace_id, by="ana").trace_id
    let_pass(own_sql, 0.5)
    assert "approval_unclaimed" in alone.status()["backlog"]["overdue"]
    alone.withdraw(held)
    assert "approval_unclaimed" not in alone.status()["backlog"]["overdue"]


def test_one_event_that_keeps_failing_counts_though_the_latest_arrived(alone, own_sql):
    ask(alone)
    assert alone.status()["backlog"]["webhooks_failing"] == 0
    own_sql("UPDATE antahkarana.outbox SET attempts = 3")
    assert alone.status()["backlog"]["webhooks_failing"] == 1


def test_missing_workers(http, scrape, fires):
    assert not fires("Fault", http().get("/metrics"))
    assert fires("Fault", scrape())


def test_postgres_is_down(spare, closed_port, scrape, fires):
    assert not fires("Unreachable", scrape())
    url = f"postgresql://nobody@127.0.0.1:{closed_port}/none"
    with Antahkarana(url, spare["ANTAHKARANA_REDIS_URL"]) as mind:
        reply = TestClient(create_app(mind)).get("/metrics", headers={"Authorization": "Bearer x"})
    assert fires("Unreachable", reply)


def test_a_webhook_that_gets_404(mind, http, realm, fires, sql):
    sql("DELETE FROM antahkarana.webhooks")
    prometheus = http()
    assert not fires("WebhookFailing", prometheus.get("/metrics"))
    with serving(lambda *request: (404, b"")) as url:
        hook = mind.add_webhook(f"{url}/secret-path", realm=realm)
        mind.process_cognitive("Hello", realm=realm)
        eventually(lambda: mind.status()["backlog"]["webhooks_failing"])
        assert fires("WebhookFailing", prometheus.get("/metrics"))
        for report in (command("status").stdout, command("doctor").stdout):
            assert (hook.id in report, "404" in report, "secret-path" in report) == (
                True,
                True,
                False,
            )
        mind.remove_webhook(hook.id)


def test_verdicts_are_counters_that_outlast_their_runs(alone, own_sql, scrape):
    held = 'antahkarana_verdicts_total{held_by="viveka",status="awaiting_approval"}'
    ask(alone)
    assert f"{held} 1.0" in scrape().text
    list(alone.audit_export())  # which seals the log
    own_sql("DELETE FROM antahkarana.runs")
    ask(alone)
    metrics = scrape().text
    assert (f"{held} 2.0" in metrics, "TYPE antahkarana_verdicts_total counter" in metrics) == (
        True,
        True,
    )
