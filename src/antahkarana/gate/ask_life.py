"""What the rules behind an ask say of its life: when it reminds, escalates and expires."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from antahkarana.contracts.access import Event
from antahkarana.contracts.policy import Asking, duration_of
from antahkarana.contracts.request import DAY, Request
from antahkarana.models.gate.ask_timers import NewTimer


def timers(run_id: UUID, sources: Sequence[Asking]) -> list[NewTimer]:
    """Return one reminder, and one escalation for each group. Where rules differ, the earliest."""
    waits = [(Event.ASK_REMINDER.value, "", each.remind) for each in sources if each.remind]
    escalations = (each.escalate for each in sources if each.escalate)
    waits += [(Event.ASK_ESCALATED.value, each.to, each.after) for each in escalations]
    latest_first = sorted(waits, key=lambda wait: duration_of(wait[2]), reverse=True)
    earliest = {(event, group): duration_of(wait) for event, group, wait in latest_first}
    return [NewTimer(run_id, *key, wait) for key, wait in earliest.items()]


def life(request: Request, sources: Sequence[Asking]) -> timedelta | None:
    """Return the shortest `expires`. A shorter `ttl` that the app itself has chosen comes first.

    With neither, an ask whose last timer is a day away or more lasts for a day beyond that.
    """
    is_chosen = request.ttl != DAY and not (request.action and request.action.pauses)
    if not (lives := [duration_of(each.expires) for each in sources if each.expires]):
        day = timedelta(seconds=DAY)
        last = max((timer.wait for timer in timers(UUID(int=0), sources)), default=timedelta())
        return last + day if last >= day and request.ttl == DAY else None
    return min(lives + [timedelta(seconds=request.ttl)] * is_chosen)
