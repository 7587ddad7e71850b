"""The shapes, for the OpenAPI document, of replies that the client gives as plain dicts."""

from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from antahkarana.contracts import views
from antahkarana.contracts.health import MemoryHealth
from antahkarana.contracts.names import Hold, LayerID, Status
from antahkarana.contracts.request import Request
from antahkarana.contracts.result import GivenAnswer, LedgerEntry
from antahkarana.contracts.signals import Impression
from antahkarana.workers.core.records import record_types

_STANDING = {"status": Status, "held_by": LayerID | None}


def described_by(model: object) -> dict[str, Any]:
    """A route's settings, for a reply that is documented by a model and not rebuilt through it."""
    return {"response_model": None, "responses": {200: {"model": model}}}


class Snapshot(views.StackState):
    health: MemoryHealth
    cycles: list[views.CycleState]


class Health(BaseModel):
    """A key for all realms also gets the rest of `status`."""

    model_config = ConfigDict(extra="allow")

    status: Literal["ok", "degraded"]
    faults: list[str] = []
    stalled: list[str] = []


class ShownObjection(BaseModel):
    layer: LayerID
    hold: Hold
    reason: str
    rule: str | None
    until: str | None


class ShownDocument(BaseModel):
    id: str | None
    realm: str | None
    revision: int
    memory_ids: list[str]


def _refined(view: type, **types: Any) -> type[BaseModel]:
    fields: dict[str, Any] = {k: (v, ...) for k, v in (get_type_hints(view) | types).items()}
    return create_model(view.__name__, __doc__=view.__doc__, **fields)


def _section(record: type[BaseModel], *left_out: str, **added: Any) -> Any:
    """A part of a receipt, which may have more fields than its record."""
    fields: dict[str, Any] = {
        name: (field.annotation, ...)
        for name, field in record.model_fields.items()
        if not (field.exclude or field.exclude_if or name in left_out)
    }
    fields |= {name: (kind, ...) for name, kind in added.items()}
    config = ConfigDict(extra="allow")
    return create_model(f"{record.__name__}Section", __config__=config, **fields) | None


_SECTIONS = {
    name: _section(record, outcome=str)
    for name, record in record_types().items()
    if name in get_type_hints(views.Receipt)
}
Receipt = _refined(
    views.Receipt,
    **_STANDING,
    **_SECTIONS | {"action_ledger": _section(LedgerEntry, "trace_id", "realm", result=str)},
    objections=list[ShownObjection],
    shadow=list[ShownObjection],
    documents=list[ShownDocument],
    answers=list[GivenAnswer],
)
Trace = _refined(views.Trace, **_STANDING, request=Request | None, passes=list[list[Impression]])
