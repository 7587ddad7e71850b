"""Stores a new run. From that commit on, it can't be lost."""

from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import Conflict, QueueFull
from antahkarana.contracts.request import Request, digest
from antahkarana.contracts.tuning import Tuning
from antahkarana.contracts.values import said_in_utc
from antahkarana.memory.speakers import is_by_assistant, with_role
from antahkarana.models.db.app_connection import AppConnection
from antahkarana.models.db.base import Values
from antahkarana.models.db.database import Database
from antahkarana.models.runs import joined, progress, runs
from antahkarana.models.runs.joined import KeyedRun
from antahkarana.models.runs.progress import QueuedRun
from antahkarana.models.runs.runs import RunRow
from antahkarana.reading.masking.chat import storable_chat, storable_metadata
from antahkarana.utils.parsing import parse

LONG_TEXT = 20_000
"""A run with a longer text gets a Celery message of its own, so that it holds up no batch."""


def as_stored(request: Request) -> Request:
    """Return the request without what must not be stored. Call it outside a transaction."""
    request = with_role(request) if "role" in request.metadata else request
    text = storable_chat(request.text, by_assistant=is_by_assistant(request))
    stored = {"text": text, "metadata": storable_metadata(request.metadata)}
    is_changed = any(value != getattr(request, name) for name, value in stored.items())
    return request.model_copy(update=stored) if is_changed else request


def store_run(db: Connection, request: Request, values: Values) -> tuple[UUID, QueuedRun | None]:
    """Store a run, and return its id and the run. A retry gets the earlier id and None."""
    if run := runs.add(db, request, values):
        return run.id, run
    return _retried(request, runs.by_key(db, request.realm, request.idempotency_key or "")), None


def join_run(
    database: Database, connection: object, request: Request, traceparent: str | None
) -> UUID:
    """Store a run in the transaction of an app's connection. An error leaves that as it was."""
    request = as_stored(request)
    app = AppConnection(connection)
    with database.translating_errors(), app.atomic():
        setting = joined.check_database(app, database)
        values = new_run_values(request, traceparent)
        if (run_id := joined.add(app, request, values)) is None:
            earlier = joined.by_key(app, request.realm, request.idempotency_key or "")
            return _retried(request, earlier)
        tuning = parse(Tuning, setting.tuning, "tuning")
        if setting.is_serializable:  # two that read the queue and add to it can't both commit
            with database.begin() as db:
                check_room(db, tuning)
        else:
            _refuse_overflow(joined.overflow(app, tuning.max_waiting), tuning)
        return run_id


def check_room(db: Connection, tuning: Tuning) -> None:
    _refuse_overflow(progress.overflow(db, tuning.max_waiting), tuning)


def new_run_values(
    request: Request, traceparent: str | None, *, inline: bool = False, compact: bool = False
) -> Values:
    return {
        RunRow.digest: _digest(request) if request.idempotency_key else None,
        RunRow.inline: inline,
        RunRow.alone: len(request.text) > LONG_TEXT or request.advise,
        RunRow.advised: request.advise,
        RunRow.compact: compact,
        RunRow.traceparent: traceparent,
    }


def _retried(request: Request, earlier: RunRow | KeyedRun | None) -> UUID:
    if earlier is None or earlier.digest not in (_digest(request), None):
        raise Conflict("This realm used the idempotency key for another request. Use a new key.")
    return earlier.id


def _refuse_overflow(waited: float | None, tuning: Tuning) -> None:
    if waited is not None:
        retry_after = round(min(60.0, max(1.0, waited / 10)))
        raise QueueFull(
            f"The queue is full, at {tuning.max_waiting:,} waiting runs. "
            f"Try again in {retry_after} s, or add workers.",
            retry_after=retry_after,
        )


def _digest(request: Request) -> bytes:
    """Hash a request, without what `guard` adds for its own use."""
    internal = {"action": {"resume_error", "argument_types"}}
    return digest(
        said_in_utc(request).model_dump(mode="json", exclude_defaults=True, exclude=internal)
    )
