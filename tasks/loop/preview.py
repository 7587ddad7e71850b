"""What a run would find for a message, with no run and no memory stored."""

import math
from datetime import timedelta
from uuid import uuid4

from antahkarana.contracts.names import Group
from antahkarana.contracts.request import Request
from antahkarana.models.db.base import clock
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.driver import Preview
from antahkarana.workers.core.run import Run

GROUPS = (Group.SENSE, Group.ATTEND, Group.ALIGN, Group.DECIDE)


def preview(
    runtime: Runtime, request: Request, chars: int | None = None, also_realms: tuple[str, ...] = ()
) -> Run:
    """Take a request through the groups before the gate, and apply none of their effects."""
    runtime.encoder.check()
    with runtime.database.begin() as db:
        now = clock(db)
        rulebook, tuning = runtime.policy_cache.current(db)
        if chars:
            count = math.ceil(tuning.context_memories * max(1, chars / tuning.context_chars))
            tuning = tuning.model_copy(update={"context_chars": chars, "context_memories": count})
        run = Run(
            uuid4(), 1, request, rulebook, tuning, now, now, now + timedelta(days=1), also_realms
        )
        slow_work = runtime.driver.plan(db, GROUPS, [run])
    runtime.driver.prepare(slow_work)
    with runtime.database.begin() as db:
        for group in GROUPS:
            runtime.driver.drive(group, run, Preview(db))
    return run
