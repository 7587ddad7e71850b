"""Keys, console sessions and webhooks, and which realm owns what."""

import base64
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.access import Key, NewKey, NewWebhook, Webhook
from antahkarana.contracts.errors import NotAnApprover, Unavailable
from antahkarana.contracts.request import digest
from antahkarana.models.admin import console_url, keys, outbox
from antahkarana.models.aims import goals
from antahkarana.models.db.database import Database
from antahkarana.models.gate import halts, standing_approvals
from antahkarana.models.memory import memories
from antahkarana.models.runs import runs
from antahkarana.utils.parsing import not_found, parse_id
from antahkarana.utils.settings import Environment

SESSION_LENGTH = timedelta(hours=12)
Owned = Literal["run", "memory", "goal", "halt", "standing approval"]
_GETTERS: dict[Owned, Callable[[Connection, UUID], Any]] = {
    "run": runs.get,
    "memory": memories.get,
    "goal": goals.get,
    "halt": halts.get,
    "standing approval": standing_approvals.get,
}


@dataclass(frozen=True)
class AccessService:
    database: Database

    def create_key(self, key: NewKey) -> str:
        secret = f"ak_{secrets.token_hex(24)}"
        with self.database.begin() as db:
            keys.add(db, key, digest(secret))
        return secret

    def keys(self) -> list[Key]:
        with self.database.begin() as db:
            return keys.every(db)

    def revoke_key(self, key_id: UUID) -> None:
        with self.database.begin() as db:
            if not keys.revoke(db, key_id):
                raise not_found("key", key_id)

    def identify(self, secret: str, *, by_session: bool = False) -> Key | None:
        with self.database.begin() as db:
            return keys.find(db, digest(secret), by_session=by_session)

    def open_session(self, key: Key) -> str:
        token = secrets.token_hex(24)
        with self.database.begin() as db:
            keys.open_session(db, digest(token), UUID(key.id), SESSION_LENGTH)
        return token

    def close_session(self, token: str) -> None:
        with self.database.begin() as db:
            keys.close_session(db, digest(token))

    def check_owner(self, what: Owned, wanted: str, may_reach: Callable[[str], bool]) -> str:
        """Return a thing's realm. One out of reach raises `NotFound`, as if it didn't exist."""
        with self.database.begin() as db:
            row = _GETTERS[what](db, parse_id(wanted, what))
        if not (row and row.realm and may_reach(row.realm)):
            raise not_found(what, wanted)
        if what == "halt" and not halts.is_for_exact_realm(row):
            raise NotAnApprover("An operator set this halt, so a bound key can't lift it.")
        return str(row.realm)

    def is_shared(self, realm: str, memory_id: UUID | None, key: str | None) -> bool:
        with self.database.begin() as db:
            return memories.any_shared(db, realm, memory_id, key)

    def record_console_url(self, own_address: str) -> None:
        """Store the console's address. While Postgres is down, links keep the one before."""
        with suppress(Unavailable), self.database.begin() as db:
            console_url.put(db, Environment().console_url or own_address)

    def add_webhook(self, webhook: NewWebhook) -> Webhook:
        secret = f"whsec_{base64.b64encode(secrets.token_bytes(24)).decode()}"
        with self.database.begin() as db:
            webhook_id = outbox.add_webhook(db, webhook, secret)
        return Webhook(id=str(webhook_id), secret=secret, **dict(webhook))

    def webhooks(self) -> list[Webhook]:
        with self.database.begin() as db:
            return [
                Webhook(
                    **asdict(row) | {"id": str(row.id), "secret": None},
                    waiting=outbox.count_undelivered(db, row.id),
                )
                for row in outbox.every_webhook(db)
            ]

    def remove_webhook(self, webhook_id: UUID) -> None:
        with self.database.begin() as db:
            if not outbox.remove_webhook(db, webhook_id):
                raise not_found("webhook", webhook_id)
