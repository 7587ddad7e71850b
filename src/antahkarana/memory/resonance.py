"""Recall: gather a pool, score it phase by phase, and judge how far to trust the result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from antahkarana.contracts.memory import Found, Hit
from antahkarana.memory import judgment
from antahkarana.memory.cue import Cue
from antahkarana.memory.embedding import Floats
from antahkarana.memory.judgment import Weights, chance, weigh
from antahkarana.memory.keywords import Turns
from antahkarana.memory.phases import PHASES
from antahkarana.memory.pool import Pool, gather_pool
from antahkarana.models import search
from antahkarana.models.base import Record


@dataclass(frozen=True)
class Ranking:
    order: Turns
    """Places in the pool, best first, of the memories that pass the query's filters."""
    parts: dict[str, Floats]
    scores: Floats
    relevance: Floats
    confidence: float


def resonate(db: Connection, cue: Cue, shelves: Sequence[Record]) -> Found:
    pool = gather_pool(db, cue, shelves) if shelves else None
    ranking = rank(pool, judgment.fitted()) if pool else None
    if pool is None or ranking is None:
        return Found(keywords_only=cue.embedding is None)
    return Found(
        hits=tuple(_hit(db, pool, ranking, place) for place in ranking.order[: cue.query.limit]),
        confidence=round(ranking.confidence, 3),
        keywords_only=cue.embedding is None,
    )


def rank(pool: Pool, weights: Weights) -> Ranking | None:
    eligible = np.flatnonzero(pool.column("eligible", bool))
    if not len(eligible):
        return None
    parts = {phase.__name__: weigh(phase(pool), weights["ranking"]) for phase in PHASES}
    scores = np.sum(list(parts.values()), axis=0)
    order = eligible[np.argsort(scores[eligible], kind="stable")[::-1]]
    odds = weigh(judgment.relevance_signs(pool, scores, scores[order[0]]), weights["relevance"])
    sure = weigh(judgment.confidence_signs(scores[order], odds[order]), weights["confidence"])
    return Ranking(order, parts, scores, chance(odds), float(chance(sure)[0]))


def _hit(db: Connection, pool: Pool, ranking: Ranking, place: int) -> Hit:
    row = pool.rows[place]
    start, stop = row.start, row.stop
    if pool.traits["long"][place] and pool.coverage[place] >= 0.5:  # the words say where to look
        start, stop = search.span(db, row.turn, pool.keywords.best_part(row.turn)) or (start, stop)
    return Hit(
        id=row.id,
        score=round(float(ranking.scores[place]), 3),
        why={phase: round(float(part[place]), 3) for phase, part in ranking.parts.items()},
        relevance=round(float(ranking.relevance[place]), 3),
        similarity=round(float(pool.similarity[place]), 3),
        start=start,
        stop=stop,
        provenance=row.provenance,
        origin=row.origin,
    )
