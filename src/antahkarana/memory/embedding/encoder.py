"""The one way to an embedder: loaded on first use, cached, and checked against the database."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sqlalchemy import Connection

from antahkarana.contracts.errors import EmbedderDown, InvalidInput, ModelChanged, Unavailable
from antahkarana.memory.embedding.calibration import calibrate
from antahkarana.memory.embedding.interface import Embedder, Prefixes, TextRefused
from antahkarana.memory.embedding.scale import DEFAULT_SCALE, Scale
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.models.db.base import lock
from antahkarana.models.db.database import Database
from antahkarana.models.memory import embedder
from antahkarana.models.memory.embedder import EmbedderRow
from antahkarana.utils.circuit import Circuit
from antahkarana.utils.forks import delaying_forks
from antahkarana.utils.lazy import PerProcess
from antahkarana.utils.settings import DEFAULT_MODEL, EMBEDDINGS_URL, MODEL, EmbedderSettings

CACHE_SIZE = 1_024
CANARY = "A name can hide a new model, but this sentence's vector can't."
SAME_MODEL = 0.98
"""The canary's cosine between a model and its quantised form is above this."""


@dataclass(frozen=True)
class _Loaded:
    embedder: Embedder
    id: int
    dimensions: int
    canary: bytes
    scale: Scale


class Encoder:
    def __init__(self, database: Database, settings: EmbedderSettings) -> None:
        self.circuit = Circuit()
        self._database = database
        self._settings = settings
        self._loaded: _Loaded | None = None
        self._failure: str | None = None
        self._cache: OrderedDict[bytes, Embedding] = OrderedDict()  # by a hash: it holds no text
        self._cache_lock = PerProcess(threading.Lock)
        self._load_lock = PerProcess(threading.Lock)

    def embed(self, texts: Sequence[str], *, query: bool = False) -> list[Embedding]:
        """Call it outside any transaction. Raises `Unavailable`, or its kind `EmbedderDown`.

        `query` is for a text to search by, which some models embed in another way.
        """
        query = query and (self._loaded is None or self.embeds_queries_apart)
        keys = [
            hashlib.blake2b(text.encode(), digest_size=16, salt=bytes([query])).digest()
            for text in texts
        ]
        with self._cache_lock.get():
            known = {key: self._cache[key] for key in keys if key in self._cache}
        refusal = None
        if missing := {k: text for k, text in zip(keys, texts, strict=True) if k not in known}:
            made, refusal = self._call(list(missing.values()), query)
            known |= {key: each for key, each in zip(missing, made, strict=True) if each}
        with self._cache_lock.get():
            for key, embedding in known.items():
                self._cache[key] = embedding
                self._cache.move_to_end(key)
            while len(self._cache) > CACHE_SIZE:
                self._cache.popitem(last=False)
        if refusal:
            raise TextRefused(refusal, embeddings=[known.get(key) for key in keys])
        return [known[key] for key in keys]

    def embed_or_none(
        self, texts: Sequence[str], *, query: bool = False
    ) -> Sequence[Embedding | None]:
        """As `embed`, with None for a refused text, and for all while the embedder is down."""
        try:
            return self.embed(texts, query=query)
        except TextRefused as error:
            return error.embeddings
        except EmbedderDown:
            return [None] * len(texts)

    @property
    def embeds_queries_apart(self) -> bool:
        """Whether the loaded model gives a text another vector as a query than as a passage."""
        loaded = self._loaded
        return bool(loaded and len(set(loaded.embedder.prefixes)) > 1)

    def recheck(self) -> None:
        """If any process has recorded a failure, try the embedder, so that `status` is current."""
        with self._database.begin() as db:
            failure = embedder.failure(db)
        if failure:
            self._failure = failure
            self._call([CANARY], query=False)

    def current_model(self, db: Connection, *, pin: bool = False) -> int | None:
        """The id that a usable embedding has. With `pin`, it holds until the transaction ends."""
        return self.follow(embedder.current_id(db, pin=pin))

    def has_been_replaced(self, db: Connection) -> bool:
        """Whether this process's model is no longer the database's. If it is, it stays so until
        the transaction ends."""
        loaded = self._loaded
        return bool(loaded and loaded.id != self.current_model(db, pin=True))

    def follow(self, model: int | None) -> int | None:
        """Take note of the database's model, and drop one that another process has replaced."""
        loaded = self._loaded
        if loaded and loaded.id != model:
            self._loaded = None
            self.clear_cache()
        return model

    def load(self, *, adopt: bool = False) -> _Loaded:
        """With `adopt`, a model that differs from the recorded one replaces it."""
        with self._load_lock.get():
            if (loaded := self._loaded) is None or adopt:
                loaded = self._loaded = self._load(adopt)
                self.clear_cache()
            return loaded

    def fingerprint(self) -> bytes:
        """Equal for the same model, in any process and database. It may raise `Unavailable`."""
        return self.load().canary

    def scale(self) -> Scale:
        """For cosines between stored vectors. Call it as you would `embed`."""
        return self.embed([CANARY])[0].scale

    def scale_if_up(self) -> Scale:
        """As `scale`, and the default model's while the embedder is down."""
        [canary] = self.embed_or_none([CANARY])
        return canary.scale if canary else DEFAULT_SCALE

    def check(self) -> None:
        """Raise now if the model can't be had or has changed. An outage is no such error."""
        if self._loaded is None:
            self.embed_or_none([CANARY])

    def probe(self) -> int:
        """Try this process's embedder, and return its dimensions. It records nothing."""
        with self._database.begin() as db:
            recorded = embedder.current(db)
        model, url = self._choice(recorded)
        opened = _open(model, url, self._settings.key)
        canary = self._choose_prefixes(opened, recorded)
        if recorded and (change := _change(model, canary, opened.prefixes.passage, recorded)):
            raise change
        return len(canary.vector)

    def clear_cache(self) -> None:
        with self._cache_lock.get():
            self._cache.clear()

    def _call(self, texts: list[str], query: bool) -> tuple[list[Embedding | None], str | None]:
        """Each text's embedding, and the reason if some were refused."""
        if self.circuit.is_open:
            raise EmbedderDown(f"The embedder is resting after a failure. {self._failure or ''}")
        embeddings: Sequence[Embedding | None]
        refusal = None
        try:
            loaded = self.load()
            try:
                embeddings = loaded.embedder.embed(texts, query=query)
            except TextRefused as error:
                embeddings = error.embeddings
                refusal = str(error)
        except EmbedderDown as error:
            self.circuit.failed(getattr(error, "retry_after", None))
            self._record(str(error))
            raise EmbedderDown(str(error)) from None
        self.circuit.succeeded()
        if self._failure:
            self._record(None)
        if any(each and len(each.vector) != loaded.dimensions for each in embeddings):
            self._loaded = None
            raise _changed("the endpoint's new model", "its old one")
        return [
            each and replace(each, model=loaded.id, scale=loaded.scale) for each in embeddings
        ], refusal

    def _record(self, failure: str | None) -> None:
        """In the database, because `status` runs in a process that may not have the key."""
        self._failure = failure
        with suppress(Unavailable), self._database.begin(durable=False) as db:
            embedder.record_failure(db, failure)

    def _load(self, adopt: bool) -> _Loaded:
        with self._database.begin() as db:
            recorded = embedder.current(db)
        model, url = self._choice(recorded)
        opened = _open(model, url, self._settings.key)
        canary = self._choose_prefixes(opened, recorded)
        query, passage = opened.prefixes
        with self._database.begin() as db:
            lock(db, "embedder")
            recorded = embedder.current(db)
            change = _change(model, canary, passage, recorded) if recorded else None
            if change and not adopt:
                raise change
            same = recorded and not change
            if not (recorded and same):
                recorded = embedder.replace(db, model, url, len(canary.vector), canary.to_bytes())
            if adopt or not same:
                embedder.adopt(db, query, passage)
        scale = DEFAULT_SCALE
        if url or model != DEFAULT_MODEL:
            scale = calibrate(opened.embed, recorded.canary + model.encode())
        return _Loaded(opened, recorded.id, recorded.dimensions, recorded.canary, scale)

    def _choose_prefixes(self, opened: Embedder, recorded: EmbedderRow | None) -> Embedding:
        """Give it the settings' prefixes, or the recorded ones if it is the recorded model, or
        else its own. Return its vector for the canary."""
        own = opened.prefixes
        if self._settings.prefixes:
            opened.prefixes = Prefixes(*self._settings.prefixes)
        elif recorded and own != (recorded.query_prefix, recorded.passage_prefix):
            opened.prefixes = Prefixes(recorded.query_prefix, recorded.passage_prefix)
            if _same(canary := opened.embed([CANARY])[0], recorded):
                return canary
            opened.prefixes = own
        return opened.embed([CANARY])[0]

    def _choice(self, recorded: EmbedderRow | None) -> tuple[str, str | None]:
        model = self._settings.model
        url = self._settings.url
        if model:
            folder = Path(model).expanduser()
            return str(folder.resolve()) if not url and folder.is_dir() else model, url
        if recorded:
            return recorded.model, url or recorded.url
        if url:
            raise InvalidInput(f"{EMBEDDINGS_URL} is set, so {MODEL} must name its model.")
        return DEFAULT_MODEL, None


@delaying_forks()
def _open(model: str, url: str | None, key: str | None) -> Embedder:
    if url:
        from antahkarana.memory.embedding.endpoint import EndpointEmbedder

        return EndpointEmbedder(model, url, key)
    return copy(default_model()) if model == DEFAULT_MODEL else _open_onnx(model)


@cache
def default_model() -> Embedder:
    """All of a process's clients share its weights. Unlike a folder's, they never change."""
    return _open_onnx(DEFAULT_MODEL)


def _open_onnx(model: str) -> Embedder:
    from antahkarana.memory.embedding.onnx import OnnxEmbedder

    return OnnxEmbedder(model)


def _same(canary: Embedding, recorded: EmbedderRow) -> bool:
    same_width = len(canary.vector) == recorded.dimensions
    return same_width and (canary.similarity(recorded.canary) or 0) >= SAME_MODEL


def _change(
    model: str, canary: Embedding, passage_prefix: str, recorded: EmbedderRow
) -> ModelChanged | None:
    if passage_prefix != recorded.passage_prefix:
        return _changed(f"{model!r} with this passage prefix", repr(recorded.model))
    return None if _same(canary, recorded) else _changed(repr(model), repr(recorded.model))


def _changed(now: str, before: str) -> ModelChanged:
    return ModelChanged(
        f"The embedding model has changed: {now} gives other vectors than {before}, which made "
        f"the stored ones. Run `antahkarana reembed`, or set {MODEL} back."
    )
