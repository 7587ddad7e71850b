"""Buddhi chooses a strategy, and says how far the evidence carries it."""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

import numpy as np
from sqlalchemy import Connection

from antahkarana.contracts.memory import Origin
from antahkarana.contracts.names import LayerID, Mode, Strategy
from antahkarana.controller import (
    Change,
    Effort,
)
from antahkarana.controller.decisions import (
    choose_effort,
    has_converged,
    model_may_decide,
)
from antahkarana.controller.naive import effort_for
from antahkarana.gate.evidence import Screening, screen
from antahkarana.memory.recall.hits import Hit, SearchResult, by_score
from antahkarana.memory.recall.scoring import shifted
from antahkarana.models.runs import runs
from antahkarana.reading.words import wording
from antahkarana.workers.core.layer import Layer, SlowWork
from antahkarana.workers.core.outcome import PLANS
from antahkarana.workers.core.pressure import narrowed_by
from antahkarana.workers.core.records import DecisionInputs, Envelope, Judgment, WorkingMemory
from antahkarana.workers.core.run import MAX_RECALLED, Run

SUPPORT = 0.5
"""An action rests on the memories that are this relevant."""

SAME_QUESTION = 0.75
"""Two questions with this cosine ask the same."""

_CAUTIOUS = {
    Strategy.ANSWER_FROM_MEMORY: (Strategy.SEARCH_MORE, Strategy.ASK_USER),
    Strategy.SEARCH_MORE: (Strategy.ASK_USER,),
}
"""Where a model's advice may move a strategy."""


class Buddhi(Layer[DecisionInputs, Judgment]):
    """Judgment: the strategy, alternatives, plan and effort, and a calibrated confidence."""

    id = LayerID.BUDDHI

    def prepare(self, run: Run) -> SlowWork | None:
        return (lambda: run.discard_objections) if run.policy.discard else None

    def gather(self, db: Connection, run: Run) -> DecisionInputs:
        unfiltered = None if run.has(LayerID.MANAS) else run.search(db, self.memory)
        unfiltered = unfiltered and unfiltered.with_hits(unfiltered.hits[:MAX_RECALLED])
        supporting = [hit.id for hit in (unfiltered or run.recalled()).hits if _supports(hit)]
        candidates = _answer_candidates(unfiltered or run.found())
        asks = candidates and run.snapshot.has_refuted_answers and run.wants_answer()
        return DecisionInputs(
            found=unfiltered,
            screening=screen(
                partial(run.memories, db), run.policy, run.request, supporting, run.now
            ),
            refuted=_refuted(db, run, candidates) if asks else (),
        )

    def decide(self, run: Run, inputs: DecisionInputs) -> Judgment:
        result = inputs.found or run.recalled()
        facts = [hit for hit in result.hits if hit.origin is not Origin.PROPOSAL]
        support = [hit for hit in facts if run.request.action and _supports(hit)]
        evidence = [hit for hit in support if hit.id not in inputs.screening.own_words]
        trusted = [hit for hit in facts if run.trusts(hit) and hit.id not in inputs.refuted]
        candidates = _answer_candidates(inputs.found or run.found())
        answer = next(
            (hit for hit in candidates if run.trusts(hit) and hit.id not in inputs.refuted), None
        )
        if run.request.action:
            confidence, options = _on_action(run, evidence, inputs.screening)
        elif run.wants_answer():
            has_leads = bool(trusted or run.cited() or (run.period and run.found().hits))
            confidence, options = _on_question(run, answer, has_leads)
        else:
            confidence, options = _on_statement(run, trusted)
        advised = run.advice_on("buddhi.reasoning").strategy
        if advised in _CAUTIOUS.get(options[0], ()):
            options.sort(key=lambda option: option is not advised)
        effort = None
        if run.discard_objections and run.policy.mode is Mode.ENFORCE:
            options.insert(0, Strategy.DISCARD)
        else:
            effort = _effort(run, confidence)
        strategy, *alternatives = options
        replies = strategy is Strategy.ACT and not run.request.action
        return Judgment(
            outcome=strategy,
            certainty=confidence,
            objections=tuple(run.discard_objections),
            next_turns=(LayerID.MANAS, LayerID.BUDDHI) if _searches_again(run, strategy) else (),
            strategy=strategy,
            confidence=round(confidence, 3),
            alternatives=tuple(alternatives),
            plan=("Reply. Nothing needs to be looked up.",) if replies else PLANS[strategy],
            effort=effort,
            answer_id=answer.id if answer and strategy is Strategy.ANSWER_FROM_MEMORY else None,
            support_ids=tuple(hit.id for hit in support),
            evidence_ids=tuple(hit.id for hit in evidence),
        )

    def apply(self, db: Connection, run: Run, inputs: DecisionInputs, record: Judgment) -> None:
        if inputs.found:
            self.memory.record_use(db, run.request.realm, run.request.session, inputs.found)


def _searches_again(run: Run, strategy: Strategy) -> bool:
    """Whether Manas should search again: while confidence is low and the block has room, until a
    search adds nothing."""
    searches = run.records(WorkingMemory)
    changes = [Change.SUBSTANTIVE if search.new else Change.COSMETIC for search in searches]
    return (
        strategy is Strategy.SEARCH_MORE
        and 0 < len(searches) <= run.tuning.max_oscillations
        and searches[-1].characters < run.tuning.context_chars / 3
        and not has_converged(changes)
        and not narrowed_by(run)
        and not (run.period or searches[-1].documents)
    )


def _supports(hit: Hit) -> bool:
    """Whether the action rests on a hit: it is clearly relevant, and no copy of the message."""
    repeated = hit.origin is Origin.RUN and hit.similarity >= 0.95
    return hit.relevance >= SUPPORT and not repeated and hit.origin is not Origin.CYCLE


def _refuted(db: Connection, run: Run, hits: Sequence[Hit]) -> tuple[str, ...]:
    wrong_answers = runs.refuted_answers(db, run.request.realm, [UUID(hit.id) for hit in hits])
    return tuple(
        {
            str(earlier.refuted_memory_id): None
            for earlier in wrong_answers
            if wording(earlier.text) == wording(run.request.text[:2_000])
            or (
                run.embedding
                and (run.embedding.similarity(earlier.embedding) or 0) >= SAME_QUESTION
            )
        }
    )


def _answer_candidates(result: SearchResult) -> list[Hit]:
    return by_score([hit for hit in result.hits if hit.answer_chance is not None])


def _on_question(run: Run, answer: Hit | None, has_leads: bool) -> tuple[float, list[Strategy]]:
    chance = np.array(answer.answer_chance if answer else 0.0)
    confidence = float(shifted(chance, run.tuning.confidence_shift))
    if model_may_decide(confidence, run.tuning.answer_confidence):
        return confidence, [Strategy.ANSWER_FROM_MEMORY, Strategy.SEARCH_MORE, Strategy.ASK_USER]
    if has_leads:
        return confidence, [Strategy.SEARCH_MORE, Strategy.ASK_USER, Strategy.ANSWER_FROM_MEMORY]
    return confidence, [Strategy.ASK_USER, Strategy.SEARCH_MORE]


def _on_statement(run: Run, trusted: list[Hit]) -> tuple[float, list[Strategy]]:
    """Judge a statement. It asks nothing, so the one doubt is whether it was read rightly."""
    envelope = run.record(Envelope)
    otherwise = Strategy.ANSWER_FROM_MEMORY if trusted else Strategy.ASK_USER
    return envelope.certainty if envelope else 0.5, [Strategy.ACT, otherwise]


def _on_action(run: Run, support: list[Hit], screening: Screening) -> tuple[float, list[Strategy]]:
    """Judge an action's chance by its precedents, with good grounds as two more successes."""
    request = run.request
    cited = screening.evidence(run.policy, request, ()) or (request.action and request.action.facts)
    grounds = max(
        [run.policy.trust(request.source.provenance) if cited else 0.0]
        + [hit.relevance * run.policy.trust_by_hash(hit.provenance) for hit in support]
    )
    past = run.precedents().went_well
    confidence = (1 + sum(past) + 2 * grounds) / (2 + len(past) + 2 * grounds)
    options = [Strategy.ACT, Strategy.ESCALATE_TO_HUMAN, Strategy.ASK_USER]
    return confidence, options


def _effort(run: Run, confidence: float) -> Effort:
    """Choose the effort: more for high stakes, and for a salient message that leaves doubt."""
    attention = run.record(WorkingMemory)
    salience = attention.salience if attention else run.request.priority
    effort = effort_for(max(run.stakes, salience * (1.5 - confidence)))
    return choose_effort(effort, run.max_effort)
