"""The controller's inputs and results."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from antahkarana.contracts.values import UnitFloat
from antahkarana.utils.parsing import parse


class Disposition(StrEnum):
    """What the controller decided to do with an item."""

    DISCARDED = "discarded"
    """The policy says that the item is not worth acting on."""
    CONVERGED = "converged"
    """The latest change was only cosmetic, so work on it stops."""
    MODEL_HANDLED = "model_handled"
    """The model is confident enough to decide alone."""
    INVALID_ASK = "invalid_ask"
    """The item needs a person, but has no well-formed question."""
    RESOLVED_OOB = "resolved_oob"
    """A person has already answered it elsewhere ("out of band")."""
    ESCALATED = "escalated"
    """The item was sent to a person."""
    DENIED = "denied"
    """Nobody was asked, because of the budget or an excluded source."""


class Effort(StrEnum):
    """How much model effort an item gets: low, medium or high."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Change(StrEnum):
    """What one round of work did to an item."""

    SUBSTANTIVE = "substantive"
    """The round changed something that matters."""
    COSMETIC = "cosmetic"
    """The round changed nothing that matters."""
    TRANSIENT_FAILURE = "transient_failure"
    """The round failed for a passing reason, so it says nothing about convergence."""


@dataclass(frozen=True)
class Route:
    """The model and the effort chosen for an item."""

    model: str | None
    """The model's name, or None to leave the choice to the caller."""
    effort: Effort
    """How much effort to spend."""


@dataclass(frozen=True)
class Question:
    """What a person would be asked."""

    text: str
    """The question."""
    options: tuple[str, ...]
    """Two to four distinct answers."""
    recommended: str | None
    """One of the options."""


@dataclass(frozen=True)
class Item:
    """One piece of work for the controller to judge."""

    id: str
    """Identifies the item within its scope, so that judging it twice spends one ask."""
    scope: str = ""
    """The budget scope that it spends from, as a path such as `support/user:42`."""
    source: str = ""
    """Where it came from. A store can exclude a source."""
    stakes: float = 0.0
    """How much harm a mistake would do, from 0 to 1."""
    model_confidence: float = 0.0
    """How sure the model is, from 0 to 1."""
    changes: tuple[Change, ...] = ()
    """What each round of work has done to it, oldest first."""
    question: Question | None = None
    """What to ask, if it goes to a person."""
    needs_person: bool = False
    """A policy demands a person, so the item is never discarded, converged or left to a model."""
    payload: Any = None
    """Your own data, for the functions in your `Seams` to read."""

    def __post_init__(self) -> None:
        for name in ("stakes", "model_confidence"):
            object.__setattr__(self, name, parse(UnitFloat, getattr(self, name), name))


@dataclass(frozen=True)
class Stream:
    """A group of items or other streams, which is first judged as a whole."""

    summary: Item
    """The item that stands for the whole stream."""
    items: Iterable["Item | Stream"]
    """Its contents. They are judged only if the summary is left to the model."""

    def as_item(self) -> Item:
        """Return the summary."""
        return self.summary


@dataclass(frozen=True)
class Decision:
    """The controller's result for one item."""

    item: Item
    """The item that was judged."""
    disposition: Disposition
    """What to do with it."""
    route: Route | None = None
    """Its model and effort, unless it was discarded."""
    ask_confidence: float | None = None
    """How much it deserved a person's attention, if that was scored."""
    answer: str | None = None
    """What a person had already said, for `RESOLVED_OOB`."""
    children: tuple["Decision", ...] = ()
    """The decisions on a stream's items, if its summary was left to the model."""
