"""Routes that only read."""

from fastapi import APIRouter, Request

from antahkarana.contracts import views
from antahkarana.contracts.errors import InvalidInput, NotFound, Unavailable
from antahkarana.contracts.health import MemoryHealth
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.values import Name, Text, UnitFloat
from antahkarana.contracts.views import Data
from antahkarana.web.api.replies import Health, Snapshot, described_by
from antahkarana.web.api.shapes import Limit, RequestBody, sdk_arguments
from antahkarana.web.caller import Who
from antahkarana.web.routing import OPEN

router = APIRouter(tags=["inspection"])


class Stimulus(RequestBody, frozen=True):
    text: Text
    realm: Name = DEFAULT
    priority: UnitFloat = 0.5


@router.get("/health", openapi_extra=OPEN, **described_by(Health))
def health(request: Request) -> Data:
    """503 when runs can't be accepted. It needs no key, and a key for all realms gets details."""
    status = request.state.mind.status()
    caller = request.state.caller
    if "postgres_read_only" in status["faults"]:
        raise Unavailable("Postgres is read-only.")
    if "postgres_unavailable" in status["faults"]:
        raise Unavailable("Postgres can't be used.")
    if status["healthy"]:
        summary: Data = {"status": "ok"}
    else:
        summary = {"status": "degraded", "faults": status["faults"], "stalled": status["stalled"]}
    return summary | status if caller and caller.reaches(None) else summary


@router.get("/snapshot")
def snapshot(caller: Who, realm: str | None = None) -> Snapshot:
    """The stack's state, with memory's health and the cycles."""
    mind = caller.mind
    realm = caller.realm_filter(realm)
    stack = mind.cognitive_stack_state(realm=realm)
    return {**stack, "health": mind.health(realm), "cycles": mind.cycles(realm=realm)}


@router.get("/state")
def state(caller: Who, realm: str | None = None, limit: Limit = 10) -> views.StackState:
    return caller.mind.cognitive_stack_state(limit, realm=caller.realm_filter(realm))


@router.get("/layers")
def layers(caller: Who, realm: str | None = None) -> list[views.LayerSummary]:
    return caller.mind.cognitive_layers(realm=caller.realm_filter(realm))


@router.get("/layers/{layer_id}", **described_by(views.LayerState))
def layer(caller: Who, layer_id: str, realm: str | None = None, limit: Limit = 10) -> Data:
    try:
        known = LayerID(layer_id)
    except InvalidInput as error:
        raise NotFound(str(error)) from None
    realm = caller.realm_filter(realm)
    return dict(caller.redact(caller.mind.cognitive_layer_state(known, realm=realm, limit=limit)))


@router.get("/identity")
def identity(caller: Who, agent: str = DEFAULT, realm: str | None = None) -> views.AgentIdentity:
    return caller.mind.identity(agent, caller.realm_or_default(realm))


@router.get("/functional-state")
def functional_state(
    caller: Who, agent: str = DEFAULT, realm: str | None = None
) -> views.AgentPressure:
    """The pressure on an agent in a realm."""
    return caller.mind.pressure(agent, caller.realm_or_default(realm))


@router.post("/salience")
def salience(caller: Who, body: Stimulus) -> views.Salience:
    return caller.mind.salience(**sdk_arguments(body, caller, changes=False))


@router.get("/memory-health")
def memory_health(caller: Who, realm: str | None = None) -> MemoryHealth:
    return caller.mind.health(caller.realm_filter(realm))


@router.get("/introspection")
def introspect(caller: Who, realm: str | None = None) -> views.Introspection:
    return caller.mind.introspect(caller.realm_filter(realm))


@router.get("/cycles")
def cycles(caller: Who, realm: str | None = None) -> list[views.CycleState]:
    return caller.mind.cycles(realm=caller.realm_filter(realm))
