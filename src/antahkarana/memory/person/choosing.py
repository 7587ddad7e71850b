"""Chooses the instructions and the facts that a reply to a message must know."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from pgvector import HalfVector
from sqlalchemy import Connection

from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import Request
from antahkarana.memory.embedding.scale import DEFAULT_SCALE, Floats, Scale
from antahkarana.memory.embedding.vectors import Embedding, matrix
from antahkarana.memory.person import instructions
from antahkarana.memory.person.changes import Changes
from antahkarana.memory.person.needs import GENERAL, IS_HARMFUL, LOOKUP, Situations, needs_of
from antahkarana.memory.speakers import is_by_assistant, is_person, person_of
from antahkarana.models.memory import sentences
from antahkarana.models.memory.search_index import PartitionRow
from antahkarana.models.memory.sentences import Role, Sentence
from antahkarana.reading.base import Reading

FACTS = 30
CHANGES = 24
LASTING = 0.2
NEEDED = 0.35
"""A fact scores its cosine with the message, `LASTING` times the chance that it lasts, and `NEEDED`
times how far the reply depends on its subject."""
MIN_SCORE = 0.4
MIN_SCORE_FOR_A_REMARK = 0.3
IMPERSONAL = 0.3
"""A look-up, and a message that needs nothing of the person, raise `MIN_SCORE` by this."""
BEHIND = 0.36
"""A fact that scores this much less than the best is left out."""
MIN_LASTING = 0.25
PASSING = 0.25
"""How much of its cosine counts for a sentence that surely doesn't last."""
MIN_COSINE = 0.08
VITAL = 0.35
VITAL_FACTS = 8
"""Up to this many facts follow the best two, however far behind they score, if the chance that
missing them would do harm is `VITAL`."""


class Known(NamedTuple):
    instructions: Sequence[Sentence] = ()
    """Newest last."""
    facts: Sequence[tuple[Sentence, int]] = ()
    """Best first, each with how often it was said."""
    changes: Changes = Changes((), DEFAULT_SCALE)


def whose(request: Request, partitions: Sequence[PartitionRow]) -> str | None:
    """The person whom a message is from. With none named, the realm's only one, or else None."""
    if person := "" if is_by_assistant(request) else person_of(request.speaker):
        return person
    speakers = [
        name for each in partitions if each.realm == request.realm for name in each.speakers
    ]
    people = {person_of(name) for name in speakers if name != request.agent and is_person(name)}
    if "" in people or not people:
        return ""
    return people.pop() if len(people) == 1 else None


def choose(
    db: Connection,
    request: Request,
    person: str | None,
    reading: Reading,
    embedding: Embedding | None,
    situations: Situations,
    policy: Policy,
    also_changes_to: Collection[str],
    *,
    with_facts: bool,
    today: date,
) -> Known:
    scale = embedding.scale if embedding else DEFAULT_SCALE
    needs = needs_of(situations)
    found = sentences.matching(
        db,
        request.realm,
        person,
        needs=HalfVector(LASTING + NEEDED * needs),
        vector=embedding.half if embedding else None,
        slope=scale.slope,
        limit=FACTS if with_facts else 0,
        changes=CHANGES if with_facts or also_changes_to else 0,
        of_memories=also_changes_to,
        today=today,
    )
    sources = {each.provenance for each in found}
    trusted = {source for source in sources if policy.is_trusted(source, request.agent)}
    found = [each for each in found if each.provenance in trusted and each.speaker != request.agent]
    own = [each for each in found if each.person in ("", person) or person is None]
    facts = [each for each in own if each.role == Role.FACT and each.text != reading.text]
    facts = [each for each in facts if (each.ends or today) >= today]
    chosen = _best(facts, needs, scale, _min_score(reading, situations)) if with_facts else []
    # What a named person said in an imported chat was said to others, unless they are asking now.
    is_named = person_of(request.speaker) == person
    wishes = [
        each
        for each in own
        if not each.person or (each.person == person and (is_named or each.was_heard))
    ]
    return Known(
        instructions.standing(wishes, policy),
        folded(chosen),
        Changes(found, scale),
    )


def _best(facts: list[Sentence], needs: Floats, scale: Scale, min_score: float) -> list[Sentence]:
    if not facts:
        return []
    subjects = matrix([each.subjects for each in facts])
    lasting = subjects.sum(axis=1)
    cosines = scale.cosines(np.array([each.similarity or 0 for each in facts]))
    scores = cosines * np.minimum(1, PASSING + lasting) + subjects @ (LASTING + NEEDED * needs)
    scores[lasting < MIN_LASTING] = 0
    order = np.argsort(-scores)
    harm = subjects @ (needs * IS_HARMFUL)
    vital = order[(harm[order] >= VITAL) & (scores[order] >= min_score)][:VITAL_FACTS]
    is_related = (cosines >= MIN_COSINE) | (subjects @ needs >= 0.5)
    bearing = order[(is_related & (scores >= max(min_score, scores.max() - BEHIND)))[order]]
    return [
        facts[n] for n in dict.fromkeys([*bearing[:2].tolist(), *vital.tolist(), *bearing.tolist()])
    ]


def folded(facts: Sequence[Sentence]) -> list[tuple[Sentence, int]]:
    """Keep the latest of the sentences that say the same, at the place of the first."""
    latest: dict[tuple[str, int, str | None], Sentence] = {}
    keys = [(each.person, each.gist, each.earlier_id) for each in facts]
    for key, each in zip(keys, facts, strict=True):
        if key not in latest or each.order > latest[key].order:
            latest[key] = each
    counts = Counter(keys)
    return [(each, counts[key]) for key, each in latest.items()]


def _min_score(reading: Reading, situations: Situations) -> float:
    """A remark about oneself may call for any fact, whatever it is on."""
    impersonal = situations.get(GENERAL, 0) + situations.get(LOOKUP, 0)
    is_remark = reading.first_person and not reading.asks
    return MIN_SCORE_FOR_A_REMARK if is_remark else MIN_SCORE + IMPERSONAL * impersonal
