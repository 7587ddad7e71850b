"""A chat whose every turn goes through the loop."""

import uuid
from collections.abc import Iterator
from typing import Any

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.result import CognitiveResult
from antahkarana.llm.providers import Message, Provider
from antahkarana.memory.embedding.classifier import classify
from antahkarana.reading.examples import Examples
from antahkarana.reading.masking.secrets import mask_secrets
from antahkarana.reading.words import opening

HISTORY = 20
MAX_TOKENS = 1_024
TIMEOUT = 60


class Conversation:
    """With no `mind`, it is the plain chat. With no provider, it answers from memory."""

    def __init__(self, mind: Antahkarana | None, provider: Provider | None, **options: Any) -> None:
        self._mind = mind
        self._provider = provider
        self._options: dict[str, Any] = options | {
            "session": f"chat-{uuid.uuid4().hex[:8]}",
            "speaker": "user",
        }
        self._history: list[Message] = []

    def consider(self, text: str) -> CognitiveResult | None:
        if self._mind is None:
            return None
        encoder = self._mind._runtime.encoder
        [embedding] = encoder.embed_or_none([opening(text)])
        urgent = (
            classify(encoder, Examples.URGENCY, text, embedding)["urgent"] if embedding else 0.2
        )
        return self._mind.process_cognitive(
            text, priority=round(0.4 + 0.6 * urgent, 2), **self._options
        )

    def reply(self, text: str, result: CognitiveResult | None) -> Iterator[str]:
        if result and result.block_reason:
            yield result.block_reason
        elif self._provider is None:
            asked = result and result.strategy != "act"
            yield (result and result.answer) or ("I don't remember that." if asked else "Noted.")
        else:
            system = mask_secrets(result.context) if result else ""
            turn = {"role": "user", "content": mask_secrets(text) if result else text}
            said = []
            model = self._provider.models[-1]
            for piece in self._provider.stream(
                model, system, [*self._history, turn], MAX_TOKENS, TIMEOUT
            ):
                said.append(piece)
                yield piece
            self._history = [
                *self._history,
                turn,
                {"role": "assistant", "content": "".join(said) or "…"},
            ][-HISTORY:]

    def summary(self, result: CognitiveResult) -> dict[str, Any]:
        """What the loop made of a turn, for the operator."""
        receipt = self._mind.receipt(result.trace_id) if self._mind else {}

        def part(section: str, name: str) -> Any:
            return (receipt.get(section) or {}).get(name)

        return {
            "priority": part("admission_record", "priority"),
            "focus": part("focus_record", "outcome"),
            "salience": part("working_memory_pack", "salience"),
            "decision": result.strategy,
            "plan": " ".join(result.plan),
            "next": part("decision_record", "alternatives"),
            "identity": part("identity_frame", "acting_as"),
            "guardrail": result.status,
            "memory": f"{len(result.memories)} used, {part('memory_promotion_record', 'status')}",
            "uncertainty": part("reflection_report", "uncertainty"),
        }
