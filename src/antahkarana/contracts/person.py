"""What is known of the people in a realm."""

from datetime import date, datetime
from enum import StrEnum

from antahkarana.contracts.values import Frozen


class Subject(StrEnum):
    """What a fact about a person is about. A profile has its facts in this order."""

    DIET = "diet"
    """Food allergies, and what somebody doesn't eat or drink."""
    HEALTH = "health"
    """Conditions, medicines and other allergies."""
    LIMITS = "limits"
    """Disabilities, fears, and what else somebody can't do."""
    IDENTITY = "identity"
    """Name, age, languages and faith."""
    FAMILY = "family"
    """Partner, children, relatives and close friends."""
    PETS = "pets"
    """The animals that they keep."""
    HOME = "home"
    """Where they live, and what they own."""
    WORK = "work"
    """Job, study and skills."""
    MONEY = "money"
    """Budget, debts and savings."""
    FOOD = "food"
    """Tastes in food and drink."""
    TASTES = "tastes"
    """Other likes, dislikes, habits and principles."""
    GOALS = "goals"
    """Long-running aims."""
    HISTORY = "history"
    """What they have been through."""
    PLANS = "plans"
    """Plans and passing states, until their days are over."""


class ProfileEntry(Frozen, frozen=True):
    """One line of a profile."""

    text: str
    """A quote: the sentence, with the one before it if it needs that to be understood."""
    sentence: str
    """The sentence alone, as it stands in its memory."""
    memory_id: str
    """The memory that it is quoted from."""
    speaker: str | None
    """Who said it."""
    said_at: datetime
    """When it was last said."""
    source: str
    """The provenance of that memory."""
    subject: Subject | None = None
    """What a fact is about. An instruction has none."""
    times_said: int = 1
    """How many equal sentences it stands for."""
    until: date | None = None
    """The last day of a plan or a passing state, after which it leaves the profile."""
    changed_by: str | None = None
    """The id of a later memory that may change it, whose entry is above it. It is a guess."""


class Profile(Frozen, frozen=True):
    """What people have told of themselves, in their own words."""

    instructions: tuple[ProfileEntry, ...]
    """Their standing instructions, newest last."""
    facts: tuple[ProfileEntry, ...]
    """The facts that last, by subject. It has those too for which `text` has no room."""
    text: str
    """The profile for a prompt. It is empty if nothing is known."""
