"""The labelled sentences from which the small classifiers learn, and the form that they see."""

from collections.abc import Container
from enum import Enum
from importlib.resources import files
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import yaml

from antahkarana.reading.english.person import has_mark_of_change
from antahkarana.reading.words import words
from antahkarana.utils.documents import YAML_LOADER


class Settings(NamedTuple):
    """How much each likeness between two sentences counts. All were chosen by cross-validation."""

    file: str
    opening: float = 0.0
    """The same first word, and the same first two."""
    wording: float = 0.0
    """The share of their words and pairs of words that they have in common."""
    change: float = 0.0
    """Both have a mark of change, such as "no longer"."""
    curve: float = 0.0
    """The share of the squared cosine, which favours the nearest examples, beside the plain one."""
    sharpness: float = 5.0
    """It turns the fitted scores into probabilities."""
    negative: tuple[str, ...] = ()
    """Labels that say that none of the others applies. That is judged first, since a sentence
    unlike any example would otherwise fall to the side that has more labels."""


class Examples(Enum):
    """Each has a file in `english/examples`."""

    SPEECH = Settings("speech", opening=0.8)
    QUESTIONS = Settings("questions", opening=0.2)
    REMEMBERING = Settings("remembering", opening=0.05)
    PATTERNS = Settings("patterns", opening=0.08)
    URGENCY = Settings("urgency")
    ACTIONS = Settings("actions")
    PERSON = Settings("person", wording=0.7, curve=0.8, sharpness=12, negative=("passing", "other"))
    CHANGES = Settings("changes", wording=0.5, change=1, curve=0.6, sharpness=3)
    DIRECTIVES = Settings("directives", wording=1, curve=0.7, sharpness=8)
    REQUESTS = Settings("requests", wording=0.25, curve=0.7, sharpness=14)

    def by_label(self) -> dict[str, list[str]]:
        file = files(__package__).joinpath(f"english/examples/{self.value.file}.yaml")
        examples: dict[str, list[str]] = yaml.load(file.read_bytes(), YAML_LOADER)
        return examples

    def form_of(self, text: str, usual_first_words: Container[str]) -> dict[str, float]:
        """Return the features of a sentence's form, of which its vector says little."""
        settings = self.value
        said = words(text)
        form: dict[str, float] = {}
        if settings.opening:  # all rare first words count as one: that it is rare is itself a sign
            first = said[0] if said and said[0] in usual_first_words else ""
            form |= dict.fromkeys((f"^{first}", f"^^{said[:2]}"), sqrt(settings.opening))
        if settings.wording and said:
            parts = dict.fromkeys([*said, *map(" ".join, pairwise(["^", *said]))])
            form |= dict.fromkeys(parts, sqrt(settings.wording / len(parts)))
        if settings.change and has_mark_of_change(text):
            form["!change"] = sqrt(settings.change)
        return form
