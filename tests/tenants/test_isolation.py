"""With one tenant's keys, every route, page and tool shows and changes nothing of another's."""

import re
from string import Formatter

import pytest

from antahkarana.web import create_app
from antahkarana.web.console.pages import ROUTERS
from tests.support import action
from tests.tenants.conftest import TERMS

API = "/sdk/cognitive"
THEIRS = re.compile(r"(?i)marzipan|gustavo|globex|olga|(?<![\w.:-])(7\.125|876,?543|54,?321)\b")
TEXT = {"text": "Where is the vault?"}
QUERY = {"query": "Where is the vault?"}
BODIES = {
    "/process": TEXT | {"action": action("refund", amount=5)},
    "/pipeline": TEXT,
    "/salience": TEXT,
    "/memories": TEXT,
    "/goals": TEXT,
    "/documents/{id}": TEXT,
    "/recall": QUERY,
    "/context": QUERY,
    "/focus": {"topic": "x"},
    "/observations": {"name": "get_order"},
    "/halts": {"action": "ship"},
    "/messages": {"messages": [{"role": "user", "content": "x"}]},
    "/memories/forget": {"kind": "fact"},
    "/triplets": {"subject": "a", "predicate": "b", "object": "c"},
    "/answers": {"action": action("refund", amount=200), "approved": False},
}
"""Of the routes whose body names a realm. Another route with a body fails unless it is below."""
OTHER_BODIES = {
    "/traces/{trace_id}/report": {"outcome": "success"},
    "/traces/{trace_id}/feedback": {"correct": True},
    "/memories/{memory_id}": {"pinned": True},
    "/tenants/{name}": {"params": {"daily": 1}},
    "/tenants/{name}/preview": {"params": {"daily": 1}},
    "/keys": {"name": "x"},
    "/webhooks": {"url": "http://127.0.0.1:9/never"},
}
WATCHED = [
    "asks",
    "documents",
    "focuses",
    "goals",
    "halts",
    "ledger",
    "runs",
    "standing_approvals",
    "votes",
]
ROLES = ["app", "approver", "delegate", "admin"]


@pytest.fixture
def theirs(mind, refund, globex):
    """The ids of one of everything that the other tenant has."""
    realm = f"{globex}/marzipan"
    notes = [mind.remember(f"The marzipan vault is on floor {n}.", realm=realm) for n in (2, 6)]
    mind.remember("The vault holds marzipan.", realm=globex)
    mind.documents.put("vault", "# Marzipan\n\nThe vault is in the cellar.", realm=globex)
    mind.relate("marzipan", "is in", "vault", realm=realm)
    paid, held = (
        refund(54_321 - n, realm, text="Refund the marzipan").trace_id for n in (0, 50_000)
    )
    granted = mind.approve(paid, by="gustavo", reason="marzipan", standing=TERMS)
    assert mind.result(paid).allowed
    assert mind.claim(paid)
    mind.start_focus("marzipan", realm)
    mind.run_cycle("nightly", realm=realm)
    refund(200)
    return {
        "realm": realm,
        "name": globex,
        "id": "vault",
        "trace_id": held,
        "memory_id": notes[0].id,
        "newer_id": notes[1].id,
        "goal_id": mind.add_goal("Guard the marzipan", realm).id,
        "halt_id": mind.halt(globex, action="ship", reason="marzipan", by="gustavo").id,
        "standing_id": granted.standing_approval_id,
        "key_id": "none",
        "webhook_id": "none",
        "layer_id": "manas",
        "verdict": "reject",
        "path": "none",
    }


@pytest.fixture
def untouched(mind, theirs):
    def record():
        """Without the tables that the stack's own upkeep changes meanwhile."""
        realms = (theirs["realm"], theirs["name"])
        whole = [each for realm in realms for each in mind.export(realm, everything=True)]
        rows = [each for each in whole if each.get("antahkarana_table") in WATCHED]
        texts = [(each["id"], each["text"], each["pinned"]) for each in whole if "text" in each]
        return sorted(map(str, rows)), texts, mind.tenants.get(theirs["name"])

    before = record()
    yield
    assert record() == before


def assert_nothing_of_theirs(reply, theirs):
    shown = reply.text
    for sent in (theirs["realm"], theirs["name"]):  # a refusal may repeat what was sent
        shown = shown.replace(sent, "") if reply.is_client_error else shown
    assert not THEIRS.search(shown), reply.request.url
    assert not reply.is_server_error, reply.request.url


@pytest.mark.parametrize("role", ROLES)
def test_every_route(http, mind, acme, theirs, untouched, role):
    client = http(role, acme)
    for path, methods in create_app(mind).openapi()["paths"].items():
        short = path.removeprefix(API)
        names_theirs = {name for _, name, *_ in Formatter().parse(path)} - {None, "id", "layer_id"}
        names_theirs = names_theirs and "cycles" not in path
        for method, route in methods.items():
            takes_realm = any(each["name"] == "realm" for each in route.get("parameters", ()))
            for realm in (theirs["realm"], theirs["name"], f"{acme}/7", acme, None):
                own = {"realm": realm} if realm else {}
                bodies = {name: body | own for name, body in BODIES.items()} | OTHER_BODIES
                pair = {"older_id": theirs["memory_id"], "newer_id": theirs["newer_id"]}
                bodies["/tensions/resolve"] = pair | {"keep": "both"}
                bodies["/memories/batch"] = [TEXT | own]
                bodies["/approvals/answer"] = {"trace_ids": [theirs["trace_id"]], "approved": False}
                body = bodies.get(short, {}) if "requestBody" in route else None
                is_erasing_its_own = (short, method) == ("/realm", "delete") and realm
                reply = client.request(
                    method,
                    path.replace("cycles/{name}", "cycles/hygiene").format(**theirs),
                    json=body,
                    params=own | ({"dry_run": True} if is_erasing_its_own else {}),
                )
                assert_nothing_of_theirs(reply, theirs)
                is_aimed = realm and realm.startswith("globex")
                if names_theirs or (is_aimed and (takes_realm or realm in str(body))):
                    assert reply.status_code in (403, 404), (method, path, reply.text)
                elif realm == acme:  # else this route wasn't reached, and needs a body above
                    assert reply.status_code != 422 or "document-files" in path, (path, reply.text)


@pytest.mark.parametrize("role", ROLES)
def test_every_page(visitor, acme, theirs, untouched, role):
    person = visitor(role=role, realm=acme)
    routes = [route for router in ROUTERS for route in router.routes if "sign-" not in route.path]
    for route in routes:
        url = route.path.replace(":path", "").format(**theirs)
        for realm in (theirs["realm"], theirs["name"], f"{acme}/7", acme, ""):
            name = realm.partition("/")[0] or acme
            fields = {"realm": realm, "id": "vault", "name": name}
            if "GET" in route.methods:
                for search in ({}, {"q": "vault", "ended": 1, "changed": theirs["memory_id"]}):
                    reply = person.get(url, params=fields | search, follow_redirects=True)
                    assert_nothing_of_theirs(reply, theirs)
            if "POST" in route.methods:
                ticked = {f"ask-{theirs['trace_id']}": "0", "action": "ship"}
                assert_nothing_of_theirs(
                    person.submit(f"{url}?name={name}", **fields | ticked), theirs
                )
    assert "200" in person.read("/console")


def test_every_tool(http, acme, theirs, untouched):
    client = http("admin", acme)
    client.headers["Accept"] = "application/json, text/event-stream"

    def send(realm, method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return client.post("/mcp", params={"realm": realm}, json=body)

    assert send(theirs["realm"], "tools/list").status_code == 403
    values = theirs | TEXT | QUERY | {"outcome": "success"}
    for tool in send(acme, "tools/list").json()["result"]["tools"]:
        arguments = {name: values[name] for name in tool["inputSchema"].get("required", ())}
        for realm in (acme, f"{acme}/7"):
            reply = send(realm, "tools/call", name=tool["name"], arguments=arguments)
            assert_nothing_of_theirs(reply, theirs)
            is_aimed = bool(arguments.keys() & {"trace_id", "memory_id"})
            assert reply.json()["result"].get("isError", False) == is_aimed, tool["name"]


def test_a_tenants_totals_are_its_own(http, acme, theirs):
    client = http("admin", acme)
    assert client.get(f"{API}/state").json()["load"]["held"] == 1
    assert len(client.get(f"{API}/approvals").json()["items"]) == 1
    assert [each["runs"] for each in client.get(f"{API}/policy/summary").json()] == [1]
    assert client.get(f"{API}/policy").json()["approvers"]["finance"] == ["ana", "abe"]


def test_a_customers_key_reaches_neither_its_tenant_nor_a_neighbour(http, acme):
    client = http("admin", f"{acme}/7")
    for path in (f"tenants/{acme}", f"chitta?realm={acme}", f"chitta?realm={acme}/8"):
        assert client.get(f"{API}/{path}").status_code == 403
    assert http("app", acme).post(f"{API}/memories", json=TEXT).status_code == 422
    assert http("app", acme).delete(f"{API}/realm", params={"realm": acme}).status_code == 403
    assert http("admin", "plain").put(f"{API}/tenants/plain", json={}).status_code == 404


def test_a_tenant_lifts_its_own_halts_and_not_the_operators(http, mind, acme):
    client = http("admin", acme)
    own = client.post(f"{API}/halts", json={}).json()["id"]
    halts = (own, mind.halt(realm=acme, by="ops").id)
    assert [client.post(f"{API}/halts/{each}/lift").status_code for each in halts] == [200, 403]
