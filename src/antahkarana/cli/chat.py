"""A chat whose every turn goes through the loop."""

import sys
import uuid
from collections.abc import Iterator, Mapping
from io import TextIOWrapper
from typing import Any

from antahkarana.cli.output import plain, say
from antahkarana.client.base import services_of
from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.contracts.result import CognitiveResult
from antahkarana.llm.providers import Message, Provider
from antahkarana.memory.embedding.classifier import classify
from antahkarana.reading.examples import Examples
from antahkarana.reading.masking.secrets import mask_secrets
from antahkarana.reading.words import opening

HISTORY = 20
MAX_TOKENS = 1_024
TIMEOUT = 60


class Chat:
    """One chat. With no `mind` it is plain, and with no provider it answers from memory."""

    def __init__(self, mind: Antahkarana | None, provider: Provider | None, **options: Any) -> None:
        self._mind = mind
        self._provider = provider
        session = f"chat-{uuid.uuid4().hex[:8]}"
        self._options: dict[str, Any] = options | {"session": session, "speaker": "user"}
        self._history: list[Message] = []

    def run(self) -> None:
        """Answer each message until the input ends. In a terminal, an error ends only its turn."""
        for text in _read_messages():
            try:
                result = self._consider(self._mind, text) if self._mind else None
                for chunk in self._reply(text, result):
                    print(plain(chunk), end="", flush=True)
                print()
            except AntahkaranaError as error:
                if not sys.stdin.isatty():
                    raise
                say(error, "red")
                continue
            if self._mind and result:
                summary = _summary(result, self._mind.receipt(result.trace_id))
                say(" · ".join(f"{name} {plain(value)}" for name, value in summary.items()), "dim")

    def _consider(self, mind: Antahkarana, text: str) -> CognitiveResult:
        encoder = services_of(mind).runtime.encoder
        [embedding] = encoder.embed_or_none([opening(text)])
        urgent = (
            classify(encoder, Examples.URGENCY, text, embedding)["urgent"] if embedding else 0.2
        )
        return mind.process_cognitive(text, priority=round(0.4 + 0.6 * urgent, 2), **self._options)

    def _reply(self, text: str, result: CognitiveResult | None) -> Iterator[str]:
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
            messages = [*self._history, turn]
            for piece in self._provider.stream(model, system, messages, MAX_TOKENS, TIMEOUT):
                said.append(piece)
                yield piece
            messages = [*messages, {"role": "assistant", "content": "".join(said) or "…"}]
            self._history = messages[-HISTORY:]


def _summary(result: CognitiveResult, receipt: Mapping[str, Any]) -> dict[str, Any]:
    """What the loop made of a turn, for the operator."""

    def part(section: str, name: str) -> Any:
        return (receipt[section] or {}).get(name)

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


def _read_messages() -> Iterator[str]:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    while True:
        try:
            text = input("you> " if sys.stdin.isatty() else "").strip()
        except (EOFError, KeyboardInterrupt):
            return
        if text in ("/quit", "/exit"):
            return
        if text:
            yield text
