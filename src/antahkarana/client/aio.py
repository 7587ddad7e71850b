"""The client for async code: the same core, called from a thread."""

import inspect
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from functools import wraps
from operator import attrgetter
from typing import Any, Self, TypeVar, Unpack

from antahkarana.client.arguments import TIMEOUT, RunOptions, When, parse_run_id, parse_timeout
from antahkarana.client.base import MARK, AsyncClient, services_of
from antahkarana.client.documents import Documents
from antahkarana.client.mind import Antahkarana, SharedCalls
from antahkarana.client.standing import StandingApprovals
from antahkarana.client.tenants import Tenants
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.result import CognitiveResult
from antahkarana.contracts.views import ExportedMemory
from antahkarana.guard.client import Client
from antahkarana.utils.threads import in_thread

Class = TypeVar("Class", bound=type)


@dataclass(frozen=True)
class AsyncJob:
    """A run that has been accepted."""

    trace_id: str
    _client: "AsyncAntahkarana" = field(repr=False, compare=False)

    async def result(self, timeout: float | None = TIMEOUT) -> CognitiveResult:
        return await self._client.result(self.trace_id, timeout)


def _in_threads(calls: type, blocking: Callable[[Any], object]) -> Callable[[Class], Class]:
    """Give a class a coroutine for each marked call, which makes it on `blocking(self)`."""

    def awaitable(name: str) -> Callable[..., Any]:
        @wraps(getattr(calls, name))
        async def call(self: object, /, *args: Any, **kwargs: Any) -> Any:
            return await in_thread(getattr(blocking(self), name), *args, **kwargs)

        return call

    def decorate(cls: Class) -> Class:
        for name, _ in inspect.getmembers(calls, lambda member: hasattr(member, MARK)):
            setattr(cls, name, awaitable(name))
        return cls

    return decorate


@_in_threads(Documents, lambda self: Documents(services_of(self)))
class AsyncDocuments(AsyncClient, Documents):
    """The calls of `Documents`, awaitable."""


@_in_threads(Tenants, lambda self: Tenants(services_of(self)))
class AsyncTenants(AsyncClient, Tenants):
    """The calls of `Tenants`, awaitable."""


@_in_threads(StandingApprovals, lambda self: StandingApprovals(services_of(self)))
class AsyncStandingApprovals(AsyncClient, StandingApprovals):
    """The calls of `StandingApprovals`, awaitable."""


@_in_threads(SharedCalls, attrgetter("sync"))
class AsyncAntahkarana(AsyncClient, SharedCalls):
    """The calls of `Antahkarana`, awaitable. Waiting holds no thread and no connection."""

    def __init__(self, sync: Antahkarana) -> None:
        self.sync = sync
        self._services = services_of(sync)

    @classmethod
    def from_env(cls) -> Self:
        return cls(Antahkarana.from_env())

    @property
    def documents(self) -> AsyncDocuments:
        return AsyncDocuments(self._services)

    @property
    def tenants(self) -> AsyncTenants:
        return AsyncTenants(self._services)

    @property
    def standing_approvals(self) -> AsyncStandingApprovals:
        return AsyncStandingApprovals(self._services)

    async def enqueue(self, text: str, **options: Unpack[RunOptions]) -> AsyncJob:
        if "connection" in options:  # in another thread, Django's would be another connection
            raise InvalidInput(
                "The async client can't join a transaction. Call `mind.sync.enqueue` with a "
                "synchronous connection, in the thread that holds the transaction."
            )
        job = await in_thread(self.sync.enqueue, text, **options)
        return AsyncJob(job.trace_id, self)

    async def process_cognitive(
        self,
        text: str,
        *,
        inline: bool = False,
        timeout: float | None = TIMEOUT,
        **options: Unpack[RunOptions],
    ) -> CognitiveResult:
        if inline:
            process = self.sync.process_cognitive
            return await in_thread(process, text, inline=True, timeout=timeout, **options)
        parse_timeout(timeout)  # a bad timeout is refused before the run is accepted
        return await (await self.enqueue(text, **options)).result(timeout)

    async def result(
        self, trace_id: str, timeout: float | None = TIMEOUT, *, until_ended: bool = False
    ) -> CognitiveResult:
        runs = self._services.runs
        return await runs.result_async(
            parse_run_id(trace_id), parse_timeout(timeout, until_ended=until_ended)
        )

    async def export(
        self, realm: str | None = None, *, everything: bool = False
    ) -> AsyncIterator[ExportedMemory]:
        records = self.sync.export(realm, everything=everything)
        while record := await in_thread(next, records, None):
            yield record

    async def audit_export(
        self, *, realm: str | None = None, since: When | None = None, until: When | None = None
    ) -> AsyncIterator[str]:
        export = self.sync.audit_export
        lines = await in_thread(export, realm=realm, since=since, until=until)
        while line := await in_thread(next, lines, None):
            yield line

    def _blocking(self) -> Client:
        return self.sync

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
