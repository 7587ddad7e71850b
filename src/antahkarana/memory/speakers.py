"""Who said a message. A speaker has a name and a role, and a message may give either or both.

`speaker` is a person's name, or else the role. `metadata["role"]` gives the role beside a name.
"""

from typing import TypeVar

from antahkarana.contracts.memory import Note
from antahkarana.contracts.request import Request

Said = TypeVar("Said", Request, Note)

ASSISTANTS = frozenset({"assistant", "agent", "ai", "bot", "model"})
USERS = frozenset({"user", "human"})
ROLES = ASSISTANTS | USERS | {"system", "developer", "tool", "function"}
"""These are not people's names."""


def is_assistant(speaker: str | None) -> bool:
    return (speaker or "").lower() in ASSISTANTS


def is_by_assistant(request: Request) -> bool:
    return is_assistant(request.speaker) or request.speaker == request.agent


def speaker_by_role(speaker: str | None, role: object) -> str | None:
    """Return `assistant` if the role says so, whatever the name, and else the speaker.

    With no speaker, a role such as `model` may be the app's own data, so only `assistant` counts.
    An `agent` with a name may be a person at a support desk.
    """
    is_assistants = role == "assistant" or (speaker and str(role).lower() in ASSISTANTS - {"agent"})
    return "assistant" if is_assistants and not is_assistant(speaker) else speaker


def with_role(said: Said) -> Said:
    """Move an assistant's name to the metadata, since every rule knows its words by `speaker`."""
    speaker = speaker_by_role(said.speaker, said.metadata.get("role"))
    if speaker == said.speaker:
        return said
    name = {"name": said.speaker} if said.speaker else {}
    return said.model_copy(update={"speaker": speaker, "metadata": name | said.metadata})


def user_named(name: str | None, agent: str) -> str:
    """The speaker for a user. A name such as Ai, or the agent's, must not pass for a role."""
    if not name:
        return "user"
    return f"{name} (user)" if name.lower() in ROLES or name == agent else name


def is_person(speaker: str | None) -> bool:
    """Whether it is a user, named or not."""
    return (speaker or "").lower() not in ROLES - USERS


def person_of(speaker: str | None) -> str:
    """The name under which a speaker's facts are kept. It is empty for an unnamed user."""
    name = (speaker or "").casefold()
    return "" if name in ROLES else name
