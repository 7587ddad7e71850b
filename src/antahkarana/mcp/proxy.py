"""The proxy's process: it starts the server, joins the streams, and ends as the server does."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock, Thread
from typing import IO

from antahkarana.contracts.errors import InvalidInput
from antahkarana.mcp.gating import ToolGate
from antahkarana.mcp.relay import Relay

LAST_OUTPUT_SECONDS = 2.0
"""How long to read on after the server's exit. A process that it started may keep the pipe open."""


class _LineWriter:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._lock = Lock()

    def send(self, line: bytes) -> bool:
        with self._lock, suppress(OSError, ValueError):  # the other side or this one has closed it
            self._stream.write(line)
            self._stream.flush()
            return True
        return False

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._stream.close()


def server_environment() -> dict[str, str]:
    """The environment without our settings, which hold passwords and keys that can approve."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith("ANTAHKARANA_")
    }


def run_proxy(command: Sequence[str], gate: ToolGate) -> int:
    """Relay between standard input and output and the server, and return its exit status."""
    pipe = subprocess.PIPE
    try:
        server = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=server_environment())
    except OSError as error:
        raise InvalidInput(f"{command[0]!r} can't be started: {error.strerror}.") from None
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: server.send_signal(received))
    assert server.stdin
    to_server = _LineWriter(server.stdin)
    # Not sys.stdin or sys.stdout: Python aborts at exit if a thread is still using one of those.
    to_client = _LineWriter(os.fdopen(1, "wb", closefd=False))
    relay = Relay(gate, to_client=to_client.send, to_server=to_server.send)

    def read_client() -> None:
        try:
            for line in os.fdopen(0, "rb", closefd=False):
                if server.returncode is not None:
                    break
                relay.from_client(line)
        finally:
            relay.finish_checks()
            to_server.close()

    def read_server() -> None:
        for line in server.stdout or ():
            relay.from_server(line)

    Thread(target=read_client, daemon=True).start()
    replies = Thread(target=read_server, daemon=True)
    replies.start()
    status = server.wait()
    replies.join(LAST_OUTPUT_SECONDS)
    relay.close()
    return status if status >= 0 else 128 - status
