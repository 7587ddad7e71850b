"""Who said a message, by the speaker names that chat formats use."""

from antahkarana.contracts.request import Request

ASSISTANTS = frozenset({"assistant", "agent", "ai", "bot", "model"})
ROLES = ASSISTANTS | {"user", "human", "system", "tool"}
"""These are not people's names."""


def is_assistant(speaker: str | None) -> bool:
    return (speaker or "").lower() in ASSISTANTS


def is_by_assistant(request: Request) -> bool:
    return is_assistant(request.speaker) or request.speaker == request.agent
