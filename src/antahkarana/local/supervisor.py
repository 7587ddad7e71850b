"""Runs a local stack: starts each process, starts it again when it dies, and stops them all."""

import gc
import os
import secrets
import signal
import socket
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from setproctitle import setproctitle

from antahkarana.contracts.errors import AntahkaranaError, Unavailable
from antahkarana.contracts.names import Group
from antahkarana.local.control import stop_processes
from antahkarana.local.home import SUPERVISOR, Home
from antahkarana.local.preparation import load_what_is_shared
from antahkarana.local.servers import free_ports, start_postgres, start_redis
from antahkarana.tasks.broker.presence import on_this_host
from antahkarana.utils import settings
from antahkarana.utils.procfile import read_procfile
from antahkarana.utils.settings import REVISION, Servers

Command = Callable[[list[str]], object]

START_SECONDS = 90
RESTART_SECONDS = 1.0
MAX_START_ATTEMPTS = 3
MAX_LOG_BYTES = 20_000_000
_SERVERS = {"postgres": start_postgres, "redis": start_redis}
_LISTENERS = ("postgres", "redis", "flower", "web")
# Imported before forking, so that all the processes share one copy in memory.


class Supervisor:
    def __init__(self, home: Home, command: Command) -> None:
        self._home = home
        self._command = command
        self._procfile = read_procfile()
        self._state = home.read()
        self._started: dict[str, float] = {}
        self._servers_running: dict[str, object] = {}
        self._starts: Counter[str] = Counter()
        self._stopping = False

    def run(self) -> None:
        setproctitle("antahkarana supervisor")
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, self._stop)
        try:
            self._start_all()
            while True:
                self._restart_dead()
        except _Stopped:
            pass
        except AntahkaranaError as error:
            self._state.error = str(error)
        finally:
            self._stopping = True
            self._state.ready = False
            stop_processes({n: p for n, p in self._state.living().items() if n != SUPERVISOR})
            self._reap()
            self._state.processes = {}
            self._home.write(self._state)

    def _start_all(self) -> None:
        state = self._state
        external = Servers.from_env()
        state.processes = {}
        state.own_servers = external is None
        state.ready = False
        state.revision = REVISION
        for name in _LISTENERS:
            state.passwords.setdefault(name, secrets.token_hex(16))
        state.ports = free_ports({name: state.ports.get(name, 0) for name in _LISTENERS})
        state.record_process(SUPERVISOR, os.getpid())
        self._home.write(state)
        servers = external or state.servers
        os.environ[settings.DATABASE_URL] = servers.database_url
        os.environ[settings.REDIS_URL] = servers.redis_url
        os.environ[settings.FLOWER_PORT] = str(state.ports["flower"])
        os.environ["PORT"] = str(state.ports["web"])
        os.environ["ANTAHKARANA_HOST"] = "127.0.0.1"
        os.environ[settings.FLOWER_PASSWORD] = state.passwords["flower"]
        for name in _SERVERS if state.own_servers else ():
            self._start(name)
        self._prepare()
        load_what_is_shared(servers)
        gc.freeze()  # or each child's collector would touch, and so copy, every shared page
        for name in self._procfile:
            self._start(name)
        self._wait_until_ready(servers)
        state.ready = True
        self._home.write(state)

    def _prepare(self) -> None:
        """Migrate and fetch the model in a child, so that this process starts no threads."""
        self._home.log("prepare").unlink(missing_ok=True)
        wait = ["--wait", str(START_SECONDS if self._state.own_servers else 0)]
        self._state.record_process("prepare", pid := self._fork("prepare", ["prepare", *wait]))
        self._home.write(self._state)
        failed = os.waitpid(pid, 0)[1]
        del self._state.processes["prepare"]
        if failed:
            lines = self._home.log("prepare").read_text(errors="replace").strip().splitlines()
            raise Unavailable((lines or ["The stack can't start."])[-1].removeprefix("Error: "))

    def _wait_until_ready(self, servers: Servers) -> None:
        deadline = time.monotonic() + START_SECONDS
        while missing := self._not_ready(servers):
            failing = [name for name in missing if self._starts[name] > MAX_START_ATTEMPTS]
            if failing or time.monotonic() > deadline:
                name = (failing or missing)[0]
                raise Unavailable(f"{name} did not start. See {self._home.log(name)}.")
            self._restart_dead()

    def _not_ready(self, servers: Servers) -> list[str]:
        ports = self._state.ports
        ours = {str(pid) for pid, _ in self._state.processes.values()}
        present = {process.name for process in on_this_host(servers) if process.pid in ours}
        return [
            name
            for name in self._procfile
            if not (_is_listening(ports[name]) if name in ports else name in present)
        ]

    def _restart_dead(self) -> None:
        time.sleep(0.1)
        for name in self._reap():
            del self._state.processes[name]
        for name, started in self._started.items():
            if name not in self._state.processes and time.monotonic() - started > RESTART_SECONDS:
                self._start(name)

    def _reap(self) -> list[str]:
        dead = set()
        with suppress(ChildProcessError):
            while pid := os.waitpid(-1, os.WNOHANG)[0]:
                dead.add(pid)
        return [name for name, (pid, _) in self._state.processes.items() if pid in dead]

    def _start(self, name: str) -> None:
        log = self._home.log(name)
        if log.exists() and log.stat().st_size > MAX_LOG_BYTES:
            log.replace(log.with_suffix(".old"))
        if name in _SERVERS:
            # Kept, because `subprocess` reaps the child of a Popen that has been dropped.
            self._servers_running[name] = server = _SERVERS[name](self._home, self._state)
            pid = server.pid
        else:
            pid = self._fork(name, [*self._procfile[name], *self._threads_option(name)])
        self._started[name] = time.monotonic()
        self._starts[name] += 1
        self._state.record_process(name, pid)
        self._home.write(self._state)

    def _threads_option(self, name: str) -> list[str]:
        """Limit a worker's threads, which each keep a connection. Only `sense` waits much here."""
        is_worker = self._procfile[name][0] == "worker" and name != Group.SENSE
        return ["--threads", "2"] if is_worker and self._state.own_servers else []

    def _fork(self, name: str, arguments: list[str]) -> int:
        return os.fork() or self._run_in_child(name, arguments)

    def _run_in_child(self, name: str, arguments: list[str]) -> NoReturn:
        status = 1
        try:
            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                signal.signal(number, signal.SIG_DFL)
            log = os.open(self._home.log(name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            os.dup2(log, 1)
            os.dup2(log, 2)
            self._command(arguments)
            status = 0
        except SystemExit as error:
            status = int(bool(error.code))
        except BaseException:  # noqa: BLE001
            traceback.print_exc()
        finally:
            sys.stderr.flush()
            os._exit(status)

    def _stop(self, *_: object) -> None:
        if not self._stopping:
            self._stopping = True
            raise _Stopped


class _Stopped(BaseException):
    """A signal has asked the supervisor to end."""


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
