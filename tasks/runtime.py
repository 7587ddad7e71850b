"""The one place where dependencies are made. Building them opens no connection."""

from dataclasses import dataclass

from antahkarana.config.cache import PolicyCache
from antahkarana.llm.client import LlmClient
from antahkarana.llm.providers import Provider
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.service import MemoryService
from antahkarana.models.db.database import Database
from antahkarana.tasks.admission.queue import AdmissionQueue
from antahkarana.tasks.broker.keyspace import Keyspace
from antahkarana.tasks.broker.notifier import ResultNotifier
from antahkarana.tasks.tracing import Tracing
from antahkarana.utils.settings import EmbedderSettings, Servers
from antahkarana.workers.core.driver import Driver
from antahkarana.workers.core.stack import Stack

REDIS_TIMEOUT = 0.4
"""Seconds to wait for Redis: few, as `enqueue` is in a web request and works without it."""


@dataclass(frozen=True)
class Runtime:
    servers: Servers
    database: Database
    keyspace: Keyspace
    queue: AdmissionQueue
    notifier: ResultNotifier
    policy_cache: PolicyCache
    encoder: Encoder
    llm: LlmClient
    memory: MemoryService
    stack: Stack
    tracing: Tracing

    @property
    def driver(self) -> Driver:
        return Driver(self.stack)

    def close(self) -> None:
        self.notifier.close()
        self.keyspace.redis.close()
        self.database.close()


def build_runtime(
    servers: Servers, embedder: EmbedderSettings | None = None, redis_timeout: float = REDIS_TIMEOUT
) -> Runtime:
    database = Database(servers.database_url)
    keyspace = Keyspace(servers.redis_url, redis_timeout, database)
    encoder = Encoder(database, embedder or EmbedderSettings.from_env())
    policy_cache = PolicyCache()
    memory = MemoryService(database, encoder, policy_cache)
    llm = LlmClient(database, Provider.from_env())
    return Runtime(
        servers=servers,
        database=database,
        keyspace=keyspace,
        queue=AdmissionQueue(keyspace),
        notifier=ResultNotifier(keyspace),
        policy_cache=policy_cache,
        encoder=encoder,
        llm=llm,
        memory=memory,
        stack=Stack(memory, llm),
        tracing=Tracing(),
    )
