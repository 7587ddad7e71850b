"""The Witness audits a run from its impressions. It is a report, and no claim of awareness."""

import math

from antahkarana.contracts.names import LayerID
from antahkarana.workers.core.layer import Layer, Nothing
from antahkarana.workers.core.outcome import final_confidence
from antahkarana.workers.core.records import (
    Alignment,
    Calibration,
    Deliberation,
    Envelope,
    Judgment,
    Pressure,
    Reflection,
    WorkingMemory,
)
from antahkarana.workers.core.run import Run


class Witness(Layer[Nothing, Reflection]):
    """Audit: a run's uncertainty, coherence and quality. A poor run is flagged for review."""

    id = LayerID.WITNESS

    def decide(self, run: Run, inputs: Nothing) -> Reflection:
        judgment = run.record(Judgment)
        attention = run.record(WorkingMemory)
        confidence = judgment.confidence if judgment else final_confidence(run)
        disagreements = _disagreements(run)
        penalties = _quality_penalties(run)
        coherence = math.prod(disagreements.values())
        # An honest "I don't know" halves the quality, which alone flags nothing.
        quality = coherence * math.prod(penalties.values()) * (1 + confidence) / 2
        review = quality < run.tuning.review_quality or bool(
            run.advice_on("witness.reflection").review
        )
        return Reflection(
            outcome="review" if review else "sound",
            certainty=quality,
            uncertainty=round(1 - confidence, 3),
            coherence=round(coherence, 3),
            quality=round(quality, 3),
            review=review,
            findings=tuple(name for name, kept in (disagreements | penalties).items() if kept < 1),
            evidence_coverage=attention.salience_map["relevance"] if attention else 0.0,
        )


def _disagreements(run: Run) -> dict[str, float]:
    """Where the layers disagree with the request. Each is the share of coherence that is kept."""
    factors = {}
    if (claim := run.record(Calibration)) and claim.overclaimed:
        factors["overclaim"] = 1 - (claim.claimed - claim.evidenced)
    if (alignment := run.record(Alignment)) and alignment.outcome == "drift":
        factors["drift"] = (1 + (alignment.goal_alignment_score or 0) / run.tuning.on_goal) / 2
    if (council := run.record(Deliberation)) and council.votes:
        against = sum(vote.vote == "object" for vote in council.votes.values())
        factors["council_objects"] = 1 - against / len(council.votes)
    return factors


def _quality_penalties(run: Run) -> dict[str, float]:
    """What the run had to do without."""
    factors = {}
    if (envelope := run.record(Envelope)) and not envelope.trusted:
        factors["untrusted_source"] = envelope.trust / run.agent.min_trust
    if pressure := run.record(Pressure):
        factors |= dict.fromkeys(pressure.narrowed_by, 0.85)
    return factors
