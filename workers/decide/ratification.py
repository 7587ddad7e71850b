"""The Witness's first turn: it checks the confidence that the caller claims."""

from sqlalchemy import Connection

from antahkarana.contracts.names import LayerID
from antahkarana.workers.core.layer import Layer, Nothing
from antahkarana.workers.core.records import Calibration, Judgment
from antahkarana.workers.core.run import Run


class Ratification(Layer[Nothing, Calibration]):
    id = LayerID.WITNESS
    is_main = False

    def gather(self, db: Connection, run: Run) -> Nothing | None:
        return Nothing() if run.request.confidence is not None and run.record(Judgment) else None

    def decide(self, run: Run, inputs: Nothing) -> Calibration:
        judgment = run.record(Judgment)
        claimed = run.request.confidence or 0.0
        evidenced = judgment.confidence if judgment else 0.0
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
