"""Karma enters a run in the ledger. Claims and reports on the entry are in `claims`."""

from datetime import timedelta

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Status
from antahkarana.models import ledger, reservations
from antahkarana.workers.guard.settlement import settle
from antahkarana.workers.layer import Layer, Nothing
from antahkarana.workers.run import Run, Verdict


class Entry(Verdict, frozen=True):
    artifact = "action_ledger"

    verdict: Status
    claimable_for: float | None
    """In seconds, for an action that is allowed."""


class Karma(Layer[Nothing, Entry]):
    """Consequence: the ledger of what was proposed, allowed, claimed once, and how it ended."""

    id = LayerID.KARMA

    def decide(self, run: Run, inputs: Nothing) -> Entry:
        status, action = settle(run).status, run.request.action
        seconds = (
            run.policy.action(action.name).valid_for
            if action and status is Status.COMPLETED
            else None
        )
        outcome = "claimable" if seconds else "withheld" if action else "no_action"
        return Entry(outcome=outcome, verdict=status, claimable_for=seconds)

    def apply(self, db: Connection, run: Run, verdict: Entry) -> None:
        request, action = run.request, run.request.action
        until = (
            run.now + timedelta(seconds=verdict.claimable_for) if verdict.claimable_for else None
        )
        ledger.record(
            db,
            run.id,
            realm=request.realm,
            agent=request.agent,
            action=action and action.name,
            fingerprint=action and action.fingerprint,
            verdict=verdict.verdict,
            claimable_until=until,
        )
        if until and run.high_stakes:
            reservations.hold_until(db, run.id, until)
        elif run.high_stakes and settle(run).hold is not Hold.ASK:
            reservations.release(db, run.id)
