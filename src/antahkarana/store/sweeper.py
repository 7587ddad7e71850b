"""A thread that deletes expired items at an interval."""

import asyncio
import logging
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from antahkarana.contracts.errors import AntahkaranaError

log = logging.getLogger(__name__)


class Sweeper(Future[None]):
    """A future that is done when the sweeping has stopped. Cancelling it stops the sweeping."""

    def __init__(self, sweep: Callable[[], object], seconds: float) -> None:
        super().__init__()
        self._stopping = threading.Event()
        self.add_done_callback(lambda _: self._stopping.set())
        self._thread = threading.Thread(
            target=self._run, args=(sweep, seconds), name="ttl-sweeper", daemon=True
        )
        self._thread.start()

    @property
    def is_sweeping(self) -> bool:
        return self._thread.is_alive() and not self._stopping.is_set()

    def stop(self, timeout: float | None = None) -> bool:
        """Stop, and return False if a sweep is still under way after `timeout` seconds."""
        self._stopping.set()
        self._thread.join(timeout)
        return not self._thread.is_alive()

    def __await__(self) -> Generator[Any, None, "asyncio.Future[None]"]:
        """Give asyncio's form of this future at once, so that starting a sweeper can be awaited."""
        yield from ()
        return asyncio.wrap_future(self)

    def _run(self, sweep: Callable[[], object], seconds: float) -> None:
        while not self._stopping.wait(seconds):
            try:
                sweep()
            except AntahkaranaError as error:
                log.warning("Expired items are left to the next sweep: %s", error)
        with suppress(InvalidStateError):  # it was cancelled
            self.set_result(None)
