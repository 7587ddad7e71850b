"""A worker's try at a step: one bad run fails alone, and one that keeps failing is given up."""

import logging
import traceback
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from antahkarana.contracts.access import Event
from antahkarana.contracts.errors import AntahkaranaError, Unavailable
from antahkarana.contracts.names import Group, Status
from antahkarana.models import ledger, outbox, progress, reservations, runs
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
    except Unavailable as error:
        log.warning("%s waits for the sweep: %s", group, error)
        return []
    except Exception as error:  # noqa: BLE001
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
        ledger.record(db, run_id, realm=row.realm, agent=row.agent, verdict=Status.FAILED)
        reservations.release(db, run_id)
        ended = {
            "trace_id": run_id,
            "realm": row.realm,
            "agent": row.agent,
            "status": Status.FAILED,
        }
        unknown = {"action": None, "held_by": None, "approved": False}
        outbox.post(db, [(Event.RUN_ENDED, ended | unknown)])
    runtime.bell.ring([run_id])
    return False


def _place(error: BaseException) -> str:
    frames = [f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return f"{type(error).__name__} in {' > '.join(frames[-8:])}"
