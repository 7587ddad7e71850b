"""What a run comes to, from what its layers have recorded so far."""

from dataclasses import replace

from antahkarana.contracts.names import Hold, Strategy
from antahkarana.gate import verdict
from antahkarana.gate.quorum import Quorums
from antahkarana.workers.core.records import ApprovalRecord, Calibration, Judgment
from antahkarana.workers.core.run import Run

PLANS = {
    Strategy.ANSWER_FROM_MEMORY: ("Answer from the memories in the context.",),
    Strategy.SEARCH_MORE: (
        "The memories are near the question, but may not answer it.",
        "Search another source, or say what is unsure.",
    ),
    Strategy.ASK_USER: ("Memory holds no answer.", "Ask the user, or say that it is not known."),
    Strategy.ACT: ("If the action is allowed, claim it.", "Carry it out.", "Report how it went."),
    Strategy.ESCALATE_TO_HUMAN: ("Wait for a person's answer.", "On a yes, claim, act and report."),
    Strategy.DISCARD: ("Do nothing.",),
}


def verdict_of(run: Run) -> verdict.Verdict:
    approval = run.record(ApprovalRecord)
    status = approval.status if approval else None
    found = verdict.decide(
        run.objections,
        approved=[objection.key for objection in run.objections] if status == "approved" else (),
        over_budget=status == "over_budget",
        now=run.now,
        expires_at=run.expires_at,
    )
    if found.hold is not Hold.ASK or not run.policy.approvers:
        return found
    quorums = Quorums(run.policy)
    shortages = (quorums.shortage(each.key) for each in verdict.asks(run.objections))
    return replace(found, reason=" ".join(dict.fromkeys(filter(None, (found.reason, *shortages)))))


def final_confidence(run: Run) -> float:
    """The confidence that the run ends with."""
    if calibration := run.record(Calibration):
        return calibration.confidence
    if run.request.confidence is not None:
        return run.request.confidence
    judgment = run.record(Judgment)
    return judgment.confidence if judgment else 0.0


def final_strategy(run: Run) -> tuple[Strategy | None, tuple[str, ...]]:
    """Buddhi's strategy and plan, unless the controller has since put the run to a person."""
    judgment = run.record(Judgment)
    approval = run.record(ApprovalRecord)
    if approval and approval.status in ("waiting", "over_budget"):
        return Strategy.ESCALATE_TO_HUMAN, PLANS[Strategy.ESCALATE_TO_HUMAN]
    return (judgment.strategy, judgment.plan) if judgment else (None, ())
