"""The weights, and the logistic model that turns a memory's features into its relevance."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from antahkarana.contracts.memory import Origin
from antahkarana.memory.embedding.vectors import Floats
from antahkarana.memory.recall.candidates import Candidates
from antahkarana.memory.recall.phases import Features

Weights = Mapping[str, Mapping[str, float]]


@cache
def fitted() -> Weights:
    """What `benchmarks/fit.py` found."""
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def weigh(features: Features, weights: Mapping[str, float]) -> Floats:
    return np.array([weights[name] for name in features]) @ np.array(list(features.values()))


def chance(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))


def shifted(confidence: Floats, shift: float) -> Floats:
    """A probability, with `shift` added to its log-odds."""
    return confidence * np.exp(shift) / (confidence * np.exp(shift) + 1 - confidence)


def relevance_features(pool: Candidates, scores: Floats) -> Features:
    """These are absolute, so that in a realm with nothing to the point, nothing is relevant."""
    largeness = 1 - pool.smallness(200)
    # A long text's vector says little about one of its sentences, so there the words count too.
    has_every_word = (pool.coverage > 0.99) & (len(pool.parsed.terms) > 1)
    is_diluted = has_every_word & (pool.traits["long"] > 0)
    return {
        "bias": np.ones(len(scores)),
        "similarity": np.maximum(pool.similarity, np.where(is_diluted, pool.word_match / 2, -1)),
        "word_match": pool.word_match,
        "coverage": pool.coverage,
        # A large realm matches anything a little, even a message whose words it has never seen.
        "unknown_terms": np.full(len(scores), pool.keywords.unknown_share() * largeness),
        "behind": np.clip(_best_informative(pool, scores) - scores, 0, 6),
    }


def _best_informative(pool: Candidates, scores: Floats) -> float:
    """An earlier request or a copy of the query matches well and tells nothing: it sets no bar."""
    informative = (pool.column("origin") != Origin.PROPOSAL) & (pool.similarity < 0.9)
    return float(scores[informative].max() if informative.any() else scores.max())
