"""The item store: JSON objects that come back as they were put, found by key, filter or meaning.

A `scope` is a set of items that no other scope sees.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from antahkarana.contracts.errors import InvalidInput, Unavailable
from antahkarana.contracts.store import (
    GetItem,
    ItemKey,
    ListNamespaces,
    Namespace,
    Operator,
    PutItem,
    SearchItems,
)
from antahkarana.contracts.values import repaired
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.models.db.base import clock
from antahkarana.models.db.database import Database
from antahkarana.models.store import store_items, store_search
from antahkarana.models.store.store_items import Passage
from antahkarana.models.store.store_search import Comparison, FoundItem, QueryVector
from antahkarana.reading.words import opening, spans

log = logging.getLogger(__name__)

EMBEDDED_AT_ONCE = 32
"""How many of one item's passages a put embeds. The embedding cycle does the rest."""
SWEEP_BATCH = 1_000
OPERATORS: Mapping[str, Operator] = {name: name for name in get_args(Operator)}


@dataclass(frozen=True, eq=False)
class StoreService:
    """The items of the LangGraph store. A `scope` is the realm that owns them."""

    database: Database
    encoder: Encoder

    def get(self, scope: str, request: GetItem) -> FoundItem | None:
        """Return an item, and renew its time to live if the request says so."""
        with self.database.begin() as db:
            item = store_search.get(db, scope, request)
            if item and item.expires_at and request.refresh:
                store_items.refresh(db, [item.id])
            return item

    def search(self, scope: str, request: SearchItems) -> list[FoundItem]:
        """Return the items that pass a filter, by meaning if there is a query."""
        comparisons = [
            comparison
            for name, wanted in request.filter.items()
            for comparison in _comparisons((name,), wanted)
        ]
        query = self._query_vector(request.query) if request.query else None
        with self.database.begin() as db:
            items = store_search.search(db, scope, request, comparisons, query)
            if request.refresh and (expiring := [item.id for item in items if item.expires_at]):
                store_items.refresh(db, expiring)
            return items

    def namespaces(self, scope: str, request: ListNamespaces) -> list[Namespace]:
        """List the namespaces that hold an item."""
        with self.database.begin() as db:
            return store_search.namespaces(db, scope, request)

    def write(self, scope: str, changes: Sequence[PutItem | ItemKey]) -> None:
        """Make all the changes or none. A bare key deletes its item. A key's last change wins."""
        latest = {(change.namespace, change.key): change for change in changes}
        texts = {key: _passages(item) for key, item in latest.items() if isinstance(item, PutItem)}
        embeddings = self._embed([t for item in texts.values() for t in item[:EMBEDDED_AT_ONCE]])
        with self.database.begin() as db:
            model = self.encoder.current_model(db, pin=True) if embeddings else None
            vectors = {text: e.half for text, e in embeddings.items() if e.model == model}
            for key in sorted(latest):  # one order for all writers, so that none deadlock
                if isinstance(change := latest[key], PutItem):
                    passages = [Passage(text, vectors.get(text)) for text in texts[key]]
                    store_items.put(db, scope, change, passages)
                else:
                    store_items.remove(db, scope, change)

    def sweep(self) -> int:
        """Delete the expired items of every scope, and say how many went."""
        total = 0
        while True:
            with self.database.begin() as db:
                count = store_items.drop_expired(db, clock(db), SWEEP_BATCH)
            total += count
            if count < SWEEP_BATCH:
                return total

    def _embed(self, texts: Sequence[str]) -> dict[str, Embedding]:
        try:
            return dict(zip(texts, self.encoder.embed(texts), strict=True))
        except Unavailable as error:
            log.warning("Items can't be embedded now, and are left to the cycle: %s", error)
            return {}

    def _query_vector(self, query: str) -> QueryVector | None:
        with self.database.begin() as db:
            self.encoder.current_model(db)  # drops a model that another process has replaced
        [embedding] = self.encoder.embed_or_none([opening(repaired(query))], query=True)
        if embedding is None:
            log.warning("The embedder is down, so a search gives the newest items, with no score.")
            return None
        return QueryVector(embedding.half, embedding.model)


def _passages(item: PutItem) -> list[str]:
    pieces = (text[start:stop] for text in item.texts for start, stop in spans(text))
    return list(dict.fromkeys(piece for piece in pieces if piece.strip()))


def _comparisons(path: tuple[str, ...], wanted: Any) -> Iterator[Comparison]:
    """What a filter asks of one field. A mapping holds operators, or the fields within it."""
    if not isinstance(wanted, dict):
        yield Comparison(path, "$eq", wanted)
        return
    for name, operand in wanted.items():
        if not name.startswith("$"):
            yield from _comparisons((*path, name), operand)
        elif name not in OPERATORS:
            raise InvalidInput(
                f"filter has no operator {name[:64]!r}. The operators are {', '.join(OPERATORS)}."
            )
        elif name in ("$eq", "$ne") or _is_ordered(operand):
            yield Comparison(path, OPERATORS[name], operand)
        else:
            raise InvalidInput(f"filter's {name} needs a number or a string to compare with.")


def _is_ordered(operand: object) -> bool:
    return isinstance(operand, str | int | float) and not isinstance(operand, bool)
