"""What an app sends: a message, and perhaps the action that its model proposes."""

import hashlib
import json
from typing import Any

from antahkarana.contracts.normal_form import normal_value
from antahkarana.contracts.values import (
    Frozen,
    Json,
    LocalMoment,
    Metadata,
    Name,
    Names,
    OtherRealms,
    Seconds,
    Text,
    UnitFloat,
)

DEFAULT = "default"
CALL = "function_call"
"""The kind of source whose text was made from an action's arguments."""
AGENT_NOTE = "agent_note"
"""The kind of source for what an agent stores by itself, through MCP."""
DAY = 86_400.0


class Source(Frozen, frozen=True):
    """Where a text came from. The policy gives each provenance its trust."""

    kind: Name = "chat"
    """The type of input, such as `chat`. Rules can read it."""
    provenance: Name = DEFAULT
    """The name under which the policy's `sources` gives its trust."""
    evidence_ids: Names = ()
    """What supports an action: ids of memories, or of your own records as `SOURCE:ID`."""


class Action(Frozen, frozen=True):
    """A side effect that the app would carry out, and what the app knows about it."""

    name: Name
    """An action that the policy declares."""
    arguments: Json = {}
    """Its arguments, which rules read as `args`."""
    facts: Json = {}
    """What the app has looked up itself, which rules read as `facts`."""
    facts_error: Name | None = None
    """Why the facts could not be loaded. It denies the action."""
    resume_error: Name | None = None
    """Why `guard` couldn't rebuild this call later. If the action would be held, it is denied."""
    argument_types: Json | None = None
    """What `guard` needs to rebuild the arguments as Python values. Rules don't see it."""
    pauses: bool = False
    """Its agent pauses while it is held, and may be resumed long after a yes. So once approved, it
    can be claimed for the run's `ttl`, unless the policy gives the action a `valid_for`."""

    @property
    def fingerprint(self) -> bytes:
        """Equal only for the same action with the same arguments. A yes covers exactly this."""
        return digest([self.name, self.arguments])

    @property
    def likeness(self) -> bytes:
        """Equal however the arguments are spelt. The duplicate check and a no go by this."""
        return digest([self.name, normal_value(self.arguments)])


class Request(Frozen, frozen=True):
    """A message to process, and optionally an action to check."""

    text: Text
    """The message."""
    realm: Name = DEFAULT
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    agent: Name = DEFAULT
    """The agent of the policy that handles it."""
    session: Name | None = None
    """The conversation. A session's runs are processed in order."""
    speaker: Name | None = None
    """Who wrote the message."""
    source: Source = Source()
    """Where the message came from."""
    action: Action | None = None
    """The action that the model proposes."""
    on_behalf_of: Name | None = None
    """Who delegated the action. They must be one of the agent's `delegators`."""
    confidence: UnitFloat | None = None
    """The model's own confidence, which is checked against the evidence."""
    priority: UnitFloat = 0.5
    """From 0 to 1. A higher priority starts sooner and raises salience."""
    ttl: Seconds = DAY
    """The seconds after which a run that is still waiting expires."""
    idempotency_key: Name | None = None
    """Sending the same request again with this key returns the first run."""
    advise: bool = False
    """Let a language model advise the layers, within bounds."""
    occurred_at: LocalMoment | None = None
    """When the message was said, from which its dates count. Its UTC offset says which day that
    was. The default is now, in UTC."""
    metadata: Metadata = {}
    """Your own JSON data, for the memory that the message becomes."""
    also_realms: OtherRealms = ()
    """Other realms whose memories and documents the run reads too. It writes to none of them."""

    @property
    def realms(self) -> tuple[str, ...]:
        """Every realm that it names."""
        return (self.realm, *self.also_realms)


def digest(value: Any) -> bytes:
    """A hash of a JSON value that ignores the order of keys, and takes 40.0 for 40."""
    canonical = json.dumps(_whole_numbers(value), sort_keys=True)
    return hashlib.blake2b(canonical.encode(), digest_size=16).digest()


def _whole_numbers(value: Any) -> Any:
    match value:
        case dict():
            return {key: _whole_numbers(item) for key, item in value.items()}
        case list() | tuple():
            return [_whole_numbers(item) for item in value]
        case float() if value.is_integer():
            return int(value)
    return value


def realm_key(realm: str) -> bytes:
    """The key of a limit's total for one realm. It differs from any other with the same name."""
    return digest({"realm": realm})


def tenant_key(tenant: str) -> bytes:
    """The same for one tenant."""
    return digest({"tenant": tenant})
