"""LangGraph's `IndexConfig`, for a store that always embeds with our model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from langchain_core.embeddings import Embeddings
from langgraph.store.base import IndexConfig, ensure_embeddings

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.values import Names
from antahkarana.memory.embedding.encoder import CANARY, SAME_MODEL, Encoder
from antahkarana.utils.parsing import parse

WHOLE_VALUE = "$"


class OurEmbeddings(Embeddings):
    """The store's embedder, as LangChain calls one."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [embedding.vector.tolist() for embedding in self._encoder.embed(texts)]

    def embed_query(self, text: str) -> list[float]:
        return list(self._encoder.embed([text], query=True)[0].vector.tolist())


def indexed_fields(index: Mapping[str, Any], encoder: Encoder) -> tuple[str, ...]:
    """Return the fields to embed. `embed` and `dims` are refused unless they are our model's."""
    others = set(index) - {"fields"}
    if others and not (others <= {"embed", "dims"} and _is_our_model(index, encoder)):
        raise InvalidInput(
            f"Remove {', '.join(sorted(others))} from index: the store compares by cosine, and "
            "uses the embedder that ANTAHKARANA_MODEL names."
        )
    return parse(Names, index.get("fields") or WHOLE_VALUE, "index.fields")


def describe_index(index: IndexConfig, fields: tuple[str, ...], encoder: Encoder) -> IndexConfig:
    return {
        "dims": encoder.load().dimensions,
        "embed": index.get("embed") or OurEmbeddings(encoder),
        "fields": list(fields),
    }


def _is_our_model(index: Mapping[str, Any], encoder: Encoder) -> bool:
    if isinstance(embed := index.get("embed") or OurEmbeddings(encoder), str):
        return False
    ours = encoder.embed([CANARY])[0].vector
    try:
        theirs = np.array(ensure_embeddings(embed).embed_documents([CANARY])[0])
    except ValueError:  # it can only be awaited
        return False
    same_size = len(ours) == len(theirs) == index.get("dims", len(ours))
    return same_size and bool(ours @ theirs > SAME_MODEL * np.linalg.norm(theirs))
