"""The time that a policy may spend on one action."""

import time

MAX_CPU_SECONDS = 1.0
TOO_COSTLY = "it costs too much to evaluate"


class Deadline:
    """Counts this thread's own work, so that a busy machine denies nothing."""

    def __init__(self) -> None:
        self._end = time.thread_time() + MAX_CPU_SECONDS

    def is_ahead(self) -> bool:
        return time.thread_time() < self._end
