"""What an adapter is set up with, and the session that this gives for one step of a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.values import Name, OtherRealms
from antahkarana.guard.outcomes import ErrorRules
from antahkarana.integrations.core import AgentSession
from antahkarana.integrations.running import enclosing_call
from antahkarana.utils.parsing import parse

Context = TypeVar("Context")
Setting = str | Callable[[Context], str]
"""A name, or a function of the framework's run context."""
Realms = Sequence[str] | Callable[[Context], Sequence[str]]
"""Names, or a function of the framework's run context."""


def resolve(setting: Setting[Context], context: Context) -> str:
    return setting(context) if callable(setting) else setting


@dataclass(frozen=True)
class Settings(Generic[Context]):
    mind: Antahkarana
    realm: Setting[Context]
    agent: Setting[Context]
    inline: bool
    errors: ErrorRules
    also_realms: Realms[Context] = ()

    def __post_init__(self) -> None:
        if not callable(self.realm):
            _parse_realm(self.realm)
        if not callable(self.also_realms):
            parse(OtherRealms, self.also_realms, "also_realms")

    def session(self, context: Context, name: str | None) -> AgentSession:
        """The session for a step. An agent inside a tool shares that of the tool's caller."""
        realm = _parse_realm(resolve(self.realm, context))
        if (outer := enclosing_call.get()) and outer.session.realm == realm:
            name = outer.session.session or name
        agent = resolve(self.agent, context)
        others = self.also_realms(context) if callable(self.also_realms) else self.also_realms
        also_realms = parse(OtherRealms, others, "also_realms")
        return AgentSession(
            self.mind, realm, agent, name, self.inline, self.errors, also_realms=also_realms
        )


def _parse_realm(realm: object) -> str:
    if realm is None or (isinstance(realm, str) and not realm.strip()):
        raise InvalidInput(
            f"realm is {realm!r}. It says whose memory this is, so give each user their own, "
            "as in `user:42`."
        )
    return parse(Name, realm, "realm")
