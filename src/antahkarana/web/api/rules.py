"""Routes on tools' results, halts, and how the rules have fared."""

from typing import Annotated

from fastapi import APIRouter, Body

from antahkarana.contracts.access import Role
from antahkarana.contracts.history import Halt, NewHalt, NewObservation, RuleSummary
from antahkarana.contracts.policy import Policy, Sentence
from antahkarana.contracts.views import Data
from antahkarana.web.api.replies import described_by
from antahkarana.web.api.shapes import (
    IdempotencyKey,
    Limit,
    RequestBody,
    sdk_arguments,
    with_idempotency_key,
)
from antahkarana.web.caller import Who

router = APIRouter(tags=["the gate"])
_MAY_NAME_OTHERS = ("require", "sum", "per", "variables", "budget", "delegators")
EXAMPLE = {"name": "get_order", "arguments": {"id": 7}, "result": {"status": "delivered"}}


class Observation(NewObservation, RequestBody, frozen=True):
    pass


class CurrentPolicy(Policy, frozen=True):
    """The policy as it was written, so a field that has its default may be absent."""


class Lifting(RequestBody, frozen=True):
    reason: Sentence | None = None


@router.post("/observations", status_code=204)
def observe(
    caller: Who,
    body: Annotated[Observation, Body(examples=[EXAMPLE])],
    idempotency_key: IdempotencyKey = None,
) -> None:
    """Record what a tool returned."""
    arguments = dict(body) | sdk_arguments(body, caller)
    caller.mind.observe(**with_idempotency_key(arguments, idempotency_key))


@router.get("/halts")
def halts(
    caller: Who, realm: str | None = None, lifted: bool = False, limit: Limit = 1_000
) -> list[Halt]:
    """The halts that stand, or with `lifted` the past ones too."""
    found = caller.mind.halts(realm=caller.realm_filter(realm), lifted=lifted, limit=limit)
    hidden = dict.fromkeys(("by", "reason", "lifted_by", "lift_reason"))
    return [
        each
        if caller.reaches(each.realm)
        else each.model_copy(update=hidden | {"realm": each.realm and caller.key.realm})
        for each in found
    ]


@router.post("/halts", status_code=201)
def halt(caller: Who, body: Annotated[NewHalt, Body(examples=[{"action": "refund"}])]) -> Halt:
    """Stop actions, in the name of the key. A bound key halts only what it reaches."""
    caller.require(Role.ADMIN)
    scope = body.model_copy(update={"realm": caller.realm_filter(body.realm)})
    return caller.services.gate.halt(scope, caller.key.name, exact_realm=not caller.reaches(None))


@router.post("/halts/{halt_id}/lift")
def lift_halt(caller: Who, halt_id: str, body: Lifting = Lifting()) -> Halt:  # noqa: B008
    """End a halt, in the name of the key."""
    mind = caller.require(Role.ADMIN)
    return mind.lift_halt(caller.owned("halt", halt_id), caller.key.name, body.reason)


@router.get("/policy", **described_by(CurrentPolicy))
def policy(caller: Who) -> Data:
    """The current policy. A bound key gets none of the parts that may name somebody else's."""
    whole = caller.mind.policy()
    if caller.reaches(None):
        return whole
    tenant = caller.services.browsing.rulebook(caller.key.realm).tenant
    members = tenant.approvers if tenant else {}
    return _without_private(whole) | {
        "approvers": {group: members.get(group, []) for group in whole.get("approvers", {})},
        "agents": {
            name: _without_private(a or {}) for name, a in (whole.get("agents") or {}).items()
        },
        "rules": list(map(_without_private, whole.get("rules", ()))),
        "limits": list(map(_without_private, whole.get("limits", ()))),
    }


def _without_private(section: Data) -> Data:
    return {name: value for name, value in section.items() if name not in _MAY_NAME_OTHERS}


@router.get("/policy/summary")
def rule_summary(
    caller: Who, realm: str | None = None, since: str | None = None
) -> list[RuleSummary]:
    """How many runs each rule held, or in shadow mode would have held."""
    return caller.mind.rule_summary(realm=caller.realm_filter(realm), since=since)
