"""Who is calling, and what they may reach."""

from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, HTTPException, Request
from pydantic_core import to_jsonable_python

from antahkarana.client.mind import Antahkarana
from antahkarana.client.services import Services
from antahkarana.contracts.access import Key, Role
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import DEFAULT
from antahkarana.gate import halting
from antahkarana.utils.parsing import parse_id

_CROSS_REALM_ARTIFACTS = ("pressure_report", "policy_check", "approval_record")
_USER_DATA_KEYS = ("action", "request", "metadata", "fresh_facts", "values")


@dataclass(frozen=True)
class Caller:
    """The API key behind a request, and the checks on what it may access."""

    key: Key
    mind: Antahkarana
    services: Services

    def require(self, role: Role, *, all_realms: bool = False) -> Antahkarana:
        """Return the client, or raise 403 if the key lacks the role or is limited to one realm."""
        if not self.key.role.covers(role):
            raise HTTPException(403, f"This needs a key with the role {role}.")
        if all_realms and self.key.realm:
            raise HTTPException(403, "This reaches every realm, so a realm's key can't do it.")
        return self.mind

    def realm_filter(self, requested: str | None) -> str | None:
        """The realm to filter a listing by, or None for all. Another key's realm raises 403."""
        if self.key.realm and requested not in (None, self.key.realm):
            raise HTTPException(403, "This key is for another realm.")
        return self.key.realm or requested

    def realm(self, requested: str | None) -> str:
        """The one realm that a request is about. Only a realm's own key may leave it out."""
        if (chosen := self.realm_filter(requested)) is None:
            raise InvalidInput("realm is required. Name the user, tenant or project this is for.")
        return chosen

    def recent_realms(self) -> list[str]:
        """The realms of the latest runs that it may see, to suggest in a form."""
        return sorted(
            {run["realm"] for run in self.mind.runs(realm=self.key.realm, limit=200)} - {""}
        )

    def realm_or_default(self, requested: str | None) -> str:
        """The realm that an overview is about."""
        return self.realm_filter(requested) or DEFAULT

    def owned_run(self, trace_id: str) -> str:
        """Return the id, after checking that the run is in the key's realm."""
        if self.key.realm:
            self.services.access.check_owner("run", trace_id, self.key.realm)
        return trace_id

    def owned_memory(self, memory_id: str) -> str:
        """Return the id, after checking that the memory is in the key's realm."""
        if self.key.realm:
            self.services.access.check_owner("memory", memory_id, self.key.realm)
        return memory_id

    def writable_memory(self, memory_id: str) -> str:
        """Return the id, after checking that the caller may change or delete the memory."""
        self.refuse_if_shared(
            self.key.realm, memory_id=parse_id(self.owned_memory(memory_id), "memory")
        )
        return memory_id

    def refuse_if_shared(
        self, realm: str | None, *, memory_id: UUID | None = None, key: str | None = None
    ) -> None:
        """Raise 403 for a single-realm key if a matching memory is visible to other realms."""
        if realm and self.key.realm and self.services.access.is_shared(realm, memory_id, key):
            self.require(Role.APP, all_realms=True)

    def redact(self, data: object) -> Any:
        """For a single-realm key, take out the counts and the halts' reasons of other realms."""
        if not self.key.realm:
            return data
        plain = _without_counts(to_jsonable_python(data))
        if isinstance(plain, dict) and plain.get("block_reason"):
            plain["block_reason"] = halting.without_cause(plain["block_reason"])
        return plain


def _without_counts(data: Any) -> Any:
    if isinstance(data, list):
        return [_without_counts(item) for item in data]
    if not isinstance(data, dict):
        return data
    if "target" in data and "payload" in data and data.get("kind") in _CROSS_REALM_ARTIFACTS:
        return data | {"payload": {}}
    return {k: item if k in _USER_DATA_KEYS else _without_counts(item) for k, item in data.items()}


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Who = Annotated[Caller, Depends(_caller)]
