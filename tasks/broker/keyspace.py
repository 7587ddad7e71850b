"""This database's part of Redis. Several databases can share one Redis, and a host's Celery too."""

from redis import Redis

from antahkarana.models.db.database import Database
from antahkarana.tasks.broker.redis_url import RedisUrl
from antahkarana.utils.lazy import PerProcess


class Keyspace:
    def __init__(self, url: str, timeout: float, database: Database) -> None:
        parsed = RedisUrl.parse(url)
        self._redis = PerProcess(lambda: parsed.client(timeout))
        self._database = database

    @property
    def redis(self) -> Redis:
        return self._redis.get()

    def key(self, name: str) -> str:
        """Prefix a key with the database's id. The first call may raise `Unavailable`."""
        return f"antahkarana:{self._database.identity.digest}:{name}"
