"""Declaring, changing and erasing tenants, and trying a change on their latest runs first."""

from contextlib import suppress
from dataclasses import dataclass

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.errors import InvalidInput, NotFound
from antahkarana.contracts.names import IN_PROGRESS, Status
from antahkarana.contracts.request import tenant_key
from antahkarana.contracts.tenants import Tenant, TenantChanges, TenantPreview, VerdictChange
from antahkarana.gate.history import HistoryGone
from antahkarana.gate.standing_service import StandingService
from antahkarana.models.admin import keys, tenants
from antahkarana.models.admin.tenants import TenantRow
from antahkarana.models.audit import audit
from antahkarana.models.db import erasure
from antahkarana.models.gate import charges, ledger
from antahkarana.models.runs import state
from antahkarana.policy.parameters import TenantSettings, mistakes
from antahkarana.policy.rulebook import Rulebook
from antahkarana.tasks.loop.loading import as_run
from antahkarana.tasks.loop.replay import decide_again
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.records import PolicyCheck
from antahkarana.workers.core.run import Run


@dataclass(frozen=True)
class TenantService:
    runtime: Runtime

    def put(
        self, name: str, changes: TenantChanges, by: str, *, may_declare: bool = True
    ) -> Tenant:
        """When this returns, every claim of the tenant's is checked on the new settings."""
        self._compiled_rulebook(name)
        with self.runtime.database.begin() as db:
            ledger.pause_claims_of(db, name)
            rulebook = self.runtime.policy_cache.for_realm(db, name)
            if not (rulebook.tenant or may_declare):
                raise _no_tenant(name)
            settings = _changed(rulebook, name, changes)
            if settings == rulebook.tenant and (row := tenants.get(db, name)):
                return _as_tenant(row)
            row = tenants.add(db, *settings, by)
            details = {"by": by, "params": row.params, "approvers": row.approvers}
            audit.add(
                db, EntryKind.TENANT, realm=name, facts={"tenant_id": row.id}, details=details
            )
        if changes.approvers or not rulebook.tenant:
            StandingService(self.runtime.database, self.runtime.policy_cache).end_lapsed(name)
        return _as_tenant(row)

    def get(self, name: str) -> Tenant:
        with self.runtime.database.begin() as db:
            if (row := tenants.get(db, name)) is None:
                raise _no_tenant(name)
        return _as_tenant(row)

    def listed(self, limit: int | None, offset: int) -> list[Tenant]:
        with self.runtime.database.begin() as db:
            return list(map(_as_tenant, tenants.listed(db, limit, offset)))

    def preview(self, name: str, changes: TenantChanges, limit: int) -> TenantPreview:
        """Decide the latest proposals twice under today's policy: as things are, and as changed."""
        now = self._compiled_rulebook(name)
        if not now.tenant:
            raise _no_tenant(name)
        rulebooks = (now, now.for_tenant(_changed(now, name, changes)))
        decided = 0
        found = []
        for past in self._latest_proposals(name, limit):
            with suppress(HistoryGone):
                before, after = (
                    decide_again(self.runtime, past, each).record(PolicyCheck) for each in rulebooks
                )
                if not (before and after and past.request.action):
                    continue
                decided += 1
                if before.status != after.status:
                    found.append(
                        VerdictChange(
                            trace_id=str(past.id),
                            realm=past.request.realm,
                            action=past.request.action.name,
                            before=before.status,
                            after=after.status,
                            reason=after.reason,
                        )
                    )
        return TenantPreview(runs=decided, changes=found)

    def erase(self, name: str) -> int:
        """Its declaration goes last, so that after a stop the same call does the rest."""
        self.get(name)
        database = self.runtime.database
        with database.begin() as db:
            keys.revoke_all(db, name)
            realms = erasure.realms_of_tenant(db, name)
        count = sum(map(self.runtime.memory.erase, [*realms, name]))
        with database.begin() as db:
            ledger.pause_claims_of(db, name)
            charges.erase(db, tenant_key(name))
            tenants.remove(db, name)
            arrived_since = erasure.realms_of_tenant(db, name)
        return count + sum(map(self.runtime.memory.erase, [*arrived_since, name]))

    def _compiled_rulebook(self, name: str) -> Rulebook:
        with self.runtime.database.begin() as db:
            rulebook = self.runtime.policy_cache.for_realm(db, name)
        _ = rulebook.compiled  # in no transaction
        return rulebook

    def _latest_proposals(self, name: str, limit: int) -> list[Run]:
        with self.runtime.database.begin() as db:
            rows = (
                state.load(db, entry.run_id) for entry in ledger.recent(db, name, limit, None, {})
            )
            return [
                as_run(db, self.runtime.policy_cache, row)
                for row in rows
                if row and not row.erased_at and row.status not in (*IN_PROGRESS, Status.FAILED)
            ]


def _changed(rulebook: Rulebook, name: str, changes: TenantChanges) -> TenantSettings:
    policy = rulebook.for_tenant(None).policy
    for mistake in mistakes(policy, rulebook.compiled.bounds, changes.params, changes.approvers):
        raise InvalidInput(mistake)
    _, params, approvers = rulebook.tenant or (name, {}, {})
    groups = {**approvers, **changes.approvers}
    return TenantSettings(
        name,
        {key: value for key, value in (params | changes.params).items() if value is not None},
        {group: list(dict.fromkeys(members)) for group, members in groups.items() if members},
    )


def _as_tenant(row: TenantRow) -> Tenant:
    return Tenant.model_validate(vars(row), extra="ignore")


def _no_tenant(name: str) -> NotFound:
    return NotFound(f"There is no tenant {name!r}. An operator declares one with `tenants.put`.")
