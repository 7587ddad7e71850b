"""What a step works with: small batches that give way to live runs, and a log of changes."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, Connection

from antahkarana.contracts.errors import AntahkaranaError, Conflict, EmbedderDown
from antahkarana.contracts.health import Change
from antahkarana.contracts.tuning import Tuning
from antahkarana.llm.prompts import prompts
from antahkarana.memory.embedding.interface import TextRefused
from antahkarana.models.admin import cycles
from antahkarana.models.db.base import clock
from antahkarana.models.memory import maintenance
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs import progress
from antahkarana.policy.rulebook import Rulebook
from antahkarana.reading.masking.secrets import has_secret
from antahkarana.tasks.runtime import Runtime

log = logging.getLogger(__name__)

PAGE = 100
BACKOFF_FACTOR = 3
"""While runs are live, a cycle rests this many times as long as it has worked."""
SAMPLE = 200


@dataclass
class CycleContext:
    runtime: Runtime
    cycle_id: UUID
    now: datetime
    rulebook: Rulebook
    tuning: Tuning
    dry_run: bool
    totals: Counter[str] = field(default_factory=Counter)
    sample: list[Change] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    started_at: datetime | None = None
    """When this process took the cycle up. Its lock is lost if its link to Postgres drops."""
    _pending: list[Change] = field(default_factory=list)
    _rested_at: float = field(default_factory=time.monotonic)

    @contextmanager
    def batch(self) -> Iterator[Connection]:
        """A transaction that commits with the log of its changes. A dry run rolls it back."""
        self._pending = []
        with self.runtime.database.begin(durable=False) as db:
            if self.started_at and not cycles.lock_if_still_ours(
                db, self.cycle_id, self.started_at
            ):
                raise Conflict("Another process has taken this cycle over.")
            yield db
            busy = progress.is_busy(db)
            if self.dry_run:
                db.rollback()
            else:
                cycles.log(db, self.cycle_id, self._pending)
        for change in self._pending:
            self.totals[change.what] += change.count
        self.sample += self._pending[: SAMPLE - len(self.sample)]
        if busy:
            time.sleep(min(2.0, BACKOFF_FACTOR * (time.monotonic() - self._rested_at)))
        self._rested_at = time.monotonic()

    def note(
        self,
        what: str,
        why: str,
        about: MemoryRow | None = None,
        *,
        realm: str | None = None,
        count: int = 1,
    ) -> None:
        """Log a change of the open batch. `why` must quote no user."""
        if count:
            realm = about.realm if about else realm
            subject = str(about.id) if about else None
            self._pending.append(
                Change(what=what, why=why, count=count, realm=realm, subject=subject)
            )

    def for_realms(
        self, due: Callable[[Connection, str, int], list[str]], process: Callable[[str], object]
    ) -> None:
        """Process each realm in which something is due. One that fails doesn't stop the others."""
        after = ""
        while True:
            with self.runtime.database.begin() as db:
                realms = due(db, after, 10_000)
            if not realms:
                return
            for after in realms:
                try:
                    process(after)
                except Exception as error:  # noqa: BLE001
                    self.fail(error)

    def for_pages(
        self,
        due: ColumnElement[bool],
        process: Callable[[list[MemoryRow]], object],
        size: int = PAGE,
    ) -> None:
        """Process the memories that are due, a page of one realm at a time."""

        def process_realm(realm: str) -> None:
            after = 0
            while True:
                with self.runtime.database.begin() as db:
                    page = maintenance.page(db, realm, due, after, size)
                try:
                    if page:
                        process(page)
                except TextRefused as error:  # other pages may hold no such text
                    self.fail(error)
                except EmbedderDown:
                    raise
                except Exception as error:  # noqa: BLE001 (or no later page would ever be reached)
                    self.fail(error)
                if len(page) < size:
                    return
                after = page[-1].position

        self.for_realms(
            lambda db, after, limit: maintenance.realms(db, due, after, limit), process_realm
        )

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
        if len(self.failures) < 20:
            self.failures.append(cause)
