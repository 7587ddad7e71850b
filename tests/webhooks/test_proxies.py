"""Webhooks, embeddings and the LLM go through the proxy that the environment names."""

import os
from base64 import b64encode
from types import SimpleNamespace
from uuid import uuid4

import pytest

from antahkarana.llm.providers import Provider
from antahkarana.memory.embedding.endpoint import EndpointEmbedder
from antahkarana.webhooks import delivery
from tests.servers import serving


def send_webhook(url):
    webhook = SimpleNamespace(url=url, secret="whsec_AAAA", format="events")
    return delivery._send(webhook, SimpleNamespace(id=uuid4()), b"{}")


CALLERS = {
    "webhook": send_webhook,
    "embeddings": lambda url: EndpointEmbedder("model", url, None).embed(["Tea"]),
    "llm": lambda url: list(Provider("openai", ("m",), url).stream("m", "", [], 5, 20)),
}
CHAT = b'data: {"choices": [{"index": 0, "delta": {"content": "Hi"}, "finish_reason": "stop"}]}\n\n'


@pytest.fixture
def seen(monkeypatch):
    """A server that stands for a proxy and for a target. A proxy is given the whole URL."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    seen = SimpleNamespace()

    def answer(path, headers, _):
        seen.path = path
        seen.headers = headers
        return 200, CHAT if "chat" in path else {"data": [{"embedding": [1.0, 0.0]}]}

    with serving(answer) as seen.url:
        yield seen


def basic(login):
    return f"Basic {b64encode(login.encode()).decode()}"


@pytest.mark.parametrize("call", CALLERS.values(), ids=CALLERS)
def test_the_proxy_is_used_unless_no_proxy_names_the_host(seen, closed_port, monkeypatch, call):
    target = f"http://127.0.0.1:{closed_port}/v1"
    monkeypatch.setenv("HTTP_PROXY", seen.url.replace("//", "//me:p%40ss@"))
    call(target)
    assert seen.path.startswith(target)
    assert seen.headers["Proxy-Authorization"] == basic("me:p@ss")
    monkeypatch.setenv("NO_PROXY", "example.com, 127.0.0.1")
    call(f"{seen.url}/v1")
    assert seen.path.startswith("/v1")


def test_no_proxy_may_hold_a_range(seen, closed_port, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{closed_port}")
    monkeypatch.setenv("NO_PROXY", "example.com, 127.0.0.0/8")
    assert send_webhook(seen.url) is None


def test_https_goes_to_its_own_proxy_and_never_round_one_that_is_down(
    seen, closed_port, monkeypatch
):
    monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{closed_port}")
    assert send_webhook(seen.url.replace("http", "https")).error == "ProxyError"
    assert send_webhook(seen.url) is None


def test_a_webhooks_login_is_sent_and_never_shown(seen, alone):
    added = alone.add_webhook(seen.url.replace("//", "//ana:s%40fé@") + "/in?to=a@b")
    assert str(added.url) == seen.url.replace("//", "//***@") + "/in?to=a@b"
    assert "ana" not in str([webhook.url for webhook in alone.webhooks()])
    with alone._runtime.database.begin() as db:
        webhook = delivery.outbox.every_webhook(db)[-1]
    assert send_webhook(webhook.url) is None
    assert (seen.path, seen.headers["Authorization"]) == ("/in?to=a@b", basic("ana:s@fé"))
