"""What a proxy, a platform or a client that retries sends to the web process."""

import re

import pytest
import uvicorn
from fastapi.testclient import TestClient

from antahkarana.cli import processes
from antahkarana.web import create_app

API = "/sdk/cognitive"


@pytest.fixture(scope="module")
def app(client):
    return create_app(client)


@pytest.fixture
def proxy(app, mind, realm):
    """It reaches the app over plain HTTP, from an address that isn't loopback."""
    headers = {"Authorization": f"Bearer {mind.create_key('kim', realm=realm)}"}
    peer = ("192.0.2.7", 4000)
    return TestClient(app, "http://gate.test", client=peer, headers=headers, follow_redirects=False)


@pytest.mark.parametrize(
    ("headers", "secure"),
    [
        ({"X-Forwarded-Proto": "https"}, True),
        ({"Origin": "https://gate.test"}, True),
        ({"Origin": "http://gate.test"}, False),
    ],
)
def test_the_cookie_is_secure_if_the_browser_used_tls(proxy, mind, headers, secure):
    csrf = re.search(r'name="csrf" value="(\w+)"', proxy.get("/console/sign-in").text)[1]
    form = {"csrf": csrf, "key": mind.create_key("ana", role="approver")}
    reply = proxy.post("/console/sign-in", data=form, headers=headers)
    assert reply.headers["location"] == "/console"
    assert ("; Secure" in reply.headers["set-cookie"]) == secure


def test_a_redirect_keeps_https_and_the_public_host(proxy):
    reply = proxy.get(f"{API}/traces/", headers={"X-Forwarded-Proto": "https"})
    assert reply.headers["location"] == f"https://gate.test{API}/traces"


def test_every_default_wait_ends_before_herokus_router_gives_up(app):
    waits = {
        path.removeprefix(API): parameter["schema"]["default"]
        for path, methods in app.openapi()["paths"].items()
        for operation in methods.values()
        for parameter in operation.get("parameters", ())
        if parameter["name"] == "timeout"
    }
    assert waits == dict.fromkeys(("/process", "/pipeline", "/results/{trace_id}"), 25)


@pytest.mark.parametrize(
    ("dyno", "host", "bound"),
    [("", None, "127.0.0.1"), ("web.1", None, ""), ("web.1", "0.0.0.0", "0.0.0.0")],
)
def test_on_a_dyno_web_listens_on_every_interface(alone, own_sql, monkeypatch, dyno, host, bound):
    started = {}
    monkeypatch.setenv("DYNO", dyno)
    monkeypatch.setattr(processes, "connect", lambda: alone)
    monkeypatch.setattr(uvicorn, "run", lambda app, **options: started.update(options))
    monkeypatch.setattr("antahkarana.web.create_app", lambda mind: None)
    monkeypatch.setattr("antahkarana.tasks.processes.start", lambda *_: alone._runtime)
    monkeypatch.setattr("antahkarana.tasks.broker.presence.announce", lambda *_: None)
    processes.serve(host, 8000)
    assert (started["host"], started["timeout_keep_alive"] > 90) == (bound, True)
    assert "http://127.0.0.1:8000" in own_sql("SELECT * FROM antahkarana.console_url")[0]


def test_a_pipeline_that_cannot_start_in_time_answers_202(alone):
    alone.enqueue("No worker takes this one.", session="s")
    headers = {"Authorization": f"Bearer {alone.create_key('kim')}"}
    reply = TestClient(create_app(alone), headers=headers).post(
        f"{API}/pipeline?timeout=0",
        json={"text": "I keep bees.", "realm": "default", "session": "s"},
    )
    assert reply.status_code == 202
    assert reply.headers["location"] == f"{API}/results/{reply.json()['trace_id']}"


def test_a_retry_with_an_idempotency_key_has_no_second_effect(proxy, mind, realm, sql):
    def post(path, **body):
        return proxy.post(API + path, json=body, headers={"Idempotency-Key": "k"})

    first, second = (post("/pipeline", text="I keep bees.").json() for _ in range(2))
    assert first["trace_id"] == second["trace_id"]
    assert len(mind.runs(realm=realm)) == 1
    assert post("/pipeline", text="I keep goats.").status_code == 409
    assert post("/pipeline", text="I keep bees.", idempotency_key="other").status_code == 422
    for _ in range(2):
        assert post("/observations", name="get_order", result=7).status_code == 204
    assert sql("SELECT count(*) FROM antahkarana.observations WHERE realm = %s", realm) == [(1,)]
