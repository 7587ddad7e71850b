"""What the console reads beyond the client's calls: pages with totals, and previews."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.listing import AskFilters, RunFilters
from antahkarana.contracts.memory import Memory
from antahkarana.contracts.policy import ActionLimit
from antahkarana.contracts.request import realm_key, tenant_key
from antahkarana.memory import forgetting
from antahkarana.memory.rows import as_memory, is_visible
from antahkarana.models.admin import tenants
from antahkarana.models.gate import charges, ledger
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.memory import memories
from antahkarana.models.runs import listing
from antahkarana.models.runs.listing import AskPage, MemoryView, RunSummary
from antahkarana.policy.compiling import CompiledLimit
from antahkarana.policy.rulebook import Rulebook
from antahkarana.tasks.runtime import Runtime

FULLEST = 5


class ActionRecord(NamedTuple):
    state: str | None
    """An `ActionState`, or None if the action was never open to a claim."""
    entry: LedgerRow


class Total(NamedTuple):
    used: Decimal
    maximum: Decimal
    latest_run: RunSummary | None
    """The latest run that was counted, unless it has been dropped."""


class LimitUse(NamedTuple):
    limit: ActionLimit
    maximum: Decimal | None
    """None if each tenant has its own, and the reader belongs to none."""
    fullest: list[Total] | None
    """None if the totals mix realms that the reader may see with others."""


class Loss(NamedTuple):
    """What forgetting a memory would take with it."""

    memories: list[Memory]
    runs: list[RunSummary]


@dataclass(frozen=True)
class BrowsingService:
    runtime: Runtime

    def rulebook(self, realm: str | None = None) -> Rulebook:
        """The current policy, with the values and members of the realm's tenant if it has one."""
        with self.runtime.database.begin() as db:
            return self.runtime.policy_cache.for_realm(db, realm or "")

    def asks(self, filters: AskFilters, size: int, after: UUID | None) -> AskPage:
        with self.runtime.database.begin() as db:
            return listing.waiting_asks(db, filters, size, after)

    def count_runs(self, filters: RunFilters, at_most: int) -> int:
        with self.runtime.database.begin() as db:
            return listing.count_runs(db, filters, at_most)

    def action_record(self, run_id: UUID) -> ActionRecord | None:
        with self.runtime.database.begin() as db:
            summaries = listing.runs_by_id(db, [run_id])
            entry = ledger.get(db, run_id)
        return ActionRecord(summaries[0].action_state, entry) if summaries and entry else None

    def memories(
        self, realm: str, view: MemoryView, words: str | None, size: int, offset: int
    ) -> tuple[list[Memory], int]:
        with self.runtime.memory.begin() as (db, policy):
            rows, total = listing.memories_of_realm(db, realm, view, words, size, offset)
        return [as_memory(row, policy) for row in rows], total

    def visible_memories(
        self,
        ids: Iterable[str],
        realm: str | None,
        reaches: Callable[[str], bool] = lambda _: False,
    ) -> dict[str, Memory]:
        """Those that exist, and that the realm can recall or the reader `reaches`, by id."""
        uuids = []
        for memory_id in ids:
            with suppress(ValueError):  # evidence may cite the app's own records
                uuids.append(UUID(memory_id))
        if not uuids:
            return {}
        with self.runtime.memory.begin() as (db, policy):
            rows = memories.by_id(db, uuids)
            readers = tenants.readable_by(db, realm) if realm else []
        return {
            memory_id: as_memory(row, policy)
            for memory_id, row in rows.items()
            if reaches(row.realm) or is_visible(row, *readers)
        }

    def loss(self, memory_id: UUID) -> Loss:
        with self.runtime.memory.begin() as (db, policy):
            going, _, run_ids = forgetting.reach(db, [memory_id])
            return Loss([as_memory(row, policy) for row in going], listing.runs_by_id(db, run_ids))

    def limits(self, realm: str | None) -> list[LimitUse]:
        rulebook = self.rulebook(realm)
        compiled = rulebook.compiled.limits
        with self.runtime.database.begin() as db:
            return [
                LimitUse(
                    limit.settings,
                    rulebook.maximum(limit.settings)
                    if realm or not limit.settings.parameter
                    else None,
                    self._fullest(db, rulebook, limit, realm),
                )
                for limit in compiled
            ]

    def _fullest(
        self, db: Connection, rulebook: Rulebook, limit: CompiledLimit, realm: str | None
    ) -> list[Total] | None:
        settings = limit.settings
        key = tenant = None
        if realm and settings.is_per_tenant and rulebook.tenant_name(realm) == realm:
            key = tenant_key(realm)
        elif realm and settings.is_per_realm:
            is_tenant = rulebook.tenant and rulebook.tenant.name == realm
            key, tenant = (None, realm) if is_tenant else (realm_key(realm), None)
        elif realm:
            return None
        totals = charges.fullest(db, limit.meter, key, tenant, settings.duration, FULLEST)
        latest = listing.runs_by_id(db, [total.latest_run_id for total in totals])
        runs = {run.trace_id: run for run in latest}
        found = []
        for total in totals:
            run = runs.get(total.latest_run_id)
            own = self.runtime.policy_cache.for_realm(db, run.realm) if run else rulebook
            found.append(Total(total.used, own.maximum(settings), run))
        return found
