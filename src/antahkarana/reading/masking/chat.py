"""What is taken out of a chat message before it is stored anywhere."""

import re
from collections.abc import Mapping
from typing import Any

from antahkarana.reading.masking.secrets import mask_secrets
from antahkarana.utils.plugins import redact, redact_json

NOTHING = "…"
"""Stands for a message of which nothing is left."""

_CONTEXT_BLOCK = re.compile(r"\[Antahkarana\](?:[^\[]++|\[(?!/?Antahkarana\]))*+\[/Antahkarana\]")
# A cut-off reply never closes the tag, and some chat templates open it in the prompt.
_REASONING = re.compile(
    r"<(think|thinking|reasoning)>.*?</\1>|\A\s*<think>.*|\A(?:(?!<think>).)*?</think>", re.S | re.I
)


def storable_chat(text: str, *, by_assistant: bool) -> str:
    """Return a message with its secrets masked and the app's redactors applied, and without what
    nobody said: a context block that it quotes, and a model's reasoning."""
    said = _CONTEXT_BLOCK.sub("", _REASONING.sub("", text) if by_assistant else text)
    return mask_secrets(redact(text if said == text else said.strip() or NOTHING))


def storable_metadata(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Return a message's metadata with its secrets masked. A title may repeat the message."""
    redacted = redact_json(dict(metadata))
    return {k: mask_secrets(v) if isinstance(v, str) else v for k, v in redacted.items()}
