"""The values that statements give, and which of them can stand in each other's place."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from antahkarana.reading.english.lexicon import lexicon
from antahkarana.reading.english.vocabulary import (
    AUXILIARIES,
    DETERMINERS,
    MONTHS,
    WEEKDAYS,
    word_set,
)
from antahkarana.reading.words import is_figure

_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        "two three four five six seven eight nine ten eleven twelve".split(),  # noqa: SIM905
        start=2,
    )
}
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)$|(?<=\d),(?=\d{3})")
_POINTERS = word_set("it that this these those them you him one here there something anything")


class Sort(Enum):
    FIGURE = auto()
    """A number, a code or an address with digits or an @ in it."""
    WEEKDAY = auto()
    DATE = auto()
    NAME = auto()
    WORDS = auto()


@dataclass(frozen=True)
class Value:
    words: tuple[str, ...]
    """Lemmas, without articles."""
    sort: Sort

    @property
    def figures(self) -> frozenset[str]:
        return frozenset(filter(is_figure, self.words))

    @property
    def points_elsewhere(self) -> bool:
        """Whether it holds a word such as "that", which means something else each time."""
        return not _POINTERS.isdisjoint(self.words)

    def restates(self, other: "Value") -> bool:
        """Whether one only says more than the other: "Leeds", and "north Leeds"."""
        own = set(self.words)
        others = set(other.words)
        same_figures = bool(self.figures) and self.figures == other.figures
        return own <= others or others <= own or (same_figures and self.sort is Sort.FIGURE)

    def measures_like(self, other: "Value") -> bool:
        """Whether both are of one sort, and count the same thing if they count something."""
        if self.sort is not other.sort:
            return False
        own = self._units()
        others = other._units()
        return (
            self.sort is not Sort.FIGURE
            or own <= others
            or others <= own
            or bool(own & others and self.words[-1] == other.words[-1])
        )

    def _units(self) -> set[str]:
        return {word for word in self.words if not is_figure(word) and lexicon().knows(word)}


def normalise(word: str) -> str:
    if word.removesuffix("s") in WEEKDAYS:
        return word.removesuffix("s")
    return _NUMBERS.get(word) or lexicon().lemma(word if word.isalpha() else _ORDINAL.sub("", word))


def read_value(words: Sequence[str], capitalised: Collection[str] = ()) -> Value:
    content = [word for word in words if word not in DETERMINERS and word != "'s"]
    lemmas = tuple(map(normalise, content))
    if any(lemma in MONTHS for lemma in lemmas):
        return Value(lemmas, Sort.DATE)
    if not WEEKDAYS.isdisjoint(lemmas):
        return Value(lemmas, Sort.WEEKDAY)
    if len(lemmas) <= 5 and any(map(is_figure, lemmas)):
        return Value(lemmas, Sort.FIGURE)
    named = bool(content) and len(content) <= 4 and _is_name(content[0], capitalised)
    return Value(lemmas, Sort.NAME if named else Sort.WORDS)


def _is_name(word: str, capitalised: Collection[str]) -> bool:
    if word in _POINTERS or word in AUXILIARIES or len(word) < 2:
        return False
    return word in capitalised or (word.isalpha() and not lexicon().knows(word))
