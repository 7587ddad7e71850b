"""Prana's record of a run's admission. The queue itself is `antahkarana.tasks.admission.queue`."""

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.workers.core.layer import Layer
from antahkarana.workers.core.records import Admission
from antahkarana.workers.core.run import Run


class AdmissionInputs(Frozen, frozen=True):
    waited: float
    overdue: bool


class Prana(Layer[AdmissionInputs, Admission]):
    """Admission: who runs next, and who has waited too long to run at all."""

    id = LayerID.PRANA

    def gather(self, db: Connection, run: Run) -> AdmissionInputs:
        # Loading a model since the step began is work, and not waiting.
        waited = (run.loaded_at - run.queued_at).total_seconds()
        return AdmissionInputs(waited=round(waited, 3), overdue=run.now >= run.expires_at)

    def decide(self, run: Run, inputs: AdmissionInputs) -> Admission:
        reason = f"It waited past its time to live of {run.request.ttl:g} s. Send it again."
        if run.pass_no > 1:
            reason = "It was held until its time to live had passed. Send it again."
        expiry = Objection(
            layer=self.id, hold=Hold.EXPIRE, rule="ttl", reason=reason, mode=Mode.ENFORCE
        )
        return Admission(
            outcome="expired" if inputs.overdue else "admitted",
            objections=(expiry,) if inputs.overdue else (),
            priority=run.request.priority,
            urgent=run.request.priority >= run.tuning.urgent_priority,
            waited_seconds=inputs.waited,
        )
