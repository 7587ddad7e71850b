"""A worker's try at a step: one bad run fails alone, and one that keeps failing is given up."""

import logging
import traceback
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from antahkarana.contracts.access import Event
from antahkarana.contracts.errors import AntahkaranaError, Deadlock, Unavailable
from antahkarana.contracts.names import Group, Status
from antahkarana.models import asks, ledger, outbox, progress, reservations, runs
from antahkarana.tasks import order
from antahkarana.tasks.runtime import Runtime
from antahkarana.tasks.step import take_step

log = logging.getLogger(__name__)


def try_step(
    runtime: Runtime,
    group: Group,
    ids: Sequence[UUID],
    *,
    resent: bool = False,
    advised: bool = False,
) -> list[UUID]:
    """`take_step` for a worker. One bad run fails alone, and what fails is left to the sweep."""
    try:
        if resent and not _may_try_again(runtime, group, ids[0]):
            return []
        return take_step(runtime, [group], ids, advised=advised)
    except Exception as error:  # noqa: BLE001
        if isinstance(error, Unavailable) and not isinstance(error, Deadlock):
            log.warning("%s waits for the sweep: %s", group, error)
            return []
        if len(ids) > 1:
            return [done for one in ids for done in try_step(runtime, group, [one])]
        # The error's type and place only: its message could quote the user.
        log.error("%s failed: %s", group, _place(error), extra={"trace_id": ids[0]})
        cause = str(error) if isinstance(error, AntahkaranaError) else type(error).__name__
        with suppress(Unavailable), runtime.database.begin(durable=False) as db:
            progress.note_error(db, ids[0], cause)
        return []


def _may_try_again(runtime: Runtime, group: Group, run_id: UUID) -> bool:
    """Count the attempt before it is made, so that one that kills its worker counts too."""
    with runtime.database.begin() as db:
        row = progress.count_attempt(db, run_id, *order.due_for(group))
        if row is None:
            return False
        if row.attempts <= runtime.catalog.at(db, row.policy_id, row.tuning_id).tuning.max_attempts:
            return True
        cause = row.reason or "its worker died"
        reason = f"The {group} step failed {row.attempts} times ({cause}). See that worker's log."
        runs.change(db, run_id, status=Status.FAILED, reason=reason, flagged=True)
        whose = {"realm": row.realm, "agent": row.agent, "action": row.action}
        ledger.record(db, run_id, verdict=Status.FAILED, **whose)
        reservations.release(db, run_id)
        ask = asks.get(db, run_id)
        ending = {"status": Status.FAILED, "held_by": None, "approved": bool(ask and ask.approved)}
        outbox.post(db, [(Event.RUN_ENDED, {"trace_id": run_id} | whose | ending)])
    runtime.bell.ring([run_id])
    return False


def _place(error: BaseException) -> str:
    frames = [f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return f"{type(error).__name__} in {' > '.join(frames[-8:])}"
