"""What several routes share."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypedDict, TypeVar

from fastapi import Depends, Header, HTTPException, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, model_validator

from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.values import Frozen, Name
from antahkarana.contracts.views import Data
from antahkarana.utils.parsing import drop_none
from antahkarana.web.caller import Caller

T = TypeVar("T")
Limit = Annotated[int, Query(ge=1, le=1_000)]
Offset = Annotated[int, Query(ge=0, le=10**9, alias="cursor", description="A page's `next`.")]
Cursor = Annotated[str | None, Query(description="A page's `next`.")]
IdempotencyKey = Annotated[
    str | None, Header(description="A retry with the same key has no second effect.")
]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = None
    """The `cursor` of the next page."""


class RequestBody(Frozen, frozen=True):
    """A request body in which null means "use the default", as None does in the SDK."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, fields: Any) -> Any:
        return drop_none(**fields) if isinstance(fields, dict) else fields


class Window(TypedDict):
    """The part of a listing that one page shows."""

    limit: int
    offset: int


async def _window(limit: Limit = 50, offset: Offset = 0) -> Window:
    return Window(limit=limit, offset=offset)


Paging = Annotated[Window, Depends(_window)]


def offset_page(items: Sequence[T], window: Window) -> Page[T]:
    return page(items, window["limit"], lambda _: window["offset"] + window["limit"])


def page(items: Sequence[T], limit: int, cursor: Callable[[T], object]) -> Page[T]:
    return Page(items=list(items), next=str(cursor(items[-1])) if len(items) == limit else None)


def slice_page(items: Sequence[T], offset: int, limit: int) -> Page[T]:
    """Cut one page out of a list that is already fully loaded."""
    end = offset + limit
    return Page(items=list(items[offset:end]), next=str(end) if len(items) > end else None)


def sdk_arguments(body: BaseModel, caller: Caller, *, changes: bool = True) -> Data:
    """Turn a request body into keyword arguments for the SDK, checking access to its realms."""
    fields = body.model_dump(exclude_unset=True)
    for realm in fields.get("also_realms", ()):
        caller.realm(realm)
    choose = caller.realm_to_change if changes else caller.realm
    return fields | {"realm": choose(fields.get("realm"))}


def with_idempotency_key(arguments: Data, header: str | None) -> Data:
    if not header:
        return arguments
    if arguments.get("idempotency_key") not in (None, header):
        raise HTTPException(422, "The header and the body give different idempotency keys.")
    return arguments | {"idempotency_key": header}


class JsonLines(StreamingResponse):
    media_type = "application/jsonl"


class InRealm(RequestBody, frozen=True):
    realm: Name = DEFAULT
