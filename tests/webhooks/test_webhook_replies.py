"""The courier does what a receiver's reply asks of it."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from antahkarana import Antahkarana
from antahkarana.contracts.access import Event
from antahkarana.models.admin import outbox
from antahkarana.webhooks import delivery
from tests.servers import serving
from tests.support import POLICY, action


class Receiver:
    """One webhook on a database that no courier serves, so each test delivers by hand."""

    def __init__(self, mind):
        self.mind = mind
        self.calls = 0
        self.reply = (204, b"")

    def answer(self, *_):
        self.calls += 1
        return self.reply

    def subscribe(self, format="events"):
        for webhook in self.mind.webhooks():
            self.mind.remove_webhook(webhook.id)
        self.mind.add_webhook(self.url, format=format)
        self.calls = 0

    def deliver(self, reply, trace_id="00000000-0000-0000-0000-000000000000"):
        """Post two events, let the courier make one round, and give the webhook's state."""
        self.reply = reply
        runtime = self.mind._runtime
        with runtime.database.begin() as db:
            for _ in range(2):
                outbox.post(db, Event.ASK_WAITING, {"trace_id": trace_id})
            webhooks = outbox.every_webhook(db)
        delivery._deliver_due(runtime.database, runtime.policy_cache, *webhooks)
        return self.mind.webhooks()[0]


@pytest.fixture
def receiver(spare):
    with Antahkarana(*spare.values()) as mind:
        receiver = Receiver(mind)
        with serving(receiver.answer) as receiver.url:
            yield receiver


def test_a_receiver_that_is_gone_gets_nothing_more(receiver):
    receiver.subscribe()
    receiver.deliver((410, b""))
    webhook = receiver.deliver((204, b""))
    assert (receiver.calls, webhook.waiting, webhook.last_error) == (1, 0, "status 410")
    assert webhook.disabled_at


def test_retry_after_holds_back_every_event_until_then(receiver, own_sql):
    in_an_hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    for status, header, hours in ((503, in_an_hour, 1), (429, "7200", 2), (500, "9" * 400, 6)):
        receiver.subscribe()
        receiver.deliver((status, b"", {"Retry-After": header}))
        webhook = receiver.deliver((204, b""))
        assert (receiver.calls, webhook.waiting) == (1, 4)
        assert round((webhook.paused_until - datetime.now(UTC)) / timedelta(hours=1)) == hours
    own_sql("UPDATE antahkarana.webhooks SET paused_until = now()")
    own_sql("UPDATE antahkarana.outbox SET due_at = now()")
    assert receiver.deliver((204, b"")).waiting == 0


def test_only_a_sign_of_overload_pauses_a_webhook_without_a_readable_retry_after(receiver):
    for status, paused in ((429, True), (502, True), (504, True), (500, False), (404, False)):
        receiver.subscribe()
        webhook = receiver.deliver((status, b"no_service", {"Retry-After": "soon"}))
        assert (bool(webhook.paused_until), webhook.disabled_at) == (paused, None)
        assert (webhook.waiting, webhook.last_error) == (2, f"status {status}")


def test_slacks_errors_end_the_hook_or_the_message_and_others_are_retried(receiver):
    receiver.mind.apply_policy(POLICY)
    held = receiver.mind.process_cognitive(
        "Refund", action=action("refund", amount=500), inline=True
    )
    for reply, error, waiting, disabled in (
        ((404, b"no_service"), "status 404 no_service", 0, True),
        ((400, b"invalid_payload"), "status 400 invalid_payload", 1, False),
        ((400, b"can't post: Refund"), "status 400", 2, False),
    ):
        receiver.subscribe("slack")
        webhook = receiver.deliver(reply, held.trace_id)
        assert (webhook.last_error, webhook.waiting) == (error, waiting)
        assert bool(webhook.disabled_at) == disabled
    receiver.mind.reject(held.trace_id, by="kim")
    assert receiver.deliver((200, b"ok"), held.trace_id).last_error == "status 400"  # none was sent
