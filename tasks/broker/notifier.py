"""Tells waiting callers that a run has finished its pass.

They poll too, in case a message is lost.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from uuid import UUID

from redis import RedisError

from antahkarana.tasks.broker.keyspace import Keyspace
from antahkarana.utils.lazy import PerProcess

CHANNEL = "antahkarana:rested"
"""The channel, which all databases on a Redis can share because a run's id is unique."""


class ResultNotifier:
    """Wakes a process's waiting callers, over one subscription."""

    def __init__(self, keyspace: Keyspace) -> None:
        self._keyspace = keyspace
        self._subscription = PerProcess(lambda: _Subscription(keyspace))

    def publish(self, ids: Sequence[UUID]) -> None:
        with suppress(RedisError):
            self._keyspace.redis.publish(CHANNEL, " ".join(map(str, ids)))

    @contextmanager
    def listening(self, run_id: UUID, notify: Callable[[], object]) -> Iterator[None]:
        """Call `notify`, from another thread, whenever the run may have finished its pass."""
        subscription = self._subscription.get()
        token = object()
        subscription.waiters[token] = (str(run_id).encode(), notify)
        subscription.start_once()
        try:
            yield
        finally:
            del subscription.waiters[token]

    def close(self) -> None:
        self._subscription.get().closed.set()


class _Subscription:
    def __init__(self, keyspace: Keyspace) -> None:
        self.waiters: dict[object, tuple[bytes, Callable[[], object]]] = {}
        self.closed = threading.Event()
        self._keyspace = keyspace
        self._started = threading.Lock()

    def start_once(self) -> None:
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._listen, name="antahkarana", daemon=True).start()

    def _listen(self) -> None:
        while not self.closed.is_set():
            with (
                suppress(RedisError, OSError, ValueError),
                self._keyspace.redis.pubsub() as channel,
            ):
                channel.subscribe(CHANNEL)
                while not self.closed.is_set():
                    if message := channel.get_message(timeout=1):
                        self._notify(message["data"] if message["type"] == "message" else None)
            self.closed.wait(0.5)

    def _notify(self, finished_ids: bytes | None) -> None:
        """Wake these runs' waiters, or with None all: a new subscription may have missed some."""
        for run_id, notify in self.waiters.copy().values():
            if finished_ids is None or run_id in finished_ids:
                with suppress(RuntimeError):  # the waiter's event loop has closed
                    notify()
