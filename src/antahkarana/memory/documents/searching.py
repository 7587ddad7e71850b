"""Ranks the pieces of documents for a message: by meaning, by keyword and by their neighbours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from antahkarana.contracts.memory import Query
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding, Floats, unit
from antahkarana.memory.recall.bm25 import Keywords
from antahkarana.memory.recall.query import MAX_TERMS
from antahkarana.models.memory import documents, search
from antahkarana.models.memory.documents import FoundPiece
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.reading.words import opening, term_id, terms

SEEDS = 20
"""By meaning, and as many by keyword."""
MAX_TRIES = 8
KEYWORDS = 0.2
"""What the best match by keyword gains, on the scale of a cosine."""
OPENING = 0.05
"""What a document's first piece gains, since it mostly says what the rest takes for granted."""
NEIGHBOUR = 0.3
"""A piece rises by this share of the way to a better one beside it, under the same heading."""
NEW_TOPIC = 0.1
"""A short message mostly goes on from the last, so a match with it alone loses this much."""
EARLIER_TURNS = 3
OWN_TERMS = 6
"""A message with this many keywords says all that it means, and one with none says nothing."""


class Ranked(NamedTuple):
    piece: FoundPiece
    score: float
    similarity: float


def may_follow_up(text: str) -> bool:
    return len(set(terms(opening(text)))) < OWN_TERMS


def with_earlier_turns(
    encoder: Encoder, text: str, embedding: Embedding, turns: Sequence[str]
) -> Embedding | None:
    """Blend a message's vector with those of the turns before it, newest first.

    The less a turn says itself, the more of the earlier ones comes through. Call it in no
    transaction.
    """
    vector = embedding.vector
    weight = 1.0
    for later, earlier in zip(
        [text, *turns], encoder.embed_or_none(turns, query=True), strict=False
    ):
        weight *= max(0, 1 - max(0, len(set(terms(opening(later)))) - 1) / (OWN_TERMS - 1))
        if not (earlier and earlier.model == embedding.model and weight):
            break
        vector = vector + weight * earlier.vector
    return (
        None if vector is embedding.vector else replace(embedding, vector=unit(vector), tokens=b"")
    )


def search_documents(
    db: Connection,
    partitions: Sequence[PartitionRow],
    text: str,
    embedding: Embedding | None,
    in_context: Embedding | None,
) -> list[Ranked]:
    """Return the best pieces, best first. All that are of one document are of one revision."""
    asked = list(dict.fromkeys(terms(opening(text))))[:MAX_TERMS]
    query = Query.model_construct(query=text)
    vector, blended = (each.half if each else None for each in (embedding, in_context))
    for _ in range(MAX_TRIES):
        found = search.seeds(db, partitions, list(map(term_id, asked)), vector, query, SEEDS)
        keywords = Keywords(asked, found.postings, partitions)
        seeds = {*found.nearest, *keywords.leaders(SEEDS)}
        seeds.update(search.nearest(db, partitions, blended, query, SEEDS) if blended else ())
        pieces = documents.around(db, seeds, vector, blended)
        # Otherwise a revision came between the statements, and its new pieces were not searched.
        if seeds <= {piece.position for piece in pieces}:
            break
    if not pieces:
        return []
    positions = np.array([piece.position for piece in pieces])
    similarities = _similarities(pieces, embedding, keywords.coverage(positions))
    by_keyword = keywords.own(positions)
    is_first = np.array([piece.place == 0 for piece in pieces])
    scores = similarities + KEYWORDS * by_keyword / (by_keyword.max() or 1) + OPENING * is_first
    ranked = map(Ranked, pieces, _with_neighbours(pieces, scores.tolist()), similarities.tolist())
    return sorted(ranked, key=lambda each: (-each.score, each.piece.position))


def _similarities(
    pieces: Sequence[FoundPiece], embedding: Embedding | None, coverage: Floats
) -> Floats:
    """Where a vector is missing, the share of the keywords stands in for the cosine."""
    both = np.array([(piece.similarity, piece.in_context) for piece in pieces], float)
    cosines = np.where(
        np.isnan(both[:, 1]), both[:, 0], np.fmax(both[:, 0] - NEW_TOPIC, both[:, 1])
    )
    scaled = embedding.scale.cosines(cosines) if embedding else cosines
    return np.where(np.isnan(cosines), 0.1 + 0.55 * coverage, scaled)


def _with_neighbours(pieces: Sequence[FoundPiece], scores: Sequence[float]) -> list[float]:
    keys = [(piece.document, piece.metadata.get("heading"), piece.place) for piece in pieces]
    own = dict(zip(keys, scores, strict=True))
    lifted = []
    for (document, heading, place), score in own.items():
        best = max(own.get((document, heading, place + step), 0) for step in (-1, 0, 1))
        lifted.append(score + NEIGHBOUR * (best - score))
    return lifted
