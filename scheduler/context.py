"""What a step works with: one job, small batches, and a log of changes."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection

from antahkarana.contracts.errors import AntahkaranaError, Unavailable
from antahkarana.contracts.health import Change
from antahkarana.contracts.tuning import Tuning
from antahkarana.llm.prompts import prompts
from antahkarana.memory.embedding.interface import TextRefused
from antahkarana.models.admin import cycle_jobs, cycles
from antahkarana.models.admin.cycle_jobs import JobRow
from antahkarana.models.db.base import clock
from antahkarana.models.memory import maintenance, search_index
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.policy.rulebook import Rulebook
from antahkarana.reading.masking.secrets import has_secret
from antahkarana.scheduler.pace import Pace
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)

PAGE = 100
SAMPLE = 200


class LeaseLost(Exception):
    """Another process has taken the job, or its realm was erased."""


@dataclass
class Tally:
    """What some jobs have done."""

    realms: int = 0
    totals: Counter[str] = field(default_factory=Counter)
    sample: list[Change] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@dataclass
class CycleContext:
    runtime: Runtime
    job: JobRow
    now: datetime
    rulebook: Rulebook
    tuning: Tuning
    dry_run: bool
    pace: Pace
    tally: Tally
    failures: list[str] = field(default_factory=list)
    _pending: list[Change] = field(default_factory=list)

    @property
    def realm(self) -> str:
        """The job's realm. A shared step has none."""
        assert self.job.realm is not None
        return self.job.realm

    @contextmanager
    def batch(self, *, lock_realm: bool = True) -> Iterator[Connection]:
        """Open a transaction that commits with the log of its changes. A dry run rolls it back.

        It starts with the lock at which the realm's writers queue. Without it, two cycles, or one
        and a writer, would change the same memories in different orders, and deadlock.
        """
        self._pending = []
        with self.runtime.database.begin(durable=False) as db:
            if lock_realm and self.job.realm is not None:
                search_index.lock_existing(db, [self.realm])
            if not (self.dry_run or cycle_jobs.lock_if_leased(db, self.job)):
                raise LeaseLost
            yield db
            if self.dry_run:
                db.rollback()
            else:
                cycles.log(db, self.job.cycle_id, self._pending)
        for change in self._pending:
            self.tally.totals[change.what] += change.count
        self.tally.sample += self._pending[: SAMPLE - len(self.tally.sample)]
        self.pace.give_way()

    def note(self, what: str, why: str, about: MemoryRow | None = None, *, count: int = 1) -> None:
        """Log a change of the open batch. `why` must quote no user."""
        if count:
            subject = str(about.id) if about else None
            self._pending.append(
                Change(what=what, why=why, count=count, realm=self.job.realm, subject=subject)
            )

    def for_pages(
        self,
        due: ColumnElement[bool],
        process: Callable[[list[MemoryRow]], object],
        size: int = PAGE,
    ) -> None:
        """Process the realm's memories that are due, a page at a time."""
        after = 0
        while True:
            with self.runtime.database.begin() as db:
                page = maintenance.page(db, self.realm, due, after, size)
            try:
                if page:
                    process(page)
            except TextRefused as error:  # other pages may hold no such text
                self.fail(error)
            except (Unavailable, LeaseLost):
                raise
            except Exception as error:  # noqa: BLE001 (or no later page would ever be reached)
                self.fail(error)
            if len(page) < size:
                return
            after = page[-1].position

    def real_now(self, db: Connection) -> datetime:
        """The time for retention. A cycle for a future date must not delete anything early."""
        return min(self.now, clock(db))

    def ask(self, prompt: str, data: dict[str, Any]) -> str | None:
        """A model's sentence, if the night may ask for one. Call it outside a batch."""
        wanted = self.tuning.nightly_advice and prompt not in self.tuning.skip_prompts
        if not wanted or self.dry_run or has_secret(str(data)):
            return None
        reply = self.runtime.llm.ask(prompts()[prompt], data, 0, self.tuning).reply
        return reply.text if reply else None

    def fail(self, error: Exception) -> None:
        """Record a failure. What failed is still due, so the next period tries it again."""
        cause = str(error) if isinstance(error, AntahkaranaError) else type(error).__name__
        log.error("A cycle's step failed: %s", cause)
        if len(self.failures) < cycles.MAX_FAILURES:
            self.failures.append(cause)
