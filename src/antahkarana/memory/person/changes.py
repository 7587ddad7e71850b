"""Finds the later sentence that may change an earlier one: the move after the old town."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from antahkarana.contracts.person import Subject
from antahkarana.memory.embedding.scale import Scale
from antahkarana.memory.embedding.vectors import matrix
from antahkarana.memory.person.needs import IS_HARMFUL
from antahkarana.models.memory.sentences import MIN_CHANGE, Role, Sentence
from antahkarana.reading.sentences import Span

RELATED = 0.44
"""Two sentences are on one matter if their cosine, with `SAME_SUBJECT`, comes to this."""
SAME_SUBJECT = 0.25
PLAINLY_RELATED = 0.66
MIN_COSINE_IF_HARMFUL = 0.38
MIN_SHARED = 0.25
"""Unless they are this likely to have one subject, they must also have a word in common."""
_AKIN = np.eye(len(Subject))
for _pair in ((Subject.DIET, Subject.FOOD), (Subject.HEALTH, Subject.LIMITS)):
    _AKIN[np.ix_(*[[list(Subject).index(subject) for subject in _pair]] * 2)] = 1
for _subject, _weight in ((Subject.TASTES, 0.3), (Subject.PLANS, 0.3), (Subject.HISTORY, 0)):
    _AKIN[list(Subject).index(_subject)] *= _weight  # two of these are seldom on one matter


class Changes:
    """Among some sentences, those that tell of a change, and what each may change."""

    def __init__(self, sentences: Sequence[Sentence], scale: Scale) -> None:
        facts = [each for each in sentences if each.embedding and each.role == Role.FACT]
        columns = [n for n, each in enumerate(facts) if each.change >= MIN_CHANGE]
        self.sentences: list[Sentence] = []
        """Those that may change another."""
        self._rows: dict[str, dict[int, Sentence]] = defaultdict(dict)
        self._columns: dict[int, list[int]] = defaultdict(list)
        if not columns:
            return
        vectors = matrix([each.embedding for each in facts if each.embedding])
        subjects = matrix([each.subjects for each in facts])
        self._shared = subjects @ _AKIN @ subjects[columns].T
        cosines = scale.cosines(vectors @ vectors[columns].T)
        related = cosines + SAME_SUBJECT * self._shared
        # People have several conditions at once, so one subject says little about these.
        related[(subjects @ IS_HARMFUL >= 0.5)[:, None] & (cosines < MIN_COSINE_IF_HARMFUL)] = 0
        said = [(each.stated_at, each.position) for each in facts]
        ranks = {moment: rank for rank, moment in enumerate(sorted(said))}
        self._age = np.array([ranks[moment] for moment in said])
        self._change_age = self._age[columns]
        is_later = self._age[:, None] < self._change_age
        self._related = np.where(is_later & (related >= RELATED), related, 0)
        self.sentences = [
            facts[columns[k]] for k in np.flatnonzero(self._related.any(axis=0)).tolist()
        ]
        self._changes = [facts[n] for n in columns]
        for n, column in np.argwhere(self._related).tolist():
            self._columns[n] += [column]
            self._rows[facts[n].memory_id][n] = facts[n]

    def after(
        self, memory_id: str, spans: Sequence[Span], least: float = RELATED
    ) -> list[Sentence]:
        """Return what has been said since that may change these parts of a memory: the latest, and
        the nearest in meaning."""
        if memory_id not in self._rows:
            return []
        found = [
            (self._related[n, column], self._change_age[column], column)
            for n, old in self._rows[memory_id].items()
            for start, stop in spans
            if start <= old.start < stop
            for column in self._columns[n]
            if (new := self._changes[column]).gist != old.gist
            and (new.person == old.person or not (new.person and old.person))
            and self._related[n, column] >= least
            and ({*old.keywords} & {*new.keywords} or self._shared[n, column] >= MIN_SHARED)
        ]
        if not found:
            return []
        columns = (max(found, key=itemgetter(1))[2], max(found)[2])
        return [self._changes[column] for column in dict.fromkeys(columns)]
