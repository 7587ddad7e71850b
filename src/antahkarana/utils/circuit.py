"""A circuit breaker: after some failures in a row, stop calling for a while."""

import time
from dataclasses import dataclass


@dataclass
class Circuit:
    """Opens after `tolerance` failures in a row, until `rest_seconds` after the latest one."""

    tolerance: int = 3
    rest_seconds: float = 15.0
    _failures: int = 0
    _failed_at: float = 0.0
    _asked_to_wait_until: float = 0.0

    @property
    def is_open(self) -> bool:
        resting = time.monotonic() - self._failed_at < self.rest_seconds
        waiting = time.monotonic() < self._asked_to_wait_until
        return waiting or (self._failures >= self.tolerance and resting)

    def failed(self, retry_after: float | None = None) -> None:
        """Count a failure. With the server's `retry_after`, open at once for that many seconds."""
        if retry_after:
            self._asked_to_wait_until = time.monotonic() + retry_after
        self._failures += 1
        self._failed_at = time.monotonic()

    def succeeded(self) -> None:
        self._failures = 0
