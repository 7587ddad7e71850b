"""Doing a cycle's jobs, each under a lease. A worker's task and `run_cycle` both come here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Event, Thread

from antahkarana.contracts.errors import AntahkaranaError, EmbedderDown, Unavailable
from antahkarana.models.admin import cycle_jobs, cycles
from antahkarana.models.admin.cycle_jobs import DueCheck, JobRow
from antahkarana.models.admin.cycles import MAX_FAILURES, CycleRow
from antahkarana.scheduler.context import CycleContext, LeaseLost, Tally
from antahkarana.scheduler.pace import Pace
from antahkarana.scheduler.schedule import Step, cycle_named
from antahkarana.tasks.runtime import Runtime

JOBS_A_TASK = 50


class JobRunner:
    """Does jobs of one run of a cycle, one after another, and keeps a tally."""

    def __init__(self, runtime: Runtime, row: CycleRow) -> None:
        with runtime.database.begin() as db:
            self._rulebook, self.tuning = runtime.policy_cache.current(db)
        self.tally = Tally()
        self._runtime = runtime
        self._row = row
        self._cycle = cycle_named(row.name)
        self._due = DueCheck(self._cycle.due(row.as_of, self.tuning))
        self._pace = Pace(runtime.database)
        self._leased: JobRow | None = None

    def run(self, ids: Sequence[int]) -> None:
        """Do those of these jobs that are neither done nor in another process's hands."""
        left = set(ids)
        with self._renewing():
            while left and (job := self._take(sorted(left))):
                left.remove(job.id)
                with suppress(LeaseLost):
                    self._try(job)

    def preview(self, job: JobRow) -> None:
        """Tally what a job would change, and change nothing."""
        context = self._context(job, dry_run=True)
        self._run_steps(context)
        self._count(context)

    def _take(self, ids: Sequence[int]) -> JobRow | None:
        with self._runtime.database.begin(durable=False) as db:
            self._leased = cycle_jobs.take(db, ids, self.tuning.lease_seconds)
        return self._leased

    def _try(self, job: JobRow) -> None:
        """Do a job and delete it. On the workers, one that met an outage is left to lapse, and so
        is sent again. An attempt counts from its start, so one that kills its worker counts too."""
        context = self._context(job, dry_run=False)
        has_tries_left = self._row.on_workers and job.attempts < self.tuning.max_attempts
        if job.attempts > self.tuning.max_attempts:
            context.fail(AntahkaranaError(f"A job's worker died {job.attempts - 1} times."))
        elif not self._run_steps(context) and has_tries_left:
            return
        with self._runtime.database.begin(durable=False) as db:
            if not cycle_jobs.remove(db, job):
                raise LeaseLost
            if context.failures:
                cycles.add_failures(db, job.cycle_id, context.failures)
        self._count(context)

    def _run_steps(self, context: CycleContext) -> bool:
        """Run the steps that have work. Return False if an outage cut them short."""
        for step in self._steps_for(context.job):
            try:
                step(context)
            except LeaseLost:
                raise
            except Exception as error:  # noqa: BLE001 (the other steps and realms go on)
                context.fail(error)
                if isinstance(error, Unavailable) and not isinstance(error, EmbedderDown):
                    return False
        return True

    def _steps_for(self, job: JobRow) -> Sequence[Step]:
        """Find the steps that are due now. A job that is taken up repeats none that was done."""
        if job.realm is None:
            return self._cycle.shared_steps
        with self._runtime.database.begin() as db:
            due = self._due.in_realm(db, job.realm)
        return [
            step.run for step, is_due in zip(self._cycle.realm_steps, due, strict=True) if is_due
        ]

    def _context(self, job: JobRow, *, dry_run: bool) -> CycleContext:
        return CycleContext(
            runtime=self._runtime,
            job=job,
            now=self._row.as_of,
            rulebook=self._rulebook,
            tuning=self.tuning,
            dry_run=dry_run,
            pace=self._pace,
            tally=self.tally,
        )

    def _count(self, context: CycleContext) -> None:
        self.tally.realms += context.job.realm is not None
        self.tally.failures += context.failures[: MAX_FAILURES - len(self.tally.failures)]

    @contextmanager
    def _renewing(self) -> Iterator[None]:
        """Renew the current lease from a thread, since one call of a model can outlast it."""
        stop = Event()
        seconds = self.tuning.lease_seconds

        def renew() -> None:
            while not stop.wait(seconds / 4):
                with suppress(AntahkaranaError), self._runtime.database.begin(durable=False) as db:
                    if job := self._leased:
                        cycle_jobs.renew(db, job, seconds)

        Thread(target=renew, name="lease", daemon=True).start()
        try:
            yield
        finally:
            stop.set()
