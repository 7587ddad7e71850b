"""Starts Postgres and Redis, on loopback and with passwords."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from antahkarana.contracts.errors import Unavailable
from antahkarana.local.home import Home, State
from antahkarana.local.programs import program

_POSTGRES = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "max_connections": 200,
    "shared_buffers": "32MB",  # the system caches the rest, and gives it up when memory is short
    "io_method": "sync",
    "random_page_cost": 1.1,
    # A failed statement's parameters and rows contain user data, so keep them out of the log.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
}


def start_postgres(home: Home, state: State) -> subprocess.Popen[bytes]:
    data = home.path / "postgres"
    if not data.exists():
        _create_cluster(home, state, data)
    options = [f"--{name}={value}" for name, value in _POSTGRES.items()]
    with _as_owner(data) as (path, identity), home.log("postgres").open("ab") as log:
        command = [program("postgres"), "-D", path, "-p", str(state.ports["postgres"]), *options]
        return subprocess.Popen(command, stdout=log, stderr=log, **identity)


def start_redis(home: Home, state: State) -> subprocess.Popen[bytes]:
    """Start Redis. It saves nothing, since Postgres is the only record."""
    lines = ["bind 127.0.0.1", f"port {state.ports['redis']}", 'save ""']
    config = home.write_private(
        "redis.conf", "\n".join([*lines, f"requirepass {state.passwords['redis']}"])
    )
    with home.log("redis").open("ab") as log:
        command = [program("redis-server"), str(config)]
        return subprocess.Popen(
            command, stdout=log, stderr=log, cwd=home.path, start_new_session=True
        )


def free_ports(wanted: dict[str, int]) -> dict[str, int]:
    """Reuse each previous port if it is still free, or else pick a new one.

    All lie below the range that the system hands to outgoing connections, which could otherwise
    take a server's port while it restarts.
    """
    ports: dict[str, int] = {}
    for name, port in wanted.items():
        while not port or port in ports.values() or not _can_bind(port):
            port = 20_000 + secrets.randbelow(12_000)
        ports[name] = port
    return ports


def _can_bind(port: int) -> bool:
    try:
        with socket.create_server(("127.0.0.1", port)):
            return True
    except OSError:
        return False


def _create_cluster(home: Home, state: State, data: Path) -> None:
    """Build it under a temporary name, so that an interrupted `up` leaves no partial cluster."""
    draft = data.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    with _as_owner(draft) as (path, identity):
        made = subprocess.run(
            [
                *(program("initdb"), "-D", path, "-E", "UTF8", "--locale=C", "-U", "postgres"),
                *("--auth=scram-sha-256", "--pwprompt"),
            ],
            input=f"{state.passwords['postgres']}\n".encode() * 2,
            capture_output=True,
            check=False,
            **identity,
        )
    if made.returncode:
        raise Unavailable(f"Postgres can't create its data folder: {made.stderr.decode().strip()}")
    draft.rename(data)


@contextmanager
def _as_owner(data: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The data folder's path for Postgres, and how to start the process that owns it.

    Postgres refuses to run as root, and `nobody` may not pass through root's folders. So it
    inherits the folder as an open descriptor, which needs no permission on the way there.
    """
    common = {"start_new_session": True, "env": {"PATH": os.defpath}, "cwd": "/"}
    if os.geteuid() != 0:
        yield str(data), common
        return
    nobody = pwd.getpwnam("nobody")
    os.chown(data, nobody.pw_uid, nobody.pw_gid)
    folder = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
    try:
        identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        yield f"/proc/self/fd/{folder}/.", common | identity | {"pass_fds": [folder]}
    finally:
        os.close(folder)
