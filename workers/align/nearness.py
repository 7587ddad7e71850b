"""How near an action is to a goal.

The cosine of the two is not enough: an advertisement for a coin is as like a shop's goal as a note
about a lost parcel is. So both are also compared with a list of broad topics. An action scores low
when it is nearer to some other topic than to the goal's own.

The constants are set on the default embedder's scale, on `benchmarks/data/drift.yaml`.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from antahkarana.contracts.errors import EmbedderDown
from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.embedding.vectors import Embedding, Floats
from antahkarana.reading.examples import Examples
from antahkarana.workers.align.action_text import ActionText

_EXAMPLES = Examples.ACTIONS.by_label()
MIN_GENERIC_COSINE = 0.47
GENERIC_CONTENT_WEIGHT = 0.85
SPECIFIC_CONTENT_WEIGHT = 0.35
"""The content's weight for a specific action. A refund is one whether for a cake or a dog."""
TOPIC_TEMPERATURE = 0.1
NEUTRAL = 0.22
"""The score of an action with no evidence either way. It is just above the default `on_goal`."""


@dataclass(frozen=True)
class EmbeddedAction:
    operation: Embedding
    content: Embedding | None
    is_generic: bool
    topics: Floats

    @classmethod
    def of(cls, text: ActionText, encoder: Encoder) -> Self | None:
        """Embed an action, or return None while the embedder is down. Call it in no transaction."""
        try:
            topics = np.stack([topic.vector for topic in encoder.embed(_EXAMPLES["topics"])])
            generic = np.stack([each.vector for each in encoder.embed(_EXAMPLES["generic"])])
            [operation] = encoder.embed([text.operation])
            content = encoder.embed([text.content])[0] if text.content else None
        except EmbedderDown:
            return None
        is_generic = bool(
            operation.scale.cosines(generic @ operation.vector).max() >= MIN_GENERIC_COSINE
        )
        return cls(operation, content, is_generic, topics)

    def nearness(self, stored_goal: bytes | None) -> float | None:
        """The score against a goal's stored embedding, if the same model made that."""
        goal = Embedding.from_bytes(stored_goal)
        if goal is None or goal.model != self.operation.model:
            return None
        margin = self._margin(self.operation, goal)
        if self.content:
            weight = GENERIC_CONTENT_WEIGHT if self.is_generic else SPECIFIC_CONTENT_WEIGHT
            margin = weight * self._margin(self.content, goal) + (1 - weight) * margin
        elif self.is_generic:
            margin = max(margin, 0.0)
        return round(NEUTRAL + margin, 3)

    def _margin(self, text: Embedding, goal: Embedding) -> float:
        """The cosine with the goal, less the lead of the text's nearest topic over the goal's."""
        scale = text.scale
        # The goal's topic is a mix of the topics, with weights that give it unit length.
        mix = np.exp(scale.cosines(self.topics @ goal.vector) / TOPIC_TEMPERATURE)
        mix /= np.sqrt(mix @ scale.cosines(self.topics @ self.topics.T) @ mix)
        to_topics = scale.cosines(self.topics @ text.vector)
        lead = float(to_topics.max() - mix @ to_topics)
        return scale.cosine(float(text.vector @ goal.vector)) - lead
