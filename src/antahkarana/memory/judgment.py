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


def relevance_signs(pool: Pool, scores: Floats) -> Signs:
    """These are absolute, so that in a realm with nothing to the point, nothing is relevant."""
    return {
        "bias": np.ones(len(scores)),
        "similarity": pool.similarity,
        "word_match": pool.word_matches.mean(axis=0),
        "coverage": pool.coverage,
        "behind": np.minimum(scores.max() - scores, 8),
    }


def confidence_signs(pool: Pool, scores: Floats, odds: Floats) -> Signs:
    """Both arrays are in ranked order.

    In a large realm, the first five's share of the softmax tells most. In a tiny one they have all
    of it, so there the question is whether any of them beats "none of these".
    """
    shares = np.exp(scores - scores.max())
    tiny = 1 / (1 + (pool.realm_size / 60) ** 2)
    relevance = float(np.clip(odds[:5].max(), -6, 6))
    signs = {
        "tiny_bias": tiny,
        "tiny_relevance": tiny * relevance,
        "bias": 1 - tiny,
        "relevance": (1 - tiny) * relevance,
        "mass": (1 - tiny) * shares[:5].sum() / shares.sum(),
        "margin": (1 - tiny) * (min(scores[0] - scores[5], 6) if len(scores) > 5 else 6),
        "nothing": (1 - tiny) * min(0.0, relevance + 1),
    }
    return {name: np.array([value]) for name, value in signs.items()}
