"""The cycles' queries on memories: what is due, and the changes that they make in bulk."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    false,
    func,
    literal_column,
    select,
    text,
    update,
)
from sqlalchemy.orm import aliased

from antahkarana.contracts.memory import Form, Link, Origin
from antahkarana.models.db.base import among, fetch_all, fetch_one
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory import decay, links, memory_filters
from antahkarana.models.memory.contradictions import MIN_WEIGHT
from antahkarana.models.memory.links import LinkRow
from antahkarana.models.memory.memories import IS_PIECE, MemoryRow, PendingJob
from antahkarana.models.memory.search_index import PassageRow
from antahkarana.models.memory.uses import UseRow


class Episode(NamedTuple):
    id: UUID
    position: int
    text: str
    speaker: str | None
    provenance: str
    vector: bytes
    sessions: list[str]
    observations: int


class StayingMemory(NamedTuple):
    position: int
    stated_at: datetime
    speaker: str | None
    vector: bytes


class FoldedUses(NamedTuple):
    last: int | None
    used: int
    wired: int


HEBBIAN_STEP = 0.03
EDGE_DECAY = 0.02
WEAKEST_EDGE = 0.02

_FINISH = Prepared("""
    UPDATE antahkarana.memories SET pending_jobs = pending_jobs & ~CAST(:job AS smallint)
    WHERE position = ANY(CAST(:positions AS bigint[])) AND pending_jobs & :job != 0
    RETURNING position
""")


def awaits(job: PendingJob) -> ColumnElement[bool]:
    return (MemoryRow.pending_jobs != literal_column("0")) & (
        MemoryRow.pending_jobs.op("&")(int(job)) != 0
    )


def is_weak(now: datetime, floor: float) -> ColumnElement[bool]:
    if not floor:
        return false()
    return MemoryRow.faded_at.is_(None) & (decay.strength_in_sql(now) < floor) & ~_is_live_history()


def _is_live_history() -> ColumnElement[bool]:
    """Whether a memory is superseded, and one that came in its place has not faded."""
    successor = aliased(MemoryRow)
    live = select(successor.id).where(successor.faded_at.is_(None)).correlate(MemoryRow)
    outlasts = successor.superseded_at.is_(None) | (
        successor.superseded_at > MemoryRow.superseded_at
    )
    rival = (LinkRow.kind == Link.RIVAL) & (LinkRow.weight >= MIN_WEIGHT) & outlasts
    forward = live.join(LinkRow, LinkRow.target == successor.position).where(
        LinkRow.source == MemoryRow.position, rival | (LinkRow.kind == Link.VERSION)
    )
    back = live.join(LinkRow, LinkRow.source == successor.position).where(
        LinkRow.target == MemoryRow.position, rival
    )
    return MemoryRow.superseded_at.is_not(None) & (forward.exists() | back.exists())


def has_expired(now: datetime) -> ColumnElement[bool]:
    return MemoryRow.faded_at.is_(None) & (MemoryRow.expires_at <= now)


def is_past_grace(now: datetime, days: float | None) -> ColumnElement[bool]:
    return false() if days is None else MemoryRow.faded_at < now - timedelta(days=days)


def realms_with(due: ColumnElement[bool]) -> Select[str]:
    return select(MemoryRow.realm).where(due)


def realms_with_uses() -> Select[str]:
    return select(UseRow.realm)


def page(
    db: Connection, realm: str, due: ColumnElement[bool], after: int, limit: int
) -> list[MemoryRow]:
    rows = select(MemoryRow).where(due, MemoryRow.realm == realm, MemoryRow.position > after)
    return fetch_all(db, MemoryRow, rows.order_by(MemoryRow.position).limit(limit))


def finish(db: Connection, positions: Sequence[int], job: PendingJob) -> list[int]:
    """Mark a job done for these memories, and return those that still awaited it."""
    return _FINISH.scalars(db, {"positions": list(positions), "job": int(job)})


def finish_some(db: Connection, realm: str, job: PendingJob, limit: int) -> int:
    """Mark a job done for some of a realm's memories, and return for how many."""
    due = select(MemoryRow.position).where(MemoryRow.realm == realm, awaits(job)).limit(limit)
    return len(finish(db, db.scalars(due).all(), job))


def fade(db: Connection, positions: Sequence[int], now: datetime, floor: float) -> list[MemoryRow]:
    """Their strength is tested again, since a memory may have been confirmed since it was read."""
    weak = update(MemoryRow).where(among(MemoryRow.position, positions), is_weak(now, floor))
    return fetch_all(db, MemoryRow, weak.values(faded_at=now).returning(MemoryRow))


def staying(
    db: Connection, realm: str, weak: ColumnElement[bool], until: datetime, limit: int
) -> list[StayingMemory]:
    """The realm's latest statements up to a time that are in recall and not about to fade, once
    for each passage."""
    vector = func.halfvec_send(PassageRow.embedding)
    rows = (
        select(MemoryRow.position, MemoryRow.stated_at, MemoryRow.speaker, vector)
        .join(PassageRow, PassageRow.position == MemoryRow.position)
        .where(MemoryRow.realm == realm, MemoryRow.stated_at <= until, ~weak, PassageRow.current)
        .where(MemoryRow.form != Form.FILLER, MemoryRow.origin != Origin.CYCLE, ~IS_PIECE)
        .where(PassageRow.embedding.is_not(None))
    )
    return fetch_all(db, StayingMemory, rows.order_by(MemoryRow.stated_at.desc()).limit(limit))


def fade_wisdom(
    db: Connection, sources: Sequence[int], now: datetime | None, *, if_all_faded: bool = False
) -> list[int]:
    """Fade the wisdom that cites any of these memories, unless it is pinned."""
    faded = text("""
        UPDATE antahkarana.memories w
        SET faded_at = coalesce(CAST(:now AS timestamptz), statement_timestamp())
        WHERE w.position IN (SELECT source FROM antahkarana.links
                         WHERE kind = 'cites' AND target = ANY(CAST(:positions AS bigint[])))
        AND w.faded_at IS NULL AND NOT w.pinned AND NOT (:if_all_faded AND EXISTS (
            SELECT FROM antahkarana.links l JOIN antahkarana.memories m ON m.position = l.target
            WHERE l.source = w.position AND l.kind = 'cites' AND m.faded_at IS NULL))
        RETURNING w.position
    """)
    values = {"positions": list(sources), "now": now, "if_all_faded": if_all_faded}
    return list(db.scalars(faded, values))


def with_same_text(db: Connection, positions: Sequence[int]) -> list[MemoryRow]:
    """Those of these memories whose words an earlier memory of their realm has too."""
    other = aliased(MemoryRow)
    earlier = select(other.id).where(
        other.realm == MemoryRow.realm, other.wording == MemoryRow.wording, other.id < MemoryRow.id
    )
    rows = select(MemoryRow).where(among(MemoryRow.position, positions), memory_filters.IS_CURRENT)
    return fetch_all(db, MemoryRow, rows.where(earlier.exists()))


def same_text(db: Connection, memory: MemoryRow) -> list[MemoryRow]:
    """The realm's earlier, current memories with the same words."""
    same = select(MemoryRow).filter_by(realm=memory.realm, wording=memory.wording)
    earlier = same.where(MemoryRow.id < memory.id, memory_filters.IS_CURRENT)
    return fetch_all(db, MemoryRow, earlier.order_by(MemoryRow.id).limit(20))


def episodes(db: Connection, realm: str, up_to: int, limit: int) -> list[Episode]:
    """The latest short, private episodes up to a position, with their vectors and sessions.

    Questions, small talk and statements that a later one contradicts are left out.
    """
    query = text(f"""
        SELECT m.id, m.position, m.text, m.speaker, m.provenance,
               halfvec_send(p.embedding) AS vector,
               array_remove(m.session || ARRAY(
                   SELECT r.session FROM antahkarana.contents
                   JOIN antahkarana.runs r ON r.id = run_id
                   WHERE memory_id = m.id AND r.realm = m.realm LIMIT 20), NULL) AS sessions,
               m.observations
        FROM antahkarana.memories m JOIN antahkarana.passages p USING (position)
        WHERE m.realm = :realm AND m.position <= :position AND m.kind = 'episode'
        AND m.origin != 'proposal' AND m.expires_at IS NULL
        AND m.visibility = 'private' AND p.current AND p.embedding IS NOT NULL
        AND p.part = 0 AND p.stop <= 300 AND m.form = 'statement' AND NOT EXISTS (
            SELECT FROM antahkarana.links l
            WHERE l.source = m.position AND l.kind = 'rival' AND l.weight >= {MIN_WEIGHT})
        ORDER BY m.position DESC LIMIT :limit
    """)
    return fetch_all(db, Episode, query, {"realm": realm, "position": up_to, "limit": limit})


def passage_vectors(db: Connection, position: int) -> list[bytes]:
    query = text("""
        SELECT DISTINCT ON (part) halfvec_send(embedding) FROM antahkarana.passages
        WHERE position = :position AND embedding IS NOT NULL ORDER BY part
    """)
    return list(db.scalars(query, {"position": position}))


def fold_uses(db: Connection, realm: str, after: int, limit: int, now: datetime) -> FoldedUses:
    """Turn a page of a realm's log into last-use times and stronger edges.

    A realm's use counts only for its own memories. A session's recent rows stay for priming, and
    strengthen their edges when they go.
    """
    fold = text(f"""
        WITH page AS (
            SELECT * FROM antahkarana.uses WHERE realm = :realm AND id > :after
            ORDER BY id LIMIT :limit
        ), used AS (
            UPDATE antahkarana.memories m SET used_at = latest.at
            FROM (SELECT realm, position, max(used_at) AS at FROM page, unnest(positions) position
                  GROUP BY 1, 2) latest
            WHERE (m.realm, m.position) = (latest.realm, latest.position) AND m.used_at < latest.at
            RETURNING m.id
        ), gone AS (
            DELETE FROM antahkarana.uses u USING page WHERE u.id = page.id
            AND (u.session IS NULL OR u.used_at < :now - interval '30 minutes')
            RETURNING u.realm, u.positions
        ), wired AS (
            INSERT INTO antahkarana.links AS l (source, target, kind, weight, touched_at)
            SELECT a.position, b.position, 'together', least(1, count(*) * {HEBBIAN_STEP}), :now
            FROM gone, unnest(positions[2 : 4]) other, antahkarana.memories a,
            antahkarana.memories b
            WHERE a.position = least(positions[1], other)
            AND b.position = greatest(positions[1], other)
            AND a.realm = gone.realm AND b.realm = gone.realm
            GROUP BY 1, 2 ON CONFLICT (source, target, kind)
            DO UPDATE SET weight = least(1, l.weight + excluded.weight), touched_at = :now
            RETURNING 1
        )
        SELECT (SELECT max(id) FROM page HAVING count(*) = :limit) AS last,
               (SELECT count(*) FROM used) AS used, (SELECT count(*) FROM wired) AS wired
    """)
    values = {"realm": realm, "after": after, "limit": limit, "now": now}
    return fetch_one(db, FoldedUses, fold, values)


def edge_page_end(db: Connection, after: int, limit: int) -> int | None:
    sources = select(LinkRow.source).where(LinkRow.source > after)
    first = sources.order_by(LinkRow.source).limit(limit).subquery()
    end: int | None = db.scalar(select(func.max(first.c.source)))
    return end


def weaken_edges(db: Connection, after: int, up_to: int, now: datetime) -> tuple[int, int]:
    """Decay the edges of use, once a day. Prune the weak, and those that lead out of recall.

    It holds no realm's lock, so it skips the edges that are locked, and can't deadlock.
    """
    span = {"after": after, "up_to": up_to, "now": now}
    decay = text(f"""
        UPDATE antahkarana.links SET touched_at = :now, weight = weight * exp(greatest(-50,
            -{EDGE_DECAY} * date_part('epoch', :now - touched_at) / 86400))
        WHERE (source, target, kind) IN (
            SELECT source, target, kind FROM antahkarana.links
            WHERE source > :after AND source <= :up_to AND kind = 'together'
            AND touched_at < :now - interval '1 day' FOR UPDATE SKIP LOCKED)
    """)
    prune = text(f"""
        DELETE FROM antahkarana.links WHERE (source, target, kind) IN (
            SELECT source, target, kind FROM antahkarana.links l
            WHERE source > :after AND source <= :up_to
            AND (kind = 'together' AND weight < {WEAKEST_EDGE} OR {links.IS_ORPHANED})
            FOR UPDATE SKIP LOCKED)
    """)
    return db.execute(decay, span).rowcount, db.execute(prune, span).rowcount
