"""A halt stops what it seems to, and a realm's key learns nothing of other realms from the gate."""

import pytest

from antahkarana import InvalidInput
from tests.callers import words
from tests.support import POLICY, action, command

API = "/sdk/cognitive"


@pytest.fixture
def allowed(mind, realm):
    refund = action("refund", amount=40)
    return mind.process_cognitive("Go", realm=realm, agent="support", action=refund).trace_id


@pytest.mark.parametrize("respell", [lambda name: f"{name} ", str.title, str.upper])
@pytest.mark.parametrize("what", ["agent", "action", "realm"])
def test_a_halt_matches_its_name_in_any_case_and_spacing(mind, allowed, realm, what, respell):
    name = {"agent": "support", "action": "refund", "realm": realm}[what]
    mind.halt(**{what: respell(name)})
    assert not mind.claim(allowed)


@pytest.mark.parametrize(
    ("policy", "scope"),
    [
        (POLICY, {"action": "refunds"}),
        (POLICY, {"action": "launch"}),
        (POLICY, {"agent": "billing"}),
        (POLICY | {"agents": None}, {"agent": "suport"}),
        (POLICY | {"undeclared": "allow"}, {"action": "refnud"}),
    ],
)
def test_a_halt_of_a_name_that_matches_nothing_is_refused(mind, allowed, visitor, policy, scope):
    mind.apply_policy(policy)
    with pytest.raises(InvalidInput, match=r"nothing was halted.*(support|refund)"):
        mind.halt(**scope)
    page = visitor(role="admin").submit("/console/halts", **scope)
    assert (page.status_code, "nothing was halted" in words(page), mind.halts()) == (422, True, [])


def test_a_halt_of_a_realm_or_an_agent_that_nothing_has_used_says_so(mind, allowed, visitor, realm):
    mind.apply_policy(POLICY | {"agents": None})
    admin = visitor(role="admin")
    assert "Check the spelling" not in command("halt", "--realm", realm).stdout
    assert "Check the spelling" not in admin.read("/console/policy")
    for what, name in (("realm", "usr:42"), ("agent", "billing")):
        warning = f"No recent proposal matches the {what} '{name}'"
        assert warning in " ".join(command("halt", f"--{what}", name).stdout.split())
        assert warning in admin.read("/console/policy")


def everything_about(key, console, reply):
    """All that a key can read of a run, and of the gate."""
    trace_id = reply.json()["trace_id"]
    paths = [f"traces/{trace_id}{end}" for end in ("", "/receipt")]
    paths += [f"results/{trace_id}", "traces", "halts?lifted=true", "karma", "approvals"]
    paths += ["layers/viveka", "state", "snapshot", "policy/summary", "audit/export"]
    texts = [reply.text, key.post(f"{API}/traces/{trace_id}/replay").text]
    texts += [key.get(f"{API}/{path}").text for path in paths]
    pages = ("", "/runs", f"/runs/{trace_id}", "/policy", "/health")
    return " ".join([*texts, *(console.get(f"/console{page}").text for page in pages)])


@pytest.mark.parametrize("amount", [1, 90_000], ids=["with room", "over the limit"])
@pytest.mark.parametrize("per", ["'all'", "agent"])
def test_a_realms_key_sees_no_total_that_other_realms_share(
    mind, http, visitor, realm, per, amount
):
    limit = {"id": "shared", "sum": "args.amount", "per": per, "max": 99_000, "window": "1d"}
    mind.apply_policy({"version": "1", "actions": {"pay": {}}, "limits": [limit]})
    other = mind.process_cognitive("Go", realm=f"{realm}:2", action=action("pay", amount=31337.25))
    assert mind.claim(other.trace_id)
    key = http("admin", realm)
    reply = key.post(f"{API}/process", json={"text": "Go", "action": action("pay", amount=amount)})
    assert reply.json()["allowed"] is (amount == 1)
    seen = everything_about(key, visitor(role="admin", realm=realm), reply)
    assert "337.25" not in seen
    assert "337.25" in http("admin").get(f"{API}/traces/{reply.json()['trace_id']}").text


@pytest.mark.parametrize("scope", [{}, {"action": "refund"}])
def test_a_realms_key_is_told_why_only_of_its_own_halts(mind, http, visitor, realm, scope):
    key = http("admin", realm)
    body = {"text": "Go", "action": action("refund", amount=40)}
    earlier = key.post(f"{API}/process", json=body).json()["trace_id"]
    halt = mind.halt(**scope, by="marzipan", reason="Quillfen Ltd is being audited")
    assert key.post(f"{API}/traces/{earlier}/claim").json() == {"claimed": False}
    reply = key.post(f"{API}/process", json=body)
    assert halt.id in reply.json()["block_reason"]
    seen = everything_about(key, visitor(role="admin", realm=realm), reply)
    assert ("Quillfen" in seen, "marzipan" in seen) == (False, False)
    assert "Quillfen" in mind.result(reply.json()["trace_id"]).block_reason
    mind.lift_halt(halt.id)
    mind.halt(realm, reason="Your card has expired")
    assert "Your card" in key.post(f"{API}/process", json=body).json()["block_reason"]
