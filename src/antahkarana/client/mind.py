"""The client. Here are the calls that wait or stream. The others have a file for each subject."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self, Unpack, cast

from antahkarana.client.admin import AdminCalls
from antahkarana.client.aims import AimCalls
from antahkarana.client.arguments import (
    TIMEOUT,
    RunOptions,
    When,
    parse_realm,
    parse_realm_filter,
    parse_request,
    parse_run_id,
    parse_timeout,
)
from antahkarana.client.base import awaitable
from antahkarana.client.documents import Documents
from antahkarana.client.gate import GateCalls
from antahkarana.client.inspection import InspectionCalls
from antahkarana.client.memory import MemoryCalls
from antahkarana.client.runs import RunCalls
from antahkarana.client.services import Services
from antahkarana.client.standing import StandingApprovals
from antahkarana.client.tenants import Tenants
from antahkarana.contracts.audit import AuditFilter
from antahkarana.contracts.result import CognitiveResult
from antahkarana.contracts.views import ExportedMemory
from antahkarana.gate.calls import Calls
from antahkarana.guard.client import Client
from antahkarana.local.home import Home, find_servers
from antahkarana.memory.transfer import exporter
from antahkarana.store.service import StoreService
from antahkarana.utils.parsing import drop_none, parse
from antahkarana.utils.settings import Servers


@dataclass(frozen=True)
class Job:
    """A run that has been accepted."""

    trace_id: str
    _client: "Antahkarana" = field(repr=False, compare=False)

    def result(self, timeout: float | None = TIMEOUT) -> CognitiveResult:
        """Wait until the run ends or is held."""
        return self._client.result(self.trace_id, timeout=timeout)


class SharedCalls(RunCalls, GateCalls, MemoryCalls, AimCalls, InspectionCalls, AdminCalls):
    """The calls that are written once, for the plain client and the async one."""

    @awaitable
    def close(self) -> None:
        """Close the connections. Leaving a `with` block does this too."""
        self._services.runtime.close()


class Antahkarana(SharedCalls):
    """Memory, the action gate and receipts, on one Postgres and one Redis.

    Make one for each process. It is safe across threads and forks, and connects on first use.
    Bad arguments raise `InvalidInput`, and a server that can't be used raises `Unavailable`.
    """

    def __init__(self, database_url: str, redis_url: str) -> None:
        self._services = Services(Servers(database_url, redis_url))
        self._runtime = self._services.runtime

    @classmethod
    def from_env(cls) -> Self:
        """Use the two URLs in the environment, or else the running local stack."""
        servers = find_servers()
        return cls(servers.database_url, servers.redis_url)

    @classmethod
    def local(cls) -> Self:
        """Start the local stack unless it is running. It stays up until `antahkarana down`."""
        from antahkarana.local.control import up

        up(Home.from_env())
        return cls.from_env()

    @property
    def documents(self) -> Documents:
        """Help pages, manuals and notes, with their revisions."""
        return Documents(self._services)

    @property
    def tenants(self) -> Tenants:
        """The companies that you serve, each with its own values and approvers."""
        return Tenants(self._services)

    @property
    def standing_approvals(self) -> StandingApprovals:
        """People's yeses to later asks."""
        return StandingApprovals(self._services)

    @property
    def calls(self) -> Calls:
        """For adapters: find, pause and abandon a tool call by the key it was proposed with."""
        return self._services.calls

    @property
    def store(self) -> StoreService:
        """For adapters: get, search and write JSON items under a namespace and a key."""
        return self._services.store

    def enqueue(
        self, text: str, *, connection: object = None, **options: Unpack[RunOptions]
    ) -> Job:
        """Accept a message for the workers. When this returns, the run is committed.

        With `connection`, the run commits or rolls back with that connection's transaction. Give a
        psycopg, SQLAlchemy or Django connection, or a SQLAlchemy session, to the same database.
        """
        request = parse_request(text, options)
        if connection is None:
            return Job(str(self._services.runs.submit(request)), self)
        return Job(str(self._services.runs.join(request, connection)), self)

    def process_cognitive(
        self,
        text: str,
        *,
        inline: bool = False,
        timeout: float | None = TIMEOUT,
        **options: Unpack[RunOptions],
    ) -> CognitiveResult:
        """`enqueue`, and then wait. With `inline`, the same layers run in this process."""
        request = parse_request(text, options)
        return self._services.runs.process(request, parse_timeout(timeout), in_process=inline)

    def result(
        self, trace_id: str, timeout: float | None = TIMEOUT, *, until_ended: bool = False
    ) -> CognitiveResult:
        """Wait until the run ends or is held, or raise `ResultTimeout`. None waits for good.

        With `until_ended`, it goes on waiting while the run is held, as for a person's answer.
        """
        wait = parse_timeout(timeout, until_ended=until_ended)
        return self._services.runs.result(parse_run_id(trace_id), wait)

    def export(
        self, realm: str | None = None, *, everything: bool = False
    ) -> Iterator[ExportedMemory]:
        """Every memory of a realm, or of all, ready for JSON. History and what has faded too.

        With `everything`, all else that `erase` would delete follows: runs, observations, the
        ledger, goals and so on. Each such record has `antahkarana_table` and `row`.
        """
        database = self._runtime.database
        if parse(bool, everything, "everything"):
            records = exporter.export_everything(database, parse_realm(realm))
        else:
            records = exporter.export(database, parse_realm_filter(realm))
        return cast(Iterator[ExportedMemory], records)

    def audit_export(
        self, *, realm: str | None = None, since: When | None = None, until: When | None = None
    ) -> Iterator[str]:
        """The audit log up to this call, as signed JSON Lines. It needs the private key."""
        wanted = parse(AuditFilter, drop_none(realm=realm, since=since, until=until))
        return self._services.audit.export(wanted, may_make_key=True)

    def _blocking(self) -> Client:
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
