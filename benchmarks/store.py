"""Times 1,200 gathered calls on our LangGraph store and on `AsyncPostgresStore`.

    python -m benchmarks.store

Both use the same Postgres. They take turns, and each figure is the median of the rounds.
"""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import Any
from uuid import uuid4

from langgraph.store.base import BaseStore
from langgraph.store.postgres import AsyncPostgresStore

from antahkarana import Antahkarana
from antahkarana.integrations.langchain import AntahkaranaStore
from benchmarks.common import fresh_stack

CALLS = 1_200
Workload = Callable[[BaseStore, str], Iterator[Awaitable[Any]]]


def mixed(store: BaseStore, top: str) -> Iterator[Awaitable[Any]]:
    """Every kind of call on each key, in turn."""
    for n in range(CALLS // 6):
        namespace = (top, str(n % 2))
        yield store.aput(namespace, str(n), {"text": f"Draft {n} of {top}"})
        yield store.aget(namespace, str(n))
        yield store.alist_namespaces(prefix=(top,), max_depth=n % 3 + 1)
        yield store.asearch((top,))
        yield store.aput(namespace, str(n), {"text": f"Note {n} of {top}"})
        yield store.adelete(namespace, str(n))


def puts(store: BaseStore, top: str) -> Iterator[Awaitable[Any]]:
    for n in range(CALLS):
        yield store.aput((top, str(n % 400)), str(n), {"text": f"Note {n} of {top}", "n": n})


def gets(store: BaseStore, top: str) -> Iterator[Awaitable[Any]]:
    return (store.aget((top, str(n % 400)), str(n)) for n in range(CALLS))


def searches(store: BaseStore, top: str) -> Iterator[Awaitable[Any]]:
    """No two are equal, so none can share a statement."""
    return (store.asearch((top, str(n % 400)), filter={"n": n}) for n in range(CALLS))


async def compare(name: str, stores: list[BaseStore], rounds: int, *workloads: Workload) -> None:
    times: dict[tuple[Workload, BaseStore], list[float]] = {}
    for turn in range(rounds):
        tops = {store: uuid4().hex[:8] for store in stores}  # new texts, so no vector is cached
        for workload in workloads:
            for store in stores[:: -1 if turn % 2 else 1]:
                start = time.perf_counter()
                await asyncio.gather(*workload(store, tops[store]))
                times.setdefault((workload, store), []).append(time.perf_counter() - start)
    for workload in workloads:
        ours, theirs = (1_000 * statistics.median(times[workload, store]) for store in stores)
        best = min(times[workload, stores[0]]) / min(times[workload, stores[1]])
        print(
            f"{name}, {workload.__name__}: {ours:,.0f} ms here, {theirs:,.0f} ms there, "
            f"{ours / theirs:.2f} times ({best:.2f} by the best rounds)",
            flush=True,
        )


async def main(mind: Antahkarana, url: str) -> None:
    async with AsyncPostgresStore.from_conn_string(url) as theirs:
        await theirs.setup()
        ours = AntahkaranaStore(mind, index=False)
        await compare("No index", [ours, theirs], 31, mixed)
        await compare("No index", [ours, theirs], 9, puts, gets, searches)
        await compare("Our default index against none", [AntahkaranaStore(mind), theirs], 31, mixed)


if __name__ == "__main__":
    with fresh_stack() as (client, home):
        asyncio.run(main(client, home.read().servers.database_url))
