"""Which processes are alive. Each says so in Redis every few seconds."""

import os
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import cast

from redis import Redis, RedisError

from antahkarana.contracts.settings import Servers

KEY = "antahkarana:present"
BEAT_SECONDS = 2
GONE_SECONDS = 7


def announce(redis: Redis, name: str) -> None:
    def beat() -> None:
        while True:
            with suppress(RedisError):
                now = _now(redis)
                redis.zadd(KEY, {f"{name} {socket.gethostname()} {os.getpid()}": now})
                redis.zremrangebyscore(KEY, 0, now - GONE_SECONDS)
            time.sleep(BEAT_SECONDS)

    threading.Thread(target=beat, name="presence", daemon=True).start()


def present(redis: Redis, host: str | None = None) -> Counter[str]:
    """How many processes of each name there are, on one machine or on all."""
    members = cast(list[bytes], redis.zrangebyscore(KEY, _now(redis) - GONE_SECONDS, "+inf"))
    every = (member.decode().split() for member in members)
    return Counter(name for name, where, _ in every if host in (None, where))


def answering(servers: Servers, host: str | None = None) -> Counter[str]:
    """`present`, over a connection that is closed again. Nobody is there while Redis is down."""
    with suppress(RedisError), Redis.from_url(servers.redis_url, socket_timeout=2) as redis:
        return present(redis, host)
    return Counter()


def _now(redis: Redis) -> int:
    return redis.time()[0]
