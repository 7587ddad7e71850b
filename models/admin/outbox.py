"""Webhooks, and the outbox of events. An event commits with the change that it tells of."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import (
    JSON,
    Connection,
    ForeignKey,
    Index,
    cast,
    delete,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.access import Event, NewWebhook
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import CreatedAt, Id, Row, among, fetch_all, fetch_first
from antahkarana.models.db.prepared import Write


class WebhookRow(Row):
    __tablename__ = "webhooks"

    id: Mapped[Id] = mapped_column(primary_key=True)
    url: Mapped[str]
    secret: Mapped[str] = mapped_column(comment="It signs, so it can't be stored as a hash.")
    events: Mapped[list[str]]
    realm: Mapped[str | None] = mapped_column(index=True)
    last_error: Mapped[str | None]
    format: Mapped[str] = mapped_column(server_default="events")
    paused_until: Mapped[datetime | None]
    disabled_at: Mapped[datetime | None]


class EventRow(Row):
    __tablename__ = "outbox"
    __table_args__ = (Index(None, "webhook_id", "due_at"),)

    id: Mapped[UUID] = mapped_column(primary_key=True, server_default=func.gen_random_uuid())
    webhook_id: Mapped[UUID] = mapped_column(ForeignKey(WebhookRow.id, ondelete="CASCADE"))
    type: Mapped[str]
    data: Mapped[dict[str, Any]] = mapped_column(JSON)
    attempts: Mapped[int] = mapped_column(server_default="0")
    created_at: Mapped[CreatedAt]
    due_at: Mapped[CreatedAt]


def posting(events: str) -> str:
    """Return the SQL that posts each row of a subquery: an event's type, and its data."""
    tenant = tenants.name_of("data ->> 'realm'")
    return f"""
        INSERT INTO antahkarana.outbox (webhook_id, type, data)
        SELECT w.id, type, data FROM antahkarana.webhooks w, {events} event (type, data)
        WHERE type = ANY(w.events) AND w.disabled_at IS NULL AND (
            w.realm IS NULL OR w.realm = data ->> 'realm' OR w.realm = {tenant})"""


_POST = Write(event=posting("(SELECT CAST(:type AS text), CAST(:data AS json))"))
_IS_PAUSED = func.coalesce(WebhookRow.paused_until > func.now(), False)


def post(db: Connection, event: Event, data: dict[str, Any]) -> None:
    _POST.defer(db, {"type": event.value, "data": to_json(data).decode()})


def add_webhook(db: Connection, webhook: NewWebhook, secret: str) -> UUID:
    added = insert(WebhookRow).values(webhook.model_dump(mode="json") | {"secret": secret})
    return db.execute(added.returning(WebhookRow.id)).scalar_one()


def every_webhook(db: Connection) -> list[WebhookRow]:
    return fetch_all(db, WebhookRow, select(WebhookRow).order_by(WebhookRow.id))


def remove_webhook(db: Connection, webhook_id: UUID) -> bool:
    return db.execute(delete(WebhookRow).filter_by(id=webhook_id)).rowcount > 0


def webhooks_with_due_events(db: Connection) -> list[WebhookRow]:
    due = select(EventRow.id).where(
        EventRow.webhook_id == WebhookRow.id, EventRow.due_at <= func.now()
    )
    return fetch_all(db, WebhookRow, select(WebhookRow).where(due.exists(), ~_IS_PAUSED))


def count_undelivered(db: Connection, webhook_id: UUID) -> int:
    return db.execute(select(func.count()).where(EventRow.webhook_id == webhook_id)).scalar_one()


def take(db: Connection, webhook_id: UUID, lease: timedelta) -> EventRow | None:
    """Lease the next due event. If the process that took it dies, it is due after the lease."""
    due = select(EventRow.id).filter_by(webhook_id=webhook_id).where(EventRow.due_at <= func.now())
    due = due.where(~select(WebhookRow.id).filter_by(id=webhook_id).where(_IS_PAUSED).exists())
    first = due.order_by(EventRow.due_at).limit(1).with_for_update(skip_locked=True)
    taken = update(EventRow).values(due_at=func.now() + lease, attempts=EventRow.attempts + 1)
    return fetch_first(
        db, EventRow, taken.filter_by(id=first.scalar_subquery()).returning(EventRow)
    )


def record_delivery(
    db: Connection, event: EventRow, error: str | None, retry_in: timedelta | None
) -> None:
    db.execute(
        update(WebhookRow)
        .filter_by(id=event.webhook_id)
        .where(WebhookRow.last_error.is_distinct_from(error))
        .values(last_error=error)
    )
    if retry_in:
        db.execute(update(EventRow).filter_by(id=event.id).values(due_at=func.now() + retry_in))
    else:
        drop(db, event)


def drop(db: Connection, event: EventRow) -> None:
    db.execute(delete(EventRow).filter_by(id=event.id))


def pause(db: Connection, webhook_id: UUID, length: timedelta) -> None:
    """Hold back all of a webhook's events, also those that are posted meanwhile."""
    until = func.greatest(WebhookRow.paused_until, func.now() + length)
    db.execute(update(WebhookRow).filter_by(id=webhook_id).values(paused_until=until))


def disable(db: Connection, webhook_id: UUID) -> None:
    db.execute(update(WebhookRow).filter_by(id=webhook_id).values(disabled_at=func.now()))
    db.execute(delete(EventRow).filter_by(webhook_id=webhook_id))


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Take the approvers' words out of these runs' undelivered events."""
    of_runs = among(EventRow.data["trace_id"].as_string(), map(str, run_ids))
    wordless = cast(EventRow.data, JSONB).concat(cast({"answers": []}, JSONB))
    endings = update(EventRow).where(of_runs, EventRow.type == Event.RUN_ENDED)
    db.execute(endings.values(data=cast(wordless, JSON)))


def erase(db: Connection, realm: str) -> None:
    """Drop the realm's undelivered events. An ending is still sent, without any name."""
    of_realm = EventRow.data["realm"].as_string() == realm
    db.execute(delete(EventRow).where(of_realm, EventRow.type != Event.RUN_ENDED))
    nameless = cast(EventRow.data, JSONB).concat(cast({"realm": "", "answers": []}, JSONB))
    db.execute(update(EventRow).where(of_realm).values(data=cast(nameless, JSON)))
