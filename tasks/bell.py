"""Tells waiting callers that a run has come to rest. They poll too, in case a ring is lost."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from uuid import UUID

from redis import Redis, RedisError

CHANNEL = "antahkarana:rested"


class Bell:
    """One subscription serves all the waiters of a process."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._waiters: dict[object, tuple[bytes, Callable[[], object]]] = {}
        self._listener: tuple[int, threading.Thread] | None = None
        self._closed = threading.Event()

    def ring(self, ids: Sequence[UUID]) -> None:
        with suppress(RedisError):
            self._redis.publish(CHANNEL, " ".join(map(str, ids)))

    @contextmanager
    def listening(self, run_id: UUID, notify: Callable[[], object]) -> Iterator[None]:
        """Call `notify`, from another thread, whenever the run may have come to rest."""
        token = object()
        self._waiters[token] = (str(run_id).encode(), notify)
        if self._listener is None or self._listener[0] != os.getpid():  # a fork keeps no thread
            mine = (
                os.getpid(),
                threading.Thread(target=self._listen, name="antahkarana", daemon=True),
            )
            self._listener = mine
            mine[1].start()
        try:
            yield
        finally:
            del self._waiters[token]

    def close(self) -> None:
        self._closed.set()

    def _listen(self) -> None:
        while self._is_wanted():
            with suppress(RedisError, OSError, ValueError), self._redis.pubsub() as channel:
                channel.subscribe(CHANNEL)
                while self._is_wanted():
                    if message := channel.get_message(timeout=1):
                        self._notify(message["data"] if message["type"] == "message" else None)
            self._closed.wait(0.5)

    def _is_wanted(self) -> bool:
        chosen = self._listener and self._listener[1] is threading.current_thread()
        return bool(chosen) and not self._closed.is_set()

    def _notify(self, rested: bytes | None) -> None:
        """None is a new subscription, before which anything may have been missed."""
        for run_id, notify in self._waiters.copy().values():
            if rested is None or run_id in rested:
                with suppress(RuntimeError):  # the waiter's event loop has closed
                    notify()
