"""The seven decisions, in their order."""

from dataclasses import replace

from antahkarana.controller.items import Change, Effort, Item, Route
from antahkarana.controller.seams import Seams


def worth_acting_on(item: Item, seams: Seams) -> bool:
    discards = seams.policy.discards
    return item.needs_person or discards is None or not discards(item)


def choose_route(item: Item, seams: Seams) -> Route:
    pick = seams.router(item)
    return replace(pick, effort=min(pick.effort, seams.policy.max_effort, key=list(Effort).index))


def has_converged(item: Item) -> bool:
    real = [change for change in item.changes if change != Change.TRANSIENT_FAILURE]
    return not item.needs_person and real[-1:] == [Change.COSMETIC]


def model_may_decide(item: Item, seams: Seams) -> bool:
    return not item.needs_person and item.model_confidence >= seams.policy.model_threshold


def ask_confidence(item: Item) -> float | None:
    """How much the ask deserves a person, or None when a person couldn't answer it at a glance."""
    question = item.question
    if (
        question is None
        or not question.text.strip()
        or not 2 <= len(question.options) == len(set(question.options)) <= 4
        or question.recommended not in question.options
    ):
        return None
    doubt = 1.0 if item.needs_person else 1 - item.model_confidence
    return 0.5 * item.stakes + 0.5 * doubt


def earlier_answer(item: Item, seams: Seams) -> str | None:
    return seams.out_of_band(item)


def admit(item: Item, confidence: float, seams: Seams) -> bool:
    budget = seams.policy.budget
    return not seams.store.is_excluded(item.source) and seams.store.spend(
        item,
        lambda spent: budget is None or budget.admits(item.scope, spent, confidence, item.stakes),
    )
