"""What the two clients, and each subject's calls, have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

from antahkarana.client.services import Services
from antahkarana.guard.client import Client

P = ParamSpec("P")
T = TypeVar("T", covariant=True)
MARK = "is_awaitable"


class ClientBase(ABC):
    """Holds the services to which the client's calls delegate."""

    _services: Services

    @abstractmethod
    def _blocking(self) -> Client:
        """The client whose calls block: this one, or the one that an async client wraps."""


class Namespace:
    """A feature's calls, which hang off the client under one name."""

    def __init__(self, services: Services) -> None:
        self._services = services


def services_of(mind: ClientBase | Namespace) -> Services:
    """The services behind a client, to wire into our own servers, commands and fixture.

    They check no argument, and are no promise. An adapter uses the client alone.
    """
    return mind._services  # noqa: SLF001


class AsyncClient:
    """The base of the async client, by which a type checker tells it from the plain one."""


class Method(Protocol[P, T]):
    """How a type checker sees a marked method: awaitable on the async client, and else plain."""

    @overload
    def __get__(self, client: None, owner: type) -> Callable[Concatenate[Any, P], T]: ...
    @overload
    def __get__(self, client: AsyncClient, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, client: object, owner: type) -> Callable[P, T]: ...


def awaitable(method: Callable[Concatenate[Any, P], T]) -> Method[P, T]:
    """Mark a call that `AsyncAntahkarana` offers as a coroutine, which runs it in a thread."""
    setattr(method, MARK, True)
    return cast(Method[P, T], method)
