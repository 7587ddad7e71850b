"""What would stop an action after a person's yes. Such a yes is refused, and the ask waits on."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import AnswerRefused
from antahkarana.contracts.names import Hold, Mode
from antahkarana.contracts.request import Request
from antahkarana.contracts.signals import Objection
from antahkarana.gate import app_checks, checks, halting, limits, verdict
from antahkarana.models.db.base import clock
from antahkarana.models.db.database import Database
from antahkarana.policy.compiling import Checks
from antahkarana.policy.rulebook import Charge, Rulebook


@dataclass(frozen=True)
class Candidate:
    """An action as it would be after a yes."""

    run_id: UUID
    rulebook: Rulebook
    request: Request
    is_edited: bool = False

    @property
    def changeable_rules(self) -> set[str]:
        """The rules whose result may have changed since the ask."""
        return {rule.settings.id for rule in self._enforced.rules if rule.is_changeable}

    @property
    def needs_examining(self) -> bool:
        return bool(self.is_edited or self._enforced.limits or self.changeable_rules)

    @property
    def action(self) -> str:
        return self.request.action.name if self.request.action else ""

    @property
    def _enforced(self) -> Checks:
        return self.rulebook.compiled.checks(self.action, Mode.ENFORCE)


@dataclass(frozen=True)
class Obstacles:
    """The slow part of the check. The halts and the totals are read later, as they are then."""

    candidate: Candidate
    charges: Sequence[Charge]
    objections: Sequence[Objection]
    """The objections of rules over history or time, and of the whole policy against an edit."""

    def lock(self, db: Connection) -> None:
        limits.lock(db, (self.candidate.rulebook.policy, self.charges))

    def find(self, db: Connection) -> list[Objection]:
        """The objections that no yes can lift."""
        request = self.candidate.request
        halt = halting.objection(db, request.realm, request.agent, self.candidate.action)
        usage = {
            charge.limit.settings.id: limits.read_usage(db, self.candidate.run_id, charge)
            for charge in self.charges
            if charge.limit.settings.otherwise == "deny"
        }
        found = [
            *([halt] if halt else []),
            *self.objections,
            *limits.objections(self.charges, usage),
        ]
        enforced = verdict.by_mode(self.candidate.rulebook.policy, found)[Mode.ENFORCE]
        return [each for each in enforced if each.hold in (Hold.DENY, Hold.DEFER, Hold.DISCARD)]

    def refuse_if_any(self, db: Connection) -> None:
        """Raise `AnswerRefused`, or else keep the totals locked for `reserve`."""
        self.lock(db)
        if found := self.find(db):
            rule = found[0].rule or found[0].layer
            reasons = " ".join(objection.reason for objection in found)
            message = f"The check {rule!r} refuses this yes, and the ask still waits. {reasons}"
            raise AnswerRefused(message, rule=rule)

    def reserve(self, db: Connection) -> None:
        """Hold the action's room, so that nothing takes it before the run's next pass."""
        limits.reserve(db, self.candidate.run_id, self.charges, at_once=False)


def examine(
    database: Database, candidate: Candidate, earlier: Sequence[Objection] | None
) -> Obstacles:
    """Evaluate the policy on a candidate. Call it in no transaction.

    `earlier` is what the layers before the gate hold against an edit, if they were asked.
    """
    rulebook = candidate.rulebook
    request = candidate.request
    if not candidate.needs_examining:
        return Obstacles(candidate, (), ())
    with database.begin() as db:
        now = clock(db)
    # The app's checks have seen these arguments, and see them again in the run's next pass.
    passed = None if candidate.is_edited else app_checks.assumed_to_pass(rulebook, candidate.action)
    past = checks.load_past(database, rulebook, candidate.run_id, request, now, results=passed)
    objections, charges, _ = checks.examine(rulebook, request, past)
    if not candidate.is_edited:
        changeable = candidate.changeable_rules
        return Obstacles(
            candidate, charges, [each for each in objections if each.rule in changeable]
        )
    objections += rulebook.on_discard(request) if earlier is None else earlier
    return Obstacles(candidate, charges, objections)
