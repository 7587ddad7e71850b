"""The queries that find every copy of a memory's words, so that `forget` can reach them."""

from collections.abc import Sequence
from datetime import datetime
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
from antahkarana.models.runs.runs import ContentRow, RunRow

MIN_QUOTED = 16
"""A shorter text is too common to be looked for inside another."""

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
""")
_WORDS = f"""
    SELECT realm, lower(rtrim(btrim(text), '.!')) AS words, length(text) >= {MIN_QUOTED} AS is_rare
    FROM antahkarana.memories WHERE id = ANY(:ids)
"""
_HOLDS_WORDS = (
    "(is_rare AND strpos(lower({0}::jsonb::text), btrim(to_json(words)::text, '\"')) > 0)"
)
_RUNS = text(f"""
    SELECT c.run_id FROM antahkarana.contents c JOIN antahkarana.runs r ON r.id = c.run_id
    JOIN antahkarana.memories m ON (m.id, m.realm) = (c.memory_id, r.realm)
    WHERE m.id = ANY(:stated)
    UNION
    SELECT r.id FROM ({_WORDS}) own JOIN antahkarana.runs r USING (realm)
    JOIN antahkarana.contents c ON c.run_id = r.id
    WHERE {_HOLDS_WORDS.format("c.request")} OR c.memory_id IS NULL AND (
        lower(rtrim(btrim(c.text), '.!')) = words OR is_rare AND strpos(lower(c.text), words) > 0)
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


def runs(db: Connection, ids: Sequence[UUID], stated: Sequence[UUID]) -> list[UUID]:
    """The runs that became the `stated` memories, and those that carried the words of these.

    Another realm's run may repeat a memory, and is its own.
    """
    return list(db.scalars(_RUNS, {"ids": list(ids), "stated": list(stated)}))


def drop_observations(db: Connection, ids: Sequence[UUID]) -> None:
    """Delete the tool calls that were given these memories' words, or returned them."""
    db.execute(_DROP_OBSERVATIONS, {"ids": list(ids)})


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
