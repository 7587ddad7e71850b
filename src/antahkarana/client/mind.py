"""The client. Its calls are in a file for each subject, and delegate to the services."""

from typing import Self

from antahkarana.client.admin import AdminCalls
from antahkarana.client.aims import AimCalls
from antahkarana.client.awaitable import awaitable
from antahkarana.client.gate import GateCalls
from antahkarana.client.inspection import InspectionCalls
from antahkarana.client.memory import MemoryCalls
from antahkarana.client.runs import RunCalls
from antahkarana.client.services import Services
from antahkarana.local.home import Home, find_servers
from antahkarana.utils.settings import Servers


class Antahkarana(RunCalls, GateCalls, MemoryCalls, AimCalls, InspectionCalls, AdminCalls):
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

    @awaitable
    def close(self) -> None:
        """Close the connections. Leaving a `with` block does this too."""
        self._runtime.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
