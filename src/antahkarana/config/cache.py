"""Stored policies and tunings, compiled once in each process."""

from typing import NamedTuple, TypeVar
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.admin import tenants, versions
from antahkarana.models.admin.tenants import TenantRow
from antahkarana.models.admin.versions import PolicyRow, TuningRow
from antahkarana.policy.parameters import TenantSettings
from antahkarana.policy.rulebook import NO_POLICY, Rulebook
from antahkarana.utils.parsing import parse

KEPT = 16
KEPT_TENANTS = 20_000
T = TypeVar("T")


class Rules(NamedTuple):
    rulebook: Rulebook
    tuning: Tuning


class PolicyCache:
    """Caches policies, tunings and tenants' settings by version. No version ever changes."""

    def __init__(self) -> None:
        self._rulebooks: dict[int | None, Rulebook] = {}
        self._tunings: dict[int | None, Tuning] = {}
        self._tenants: dict[int, TenantSettings | None] = {}

    def current(self, db: Connection) -> Rules:
        return self.at(db, *versions.current(db))

    def for_realm(self, db: Connection, realm: str) -> Rulebook:
        """Return the current policy, with the current settings of the realm's tenant."""
        return self.at(db, *versions.current_for(db, realm)).rulebook

    def for_run(self, db: Connection, run_id: UUID) -> Rulebook:
        """The same for a run's realm."""
        return self.at(db, *versions.current_for_run(db, run_id)).rulebook

    def at(
        self,
        db: Connection,
        policy_id: int | None,
        tuning_id: int | None,
        tenant_id: int | None = None,
    ) -> Rules:
        """Return a given policy, tuning and tenant's settings. Rules are compiled on first use."""
        if (rulebook := self._rulebooks.get(policy_id)) is None:
            stored = policy_id and versions.read(db, PolicyRow, policy_id)
            rulebook = Rulebook(parse(Policy, stored, "policy") if policy_id else NO_POLICY)
            self._rulebooks = _newest(self._rulebooks) | {policy_id: rulebook}
        if tenant_id:
            rulebook = rulebook.for_tenant(self._tenant(db, tenant_id))
        return Rules(rulebook, self._tuning(db, tuning_id))

    def tuning_or_default(self, db: Connection) -> Tuning:
        """Return the tuning, or the default if it is unreadable, so that recovery can go on."""
        try:
            return self._tuning(db, versions.current(db)[1])
        except InvalidInput:
            return Tuning.model_validate({})

    def _tenant(self, db: Connection, tenant_id: int) -> TenantSettings | None:
        """It is None once the tenant has been erased."""
        if (settings := self._tenants.get(tenant_id)) is None:
            if len(self._tenants) >= KEPT_TENANTS:
                self._tenants = {}
            settings = self._tenants[tenant_id] = as_settings(tenants.by_id(db, tenant_id))
        return settings

    def _tuning(self, db: Connection, tuning_id: int | None) -> Tuning:
        if (tuning := self._tunings.get(tuning_id)) is None:
            changes = versions.read(db, TuningRow, tuning_id) if tuning_id else {}
            tuning = parse(Tuning, changes, "tuning")
            self._tunings = _newest(self._tunings) | {tuning_id: tuning}
        return tuning


def as_settings(row: TenantRow | None) -> TenantSettings | None:
    return TenantSettings(row.name, row.params, row.approvers) if row else None


def _newest(cache: dict[int | None, T]) -> dict[int | None, T]:
    """Copy a cache's newest entries. It is replaced and never changed, so reads need no lock."""
    return dict(list(cache.items())[-KEPT:])
