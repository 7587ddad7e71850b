"""The controller's decisions, in their order. The check for an earlier answer is a seam's own."""

from collections.abc import Sequence

from antahkarana.controller.budget import Budget
from antahkarana.controller.items import Change, Effort, Item, Question
from antahkarana.controller.seams import PolicyPack, Store


def worth_acting_on(item: Item, policy: PolicyPack) -> bool:
    """Decision 1: keep the item, unless the policy discards it."""
    return item.needs_person or policy.discards is None or not policy.discards(item)


def choose_effort(picked: Effort, max_effort: Effort) -> Effort:
    """Decision 2: take the router's effort, capped at the policy's."""
    return min(picked, max_effort, key=list(Effort).index)


def has_converged(changes: Sequence[Change]) -> bool:
    """Decision 3: stop if the latest change, ignoring transient failures, was only cosmetic."""
    real = [change for change in changes if change != Change.TRANSIENT_FAILURE]
    return real[-1:] == [Change.COSMETIC]


def model_may_decide(confidence: float, threshold: float) -> bool:
    """Decision 4: leave the item to the model if it is confident enough."""
    return confidence >= threshold


def ask_confidence(stakes: float, doubt: float) -> float:
    """Score how much an ask deserves a person's attention, from 0 to 1."""
    return 0.5 * stakes + 0.5 * doubt


def is_well_formed(question: Question | None) -> bool:
    """Decision 5: a question needs two to four distinct options, one of them recommended."""
    return bool(
        question
        and question.text.strip()
        and 2 <= len(question.options) == len(set(question.options)) <= 4
        and question.recommended in question.options
    )


def admit(item: Item, confidence: float, budget: Budget | None, store: Store) -> bool:
    """Decision 7: spend one ask, if the source is not excluded and the budget admits it."""
    return not store.is_excluded(item.source) and store.spend(
        item,
        lambda spent: budget is None or budget.admits(item.scope, spent, confidence, item.stakes),
    )
