"""Which processes are alive, and when each kind last got work done. They say so in Redis."""

import json
import os
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from redis import Redis, RedisError

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.tasks.broker.keyspace import Keyspace
from antahkarana.tasks.broker.redis_url import RedisUrl
from antahkarana.utils import plugins
from antahkarana.utils.settings import Servers

PRANA = "prana"
BEAT = "beat"
SUBCONSCIOUS = "subconscious"
KEY = "antahkarana:processes"
"""The key of the live processes. All databases share it, so it is found without Postgres."""
PAUSED_KEY = "antahkarana:paused"
"""Those of the live processes that take no messages."""
BEAT_SECONDS = 2
GONE_SECONDS = 7
PROGRESS_SECONDS = 3_600
"""How long a mark of progress lives. What is left of that gives its age, with no clock."""


class Process(NamedTuple):
    name: str
    host: str
    pid: str
    keyspace: str


def announce(keyspace: Keyspace, name: str, is_paused: Callable[[], bool] = lambda: False) -> None:
    """Keep saying that this process is alive, and whether it has been paused for a whole beat."""

    def beat() -> None:
        was_paused = False
        has = json.dumps(plugins.loaded_names())
        while True:
            with suppress(RedisError, AntahkaranaError):
                me = " ".join(
                    Process(name, socket.gethostname(), str(os.getpid()), keyspace.key(""))
                )
                now = _now(keyspace.redis)
                pipeline = keyspace.redis.pipeline()
                pipeline.zadd(KEY, {me: now})
                pipeline.zadd(PAUSED_KEY, {me: now if was_paused and is_paused() else 0})
                pipeline.set(keyspace.key(f"plugins:{me}"), has, ex=GONE_SECONDS)
                for key in (KEY, PAUSED_KEY):
                    pipeline.zremrangebyscore(key, 0, now - GONE_SECONDS)
                pipeline.execute()
            was_paused = is_paused()
            time.sleep(BEAT_SECONDS)

    threading.Thread(target=beat, name="presence", daemon=True).start()


def serving(keyspace: Keyspace) -> Counter[str]:
    """How many processes of each name serve this database."""
    ours = keyspace.key("")
    return Counter(process.name for process in _alive(keyspace.redis) if process.keyspace == ours)


def paused(keyspace: Keyspace) -> list[Process]:
    """List this database's workers that are alive, and take no messages."""
    ours = keyspace.key("")
    return [process for process in _alive(keyspace.redis, PAUSED_KEY) if process.keyspace == ours]


def loaded_plugins(keyspace: Keyspace) -> dict[Process, set[str]]:
    """The checks and redactors that each process of this database has."""
    ours = [each for each in _alive(keyspace.redis) if each.keyspace == keyspace.key("")]
    keys = [keyspace.key(f"plugins:{' '.join(process)}") for process in ours]
    stored = cast(list[bytes | None], keyspace.redis.mget(keys)) if keys else []
    return {each: set(json.loads(has or "[]")) for each, has in zip(ours, stored, strict=True)}


def on_this_host(servers: Servers) -> list[Process]:
    """Read over a connection that is closed again. There are none while Redis is down."""
    with suppress(RedisError), RedisUrl.parse(servers.redis_url).client(timeout=2) as redis:
        return [process for process in _alive(redis) if process.host == socket.gethostname()]
    return []


def mark_progress(keyspace: Keyspace, name: str) -> None:
    with suppress(RedisError):
        keyspace.redis.set(keyspace.key(f"progress:{name}"), 1, ex=PROGRESS_SECONDS)


def seconds_since_progress(keyspace: Keyspace, names: Sequence[str]) -> dict[str, float]:
    pipeline = keyspace.redis.pipeline(transaction=False)
    for name in names:
        pipeline.pttl(keyspace.key(f"progress:{name}"))
    return {
        name: PROGRESS_SECONDS - milliseconds / 1000
        for name, milliseconds in zip(names, pipeline.execute(), strict=True)
    }


def _alive(redis: Redis, key: str = KEY) -> Iterator[Process]:
    members = cast(list[bytes], redis.zrangebyscore(key, _now(redis) - GONE_SECONDS, "+inf"))
    return (Process(*member.decode().split()) for member in members)


def _now(redis: Redis) -> int:
    return redis.time()[0]
