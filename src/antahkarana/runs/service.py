"""Sends messages through the loop, waits for them, and reads what came of them."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import cast
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import (
    Conflict,
    InvalidInput,
    NotFound,
    ResultTimeout,
    Unavailable,
)
from antahkarana.contracts.listing import RunFilters
from antahkarana.contracts.names import IN_PROGRESS
from antahkarana.contracts.request import Request
from antahkarana.contracts.result import CognitiveResult, Replay
from antahkarana.contracts.views import Receipt, Trace
from antahkarana.models.memory import search_index
from antahkarana.models.runs import listing, runs
from antahkarana.models.runs.endings import Ending
from antahkarana.models.runs.progress import QueuedRun
from antahkarana.models.runs.runs import RunRow
from antahkarana.policy.rulebook import Rulebook
from antahkarana.runs import results
from antahkarana.tasks.loop import inline, intake
from antahkarana.tasks.loop.loading import as_readable_run, as_run, load_row
from antahkarana.tasks.loop.replay import replay
from antahkarana.tasks.runtime import Runtime
from antahkarana.utils.threads import in_thread
from antahkarana.utils.visible import visible_text
from antahkarana.workers.core.records import Judgment
from antahkarana.workers.core.run import Run

POLL_SECONDS = 0.5


class Wait:
    """The time that is left to wait for a run."""

    def __init__(self, timeout: float | None, *, until_ended: bool = False) -> None:
        self.until_ended = until_ended
        self._deadline = math.inf if timeout is None else time.monotonic() + timeout
        self.has_seen_run = False

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def next_pause(self, run_id: UUID) -> float:
        if self.left <= 0:
            raise ResultTimeout(
                f"The run {run_id} has not ended in time, and is not lost. Ask for its result "
                "again, and see `antahkarana status` for whether the workers are up.",
                trace_id=str(run_id),
            )
        return min(POLL_SECONDS, self.left)


@dataclass(frozen=True)
class RunService:
    runtime: Runtime

    def submit(self, request: Request) -> UUID:
        """Commit a run, and offer it to the admission queue."""
        request = intake.as_stored(request)
        with self.runtime.tracing.origin() as origin, self.runtime.database.begin() as db:
            tuning = self.runtime.policy_cache.tuning_or_default(db)
            values = intake.new_run_values(request, origin.traceparent)
            run_id, new_run = intake.store_run(db, request, values)
            origin.stored(run_id)
            if new_run:
                intake.check_room(db, tuning)
        self.runtime.queue.offer([new_run] if new_run else [], tuning)
        return run_id

    def join(self, request: Request, connection: object) -> UUID:
        """Store a run in an app's transaction. Prana finds it once that has committed."""
        with self.runtime.tracing.origin() as origin:
            run_id = intake.join_run(self.runtime.database, connection, request, origin.traceparent)
            origin.stored(run_id)
        self.runtime.queue.expect_commit()
        return run_id

    def process(self, request: Request, wait: Wait, *, in_process: bool) -> CognitiveResult:
        if not in_process:
            return self.result(self.submit(request), wait)
        return self._process_inline(request, wait, compact=False)

    def pipeline(self, request: Request, timeout: float) -> CognitiveResult:
        if request.action:
            raise InvalidInput(
                "The pipeline skips guarding layers, so it takes no action. Use `enqueue`."
            )
        return self._process_inline(request, Wait(timeout), compact=True)

    def resume_runs(self, queued_runs: Sequence[QueuedRun]) -> None:
        """Send resumed runs on. One that began inline may have no workers, so it runs here."""
        if for_workers := [run for run in queued_runs if not run.inline]:
            with self.runtime.database.begin() as db:
                tuning = self.runtime.policy_cache.tuning_or_default(db)
            self.runtime.queue.offer(for_workers, tuning)
        for run in sorted((run for run in queued_runs if run.inline), key=lambda run: run.seq):
            inline.process_queued(self.runtime, run.id, timeout=5)

    def result(self, run_id: UUID, wait: Wait) -> CognitiveResult:
        finished = Event()
        with self.runtime.notifier.listening(run_id, finished.set):
            while (result := self._poll(run_id, wait)) is None:
                finished.wait(wait.next_pause(run_id))
                finished.clear()
        return result

    async def result_async(self, run_id: UUID, wait: Wait) -> CognitiveResult:
        """As `result`, with no thread held while it waits."""
        finished = asyncio.Event()
        notify = partial(asyncio.get_running_loop().call_soon_threadsafe, finished.set)
        with self.runtime.notifier.listening(run_id, notify):
            while (result := await in_thread(self._poll, run_id, wait)) is None:
                pause = wait.next_pause(run_id)
                with suppress(TimeoutError):
                    await asyncio.wait_for(finished.wait(), pause)
                finished.clear()
        return result

    def receipt(self, run_id: UUID) -> Receipt:
        with self.runtime.database.begin() as db:
            return cast(Receipt, results.read_receipt(db, self.runtime.policy_cache, run_id))

    def trace(self, run_id: UUID) -> Trace:
        with self.runtime.database.begin() as db:
            trace = results.read_trace(db, run_id)
            run = as_readable_run(db, self.runtime.policy_cache, load_row(db, run_id))
        values = results.values_behind_objections(self.runtime.database, run)
        return cast(Trace, trace | {"values": values})

    def replay_recent(self, rulebook: Rulebook | None, limit: int) -> list[Replay]:
        with self.runtime.database.begin() as db:
            recent = listing.recent_runs(db, RunFilters(), limit)
        replays = []
        for run in recent:
            with suppress(Conflict, NotFound):  # it is in progress, has failed, or has been dropped
                replays.append(replay(self.runtime, run.trace_id, rulebook))
        return replays

    def feedback(self, run_id: UUID, *, correct: bool) -> None:
        """Saying the same twice counts once."""
        embedding = None if correct else self._embed_question(run_id)
        with self.runtime.database.begin() as db:
            runs.get(db, run_id, lock=True)
            row = load_row(db, run_id)
            judgment = as_run(db, self.runtime.policy_cache, row).record(Judgment)
            answer_id = judgment.answer_id if judgment else None
            refuted = None if correct else answer_id
            if refuted and embedding and not row.erased_at:
                runs.keep_embedding(db, run_id, embedding)
            if row.correct is correct:
                return
            runs.change(db, run_id, {RunRow.correct: correct, RunRow.refuted_memory_id: refuted})
            if answer_id:
                reverses = row.correct is not None
                self.runtime.memory.feedback(
                    db, row.realm, answer_id, correct=correct, reverses=reverses
                )

    def _embed_question(self, run_id: UUID) -> bytes | None:
        """Embed a run's question again, so that a wrong answer is known for its rewordings too."""
        with self.runtime.database.begin() as db:
            row = load_row(db, run_id)
            partitions = search_index.readable(db, row.realm)
        if row.text is None:
            return None
        [embedding] = self.runtime.memory.embed_queries([visible_text(row.text)], partitions)
        return embedding.to_bytes() if embedding else None

    def _process_inline(self, request: Request, wait: Wait, *, compact: bool) -> CognitiveResult:
        built: list[CognitiveResult] = []

        def build(db: Connection, run: Run, ending: Ending) -> None:
            built.append(results.as_result(db, self.runtime, run, ending))

        run_id, went_through = inline.run_inline(
            self.runtime, request, wait.left, build, compact=compact
        )
        return built[0] if went_through and built else self.result(run_id, wait)

    def _poll(self, run_id: UUID, wait: Wait) -> CognitiveResult | None:
        try:
            with self.runtime.database.begin() as db:
                is_wanted = not wait.until_ended or _has_ended(db, run_id)
                result = results.read_result(db, self.runtime, run_id) if is_wanted else None
            if result is None and wait.has_seen_run and inline.take_over(self.runtime, run_id):
                return self._poll(run_id, wait)
        except Unavailable:
            if not wait.has_seen_run or wait.left <= 0:  # a stored run outlasts a restart
                raise
            return None
        wait.has_seen_run = True
        return result


def _has_ended(db: Connection, run_id: UUID) -> bool:
    """It is true of a run that doesn't exist, so that reading it raises `NotFound`."""
    run = runs.get(db, run_id)
    return run is None or (run.status not in IN_PROGRESS and run.wake_at is None)
