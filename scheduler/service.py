"""The cycles and memory's health, as the client shows them."""

from dataclasses import dataclass
from typing import Any, cast

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection

from antahkarana.contracts.health import Change, MemoryHealth
from antahkarana.contracts.views import CycleState, Introspection
from antahkarana.models.admin import cycle_jobs, cycles
from antahkarana.models.admin.cycles import CycleRow
from antahkarana.models.db.base import clock
from antahkarana.scheduler import health
from antahkarana.scheduler.context import SAMPLE
from antahkarana.scheduler.schedule import CYCLES
from antahkarana.tasks.runtime import Runtime


@dataclass(frozen=True)
class CycleService:
    runtime: Runtime

    def cycles(self, realm: str | None) -> list[CycleState]:
        with self.runtime.database.begin() as db:
            latest = cycles.latest(db, realm)
            return [
                {
                    "name": cycle.name,
                    "every_seconds": cycle.seconds,
                    "steps": [
                        (step.__doc__ or step.__name__).splitlines()[0] for step in cycle.steps
                    ],
                    "last": _report(db, latest[cycle.name], realm)
                    if cycle.name in latest
                    else None,
                }
                for cycle in CYCLES
            ]

    def health(self, realm: str | None) -> MemoryHealth:
        with self.runtime.database.begin() as db:
            tuning = self.runtime.policy_cache.current(db).tuning
            return health.measure_health(db, realm, tuning, clock(db))

    def introspect(self, realm: str | None) -> Introspection:
        with self.runtime.database.begin() as db:
            tuning = self.runtime.policy_cache.current(db).tuning
            views = health.introspect(db, realm, tuning, clock(db))
        return cast(Introspection, to_jsonable_python(views))


def _report(db: Connection, row: CycleRow, realm: str | None) -> Any:
    changes = cycles.logged(db, row.id, realm, SAMPLE)
    left = cycle_jobs.count_left(db, row.id)
    report = {
        "started_at": row.started_at,
        "finished_at": row.finished_at,
        "progress": None if realm else {"done": row.jobs - left, "jobs": row.jobs},
        "scheduled": row.period is not None,
        "failures": [] if realm else row.failures,
        "totals": cycles.totals(db, row.id, realm),
        "changes": [Change.model_validate(change, from_attributes=True) for change in changes],
    }
    return to_jsonable_python(report)
