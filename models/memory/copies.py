"""The queries that find every copy of a memory's words, so that `forget` can reach them."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Connection,
    DateTime,
    SQLColumnExpression,
    and_,
    cast,
    delete,
    func,
    select,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from antahkarana.contracts.memory import Query
from antahkarana.models.db import json_filters
from antahkarana.models.db.base import equal_to
from antahkarana.models.gate.observations import ObservationRow
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs.runs import ContentRow, RunRow

MIN_QUOTED = 16
"""A shorter text is too common to be looked for inside another, so it must be a whole value."""

_GIVEN_NO_TIME = "abs(extract(epoch FROM {0}.occurred_at - {0}.created_at)) < 60"
_OTHER_MEMORIES = text(f"""
    WITH own AS (SELECT * FROM antahkarana.memories WHERE id = ANY(:ids))
    SELECT m.id FROM own JOIN antahkarana.memories m USING (realm, key)
    WHERE m.occurred_at <= own.occurred_at AND own.occurred_at <= statement_timestamp()
    AND coalesce(own.superseded_at > statement_timestamp(), true)
    UNION
    SELECT m.id FROM own JOIN antahkarana.memories m USING (realm, wording)
    WHERE m.key IS NULL AND m.form != 'filler' AND own.superseded_at IS NULL
    AND coalesce(m.speaker = own.speaker, true)
    AND (m.metadata = own.metadata OR '{{}}' IN (m.metadata, own.metadata))
    AND (m.tags = own.tags OR '{{}}' IN (m.tags, own.tags))
    AND (m.occurred_at = own.occurred_at OR {_GIVEN_NO_TIME.format("m")}
         OR {_GIVEN_NO_TIME.format("own")})
    UNION
    SELECT m.id FROM own JOIN antahkarana.pieces piece USING (position)
    JOIN antahkarana.pieces past ON past.document_id = piece.document_id AND past.place IS NULL
    JOIN antahkarana.memories m ON m.position = past.position
    WHERE piece.place IS NOT NULL AND strpos(own.text, m.text) > 0
""")
_WORDS = """
    SELECT * FROM unnest(CAST(:realms AS text[]), CAST(:needles AS text[])) own (realm, needle)
"""
_HOLDS_WORDS = "strpos(lower({0}::jsonb::text), needle) > 0"
_QUOTING = text(f"""
    SELECT DISTINCT m.id FROM ({_WORDS}) own JOIN antahkarana.memories m USING (realm)
    WHERE m.kind != 'symbol' AND m.key IS NULL AND m.id != ALL(:ids)
    AND {_HOLDS_WORDS.format("to_json(m.text)")}
""")
_RUNS = text(f"""
    SELECT c.run_id FROM antahkarana.contents c JOIN antahkarana.runs r ON r.id = c.run_id
    JOIN antahkarana.memories m ON (m.id, m.realm) = (c.memory_id, r.realm)
    WHERE m.id = ANY(:stated)
    UNION
    SELECT r.id FROM ({_WORDS}) own JOIN antahkarana.runs r USING (realm)
    JOIN antahkarana.contents c ON c.run_id = r.id
    WHERE {_HOLDS_WORDS.format("c.request")}
    OR c.memory_id IS NULL AND {_HOLDS_WORDS.format("to_json(c.text)")}
""")
_DROP_OBSERVATIONS = text(f"""
    DELETE FROM antahkarana.observations o USING ({_WORDS}) own WHERE o.realm = own.realm
    AND ({_HOLDS_WORDS.format("o.arguments")} OR {_HOLDS_WORDS.format("o.result")})
""")


def other_memories(db: Connection, ids: Sequence[UUID]) -> list[UUID]:
    """The earlier values of a key's current value, and the same words that came by another way.

    With another key, speaker, time, metadata or tags, the same words are a record of their own.
    """
    return list(db.scalars(_OTHER_MEMORIES, {"ids": list(ids)}))


def quoting(db: Connection, going: Sequence[MemoryRow]) -> list[UUID]:
    """The other memories that may hold the whole text of one of these."""
    return list(db.scalars(_QUOTING, _needles(going) | {"ids": [row.id for row in going]}))


def runs(db: Connection, going: Sequence[MemoryRow], stated: Sequence[UUID]) -> list[UUID]:
    """The runs that became the `stated` memories, and those that carried the words of these.

    Another realm's run may repeat a memory, and is its own.
    """
    return list(db.scalars(_RUNS, _needles(going) | {"stated": list(stated)}))


def drop_observations(db: Connection, going: Sequence[MemoryRow]) -> None:
    """Delete the tool calls that were given these memories' words, or returned them."""
    db.execute(_DROP_OBSERVATIONS, _needles(going))


def quoted_words(memory: MemoryRow) -> str:
    return memory.text.strip().rstrip(".!")


def _needles(going: Sequence[MemoryRow]) -> dict[str, list[Any]]:
    """Return what to look for in lower-case JSON, which may itself hold JSON as a string."""
    needles = set()
    for memory in going:
        words = quoted_words(memory)
        plain = json.dumps(words, ensure_ascii=False)[1:-1]
        if len(memory.text) >= MIN_QUOTED:
            forms = [plain, json.dumps(json.dumps(words)[1:-1])[1:-1]]
        else:
            forms = [f'"{plain}{end}"' for end in ("", ".", "!") if " " in words]
        needles |= {(memory.realm, form.lower()) for form in forms if words}
    return {"realms": [realm for realm, _ in needles], "needles": [form for _, form in needles]}


def runs_matching(query: Query) -> ColumnElement[bool]:
    """The runs that still have words, under a query's `session`, `since`, `until` and `where`."""
    request = cast(ContentRow.request, JSONB)
    said_at = func.coalesce(cast(request["occurred_at"].astext, DateTime(True)), RunRow.created_at)
    tests = [
        json_filters.compare(
            func.coalesce(request["metadata"][name], request[name], type_=JSONB), *test
        )
        for name, wanted in query.where.items()
        for test in wanted.items()
    ]
    contents = select(ContentRow.run_id).where(ContentRow.run_id == RunRow.id, *tests)
    matches = contents.where(*_within(query, said_at)).exists()
    return and_(matches, *equal_to({RunRow.realm: query.realm, RunRow.session: query.session}))


def drop_observations_matching(db: Connection, query: Query) -> None:
    own = equal_to({ObservationRow.realm: query.realm, ObservationRow.session: query.session})
    db.execute(delete(ObservationRow).where(*own, *_within(query, ObservationRow.created_at)))


def _within(query: Query, time: SQLColumnExpression[datetime]) -> list[ColumnElement[bool]]:
    since = [time >= query.since] if query.since else []
    return [*since, time <= query.until] if query.until else since
