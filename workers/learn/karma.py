"""Karma enters a run in the ledger. Claims and reports are in `gate.claims`."""

from datetime import timedelta

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Status
from antahkarana.models.gate import ledger, objections, reservations
from antahkarana.models.gate.ledger import NewEntry
from antahkarana.workers.core.layer import Layer, Nothing
from antahkarana.workers.core.outcome import verdict_of
from antahkarana.workers.core.records import LedgerRecord
from antahkarana.workers.core.run import Run


class Karma(Layer[Nothing, LedgerRecord]):
    """Consequence: the ledger of what was proposed, allowed, claimed once, and how it ended."""

    id = LayerID.KARMA

    def decide(self, run: Run, inputs: Nothing) -> LedgerRecord:
        status = verdict_of(run).status
        action = run.request.action
        if action and status is Status.COMPLETED:
            settings = run.policy.action(action.name)
            resumed_later = action.pauses and run.pass_no > 1
            is_default = "valid_for" not in settings.model_fields_set
            seconds = run.request.ttl if resumed_later and is_default else settings.valid_for
            return LedgerRecord(outcome="claimable", verdict=status, claimable_for=seconds)
        return LedgerRecord(
            outcome="withheld" if action else "no_action", verdict=status, claimable_for=None
        )

    def apply(self, db: Connection, run: Run, inputs: Nothing, record: LedgerRecord) -> None:
        action = run.request.action
        until = run.now + timedelta(seconds=record.claimable_for) if record.claimable_for else None
        entry = NewEntry(
            run_id=run.id,
            realm=run.request.realm,
            agent=run.request.agent,
            action=action.name if action else None,
            verdict=record.verdict,
            fingerprint=action.fingerprint if action else None,
            claimable_until=until,
            likeness=action.likeness if action else None,
            entry_id=run.karma_id,
        )
        ledger.record(db, entry)
        objections.add(db, run.id, run.objections, run.shadow_objections)
        if until and run.high_stakes:
            reservations.hold_until(db, run.id, until)
        elif run.high_stakes and verdict_of(run).hold is not Hold.ASK:
            reservations.release(db, run.id)
