"""The Witness's first turn: it checks the confidence that the caller claims."""

from sqlalchemy import Connection

from antahkarana.contracts.names import LayerID
from antahkarana.workers.decide.buddhi import Decision
from antahkarana.workers.layer import Layer, Nothing
from antahkarana.workers.run import Run, Verdict


class Calibration(Verdict, frozen=True):
    artifact = "confidence_calibration"

    claimed: float
    evidenced: float
    confidence: float
    overclaimed: bool


class Ratification(Layer[Nothing, Calibration]):
    id = LayerID.WITNESS
    is_main = False

    def gather(self, db: Connection, run: Run) -> Nothing | None:
        return Nothing() if run.request.confidence is not None and run.last(Decision) else None

    def decide(self, run: Run, inputs: Nothing) -> Calibration:
        decision = run.verdict(Decision)
        claimed, evidenced = run.request.confidence or 0.0, decision.confidence if decision else 0.0
        overclaimed = claimed - evidenced > run.tuning.overclaim_margin
        confidence = evidenced if overclaimed else claimed
        return Calibration(
            outcome="lowered" if overclaimed else "ratified",
            certainty=confidence,
            claimed=claimed,
            evidenced=evidenced,
            confidence=confidence,
            overclaimed=overclaimed,
        )


def confidence(run: Run) -> float:
    """The confidence that the run ends with."""
    if calibration := run.verdict(Calibration):
        return calibration.confidence
    if run.request.confidence is not None:
        return run.request.confidence
    decision = run.verdict(Decision)
    return decision.confidence if decision else 0.0
