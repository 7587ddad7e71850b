"""What an adapter is set up with, and the session that this gives for one step of a run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.values import Name
from antahkarana.guard.outcomes import ErrorRules
from antahkarana.integrations.core import AgentSession
from antahkarana.integrations.running import enclosing_call
from antahkarana.utils.parsing import parse

Context = TypeVar("Context")
Setting = str | Callable[[Context], str]
"""A name, or a function of the framework's run context."""


def resolve(setting: Setting[Context], context: Context) -> str:
    return setting(context) if callable(setting) else setting


@dataclass(frozen=True)
class Settings(Generic[Context]):
    mind: Antahkarana
    realm: Setting[Context]
    agent: Setting[Context]
    inline: bool
    errors: ErrorRules

    def __post_init__(self) -> None:
        if not callable(self.realm):
            _parse_realm(self.realm)

    def session(self, context: Context, name: str | None) -> AgentSession:
        """The session for a step. An agent inside a tool shares that of the tool's caller."""
        realm = _parse_realm(resolve(self.realm, context))
        if (outer := enclosing_call.get()) and outer.session.realm == realm:
            name = outer.session.session or name
        agent = resolve(self.agent, context)
        return AgentSession(self.mind, realm, agent, name, self.inline, self.errors)


def _parse_realm(realm: object) -> str:
    if realm is None or (isinstance(realm, str) and not realm.strip()):
        raise InvalidInput(
            f"realm is {realm!r}. It says whose memory this is, so give each user their own, "
            "as in `user:42`."
        )
    return parse(Name, realm, "realm")
