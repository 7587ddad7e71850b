"""The chance that a memory answers the question, given that it is the first to be considered."""

import re
from collections.abc import Sequence

import numpy as np

from antahkarana.contracts.memory import Form, Link, Origin
from antahkarana.memory.embedding.vectors import Floats
from antahkarana.memory.recall.bm25 import Positions
from antahkarana.memory.recall.candidates import Candidates
from antahkarana.memory.recall.phases import Features
from antahkarana.memory.recall.scoring import Weights, chance, weigh
from antahkarana.models.memory.memories import POSITIONS_PER_SESSION_BLOCK
from antahkarana.reading.reader import Reading
from antahkarana.reading.words import terms

CANDIDATES = 3
"""If the first may be untrusted or known to be wrong, the next few get a chance too."""
FEW_FACTS = 50
LONG_CHAT = 100
MIN_COVERAGE = 0.6
MIN_LEAD = 2.0
MIN_CHANCE_IN_A_LONG_CHAT = 0.8
_PROPER = re.compile(r"(?<=[\w,] )['\"“]?(\w*[A-Z0-9]\w*)")


def answerable(pool: Candidates, order: Positions) -> Positions:
    """A question, consent, a request for an action and the query's own words answer nothing."""
    statement = pool.column("form") == Form.STATEMENT
    usable = statement & (pool.column("origin") != Origin.PROPOSAL) & ~pool.repeats_query
    return order[usable[order]]


def answer_chances(
    pool: Candidates, order: Positions, scores: Floats, weights: Weights, *, any_refuted: bool
) -> dict[int, float]:
    """By place in the pool. `order` holds the answerable memories, best first."""
    sources = [pool.rows[place].provenance for place in order[:CANDIDATES]]
    return {
        int(order[rank]): _answer_chance(pool, order[rank:], scores, weights)
        for rank, source in enumerate(sources)
        if any_refuted or source not in sources[:rank]
    }


def _answer_chance(pool: Candidates, order: Positions, scores: Floats, weights: Weights) -> float:
    """Only English grammar tells an answer from a near miss, such as somebody else's fact."""
    if not (pool.parsed.spoken.is_understood and pool.reading(order[0]).is_understood):
        return 0.0
    if is_ruled_out(pool, order, scores):
        return 0.0
    found = float(chance(weigh(answer_features(pool, order, scores), weights["answer"]))[0])
    is_too_unsure = pool.realm_size > LONG_CHAT and found < MIN_CHANCE_IN_A_LONG_CHAT
    return 0.0 if is_too_unsure else found


def is_ruled_out(pool: Candidates, order: Positions, scores: Floats) -> bool:
    """Whether no one memory should be given as the answer, however well the first matches.

    In a long chat, it must have most of the question's words, or follow a turn that has. And no
    other conversation may come near it, since that may add to it or change it.
    """
    first = int(order[0])
    if pool.parsed.question.several or _is_disputed(pool, first):
        return True
    if pool.realm_size <= LONG_CHAT:
        return False
    sessions = pool.positions // POSITIONS_PER_SESSION_BLOCK
    replaced = [place for place, _ in pool.linked(first, Link.RIVAL)]
    others = order[(sessions[order] != sessions[first]) & ~np.isin(order, replaced)]
    coverage = pool.keywords.coverage(pool.positions[[first]], (-1, 0))[0]
    return bool(coverage < MIN_COVERAGE or (scores[others] > scores[first] - MIN_LEAD).any())


def _is_disputed(pool: Candidates, place: int) -> bool:
    """Whether it has a rival that it doesn't plainly replace. Then the app's model must decide."""
    reading = pool.reading(place)
    return any(
        pool.age(rival) > pool.age(place) or not reading.plainly_replaces(pool.reading(rival))
        for rival, _ in pool.linked(place, Link.RIVAL)
        if pool.rows[rival].eligible
    )


def answer_features(pool: Candidates, order: Positions, scores: Floats) -> Features:
    first = int(order[0])
    parsed = pool.parsed
    row = pool.rows[first]
    position = pool.positions[[first]]
    # What this memory has replaced is no competitor of it.
    replaced = [place for place, _ in pool.linked(first, Link.RIVAL)]
    others = order[1:][~np.isin(order[1:], replaced)] if replaced else order[1:]
    gaps = scores[others] - scores[first]
    matches = pool.word_matches[:, first]
    nearby = np.maximum(matches, pool.word_matches_before[:, first])
    stated = set(terms(row.passage))
    proper = set(terms(" ".join(_PROPER.findall(parsed.spoken.text)))).intersection(parsed.terms)
    dated = bool(parsed.periods)
    named = pool.by_named_speaker
    mismatch = pool.reading(first).mismatch_with(parsed.spoken)
    evidence = {
        "bias": 1.0,
        "similarity": pool.similarity[first],
        "word_match": pool.word_match[first],
        "weakest_word": nearby.min(),
        "coverage": pool.coverage[first],
        "margin": min(-gaps.max(initial=-6.0), 4.0),
        "unknown_terms": pool.keywords.unknown_share(),
    }
    # Among a few facts, the first has no competitor, and so its own match counts for more.
    small = pool.smallness(FEW_FACTS)
    features = evidence | {
        f"small_{name}": small * evidence[name] for name in ("bias", "similarity", "margin")
    }
    features |= {
        "small_every_term": small * (pool.coverage[first] > 0.99),
        "small_missing_name": small * bool(proper - stated),
        "similarity_behind": pool.similarity[order].max() - pool.similarity[first],
        "only_asked": _share_only_asked(parsed.terms, pool.reading(first)),
        "weakest_own_word": matches.min(),
        "question_length": np.log1p(len(parsed.terms)),
        "missing_name": bool(proper - stated) and not dated,
        "missing_number": bool(pool.numbers)
        and not dated
        and not pool.keywords.holds(position, pool.numbers)[0],
        "other_speaker": bool(parsed.speakers) and not named[first],
        "other_speaker_matches": _lead_of_other_speakers(pool, order, named, first),
        "anothers": mismatch.other_owner,
        "other_subject": mismatch.other_subject,
        "no_amount": mismatch.no_amount,
        "adds_nothing": stated.issubset(parsed.terms) and not parsed.question.yes_or_no,
        "doubt": row.doubt,
    }
    return dict(zip(features, np.array(list(features.values()), float)[:, None], strict=True))


def _lead_of_other_speakers(pool: Candidates, order: Positions, named: Floats, first: int) -> float:
    """If a question names one person and another's words match better, it names the wrong one."""
    if not pool.parsed.speakers or named[order].all():
        return 0.0
    match = pool.similarity + 2 * pool.word_match
    return float(np.clip(match[order][named[order] == 0].max() - match[first], -0.3, 0.5))


def _share_only_asked(wanted: Sequence[str], reading: Reading) -> float:
    """The share of the query's terms that the text has only in its own questions."""
    told: set[str] = set()
    asked: set[str] = set()
    for sentence in reading.sentences:
        if shared := set(terms(sentence.text)).intersection(wanted):
            (told if sentence.tells else asked).update(shared)
    return len(asked - told) / max(1, len(wanted))
