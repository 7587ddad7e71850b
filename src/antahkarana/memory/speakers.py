"""Who said a message, by the speaker names that chat formats use."""

from antahkarana.contracts.request import Request

ASSISTANTS = frozenset({"assistant", "agent", "ai", "bot", "model"})
USERS = frozenset({"user", "human"})
ROLES = ASSISTANTS | USERS | {"system", "developer", "tool", "function"}
"""These are not people's names."""


def is_assistant(speaker: str | None) -> bool:
    return (speaker or "").lower() in ASSISTANTS


def is_by_assistant(request: Request) -> bool:
    return is_assistant(request.speaker) or request.speaker == request.agent


def is_person(speaker: str | None) -> bool:
    """Whether it is a user, named or not."""
    return (speaker or "").lower() not in ROLES - USERS


def person_of(speaker: str | None) -> str:
    """The name under which a speaker's facts are kept. It is empty for an unnamed user."""
    name = (speaker or "").casefold()
    return "" if name in ROLES else name
