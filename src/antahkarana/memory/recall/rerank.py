"""The phases that follow edges. Each reads the scores so far, and returns what it adds to them."""

from collections import defaultdict

import numpy as np

from antahkarana.contracts.memory import Kind, Link
from antahkarana.memory.embedding.vectors import Floats
from antahkarana.memory.recall.candidates import Candidates
from antahkarana.models.memory import contradictions

STEP = 0.05
"""How far a memory lands from the one that it follows."""
LINKED_FACTS = 2
HEBBIAN = 2.0
INHIBITION = 1.5
ANOTHERS_FACT = 2.0
CLOSE_RANKS = 3
SHORT = 120


def linked_facts(pool: Candidates, scores: Floats) -> Floats:
    """The best memory brings what else is known of a name in it: the second hop of a question."""
    best = int(scores.argmax())
    added = np.zeros(len(scores))
    linked = pool.linked(best, Link.NAME)
    for place, weight in sorted(linked, key=lambda edge: -scores[edge[0]])[:LINKED_FACTS]:
        added[place] = weight * 0.8 * (scores[best] - scores[place])
    return added


def call_graph(pool: Candidates, scores: Floats) -> Floats:
    """A symbol that the query names goes first, and brings its callers and callees."""
    raised = scores.copy()
    top = scores.max()
    tagged = np.flatnonzero(pool.tagged).tolist()
    for place in (place for place in tagged if pool.rows[place].kind == Kind.SYMBOL):
        if pool.named_in_code[place] or scores[place] == top:
            raised[place] = top + 2 * STEP
            for other, _ in pool.linked(place, Link.CALLS):
                raised[other] = max(raised[other], top + STEP)
    return raised - scores


def apply_corecall_and_dedup(pool: Candidates, scores: Floats) -> Floats:
    """Raise what is often recalled with the best memory, and the newer of two that contradict each
    other. Lower copies (lateral inhibition), and facts about somebody who wasn't asked about."""
    adjusted = scores.copy()
    for place, weight in pool.linked(int(scores.argmax()), Link.TOGETHER):
        adjusted[place] += min(HEBBIAN * weight, scores.max() - scores[place] - STEP)
    leaders = np.argsort(-adjusted)[: 3 * pool.parsed.query.limit + 10].tolist()
    copies: dict[bytes, int] = defaultdict(int)
    for place in leaders:
        copies[wording := pool.rows[place].wording] += 1
        if copies[wording] > 2:
            adjusted[place] -= INHIBITION * (copies[wording] - 2)
    for place in leaders[:5]:
        adjusted[place] -= ANOTHERS_FACT * pool.reading(place).is_anothers(pool.parsed.spoken)
    for place in sorted(leaders[:3], key=pool.age):  # oldest first, so that a chain carries on
        for newer, weight in pool.newer_contradictions(place):
            if _answers_alike(pool, place, newer, weight, scores):
                adjusted[newer] = max(adjusted[newer], adjusted[place] + STEP)
    best, *others = np.argsort(-adjusted)[:CLOSE_RANKS].tolist()
    if later := [place for place in others if _may_change(pool, best, place)]:
        adjusted[max(later, key=pool.age)] = adjusted[best] + STEP
    return adjusted - scores


def _may_change(pool: Candidates, older: int, newer: int) -> bool:
    """Whether a short statement that matches about as well tells of a change, though our grammar
    found no conflict between the two."""
    old, new = pool.rows[older], pool.rows[newer]
    if (
        max(len(old.passage), len(new.passage)) > SHORT
        or not new.eligible
        or new.stated <= old.stated
    ):
        return False
    if old.speaker != new.speaker or pool.similarity[newer] < 0.6 * pool.similarity[older]:
        return False
    is_alike = _answers_alike(pool, older, newer, 1.0, pool.similarity)
    return is_alike and pool.reading(newer).may_change(pool.reading(older))


def _answers_alike(pool: Candidates, older: int, newer: int, weight: float, scores: Floats) -> bool:
    """A rival too weak for a tension must be close behind. A dated query moves nothing."""
    if pool.parsed.periods or pool.similarity[newer] < 0.3 * pool.similarity[older]:
        return False

    in_older, in_newer = pool.keywords.holds(pool.positions[[older, newer]], pool.numbers)
    if in_older and not in_newer:  # the query picks the older by a number or an id
        return False
    return bool(
        weight >= contradictions.MIN_WEIGHT or scores[older] - scores[newer] < 5 * weight + 1
    )
