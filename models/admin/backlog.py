"""What waits for somebody outside the loop: a webhook's receiver, an approver, the app or beat."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, func, select, true

from antahkarana.contracts.listing import ActionState
from antahkarana.models.admin.cycles import CycleRow
from antahkarana.models.admin.outbox import EventRow, WebhookRow
from antahkarana.models.db.base import fetch_all
from antahkarana.models.gate.asks import ANSWERABLE, AskRow
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.runs.listing import ACTION_STATE
from antahkarana.models.runs.runs import RunRow

LONGEST_LOOK_BACK = timedelta(days=31)


class FailingWebhook(NamedTuple):
    id: UUID
    error: str
    waiting: int
    is_disabled: bool


def failing_webhooks(db: Connection) -> list[FailingWebhook]:
    """Those whose latest delivery failed, or that keep failing on one event while others arrive."""
    own = EventRow.webhook_id == WebhookRow.id
    waiting = select(func.count()).where(own).scalar_subquery()
    is_retrying = select(EventRow.id).where(own, EventRow.attempts > 1).exists()
    error = func.coalesce(WebhookRow.last_error, "some events fail")
    failing = select(WebhookRow.id, error, waiting, WebhookRow.disabled_at.is_not(None))
    failing = failing.where(WebhookRow.last_error.is_not(None) | is_retrying)
    return fetch_all(db, FailingWebhook, failing.order_by(waiting.desc()))


def undelivered_events(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(EventRow)).scalar_one()


def longest_ask(db: Connection) -> timedelta:
    age = select(func.now() - func.min(AskRow.asked_at)).join(RunRow, RunRow.id == AskRow.run_id)
    return db.scalar(age.where(*ANSWERABLE)) or timedelta()


def unclaimed(db: Connection, after: timedelta, lapsed_within: timedelta) -> list[UUID]:
    """The runs whose actions a person approved at least `after` ago, or that have lapsed lately."""
    is_late = (AskRow.answered_at < func.now() - after) | (LedgerRow.claimable_until < func.now())
    approved = (
        select(AskRow.run_id)
        .join(LedgerRow, LedgerRow.run_id == AskRow.run_id)
        .where(
            AskRow.approved == true(), AskRow.answered_at > func.now() - LONGEST_LOOK_BACK, is_late
        )
        .where(LedgerRow.claimable_until > func.now() - lapsed_within)
        .where(ACTION_STATE.in_([ActionState.CLAIMABLE.value, ActionState.LAPSED.value]))
    )
    return list(db.scalars(approved.order_by(AskRow.answered_at)))


def since_last_night(db: Connection) -> timedelta:
    """Since a night for all realms last ended, or if none has, since the first cycle began."""
    nights = select(func.max(CycleRow.finished_at)).filter_by(name="nightly", realm=None)
    first = select(func.min(CycleRow.started_at))
    last = func.coalesce(nights.scalar_subquery(), first.scalar_subquery())
    age: timedelta | None = db.scalar(select(func.now() - last))
    return age or timedelta()
