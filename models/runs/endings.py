"""How a run ends or is held. No other code does either, so every ending sends one `run.ended`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

import psycopg
from pydantic_core import to_json
from sqlalchemy import Connection, exc

from antahkarana.contracts.access import Event
from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.names import LayerID, Status, Strategy
from antahkarana.models.admin import outbox
from antahkarana.models.audit import audit
from antahkarana.models.audit.audit import NewAuditEntry
from antahkarana.models.db.base import fetch_all
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.gate import ledger, reservations
from antahkarana.models.gate.ledger import NewEntry


@dataclass(frozen=True)
class Ending:
    id: UUID
    status: Status
    reason: str | None
    held_by: LayerID | None = None
    wake_at: datetime | None = None
    """Set for a run that is held, and will make another pass. With None, the run has ended."""
    strategy: Strategy | None = None
    confidence: float | None = None
    flagged: bool = False


class FinishedRun(NamedTuple):
    id: UUID
    realm: str
    agent: str
    status: str
    held_by: str | None
    wake_at: datetime | None
    action: str | None
    approved: bool | None
    reasons: list[str] | None
    recommended: str | None
    answers: list[dict[str, Any]] | None
    reason: str | None
    policy_id: int | None
    request: dict[str, Any] | None
    """The request, if the run has an action."""


_FINISH = Prepared("""
    UPDATE antahkarana.runs r
    SET status = e.status, held_by = e.held_by, reason = e.reason, wake_at = e.wake_at,
        strategy = e.strategy, confidence = e.confidence, flagged = e.flagged
    FROM json_to_recordset(CAST(:endings AS json)) AS e (id uuid, status text, held_by text,
        reason text, wake_at timestamptz, strategy text, confidence float, flagged boolean)
    LEFT JOIN antahkarana.asks a ON a.run_id = e.id
    LEFT JOIN antahkarana.contents c ON c.run_id = e.id
    WHERE r.id = e.id AND (r.status IN ('queued', 'running') OR r.wake_at IS NOT NULL)
    RETURNING r.id, r.realm, r.agent, r.status, r.held_by, r.wake_at,
        c.request -> 'action' ->> 'name' AS action, a.approved, a.reasons, a.recommended,
        (SELECT json_agg(json_build_object('by', answered_by, 'approved', approved,
                                           'reason', reason, 'edited', edited) ORDER BY id)
         FROM antahkarana.votes WHERE run_id = r.id AND NOT void) AS answers,
        r.reason, r.policy_id,
        CASE WHEN c.request -> 'action' ->> 'name' IS NOT NULL THEN c.request END AS request
""")


def finish_runs(db: Connection, endings: Sequence[Ending]) -> list[FinishedRun]:
    """Store the endings with their events. A run that has ended already is left as it is."""
    finished = fetch_all(db, FinishedRun, _FINISH, {"endings": to_json(endings).decode()})
    events = []
    for run in finished:
        data = {
            "trace_id": run.id,
            "realm": run.realm,
            "agent": run.agent,
            "action": run.action,
            "status": run.status,
            "held_by": run.held_by,
        }
        if run.wake_at is None:
            approved = bool(run.approved) and run.status == Status.COMPLETED
            events.append(
                (Event.RUN_ENDED, data | {"approved": approved, "answers": run.answers or []})
            )
        elif run.status == Status.AWAITING_APPROVAL:
            ask = {"reasons": run.reasons, "recommended": run.recommended}
            events.append((Event.ASK_WAITING, data | ask))
    outbox.post(db, events)
    audit.add_many(db, [_verdict(run, run.request) for run in finished if run.request])
    return finished


def _verdict(run: FinishedRun, request: dict[str, Any]) -> NewAuditEntry:
    facts = {
        "agent": run.agent,
        "action": run.action,
        "status": run.status,
        "held_by": run.held_by,
        "policy_id": run.policy_id,
    }
    details = {
        "arguments": request["action"].get("arguments", {}),
        "facts": request["action"].get("facts", {}),
        "on_behalf_of": request.get("on_behalf_of"),
        "reason": run.reason,
    }
    return NewAuditEntry(EntryKind.VERDICT, run.realm, run.id, facts, details)


def abort_runs(db: Connection, ids: Sequence[UUID], status: Status, reason: str) -> None:
    """End the open runs among these without their remaining layers, and free what they reserved."""
    endings = [Ending(run_id, status, reason, flagged=status is Status.FAILED) for run_id in ids]
    for run in finish_runs(db, endings):
        # The ledger may be what the run failed on, and that must not keep it from ending.
        with suppress(exc.DBAPIError, psycopg.Error), db.begin_nested():
            reservations.release(db, run.id)
            ledger.record(db, NewEntry(run.id, run.realm, run.agent, run.action, status))
