"""Runs the readers of HTML, PDF and Word in a child process, under a cap on memory and time.

A child reads one file after another, since starting it takes longer than reading a page. It ends
when its input closes, so it does not outlive its parent.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from typing import IO, Literal, cast

from antahkarana.contracts.errors import Unavailable
from antahkarana.importing.documents.converted import Converted, Unreadable

Format = Literal["html", "pdf", "word"]

MAX_MEMORY = 1_000_000_000
MAX_SECONDS = 60
READY = b"ready\n"

_MAX_REUSED_BYTES = 1_000_000
"""After a larger file the child is ended, to give its memory back."""
_thread = threading.local()


class _Child:
    def __init__(self) -> None:
        self.parent_id = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, sys.path)))},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)
        self.end = weakref.finalize(self, _end, self.process, self.parent_id)
        if READY not in self.replies:  # reads past what a sitecustomize prints
            self.end()
            raise Unavailable(
                "The process that reads documents did not start. To see why, run "
                f"`{sys.executable} -m {__package__}.child`."
            )

    def is_usable(self) -> bool:
        """Return False if the child has ended, or was inherited through a fork."""
        return self.parent_id == os.getpid() and self.process.poll() is None


def read_in_child(kind: Format, content: bytes | str) -> Converted:
    """Read a file in this thread's child process."""
    child: _Child | None = getattr(_thread, "child", None)
    if not (child and child.is_usable()):
        child = _thread.child = _Child()
    try:
        converted = _exchange(child, kind, content)
    except BaseException:
        child.end()
        raise
    if len(content) > _MAX_REUSED_BYTES:
        child.end()
    return converted


def too_complex(limit: str) -> Unreadable:
    return Unreadable(
        f"can't be read within the limit of {limit}. It is too complex, or damaged. "
        "Split it into smaller documents, or save it again."
    )


def _exchange(child: _Child, kind: Format, content: bytes | str) -> Converted:
    """The reply is JSON and not a pickle, since the child has handled an untrusted file."""
    with suppress(BrokenPipeError):
        pickle.dump((kind, content, MAX_MEMORY, MAX_SECONDS), child.requests)
        child.requests.flush()
    line = child.replies.readline()
    if not line.endswith(b"\n"):
        if child.process.wait() == -signal.SIGALRM:
            raise too_complex(f"{MAX_SECONDS} seconds")
        raise too_complex(f"{MAX_MEMORY // 10**6:,} MB of memory")
    reply = json.loads(line)
    if isinstance(reply, str):
        raise Unreadable(reply)
    markdown, title, url, page_starts = reply
    return Converted(markdown, title, url, tuple(page_starts))


def _end(process: subprocess.Popen[bytes], parent_id: int) -> None:
    if parent_id == os.getpid():
        with suppress(BrokenPipeError), process:  # closes the pipes, and waits
            process.kill()
