"""The labelled sentences from which the small classifiers learn."""

from enum import Enum
from importlib.resources import files

import yaml

from antahkarana.utils.documents import YAML_LOADER


class Examples(Enum):
    """Each has a file in `english/examples`, and the weight of a sentence's first words."""

    SPEECH = ("speech", 0.8)
    QUESTIONS = ("questions", 0.2)
    REMEMBERING = ("remembering", 0.05)
    LASTING = ("lasting", 0.05)
    PATTERNS = ("patterns", 0.08)
    URGENCY = ("urgency", 0.0)
    ACTIONS = ("actions", 0.0)

    def __init__(self, stem: str, form_weight: float) -> None:
        self.form_weight = form_weight
        self._file = files(__package__).joinpath(f"english/examples/{stem}.yaml")

    def by_label(self) -> dict[str, list[str]]:
        examples: dict[str, list[str]] = yaml.load(self._file.read_bytes(), YAML_LOADER)
        return examples
