"""Tenants, their settings, and what a change to those would have done."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator

from antahkarana.contracts.values import Frozen, Json, Name, Names


def _without_slash(name: str) -> str:
    if "/" in name:
        raise ValueError("can't have a slash, since that comes before the names of its realms")
    return name


TenantName = Annotated[Name, AfterValidator(_without_slash)]


def first_part(realm: str) -> str:
    """The name of the tenant that owns a realm, if a tenant has been declared under that name."""
    return realm.partition("/")[0]


class TenantChanges(Frozen, frozen=True):
    """What to change in a tenant's settings. What is left out stays as it is."""

    params: Json = {}
    """Values for the policy's parameters. None puts one back to its default."""
    approvers: dict[Name, Names | None] = {}
    """All the members of each of these groups. None empties one."""


class Tenant(Frozen, frozen=True):
    """A company that owns the realm of its name, and those that begin with that and a slash."""

    name: str
    """Its name, such as `acme`."""
    params: dict[str, Any]
    """The values that it has set. The other parameters have their defaults."""
    approvers: dict[str, list[str]]
    """The members that it has named for each group."""
    changed_by: str
    """Who last changed its settings."""
    changed_at: datetime
    """When they did."""


class VerdictChange(Frozen, frozen=True):
    """A run on which the policy would have said something else."""

    trace_id: str
    """The run."""
    realm: str
    """Its realm."""
    action: str
    """The action that it proposed."""
    before: str
    """The policy's verdict with the present settings: `allow`, `ask`, `defer` or `deny`."""
    after: str
    """Its verdict with the new ones."""
    reason: str
    """The reason for that."""


class TenantPreview(Frozen, frozen=True):
    """What a change of settings would have done to a tenant's latest proposals."""

    runs: int
    """How many were decided again."""
    changes: tuple[VerdictChange, ...]
    """Those whose verdict would differ, newest first."""
