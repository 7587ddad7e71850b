"""Runs our blocking calls for async code, on threads that are not the host's.

asyncio's default pool also resolves the host's DNS names. Calls that wait for our workers would
fill it, and the host's own connections would wait with them.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import ParamSpec, TypeVar

from antahkarana.utils.lazy import PerProcess

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 32
"""The most that a process starts. Further calls wait their turn, and hold no thread meanwhile."""

_pool = PerProcess(partial(ThreadPoolExecutor, THREADS, "antahkarana"))


def in_thread(call: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> "asyncio.Future[T]":
    """Start a call as `asyncio.to_thread` would, with the caller's context variables."""
    bound = partial(call, *args, **kwargs)
    return asyncio.get_running_loop().run_in_executor(_pool.get(), copy_context().run, bound)
