"""What the console reads beyond the client's calls: pages with totals, and previews."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import NotAnApprover
from antahkarana.contracts.listing import AskFilters, RunFilters, RunSearch
from antahkarana.contracts.memory import Memory
from antahkarana.contracts.policy import ActionLimit
from antahkarana.contracts.request import Request, realm_key, tenant_key
from antahkarana.gate.quorum import Quorums
from antahkarana.memory import forgetting
from antahkarana.memory.rows import as_memory, is_visible
from antahkarana.models.admin import last_night, tenants
from antahkarana.models.gate import asks, charges, ledger
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.memory import editing, memories
from antahkarana.models.runs import activity, listing, progress, realms, runs
from antahkarana.models.runs.listing import AskPage, MemoryView, RunSummary
from antahkarana.policy.compiling import CompiledLimit
from antahkarana.policy.conditions import ConditionError
from antahkarana.policy.rulebook import Rulebook
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core.pressure import load_signals

FULLEST = 5
MOST_REALMS = 200


class Parties(NamedTuple):
    """Whom an ask concerns, and whether the reader may answer it."""

    speaker: str | None
    on_behalf_of: str | None
    refusal: str | None
    """Why the reader may not answer."""


class ActionRecord(NamedTuple):
    state: str | None
    """An `ActionState`, or None if the action was never open to a claim."""
    entry: LedgerRow


class Total(NamedTuple):
    used: Decimal
    maximum: Decimal
    latest_run: RunSummary | None
    """The latest run that was counted, unless it has been dropped."""
    owner: str | None
    """What the limit's `per` gives for that run. A total itself keeps only a hash of it."""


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

    def searches_whole_runs(self, search: RunSearch) -> bool:
        """False if so many runs pass the other filters that old ones go by their message alone."""
        with self.runtime.database.begin() as db:
            return listing.oldest_searched(db, search) is None

    def rejected(self, trace_ids: Iterable[str]) -> set[str]:
        """Those of these runs to which a person said no."""
        with self.runtime.database.begin() as db:
            return set(map(str, listing.rejected_among(db, list(map(UUID, trace_ids)))))

    def still_waiting(self, run_ids: Sequence[UUID], reaches: Callable[[str], bool]) -> list[UUID]:
        with self.runtime.database.begin() as db:
            return [row.run_id for row in asks.waiting_among(db, run_ids) if reaches(row.realm)]

    def parties(self, run_ids: Sequence[UUID], reader: str) -> dict[str, Parties]:
        """Those of the asks that still wait, by trace id."""
        found = {}
        with self.runtime.database.begin() as db:
            for row in asks.waiting_among(db, run_ids):
                policy = self.runtime.policy_cache.for_realm(db, row.realm).policy
                requester = row.request.get("on_behalf_of")
                refusal = None
                try:
                    quorums = Quorums(policy, requester, row.escalated)
                    quorums.check_may_answer(row.objections, reader)
                except NotAnApprover as error:
                    refusal = str(error)
                found[str(row.run_id)] = Parties(row.request.get("speaker"), requester, refusal)
        return found

    def realms(self, within: str | None) -> list[str]:
        with self.runtime.database.begin() as db:
            return realms.with_memories(db, within, MOST_REALMS)

    def realm_as_spelt(self, typed: str, within: str | None) -> str:
        with self.runtime.database.begin() as db:
            return realms.as_spelt(db, typed, within)

    def last_day(self, realm: str | None) -> activity.Day:
        with self.runtime.database.begin() as db:
            return activity.last_day(db, realm)

    def load(self, realm: str | None) -> tuple[progress.Load, bool]:
        """The load now, and whether it is high enough to narrow what runs do."""
        with self.runtime.database.begin() as db:
            load = progress.load_now(db, realm)
            tuning = self.runtime.policy_cache.current(db).tuning
        return load, bool(load_signals(tuning, load.queue_age_seconds, embedded=True))

    def unfinished(self, realm: str) -> activity.Unfinished:
        with self.runtime.database.begin() as db:
            return activity.unfinished(db, realm)

    def night_changes(
        self, realm: str | None, kind: str | None, size: int, offset: int
    ) -> last_night.Changes:
        with self.runtime.database.begin() as db:
            return last_night.changes(db, realm, kind, size, offset)

    def gaps(self, realm: str | None) -> list[last_night.Gap]:
        with self.runtime.database.begin() as db:
            return last_night.gaps(db, realm, MOST_REALMS)

    def restorable(self, versions: Iterable[Memory]) -> set[str]:
        """The ids of those that faded or lost to a rival. An earlier text or value is neither."""
        with self.runtime.database.begin() as db:
            return {
                memory.id
                for memory in versions
                if (memory.faded_at or memory.superseded_at)
                and not (memory.key and memory.superseded_at)
                and not editing.revised_from(db, [UUID(memory.id)])
            }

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
        by_id = {run.trace_id: run for run in latest}
        found = []
        for total in totals:
            run = by_id.get(total.latest_run_id)
            own = self.runtime.policy_cache.for_realm(db, run.realm) if run else rulebook
            owner = _owner(db, own, limit, total.latest_run_id)
            found.append(Total(total.used, own.maximum(settings), run, owner))
        return found


def _owner(db: Connection, rulebook: Rulebook, limit: CompiledLimit, run_id: UUID) -> str | None:
    if (content := runs.get_content(db, run_id)) is None:
        return None
    request = Request.model_validate(content.request | {"text": content.text})
    with suppress(ConditionError), rulebook.scope(request) as scope:
        return str(limit.per.evaluate(scope))
    return None
