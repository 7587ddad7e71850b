"""The courier process: it delivers the outbox, signed to the Standard Webhooks specification."""

import base64
import hmac
import logging
import random
import threading
import time
from contextlib import closing, suppress
from datetime import timedelta
from threading import Thread
from typing import Any
from uuid import UUID

import urllib3
from pydantic_core import to_json
from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache
from antahkarana.contracts.access import CHAT_EVENTS, Event
from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.gate.asks import as_asks, console_address, link_to
from antahkarana.memory.context.quoting import quote_reasons
from antahkarana.models.admin import outbox
from antahkarana.models.admin.outbox import EventRow, WebhookRow
from antahkarana.models.db.base import clock
from antahkarana.models.db.database import Database
from antahkarana.models.gate import asks
from antahkarana.utils import http
from antahkarana.webhooks.chat_message import chat_message
from antahkarana.webhooks.replies import Failure, read_failure

log = logging.getLogger(__name__)

TIMEOUT = urllib3.Timeout(connect=3, read=15)
LEASE = timedelta(seconds=30)
GIVE_UP_AFTER = timedelta(days=3)
OVERLOAD_PAUSE = timedelta(seconds=30)
"""The longest that one event's 429, 502 or 504 holds back the others, without a `Retry-After`."""


def serve(database: Database, policy_cache: PolicyCache, stop: threading.Event) -> None:
    """Deliver events until stopped, with a thread for each webhook so that none delays another."""
    threads: dict[UUID, Thread] = {}
    while not stop.wait(0.25):
        threads = {webhook: thread for webhook, thread in threads.items() if thread.is_alive()}
        try:
            with database.begin() as db:
                waiting = outbox.webhooks_with_due_events(db)
        except AntahkaranaError as error:
            log.warning("The courier waits for Postgres: %s", error)
            stop.wait(1)
            continue
        for webhook in (due for due in waiting if due.id not in threads):
            threads[webhook.id] = Thread(
                target=_deliver_due, args=(database, policy_cache, webhook), daemon=True
            )
            threads[webhook.id].start()


def backoff(age: timedelta) -> timedelta:
    """A quarter of the event's age: soon after a short outage, and hourly in a long one."""
    return min(max(age / 4, timedelta(seconds=1)), timedelta(hours=1))


def _deliver_due(database: Database, policy_cache: PolicyCache, webhook: WebhookRow) -> None:
    """Deliver what is due, up to the first failure."""
    failure = None
    with suppress(AntahkaranaError):
        while failure is None:
            with database.begin(durable=False) as db:
                if (event := outbox.take(db, webhook.id, LEASE)) is None:
                    return
                age = clock(db) - event.created_at
                payload = _payload(db, policy_cache, webhook, event)
                if payload is None or webhook.disabled_at:  # posted as it was being disabled
                    outbox.drop(db, event)
                    continue
            failure = _send(webhook, event, to_json(payload))
            with database.begin(durable=False) as db:
                if failure:
                    _record_failure(db, event, age, failure)
                else:
                    outbox.record_delivery(db, event, None, None)


def _record_failure(db: Connection, event: EventRow, age: timedelta, failure: Failure) -> None:
    delay = backoff(age) * random.uniform(0.8, 1)  # so that retries don't all come at once
    give_up = failure.gone or failure.refused or age > GIVE_UP_AFTER
    retry_in = None if give_up else max(delay, failure.retry_after)
    outbox.record_delivery(db, event, failure.error, retry_in)
    if failure.gone:
        log.error("The webhook %s is now disabled: %s", event.webhook_id, failure.error)
        outbox.disable(db, event.webhook_id)
    elif failure.retry_after or failure.overloaded:
        outbox.pause(db, event.webhook_id, failure.retry_after or min(delay, OVERLOAD_PAUSE))
    if give_up:
        trace = {"trace_id": event.data["trace_id"]}
        log.error("Giving up on an event: %s", failure.error, extra=trace)


def _payload(
    db: Connection, policy_cache: PolicyCache, webhook: WebhookRow, event: EventRow
) -> dict[str, Any] | None:
    """Build an event's body, reading any words now. An ask that no longer waits gets None."""
    run_id = UUID(event.data["trace_id"])
    if webhook.format == "slack":
        rows = asks.waiting_among(db, [run_id])
        waiting = as_asks(db, rows, {row.realm: policy_cache.for_run(db, run_id) for row in rows})
        return chat_message(waiting[0], Event(event.type)) if waiting else None
    data = quote_reasons(db, event.data.get("realm", ""), event.data)
    if event.type in CHAT_EVENTS:
        data["link"] = link_to(console_address(db), run_id)
    return {"type": event.type, "timestamp": event.created_at, "data": data}


def _send(webhook: WebhookRow, event: EventRow, body: bytes) -> Failure | None:
    now = int(time.time())
    key = base64.b64decode(webhook.secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{event.id}.{now}.".encode() + body, "sha256"))
    headers = {
        "content-type": "application/json",
        "webhook-id": str(event.id),
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{signature.decode()}",
    }
    try:
        reply = http.post(webhook.url, headers, body=body, timeout=TIMEOUT, preload_content=False)
    except urllib3.exceptions.HTTPError as error:
        return Failure(type(error).__name__)
    with closing(reply):  # its body could be endless, so it is never read whole
        return read_failure(reply, from_slack=webhook.format == "slack")
