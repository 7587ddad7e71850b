"""Fit the weights of ranking, relevance and answering, and write `memory/recall/weights.json`.

python -m benchmarks.fit DATA/recall
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np
import yaml

from antahkarana import Antahkarana
from antahkarana.contracts.memory import Query
from antahkarana.memory.recall import scoring
from antahkarana.memory.recall.answer_chance import answer_features, answerable
from antahkarana.memory.recall.candidates import Candidates, gather_candidates
from antahkarana.memory.recall.phases import PHASES
from antahkarana.memory.recall.query import parse_query
from antahkarana.memory.recall.ranking import rank
from antahkarana.models.memory import search_index
from benchmarks.common import Row, as_note, fresh_stack, read_lines
from benchmarks.typed_chat import read_chat

SETS = {"locomo-dev": 0.5, "lme-dev": 0.1, "beam-dev": 0.4}
"""Each set's share of the ranking's fit. More of `lme-dev` costs `beam-dev`, and gains nothing."""
LABELLED = Path(__file__).with_name("data")
SET_BY_HAND = {
    "tag": 3.0,
    "standing": 3.0,
    "primed": 1.5,
    "theme": 1.0,
    "doubt": -4.0,
    "tells_nothing": -1.0,
    "same_number": 1.5,
}
"""The chats say too little about these features. Each has a test with a case that it wins."""
RELEVANCE_PRIOR = {"coverage": 1.0, "behind": -0.4, "unknown_terms": -2.0}
"""The labelled questions avoid their fact's words and have one answer each, in a small realm.
Real ones needn't."""
ANSWER_PRIOR = {
    "doubt": -4.0,
    "anothers": -9.0,
    "other_subject": -6.0,
    "missing_number": -6.0,
    "adds_nothing": -2.0,
    "no_amount": -1.0,
    "small_every_term": 2.0,
}
"""Each is rare in the data, and nearly decisive where it occurs."""
ANSWER_WEIGHTS = {
    ("lme-dev", True): 2.0,
    ("lme-dev", False): 3.0,
    ("typed", True): 3.0,
    ("typed", False): 3.0,
    ("tiny", False): 0.7,
}
"""How many questions each counts for, by its set and whether it has an answer. Two sets are small,
and half of `tiny` has no answer, where under a quarter of a real chat has none."""


@dataclass
class Question:
    data_set: str
    row: Row
    evidence: set[str]
    """The ids of the memories that hold the answer. There are none if it has no answer."""
    pool: Candidates

    @property
    def truth(self) -> np.ndarray:
        return np.array([row.id in self.evidence for row in self.pool.rows], float)


def pool_for(mind: Antahkarana, text: str, realm: str) -> Candidates:
    memory = mind._runtime.memory
    with memory.database.begin() as db:
        partitions = search_index.readable(db, realm)
    [embedding] = memory.encoder.embed([memory.text_to_embed(text, partitions)])
    parsed = parse_query(Query(query=text, realm=realm), embedding, partitions, datetime.now(UTC))
    with memory.database.begin() as db:
        return gather_candidates(db, parsed, partitions)


def store_chats(mind: Antahkarana, folder: Path) -> None:
    for name in SETS:
        mind.remember_many(map(as_note, read_lines(folder / f"{name}.memories.jsonl")))


def chat_questions(
    mind: Antahkarana, folder: Path, sets: Sequence[str] = tuple(SETS)
) -> list[Question]:
    """The chats must be stored, each turn with its id in the metadata."""
    with mind._runtime.database.begin() as db:
        ids = dict(
            db.exec_driver_sql("SELECT metadata ->> 'id', id::text FROM antahkarana.memories").all()
        )
    return [
        Question(
            name,
            row,
            {ids.get(turn, turn) for turn in row["evidence"] if row["answerable"]},
            pool_for(mind, row["question"], row["realm"]),
        )
        for name in sets
        for row in read_lines(folder / f"{name}.questions.jsonl")
    ]


def small_questions(mind: Antahkarana) -> list[Question]:
    """Realms of 1 to 20 facts and one typed chat, each asked what it knows and what it doesn't."""
    facts = [
        line.split(" | ") for line in yaml.safe_load((LABELLED / "facts.yaml").read_text("utf-8"))
    ]
    draw = random.Random(1)
    questions = []
    for n, size in enumerate([1, 2, 5, 20] * len(facts)):
        _, answered, near = own = facts[n // 4]
        *others, absent = draw.sample([fact for fact in facts if fact is not own], size)
        realm = f"tiny-{n}"
        stored = mind.remember_many({"text": fact[0], "realm": realm} for fact in [own, *others])
        unanswered = (near, absent[1])[n // 4 % 2 == n % 2]
        for text, evidence in ((answered, {stored[0].id}), (unanswered, set())):
            row = {"realm": realm, "near": text == near}
            questions.append(Question("tiny", row, evidence, pool_for(mind, text, realm)))
    return questions + typed_questions(mind)


def typed_questions(mind: Antahkarana) -> list[Question]:
    chat = read_chat("tuning")
    chat.send(mind, "typed")
    stored = {
        memory.metadata.get("fact"): memory.id
        for memory in mind.memories(realm="typed", limit=1000)
    }
    return [
        Question(
            "typed",
            {"realm": "typed", "question": text},
            {stored.get(fact) for fact in facts},
            pool_for(mind, text, "typed"),
        )
        for text, facts in chat.questions.items()
    ]


def fit(chats: Sequence[Question], small: Sequence[Question]) -> scoring.Weights:
    weights = {"ranking": fit_ranking(chats)}
    # A near miss is relevant, and no answer.
    plain = [question for question in small if question.row.get("near") is False]
    features = [
        scoring.relevance_features(question.pool, _scores(question.pool, weights))
        for question in plain
    ]
    truth = np.concatenate([question.truth for question in plain])
    weights["relevance"] = logistic(_joined(features), truth, RELEVANCE_PRIOR)
    weights["answer"] = fit_answering([*chats, *small], weights)
    return weights


@contextmanager
def without_chat(
    realm: str, chats: Sequence[Question], small: Sequence[Question]
) -> Iterator[scoring.Weights]:
    """Have this process rank and answer with weights that were fitted on the other chats."""
    weights = fit([question for question in chats if question.row["realm"] != realm], small)
    with patch.object(scoring, "fitted", lambda: weights):
        yield weights


def fit_ranking(questions: Sequence[Question], ridge: float = 0.01) -> dict[str, float]:
    """A softmax over each question's pool, fitted by Newton's method to put the evidence on top."""
    usable = [question for question in questions if question.truth.any()]
    sizes = Counter(question.data_set for question in usable)
    features = _joined([_ranking_features(question.pool) for question in usable])
    names = [name for name in features if name not in SET_BY_HAND]
    x = np.stack([features[name] for name in names], axis=1).astype(float)
    y = np.concatenate([question.truth / question.truth.sum() for question in usable])
    lengths = [len(question.pool.rows) for question in usable]
    starts = np.cumsum([0, *lengths[:-1]])
    owner = np.repeat(np.arange(len(usable)), lengths)
    share = np.array([SETS[question.data_set] / sizes[question.data_set] for question in usable])
    penalty = ridge * x.var(axis=0) + 1e-6
    w = np.zeros(len(names))
    for damping in (0.3, 0.3, 0.5, 0.7, 1, 1, 1, 1):
        odds = np.exp(x @ w - np.maximum.reduceat(x @ w, starts)[owner])
        p = odds / np.add.reduceat(odds, starts)[owner]
        means = np.add.reduceat(x * p[:, None], starts)
        curve = (x * (p * share[owner])[:, None]).T @ x - (means * share[:, None]).T @ means
        slope = x.T @ ((p - y) * share[owner]) + penalty * w
        w -= damping * np.linalg.solve(curve + np.diag(penalty), slope)
    return dict(zip(names, w.round(3).tolist(), strict=True)) | SET_BY_HAND


def fit_answering(questions: Sequence[Question], weights: scoring.Weights) -> dict[str, float]:
    """Whether the first hit that may be an answer is the evidence."""
    features = []
    truth = []
    counts = []
    for question in questions:
        ranking = rank(question.pool, weights)
        if len(order := answerable(question.pool, ranking.order)):
            features.append(answer_features(question.pool, order, ranking.scores))
            truth.append(question.pool.rows[order[0]].id in question.evidence)
            counts.append(ANSWER_WEIGHTS.get((question.data_set, bool(question.evidence)), 1.0))
    return logistic(_joined(features), np.array(truth, float), ANSWER_PRIOR, np.array(counts))


def logistic(
    features: dict[str, np.ndarray],
    truth: np.ndarray,
    prior: dict[str, float],
    counts: np.ndarray | float = 1.0,
) -> dict[str, float]:
    """A weight with a `prior` stays near it, unless the data insists."""
    x = np.stack(list(features.values()), axis=1).astype(float)
    centre = np.array([prior.get(name, 0.0) for name in features])
    penalty = np.where(centre, 300.0, 0.05)
    w = np.zeros(len(features))
    for _ in range(25):
        p = scoring.chance(x @ w)
        curve = (x * (counts * p * (1 - p))[:, None]).T @ x + np.diag(penalty)
        w -= np.linalg.solve(curve, x.T @ (counts * (p - truth)) + penalty * (w - centre))
    return dict(zip(features, w.round(3).tolist(), strict=True))


def write_weights(weights: scoring.Weights) -> None:
    path = Path(scoring.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def _ranking_features(pool: Candidates) -> dict[str, np.ndarray]:
    return {name: values for phase in PHASES for name, values in phase(pool).items()}


def _scores(pool: Candidates, weights: scoring.Weights) -> np.ndarray:
    return scoring.weigh(_ranking_features(pool), weights["ranking"])


def _joined(features: Sequence[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {name: np.concatenate([each[name] for each in features]) for name in features[0]}


if __name__ == "__main__":
    with fresh_stack() as (client, _):
        store_chats(client, Path(sys.argv[1]))
        write_weights(fit(chat_questions(client, Path(sys.argv[1])), small_questions(client)))
