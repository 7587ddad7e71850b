"""What several routes share."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel

from antahkarana.web.caller import Caller

T = TypeVar("T")
Limit = Annotated[int, Query(ge=1, le=1_000)]
Offset = Annotated[int, Query(ge=0, le=10**9, alias="cursor", description="A page's `next`.")]
Cursor = Annotated[str | None, Query(description="A page's `next`.")]
Data = dict[str, Any]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = None
    """The `cursor` of the next page."""


def page(items: Sequence[T], limit: int, cursor: Callable[[T], object]) -> Page[T]:
    return Page(items=list(items), next=str(cursor(items[-1])) if len(items) == limit else None)


def sliced(items: Sequence[T], offset: int, limit: int) -> Page[T]:
    more = len(items) > offset + limit
    return Page(
        items=list(items[offset : offset + limit]), next=str(offset + limit) if more else None
    )


def in_realm(body: BaseModel, caller: Caller) -> Data:
    """A body's fields as the SDK's arguments, in a realm that the caller may reach."""
    fields = body.model_dump(exclude_unset=True)
    return fields | {"realm": caller.realm(fields.get("realm"))}
