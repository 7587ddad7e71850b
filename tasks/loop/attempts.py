"""Tries at a step. One bad run fails alone, and one that keeps failing ends as `failed`.

Counting an attempt and failing a run need only Postgres: no policy, no model and no layer.
"""

import logging
import traceback
from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.contracts.names import Group, Status
from antahkarana.models.runs import endings, progress
from antahkarana.tasks import order
from antahkarana.tasks.loop.step import take_step
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)


def try_step(
    runtime: Runtime, group: Group, ids: Sequence[UUID], *, resent: bool = False
) -> list[UUID]:
    """Try a step on a worker. Return the runs that took it, and leave the rest to the sweep."""
    try:
        if resent and not _count_attempt(runtime, group, ids[0]):
            return []
        done = take_step(runtime, [group], ids)
    except BaseException as error:  # noqa: BLE001 (a `SystemExit` here would end only a thread)
        if len(ids) > 1:
            return [done for run_id in ids for done in try_step(runtime, group, [run_id])]
        _note_error(runtime, group, ids[0], error, resend=True)
        return []
    return done


def retry_inline(runtime: Runtime, run_id: UUID) -> None:
    """Take a run's remaining steps in this process, one at a time, until it has ended or is held.

    It raises only if an attempt can't be counted. The run then stays open, to be taken over.
    """
    for group in order.GROUPS:
        while _count_attempt(runtime, group, run_id, inline=True):
            try:
                take_step(runtime, [group], [run_id])
                break
            except Exception as error:  # noqa: BLE001
                _note_error(runtime, group, run_id, error, resend=False)


def _count_attempt(runtime: Runtime, group: Group, run_id: UUID, *, inline: bool = False) -> bool:
    """Whether to try the step. It is counted first, so a try that kills its process counts too."""
    with runtime.database.begin() as db:
        run = progress.count_attempt(db, run_id, *order.due_for(group), inline=inline)
        if run is None:
            return False
        if run.attempts <= runtime.policy_cache.tuning_or_default(db).max_attempts:
            return True
        process = "caller" if inline else "worker"
        cause = run.reason or f"its {process} died"
        reason = (
            f"The {group} step failed {run.attempts} times ({cause}). See that {process}'s log."
        )
        endings.abort_runs(db, [run_id], Status.FAILED, reason)
    runtime.notifier.publish([run_id])
    return False


def _note_error(
    runtime: Runtime, group: Group, run_id: UUID, error: BaseException, *, resend: bool
) -> None:
    """Record an error. Of one that isn't ours keep the type and place, as it may quote a user."""
    cause = str(error) if isinstance(error, AntahkaranaError) else type(error).__name__
    frames = [f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    place = " > ".join(frames[-8:])
    log.error("%s failed: %s in %s", group, cause, place, extra={"trace_id": run_id})
    with suppress(AntahkaranaError), runtime.database.begin(durable=False) as db:
        progress.note_error(db, run_id, cause, resend=resend)
