"""Resonance: each phase names some signs that a memory answers the query.

A memory's score is the sum of its signs, each times its weight in `weights.json`.
"""

from collections.abc import Callable

import numpy as np

from antahkarana.memory.cue import ASSISTANTS
from antahkarana.memory.embedding import Floats
from antahkarana.memory.keywords import WINDOW
from antahkarana.memory.pool import AFTERMATH, Pool

Signs = dict[str, Floats]


def semantic(pool: Pool) -> Signs:
    """Likeness of meaning: of the whole, and word by word."""
    return {
        "similarity": pool.similarity,
        "word_match": pool.word_matches.mean(axis=0),
        "assistant_similarity": _by_assistant(pool) * pool.similarity,
    }


def keywords(pool: Pool) -> Signs:
    """BM25, for the exact words that a vector blurs."""
    score = _of_best(pool.keywords.own(pool.turns))
    return {"bm25": score, "assistant_bm25": _by_assistant(pool) * score}


def tags(pool: Pool) -> Signs:
    """What a memory is labelled with: who said it, when, and what sort of text it is."""
    cue, traits = pool.cue, pool.traits
    occurred = pool.column("occurred", float)
    during, around = np.zeros((2, len(occurred)), bool)
    for period in cue.periods:
        start, stop = period.start.timestamp(), period.stop.timestamp()
        during |= (start <= occurred) & (occurred < stop)
        around |= (stop <= occurred) & (occurred < stop + AFTERMATH.total_seconds())
    return {
        "speaker": np.array([speaker in cue.speakers for speaker in pool.column("speaker")], float),
        "during": during.astype(float),
        "just_after": (around & ~during).astype(float),
        "says_when": traits["dated"].astype(float) * cue.asks_when,
        "says_name": traits["names"].astype(float) * cue.asks_name,
        **{name: traits[name].astype(float) for name in ("about_self", "about_other", "long")},
    }


def attractors(pool: Pool) -> Signs:
    """The pull of a conversation that is about the query."""
    return {
        "session_similarity": pool.best_in_session(pool.similarity),
        "session_bm25": _of_best(pool.keywords.session(pool.turns)),
    }


def spreading(pool: Pool) -> Signs:
    """A match lends its strength to the turns beside it, above all to the one that answers it."""
    matches = [pool.beside(pool.word_matches, step) for step in WINDOW]
    own = _of_best(pool.keywords.own(pool.turns))
    return {
        "window_word_match": np.max(matches, axis=0).mean(axis=0),
        "pair_word_match": np.maximum(matches[1], matches[2]).mean(axis=0),
        "two_before": pool.beside(pool.similarity, -2),
        "next": pool.beside(pool.similarity, 1),
        "question_similarity": pool.answers * pool.beside(pool.similarity, -1),
        "question_bm25": pool.answers * pool.beside(own, -1),
    }


PHASES: tuple[Callable[[Pool], Signs], ...] = (semantic, keywords, tags, attractors, spreading)


def _by_assistant(pool: Pool) -> Floats:
    return np.array([(name or "").lower() in ASSISTANTS for name in pool.column("speaker")], float)


def _of_best(scores: Floats) -> Floats:
    return scores / max(float(scores.max()), 1e-9)
