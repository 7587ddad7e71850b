"""The app's two calls around a side effect: the one claim, and the report."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, func

from antahkarana.contracts.access import Event
from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import Hold, Outcome
from antahkarana.contracts.signals import Objection, strongest
from antahkarana.models import asks, ledger, memories, outbox, reservations, runs
from antahkarana.models.base import Record
from antahkarana.policy.rulebook import Rulebook
from antahkarana.workers.guard.viveka import evidence_of
from antahkarana.workers.run import Run


def claim(db: Connection, run: Run, current: Rulebook, facts: dict[str, Any] | None) -> bool:
    """Take an allowed action, if the current policy still allows it on the latest facts."""
    entry, action = ledger.get(db, run.id), run.request.action
    if action is None or entry is None or entry.claimed_at or not entry.claimable_until:
        return False
    if facts is not None:
        runs.change_content(db, run.id, fresh_facts=facts)
        action = action.model_copy(update={"facts": facts})
    today = replace(
        run, rulebook=current, request=run.request.model_copy(update={"action": action})
    )
    if refusals := _refusals(db, today):
        ledger.change(db, run.id, refusal=" ".join(one.reason for one in refusals))
        return False
    return ledger.claim(db, run.id)


def report(
    db: Connection, entry: Record, outcome: Outcome, regret: bool, lesson: str | None
) -> Record:
    """Record how an action ended. An outcome stands, unless a regret comes to correct it."""
    if entry.claimable_until is None:
        raise Conflict(
            f"This run allowed no action (it is {entry.verdict}), so none can be reported."
        )
    if entry.outcome not in (None, Outcome.UNKNOWN, outcome) and not regret:
        raise Conflict(f"It was reported as a {entry.outcome}. Pass regret=True to correct that.")
    news: dict[str, object] = {"outcome": outcome, "claimed_at": entry.claimed_at or func.now()}
    if entry.outcome != outcome or (regret and not entry.regret):
        news["reported_at"] = func.now()
    if regret:
        lesson = lesson or entry.lesson or f"An earlier {entry.action} in this realm was regretted."
        news |= {"regret": True, "rollback": entry.rollback or "open"}
    if regret and not entry.rollback:
        task = {
            "trace_id": entry.run_id,
            "realm": entry.realm,
            "agent": entry.agent,
            "action": entry.action,
        }
        outbox.post(db, [(Event.ROLLBACK_NEEDED, task)])
    if lesson:
        news["lesson"] = lesson
    if entry.claimed_at is None:  # the app acted without a claim, which someone should look at
        runs.change(db, entry.run_id, flagged=True)
    if outcome is Outcome.FAILURE:
        reservations.release(db, entry.run_id)
    return ledger.change(db, entry.run_id, **news)


def _refusals(db: Connection, run: Run) -> list[Objection]:
    rulebook, request = run.rulebook, run.request
    evidence = rulebook.on_evidence(request, found=bool(memories.by_id(db, evidence_of(run))))
    held = strongest([*rulebook.objections(request), *evidence])
    if held and held[0].hold is Hold.ASK and (ask := asks.get(db, run.id)) and ask.approved:
        return [one for one in held if one.key not in ask.objections]
    return held
