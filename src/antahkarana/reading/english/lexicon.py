"""What the parser knows of English content words. `benchmarks/lexicon.py` writes the data."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

Inflection = Literal["base", "s", "past", "ing"]
_ENDINGS: tuple[tuple[str, str, Inflection], ...] = (
    ("ies", "y", "s"),
    ("s", "", "s"),
    ("es", "", "s"),
    ("ied", "y", "past"),
    ("ed", "e", "past"),
    ("ed", "", "past"),
    ("ing", "e", "ing"),
    ("ing", "", "ing"),
)
_SUFFIXES = tuple(ending for ending, _, _ in _ENDINGS)


class Verb(NamedTuple):
    lemma: str
    inflection: Inflection


@dataclass(frozen=True)
class Lexicon:
    verbs: frozenset[str]
    nouns: frozenset[str]
    modifiers: frozenset[str]
    irregular: dict[str, str]
    """The verb of each irregular past form."""
    one_value: frozenset[str]
    """Verbs with one value at a time, as "live" and "cost" have and "speak" has not."""
    change: frozenset[str]
    """Verbs that give something a new value, such as "postpone"."""
    several: frozenset[str]
    """Nouns of which a person has several, so that "my order" may be another one each time."""

    def verb(self, word: str) -> Verb | None:
        if word in self.irregular:
            return Verb(self.irregular[word], "past")
        if word in self.verbs:
            return Verb(word, "base")
        for ending, replacement, inflection in _ENDINGS if word.endswith(_SUFFIXES) else ():
            if word.endswith(ending):
                lemma = word.removesuffix(ending) + replacement
                if lemma in self.verbs:
                    return Verb(lemma, inflection)
                if lemma[-1:] == lemma[-2:-1] and lemma[:-1] in self.verbs:
                    return Verb(lemma[:-1], inflection)
        return None

    def lemma(self, word: str) -> str:
        """A word without its inflection."""
        if word in self.nouns:
            return word
        if word.removesuffix("s") in self.nouns:
            return word.removesuffix("s")
        if word.endswith("ies") and word[:-3] + "y" in self.nouns:
            return word[:-3] + "y"
        verb = self.verb(word)
        return verb.lemma if verb else word

    def knows(self, word: str) -> bool:
        """Whether it is an ordinary word. In lower-case text, any other is taken for a name."""
        lemma = self.lemma(word)
        return lemma in self.nouns or lemma in self.verbs or word in self.modifiers


@cache
def lexicon() -> Lexicon:
    stored = json.loads(files(__package__).joinpath("lexicon.json").read_bytes())
    irregular = dict(pair.split(":") for pair in stored.pop("irregular").split())
    lists = {name: frozenset(words.split()) for name, words in stored.items()}
    return Lexicon(irregular=irregular, **lists)
