"""The verdict on a run: which objections stand, and the status that they come to.

The layers, `claim`, `policy test` and replay all decide through this module.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from antahkarana.contracts.names import Hold, LayerID, Mode, Status
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import Request
from antahkarana.contracts.signals import Objection

DUPLICATE = f"{LayerID.SABHA}:planner:"
"""How the key of the objection to a repeated action begins. The other run's id follows."""
_HOLDS = list(Hold)
_LAYERS = list(LayerID)
_STATUS = {
    Hold.EXPIRE: Status.EXPIRED,
    Hold.DENY: Status.BLOCKED,
    Hold.DEFER: Status.DEFERRED,
    Hold.WAIT: Status.DEFERRED,
    Hold.ASK: Status.AWAITING_APPROVAL,
    Hold.DISCARD: Status.DISCARDED,
}


@dataclass(frozen=True)
class Verdict:
    status: Status
    hold: Hold | None = None
    held_by: LayerID | None = None
    reason: str | None = None
    wake_at: datetime | None = None
    """When a run that waits makes its next pass, if nothing wakes it sooner."""


def by_mode(policy: Policy, objections: Iterable[Objection]) -> dict[Mode, tuple[Objection, ...]]:
    """Split objections by mode. Only those that are enforced take part in a verdict."""
    every = list(objections)
    return {
        mode: tuple(each for each in every if policy.mode_of(each.mode) is mode) for mode in Mode
    }


def unresolved(objections: Iterable[Objection], approved: Collection[str] = ()) -> list[Objection]:
    """The objections that decide the run. A person's yes lifts the asks whose keys are `approved`,
    and nothing else."""
    return [
        objection
        for objection in strongest(objections)
        if objection.hold is not Hold.ASK or objection.key not in approved
    ]


def asks(objections: Iterable[Objection]) -> list[Objection]:
    """What a person would be asked. Nothing, if something stronger holds the run."""
    return [objection for objection in strongest(objections) if objection.hold is Hold.ASK]


def is_stopped(objections: Iterable[Objection]) -> bool:
    """Whether something holds the run that a person's yes can't lift."""
    return any(objection.hold is not Hold.ASK for objection in strongest(objections))


def rejection(by: str, reason: str | None) -> str:
    return f"{by} rejected it: {reason}" if reason else f"{by} rejected it."


def refuse_unresumable(request: Request, objections: Iterable[Objection]) -> Objection | None:
    """The denial of an action that would be held, and couldn't be resumed as proposed."""
    held = strongest(objections)
    error = request.action and request.action.resume_error
    if not (error and held and held[0].hold in (Hold.ASK, Hold.WAIT)):
        return None
    reason = f"It would be held, and could not be resumed with the same values: {error}"
    return Objection(
        layer=LayerID.VIVEKA, hold=Hold.DENY, rule="resume", reason=reason, mode=Mode.ENFORCE
    )


def decide(
    objections: Iterable[Objection],
    *,
    approved: Collection[str],
    over_budget: bool,
    now: datetime,
    expires_at: datetime,
) -> Verdict:
    if not (held := unresolved(objections, approved)):
        return Verdict(Status.COMPLETED)
    hold = held[0].hold
    reasons = [objection.reason for objection in held]
    status = _STATUS[hold]
    wake_at = None
    if hold is Hold.WAIT:
        wake_at = min([expires_at, *(objection.until for objection in held if objection.until)])
    elif hold is Hold.ASK and over_budget:
        tomorrow = datetime.combine(now.astimezone(UTC).date() + timedelta(days=1), time(), UTC)
        status = Status.DEFERRED
        wake_at = min(expires_at, tomorrow)
        reasons.append("Today's budget of asks doesn't admit it, but a person can still answer.")
    elif hold is Hold.ASK:
        wake_at = expires_at
    return Verdict(status, hold, held[0].layer, " ".join(reasons), wake_at)


def strongest(objections: Iterable[Objection]) -> list[Objection]:
    """The objections with the strongest hold, in the layers' order."""
    ranked = sorted(
        objections, key=lambda each: (_HOLDS.index(each.hold), _LAYERS.index(each.layer))
    )
    return [objection for objection in ranked if objection.hold is ranked[0].hold]
