"""The queries for a run that joins an app's transaction.

They use the app's connection. Behind a pooler, a second one might never come, since every server
connection could be held by a transaction that is waiting for its own second one.
"""

import json
from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Connection, TextClause, text

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import Request
from antahkarana.models.admin import tenants
from antahkarana.models.db.app_connection import AppConnection
from antahkarana.models.db.base import Values, fetch_all
from antahkarana.models.db.database import Database, check_revision
from antahkarana.models.db.database_url import address
from antahkarana.models.runs import progress, runs
from antahkarana.models.runs.progress import QueuedRun

_VERSIONS = text("""
    SELECT version_num::text,
           (SELECT document::text FROM antahkarana.tunings ORDER BY id DESC LIMIT 1)
    FROM antahkarana.alembic_version
""")
_ADD = text(f"{runs.ADD} SELECT id::text FROM run")
_BY_KEY = text("""
    SELECT id::text, encode(digest, 'hex') FROM antahkarana.runs
    WHERE realm = :realm AND idempotency_key = :key
""")
_OVERFLOW = text(f"SELECT waited::text FROM ({progress.OVERFLOW}) overflow (waited)")
# A run's place in the queue dates from `enqueue`, although its wait dates from the commit.
_TAKE_COMMITTED = text(f"""
    UPDATE antahkarana.runs SET joined = false WHERE id IN (
        SELECT id FROM antahkarana.runs WHERE joined
        ORDER BY seq LIMIT 500 FOR NO KEY UPDATE SKIP LOCKED
    ) RETURNING id, seq, {tenants.owner_of("realm")} AS owner, priority, created_at AS queued_at,
        inline
""")


class Setting(NamedTuple):
    is_serializable: bool
    tuning: dict[str, Any]


class KeyedRun(NamedTuple):
    id: UUID
    digest: bytes | None


def check_database(app: AppConnection, database: Database) -> Setting:
    """Refuse a connection to another database, or to tables of another version."""
    name, isolation = app.first(_place(database.identity.query)) or ("", "")
    if name != database.identity.name:
        raise InvalidInput(
            f"The connection is to another database ({name.partition('/')[2]!r}) than the client's "
            f"({database.url.database!r} at {address(database.url)}). A run can join "
            "a transaction only in the same database, on the same server."
        )
    revision, tuning = app.first(_VERSIONS) or (None, None)
    check_revision(revision)
    return Setting(isolation == "serializable", json.loads(tuning or "{}"))


@cache
def _place(name_query: str) -> TextClause:
    return text(f"""
        SELECT coalesce(({name_query}), '/' || current_database()),
               current_setting('transaction_isolation')
    """)


def add(app: AppConnection, request: Request, values: Values) -> UUID | None:
    """Store a run. None means that its realm has used the idempotency key."""
    row = app.first(_ADD, runs.parameters_to_add(request, values) | {"joined": True})
    return UUID(row[0]) if row else None


def by_key(app: AppConnection, realm: str, key: str) -> KeyedRun | None:
    row = app.first(_BY_KEY, {"realm": realm, "key": key})
    return KeyedRun(UUID(row[0]), row[1] and bytes.fromhex(row[1])) if row else None


def overflow(app: AppConnection, room: int) -> float | None:
    """Return the oldest run's wait in seconds, if more than `room` runs are queued."""
    row = app.first(_OVERFLOW, {"room": room})
    return float(row[0]) if row else None


def take_committed(db: Connection) -> list[QueuedRun]:
    """The joined runs whose transactions have committed. Each is returned once."""
    return fetch_all(db, QueuedRun, _TAKE_COMMITTED)
