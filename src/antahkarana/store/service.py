"""The item store: JSON objects that come back as they were put, found by key, filter or meaning.

A `scope` is a set of items that no other scope sees.
"""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.store import (
    Change,
    DeleteItem,
    GetItem,
    ItemKey,
    ListNamespaces,
    Namespace,
    PutItem,
    Request,
    SearchItems,
)
from antahkarana.contracts.values import repaired
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.models.db.base import clock
from antahkarana.models.db.database import Database
from antahkarana.models.store import store_items, store_search
from antahkarana.models.store.store_items import Passage
from antahkarana.models.store.store_search import FoundItem, QueryVector
from antahkarana.reading.words import opening, spans
from antahkarana.store.filters import read_filter

log = logging.getLogger(__name__)

EMBEDDED_AT_ONCE = 32
"""How many of one item's passages a put embeds. The embedding cycle does the rest."""
SWEEP_BATCH = 1_000

Found = FoundItem | list[FoundItem] | list[Namespace] | None
"""The result of a get, a search, a listing or a change."""
_SEARCHES = (SearchItems, ListNamespaces)
_Key = tuple[Namespace, str]


@dataclass(frozen=True, eq=False)
class StoreService:
    """The items of the LangGraph store. A `scope` is the realm that owns them."""

    database: Database
    encoder: Encoder

    def batch(
        self, scope: str, requests: Sequence[Request], *, gets_see_writes: bool = False
    ) -> list[Found]:
        """Run the reads, and then make all the changes or none. A key's last change wins.

        With `gets_see_writes`, a get that follows a change of its key returns what that left.
        """
        results = self._search(scope, requests)
        gets = {n: each for n, each in enumerate(requests) if isinstance(each, GetItem)}
        changes = {_key(each): each for each in requests if isinstance(each, Change)}
        if gets or changes:
            texts = {
                key: _passages(new) for key, new in changes.items() if isinstance(new, PutItem)
            }
            vectors = self._embed([t for item in texts.values() for t in item[:EMBEDDED_AT_ONCE]])
            with self.database.begin() as db:
                found = _get(db, scope, gets.values())
                now = self._write(db, scope, changes, texts, vectors) if changes else None
                _renew(db, found, gets.values())  # last, so that no write waits holding its locks
            results |= {n: found.get(_key(get)) for n, get in gets.items()}
            if now and gets_see_writes:
                results |= _gets_after_changes(requests, results, now)
        return [results.get(n) for n in range(len(requests))]

    def sweep(self) -> int:
        """Delete the expired items of every scope, and say how many went."""
        total = 0
        while True:
            with self.database.begin() as db:
                count = store_items.drop_expired(db, clock(db), SWEEP_BATCH)
            total += count
            if count < SWEEP_BATCH:
                return total

    def _search(self, scope: str, requests: Sequence[Request]) -> dict[int, Found]:
        """Answer the searches and listings, by their positions. A repeated one runs once."""
        distinct = {id(each): each for each in requests if isinstance(each, _SEARCHES)}
        if not distinct:
            return {}
        queries = [each.query for each in distinct.values() if isinstance(each, SearchItems)]
        vectors = self._query_vectors([query for query in queries if query])
        results: dict[int, Found] = {}
        expiring = []
        with self.database.begin() as db:
            for name, each in distinct.items():
                if isinstance(each, ListNamespaces):
                    results[name] = store_search.namespaces(db, scope, each)
                    continue
                condition = read_filter(each.filter or {})
                vector = vectors.get(each.query or "")
                items = store_search.search(db, scope, each, condition, vector)
                expiring += [item.id for item in items if item.expires_at and each.refresh]
                results[name] = items
            if expiring:
                store_items.refresh(db, expiring)
        return {n: results[id(each)] for n, each in enumerate(requests) if id(each) in results}

    def _write(
        self,
        db: Connection,
        scope: str,
        changes: Mapping[_Key, Change],
        texts: Mapping[_Key, Sequence[str]],
        embeddings: Mapping[str, Embedding],
    ) -> datetime:
        """Make the changes, and return their time."""
        ordered = [changes[key] for key in sorted(changes)]  # for all writers, so none deadlock
        deleted = [item for item in ordered if isinstance(item, DeleteItem)]
        if len(deleted) == len(ordered):
            return store_items.remove(db, scope, deleted)
        model = self.encoder.current_model(db, pin=True) if embeddings else None
        vectors = {text: e.half for text, e in embeddings.items() if e.model == model}
        rows = store_items.put(db, scope, ordered)
        passages = [
            Passage(row.id, text, vectors.get(text))
            for row, change in zip(rows, ordered, strict=True)
            for text in texts.get(_key(change), ())
        ]
        store_items.add_passages(db, passages)
        return store_items.remove(db, scope, deleted) if deleted else rows[0].updated_at

    def _embed(self, texts: Sequence[str]) -> dict[str, Embedding]:
        try:
            return dict(zip(texts, self.encoder.embed(texts), strict=True))
        except Unavailable as error:
            log.warning("Items can't be embedded now, and are left to the cycle: %s", error)
            return {}

    def _query_vectors(self, queries: Sequence[str]) -> dict[str, QueryVector]:
        if not queries:
            return {}
        with self.database.begin() as db:
            self.encoder.current_model(db)  # drops a model that another process has replaced
        made = self.encoder.embed_or_none([opening(repaired(q)) for q in queries], query=True)
        if not all(made):
            log.warning("The embedder is down, so a search gives the newest items, with no score.")
        return {q: QueryVector(e.half, e.model) for q, e in zip(queries, made, strict=True) if e}


def _key(item: ItemKey | FoundItem) -> _Key:
    return tuple(item.namespace), item.key


def _get(db: Connection, scope: str, gets: Collection[GetItem]) -> dict[_Key, FoundItem]:
    wanted = list({_key(get): get for get in gets}.values())
    with_expired = all(get.with_expired for get in wanted)
    items = store_search.get(db, scope, wanted, with_expired) if wanted else []
    return {_key(item): item for item in items}


def _renew(db: Connection, found: Mapping[_Key, FoundItem], gets: Collection[GetItem]) -> None:
    items = (found.get(_key(get)) for get in gets if get.refresh)
    if expiring := [item.id for item in items if item and item.expires_at]:
        store_items.refresh(db, expiring)


def _gets_after_changes(
    requests: Sequence[Request], before: Mapping[int, Found], now: datetime
) -> dict[int, Found]:
    """Answer each get that follows a change of its key, given what it found `before` any change."""
    changes: dict[_Key, Change] = {}
    results: dict[int, Found] = {}
    for n, request in enumerate(requests):
        if isinstance(request, GetItem):
            if change := changes.get(_key(request)):
                results[n] = _left_by(change, request, before[n], now)
        elif isinstance(request, Change):
            changes[_key(request)] = request
    return results


def _left_by(change: Change, get: GetItem, before: Found, now: datetime) -> FoundItem | None:
    if isinstance(change, DeleteItem) or (change.ttl == timedelta(0) and not get.with_expired):
        return None
    created_at = before.created_at if isinstance(before, FoundItem) else now
    expires_at = None if change.ttl is None else now + change.ttl
    return FoundItem(
        0, list(get.namespace), get.key, change.value, created_at, now, expires_at, None
    )


def _passages(item: PutItem) -> list[str]:
    pieces = (text[start:stop] for text in item.texts for start, stop in spans(text))
    return list(dict.fromkeys(piece for piece in pieces if piece.strip()))
