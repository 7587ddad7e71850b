"""Viveka applies the policy."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Mode, Status
from antahkarana.gate import checks, halting, limits, past_charges
from antahkarana.gate.checks import Examination, Past
from antahkarana.gate.evidence import screen
from antahkarana.gate.verdict import by_mode, is_stopped, strongest
from antahkarana.models.gate import halts
from antahkarana.workers.core.layer import Layer, SlowWork
from antahkarana.workers.core.outcome import verdict_of
from antahkarana.workers.core.records import DecisionInputs, Judgment, PolicyCheck, PolicyInputs
from antahkarana.workers.core.run import Run


class Evaluated(NamedTuple):
    at: datetime
    past: Past
    examination: Examination


class Viveka(Layer[PolicyInputs, PolicyCheck]):
    """Discernment: halts, the argument schema, rules, limits, grounding and evidence.

    It fails closed.
    """

    id = LayerID.VIVEKA

    def needs_advice(self, run: Run) -> bool:
        return run.request.action is not None and not is_stopped(run.objections)

    def prepare(self, run: Run) -> SlowWork | None:
        return partial(self._evaluate, run) if run.request.action else None

    def waits_for_the_app(self, run: Run) -> bool:
        return bool(run.request.action and run.rulebook.check_names(run.request.action.name))

    def _evaluate(self, run: Run) -> Evaluated:
        past = checks.load_past(self.memory.database, run.rulebook, run.id, run.request, run.now)
        return Evaluated(run.now, past, checks.examine(run.rulebook, run.request, past))

    def lock_batch(self, db: Connection, runs: Sequence[Run]) -> None:
        limits.lock(db, *((run.policy, self._evaluated(run).examination.charges) for run in runs))

    def gather(self, db: Connection, run: Run) -> PolicyInputs:
        request = run.request
        if request.action is None:
            return PolicyInputs()
        self.lock_batch(db, [run])
        at, past, examination = self._evaluated(run)
        names = (request.realm, request.agent, request.action.name)
        # The snapshot is older than a limit's lock, and a read has no claim that would look again.
        may_be_halted = run.snapshot.any_halt or examination.charges or run.read_only
        halt = run.read(halting.objection, db, *names) if may_be_halted else None
        if halt and run.pass_no > 1:  # a halt that comes just after a yes must not undo that yes
            halt = halt.model_copy(update={"hold": Hold.WAIT})
        if decided := run.inputs_of(Judgment, DecisionInputs):
            screening = decided.screening
        else:
            screening = screen(partial(run.memories, db), run.policy, request, (), run.now)
        return PolicyInputs(
            own_words=screening.own_words,
            at=at,
            history=past.records,
            usage={
                charge.limit.settings.id: limits.read_usage(db, run.id, charge)
                for charge in examination.charges
            },
            ungrounded=tuple(examination.ungrounded),
            halt=halt,
            results=past.results,
        )

    def decide(self, run: Run, inputs: PolicyInputs) -> PolicyCheck:
        trusted = [hit.id for hit in run.supporting() if run.trusts(hit)]
        objections = checks.objections(
            run.rulebook,
            run.request,
            self._evaluated(run).examination._replace(ungrounded=list(inputs.ungrounded)),
            inputs.usage,
            has_evidence=bool(inputs.evidence(run.policy, run.request, trusted)),
            halt=inputs.halt,
        )
        first = next(iter(strongest(by_mode(run.policy, objections)[Mode.ENFORCE])), None)
        if first:
            status = first.hold.value
            reason = first.reason
        elif run.request.action:
            status = "allow"
            is_plain = not objections and run.request.action.name in run.policy.actions
            reason = (
                "The action is declared, and every rule holds."
                if is_plain
                else "Nothing that is enforced objects."
            )
        else:
            status = "no_action"
            reason = "No action was proposed."
        return PolicyCheck(
            outcome=status,
            objections=tuple(objections),
            status=status,
            rule=first.rule if first else None,
            reason=reason,
        )

    def settle(self, db: Connection, run: Run) -> None:
        """Reserve an allowed action's room, while the totals are still locked."""
        charges = self._evaluated(run).examination.charges if run.request.action else ()
        if charges and run.has(LayerID.KARMA) and verdict_of(run).status is Status.COMPLETED:
            limits.reserve(db, run.id, charges, at_once=run.read_only)

    def still_holds(self, db: Connection, run: Run) -> bool:
        """Check the halt again: lifting it wakes only the runs that are already held."""
        request = run.request
        if request.action is None or verdict_of(run).hold is not Hold.WAIT:
            return True
        halts.lock_against_lifting(db)
        halt = halting.objection(db, request.realm, request.agent, request.action.name)
        return bool(halt and any(each.reason == halt.reason for each in run.objections))

    def regather(self, run: Run, recorded: PolicyInputs, original: Run) -> PolicyInputs:
        """Evaluate the replay's policy, loading what only it reads as of the run's time."""
        database = self.memory.database
        at = recorded.at or run.queued_at
        past = checks.load_past(
            database, run.rulebook, run.id, run.request, at, recorded.history, recorded.results
        )
        examination = checks.examine(run.rulebook, run.request, past)
        run.prepared[self] = Evaluated(at, past, examination)
        if (run.policy, run.rulebook.params) == (original.policy, original.rulebook.params):
            return recorded
        same = {
            (old.meter, old.settings.window): old.settings.id
            for old in original.rulebook.compiled.limits
        }
        usage = {}
        for charge in examination.charges:
            limit = charge.limit.settings
            known = recorded.usage.get(same.get((charge.limit.meter, limit.window), ""))
            usage[limit.id] = known or past_charges.usage_then(
                database, run.rulebook, run.id, run.request.realm, charge, at
            )
        return recorded.model_copy(
            update={"usage": usage, "ungrounded": tuple(examination.ungrounded)}
        )

    def _evaluated(self, run: Run) -> Evaluated:
        evaluated: Evaluated = run.prepared.get(self) or self._evaluate(run)
        return evaluated
