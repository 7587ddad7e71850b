"""Following a claimed action to its end, and reporting its outcome once."""

import asyncio
import inspect
import weakref
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager
from typing import Any, TypeVar

from antahkarana.contracts.names import OutcomeName
from antahkarana.guard.client import Client, report_or_log
from antahkarana.guard.outcomes import ErrorRules
from antahkarana.utils.threads import in_thread

T = TypeVar("T")


class Attempt:
    """One call of a guarded function, from its claim to its report."""

    def __init__(
        self, mind: Client, trace_id: str, rules: ErrorRules, *, reports: bool = True
    ) -> None:
        """Without `reports`, the claim is an adapter's, which reports the outcome itself."""
        self._mind = mind
        self._trace_id = trace_id
        self._rules = rules
        self._reported = not reports
        self.started = False
        """Whether any of the function's code may have run."""

    def report(self, outcome: OutcomeName) -> None:
        if not self._reported:
            self._reported = True
            report_or_log(self._mind, self._trace_id, outcome)

    async def report_async(self, outcome: OutcomeName) -> None:
        """Report from a thread, which goes on even if this task is cancelled."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:  # another async framework drives this coroutine
            self.report(outcome)
        else:
            await asyncio.shield(in_thread(self.report, outcome))

    def abandon(self) -> None:
        """Report a call that will never reach its end."""
        self.report("unknown" if self.started else "failure")

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.report(self._outcome(error))
            raise

    @asynccontextmanager
    async def reporting_errors_async(self) -> AsyncIterator[None]:
        try:
            yield
        except (Exception, asyncio.CancelledError) as error:
            await self.report_async(self._outcome(error))
            raise
        except BaseException:  # the coroutine or the process is closing, so nothing can be awaited
            self.abandon()
            raise

    def follow(self, value: Any) -> Any:
        """Return the function's result. If it is work still to be done, report when that ends."""
        if inspect.iscoroutine(value):
            return self.abandon_if_dropped(self.wait(lambda: value))
        if inspect.isgenerator(value):
            return self.abandon_if_dropped(self.iterate(lambda: value))
        if inspect.isasyncgen(value):
            return self.abandon_if_dropped(self.iterate_async(lambda: value))
        if isinstance(value, Future | asyncio.Future):
            value.add_done_callback(self._report_future)
        else:  # any other awaitable would lose its own methods if we wrapped it
            self.report("unknown" if inspect.isawaitable(value) else "success")
        return value

    def abandon_if_dropped(self, work: T) -> T:
        """Report a generator or coroutine that is dropped unstarted, since it runs no code."""
        weakref.finalize(work, self.abandon).atexit = False
        return work

    async def wait(self, start: Callable[[], Awaitable[Any]]) -> Any:
        async with self.reporting_errors_async():
            value = await start()
        if _is_unfinished(value):
            return self.follow(value)
        await self.report_async("success")
        return value

    def iterate(self, start: Callable[[], Generator[Any, Any, Any]]) -> Generator[Any, Any, Any]:
        """Like `yield from start()`, with a report at the end."""
        with self.reporting_errors():
            generator = start()
        sent = None
        thrown = None
        while True:
            with self.reporting_errors():
                try:
                    item = generator.send(sent) if thrown is None else generator.throw(thrown)
                except StopIteration as end:
                    self.report("success")
                    return end.value
                except BaseException:
                    if thrown is not None:  # its consumer stopped it partway
                        self.abandon()
                    raise
            thrown = None
            try:
                sent = yield item
            except GeneratorExit:
                self.abandon()
                generator.close()
                raise
            except BaseException as error:  # noqa: BLE001
                thrown = error

    def iterate_async(self, start: Callable[[], Any]) -> AsyncGenerator[Any, Any]:
        async def already_claimed() -> Claimed:
            return self, start

        return claim_and_iterate(already_claimed)

    def _outcome(self, error: BaseException) -> OutcomeName:
        failed = not self.started or self._rules.is_failure(error)
        return "failure" if failed else "unknown"

    def _report_future(self, future: "Future[Any] | asyncio.Future[Any]") -> None:
        if future.cancelled():
            self.abandon()
        elif (error := future.exception()) is not None:
            self.report(self._outcome(error))
        else:
            self.report("success")


Claimed = tuple[Attempt, Callable[[], Any]]
"""A claimed action, and the call that carries it out."""


async def claim_and_iterate(claim: Callable[[], Awaitable[Claimed]]) -> AsyncGenerator[Any, Any]:
    """`Attempt.iterate` for an async generator, whose claim may itself have to be awaited."""
    attempt, start = await claim()
    async with attempt.reporting_errors_async():
        generator = start()
    sent = None
    thrown = None
    while True:
        async with attempt.reporting_errors_async():
            try:
                item = await (generator.asend(sent) if thrown is None else generator.athrow(thrown))
            except StopAsyncIteration:
                break
            except Exception:
                if thrown is not None:  # its consumer stopped it partway
                    await attempt.report_async("unknown")
                raise
        thrown = None
        try:
            sent = yield item
        except GeneratorExit:
            attempt.abandon()
            await generator.aclose()
            raise
        except BaseException as error:  # noqa: BLE001
            thrown = error
    await attempt.report_async("success")


def _is_unfinished(value: object) -> bool:
    """Whether a function's result is work that can still fail."""
    lazy = inspect.iscoroutine(value) or inspect.isgenerator(value) or inspect.isasyncgen(value)
    return lazy or isinstance(value, Future | asyncio.Future)
