"""What a context block needs beyond a search: pinned memories, and a session's latest turns."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import ARRAY, Connection, Text, any_, bindparam, func, literal_column, select

from antahkarana.models.db.base import id_array
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory import memory_filters
from antahkarana.models.memory.contradictions import RIVAL_IDS
from antahkarana.models.memory.memories import MemoryRow

MAX_PINNED = 200
_PINNED = (
    select(MemoryRow.id)
    .where(MemoryRow.pinned, MemoryRow.realm == any_(bindparam("realms", type_=ARRAY(Text))))
    .where(memory_filters.IS_CURRENT)
    .order_by(MemoryRow.stated_at.desc(), MemoryRow.position.desc())
    .limit(literal_column(str(MAX_PINNED)))
    .correlate(None)
)
_wanted = select(
    id_array("ids").label("ids"), func.array(_PINNED.scalar_subquery()).label("pinned")
)
_sets = _wanted.cte("wanted").prefix_with("MATERIALIZED")
_FOR_BLOCK = Prepared(
    select(MemoryRow, func.array_position(_sets.c.pinned, MemoryRow.id), RIVAL_IDS).join_from(
        _sets, MemoryRow, MemoryRow.id == any_(_sets.c.ids.concat(_sets.c.pinned))
    )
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
_HAS_LATER_TURN = Prepared("""
    SELECT memory_id IS DISTINCT FROM :memory AND created_at > :at FROM (
        SELECT id, session, created_at FROM antahkarana.runs
        WHERE realm = :realm AND seq < (SELECT seq FROM antahkarana.runs WHERE id = :run)
        ORDER BY seq DESC LIMIT 200) recent
    JOIN antahkarana.contents ON run_id = id
    WHERE session IS NOT DISTINCT FROM :session
    AND coalesce(request ->> 'speaker', '') != 'assistant'
    ORDER BY created_at DESC LIMIT 1
""")


class BlockRows(NamedTuple):
    rows: dict[str, MemoryRow]
    pinned: list[MemoryRow]
    """Newest first."""
    rivals: dict[str, list[str]]
    """The ids of the current memories that each seems to contradict."""


def for_block(db: Connection, ids: Sequence[str], realms: Sequence[str]) -> BlockRows:
    """Load these memories and the realms' pinned ones, in one statement."""
    found = _FOR_BLOCK.run(db, {"ids": ids, "realms": list(realms)}).fetchall()
    loaded = MemoryRow.from_values([values[:-2] for values in found])
    rows = {str(row.id): row for row in loaded}
    places = {values[-2]: row for values, row in zip(found, loaded, strict=True) if values[-2]}
    rivals = {name: values[-1] for name, values in zip(rows, found, strict=True) if values[-1]}
    return BlockRows(rows, [places[place] for place in sorted(places)], rivals)


def latest_turns(db: Connection, realm: str, session: str, turns: int) -> set[str]:
    """The ids of the memories that a session's last few messages became."""
    return set(_LATEST_TURNS.scalars(db, {"realm": realm, "session": session, "turns": turns}))


def is_last_turn(db: Connection, memory: MemoryRow, before: UUID) -> bool:
    """Whether its user has sent no other message between it and a run."""
    values = {"realm": memory.realm, "session": memory.session, "memory": memory.id}
    return not _HAS_LATER_TURN.scalar(db, values | {"run": before, "at": memory.created_at})
