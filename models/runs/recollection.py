"""What a context block recalls of earlier runs: the agent's actions, and the user's questions."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, DateTime, Text, bindparam, cast, func, literal_column, select

from antahkarana.contracts.audit import EntryKind
from antahkarana.models.audit.audit import AuditContentRow, AuditEntryRow
from antahkarana.models.db.base import fetch_all
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.gate.votes import VoteRow
from antahkarana.models.runs.listing import ACTION_STATE
from antahkarana.models.runs.runs import ContentRow, RunRow

MAX_ACTIONS = 20
MAX_RUNS = 2_000


class PastAction(NamedTuple):
    run_id: UUID
    said_at: datetime
    speaker: str | None
    session: str | None
    text: str
    name: str
    arguments: dict[str, Any] | None
    status: str
    held_by: str | None
    reason: str | None
    state: str | None
    """What became of it, once it was allowed."""
    approved: bool | None
    """The last answer of a person, if one was asked."""
    their_reason: str | None


class PastMessage(NamedTuple):
    said_at: datetime
    speaker: str | None
    provenance: str | None
    text: str
    is_stored: bool


_SAID_AT = func.coalesce(
    cast(ContentRow.request["occurred_at"].as_string(), DateTime(True)), RunRow.created_at
)
_SPEAKER = ContentRow.request["speaker"].as_string()
_newest = (
    select(LedgerRow.run_id)
    .where(LedgerRow.realm == select(cast(bindparam("realm"), Text)).scalar_subquery())
    .where(LedgerRow.action.is_not(None), LedgerRow.agent == bindparam("agent"))
    .where(LedgerRow.created_at <= bindparam("before"))
    .order_by(LedgerRow.id.desc())
    .limit(literal_column(str(MAX_ACTIONS)))
    .subquery()
)
_votes = select(VoteRow).where(VoteRow.run_id == RunRow.id, ~VoteRow.void)
_last_vote = _votes.order_by(VoteRow.id.desc()).limit(literal_column("1"))
_ACTIONS = Prepared(
    select(
        *(
            RunRow.id,
            _SAID_AT,
            _SPEAKER,
            RunRow.session,
            func.left(ContentRow.text, 300),
            LedgerRow.action,
        ),
        ContentRow.request["action"]["arguments"],
        *(RunRow.status, RunRow.held_by, RunRow.reason, ACTION_STATE),
        _last_vote.with_only_columns(VoteRow.approved).scalar_subquery(),
        _last_vote.with_only_columns(VoteRow.reason).scalar_subquery(),
    )
    .select_from(_newest)
    .join(LedgerRow, LedgerRow.run_id == _newest.c.run_id)
    .join(RunRow, RunRow.id == LedgerRow.run_id)
    .join(ContentRow, ContentRow.run_id == RunRow.id)
    .order_by(RunRow.seq)
)


def actions(db: Connection, realm: str, agent: str, before: datetime) -> list[PastAction]:
    """Return an agent's latest proposals in a realm, oldest first, less any that were forgotten."""
    return fetch_all(db, PastAction, _ACTIONS, {"realm": realm, "agent": agent, "before": before})


def messages_since(
    db: Connection, realm: str, start: datetime, before: datetime
) -> list[PastMessage]:
    """Return a realm's chat messages from some time on, in the order in which they came.

    Those before its last `forget` are left out, since a question can repeat what was forgotten.
    """
    latest = (
        select(RunRow.id).filter_by(realm=realm, status="completed").order_by(RunRow.seq.desc())
    )
    forgotten = (
        select(func.max(AuditEntryRow.at))
        .join(AuditContentRow, AuditContentRow.entry_id == AuditEntryRow.id)
        .where(AuditContentRow.realm == realm, AuditEntryRow.kind == EntryKind.FORGET)
    )
    source = ContentRow.request["source"]
    found = (
        select(
            _SAID_AT, _SPEAKER, source["provenance"].as_string(), func.left(ContentRow.text, 300)
        )
        .add_columns(ContentRow.memory_id.is_not(None))
        .join_from(RunRow, ContentRow, ContentRow.run_id == RunRow.id)
        .where(RunRow.id.in_(latest.where(RunRow.created_at < before).limit(MAX_RUNS)))
        .where(start <= _SAID_AT, func.coalesce(source["kind"].as_string(), "chat") == "chat")
        .where(func.coalesce(RunRow.created_at > forgotten.scalar_subquery(), True))
    )
    return fetch_all(db, PastMessage, found.order_by(RunRow.seq))
