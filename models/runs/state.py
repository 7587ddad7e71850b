"""Loading runs: to take a step, which locks them, or to report on one."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.request import Request
from antahkarana.models.admin import tenants, versions
from antahkarana.models.db.base import Values, fetch_all, fetch_first
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.runs import impressions, runs, snapshot
from antahkarana.models.runs.progress import ADMIT, STEP_IS_DUE


class RunState(NamedTuple):
    """A run with its request and this pass's impressions. An erased run has no request."""

    id: UUID
    seq: int
    realm: str
    agent: str
    pass_no: int
    compact: bool
    policy_id: int | None
    tuning_id: int | None
    tenant_id: int | None
    status: str
    held_by: str | None
    reason: str | None
    correct: bool | None
    created_at: datetime
    queued_at: datetime
    expires_at: datetime
    erased_at: datetime | None
    traceparent: str | None
    also_realms: list[str] | None
    progressed_at: datetime | None
    now: datetime
    text: str | None
    request: dict[str, Any] | None
    advice: dict[str, str] | None
    embedding: bytes | None
    in_context: bytes | None
    memory_id: UUID | None
    impressions: list[bytes]
    """Packed, step by step."""
    karma_id: UUID | None
    """Of its ledger entry. A running run that has none yet is given the id to use."""
    snapshot: list[Any] | None
    """Of its realm, for a run that is about to take a step."""


class Locked(NamedTuple):
    id: UUID
    pass_no: int
    now: datetime
    karma_id: UUID | None
    snapshot: list[Any]


_RUN = """r.id, r.seq, r.realm, r.agent, r.pass_no, r.compact, r.policy_id, r.tuning_id,
    r.tenant_id,
    r.status, r.held_by, r.reason, r.correct, r.created_at, r.queued_at, r.expires_at, r.erased_at,
    r.traceparent, r.also_realms, r.progressed_at, now() AS now"""
_STORED = f"""{_RUN}, c.text, c.request, c.advice, e.embedding, e.in_context, c.memory_id,
    ARRAY(SELECT {impressions.PACKED} FROM antahkarana.impressions
          WHERE (run_id, pass_no) = (r.id, r.pass_no) ORDER BY place) AS impressions"""
_CONTENT = """LEFT JOIN antahkarana.contents c ON c.run_id = r.id
    LEFT JOIN antahkarana.run_embeddings e ON e.run_id = r.id"""
_KARMA_ID = "(SELECT id FROM antahkarana.ledger WHERE run_id = r.id)"
_REALMS = """(r.realm || r.also_realms ||
    CASE WHEN r.tenant_id IS NOT NULL THEN ARRAY[split_part(r.realm, '/', 1)] END)"""
_FOR_A_STEP = f"""coalesce({_KARMA_ID}, antahkarana.new_id()) AS karma_id,
    {snapshot.as_json(_REALMS, "r.realm", "r.agent")} AS snapshot"""
# Joined to the run as this statement first saw it, in case it begins a new pass during the wait.
_DUE = f"""antahkarana.runs r
    JOIN (SELECT id, pass_no FROM antahkarana.runs WHERE id = ANY(:ids) AND {STEP_IS_DUE}) seen
    USING (id, pass_no)"""
_LOCKED = f"WHERE {STEP_IS_DUE} ORDER BY r.id FOR NO KEY UPDATE OF r"

_LOAD = Prepared(f"""
    SELECT {_STORED}, {_KARMA_ID} AS karma_id, NULL AS snapshot
    FROM antahkarana.runs r {_CONTENT} WHERE r.id = :id
""")
_LOAD_DUE = Prepared(f"SELECT {_STORED}, {_FOR_A_STEP} FROM {_DUE} {_CONTENT} {_LOCKED}")
_LOCK_DUE = Prepared(f"""
    SELECT r.id, r.pass_no, now() AS now, {_FOR_A_STEP}
    FROM (SELECT id, pass_no, realm, also_realms, tenant_id, agent FROM antahkarana.runs r
          WHERE id = ANY(CAST(:ids AS uuid[])) AND {STEP_IS_DUE}
          ORDER BY id FOR NO KEY UPDATE) r
""")
_ADMIT = Prepared(f"""
    WITH r AS ({ADMIT} RETURNING *) SELECT {_STORED}, {_FOR_A_STEP} FROM r {_CONTENT}
""")
_OPEN = Prepared(f"""
    WITH r AS (
        INSERT INTO antahkarana.runs (
            {runs.GIVEN}, status, progressed_at, expires_at, policy_id, tuning_id, tenant_id)
        SELECT {runs.GIVEN_VALUES}, 'running', now(), now() + make_interval(secs => :ttl),
            {versions.POLICY_ID}, {versions.TUNING_ID}, {tenants.settings_id(":realm")}
        WHERE NOT EXISTS (SELECT FROM antahkarana.runs WHERE realm = :realm AND session = :session
                          AND status IN ('queued', 'running'))
        {runs.UNLESS_RETRIED} RETURNING *
    ), content AS ({runs.ADD_CONTENT} FROM r)
    SELECT {_RUN}, NULL AS text, NULL AS request, NULL AS advice, NULL AS embedding,
        NULL AS in_context, NULL AS memory_id, ARRAY[]::bytea[] AS impressions, {_FOR_A_STEP}
    FROM r
""")


def open_inline(db: Connection, request: Request, values: Values) -> RunState | None:
    """Store a run as running, and return it without its request.

    It stores nothing for a retry, or if another run of its session must go first.
    """
    return fetch_first(db, RunState, _OPEN, runs.parameters_to_add(request, values))


def admit_inline(db: Connection, run_id: UUID) -> RunState | None:
    """Start a queued run, if it is its turn."""
    return fetch_first(db, RunState, _ADMIT, {"ids": [run_id], "inline": True})


def load(db: Connection, run_id: UUID) -> RunState | None:
    return fetch_first(db, RunState, _LOAD, {"id": run_id})


def load_due(db: Connection, ids: Sequence[UUID], bit: int, after: int) -> list[RunState]:
    """Lock and load those of the runs that are due for a step."""
    return fetch_all(db, RunState, _LOAD_DUE, {"ids": list(ids), "bit": bit, "after": after})


def lock_due(
    db: Connection, passes: Mapping[UUID, int], bit: int, after: int
) -> dict[UUID, Locked]:
    """Lock those of some loaded runs that are still due for a step, in the same pass."""
    rows = fetch_all(db, Locked, _LOCK_DUE, {"ids": list(passes), "bit": bit, "after": after})
    return {row.id: row for row in rows if row.pass_no == passes[row.id]}
