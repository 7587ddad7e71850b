"""Resonance: each phase names some features that a memory answers the query.

A memory's score is the sum of its features, each times its weight in `weights.json`.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from antahkarana.contracts.memory import Form, Kind, Link
from antahkarana.memory.embedding.vectors import Floats
from antahkarana.memory.recall.bm25 import WINDOW
from antahkarana.memory.recall.candidates import AFTERMATH, Candidates
from antahkarana.models.memory.memories import POSITIONS_PER_SESSION_BLOCK

Features = dict[str, Floats]
BOOSTED_KINDS = {Kind.CORRECTION, Kind.PREFERENCE}


def semantic(pool: Candidates) -> Features:
    """Likeness of meaning: of the whole, and word by word."""
    return {
        "similarity": pool.similarity,
        "word_match": pool.word_match,
        "assistant_word_match": pool.by_assistant * pool.word_match,
        "assistant_similarity": pool.by_assistant * pool.similarity,
    }


def keywords(pool: Candidates) -> Features:
    """BM25, for the exact words that a vector blurs."""
    score = _of_best(pool.keywords.own(pool.positions))
    return {
        "bm25": score,
        "assistant_bm25": pool.by_assistant * score,
        "same_number": pool.keywords.holds(pool.positions, pool.numbers).astype(float),
    }


def tags(pool: Candidates) -> Features:
    """What a memory is labelled with: its tags, kind and form, who said it and when, and how
    far it is doubted."""
    parsed = pool.parsed
    traits = pool.traits
    occurred = pool.column("occurred", float)
    during, around = np.zeros((2, len(occurred)), bool)
    for days in parsed.periods:
        start, stop = (moment.timestamp() for moment in days.moments(parsed.now.tzinfo))
        during |= (start <= occurred) & (occurred < stop)
        around |= (stop <= occurred) & (occurred < stop + AFTERMATH.total_seconds())
    if pool.happening:
        during |= np.isin(pool.positions, pool.happening)
    return {
        "speaker": pool.by_named_speaker,
        "assistant": pool.by_assistant,
        "assistant_asked": pool.by_assistant * parsed.question.assistants_words,
        "tag": pool.tagged,
        "doubt": pool.column("doubt", float),
        "tells_nothing": pool.is_among("form", {Form.FILLER}),
        "standing": pool.is_among("kind", BOOSTED_KINDS) * np.maximum(pool.similarity, 0),
        "during": during.astype(float),
        "just_after": (around & ~during).astype(float),
        "says_when": traits["dated"].astype(float) * parsed.question.when,
        "says_name": traits["names"].astype(float) * parsed.question.name,
        **{name: traits[name].astype(float) for name in ("about_self", "about_other", "long")},
    }


def attractors(pool: Candidates) -> Features:
    """The pull of a conversation, or of one of the realm's themes, that is about the query."""
    theme = pool.column("theme", float)
    placed = ~np.isnan(theme)
    pull = pool.best_among(pool.similarity, np.nan_to_num(theme, nan=-1))
    return {
        "theme": np.where(placed, pull - pull[placed].mean(), 0) if placed.any() else 0 * pull,
        "session_similarity": pool.best_among(
            pool.similarity, pool.positions // POSITIONS_PER_SESSION_BLOCK
        )
        - pool.similarity,
        "session_bm25": _of_best(pool.keywords.session(pool.positions)),
    }


def spreading(pool: Candidates) -> Features:
    """A match raises the messages beside it, above all the one that answers it."""
    around = {step: pool.beside(pool.word_matches, step) for step in WINDOW}
    own = pool.word_match
    bm25 = _of_best(pool.keywords.own(pool.positions))
    features = {
        "window_word_match": reduce(np.maximum, around.values()).mean(axis=0) - own,
        "pair_word_match": np.maximum(around[-1], around[0]).mean(axis=0) - own,
        "two_before": pool.beside(pool.similarity, -2) - pool.similarity,
        "next": pool.beside(pool.similarity, 1) - pool.similarity,
        "question_similarity": pool.answers * pool.beside(pool.similarity, -1),
        "question_bm25": pool.answers * pool.beside(bm25, -1),
    }
    # An assistant's long replies match everything, so beside them a match means something else.
    assisted = float(pool.by_assistant.any())
    return features | {f"assisted_{name}": assisted * values for name, values in features.items()}


def priming(pool: Candidates) -> Features:
    """What the session has just recalled or said, and what shares a name with that."""
    if not pool.primed:
        return {"primed": np.zeros(len(pool.positions))}
    primed = np.isin(pool.positions, pool.primed)
    linked = np.zeros(len(pool.positions))
    for place in np.flatnonzero(primed).tolist():
        for other, _ in pool.linked(place, Link.NAME):
            linked[other] = 1
    return {"primed": np.maximum(primed, linked)}


PHASES: tuple[Callable[[Candidates], Features], ...] = (
    semantic,
    keywords,
    tags,
    attractors,
    spreading,
    priming,
)


def _of_best(scores: Floats) -> Floats:
    return scores / max(float(scores.max()), 1e-9)
