"""The message that a block is chosen for, and what kind of reply it seems to need."""

from dataclasses import dataclass
from datetime import date

from antahkarana.contracts.memory import Query
from antahkarana.memory.person.needs import GENERAL, LOOKUP, Situations
from antahkarana.reading.base import Reading

MAYBE_A_LOOKUP = 0.08
LIKELY_A_LOOKUP = 0.3
SURELY_A_LOOKUP = 0.7
"""From these chances up, the block is filled, the conversation comes before the facts, and almost
any match bears on the message."""


@dataclass(frozen=True)
class Message:
    query: Query
    reading: Reading
    situations: Situations
    today: date
    has_action: bool = False
    asks_about_a_speaker: bool = False
    reserved: int = 0
    """The characters that the conversation must leave to the documents."""

    @property
    def lookup_chance(self) -> float:
        """That it asks for something that was said before."""
        return 1.0 if self.asks_about_a_speaker else self.situations.get(LOOKUP, 0)

    @property
    def needs_facts(self) -> bool:
        """A plain look-up names what it needs, and so the search finds it."""
        return self.lookup_chance < SURELY_A_LOOKUP

    @property
    def may_look_up(self) -> bool:
        """Whether the reply may depend on anything that was said before. In doubt, it does."""
        chance = self.lookup_chance + self.situations.get(GENERAL, 0)
        return self.has_action or not self.situations or chance >= MAYBE_A_LOOKUP
