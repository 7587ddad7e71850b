"""How a run ends or is held. No other code does either, so every ending sends one `run.ended`."""

from collections.abc import Sequence
from contextlib import suppress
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
from antahkarana.models.db import pending
from antahkarana.models.db.base import fetch_all
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.gate import ledger, reservations
from antahkarana.models.gate.ledger import NewEntry
from antahkarana.models.runs import runs


class Ending(NamedTuple):
    id: UUID
    status: Status
    reason: str | None
    held_by: LayerID | None = None
    wake_at: datetime | None = None
    """Set for a run that is held, and will make another pass. With None, the run has ended."""
    strategy: Strategy | None = None
    confidence: float | None = None
    flagged: bool = False


class OpenRun(NamedTuple):
    """A run that this transaction has locked, and that has not ended."""

    id: UUID
    realm: str
    agent: str
    policy_id: int | None
    action: dict[str, Any] | None
    on_behalf_of: str | None


_FINISH = Write(
    finished="""
        UPDATE antahkarana.runs r
        SET status = e.status, held_by = e.held_by, reason = e.reason, wake_at = e.wake_at,
            strategy = e.strategy, confidence = e.confidence, flagged = e.flagged,
            done = done | :bits, resends = 0, attempts = 0, touched_at = now(),
            progressed_at = CASE WHEN :bits = 0 THEN progressed_at ELSE now() END
        FROM json_to_recordset(CAST(:endings AS json)) AS e (id uuid, status text, held_by text,
            reason text, wake_at timestamptz, strategy text, confidence float, flagged boolean,
            action text),
            set_config('synchronous_commit', 'on', true) durable
        WHERE r.id = ANY(CAST(:ids AS uuid[])) AND r.id = e.id AND durable IS NOT NULL
        RETURNING r.id AS trace_id, r.realm, r.agent, e.action, r.status, r.held_by, r.wake_at""",
    ending_events=outbox.posting(f"""(
        SELECT unnest(CASE WHEN wake_at IS NOT NULL THEN ARRAY['{Event.ASK_WAITING}']
                WHEN status = 'expired' AND a.approved IS NULL AND cardinality(a.reasons) > 0
                THEN ARRAY['{Event.ASK_EXPIRED}', '{Event.RUN_ENDED}']
                ELSE ARRAY['{Event.RUN_ENDED}'] END),
            CAST(to_jsonb(f) - 'wake_at' || CASE WHEN wake_at IS NULL THEN jsonb_build_object(
                'approved', coalesce(a.approved AND status = 'completed', false),
                'answers', ARRAY(
                    SELECT jsonb_build_object(
                        'by', answered_by, 'approved', approved, 'reason', reason, 'edited', edited)
                    FROM antahkarana.votes WHERE run_id = trace_id AND NOT void ORDER BY id))
            ELSE jsonb_build_object('reasons', a.reasons, 'recommended', a.recommended) END AS json)
        FROM finished f LEFT JOIN antahkarana.asks a ON a.run_id = trace_id
        WHERE wake_at IS NULL OR status = 'awaiting_approval')"""),
)
_LOCK_OPEN = Prepared("""
    SELECT r.id, r.realm, r.agent, r.policy_id, c.request -> 'action' AS action,
        c.request ->> 'on_behalf_of' AS on_behalf_of
    FROM antahkarana.runs r LEFT JOIN antahkarana.contents c ON c.run_id = r.id
    WHERE r.id = ANY(CAST(:ids AS uuid[]))
    AND (r.status IN ('queued', 'running') OR r.wake_at IS NOT NULL)
    ORDER BY r.id FOR NO KEY UPDATE OF r
""")


def finish_runs(db: Connection, endings: Sequence[tuple[OpenRun, Ending]], bits: int = 0) -> None:
    """Store endings with their events, and mark groups done. The commit will wait for the disk."""
    rows = [ending._asdict() | {"action": _name(run)} for run, ending in endings]
    ids = [run.id for run, _ in endings]
    _FINISH.defer(db, {"ids": ids, "endings": to_json(rows).decode(), "bits": bits})
    audit.add_many(db, [_verdict(run, run.action, ending) for run, ending in endings if run.action])


def abort_runs(db: Connection, ids: Sequence[UUID], status: Status, reason: str) -> None:
    """End the open runs among these without their remaining layers, and free what they reserved."""
    if not (open_runs := fetch_all(db, OpenRun, _LOCK_OPEN, {"ids": list(ids)})):
        return
    flagged = status is Status.FAILED
    finish_runs(db, [(run, Ending(run.id, status, reason, flagged=flagged)) for run in open_runs])
    runs.drop_embeddings(db, [run.id for run in open_runs])
    pending.send(db)
    for run in open_runs:
        # The ledger may be what the run failed on, and that must not keep it from ending.
        with suppress(exc.DBAPIError, psycopg.Error), db.begin_nested():
            reservations.release(db, run.id)
            ledger.record(db, NewEntry(run.id, run.realm, run.agent, _name(run), status))
            pending.send(db)


def _name(run: OpenRun) -> str | None:
    return run.action["name"] if run.action else None


def _verdict(run: OpenRun, action: dict[str, Any], ending: Ending) -> NewAuditEntry:
    facts = {
        "agent": run.agent,
        "action": action["name"],
        "status": ending.status,
        "held_by": ending.held_by,
        "policy_id": run.policy_id,
    }
    details = {
        "arguments": action.get("arguments", {}),
        "facts": action.get("facts", {}),
        "on_behalf_of": run.on_behalf_of,
        "reason": ending.reason,
    }
    return NewAuditEntry(EntryKind.VERDICT, run.realm, run.id, facts, details)
