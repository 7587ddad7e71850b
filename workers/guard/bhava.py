"""Bhava measures pressure: on the runtime, and on an agent whose actions go wrong."""

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID
from antahkarana.contracts.signals import Objection
from antahkarana.models.gate import ledger
from antahkarana.workers.core.layer import Layer
from antahkarana.workers.core.pressure import FailureCounts, count_failures, degraded, narrowed_by
from antahkarana.workers.core.records import Pressure
from antahkarana.workers.core.run import Run


class Bhava(Layer[FailureCounts, Pressure]):
    """Pressure: load narrows the work, and an agent whose actions go wrong is slowed."""

    id = LayerID.BHAVA

    def gather(self, db: Connection, run: Run) -> FailureCounts:
        request = run.request
        window = run.tuning.failure_window_seconds
        since = run.snapshot.seconds_since_trouble
        if since is None or since >= window:
            return FailureCounts()
        reports = run.read(ledger.recent_reports, db, request.agent, request.realm, window)
        return count_failures(reports, run.tuning)

    def decide(self, run: Run, inputs: FailureCounts) -> Pressure:
        scope = degraded(inputs, run.tuning)
        signals = narrowed_by(run)
        where = "in this realm" if scope == "realm" else "in several realms"
        reason = (
            f"This agent's recent actions {where} failed or were regretted. "
            "Its risky actions wait, and go on by themselves once it recovers."
        )
        wait = Objection(
            layer=self.id, hold=Hold.WAIT, rule="degraded", reason=reason, until=inputs.eases_at
        )
        return Pressure(
            outcome="degraded" if scope else "narrowed" if signals else "normal",
            objections=(wait,) if scope and run.high_stakes else (),
            narrowed_by=signals,
            degraded=scope,
            bad_actions=inputs.bad_here,
        )
