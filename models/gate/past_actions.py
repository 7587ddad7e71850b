"""What is left of an allowed action after its run's words were forgotten, or its run was dropped.

While the run is kept, the ledger says what became of the action, and this row holds only its
arguments. Once the run has gone, the row has an `allowed_at`, and stands alone.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from pydantic_core import to_json
from sqlalchemy import JSON, Connection, Index, delete, select, text
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import BigInt, Row, among, fetch_all
from antahkarana.models.gate.selecting import Reach, reached_by


class PastActionRow(Row):
    __tablename__ = "past_actions"
    __table_args__ = (
        Index(None, "realm", "claimed_at", "run_id"),
        Index("past_actions_with_words", "run_id", postgresql_where=text("has_words")),
    )

    run_id: Mapped[UUID] = mapped_column(primary_key=True)
    seq: Mapped[BigInt]
    realm: Mapped[str]
    agent: Mapped[str]
    session: Mapped[str | None]
    action: Mapped[str]
    arguments: Mapped[dict[str, Any]] = mapped_column(JSON)
    context: Mapped[dict[str, Any]] = mapped_column(JSON)
    has_words: Mapped[bool]
    forgotten: Mapped[bool]
    allowed_at: Mapped[datetime | None] = mapped_column(index=True)
    claimed_at: Mapped[datetime | None]
    outcome: Mapped[str | None]


class StoredAction(NamedTuple):
    run_id: UUID
    action: str
    arguments: dict[str, Any]
    context: dict[str, Any]
    """The rest of what a limit can read: `facts`, `source`, `speaker` and `on_behalf_of`."""
    forgotten: bool


class Kept(NamedTuple):
    run_id: UUID
    arguments: dict[str, Any]
    context: dict[str, Any]
    has_words: bool
    forgotten: bool


ARGUMENTS = """CASE WHEN c.run_id IS NOT NULL
    THEN coalesce(c.request -> 'action' -> 'arguments', '{}') END"""
CONTEXT = """CASE WHEN c.run_id IS NOT NULL THEN json_build_object(
    'facts', coalesce(c.fresh_facts, c.request -> 'action' -> 'facts', '{}'),
    'source', coalesce(c.request -> 'source', '{}'),
    'speaker', c.request -> 'speaker', 'on_behalf_of', c.request -> 'on_behalf_of') END"""
"""SQL for an action's context. Like the SQL above, it reads a row `c` of `contents`."""

_OF_RUNS = text(f"""
    SELECT run_id, l.action, {ARGUMENTS} AS arguments, {CONTEXT} AS context, false AS forgotten
    FROM antahkarana.ledger l JOIN antahkarana.contents c USING (run_id)
    WHERE run_id = ANY(:runs) AND l.action IS NOT NULL AND l.claimable_until IS NOT NULL
""")
_PUT = text("""
    WITH kept AS (
        SELECT * FROM json_to_recordset(CAST(:rows AS json)) AS kept (
            run_id uuid, arguments json, context json, has_words boolean, forgotten boolean)
    ), changed AS (
        UPDATE antahkarana.past_actions p
        SET arguments = k.arguments, context = k.context, has_words = k.has_words
        FROM kept k WHERE k.run_id = p.run_id
    )
    INSERT INTO antahkarana.past_actions
    SELECT r.id, r.seq, l.realm, l.agent, r.session, l.action,
           k.arguments, k.context, k.has_words, k.forgotten
    FROM kept k JOIN antahkarana.ledger l USING (run_id) JOIN antahkarana.runs r ON r.id = l.run_id
    ON CONFLICT DO NOTHING
""")
_DETACH = text("""
    UPDATE antahkarana.past_actions p
    SET allowed_at = least(l.claimed_at, coalesce(r.progressed_at, l.created_at)),
        claimed_at = l.claimed_at, outcome = l.outcome
    FROM antahkarana.ledger l JOIN antahkarana.runs r ON r.id = l.run_id
    WHERE l.run_id = p.run_id AND p.run_id = ANY(:runs) AND l.outcome IS DISTINCT FROM 'failure'
    AND (l.claimed_at IS NOT NULL OR l.action = ANY(:read_only))
""")


def of_runs(db: Connection, run_ids: Sequence[UUID]) -> list[StoredAction]:
    """The actions that these runs allowed, if their words are still there."""
    return fetch_all(db, StoredAction, _OF_RUNS, {"runs": list(run_ids)})


def put(db: Connection, actions: Sequence[Kept]) -> None:
    if actions:
        db.execute(_PUT, {"rows": to_json([action._asdict() for action in actions]).decode()})


def detach(db: Connection, run_ids: Sequence[UUID], read_only: Collection[str]) -> None:
    """Copy from the ledger what became of these actions, and delete those that never happened."""
    db.execute(_DETACH, {"runs": list(run_ids), "read_only": list(read_only)})
    undone = among(PastActionRow.run_id, run_ids) & PastActionRow.allowed_at.is_(None)
    db.execute(delete(PastActionRow).where(undone))


def with_words(db: Connection, after: UUID, limit: int) -> list[StoredAction]:
    columns = (getattr(PastActionRow, name) for name in StoredAction._fields)
    page = select(*columns).where(PastActionRow.has_words, PastActionRow.run_id > after)
    return fetch_all(db, StoredAction, page.order_by(PastActionRow.run_id).limit(limit))


def drop_before(db: Connection, cutoff: datetime, needed: Iterable[Reach], limit: int) -> int:
    old = select(PastActionRow.run_id).where(
        PastActionRow.allowed_at < cutoff,
        PastActionRow.claimed_at.is_(None)
        | (PastActionRow.claimed_at < cutoff)
        & ~reached_by(needed, PastActionRow.action, PastActionRow.claimed_at),
    )
    gone = delete(PastActionRow).where(PastActionRow.run_id.in_(old.limit(limit)))
    return db.execute(gone).rowcount
