"""The messages, memories and tools' results of a realm in which a value may occur."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, text

from antahkarana.contracts.request import CALL
from antahkarana.models.db.base import fetch_all

SEARCHED = 5_000
"""How many of a realm's latest messages are searched, and as many observations."""
MAX_MENTIONS = 200
"""How many mentions of each kind are returned, newest first."""


class Mention(NamedTuple):
    kind: str
    """`message`, `memory` or `result`."""
    content: Any
    at: datetime
    provenance: str
    source_kind: str
    speaker: str | None = None
    agent: str | None = None
    """The agent that handled a message."""
    origin: str | None = None
    """What wrote a memory."""
    tool: str | None = None
    arguments: Any = None
    role: str | None = None
    """The role in the metadata, which earlier releases stored beside an assistant's name."""


def _matches(column: str) -> str:
    """Return SQL that matches a column with the pattern, normalising only non-ASCII text."""
    is_ascii = f"octet_length({column}) = length({column})"
    return f"CASE WHEN {is_ascii} THEN {column} ELSE normalize({column}, NFKC) END ~ :pattern"


_MENTIONS = text(f"""
    (SELECT 'message' AS kind, to_json(c.text) AS content, r.created_at AS at,
        coalesce(c.request -> 'source' ->> 'provenance', 'default') AS provenance,
        -- `guard` makes a text from the arguments, whatever kind its source is given.
        CASE WHEN starts_with(c.text, (c.request -> 'action' ->> 'name') || ' {{') THEN '{CALL}'
             ELSE coalesce(c.request -> 'source' ->> 'kind', 'chat') END AS source_kind,
        c.request ->> 'speaker' AS speaker, r.agent, NULL AS origin, NULL AS tool,
        CAST(NULL AS json) AS arguments, c.request -> 'metadata' ->> 'role' AS role
     FROM (SELECT id, seq, agent, created_at FROM antahkarana.runs
           WHERE realm = :realm AND created_at <= :until ORDER BY seq DESC LIMIT {SEARCHED}) r
     JOIN antahkarana.contents c ON c.run_id = r.id
     WHERE {_matches("c.text")} ORDER BY r.seq DESC LIMIT {MAX_MENTIONS})
    UNION ALL
    (SELECT 'result', result, created_at, provenance, source_kind, NULL, NULL, NULL, name,
        arguments, NULL
     FROM (SELECT * FROM antahkarana.observations WHERE realm = :realm AND created_at <= :until
           ORDER BY id DESC LIMIT {SEARCHED}) newest
     WHERE {_matches("result::text")} ORDER BY id DESC LIMIT {MAX_MENTIONS})
    UNION ALL
    (SELECT 'memory', to_json(m.text), m.created_at, m.provenance,
        coalesce(m.source ->> 'kind', 'chat'), m.speaker, NULL, m.origin, NULL, NULL,
        m.metadata ->> 'role'
     FROM antahkarana.memories m WHERE m.position IN (
        SELECT position FROM antahkarana.postings WHERE term = ANY(CAST(:terms AS bigint[]))
        AND partition_id IN (SELECT id FROM antahkarana.partitions
                             WHERE realm = ANY(CAST(:realms AS text[]) || text '')))
     AND m.created_at <= :until AND
     coalesce(least(m.superseded_at, m.faded_at, m.expires_at) > :until, true)
     AND {_matches("m.text")} ORDER BY m.created_at DESC LIMIT {MAX_MENTIONS})
""")


def containing(
    db: Connection, realms: Sequence[str], pattern: str, term_ids: Sequence[int], until: datetime
) -> list[Mention]:
    """Return the mentions that match a pattern. A memory must also have one of the terms.

    Messages and results are of the first realm. Memories and documents are of any of them.
    """
    parameters = {"pattern": pattern, "terms": list(term_ids), "until": until}
    return fetch_all(
        db, Mention, _MENTIONS, parameters | {"realm": realms[0], "realms": list(realms)}
    )
