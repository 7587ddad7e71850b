"""Both example apps, as real processes beside the stack, tell the same story."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import httpx2
import pytest

from tests.support import ROOT, eventually

APPS = {
    "django_shop": [
        "manage.py migrate",
        "manage.py runserver --noreload {port}",
        "-m celery --app shop worker --concurrency 1 --without-mingle",
    ],
    "fastapi_agent": ["-m uvicorn agent:app --port {port}"],
}


@pytest.fixture(params=APPS)
def app(request, mind, servers):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    mind.apply_policy(ROOT / "examples/policy.yaml")
    webhook = mind.add_webhook(f"http://127.0.0.1:{port}/webhook")
    env = os.environ | {
        "ANTAHKARANA_DATABASE_URL": servers.database_url,
        "ANTAHKARANA_REDIS_URL": servers.redis_url,
        "WEBHOOK_SECRET": webhook.secret,
        "PGDATESTYLE": "ISO",  # Django can't read the dates of the tests' server
    }
    with ExitStack() as stack:
        stack.callback(mind.remove_webhook, webhook.id)
        for line in APPS[request.param]:
            start = [sys.executable, *line.format(port=port).split()]
            process = subprocess.Popen(start, cwd=ROOT / "examples" / request.param, env=env)
            stack.enter_context(process)
            stack.callback(process.terminate)
            assert "migrate" not in line or process.wait() == 0
        http = httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)
        stack.enter_context(http)
        eventually(lambda: refunds(http) is not None)
        yield http


def refunds(http):
    with suppress(httpx2.ConnectError):
        return [
            (refund["order"], float(refund["amount"]))
            for refund in http.get("/refunds").json()["refunds"]
        ]


def test_recall_a_gated_refund_an_approval_by_webhook_and_the_report(app, mind):
    def say(text, **refund):
        return app.post("/customers/7/messages", json={"text": text} | refund).json()

    def outcomes():
        return [entry.outcome for entry in mind.karma(realm="customer:7") if entry.claimed_at]

    mind.erase("customer:7")
    say("My parcels should go to the office in Porto.")
    assert "Porto" in say("Where should my parcels be sent?")["answer"]
    small, huge, large = (
        say("Please refund it.", refund={"order": order, "amount": amount})
        for order, amount in enumerate((40, 5000, 250), 1)
    )
    statuses = [response["status"] for response in (small, huge, large)]
    assert statuses == ["completed", "blocked", "awaiting_approval"]
    assert eventually(lambda: refunds(app)) == [(1, 40)]
    assert app.post("/webhook", json={"type": "run.ended", "data": large}).status_code == 401
    mind.approve(large["trace_id"], by="kim")
    eventually(lambda: outcomes() == ["success", "success"])
    assert refunds(app) == [(1, 40), (3, 250)]
