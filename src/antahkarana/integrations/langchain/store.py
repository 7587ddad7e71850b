"""LangGraph's `BaseStore`, on our database and embedder."""

import asyncio
from collections.abc import Generator, Iterable, Sequence
from contextvars import Context, copy_context
from datetime import timedelta
from typing import Any, Literal, Self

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
from pydantic_core import from_json, to_json

from antahkarana.client.arguments import parse_realm
from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.store import (
    Change,
    DeleteItem,
    GetItem,
    ListNamespaces,
    Minutes,
    Namespace,
    PutItem,
    Request,
    SearchItems,
    item_value,
)
from antahkarana.contracts.values import Names
from antahkarana.integrations.langchain.store_index import describe_index, indexed_fields
from antahkarana.integrations.settings import Setting, resolve
from antahkarana.models.store.store_search import FoundItem
from antahkarana.store.batching import Batcher
from antahkarana.store.ordering import run_in_order
from antahkarana.store.service import Found
from antahkarana.store.sweeper import Sweeper
from antahkarana.utils.lazy import cached_property
from antahkarana.utils.parsing import parse
from antahkarana.utils.plugins import redact_json

SWEEP_MINUTES = 5
MANY_REALMS = ""
"""The scope of the stores whose realm is a function. No realm has an empty name."""


class AntahkaranaStore(BaseStore):
    """A LangGraph store that can replace `PostgresStore` or `AsyncPostgresStore`, with no workers.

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
        self._index: IndexConfig = index or {}
        self._fields = None if index is False else indexed_fields(self._index, mind.store.encoder)
        self._batcher = Batcher(self._run_calls)
        self._sweeper: Sweeper | None = None
        self.ttl_config = ttl

    @cached_property
    def index_config(self) -> IndexConfig | None:
        """The embedder, its dimensions and the fields that it embeds, or None with no index."""
        if self._fields is None:
            return None
        return describe_index(self._index, self._fields, self._service.encoder)

    def setup(self) -> Any:
        """Do nothing: `antahkarana up` or `antahkarana db upgrade` has made the tables."""
        return _may_be_awaited(None)

    def sweep_ttl(self) -> Any:
        """Delete expired items now, as the `hygiene` cycle does. Returns how many went."""
        return _may_be_awaited(self._service.sweep())

    def start_ttl_sweeper(self, sweep_interval_minutes: float | None = None) -> Sweeper:
        """Delete expired items at an interval, in a thread. Returns a future that can cancel it.

        The default interval is that of `ttl`, or else five minutes. With no `ttl` it does nothing.
        """
        if not (self._sweeper and self._sweeper.is_sweeping):
            configured = (self.ttl_config or {}).get("sweep_interval_minutes") or SWEEP_MINUTES
            minutes = parse(Minutes, sweep_interval_minutes or configured, "sweep_interval_minutes")
            self._sweeper = Sweeper(self._service.sweep, 60 * minutes)
            if not self.ttl_config:
                self._sweeper.stop()
        return self._sweeper

    def stop_ttl_sweeper(self, timeout: float | None = None) -> Any:
        """Stop the sweeper. Returns False if a sweep is still under way after `timeout` seconds."""
        return _may_be_awaited(self._sweeper is None or self._sweeper.stop(timeout))

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Run the reads, which don't see the batch's writes, and then those in one transaction."""
        requests = self._requests(ops, {})
        return list(map(_result, requests, self._service.batch(self._scope, requests)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        """As `batch`. Concurrent calls share statements, and keep the order in which they came."""
        return await self._batcher.submit((copy_context(), list(ops)))

    def _run_calls(
        self, calls: Sequence[tuple[Context, list[Op]]]
    ) -> list[list[Result] | Exception]:
        outcomes: dict[int, list[Result] | Exception] = {}
        valid: dict[int, list[Request]] = {}
        searches: dict[str, Request] = {}
        for n, (context, ops) in enumerate(calls):
            try:
                valid[n] = context.run(self._requests, ops, searches)  # `realm` may need it
            except Exception as error:  # noqa: BLE001 (its caller gets it)
                outcomes[n] = error
        results = run_in_order(self._service, self._scope, list(valid.values()))
        for (n, requests), found in zip(valid.items(), results, strict=True):
            outcomes[n] = (
                found if isinstance(found, Exception) else list(map(_result, requests, found))
            )
        return [outcomes[n] for n in range(len(calls))]

    def _requests(self, ops: Iterable[Op], searches: dict[str, Request]) -> list[Request]:
        """Equal searches and listings become one request, kept in `searches`, which runs once."""
        requests = []
        for op in ops:
            if not isinstance(op, SearchOp | ListNamespacesOp):
                requests.append(self._request(op))
                continue
            if (name := repr(op)) not in searches:
                searches[name] = self._request(op)
            requests.append(searches[name])
        return requests

    def _request(self, op: Op) -> Request:
        validate_op_namespace(op)
        if isinstance(op, PutOp):
            return self._change(op)
        read = {"with_expired": (self.ttl_config or {}).get("omit_expired") is False}
        match op:
            case GetOp():
                get = {"namespace": op.namespace, "key": op.key, "refresh": op.refresh_ttl}
                return parse(GetItem, get | read)
            case SearchOp():
                search = {
                    "prefix": op.namespace_prefix,
                    "filter": op.filter or None,
                    "query": op.query if self._fields else None,
                    "limit": op.limit,
                    "offset": op.offset,
                    "refresh": op.refresh_ttl,
                }
                return parse(SearchItems, search | read)
            case ListNamespacesOp():
                listing = {
                    "patterns": [
                        {"match_type": end, "labels": (path,) if isinstance(path, str) else path}
                        for end, path in op.match_conditions or ()
                    ],
                    "max_depth": op.max_depth,
                    "limit": op.limit,
                    "offset": op.offset,
                }
                return parse(ListNamespaces, listing | read)
        raise InvalidInput(f"A batch takes LangGraph's operations, not a {type(op).__name__}.")

    def _change(self, op: PutOp) -> Change:
        key = {"namespace": op.namespace, "key": op.key}
        if op.value is None:
            return parse(DeleteItem, key)
        value = redact_json(item_value(op.value))
        item = {
            "realm": self._scope or parse_realm(resolve(self._realm, tuple(op.namespace))),
            "value": value,
            "texts": [text for path in self._paths(op) for text in get_text_at_path(value, path)],
            "ttl": None if op.ttl is None else timedelta(minutes=parse(Minutes, op.ttl, "ttl")),
        }
        return parse(PutItem, key | item)

    def _paths(self, op: PutOp) -> tuple[str, ...]:
        if self._fields is None or op.index is False:
            return ()
        return self._fields if op.index is None else parse(Names, op.index, "index")


class _Ready(int):
    """A result that is already there. It can be used as it is, or awaited."""

    _value: int | None

    def __new__(cls, value: int | None) -> Self:
        ready = super().__new__(cls, value or 0)
        ready._value = value
        return ready

    def __await__(self) -> Generator[Any, None, int | None]:
        yield from ()
        return self._value


def _may_be_awaited(value: int | None) -> int | None:
    """`AsyncPostgresStore` has coroutines under the names of `PostgresStore`'s plain methods."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return value
    return _Ready(value)


def _result(request: Request, found: Found) -> Result:
    if found is None:
        return None
    if isinstance(found, FoundItem):
        return Item(**_item_fields(found))
    items: list[Any] = found
    if isinstance(request, SearchItems):
        return [SearchItem(**_item_fields(item), score=item.score) for item in items]
    return list(items)


def _item_fields(item: FoundItem) -> dict[str, Any]:
    return {
        "namespace": tuple(item.namespace),
        "key": item.key,
        "value": from_json(to_json(item.value)),  # a copy, since equal reads share one row
        "created_at": item.created_at,
        "updated_at": item.updated_at,
    }
