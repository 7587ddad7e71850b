"""Keys and webhooks."""

from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from pydantic import HttpUrl, field_validator, model_validator

from antahkarana.contracts.values import Frozen, Name


class Role(StrEnum):
    """What an API key may do. Every role includes `app`."""

    APP = "app"
    """May use memory, submit runs, and claim and report actions."""
    APPROVER = "approver"
    """May also approve and reject actions."""
    DELEGATE = "delegate"
    """An approver that may pass `by`, to answer for a person whom its app has signed in."""
    ADMIN = "admin"
    """An approver that may also manage the policy, the tuning, tenants, keys and webhooks."""

    def covers(self, needed: "Role") -> bool:
        """Whether this role includes `needed`."""
        return needed in (self, Role.APP) or (needed is Role.APPROVER and self is not Role.APP)


class NewKey(Frozen, frozen=True):
    """The settings of an API key to create."""

    name: Name
    """Who holds the key. Approvals are recorded in this name."""
    role: Role = Role.APP
    """What the key may do."""
    realm: Name | None = None
    """The only realm or tenant that the key may access, or None for all realms."""


class Key(NewKey, frozen=True):
    """An API key, without its secret."""

    id: str
    """The id to pass to `revoke_key`."""
    created_at: datetime
    """When the key was created."""
    revoked_at: datetime | None
    """When the key was revoked, or None while it works."""
    tenant: str | None = None
    """The tenant that its realm is, or belongs to."""

    @property
    def has_one_realm(self) -> bool:
        """Whether it is bound to a realm that is no tenant."""
        return self.realm not in (None, self.tenant)


class Event(StrEnum):
    """An event that a webhook can subscribe to."""

    ASK_WAITING = "ask.waiting"
    """An action is waiting for a person's approval."""
    ASK_REMINDER = "ask.reminder"
    """An ask has waited for as long as its rule's `remind`."""
    ASK_ESCALATED = "ask.escalated"
    """An ask may now be answered by a second group too."""
    ASK_EXPIRED = "ask.expired"
    """An ask's life has ended with no answer. Its run ends too."""
    RUN_ENDED = "run.ended"
    """A run reached a final status."""
    ROLLBACK_NEEDED = "rollback.needed"
    """An action was reported as regretted, which opened a rollback task."""


CHAT_EVENTS = (Event.ASK_WAITING, Event.ASK_REMINDER, Event.ASK_ESCALATED)


class NewWebhook(Frozen, frozen=True):
    """The settings of a webhook to add."""

    url: HttpUrl
    """Where events are posted. A `user:password@` in it is sent, and is shown as `***@`."""
    events: tuple[Event, ...] = tuple(Event)
    """The events to send. The default is all of them."""
    realm: Name | None = None
    """Send only this realm's or tenant's events. None means every realm's."""
    format: Literal["events", "slack"] = "events"
    """`slack` posts each ask as a chat message to a Slack-style incoming webhook."""

    @model_validator(mode="before")
    @classmethod
    def _chat_gets_asks_only(cls, fields: Any) -> Any:
        if not (isinstance(fields, dict) and fields.get("format") == "slack"):
            return fields
        events = fields.get("events", CHAT_EVENTS)
        if not (isinstance(events, list | tuple) and all(each in CHAT_EVENTS for each in events)):
            raise ValueError(f"the format 'slack' sends only {', '.join(CHAT_EVENTS)}")
        return fields | {"events": events}


class Webhook(NewWebhook, frozen=True):
    """A webhook and its delivery state."""

    id: str
    """The id to pass to `remove_webhook`."""
    secret: str | None = None
    """The signing secret. It is returned only when the webhook is added."""
    waiting: int = 0
    """The number of events not yet delivered."""
    last_error: str | None = None
    """Why the latest delivery failed, if it did."""
    paused_until: datetime | None = None
    """Nothing is sent before this time, because the receiver asked for a pause or is overloaded."""
    disabled_at: datetime | None = None
    """When the receiver answered that it is gone. It gets no more events."""

    @field_validator("url")
    @classmethod
    def _hide_login(cls, url: HttpUrl) -> HttpUrl:
        if not (url.username or url.password):
            return url
        return HttpUrl(f"{url.scheme}://***@{str(url).partition('@')[2]}")
