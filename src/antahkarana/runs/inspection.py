"""Read-only views of the loop. Each gives plain data, ready for JSON, and can keep to one realm."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import cast
from uuid import UUID

from pydantic_core import to_jsonable_python

from antahkarana.contracts import views
from antahkarana.contracts.listing import RunFilters
from antahkarana.contracts.names import Group, LayerID
from antahkarana.contracts.request import Request
from antahkarana.memory.context.quoting import quote_reasons
from antahkarana.models.admin import cycles
from antahkarana.models.audit import verdict_counts
from antahkarana.models.audit.verdict_counts import VerdictCount
from antahkarana.models.gate import ledger
from antahkarana.models.memory import memory_filters
from antahkarana.models.runs import impressions, listing, progress, runs
from antahkarana.models.runs.impressions import StoredImpression
from antahkarana.runs.diagnosis import diagnose
from antahkarana.tasks.loop.preview import preview
from antahkarana.tasks.runtime import Runtime
from antahkarana.workers.core import pressure
from antahkarana.workers.core.records import AdviceRecord, WorkingMemory

HEALTH_RUNS = 100


@dataclass(frozen=True)
class InspectionService:
    runtime: Runtime

    def status(self) -> views.StackStatus:
        diagnosis = diagnose(self.runtime)
        backlog = diagnosis.backlog
        overdue = [warning for _, warning in backlog.warnings()] if backlog else []
        status = vars(diagnosis) | {
            "backlog": backlog and backlog.figures(),
            "warnings": diagnosis.warnings + overdue,
            "healthy": not diagnosis.problems,
            "problems": [problem for _, problem in diagnosis.problems],
            "faults": list(dict.fromkeys(fault.value for fault, _ in diagnosis.problems)),
        }
        return cast(views.StackStatus, status)

    def verdicts(self) -> list[VerdictCount]:
        with self.runtime.database.begin() as db:
            return verdict_counts.totals(db)

    def impressions(
        self, runs: int, realm: str | None = None, layer: LayerID | None = None
    ) -> list[StoredImpression]:
        """Those of the latest runs, newest first."""
        with self.runtime.database.begin() as db:
            return impressions.of_recent_runs(db, runs, realm, layer)

    def group_seconds(self, stored: Sequence[StoredImpression]) -> dict[Group, float]:
        """Each group's mean time in its layers, for a pass."""
        group_of = {
            layer.record_type.artifact: group
            for group, layers in self.runtime.stack.groups.items()
            for layer in layers
            if layer.record_type is not AdviceRecord
        }
        passes: dict[Group, Counter[tuple[UUID, int]]] = defaultdict(Counter)
        for run_id, pass_no, _, impression in stored:
            if group := group_of.get(impression["impulse"]["kind"]):
                passes[group][run_id, pass_no] += impression["elapsed_ms"]
        return {group: mean(times.values()) / 1000 for group, times in passes.items()}

    def layer(self, layer_id: LayerID, realm: str | None) -> views.LayerSummary:
        turns = [row.impression for row in self.impressions(HEALTH_RUNS, realm, layer_id)]
        with self.runtime.database.begin() as db:
            tuning = self.runtime.policy_cache.current(db).tuning
        layer = self.runtime.stack.main[layer_id]
        return {
            "id": layer_id.value,
            "group": self.runtime.stack.group_of[layer_id].value,
            "description": layer.__doc__,
            "artifact": layer.record_type.artifact,
            "enabled": layer_id not in tuning.disabled,
            "health": {
                "turns": len(turns),
                "held": sum(bool(turn.get("objections")) for turn in turns),
                "outcomes": dict(Counter(turn["outcome"] for turn in turns)),
                "mean_ms": round(mean(turn["elapsed_ms"] for turn in turns), 2) if turns else None,
            },
        }

    def layer_state(self, layer_id: LayerID, realm: str | None, limit: int) -> views.LayerState:
        rows = self.impressions(limit, realm, layer_id)[:limit]
        recent = [{"trace_id": row.run_id, "at": row.created_at} | row.impression for row in rows]
        return {**self.layer(layer_id, realm), "recent": to_jsonable_python(recent)}

    def stack_state(self, realm: str | None, limit: int) -> views.StackState:
        layers = [self.layer(layer_id, realm) for layer_id in LayerID]
        narrowed_by = self._load_signals(realm)
        latest = self.runs(RunFilters(realm=realm), limit, None)
        with self.runtime.database.begin() as db:
            rulebook, tuning = self.runtime.policy_cache.current(db)
            return {
                "policy_version": rulebook.policy.version,
                "tuning": tuning.model_dump(mode="json"),
                "load": cast(views.Load, progress.load_now(db, realm)._asdict()),
                "memories": memory_filters.count_by_kind(db, realm),
                "narrowed_by": narrowed_by,
                "layers": layers,
                "runs": latest,
            }

    def runs(self, filters: RunFilters, limit: int, before: UUID | None) -> list[views.ListedRun]:
        with self.runtime.database.begin() as db:
            rows = listing.recent_runs(db, filters, limit, before)
            found = [
                quote_reasons(db, row.realm, to_jsonable_python(row._asdict())) for row in rows
            ]
        return cast(list[views.ListedRun], found)

    def identity(self, agent: str, realm: str) -> views.AgentIdentity:
        with self.runtime.database.begin() as db:
            policy = self.runtime.policy_cache.current(db).rulebook.policy
            narratives = cycles.read_insights(db, realm, "narrative")
            contacts = runs.contacts(db, agent, realm)
        identity = {
            "agent": agent,
            **policy.agent(agent).model_dump(mode="json"),
            "actions": list(policy.actions_of(agent)),
            "knows": to_jsonable_python([contact._asdict() for contact in contacts]),
            "narrative": " ".join(story["text"] for story in narratives if story["agent"] == agent),
        }
        return cast(views.AgentIdentity, identity)

    def pressure(self, agent: str, realm: str) -> views.AgentPressure:
        with self.runtime.database.begin() as db:
            tuning = self.runtime.policy_cache.current(db).tuning
            reports = ledger.recent_reports(db, agent, realm, tuning.failure_window_seconds)
            load = progress.load_now(db, realm)
        failures = pressure.count_failures(reports, tuning)
        measured = load._asdict() | {
            "narrowed": bool(self._load_signals(realm)),
            "degraded": pressure.degraded(failures, tuning),
            "bad_actions": failures.bad_here,
        }
        return cast(views.AgentPressure, measured)

    def salience(self, request: Request) -> views.Salience:
        run = preview(self.runtime, request)
        attention = run.record(WorkingMemory)
        parts = {"salience": attention.salience, **attention.salience_map} if attention else {}
        return cast(views.Salience, parts)

    def _load_signals(self, realm: str | None) -> list[str]:
        """The embedder counts as down if it was down for the latest run."""
        latest = self.impressions(1, realm, LayerID.INDRIYA)
        embedded = all(row.impression["residue"]["embedded"] for row in latest)
        with self.runtime.database.begin() as db:
            tuning = self.runtime.policy_cache.current(db).tuning
            waited = progress.load_now(db, realm).queue_age_seconds
        return list(pressure.load_signals(tuning, waited, embedded=embedded))
