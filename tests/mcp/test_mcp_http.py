"""Our MCP server at /mcp."""

import asyncio
import itertools
import json
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from fastapi.testclient import TestClient
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from antahkarana.web import create_app
from tests.support import action


@pytest.fixture(scope="module")
def apps(client):
    return [create_app(client), create_app(client)]


@asynccontextmanager
async def connected(apps, key, query="", **options):
    """Requests go to each app in turn, under a public host name, as behind a load balancer."""
    turns = itertools.cycle(apps)

    async def balancer(scope, receive, send):
        await next(turns)(scope, receive, send)

    headers = {"Authorization": f"Bearer {key}"}
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(balancer), headers=headers) as web:
        transport = streamable_http_client(f"http://mind.example/mcp{query}", http_client=web)
        async with Client(transport, **options) as client:
            yield client


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_proposes_claims_and_reports(mind, realm, apps, mode):
    of_app = mind.process_cognitive("Note it", realm=realm, action=action("add_note"), inline=True)

    async def story():
        async with connected(apps, mind.create_key("bot", realm=realm), mode=mode) as client:

            async def call(name, **arguments):
                return json.loads((await client.call_tool(name, arguments)).content[0].text)

            held = await call("process", text="Refund", action=action("refund", amount=500))
            run = held["trace_id"]
            assert await call("claim", trace_id=run) == {"claimed": False}
            mind.approve(run, "ana", arguments={"amount": 300})
            mind.result(run)
            assert (await call("claim", trace_id=run))["arguments"] == {"amount": 300}
            assert await call("claim", trace_id=run) == {"claimed": False}
            assert (await call("report", trace_id=run, outcome="success"))["outcome"] == "success"
            failure = {"trace_id": of_app.trace_id, "outcome": "failure"}
            assert (
                "not proposed with" in (await client.call_tool("report", failure)).content[0].text
            )

    asyncio.run(story())


def test_each_request_reaches_only_the_realm_of_its_key(mind, realm, apps):
    other = f"{realm}:other"
    foreign = mind.process_cognitive(
        "Note it", realm=other, action=action("add_note"), source={"kind": "agent_note"}
    )
    shared = mind.remember("We close at six.", realm=realm, key="hours", visibility="global")

    async def story():
        async with (
            connected(apps, mind.create_key("bot", realm=realm)) as own,
            connected(apps, mind.create_key("ops"), f"?realm={other}") as wide,
        ):
            calls = [each.call_tool("remember", {"text": "Ana likes tea."}) for each in (own, wide)]
            stored = [json.loads(done.content[0].text) for done in await asyncio.gather(*calls)]
            assert [mind.memory(memory["id"]).realm for memory in stored] == [realm, other]
            for name, arguments, cause in [
                ("claim", {"trace_id": foreign.trace_id}, "no run"),
                ("report", {"trace_id": foreign.trace_id, "outcome": "failure"}, "no run"),
                ("memory", {"memory_id": stored[1]["id"]}, "no memory"),
                ("forget", {"memory_id": shared.id}, "every realm"),
                ("update", {"memory_id": shared.id, "pinned": True}, "every realm"),
                ("remember", {"text": "We never close.", "key": "hours"}, "every realm"),
            ]:
                assert cause in (await own.call_tool(name, arguments)).content[0].text

    try:
        asyncio.run(story())
    finally:
        mind.forget(shared.id)


def test_bad_requests_are_refused_with_their_cause(mind, realm, apps, monkeypatch):
    web = TestClient(apps[0], headers={"Accept": "application/json, text/event-stream"})
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert web.post("/mcp", json=ping).status_code == 401
    web.headers["Authorization"] = f"Bearer {mind.create_key('bot', realm=realm)}"
    assert web.post("/mcp", json=ping).json()["result"] == {}
    assert web.get("/mcp").status_code == 405
    assert web.post("/mcp?realm=other", json=ping).status_code == 403
    assert web.post("/mcp", json=ping, headers={"Origin": "http://a.example"}).status_code == 403
    twice = '{"amount": 5000, "amount": 5}'
    for proposed in (twice, json.dumps(twice)):
        params = f'{{"name": "process", "arguments": {{"text": "Hi", "action": {proposed}}}}}'
        body = f'{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {params}}}'
        assert "twice" in web.post("/mcp", content=body).json()["error"]["message"]
    assert web.post("/mcp", content='{"id": 1, "id": 2}').status_code == 400
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert "pip install '.[mcp]'" in web.post("/mcp", json=ping).json()["detail"]
