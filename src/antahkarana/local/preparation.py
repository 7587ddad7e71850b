"""What must work before the workers start, so that a problem shows at `up`."""

import sys
import time
from contextlib import closing, suppress
from importlib import import_module

from redis import RedisError

from antahkarana.audit.service import AuditService
from antahkarana.contracts.access import NewKey, Role
from antahkarana.contracts.errors import AuditBroken, ModelChanged, Unavailable
from antahkarana.contracts.request import digest
from antahkarana.memory.embedding.encoder import default_model
from antahkarana.models.admin import keys
from antahkarana.models.db import migrations
from antahkarana.models.db.base import Row
from antahkarana.models.memory import embedder
from antahkarana.reading.reader import is_ordinary_word
from antahkarana.tasks.runtime import Runtime, build_runtime
from antahkarana.utils.settings import DEFAULT_MODEL, REDIS_URL, Servers

_SHARED_MODULES = (
    "antahkarana.scheduler.beat",
    "antahkarana.tasks.broker.transport",
    "celery.app.control",
    "celery.apps.worker",
    "celery.bin.celery",
    "celery.concurrency.thread",
    "celery.worker.components",
    "celery.worker.consumer",
    "celery.worker.strategy",
)


def prepare(servers: Servers, wait_seconds: float, admin_key: str | None) -> None:
    """Wait for the servers, migrate, store the sign-in and audit keys, and fetch the model."""
    runtime = build_runtime(servers)
    deadline = time.monotonic() + wait_seconds
    while problem := _unreachable(runtime):
        if time.monotonic() > deadline:
            raise problem
        time.sleep(0.05)
    migrations.upgrade(runtime.database)
    if admin_key:
        with runtime.database.begin() as db:
            keys.add(db, NewKey(name="local", role=Role.ADMIN), digest(admin_key))
    try:
        AuditService(runtime.database).public_key(may_make_key=True)
    except AuditBroken as error:  # looking into it needs the stack up
        print(error, file=sys.stderr)
    try:
        runtime.encoder.check()
    except ModelChanged as error:  # `reembed` needs the stack up, so this must not keep it down
        print(error, file=sys.stderr)
    runtime.close()


def load_what_is_shared(servers: Servers) -> None:
    """Do before the forks what each process would do after them, so that they share the memory."""
    for module in _SHARED_MODULES:
        import_module(module)
    Row.registry.configure()
    is_ordinary_word("word")  # which loads the dictionary
    with suppress(Unavailable), closing(build_runtime(servers)) as runtime:
        with runtime.database.begin() as db:
            recorded = embedder.current(db)
            runtime.policy_cache.tuning_or_default(db)
        if recorded and (recorded.model, recorded.url) == (DEFAULT_MODEL, None):
            default_model()
        _unreachable(runtime)


def _unreachable(runtime: Runtime) -> Unavailable | None:
    try:
        with runtime.database.unchecked():
            runtime.keyspace.redis.ping()
    except Unavailable as error:
        return error
    except RedisError as error:
        return Unavailable(f"Redis can't be used ({error}). Check {REDIS_URL}.")
    return None
