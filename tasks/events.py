"""What the outside is told when a run comes to rest. It holds none of the user's words."""

from collections.abc import Iterator
from typing import Any

from antahkarana.contracts.access import Event
from antahkarana.workers.guard.approval import ApprovalRecord
from antahkarana.workers.guard.settlement import Settlement
from antahkarana.workers.run import Run


def events_of(run: Run, settled: Settlement) -> Iterator[tuple[Event, dict[str, Any]]]:
    request, ask = run.request, run.verdict(ApprovalRecord)
    data = {
        "trace_id": run.id,
        "realm": request.realm,
        "agent": request.agent,
        "action": request.action and request.action.name,
        "status": settled.status,
        "held_by": settled.held_by,
    }
    if settled.wake_at is None:
        yield Event.RUN_ENDED, data | {"approved": bool(ask and ask.status == "approved")}
    elif ask and ask.status == "waiting":  # the controller admitted it, so this is its transport
        yield Event.ASK_WAITING, data | {"reasons": ask.reasons, "recommended": ask.recommended}
