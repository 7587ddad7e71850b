"""From signs to probabilities: is a memory relevant, and is the evidence among the first five?"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from antahkarana.memory.embedding import Floats
from antahkarana.memory.phases import Signs
from antahkarana.memory.pool import Pool

Weights = Mapping[str, Mapping[str, float]]


@cache
def fitted() -> Weights:
    """What `benchmarks/fit.py` found."""
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def weigh(signs: Signs, weights: Mapping[str, float]) -> Floats:
    total: Floats = np.sum([weights[name] * values for name, values in signs.items()], axis=0)
    return total


def chance(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))


def relevance_signs(pool: Pool, scores: Floats, best: float) -> Signs:
    """These are absolute, so that in a realm with nothing to the point, nothing is relevant."""
    return {
        "bias": np.ones(len(scores)),
        "similarity": pool.similarity,
        "word_match": pool.word_matches.mean(axis=0),
        "coverage": pool.coverage,
        "behind": np.minimum(best - scores, 12),
    }


def confidence_signs(scores: Floats, relevance: Floats) -> Signs:
    """Both arrays are in ranked order, and `relevance` is in log-odds."""
    shares = np.exp(scores - scores.max())
    signs = {
        "bias": 1.0,
        "relevance": relevance[:5].max(),
        "mass": shares[:5].sum() / shares.sum(),
        "margin": min(scores[0] - scores[5], 6) if len(scores) > 5 else 6,
    }
    return {name: np.array([value]) for name, value in signs.items()}
