"""How a cycle gives way to live runs."""

import time

from antahkarana.models.db.database import Database
from antahkarana.models.runs import progress

SLOW_RUN_SECONDS = 0.25
WORK_SECONDS = 0.1
"""The least work between two looks at the runs."""
REST_FACTOR = 3
MAX_REST_SECONDS = 2.0


class Pace:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._looked_at = time.monotonic()

    def give_way(self) -> None:
        """Rest if runs are slow, but only for so long: a run that is stuck must not stop a night.

        Runs that come and go in their usual time cost the cycle no rest.
        """
        worked = time.monotonic() - self._looked_at
        if worked < WORK_SECONDS:
            return
        with self._database.begin() as db:
            is_behind = progress.is_behind(db, SLOW_RUN_SECONDS)
        if is_behind:
            time.sleep(min(MAX_REST_SECONDS, REST_FACTOR * worked))
        self._looked_at = time.monotonic()
