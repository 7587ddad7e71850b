"""The child process that `isolation` starts. It answers each request with a line of JSON."""

import json
import os
import pickle
import resource
import signal
import sys
from contextlib import suppress
from importlib import import_module

from antahkarana.importing.documents.converted import Converted, Unreadable, check_length
from antahkarana.importing.documents.isolation import READY, Format

_MAX_DEPTH = 10_000
"""Old pages leave their tags open, and so nest far deeper than Python's default allows."""


def serve() -> None:
    sys.setrecursionlimit(_MAX_DEPTH)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The alarm's default action ends the process even while it is inside a C library.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what a library prints must not be taken for a reply
        replies.write(b"\n" + READY)
        replies.flush()
        while sys.stdin.buffer.peek():  # type: ignore[union-attr]
            kind, content, memory, seconds = pickle.load(sys.stdin.buffer)
            with suppress(ValueError):  # the system's own limit is lower
                resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
            signal.alarm(seconds)
            replies.write(json.dumps(_read(kind, content)).encode() + b"\n")
            replies.flush()
            signal.alarm(0)


def _read(kind: Format, content: bytes | str) -> Converted | str:
    """Return the document, or the cause of its refusal."""
    try:
        converted: Converted = import_module(f"{__package__}.{kind}").read(content)
        check_length(len(converted.markdown))
    except Unreadable as refusal:
        return str(refusal)
    except MemoryError:
        raise  # the parent reports a child that dies as out of memory
    except ImportError as error:
        return f"can't be read without the package {error.name}. Install Antahkarana again."
    except RecursionError:
        return "is nested too deeply to be read. Save it again, or as text."
    except Exception as error:  # noqa: BLE001 (the libraries pass on their parsers' errors)
        return f"is damaged ({type(error).__name__}). Download or save it again."
    return converted


if __name__ == "__main__":
    serve()
