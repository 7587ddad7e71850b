"""Past actions with their arguments, as rules and limits read them.

They are in the ledger for as long as their runs are kept, and after that in `past_actions`.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, text

from antahkarana.models.db.base import fetch_all
from antahkarana.models.gate.past_actions import ARGUMENTS, CONTEXT
from antahkarana.models.gate.selecting import Wanted, newest_sql


class DoneRow(NamedTuple):
    id: int
    """The run's sequence number."""
    bytes_so_far: int
    """The size of this row and the newer ones. Past the limit, its arguments are left out."""
    name: str
    args: dict[str, Any] | None
    at: datetime
    session: str
    outcome: str
    is_hashed: bool
    """Whether its arguments may hold placeholders."""


class AllowedAction(NamedTuple):
    """A past allowed action. `arguments` and `context` are None if its words are gone."""

    run_id: UUID
    realm: str
    agent: str
    session: str | None
    action: str
    arguments: dict[str, Any] | None
    context: dict[str, Any] | None
    allowed_at: datetime
    claimable_until: datetime
    claimed_at: datetime | None
    failed_at: datetime | None


_WITH_RUNS = """
    antahkarana.ledger l JOIN antahkarana.runs r ON r.id = l.run_id
    LEFT JOIN antahkarana.contents c ON c.run_id = l.run_id
    LEFT JOIN antahkarana.past_actions p ON p.run_id = l.run_id"""
_SOURCES = (
    f"""SELECT r.seq AS id, l.action AS name, coalesce({ARGUMENTS}, p.arguments) AS args,
            l.claimed_at AS at, coalesce(r.session, '') AS session,
            coalesce(CASE WHEN coalesce(l.reported_at, l.claimed_at) <= :until THEN l.outcome END,
                     '') AS outcome,
            c.run_id IS NULL AS is_hashed
        FROM {_WITH_RUNS}
        WHERE l.realm = :realm AND l.claimed_at <= :until AND l.run_id != :run
        AND (:failed_too OR l.outcome IS DISTINCT FROM 'failure' OR l.reported_at > :until)""",
    """SELECT seq AS id, action AS name, arguments AS args, claimed_at AS at,
            coalesce(session, '') AS session, coalesce(outcome, '') AS outcome, true AS is_hashed
        FROM antahkarana.past_actions WHERE realm = :realm AND claimed_at <= :until""",
)
_VERSION = text("""
    SELECT count(*), max(claimed_at) FROM antahkarana.ledger
    WHERE realm = :realm AND claimed_at IS NOT NULL
    AND (CAST(:names AS text[]) IS NULL OR action = ANY(:names))
""")
_WANTED = """
    WHERE run_id > :after AND greatest(claimable_until, claimed_at) > :since
    AND action IS NOT NULL AND (CAST(:names AS text[]) IS NULL OR action = ANY(:names))
    AND (CAST(:realm AS text) IS NULL OR realm = :realm)
    AND NOT EXISTS (SELECT FROM antahkarana.charges WHERE run_id = a.run_id AND meter = :meter)
    ORDER BY run_id LIMIT :rows"""
_ALLOWED = text(f"""
    (SELECT * FROM (
        SELECT l.run_id, l.realm, l.agent, r.session, l.action,
            coalesce({ARGUMENTS}, p.arguments) AS arguments,
            coalesce({CONTEXT}, p.context) AS context,
            coalesce(r.progressed_at, l.created_at) AS allowed_at, l.claimable_until, l.claimed_at,
            CASE WHEN l.outcome = 'failure' THEN l.reported_at END AS failed_at
        FROM {_WITH_RUNS}) a {_WANTED})
    UNION ALL
    (SELECT * FROM (
        SELECT run_id, realm, agent, session, action, arguments, context, allowed_at,
            allowed_at AS claimable_until, claimed_at, CAST(NULL AS timestamptz)
        FROM antahkarana.past_actions) a {_WANTED})
    ORDER BY run_id LIMIT :rows
""")


def newest(
    db: Connection, realm: str, other_than: UUID, until: datetime, wanted: Wanted
) -> list[DoneRow]:
    """What had been claimed by `until` and had not failed, or else exactly the wanted ids."""
    query, parameters = newest_sql(
        _SOURCES, "at DESC, id DESC", wanted, "at, session, outcome, is_hashed"
    )
    by_id = any(each.ids is not None for each in wanted.filters)
    parameters |= {"realm": realm, "run": other_than, "until": until, "failed_too": by_id}
    return fetch_all(db, DoneRow, text(query), parameters)


def version(db: Connection, realm: str, names: Collection[str] | None) -> tuple[object, ...]:
    """Return a value that changes with every claim of one of these actions in the realm."""
    return tuple(db.execute(_VERSION, {"realm": realm, "names": names and list(names)}).one())


def allowed_since(
    db: Connection,
    since: datetime,
    names: Collection[str] | None,
    *,
    after: UUID,
    limit: int,
    realm: str | None = None,
    not_charged_to: bytes = b"",
) -> list[AllowedAction]:
    """A page of the actions that were claimed, or could be claimed, after a moment."""
    parameters = {
        "since": since,
        "names": names and list(names),
        "after": after,
        "rows": limit,
        "realm": realm,
        "meter": not_charged_to,
    }
    return fetch_all(db, AllowedAction, _ALLOWED, parameters)
