"""What a run would find for a message, with no run and no memory stored."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import Connection

from antahkarana.contracts.names import Group
from antahkarana.contracts.request import Request
from antahkarana.models.runs import snapshot
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.driver import Preview
from antahkarana.workers.core.run import Run

GROUPS = (Group.SENSE, Group.ATTEND, Group.ALIGN, Group.DECIDE)


@contextmanager
def previewing(
    runtime: Runtime, request: Request, chars: int | None = None
) -> Iterator[tuple[Connection, Run]]:
    """Take a request through the groups before the gate, and apply none of their effects.

    Yields the run, and the transaction in which it was read.
    """
    runtime.encoder.check()
    with runtime.database.begin() as db:
        realm, policy_id, tuning_id, tenant_id, now = snapshot.current(
            db, request.realms, request.agent
        )
        rulebook, tuning = runtime.policy_cache.at(db, policy_id, tuning_id, tenant_id)
    request = rulebook.with_reach(request, request.also_realms)
    if chars:
        count = math.ceil(tuning.context_memories * max(1, chars / tuning.context_chars))
        tuning = tuning.model_copy(update={"context_chars": chars, "context_memories": count})
    run = Run(uuid4(), 1, request, rulebook, tuning, now, now, now + timedelta(days=1))
    run.snapshot = realm
    runtime.driver.prepare(runtime.driver.plan(GROUPS, [run]))
    with runtime.database.begin(durable=False) as db:
        for group in GROUPS:
            runtime.driver.drive(group, run, Preview(db))
        yield db, run


def preview(runtime: Runtime, request: Request) -> Run:
    with previewing(runtime, request) as (_, run):
        return run
