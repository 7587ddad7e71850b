"""Whether a worker can reach Postgres. One that can't leaves the messages to the other hosts.

Otherwise it would take its share of every queue, and most runs would stall at one of their steps.
"""

import logging
import threading
import time

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.models.db.database import POOL_SIZE, Database

log = logging.getLogger(__name__)

PROBE_SECONDS = 1.0
SILENCE_SECONDS = 2.5


class PostgresWatch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._probes = threading.Semaphore(POOL_SIZE + 1)
        self._cause = "It doesn't answer."

    def start(self) -> None:
        threading.Thread(target=self._watch, name="postgres watch", daemon=True).start()

    def is_reachable(self) -> bool:
        return self._silence() < SILENCE_SECONDS

    def _silence(self) -> float:
        return time.monotonic() - self._database.answered_at

    def _watch(self) -> None:
        """Probe Postgres when it has been silent. A busy worker's own transactions are enough."""
        was_reachable = True
        while True:
            # A frozen server holds a probe for good. The next one takes another connection.
            if self._silence() >= PROBE_SECONDS and self._probes.acquire(blocking=False):
                probe = threading.Thread(target=self._probe, name="postgres probe", daemon=True)
                probe.start()
                probe.join(SILENCE_SECONDS)
            if was_reachable and not self.is_reachable():
                log.warning("No messages are taken until Postgres can be used. %s", self._cause)
            elif self.is_reachable() and not was_reachable:
                log.info("Postgres answers again, so messages are taken.")
            was_reachable = self.is_reachable()
            time.sleep(PROBE_SECONDS / 4)

    def _probe(self) -> None:
        try:
            with self._database.unchecked():
                self._cause = "It doesn't answer."
        except Exception as error:  # noqa: BLE001
            is_ours = isinstance(error, AntahkaranaError)
            self._cause = str(error) if is_ours else type(error).__name__
        finally:
            self._probes.release()
