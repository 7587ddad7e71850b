"""Who is calling, and what they may reach."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, HTTPException, Request
from pydantic_core import to_jsonable_python

from antahkarana.client.mind import Antahkarana
from antahkarana.client.services import Services
from antahkarana.config.access import Owned
from antahkarana.contracts.access import Key, Role
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Memory
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.tenants import first_part
from antahkarana.gate import halting
from antahkarana.gate.voting import Reply
from antahkarana.utils.parsing import parse_id

_CROSS_REALM_ARTIFACTS = ("pressure_report", "policy_check", "approval_record")
_USER_DATA_KEYS = ("action", "request", "metadata", "fresh_facts", "values")


@dataclass(frozen=True)
class Caller:
    """The API key behind a request, and the checks on what it may access."""

    key: Key
    mind: Antahkarana
    services: Services

    def reaches(self, realm: str | None) -> bool:
        """Whether the key may see and change a realm. Every other check asks this one."""
        own = self.key.realm
        if own is None or realm is None:
            return own is None
        return realm == own or (own == self.key.tenant and first_part(realm) == own)

    def require(self, role: Role, *, all_realms: bool = False) -> Antahkarana:
        """Return the client, or raise 403 if the key lacks the role or is bound to a realm."""
        if not self.key.role.covers(role):
            raise HTTPException(403, f"This needs a key with the role {role}.")
        if all_realms and not self.reaches(None):
            raise HTTPException(403, "This reaches every realm, so a realm's key can't do it.")
        return self.mind

    def realm_filter(self, requested: str | None) -> str | None:
        """The realm to filter a listing by, or None for all. One out of reach raises 403."""
        if requested is None:
            return self.key.realm
        if not self.reaches(requested):
            raise HTTPException(403, "This key is for another realm.")
        return requested

    def realm(self, requested: str | None) -> str:
        """The one realm that a request is about. Only a bound key may leave it out."""
        if (chosen := self.realm_filter(requested)) is None:
            raise InvalidInput("realm is required. Name the user, tenant or project this is for.")
        return chosen

    def realm_to_change(self, requested: str | None) -> str:
        """The same for a write. A tenant's key must name it, as all its customers read its own."""
        if requested is None and self.key.realm and not self.key.has_one_realm:
            raise InvalidInput(
                f"realm is required. Name a customer's, as in {self.key.realm}/7, or "
                f"{self.key.realm} for what all of them may read."
            )
        return self.realm(requested)

    def realm_or_default(self, requested: str | None) -> str:
        """The realm that an overview is about."""
        return self.realm_filter(requested) or DEFAULT

    def recent_realms(self) -> list[str]:
        """The realms of the latest runs that it may see, to suggest in a form."""
        return sorted(
            {run["realm"] for run in self.mind.runs(realm=self.key.realm, limit=200)} - {""}
        )

    def owned(self, what: Owned, wanted: str) -> str:
        """Return the id, after checking that the thing is within reach."""
        if not self.reaches(None):
            self.services.access.check_owner(what, wanted, self.reaches)
        return wanted

    def owned_run(self, trace_id: str) -> str:
        return self.owned("run", trace_id)

    def visible_memories(self, ids: Iterable[str]) -> dict[str, Memory]:
        """Those of these that are within reach, or that the key's realm can recall."""
        return self.services.browsing.visible_memories(ids, self.key.realm, self.reaches)

    def writable_memory(self, memory_id: str) -> str:
        """Return the id, after checking that the caller may change or delete the memory."""
        if not self.reaches(None):
            realm = self.services.access.check_owner("memory", memory_id, self.reaches)
            self.refuse_if_shared(realm, memory_id=parse_id(memory_id, "memory"))
        return memory_id

    def refuse_if_shared(
        self, realm: str, *, memory_id: UUID | None = None, key: str | None = None
    ) -> None:
        """Raise 403 for a bound key if a matching memory is visible to other realms."""
        if not self.reaches(None) and self.services.access.is_shared(realm, memory_id, key):
            self.require(Role.APP, all_realms=True)

    def signed(self, reply: Reply) -> Reply:
        """Return an answer as the key may give it: in its own name, or a delegate's in another."""
        self.require(Role.APPROVER)
        if reply.standing and reply.standing.scope == "tenant" and self.key.has_one_realm:
            raise HTTPException(403, "A key for one realm can't answer for all of its tenant's.")
        if reply.by == self.key.name:
            return reply
        if not self.reaches(None):
            groups = self.services.browsing.rulebook().policy.approvers
            if any(reply.by in members for members in groups.values()):
                raise HTTPException(403, "A bound key can't answer for the policy's own approvers.")
        return replace(reply, via=self.key.name)

    def answerer(self, by: str | None) -> str:
        """Who answers: the key, or the person whom a delegate names."""
        if by is not None and self.key.role is not Role.DELEGATE:
            raise InvalidInput(
                "by: can't be given, as the key says who answers; use that person's own key, or "
                "one with the role delegate"
            )
        return self.key.name if by is None else by

    def redact(self, data: object) -> Any:
        """For a bound key, take out the counts and the halts' reasons of other realms."""
        if self.reaches(None):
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
