"""LangGraph's `BaseStore`, on our database and embedder."""

import asyncio
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, Literal

from langgraph.store.base import (
    BaseStore,
    GetOp,
    IndexConfig,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    TTLConfig,
    get_text_at_path,
    validate_op_namespace,
)

from antahkarana.client.arguments import parse_realm
from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.store import (
    GetItem,
    ItemKey,
    ItemValue,
    ListNamespaces,
    Minutes,
    Namespace,
    PutItem,
    SearchItems,
)
from antahkarana.contracts.values import Names
from antahkarana.integrations.settings import Setting, resolve
from antahkarana.models.store.store_search import FoundItem
from antahkarana.utils.parsing import parse

WHOLE_VALUE = "$"
MANY_REALMS = ""
"""The scope of the stores whose realm is a function. No realm has an empty name."""


class AntahkaranaStore(BaseStore):
    """A LangGraph store that can replace `PostgresStore`. It needs no workers to read or write.

    `realm` says whose an item is, so that `mind.erase(realm)` deletes it. It is a name, which also
    hides the items from stores with another realm, or a function of the item's namespace.
    `index` is `{"fields": [...]}`, the parts of a value that a query is compared with, or False
    for none. By default it is the whole value. `ttl` is LangGraph's `TTLConfig`.
    """

    supports_ttl = True

    def __init__(
        self,
        mind: Antahkarana,
        realm: Setting[Namespace] = DEFAULT,
        *,
        index: IndexConfig | Literal[False] | None = None,
        ttl: TTLConfig | None = None,
    ) -> None:
        self._service = mind.store
        self._realm = realm
        self._scope = MANY_REALMS if callable(realm) else parse_realm(realm)
        self._fields = None if index is False else _default_fields(index or {})
        self.ttl_config = ttl

    def setup(self) -> None:
        """Do nothing: `antahkarana up` or `antahkarana db upgrade` has made the tables."""

    def sweep_ttl(self) -> int:
        """Delete expired items now, as the `hygiene` cycle does. Returns how many went."""
        return self._service.sweep()

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Run the reads, which don't see the batch's writes, and then those in one transaction."""
        ops = list(ops)
        for op in ops:
            validate_op_namespace(op)
        changes = [self._change(op) for op in ops if isinstance(op, PutOp)]
        results = [None if isinstance(op, PutOp) else self._read(op) for op in ops]
        if changes:
            self._service.write(self._scope, changes)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        match op:
            case GetOp():
                return self._get(op)
            case SearchOp():
                return self._search(op)
            case ListNamespacesOp():
                return self._namespaces(op)
        raise InvalidInput(f"A batch takes LangGraph's operations, not a {type(op).__name__}.")

    def _get(self, op: GetOp) -> Item | None:
        request = {"namespace": op.namespace, "key": op.key, "refresh": op.refresh_ttl}
        item = self._service.get(self._scope, parse(GetItem, request))
        return Item(**_item_fields(item)) if item else None

    def _search(self, op: SearchOp) -> list[SearchItem]:
        request = {
            "prefix": op.namespace_prefix,
            "filter": op.filter or {},
            "query": op.query if self._fields else None,
            "limit": op.limit,
            "offset": op.offset,
            "refresh": op.refresh_ttl,
        }
        items = self._service.search(self._scope, parse(SearchItems, request))
        return [SearchItem(**_item_fields(item), score=item.score) for item in items]

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        request = {
            "patterns": [
                {"match_type": condition.match_type, "labels": condition.path}
                for condition in op.match_conditions or ()
            ],
            "max_depth": op.max_depth,
            "limit": op.limit,
            "offset": op.offset,
        }
        return self._service.namespaces(self._scope, parse(ListNamespaces, request))

    def _change(self, op: PutOp) -> PutItem | ItemKey:
        key = parse(ItemKey, {"namespace": op.namespace, "key": op.key})
        if op.value is None:
            return key
        value = parse(ItemValue, op.value, "value")
        item = {
            "realm": parse_realm(resolve(self._realm, key.namespace)),
            "value": value,
            "texts": [text for path in self._paths(op) for text in get_text_at_path(value, path)],
            "ttl": None if op.ttl is None else timedelta(minutes=parse(Minutes, op.ttl, "ttl")),
        }
        return parse(PutItem, dict(key) | item)

    def _paths(self, op: PutOp) -> tuple[str, ...]:
        if self._fields is None or op.index is False:
            return ()
        return self._fields if op.index is None else parse(Names, op.index, "index")


def _default_fields(index: Mapping[str, object]) -> tuple[str, ...]:
    if others := sorted(set(index) - {"fields"}):
        raise InvalidInput(
            f"index takes only 'fields'. Remove {', '.join(others)}: the store uses the embedder "
            "that ANTAHKARANA_MODEL names."
        )
    return parse(Names, index.get("fields") or WHOLE_VALUE, "index.fields")


def _item_fields(item: FoundItem) -> dict[str, Any]:
    return {
        "namespace": tuple(item.namespace),
        "key": item.key,
        "value": item.value,
        "created_at": item.created_at,
        "updated_at": item.updated_at,
    }
