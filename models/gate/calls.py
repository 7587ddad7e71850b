"""The runs that stand for an agent's tool calls. Each is known by its idempotency key."""

from typing import NamedTuple
from uuid import UUID

from sqlalchemy import Connection, text

from antahkarana.models.db.base import fetch_all, fetch_first

KEY_PREFIX = "call:"
PAUSED = "/paused"
"""Ends the key of a claimed call while an agent inside it waits for a person."""


class CallRow(NamedTuple):
    run_id: UUID
    key: str
    was_held: bool
    is_claimed: bool
    outcome: str | None

    @property
    def is_paused(self) -> bool:
        return self.key.endswith(PAUSED)


_CALLS = """
    SELECT r.id AS run_id, r.idempotency_key AS key, a.run_id IS NOT NULL AS was_held,
           l.claimed_at IS NOT NULL AS is_claimed, l.outcome
    FROM antahkarana.runs r
    LEFT JOIN antahkarana.asks a ON a.run_id = r.id
    LEFT JOIN antahkarana.ledger l ON l.run_id = r.id
"""
_IS_OPEN = """
    starts_with(r.idempotency_key, :prefix) AND l.claimed_at IS NULL
    AND (r.wake_at IS NOT NULL OR (l.claimable_until > now() AND l.refusal IS NULL))
"""
_BY_KEY = text(f"{_CALLS} WHERE r.realm = :realm AND r.idempotency_key IN (:key, :paused)")
_LATEST_OPEN = text(f"""
    {_CALLS} WHERE r.realm = :realm AND r.session = :session AND {_IS_OPEN}
    ORDER BY r.seq DESC LIMIT 1
""")
_OVERTAKEN = text(f"""
    {_CALLS}
    JOIN antahkarana.runs said
        ON said.realm = r.realm AND said.session = r.session AND said.seq > r.seq
    WHERE said.id = :said AND {_IS_OPEN} AND (r.agent = said.agent OR NOT EXISTS (
        SELECT FROM antahkarana.contents own JOIN antahkarana.contents other USING (text)
        WHERE own.run_id = r.id AND other.run_id = said.id))
""")


def by_key(db: Connection, realm: str, key: str) -> CallRow | None:
    return fetch_first(db, CallRow, _BY_KEY, {"realm": realm, "key": key, "paused": key + PAUSED})


def latest_open(db: Connection, realm: str, session: str, prefix: str) -> CallRow | None:
    """A session's latest call whose key begins so, and that waits or can still be claimed."""
    values = {"realm": realm, "session": session, "prefix": prefix}
    return fetch_first(db, CallRow, _LATEST_OPEN, values)


def overtaken(db: Connection, message_run_id: UUID) -> list[CallRow]:
    """The open calls that came before a message in its session.

    Another agent's call is left out if it was made for this same message.
    """
    return fetch_all(db, CallRow, _OVERTAKEN, {"said": message_run_id, "prefix": KEY_PREFIX})
