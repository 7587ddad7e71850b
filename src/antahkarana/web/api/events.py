"""What webhooks receive, for the OpenAPI document. `models/` builds these bodies in SQL."""

from datetime import datetime
from typing import Any, Literal, cast

from fastapi import APIRouter
from pydantic import BaseModel, Field, create_model

from antahkarana.contracts.access import Event
from antahkarana.contracts.names import LayerID, Status

SIGNED = "It is signed to the Standard Webhooks specification. Answer with any 2xx status."


class OfRun(BaseModel):
    trace_id: str
    realm: str
    agent: str
    action: str | None


class Verdict(OfRun):
    status: Status
    held_by: LayerID | None


class WaitingAsk(Verdict):
    reasons: list[str]
    recommended: str | None
    link: str


class Reminder(WaitingAsk):
    expires_at: datetime


class Escalated(Reminder):
    to: str = Field(description="The second group.")


class SentAnswer(BaseModel):
    by: str
    approved: bool
    reason: str | None
    edited: bool


class EndedRun(Verdict):
    approved: bool = Field(description="Whether a person's yes let it complete.")
    answers: list[SentAnswer]


_DATA: dict[Event, type[BaseModel]] = {
    Event.ASK_WAITING: WaitingAsk,
    Event.ASK_REMINDER: Reminder,
    Event.ASK_ESCALATED: Escalated,
    Event.ASK_EXPIRED: EndedRun,
    Event.RUN_ENDED: EndedRun,
    Event.ROLLBACK_NEEDED: OfRun,
}


def webhooks() -> APIRouter:
    router = APIRouter()
    for event in Event:

        def receive(body: BaseModel) -> None: ...

        receive.__annotations__["body"] = create_model(
            f"{event.name.title().replace('_', '')}Event",
            type=(cast(Any, Literal)[event.value], ...),
            timestamp=(datetime, ...),
            data=(_DATA[event], ...),
        )
        name = event.name.lower()
        router.post(event.value, operation_id=name, name=name, description=SIGNED, status_code=204)(
            receive
        )
    return router
