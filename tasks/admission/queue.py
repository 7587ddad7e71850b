"""Prana's queue in Redis. It holds ids only, and `queue.lua` makes each change atomic."""

import hashlib
import logging
from collections.abc import Sequence
from importlib.resources import files
from typing import cast
from uuid import UUID

from redis import RedisError

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.runs.progress import QueuedRun
from antahkarana.tasks.broker.keyspace import Keyspace
from antahkarana.utils.circuit import Circuit

log = logging.getLogger(__name__)

EXPECT_SECONDS = 30
_SCRIPT = files(__package__).joinpath("queue.lua").read_text("utf-8")


class AdmissionQueue:
    def __init__(self, keyspace: Keyspace, name: str = "prana") -> None:
        self._keyspace = keyspace
        self._name = name
        self._script = keyspace.redis.register_script(_SCRIPT)
        self._circuit = Circuit(tolerance=2, rest_seconds=1)

    @property
    def _prefix(self) -> str:
        return self._keyspace.key(f"{self._name}:")

    def offer(self, queued_runs: Sequence[QueuedRun], tuning: Tuning) -> bool:
        """Add runs to the queue. This never raises, since the sweep offers again what is lost."""
        if not queued_runs or self._circuit.is_open:
            return not queued_runs
        arguments: list[str | float] = []
        for run in queued_runs:
            rank = run.queued_at.timestamp() - run.priority * tuning.ageing_seconds
            is_urgent = run.priority >= tuning.urgent_priority
            arguments += [f"{_hashed(run.owner)}:{run.id}", rank, int(is_urgent)]
        return self._try("offer", arguments)

    def expect_commit(self) -> None:
        """Have Prana look for joined runs more often, for a while. It never raises."""
        if not self._circuit.is_open:
            self._try("expect", [EXPECT_SECONDS])

    def expects_commit(self) -> bool:
        return bool(self._keyspace.redis.exists(self._prefix + "expecting"))

    def take(self, free: int, tuning: Tuning, full: Sequence[str] = ()) -> list[UUID]:
        """The next batch, for `free` places. Only urgent runs get the last few of those, and only
        urgent runs come from the realms that are `full`."""
        kept = int(tuning.max_in_flight * tuning.urgent_share)
        places = min(free, tuning.batch_size)
        head_start = 0.5 * tuning.ageing_seconds
        arguments: list[str | float] = [
            free - kept,
            places,
            head_start,
            tuning.realm_runs_per_minute,
        ]
        arguments += map(_hashed, full)
        taken = cast(list[bytes], self._call("take", arguments))
        return [UUID(run.decode()) for run in taken]

    def wait(self, seconds: float) -> bool:
        """Sleep until something is offered."""
        return self._keyspace.redis.blpop([self._prefix + "wake"], seconds) is not None

    def was_wiped(self) -> bool:
        """Return True once after Redis has lost its keys, and put the marker key back."""
        return bool(self._keyspace.redis.set(self._prefix + "intact", 1, nx=True))

    def _try(self, command: str, arguments: Sequence[str | float]) -> bool:
        try:
            self._call(command, arguments)
        except (RedisError, Unavailable) as error:
            self._circuit.failed()
            log.warning("Redis can't be used, so runs wait in Postgres: %s", type(error).__name__)
            return False
        self._circuit.succeeded()
        return True

    def _call(self, command: str, arguments: Sequence[str | float]) -> object:
        return self._script(args=[self._prefix, command, *arguments], client=self._keyspace.redis)


def _hashed(realm: str) -> str:
    return hashlib.blake2b(realm.encode(), digest_size=8).hexdigest()
