"""What the objections come to."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from antahkarana.contracts.names import Hold, LayerID, Status
from antahkarana.contracts.signals import strongest
from antahkarana.workers.guard.approval import ApprovalRecord
from antahkarana.workers.run import Run

_STATUS = {
    Hold.EXPIRE: Status.EXPIRED,
    Hold.DENY: Status.BLOCKED,
    Hold.DEFER: Status.DEFERRED,
    Hold.WAIT: Status.DEFERRED,
    Hold.ASK: Status.AWAITING_APPROVAL,
    Hold.DISCARD: Status.DISCARDED,
}


@dataclass(frozen=True)
class Settlement:
    status: Status
    hold: Hold | None = None
    held_by: LayerID | None = None
    reason: str | None = None
    wake_at: datetime | None = None
    """When a run that waits makes its next pass, if nothing wakes it sooner."""


def settle(run: Run) -> Settlement:
    held = strongest(run.objections)
    approval = run.verdict(ApprovalRecord)
    answer = approval.status if approval else None
    if not held or (held[0].hold is Hold.ASK and answer == "approved"):
        return Settlement(Status.COMPLETED)
    hold, reasons = held[0].hold, [one.reason for one in held]
    status, wake_at = _STATUS[hold], None
    if hold is Hold.WAIT:
        wake_at = min([run.expires_at, *(one.until for one in held if one.until)])
    elif hold is Hold.ASK and answer == "over_budget":
        tomorrow = datetime.combine(run.now.astimezone(UTC).date() + timedelta(days=1), time(), UTC)
        status, wake_at = Status.DEFERRED, min(run.expires_at, tomorrow)
        reasons.append("Today's budget of asks doesn't admit it, but a person can still answer.")
    elif hold is Hold.ASK:
        wake_at = run.expires_at
    return Settlement(status, hold, held[0].layer, " ".join(reasons), wake_at)
