"""The one place where dependencies are made. Building them opens no connection."""

from dataclasses import dataclass

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.settings import EmbedderSettings, Servers
from antahkarana.llm.advisor import Advisor
from antahkarana.llm.providers import Provider
from antahkarana.memory.encoder import Encoder
from antahkarana.models.database import Database
from antahkarana.tasks.bell import Bell
from antahkarana.tasks.catalog import Catalog
from antahkarana.tasks.queue import AdmissionQueue
from antahkarana.workers.stack import Stack, build_stack

REDIS_TIMEOUT = 0.4
"""Short, because `enqueue` sits inside a web request and works without Redis."""


@dataclass(frozen=True)
class Runtime:
    servers: Servers
    database: Database
    redis: Redis
    queue: AdmissionQueue
    bell: Bell
    catalog: Catalog
    encoder: Encoder
    advisor: Advisor
    stack: Stack

    def close(self) -> None:
        self.bell.close()
        self.redis.close()
        self.database.close()


def build_runtime(
    servers: Servers, embedder: EmbedderSettings | None = None, redis_timeout: float = REDIS_TIMEOUT
) -> Runtime:
    database = Database(servers.database_url)
    redis = _redis(servers.redis_url, redis_timeout)
    encoder = Encoder(database, embedder or EmbedderSettings.from_env())
    advisor = Advisor(database, Provider.from_env())
    return Runtime(
        servers=servers,
        database=database,
        redis=redis,
        queue=AdmissionQueue(redis),
        bell=Bell(redis),
        catalog=Catalog(),
        encoder=encoder,
        advisor=advisor,
        stack=build_stack(encoder, advisor),
    )


def _redis(url: str, timeout: float) -> Redis:
    try:
        return Redis.from_url(
            url,
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(NoBackoff(), 1),  # once, for a connection that died while it was idle
        )
    except (ValueError, AttributeError):
        raise InvalidInput("The Redis URL must look like redis://:password@host:6379/0.") from None
