"""A temporary Postgres and Redis for one pytest process, emptied before each test."""

import os
import secrets
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from antahkarana.client.base import services_of
from antahkarana.client.mind import Antahkarana
from antahkarana.local import control, programs
from antahkarana.local.home import Home, State
from antahkarana.local.preparation import prepare
from antahkarana.local.servers import free_ports, start_postgres, start_redis
from antahkarana.models.db.wiping import wipe
from antahkarana.tasks.loop.inline_worker import working
from antahkarana.utils import settings
from antahkarana.utils.settings import Servers

START_SECONDS = 60
_SERVERS = ("postgres", "redis")
_URL_OPTIONS = "?hostaddr=127.0.0.1&sslmode=disable&options=-csynchronous_commit%3Doff"
"""They override PGHOSTADDR, PGSSLMODE and PGOPTIONS, which are meant for the user's own server."""


@dataclass(frozen=True)
class Sandbox:
    home: Home
    servers: Servers
    mind: Antahkarana
    """One client for every test, so that the embedding model is loaded once."""

    @contextmanager
    def test(self) -> Iterator[Antahkarana]:
        runtime = services_of(self.mind).runtime
        with runtime.database.begin(durable=False) as db:
            wipe(db)
        runtime.keyspace.redis.flushall()
        with _environment(self.home, self.servers), working(runtime):
            yield self.mind


@contextmanager
def open_sandbox() -> Iterator[Sandbox]:
    programs.install()
    with ExitStack() as stack:
        home = Home(Path(stack.enter_context(TemporaryDirectory(prefix="antahkarana-"))))
        home.create()
        state = State(
            ports=free_ports(dict.fromkeys(_SERVERS, 0)),
            passwords={name: secrets.token_hex(16) for name in _SERVERS},
        )
        stack.callback(_stop, start_redis(home, state))
        stack.callback(_stop, start_postgres(home, state))
        stack.callback(control.down, home)  # a test may have called `Antahkarana.local()`
        servers = Servers(state.servers.database_url + _URL_OPTIONS, state.servers.redis_url)
        with _environment(home, servers):
            prepare(servers, START_SECONDS, None)
            mind = stack.enter_context(Antahkarana.from_env())
        yield Sandbox(home, servers, mind)


@contextmanager
def _environment(home: Home, servers: Servers) -> Iterator[None]:
    """Hide the user's settings. A local embedding model stays, for machines with no network."""
    kept = () if settings.Environment().embeddings_url else (settings.MODEL,)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith("ANTAHKARANA_") and name not in kept:
                patch.delenv(name)
        patch.setenv(settings.HOME, str(home.path))
        patch.setenv(settings.DATABASE_URL, servers.database_url)
        patch.setenv(settings.REDIS_URL, servers.redis_url)
        yield


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.send_signal(signal.SIGINT)  # Postgres then waits for no client
    server.wait()
