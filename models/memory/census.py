"""The counts that memory's health is computed from."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, select, text
from sqlalchemy.dialects.postgresql import array

from antahkarana.contracts.tuning import Tuning
from antahkarana.models.db.base import equal_to, fetch_one
from antahkarana.models.memory import decay, links, maintenance, memory_filters
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.search_index import PassageRow


class MemoryCounts(NamedTuple):
    rows: int
    current: int
    faded: int
    doubted: int
    stale: int
    unindexed: int
    unembedded: int
    strength: float
    this_week: int
    last_week: int
    by_belief: list[int]
    """How many current memories fall in each quarter of the scale of belief."""


class EdgeCounts(NamedTuple):
    edges: int
    orphaned: int


def count_memories(
    db: Connection, realm: str | None, now: datetime, tuning: Tuning
) -> MemoryCounts:
    count = func.count()
    current = count.filter(memory_filters.IS_CURRENT)
    passages = select(PassageRow.part).where(PassageRow.position == MemoryRow.position)
    weak = maintenance.is_weak(now, tuning.fade_below)
    week = timedelta(days=7)
    counts = select(
        count,
        current,
        count.filter(MemoryRow.faded_at.is_not(None)),
        current.filter(MemoryRow.belief_mean < 0.5),
        count.filter(weak | maintenance.is_past_grace(now, tuning.grace_days)),
        current.filter(~passages.exists()),
        current.filter(passages.filter_by(embedding=None).exists()),
        func.coalesce(func.avg(decay.strength_in_sql(now)).filter(memory_filters.IS_CURRENT), 1),
        count.filter(MemoryRow.created_at > now - week),
        count.filter(MemoryRow.created_at.between(now - 2 * week, now - week)),
        array([current.filter(func.floor(MemoryRow.belief_mean * 4) == n) for n in range(4)]),
    )
    return fetch_one(db, MemoryCounts, counts.where(*equal_to({MemoryRow.realm: realm})))


def count_edges(db: Connection, realm: str | None) -> EdgeCounts:
    counts = text(f"""
        SELECT count(*) AS edges, count(*) FILTER (WHERE {links.IS_ORPHANED}) AS orphaned
        FROM antahkarana.links l JOIN antahkarana.memories a ON a.position = l.source
        WHERE CAST(:realm AS text) IS NULL OR a.realm = :realm
    """)
    return fetch_one(db, EdgeCounts, counts, {"realm": realm})
