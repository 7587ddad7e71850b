"""What an app or an operator tells the gate: the policy, tools' results, and halts."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.history import Halt, NewHalt, NewObservation, RuleSummary
from antahkarana.gate import halting, past_charges
from antahkarana.gate.standing_service import StandingService
from antahkarana.models.admin import tenants, versions
from antahkarana.models.admin.versions import PolicyRow
from antahkarana.models.db.base import Values, clock
from antahkarana.models.db.database import Database
from antahkarana.models.gate import halts, ledger, objections, observations
from antahkarana.models.gate.halts import HaltRow
from antahkarana.policy.compiling import CompiledLimit
from antahkarana.policy.rulebook import NO_POLICY, Rulebook
from antahkarana.utils.parsing import not_found
from antahkarana.utils.plugins import redact, redact_json

MAX_NAMED = 50
LONGEST_CHANGE = timedelta(minutes=1)
"""A tenant's change that began this long before a policy's check may have been unseen by it."""


@dataclass(frozen=True)
class GateService:
    database: Database
    policy_cache: PolicyCache

    def apply_policy(self, rulebook: Rulebook) -> str:
        """Make a policy current. A new limit starts with the actions already in its window."""
        with self.database.begin() as db:
            began = clock(db)
            _check_tenants(db, rulebook, None)
            current = self._current_or_none(db) if rulebook.policy.limits else None
        new_limits = _not_yet_counted(rulebook, current)
        for limit in new_limits:
            past_charges.add_missing(
                self.database, rulebook, limit, began - limit.settings.duration
            )
        with self.database.begin() as db:
            ledger.pause_claims(db)
            _check_tenants(db, rulebook, began - LONGEST_CHANGE)
            for limit in new_limits:  # what was allowed or claimed in the meantime
                past_charges.add_missing(self.database, rulebook, limit, began)
            versions.add(db, PolicyRow, rulebook.policy.model_dump(mode="json", exclude_unset=True))
        StandingService(self.database, self.policy_cache).end_lapsed()
        return rulebook.policy.version

    def policy(self) -> dict[str, Any]:
        with self.database.begin() as db:
            return versions.newest(db, PolicyRow) or {"version": NO_POLICY.version}

    def observe(self, observation: NewObservation) -> None:
        words = {name: redact_json(getattr(observation, name)) for name in ("arguments", "result")}
        observation = observation.model_copy(update=words)
        with self.database.begin() as db:
            observations.add(db, observation)

    def halt(self, halt: NewHalt, by: str, *, exact_realm: bool = False) -> Halt:
        """Set a halt. When this returns, no matching claim can succeed.

        A key of one realm halts the `exact_realm`, because `Acme` may be somebody else than `acme`.
        """
        with self.database.begin() as db:
            if (halt.agent or halt.action) and (rulebook := self._current_or_none(db)):
                halt = halting.with_known_names(db, rulebook.policy, halt)
            values: Values = {
                HaltRow.agent: halt.agent,
                HaltRow.action: halt.action,
                HaltRow.reason: halt.reason and redact(halt.reason),
                HaltRow.set_by: by,
            }
            ledger.pause_claims(db)
            return _as_halt(halts.add(db, halt.realm, values, exact_realm=exact_realm))

    def lift_halt(self, halt_id: UUID, by: str, reason: str | None, realm: str | None) -> Halt:
        """Lift a halt. With `realm`, only a halt of that realm or tenant is found."""
        with self.database.begin() as db:
            halt = halts.get(db, halt_id)
            if halt is None or (realm and not tenants.covers(db, realm, halt.realm or "")):
                raise not_found("halt", halt_id)
            return _as_halt(halts.lift(db, halt_id, by, reason) or halt)

    def halts(self, realm: str | None, *, lifted: bool, limit: int) -> list[Halt]:
        with self.database.begin() as db:
            return [_as_halt(row) for row in halts.newest(db, realm, lifted=lifted, limit=limit)]

    def warning_about(self, halt: Halt) -> str | None:
        """Say so if a halt has a name that no recent proposal has used."""
        with self.database.begin() as db:
            names = halting.unused_names(db, halt)
        listed = " or ".join(names)
        return f"No recent proposal matches {listed}. Check the spelling." if names else None

    def rule_summary(self, realm: str | None, since: datetime | None) -> list[RuleSummary]:
        with self.database.begin() as db:
            return [RuleSummary(**row._asdict()) for row in objections.counts(db, realm, since)]

    def _current_or_none(self, db: Connection) -> Rulebook | None:
        """Return the current policy, or None if it is unreadable and must still be replaceable."""
        try:
            return self.policy_cache.current(db).rulebook
        except InvalidInput:
            return None


def _check_tenants(db: Connection, rulebook: Rulebook, since: datetime | None) -> None:
    """Refuse a policy whose bounds exclude a value that a tenant has set."""
    bounds = rulebook.compiled.bounds
    excluded: dict[str, list[str]] = {}
    for name, value, owners in tenants.values_set(db, since) if bounds else ():
        if name in bounds and bounds[name].problem(value):
            excluded.setdefault(name, []).extend(owners)
    if excluded:
        parts = (
            f"{name!r} of {', '.join(sorted(owners)[:MAX_NAMED])}"
            + (f" and {len(owners) - MAX_NAMED:,} more" if owners[MAX_NAMED:] else "")
            for name, owners in excluded.items()
        )
        raise InvalidInput(
            f"The policy's bounds exclude these tenants' values: {'; '.join(parts)}. Change those "
            "values first, or widen the bounds."
        )


def _not_yet_counted(new: Rulebook, current: Rulebook | None) -> list[CompiledLimit]:
    """The limits for which the current policy has kept no total, or one over a shorter window."""
    counted = current.compiled.limits if current and current.policy.limits else []
    return [
        limit
        for limit in new.compiled.limits
        if not any(
            old.meter == limit.meter and old.settings.duration >= limit.settings.duration
            for old in counted
        )
    ]


def _as_halt(row: HaltRow) -> Halt:
    return Halt.model_validate(vars(row) | {"id": str(row.id), "by": row.set_by}, extra="ignore")
