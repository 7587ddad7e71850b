"""A local stack's folder, and the record of what runs from it."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import psutil

from antahkarana.contracts.errors import Unavailable
from antahkarana.utils import settings
from antahkarana.utils.settings import Servers

SUPERVISOR = "supervisor"


@dataclass
class State:
    """A stack's record. Ports and passwords outlast `down`, so that the URLs stay the same."""

    ports: dict[str, int] = field(default_factory=dict)
    passwords: dict[str, str] = field(default_factory=dict)
    processes: dict[str, tuple[int, float]] = field(default_factory=dict)
    """A pid with its start time, since the system can reuse a pid for another process."""
    own_servers: bool = True
    revision: str = "0001"
    """The format of the database that the running processes need."""
    ready: bool = False
    error: str | None = None

    @property
    def servers(self) -> Servers:
        port = self.ports
        password = self.passwords
        return Servers(
            f"postgresql://postgres:{password['postgres']}@127.0.0.1:{port['postgres']}/postgres",
            f"redis://:{password['redis']}@127.0.0.1:{port['redis']}/0",
        )

    @property
    def flower_url(self) -> str:
        return f"http://antahkarana:{self.passwords['flower']}@127.0.0.1:{self.ports['flower']}"

    @property
    def web_url(self) -> str:
        return f"http://127.0.0.1:{self.ports['web']}"

    @property
    def admin_key(self) -> str | None:
        """Return the console's key, or None, since we make none in a user's own database."""
        return settings.LOCAL_KEY_PREFIX + self.passwords["web"] if self.own_servers else None

    def record_process(self, name: str, pid: int) -> None:
        self.processes[name] = (pid, _started(psutil.Process(pid)))

    def living(self) -> dict[str, psutil.Process]:
        running = {}
        for name, (pid, started) in self.processes.items():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if (
                    abs(_started(process) - started) < 2
                    and process.status() != psutil.STATUS_ZOMBIE
                ):
                    running[name] = process
        return running

    @property
    def is_up(self) -> bool:
        return self.ready and SUPERVISOR in self.living()


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_env(cls) -> Self:
        return cls(settings.home())

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / "logs").mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise Unavailable(
                f"The folder {self.path} can't be used ({error.strerror}). Set {settings.HOME}."
            ) from None

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def read(self) -> State:
        try:
            return State(**json.loads((self.path / "stack.json").read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return State()
        except (OSError, ValueError, TypeError) as error:
            raise Unavailable(f"{self.path / 'stack.json'} can't be read ({error}).") from None

    def write(self, state: State) -> None:
        self.write_private("stack.json", json.dumps(asdict(state), indent=2))

    def write_private(self, name: str, text: str) -> Path:
        from antahkarana.utils.files import (
            write_private,  # the hook reads a home, and must be quick
        )

        return write_private(self.path / name, text)


def find_servers(home: Home | None = None) -> Servers:
    """The two URLs, or else the running local stack."""
    if servers := Servers.from_env():
        return servers
    state = (home or Home.from_env()).read()
    if state.own_servers and "postgres" in state.processes and state.living():
        return state.servers
    raise Unavailable(
        "No stack is running. Run `antahkarana up --detach`, "
        f"or set {settings.DATABASE_URL} and {settings.REDIS_URL}."
    )


def _started(process: psutil.Process) -> float:
    """Return a process's start in seconds since boot, which no change of the clock moves."""
    return process.create_time() - psutil.boot_time()
