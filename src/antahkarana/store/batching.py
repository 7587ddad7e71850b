"""Gathers an event loop's concurrent calls into batches, which run one after another."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

from antahkarana.utils.lazy import PerProcess

Call = TypeVar("Call")
Answer = TypeVar("Answer")

MAX_CALLS = 2_000
"""The most in one batch, which keeps its transaction short."""

# Not asyncio's default pool, which the host needs, nor the client's, which may wait for workers.
_threads = PerProcess(partial(ThreadPoolExecutor, 12, "antahkarana-store"))


class Batcher(Generic[Call, Answer]):
    """`run` is called in a thread, and gives each of a batch's calls an answer or an error."""

    def __init__(self, run: Callable[[Sequence[Call]], Sequence[Answer | Exception]]) -> None:
        self._run = run
        self._queues: dict[asyncio.AbstractEventLoop, _Queue[Call, Answer]] = {}

    async def submit(self, call: Call) -> Answer:
        """Queue a call behind this loop's earlier ones. One that is cancelled there never runs."""
        loop = asyncio.get_running_loop()
        queue = self._queues.get(loop)
        if queue is None or queue.task.done():
            queue = self._queues[loop] = _Queue(self._run)
            queue.task.add_done_callback(lambda _: self._close(loop, queue))
        answer: asyncio.Future[Answer] = loop.create_future()
        queue.waiting.append((call, answer))
        return await answer

    def _close(self, loop: asyncio.AbstractEventLoop, queue: "_Queue[Call, Answer]") -> None:
        if self._queues.get(loop) is queue:
            del self._queues[loop]
        for _, answer in (*queue.running, *queue.waiting):  # any left if its task was cancelled
            answer.cancel()


class _Queue(Generic[Call, Answer]):
    """One loop's calls, and a task that runs them until none is left."""

    def __init__(self, run: Callable[[Sequence[Call]], Sequence[Answer | Exception]]) -> None:
        self._run = run
        self.waiting: deque[tuple[Call, asyncio.Future[Answer]]] = deque()
        self.running: list[tuple[Call, asyncio.Future[Answer]]] = []
        self.task = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self.waiting:
            taken = (self.waiting.popleft() for _ in range(min(len(self.waiting), MAX_CALLS)))
            self.running = [(call, answer) for call, answer in taken if not answer.done()]
            calls = [call for call, _ in self.running]
            try:
                outcomes = await loop.run_in_executor(_threads.get(), self._run, calls)
            except Exception as error:  # noqa: BLE001 (each caller gets it)
                outcomes = [error] * len(calls)
            for (_, answer), outcome in zip(self.running, outcomes, strict=True):
                if answer.done():
                    continue
                if isinstance(outcome, Exception):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)
