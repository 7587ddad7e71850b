"""How a run moves: queued, running step by step, finished, and perhaps queued again."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, text

from antahkarana.models.admin import tenants, versions
from antahkarana.models.db.base import fetch_all, fetch_first, fetch_one
from antahkarana.models.db.prepared import Prepared, Write

ADVICE_LEASES = 5
"""A run that waits on a language model may stand still for this many leases."""


class QueuedRun(NamedTuple):
    id: UUID
    seq: int
    owner: str
    """Whose share of the workers it takes: its tenant's, or else its realm's."""
    priority: float
    queued_at: datetime
    inline: bool


class RunningRun(NamedTuple):
    id: UUID
    alone: bool
    advised: bool
    done: int
    suspect: bool
    """Whether it has stalled or failed before, and so may be what kills its worker."""
    traceparent: str | None


class InFlight(NamedTuple):
    owner: str
    runs: int
    batched: int


class Attempts(NamedTuple):
    attempts: int
    reason: str | None


class RunsAtStep(NamedTuple):
    done: int
    inline: bool
    advised: bool
    runs: int
    error: str | None
    waited: float


class Load(NamedTuple):
    queued: int
    running: int
    held: int
    queue_age_seconds: float


# In a session, a run waits for the one that is running and for those queued before it.
ITS_TURN = """(r.session IS NULL OR NOT EXISTS (
        SELECT FROM antahkarana.runs o
        WHERE (o.realm, o.session) = (r.realm, r.session) AND o.status = 'running'
    ) AND NOT EXISTS (
        SELECT FROM antahkarana.runs o
        WHERE (o.realm, o.session) = (r.realm, r.session) AND o.status = 'queued' AND o.seq < r.seq
    ))"""
_OWNER = f"{tenants.owner_of('r.realm')} AS owner"
QUEUED_RUN = f"r.id, r.seq, {_OWNER}, r.priority, r.queued_at, r.inline"
_RUNNING_RUN = "id, alone, advised, done, resends > 1 OR attempts > 0 AS suspect, traceparent"
STEP_IS_DUE = "status = 'running' AND done & :bit = 0 AND done & :after = :after"

ADMIT = f"""
    UPDATE antahkarana.runs r
    SET status = 'running', touched_at = now(), progressed_at = now(), inline = :inline,
        policy_id = {versions.POLICY_ID}, tuning_id = {versions.TUNING_ID},
        tenant_id = {tenants.settings_id("r.realm")}
    WHERE r.id = ANY(:ids) AND r.status = 'queued' AND {ITS_TURN}"""
_ADMIT = Prepared(f"{ADMIT} RETURNING {_RUNNING_RUN}")
_MARK_STEP = Write(
    marked="""
        UPDATE antahkarana.runs SET done = done | :bits, touched_at = now(), progressed_at = now(),
            resends = 0, attempts = 0, reason = NULL
        WHERE id = ANY(:ids)"""
)
_RESUME = Prepared(
    f"""
    UPDATE antahkarana.runs r
    SET status = 'queued', pass_no = pass_no + 1, done = 0, queued_at = now(), wake_at = NULL,
        held_by = NULL, reason = NULL, resends = 0,
        expires_at = greatest(expires_at, now() + make_interval(secs => :grace))
    WHERE id = ANY(CAST(:ids AS uuid[])) AND wake_at IS NOT NULL RETURNING {QUEUED_RUN}""",
    carries=True,
)
# The span of sequence numbers bounds the count and costs two index probes, so counting is rare.
OVERFLOW = """
    SELECT extract(epoch FROM now() - oldest.queued_at)
    FROM (SELECT seq, queued_at FROM antahkarana.runs
          WHERE status = 'queued' ORDER BY seq LIMIT 1) oldest
    WHERE CASE WHEN (SELECT max(seq) FROM antahkarana.runs) - oldest.seq >= :room
          THEN EXISTS (SELECT FROM antahkarana.runs WHERE status = 'queued' OFFSET :room) END
"""
_OVERFLOW = Prepared(OVERFLOW)
_IN_FLIGHT = Prepared(f"""
    SELECT {_OWNER}, count(*) AS runs, count(*) FILTER (WHERE NOT alone) AS batched
    FROM antahkarana.runs r WHERE status = 'running' AND NOT inline GROUP BY 1
""")
_NEXT_IN_SESSION = Prepared(f"""
    SELECT {QUEUED_RUN} FROM antahkarana.runs r
    WHERE realm = :realm AND session = :session AND status = 'queued' ORDER BY seq LIMIT 1
""")
_WAKE_SOON = Write(
    woken="""
        UPDATE antahkarana.runs SET wake_at = now() WHERE wake_at > now()
        AND (realm, agent, held_by) = (:realm, :agent, :layer)"""
)


def overflow(db: Connection, room: int) -> float | None:
    """The seconds that the oldest run has waited, if more than `room` are queued."""
    waited = _OVERFLOW.scalar(db, {"room": room})
    return None if waited is None else float(waited)


def in_flight(db: Connection) -> list[InFlight]:
    """For each tenant or realm, how many runs the workers have, and how many came in batches."""
    return fetch_all(db, InFlight, _IN_FLIGHT)


def is_behind(db: Connection, seconds: float) -> bool:
    """Whether a run that waits for no language model has been on its way for this long."""
    behind = text("""
        SELECT EXISTS (
            SELECT FROM antahkarana.runs WHERE status = 'running' AND NOT advised
            AND queued_at < clock_timestamp() - make_interval(secs => :seconds))
    """)
    return bool(db.scalar(behind, {"seconds": seconds}))


def admit(db: Connection, ids: Sequence[UUID], *, inline: bool) -> list[RunningRun]:
    """Start the runs whose turn it is, under the policy and tuning that are current."""
    return fetch_all(db, RunningRun, _ADMIT, {"ids": list(ids), "inline": inline})


def mark_step(db: Connection, ids: Sequence[UUID], bits: int) -> None:
    """Mark groups as done for runs that are locked, so that a second delivery finds none due."""
    _MARK_STEP.defer(db, {"ids": list(ids), "bits": bits})


def count_attempt(
    db: Connection, run_id: UUID, bit: int, after: int, *, inline: bool = False
) -> Attempts | None:
    """Count a try at a step. Several resends while no worker was running count as one."""
    count = text(f"""
        UPDATE antahkarana.runs
        SET attempts = attempts + (:inline OR resends > 0)::int, touched_at = now(), resends = 0
        WHERE id = :id AND {STEP_IS_DUE} RETURNING attempts, reason
    """)
    return fetch_first(
        db, Attempts, count, {"id": run_id, "bit": bit, "after": after, "inline": inline}
    )


def note_error(db: Connection, run_id: UUID, error: str, *, resend: bool) -> None:
    """Store the reason to give if the run fails. With `resend`, its lease ends now."""
    note = text("""
        UPDATE antahkarana.runs
        SET reason = :error, touched_at = CASE WHEN :resend THEN 'epoch' ELSE touched_at END
        WHERE id = :id AND status = 'running'
    """)
    db.execute(note, {"id": run_id, "error": error, "resend": resend})


def take_over_inline(db: Connection, run_id: UUID, lease: float) -> RunningRun | None:
    """Renew the lease of an abandoned inline run: this one, or one ahead in its session.

    The sweep renews a lease too when it resends a run. If no worker has answered since, the run is
    still abandoned.
    """
    take = text(f"""
        UPDATE antahkarana.runs SET touched_at = now(), resends = 0 WHERE id = (
            SELECT r.id FROM antahkarana.runs r, antahkarana.runs waiting
            WHERE waiting.id = :id AND waiting.status IN ('queued', 'running')
            AND r.id IN (SELECT waiting.id UNION ALL SELECT id FROM antahkarana.runs
                         WHERE (realm, session) = (waiting.realm, waiting.session)
                         AND status IN ('queued', 'running'))
            AND r.inline AND (r.status = 'running' OR r.status = 'queued' AND {ITS_TURN})
            AND (r.resends > 0 OR greatest(r.touched_at, r.queued_at) <= now() - make_interval(
                secs => :lease * CASE WHEN r.advised THEN {ADVICE_LEASES} ELSE 1 END))
            LIMIT 1 FOR NO KEY UPDATE OF r SKIP LOCKED
        ) RETURNING {_RUNNING_RUN}
    """)
    return fetch_first(db, RunningRun, take, {"id": run_id, "lease": lease})


def running_by_step(db: Connection) -> list[RunsAtStep]:
    """The running runs, counted by how far they are, with the longest wait and any error."""
    steps = text("""
        SELECT done, inline, advised, count(*) AS runs, max(reason) AS error,
               extract(epoch FROM now() - min(coalesce(progressed_at, queued_at)))::float AS waited
        FROM antahkarana.runs WHERE status = 'running' GROUP BY 1, 2, 3
    """)
    return fetch_all(db, RunsAtStep, steps)


def stalled(db: Connection, lease: float) -> list[RunningRun]:
    """Renew the lease of runs that stood still past it. It grows while no worker answers."""
    renew = text(f"""
        UPDATE antahkarana.runs SET touched_at = now(), resends = least(resends + 1, 8)
        WHERE id IN (
            SELECT id FROM antahkarana.runs WHERE status = 'running'
            AND touched_at <= now() - make_interval(
                secs => :lease * greatest(1, resends)
                    * CASE WHEN advised THEN {ADVICE_LEASES} ELSE 1 END)
            FOR NO KEY UPDATE SKIP LOCKED
        ) RETURNING {_RUNNING_RUN}
    """)
    return fetch_all(db, RunningRun, renew, {"lease": lease})


def waiting(db: Connection, after_seq: int, older_than: float, limit: int) -> list[QueuedRun]:
    """A page of the queued runs whose turn it is."""
    page = text(f"""
        SELECT {QUEUED_RUN} FROM antahkarana.runs r
        WHERE status = 'queued' AND seq > :seq AND queued_at <= now() - make_interval(secs => :age)
        AND {ITS_TURN} ORDER BY seq LIMIT :limit
    """)
    return fetch_all(db, QueuedRun, page, {"seq": after_seq, "age": older_than, "limit": limit})


def next_in_session(db: Connection, realm: str, session: str) -> list[QueuedRun]:
    return fetch_all(db, QueuedRun, _NEXT_IN_SESSION, {"realm": realm, "session": session})


def due_to_wake(db: Connection, limit: int) -> list[UUID]:
    due = text("""
        SELECT id FROM antahkarana.runs WHERE wake_at <= now()
        ORDER BY wake_at LIMIT :limit FOR NO KEY UPDATE SKIP LOCKED
    """)
    return list(db.scalars(due, {"limit": limit}))


def waiting_on(db: Connection, realm: str, layer: str) -> list[UUID]:
    """The realm's runs that a layer holds."""
    held = text("""
        SELECT id FROM antahkarana.runs
        WHERE wake_at IS NOT NULL AND realm = :realm AND held_by = :layer
        ORDER BY id FOR NO KEY UPDATE
    """)
    return list(db.scalars(held, {"realm": realm, "layer": layer}))


def wake_soon(db: Connection, realm: str, agent: str, layer: str) -> None:
    """Have the next sweep wake an agent's runs that a layer holds."""
    _WAKE_SOON.defer(db, {"realm": realm, "agent": agent, "layer": layer})


def resume(db: Connection, ids: Sequence[UUID], *, grace: float = 0) -> list[QueuedRun]:
    """Queue held runs for a new pass. None expires within `grace` seconds."""
    return fetch_all(db, QueuedRun, _RESUME, {"ids": list(ids), "grace": grace})


def load_now(db: Connection, realm: str | None = None) -> Load:
    """How many runs are queued, running and held, and how long the oldest has been queued."""
    counts = text(f"""
        SELECT count(*) FILTER (WHERE status = 'queued') AS queued,
               count(*) FILTER (WHERE status = 'running') AS running,
               count(wake_at) AS held,
               coalesce(extract(epoch FROM now() - min(queued_at) FILTER (WHERE status = 'queued')),
                        0)::float AS queue_age_seconds
        FROM antahkarana.runs
        WHERE (status = 'queued' OR status = 'running' OR wake_at IS NOT NULL)
        AND (CAST(:realm AS text) IS NULL OR realm = :realm
             OR split_part(realm, '/', 1) = :realm
             AND {tenants.name_of("CAST(:realm AS text)")} IS NOT NULL)
    """)
    return fetch_one(db, Load, counts, {"realm": realm})
