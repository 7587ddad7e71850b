"""What a conflict leads to: the night, the council, wisdom and history."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from antahkarana.memory import forgetting
from antahkarana.memory.context.quoting import FORGOTTEN, quote_reason
from antahkarana.models.admin import outbox
from antahkarana.webhooks import delivery
from tests.reading.test_conflicts import WINDOW_SEATS
from tests.support import action


def say(mind, text, session="s", **options):
    return mind.process_cognitive(text, inline=True, session=session, speaker="kim", **options)


def night(mind, days=0):
    return mind.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=days, minutes=1))


def texts(mind, **filters):
    return {memory.text for memory in mind.memories(**filters)}


def test_other_subjects_and_restatements_all_stay(mind):
    said = ["Tamsin lives in Derby.", "Joss moved from Derby to Exeter.", *WINDOW_SEATS]
    mind.remember_many({"text": text} for text in said)
    assert mind.tensions() == []
    night(mind)
    assert texts(mind) == set(said)


def test_the_critic_holds_only_the_corrected_value_and_quotes_both_statements(mind, own_sql):
    say(mind, "The order is 9502126.")
    say(mind, "Oops, it's 9502127.")
    assert say(mind, "Refund it", action=action("refund", amount=5, order="9502127")).allowed
    for amount in (5, 6):
        held = say(mind, "Refund 9502126", action=action("refund", amount=amount, order=9502126))
        assert held.held_by == "sabha"
    reason = held.block_reason
    assert '"The order is 9502126."' in reason
    assert "Oops, it's 9502127." in reason
    assert mind.receipt(held.trace_id)["reason"] == mind.trace(held.trace_id)["reason"] == reason
    assert mind.runs()[0]["reason"] == mind.approvals()[0].reasons[0] == reason
    assert mind.replay(held.trace_id).differences == ()
    for table in ("impressions", "runs", "asks"):
        rows = own_sql(f"SELECT t::text FROM antahkarana.{table} t").fetchall()
        assert "Oops" not in json.dumps(rows)

    [tension] = mind.tensions()
    night(mind)
    assert tension.older.text in texts(mind)  # only it says what the number is of
    with mind._runtime.database.begin() as db:
        assert quote_reason(db, "another", f"memory:{tension.older.id}") == FORGOTTEN
    mind.forget(tension.newer.id)
    assert FORGOTTEN in mind.result(held.trace_id).block_reason


def test_a_webhook_gets_the_words_that_the_outbox_does_not_hold(mind, own_sql, monkeypatch):
    mind.add_webhook("http://127.0.0.1:9/never-called")
    mind.remember_many({"text": f"My account is {number}."} for number in (771234, 889876))
    say(mind, "Pay me", action=action("payout", to="771234"))
    assert "My account" not in str(own_sql("SELECT data FROM antahkarana.outbox").fetchall())
    sent = []
    monkeypatch.setattr(delivery, "_send", lambda webhook, event, body: sent.append(body))
    with mind._runtime.database.begin() as db:
        [webhook] = outbox.webhooks_with_due_events(db)
    delivery._deliver_due(mind._runtime.database, mind._runtime.policy_cache, webhook)
    assert "My account is 889876." in sent[0].decode()


def test_a_value_that_is_said_again_is_not_held(mind):
    for text in ("The order is 9502126.", "Oops, it's 9502127.", "Order 9502126 is broken too."):
        say(mind, text)
    assert say(mind, "Refund it", action=action("refund", amount=5, order="9502126")).allowed


def test_a_short_number_counts_only_for_the_same_attribute(mind):
    mind.remember_many({"text": f"My desk is on floor {floor}."} for floor in (2, 6))
    night(mind)
    assert say(mind, "Refund the lamp", action=action("refund", amount=2)).allowed
    assert not say(mind, "Pay the movers", action=action("payout", floor=2)).allowed


def test_the_night_keeps_keyed_pinned_and_longer_memories_and_ignores_an_assistant(mind):
    kept = [
        mind.remember("Returns take 30 days.", key="returns"),
        mind.remember("My desk is on floor 2.", pinned=True),
        mind.remember("My rent is 900, and I am allergic to figs."),
        mind.remember("The shop opens at nine."),
    ]
    say(mind, "Actually, returns take 90 days")
    mind.remember_many({"text": text} for text in ("My desk is on floor 6.", "My rent is 950 now."))
    mind.remember("Actually, the shop opens at ten.", speaker="assistant")
    assert {tension.older.id for tension in mind.tensions()} == {kept[1].id, kept[2].id}
    night(mind)
    assert {memory.text for memory in kept} <= texts(mind)


@pytest.mark.parametrize("ending", ["contradicted", "deleted"])
def test_wisdom_says_what_is_shared_and_goes_with_its_sources(mind, ending):
    said = ("I live in Utrecht.", "I still live in Utrecht.", "Yes, I live in Utrecht, happily.")
    sources = [
        mind.remember(text, kind="episode", session=session)
        for text, session in zip(said, "abc", strict=True)
    ]
    night(mind)
    assert texts(mind, kind="wisdom") == {"This recurs: live in Utrecht"}
    if ending == "contradicted":
        mind.remember("I moved to Ghent.", kind="episode", session="d")
    else:
        with mind._runtime.database.begin() as db:
            forgetting.delete(db, [sources[0].id])
    night(mind)
    assert texts(mind, kind="wisdom") == set()


@pytest.mark.parametrize("form", ["filler", "question"])
def test_wisdom_is_made_only_from_statements(mind, own_sql, form):
    for session in "abc":
        mind.remember("Go ahead with the return.", kind="episode", session=session)
    own_sql(f"UPDATE antahkarana.memories SET form = '{form}'")
    assert "wisdom" not in night(mind).totals


def test_a_keys_history_never_fades(mind):
    old = mind.remember("My desk is on floor 2.", key="desk", occurred_at="2024-01-10")
    mind.remember("My desk is on floor 6.", key="desk", occurred_at="2024-06-01")
    for days in (400, 5_000):
        night(mind, days)
    assert [memory.id for memory in mind.recall("my desk", as_of="2024-03-01")] == [old.id]
