"""What keeps runs from ending. `status`, the health route and the metrics all report this."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import Any

from redis import Redis, RedisError
from redis.exceptions import OutOfMemoryError
from sqlalchemy import Connection

from antahkarana.contracts.errors import AntahkaranaError, ReadOnly
from antahkarana.contracts.names import Group
from antahkarana.models.admin import versions
from antahkarana.models.audit import audit_chain
from antahkarana.models.memory import embedder
from antahkarana.models.runs import progress
from antahkarana.models.runs.progress import RunsAtStep
from antahkarana.runs.backlog import Backlog
from antahkarana.tasks import order
from antahkarana.tasks.broker import presence
from antahkarana.tasks.broker.presence import PRANA, Process
from antahkarana.tasks.runtime import Runtime
from antahkarana.utils.procfile import read_procfile

PROCESSES = tuple(name for name in read_procfile() if name not in ("web", "flower"))
"""Those that runs and cycles need."""
REDIS_FULL = "Redis is full. Raise its `maxmemory`, or free some. Runs are accepted, and wait."
UNSEALED_TOO_LONG = timedelta(seconds=30)
UNSEALED = (
    "Audit entries wait to be sealed. The courier seals them, and needs ANTAHKARANA_AUDIT_KEY. "
    "See its log."
)


class Fault(StrEnum):
    POSTGRES_UNAVAILABLE = "postgres_unavailable"
    POSTGRES_READ_ONLY = "postgres_read_only"
    REDIS_UNAVAILABLE = "redis_unavailable"
    REDIS_FULL = "redis_full"
    PROCESS_MISSING = "process_missing"
    WORKER_PAUSED = "worker_paused"
    GROUP_STALLED = "group_stalled"
    INLINE_RUN_STALLED = "inline_run_stalled"
    EMBEDDER_FAILING = "embedder_failing"


@dataclass
class Diagnosis:
    problems: list[tuple[Fault, str]] = field(default_factory=list)
    stalled: list[str] = field(default_factory=list)
    """The groups, and Prana, that have work and make no progress."""
    policy_version: str | None = None
    runs: dict[str, Any] | None = None
    workers: dict[str, int] | None = None
    backlog: Backlog | None = None
    warnings: list[str] = field(default_factory=list)
    """What needs attention, and keeps no run from ending."""


def diagnose(runtime: Runtime) -> Diagnosis:
    """It raises none of the faults that it looks for, and it compiles no policy."""
    diagnosis = Diagnosis()
    try:
        with runtime.database.begin() as db:
            diagnosis.policy_version = versions.policy_version(db)
            load = progress.load_now(db)
            running = progress.running_by_step(db)
            lease = runtime.policy_cache.tuning_or_default(db).lease_seconds
            if (audit_chain.longest_wait(db) or timedelta()) > UNSEALED_TOO_LONG:
                diagnosis.warnings.append(UNSEALED)
            _check_embedder(db, diagnosis)
            diagnosis.backlog = Backlog.read(db)
        diagnosis.runs = load._asdict()
        runtime.database.check_writable()
    except ReadOnly as error:
        diagnosis.problems.append((Fault.POSTGRES_READ_ONLY, str(error)))
    except AntahkaranaError as error:
        diagnosis.problems.append((Fault.POSTGRES_UNAVAILABLE, str(error)))
    _check_redis(runtime, diagnosis)
    if diagnosis.runs is not None:
        diagnosis.problems += _stalled_inline(running, lease)
    if diagnosis.runs is not None and diagnosis.workers is not None:
        for name, problem in _stalled_groups(runtime, running, load.queue_age_seconds, lease):
            diagnosis.stalled.append(name)
            diagnosis.problems.append((Fault.GROUP_STALLED, problem))
    return diagnosis


def try_writing(redis: Redis) -> None:
    redis.set("antahkarana:writable", 1, ex=1)


def _check_embedder(db: Connection, diagnosis: Diagnosis) -> None:
    if failure := embedder.failure(db):
        problem = f"{failure} Until it works, recall goes by keywords."
        diagnosis.problems.append((Fault.EMBEDDER_FAILING, problem))
    if refused := embedder.count_refused(db):
        diagnosis.warnings.append(
            f"Texts that the embeddings endpoint refused: {refused}. They have no vector, and may "
            "be too long for it. Raise its limit, and run `antahkarana reembed`."
        )


def _check_redis(runtime: Runtime, diagnosis: Diagnosis) -> None:
    """It writes first, for no process can announce itself to a Redis that takes no writes."""
    try:
        try_writing(runtime.keyspace.redis)
        serving = presence.serving(runtime.keyspace)
        paused = presence.paused(runtime.keyspace)
    except OutOfMemoryError:
        diagnosis.problems.append((Fault.REDIS_FULL, REDIS_FULL))
    except RedisError as error:
        problem = f"Redis can't be used ({error}). Runs are accepted, and wait for it."
        diagnosis.problems.append((Fault.REDIS_UNAVAILABLE, problem))
    except AntahkaranaError:
        return  # without Postgres, which is reported already, we can't tell which are ours
    else:
        diagnosis.workers = {name: serving[name] for name in PROCESSES}
        if missing := [name for name in PROCESSES if not serving[name]]:
            problem = f"Not running: {', '.join(missing)}. Run `antahkarana up`."
            diagnosis.problems.append((Fault.PROCESS_MISSING, problem))
        if paused:
            _report_paused(paused, serving, diagnosis)


def _report_paused(paused: Sequence[Process], serving: Counter[str], diagnosis: Diagnosis) -> None:
    """Add a fault if some kind of worker has none left that takes messages, or else a warning."""
    names = ", ".join(sorted({f"{process.name} on {process.host}" for process in paused}))
    problem = f"Paused, because Postgres doesn't answer them: {names}. See their logs."
    counts = Counter(process.name for process in paused)
    if any(count >= serving[name] for name, count in counts.items()):
        diagnosis.problems.append((Fault.WORKER_PAUSED, problem))
    else:
        diagnosis.warnings.append(problem)


def _stalled_inline(running: Sequence[RunsAtStep], lease: float) -> Iterator[tuple[Fault, str]]:
    steps = [
        step for step in running if step.inline and step.waited > _allowed_wait(step, lease / 2)
    ]
    if steps:
        yield (
            Fault.INLINE_RUN_STALLED,
            f"Inline runs have made no progress for {max(step.waited for step in steps):.0f} s, "
            "so their caller may have died. The workers or the next caller will take them over.",
        )


def _stalled_groups(
    runtime: Runtime, running: Sequence[RunsAtStep], queue_age: float, lease: float
) -> Iterator[tuple[str, str]]:
    """A group is stalled when its runs raise or wait too long, and it has finished no step since.

    Two leases leave room for a lost message to be resent. A group that is only slow still finishes
    steps, so it is not reported.
    """
    try:
        idle = presence.seconds_since_progress(runtime.keyspace, [PRANA, *Group])
    except RedisError:
        return
    if min(queue_age, idle[PRANA]) > 2 * lease:
        yield PRANA, f"prana makes no progress: runs have been queued for {queue_age:.0f} s."
    stuck = defaultdict(list)
    for step in running:
        for group in order.due_groups(step.done):
            raising = step.error and idle[group] > min(step.waited, 2 * lease)
            if raising or min(step.waited, idle[group]) > _allowed_wait(step, 2 * lease):
                stuck[group.value].append(step)
    for name, steps in stuck.items():
        errors = sorted({step.error for step in steps if step.error})
        cause = f", and its step raises {', '.join(errors)}" if errors else ""
        yield (
            name,
            f"{name} makes no progress: {sum(step.runs for step in steps)} of its runs have waited "
            f"for up to {max(step.waited for step in steps):.0f} s{cause}. See that worker's log.",
        )


def _allowed_wait(step: RunsAtStep, seconds: float) -> float:
    return seconds * (progress.ADVICE_LEASES if step.advised else 1)
