"""The requests to the item store, which keeps JSON objects under a namespace and a key."""

from datetime import timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.values import Frozen, Json, Offset, json_object, storable

MAX_ITEM_BYTES = 8 * 1024 * 1024
ANY_LABEL = "*"

Namespace = tuple[str, ...]
Operator = Literal["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"]
Minutes = Annotated[float, Field(ge=0, le=10**8, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0, lt=2**63)]
Key = Annotated[str, AfterValidator(storable)]


def item_value(value: object) -> dict[str, Any]:
    """Return a copy of a value, or raise `InvalidInput` if the store can't keep it as it is."""
    try:
        return json_object(value, limit=MAX_ITEM_BYTES)
    except ValueError as error:
        raise InvalidInput(f"value {error}.") from None


class ItemKey(Frozen, frozen=True):
    namespace: Namespace
    key: Key


class Read(Frozen, frozen=True):
    with_expired: bool = False
    """Also return the items that have expired and are not yet deleted."""


class GetItem(ItemKey, Read, frozen=True):
    refresh: bool


class DeleteItem(ItemKey, frozen=True):
    pass


class PutItem(ItemKey, frozen=True):
    realm: str
    value: dict[str, Any]
    """Already checked by `item_value`, since `texts` are taken from it."""
    texts: tuple[str, ...]
    """What a query is compared with."""
    ttl: timedelta | None


class SearchItems(Read, frozen=True):
    prefix: Namespace
    filter: Json | None
    query: str | None
    limit: Count
    offset: Offset
    refresh: bool


class NamespacePattern(Frozen, frozen=True):
    match_type: Literal["prefix", "suffix"]
    labels: Namespace


class ListNamespaces(Read, frozen=True):
    patterns: tuple[NamespacePattern, ...]
    max_depth: Offset | None
    limit: Count
    offset: Offset


Change = PutItem | DeleteItem
Request = GetItem | SearchItems | ListNamespaces | Change
