"""A model behind an OpenAI-compatible `/embeddings` endpoint."""

import time
from collections.abc import Sequence
from urllib.parse import urlencode

import numpy as np
import urllib3
from urllib3 import exceptions

from antahkarana.contracts.errors import EmbedderDown
from antahkarana.memory.embedding.interface import IN_BACKGROUND, Prefixes, TextRefused
from antahkarana.memory.embedding.vectors import Embedding, unit
from antahkarana.utils import http
from antahkarana.utils.model_servers import Address, remedy, retry_after
from antahkarana.utils.settings import EMBEDDINGS_KEY, EMBEDDINGS_URL, MODEL

BATCH = 32
"""The default limit of Hugging Face's Text Embeddings Inference."""
SMALLER_FOR_SECONDS = 600
READ_SECONDS = 5.0
BACKGROUND_READ_SECONDS = 30.0
BACKGROUND_WAIT_SECONDS = 90.0
"""How long one request in the background may wait for a rate limit to end."""
_REFUSALS = (400, 413, 422, 424, 500)
"""Servers differ in their status for too many texts or too long a text. llama.cpp's is 500."""
_SHORT_TEXT = "Hello"


class _Refused(EmbedderDown):
    """Fewer texts, or other texts, may be accepted."""


class _TooSlow(EmbedderDown):
    """Fewer texts may be answered in time."""


class EndpointEmbedder:
    def __init__(self, model: str, url: str, key: str | None) -> None:
        address = Address.parse(url, "/embeddings", EMBEDDINGS_URL)
        self.prefixes = Prefixes()
        self._model = model
        self._url = f"{address.base}/embeddings?{urlencode(address.query)}".removesuffix("?")
        self._headers = address.key_headers(key)
        self._smaller_batch = BATCH
        self._smaller_until = 0.0

    def embed(self, texts: Sequence[str], *, query: bool = False) -> list[Embedding]:
        """A batch that is refused or too slow is sent again in smaller ones."""
        prefix = self.prefixes.query if query else self.prefixes.passage
        done: list[Embedding | None] = []
        while len(done) < len(texts):
            size = self._smaller_batch if time.monotonic() < self._smaller_until else BATCH
            batch = [prefix + text for text in texts[len(done) : len(done) + size]]
            try:
                done += self._request(batch)
            except _TooSlow:
                self._shrink(len(batch) // 4)
                if len(batch) == 1 or not IN_BACKGROUND.get():
                    raise
            except _Refused:
                if len(batch) > 1:
                    self._shrink(len(batch) // 2)
                else:
                    self._smaller_until = 0.0  # the batch's size was not the cause
                    done.append(self._retry_alone(batch[0]))
        embeddings = [embedding for embedding in done if embedding]
        if refused := len(done) - len(embeddings):
            raise TextRefused(
                f"The embeddings endpoint refused {refused} of {len(done)} texts, and takes "
                "others. They may be too long for it: raise its limit, or let it truncate.",
                embeddings=done,
            )
        return embeddings

    def _shrink(self, size: int) -> None:
        self._smaller_batch = max(1, size)
        self._smaller_until = time.monotonic() + SMALLER_FOR_SECONDS

    def _retry_alone(self, text: str) -> Embedding | None:
        """The text is at fault only if the endpoint takes another and then refuses it again."""
        self._request([_SHORT_TEXT])
        try:
            return self._request([text])[0]
        except _Refused:
            return None

    def _request(self, texts: list[str]) -> list[Embedding]:
        patience = BACKGROUND_WAIT_SECONDS if IN_BACKGROUND.get() else 0.0
        pause = 1.0
        while (reply := self._post(texts)).status != 200:
            wait = retry_after(reply.headers)
            if wait is None and reply.status == 429:
                wait = pause
                pause *= 2
            if wait is None or max(wait, 1.0) > patience:
                kind = _Refused if wait is None and reply.status in _REFUSALS else EmbedderDown
                advice = remedy(reply.status, url=EMBEDDINGS_URL, model=MODEL, key=EMBEDDINGS_KEY)
                raise kind(
                    f"The embeddings endpoint answered {reply.status}. {advice}", retry_after=wait
                )
            time.sleep(wait)
            patience -= max(wait, 1.0)  # so that waits of zero also come to an end
        return _read(reply, len(texts))

    def _post(self, texts: list[str]) -> urllib3.BaseHTTPResponse:
        seconds = BACKGROUND_READ_SECONDS if IN_BACKGROUND.get() else READ_SECONDS
        try:
            return http.post(
                self._url,
                self._headers,
                json={"model": self._model, "input": texts},
                timeout=urllib3.Timeout(connect=2, read=seconds),
            )
        except (exceptions.ProxyError, exceptions.ProxySchemeUnknown):
            raise EmbedderDown(
                "The proxy to the embeddings endpoint can't be used. Check HTTP_PROXY and "
                "HTTPS_PROXY, or add the endpoint's host to NO_PROXY."
            ) from None
        except exceptions.ReadTimeoutError:
            raise _TooSlow(
                f"The embeddings endpoint gave no answer in {seconds:g} s. Check its load."
            ) from None
        except exceptions.SSLError:
            raise EmbedderDown(
                f"TLS to the embeddings endpoint failed. Check the scheme in {EMBEDDINGS_URL}, "
                "and set SSL_CERT_FILE if a private authority signed its certificate."
            ) from None
        except (exceptions.HTTPError, ValueError) as error:  # its message may hold the key
            raise EmbedderDown(
                f"The embeddings endpoint can't be reached ({type(error).__name__}). Check that "
                f"it runs, and check {EMBEDDINGS_URL} and {EMBEDDINGS_KEY}."
            ) from None


def _read(reply: urllib3.BaseHTTPResponse, count: int) -> list[Embedding]:
    try:
        rows = sorted(reply.json()["data"], key=lambda row: row.get("index") or 0)
        vectors = np.array([row["embedding"] for row in rows], np.float32)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise EmbedderDown(
            f"The embeddings endpoint's reply is not in OpenAI's form. Check {EMBEDDINGS_URL}, "
            "which often ends in /v1."
        ) from None
    if (
        vectors.ndim != 2
        or len(vectors) != count
        or not vectors.size
        or not np.isfinite(vectors).all()
    ):
        raise _Refused(
            "The embeddings endpoint did not give one vector for each text. Check that "
            f"{MODEL} is an embedding model, and that the server pools its tokens."
        )
    return [Embedding(vector) for vector in unit(vectors)]
