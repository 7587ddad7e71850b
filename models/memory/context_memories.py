"""What a context block needs beyond a search: pinned memories, and a session's latest turns."""

from sqlalchemy import ARRAY, Connection, Text, any_, bindparam, select

from antahkarana.models.db.base import fetch_all
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory import memory_filters
from antahkarana.models.memory.memories import MemoryRow

MAX_PINNED = 200
_PINNED = Prepared(
    select(MemoryRow)
    .where(MemoryRow.pinned, MemoryRow.realm == any_(bindparam("realms", type_=ARRAY(Text))))
    .where(memory_filters.IS_CURRENT)
    .order_by(MemoryRow.stated_at.desc(), MemoryRow.position.desc())
    .limit(MAX_PINNED)
)
# Messages that were not stored count as turns too, so the session's runs bound the memories.
_LATEST_TURNS = Prepared("""
    SELECT id::text FROM (
        SELECT id, created_at, origin, kind, speaker FROM antahkarana.memories
        WHERE realm = :realm AND session = :session ORDER BY position DESC LIMIT :turns) latest
    WHERE (origin IN ('run', 'proposal') OR kind = 'episode' AND speaker IS NOT NULL)
    AND created_at >= coalesce((
        SELECT created_at FROM (SELECT session, created_at FROM antahkarana.runs
                                WHERE realm = :realm AND status != 'queued'
                                ORDER BY seq DESC LIMIT 200) recent
        WHERE session = :session ORDER BY created_at DESC OFFSET :turns LIMIT 1), '-infinity')
""")


def pinned(db: Connection, *realms: str) -> list[MemoryRow]:
    """Newest first."""
    return fetch_all(db, MemoryRow, _PINNED, {"realms": list(realms)})


def latest_turns(db: Connection, realm: str, session: str, turns: int) -> set[str]:
    """The ids of the memories that a session's last few messages became."""
    return set(_LATEST_TURNS.scalars(db, {"realm": realm, "session": session, "turns": turns}))
