"""Recall: gather a pool of candidates, and score it phase by phase."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from antahkarana.contracts.policy import hash_provenance
from antahkarana.memory.embedding.vectors import Floats
from antahkarana.memory.recall import rerank, scoring
from antahkarana.memory.recall.answer_chance import answer_chances, answerable
from antahkarana.memory.recall.bm25 import Positions
from antahkarana.memory.recall.candidates import Candidates, gather_candidates
from antahkarana.memory.recall.hits import Hit, SearchResult
from antahkarana.memory.recall.phases import PHASES
from antahkarana.memory.recall.query import ParsedQuery
from antahkarana.memory.recall.scoring import Weights, chance, weigh
from antahkarana.models.memory import contradictions, search
from antahkarana.models.memory.search_index import PartitionRow

RERANKERS = {
    "spreading": rerank.linked_facts,
    "code": rerank.call_graph,
    "post": rerank.apply_corecall_and_dedup,
}


@dataclass(frozen=True)
class Ranking:
    order: Positions
    """Places in the pool, best first, of the memories that pass the query's filters."""
    parts: dict[str, Floats]
    scores: Floats
    odds: Floats
    """Of being relevant, as a logarithm."""


def search_memories(
    db: Connection,
    parsed: ParsedQuery,
    partitions: Sequence[PartitionRow],
    count: int,
    *,
    answering: bool,
    any_refuted: bool = False,
) -> SearchResult:
    """The best `count` memories. With `answering`, the first few get an `answer_chance`."""
    weights = scoring.fitted()
    pool = gather_candidates(db, parsed, partitions) if partitions else None
    ranking = rank(pool, weights) if pool else None
    if pool is None or ranking is None:
        return SearchResult(keywords_only=parsed.embedding is None)
    chances = {}
    if answering:
        order = answerable(pool, ranking.order)
        chances = answer_chances(pool, order, ranking.scores, weights, any_refuted=any_refuted)
    return SearchResult(
        hits=tuple(_hits(db, pool, ranking, ranking.order[:count], chances)),
        confidence=round(next(iter(chances.values()), 0.0), 3),
        keywords_only=parsed.embedding is None,
    )


def rank(pool: Candidates, weights: Weights, without: Collection[str] = ()) -> Ranking | None:
    """`without` names phases to leave out, which shows what each is worth."""
    eligible = pool.column("eligible", bool)
    if not eligible.any():
        return None
    parts = {
        p.__name__: weigh(p(pool), weights["ranking"]) for p in PHASES if p.__name__ not in without
    }
    scores = np.sum(list(parts.values()), axis=0)
    first_scores = scores = np.where(eligible, scores, scores.min() - 100)
    for name, reranker in RERANKERS.items():
        if name not in without:
            added = reranker(pool, scores) * eligible
            parts[name] = parts.get(name, 0) + added
            scores = scores + added
    order = np.argsort(scores, kind="stable")[::-1][: eligible.sum()]
    odds = weigh(scoring.relevance_features(pool, first_scores), weights["relevance"])
    # What an edge has carried to the front is as relevant as the memory that carried it.
    carried = (scores > first_scores) & (scores >= first_scores.max())
    odds = np.where(carried, np.maximum(odds, odds[first_scores.argmax()]), odds)
    return Ranking(order, parts, scores, odds)


def _hits(
    db: Connection,
    pool: Candidates,
    ranking: Ranking,
    best: Positions,
    chances: Mapping[int, float],
) -> Iterator[Hit]:
    columns = (ranking.scores, chance(ranking.odds), pool.similarity, *ranking.parts.values())
    figures = np.array(columns)[:, best].T.round(3).tolist()
    is_long = pool.traits["long"].tolist()
    sources = {name: hash_provenance(name) for name in set(pool.column("provenance")[best])}
    for place, (score, relevance, similarity, *parts) in zip(best.tolist(), figures, strict=True):
        row = pool.rows[place]
        start, stop = _span(db, pool, place) if is_long[place] else (row.start, row.stop)
        successors = []
        if pool.has_rivals:
            rivals = pool.newer_contradictions(place)
            successors = [new for new, weight in rivals if weight >= contradictions.MIN_WEIGHT]
        yield Hit(
            id=row.id,
            score=score,
            why=dict(zip(ranking.parts, parts, strict=True)),
            relevance=relevance,
            similarity=similarity,
            start=start,
            stop=stop,
            provenance=sources[row.provenance],
            origin=row.origin,
            answer_chance=round(chances[place], 3) if place in chances else None,
            contradicted_by=pool.rows[successors[0]].id if successors else None,
        )


def _span(db: Connection, pool: Candidates, place: int) -> tuple[int, int]:
    row = pool.rows[place]
    part = pool.keywords.best_part(row.position)
    if part != row.part and pool.coverage[place] >= 0.5:  # the words say where to look
        return search.span(db, row.position, part) or (row.start, row.stop)
    return row.start, row.stop
