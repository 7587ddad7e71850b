"""Keys and webhooks."""

from datetime import datetime
from enum import StrEnum

from pydantic import HttpUrl

from antahkarana.contracts.values import Frozen, Name


class Role(StrEnum):
    """Each may do all that the one before may."""

    APP = "app"
    APPROVER = "approver"
    ADMIN = "admin"

    def covers(self, needed: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(needed)


class NewKey(Frozen, frozen=True):
    name: Name
    role: Role = Role.APP
    realm: Name | None = None


class Key(NewKey, frozen=True):
    id: str
    created_at: datetime
    revoked_at: datetime | None


class Event(StrEnum):
    ASK_WAITING = "ask.waiting"
    RUN_ENDED = "run.ended"
    ROLLBACK_NEEDED = "rollback.needed"


class NewWebhook(Frozen, frozen=True):
    url: HttpUrl
    events: tuple[Event, ...] = tuple(Event)
    realm: Name | None = None


class Webhook(NewWebhook, frozen=True):
    id: str
    secret: str | None = None
    """Given once, when the webhook is added."""
    waiting: int = 0
    last_error: str | None = None
