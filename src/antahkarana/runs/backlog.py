"""Work that is left lying, though every run ends. `status`, `doctor` and the metrics report it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Self
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.views import BacklogFigures
from antahkarana.models.admin import backlog
from antahkarana.models.admin.backlog import FailingWebhook

HOUR = timedelta(hours=1)
OLD_ASK = 4 * HOUR
UNCLAIMED_AFTER = timedelta(minutes=5)
LAPSED_WITHIN = 24 * HOUR
LATE_NIGHT = 30 * HOUR
MAX_NAMED = 3


class Overdue(StrEnum):
    WEBHOOK_FAILING = "webhook_failing"
    ASK_OLD = "ask_old"
    APPROVAL_UNCLAIMED = "approval_unclaimed"
    NIGHT_LATE = "night_late"


@dataclass(frozen=True)
class Backlog:
    webhooks: list[FailingWebhook]
    undelivered: int
    longest_ask: timedelta
    unclaimed: list[UUID]
    since_night: timedelta

    @classmethod
    def read(cls, db: Connection) -> Self:
        return cls(
            backlog.failing_webhooks(db),
            backlog.undelivered_events(db),
            backlog.longest_ask(db),
            backlog.unclaimed(db, UNCLAIMED_AFTER, LAPSED_WITHIN),
            backlog.since_last_night(db),
        )

    def figures(self) -> BacklogFigures:
        return {
            "webhooks_failing": len(self.webhooks),
            "webhook_events_waiting": self.undelivered,
            "oldest_ask_seconds": round(self.longest_ask.total_seconds()),
            "approved_unclaimed": len(self.unclaimed),
            "since_night_seconds": round(self.since_night.total_seconds()),
            "overdue": [name.value for name, _ in self.warnings()],
        }

    def warnings(self) -> Iterator[tuple[Overdue, str]]:
        if self.webhooks:  # by id, since an address may be a secret
            named = "; ".join(map(_described, self.webhooks[:MAX_NAMED]))
            yield (
                Overdue.WEBHOOK_FAILING,
                f"Failing webhooks: {len(self.webhooks):,}. {named}. Mend the receiver, or remove "
                "the webhook. `antahkarana webhooks list` has their addresses.",
            )
        if self.longest_ask > OLD_ASK:
            yield (
                Overdue.ASK_OLD,
                f"The oldest ask has waited for {self.longest_ask / HOUR:.0f} h. Answer it in the "
                "console's inbox, and consider `remind` or `escalate` on its rule.",
            )
        if self.unclaimed:
            yield (
                Overdue.APPROVAL_UNCLAIMED,
                f"Approved actions that nobody claimed: {len(self.unclaimed):,}, such as the run "
                f"{self.unclaimed[0]}. Check that your app carries them out on `run.ended`.",
            )
        if self.since_night > LATE_NIGHT:
            yield (
                Overdue.NIGHT_LATE,
                f"The nightly cycle is late: none has ended for {self.since_night / HOUR:.0f} h. "
                "Check `beat` and `subconscious`, or run `antahkarana cycle run nightly`.",
            )


def _described(webhook: FailingWebhook) -> str:
    state = "it is disabled" if webhook.is_disabled else f"events waiting: {webhook.waiting:,}"
    return f"{webhook.id} ({webhook.error.rstrip('.')}, {state})"
