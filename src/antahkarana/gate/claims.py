"""The app's calls around a side effect: the one claim or a withdrawal, and then the report."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache
from antahkarana.contracts.access import Event
from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import LayerID, Outcome, Status
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.result import LedgerEntry
from antahkarana.gate.claim_check import ClaimCheck
from antahkarana.models.admin import outbox
from antahkarana.models.audit import audit
from antahkarana.models.db.base import Values
from antahkarana.models.db.database import Database
from antahkarana.models.gate import ledger, reservations
from antahkarana.models.gate.ledger import ClaimState, LedgerRow
from antahkarana.models.runs import endings, progress, runs
from antahkarana.models.runs.runs import ContentRow, RunRow
from antahkarana.utils.parsing import not_found


class Claims:
    def __init__(self, database: Database, policy_cache: PolicyCache) -> None:
        self._database = database
        self._policy_cache = policy_cache

    def claim(self, run_id: UUID, facts: dict[str, Any] | None) -> bool:
        """Take an allowed action, if the current policy still allows it on the latest facts.

        The rules may be slow, so they are evaluated between two transactions. If anything that they
        read has changed by the second, they are evaluated again.
        """
        while True:
            with self._database.begin() as db:
                if (state := ledger.claim_state(db, run_id)) is None:
                    raise not_found("run", run_id)
                if not state.unclaimed:
                    return False
                check = ClaimCheck(db, self._policy_cache, run_id, state, facts)
            check.evaluate(self._database)
            with self._database.begin() as db:
                ledger.lock_for_claim(db, run_id)
                latest = ledger.claim_state(db, run_id) if check.lock(db) else None
                if latest is None or not state.is_same(latest):
                    continue
                if facts is not None:
                    runs.change_content(db, run_id, {ContentRow.fresh_facts: facts})
                if refusal := check.refusal(db):
                    ledger.change(db, run_id, {LedgerRow.refusal: refusal})
                    _log_claim(db, run_id, state, facts, refusal)
                    return False
                if latest.claimable_until is None or latest.claimable_until <= latest.now:
                    return False
                ledger.claim(db, run_id)
                _log_claim(db, run_id, state, facts, None)
                check.record_charges(db)
                return True

    def withdraw(self, run_id: UUID, reason: str | None) -> LedgerEntry:
        """End a run that waits, or take back its unclaimed permission. Either frees its room."""
        because = f"It was withdrawn: {reason}" if reason else "It was withdrawn."
        with self._database.begin() as db:
            if runs.get(db, run_id, lock=True) is None:
                raise not_found("run", run_id)
            content = runs.get_content(db, run_id)
            if content and not content.request.get("action"):
                raise Conflict("This run proposed no action, so there is none to withdraw.")
            endings.abort_runs(db, [run_id], Status.DISCARDED, because)
            entry = _locked_entry(db, run_id)
            if entry.claimed_at:
                raise Conflict("It has been claimed, so it is too late. Report how it went.")
            if ledger.withdraw(db, [run_id], because):
                reservations.release(db, run_id)
                ledger.add_to_audit_log(db, EntryKind.WITHDRAWAL, entry, details={"reason": reason})
            elif entry.claimable_until and not entry.refusal:  # it has lapsed, and is now seen to
                ledger.change(db, run_id, {LedgerRow.refusal: because})
            return ledger.as_entry(_locked_entry(db, run_id))

    def report(
        self, run_id: UUID, outcome: Outcome, regret: bool, lesson: str | None
    ) -> LedgerEntry:
        """Record how an action ended. An outcome stands, unless a regret comes to correct it."""
        with self._database.begin() as db:
            before = _locked_entry(db, run_id)
            changes = _reported(before, outcome, regret, lesson)
            after = replace(before, **changes)
            _log_report(db, before, after)
            if regret and not before.rollback:
                task = {"realm": before.realm, "agent": before.agent, "action": before.action}
                outbox.post(db, Event.ROLLBACK_NEEDED, {"trace_id": run_id} | task)
            if outcome is Outcome.FAILURE:
                reservations.release(db, run_id)
            if before.claimed_at is None and not self._is_read_only(db, before):
                runs.change(db, run_id, {RunRow.flagged: True})  # the app acted without a claim
            if outcome is Outcome.SUCCESS and not after.regret:  # the agent may have recovered
                progress.wake_soon(db, before.realm, before.agent, LayerID.BHAVA)
            is_news = (before.outcome, before.regret) != (after.outcome, after.regret)
            return ledger.as_entry(ledger.report(db, run_id, changes, is_news=is_news))

    def ledger(
        self, realm: str | None, limit: int, before: UUID | None, *, rollbacks: bool
    ) -> list[LedgerEntry]:
        filters: Values = {LedgerRow.rollback: "open" if rollbacks else None}
        with self._database.begin() as db:
            return [
                ledger.as_entry(row) for row in ledger.recent(db, realm, limit, before, filters)
            ]

    def complete_rollback(self, run_id: UUID) -> LedgerEntry:
        with self._database.begin() as db:
            entry = _locked_entry(db, run_id)
            if entry.rollback is None:
                raise Conflict(
                    "This action has no rollback task. Report it with regret=True first."
                )
            if entry.rollback != "done":
                ledger.add_to_audit_log(db, EntryKind.ROLLBACK, entry)
            return ledger.as_entry(ledger.change(db, run_id, {LedgerRow.rollback: "done"}))

    def _is_read_only(self, db: Connection, entry: LedgerRow) -> bool:
        return self._policy_cache.current(db).rulebook.policy.action(entry.action or "").read_only


def _locked_entry(db: Connection, run_id: UUID) -> LedgerRow:
    if entry := ledger.get_locked(db, run_id):
        return entry
    if (run := runs.get(db, run_id, lock=True)) is None:
        raise not_found("run", run_id)
    if (entry := ledger.get(db, run_id)) is None:
        state = "erased" if run.erased_at else run.status
        raise Conflict(f"The run is {state}, and has no entry in the ledger.")
    return entry


def _log_claim(
    db: Connection,
    run_id: UUID,
    state: ClaimState,
    fresh_facts: dict[str, Any] | None,
    refusal: str | None,
) -> None:
    request = state.request
    action = request["action"]
    standing_ids = [yes["standing_id"] for yes in state.yeses or () if yes["standing_id"]]
    details = {
        "arguments": action.get("arguments", {}),
        "fresh_facts": state.fresh_facts if fresh_facts is None else fresh_facts,
    }
    audit.add(
        db,
        EntryKind.REFUSAL if refusal else EntryKind.CLAIM,
        realm=request.get("realm", DEFAULT),
        run_id=run_id,
        facts={
            "agent": request.get("agent", DEFAULT),
            "action": action["name"],
            "policy_id": state.policy_id,
        }
        | ({"standing_approval_ids": standing_ids} if standing_ids else {}),
        details=details | ({"reason": refusal} if refusal else {}),
    )


def _log_report(db: Connection, before: LedgerRow, entry: LedgerRow) -> None:
    """Add a report to the audit log, unless it only repeats the last one."""
    if (before.outcome, before.regret, before.lesson) != (
        entry.outcome,
        entry.regret,
        entry.lesson,
    ):
        facts: dict[str, object] = {
            "outcome": entry.outcome,
            "regret": entry.regret,
            "reported": True,
        }
        details: dict[str, object] = {"lesson": entry.lesson} if entry.lesson else {}
        ledger.add_to_audit_log(db, EntryKind.OUTCOME, entry, facts, details)


def _reported(
    entry: LedgerRow, outcome: Outcome, regret: bool, lesson: str | None
) -> dict[str, Any]:
    """Return what a report changes in a ledger entry."""
    if entry.claimable_until is None:
        raise Conflict(
            f"This run allowed no action (it is {entry.verdict}), so none can be reported."
        )
    if entry.outcome not in (None, Outcome.UNKNOWN, outcome) and not regret:
        raise Conflict(f"It was reported as a {entry.outcome}. Pass regret=True to correct that.")
    changes: dict[str, Any] = {"outcome": outcome}
    if regret:
        lesson = lesson or entry.lesson or f"An earlier {entry.action} in this realm was regretted."
        changes |= {"regret": True, "rollback": entry.rollback or "open"}
    return changes | ({"lesson": lesson} if lesson else {})
