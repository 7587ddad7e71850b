"""Dates in the block and the answer, the timeline, periods, and things that end."""

from datetime import UTC, date, datetime, timedelta, timezone
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antahkarana import InvalidInput
from tests.support import action, eventually

DECEMBER = "2026-12-10T10:00"


def texts(found):
    return [each.text for each in found]


def test_the_block_and_the_answer_carry_the_real_date(run):
    run("My eye test is next Monday.", occurred_at="2026-01-14")
    result = run("When is my eye test?", occurred_at=DECEMBER)
    assert '- 2026-01-14: "My eye test is next Monday." (2026-01-19, past)' in result.context
    assert result.answer == "My eye test is next Monday. (2026-01-19, past)"
    assert "(2026-01-19, to come)" in run("When is my eye test?", occurred_at="2026-01-15").context


def test_the_speakers_offset_says_which_day_it_is(mind, realm):
    numbers = count()

    @settings(max_examples=20)
    @given(
        st.sampled_from(
            [date(2024, 2, 29), date(2024, 3, 1), date(2025, 12, 31), date(2026, 1, 1)]
        ),
        st.sampled_from([0, 23]),
        st.integers(-24, 28),
    )
    def check(today, hour, half_hours):
        zone = timezone(timedelta(minutes=30 * half_hours))
        said = datetime(today.year, today.month, today.day, hour, 30, tzinfo=zone)
        own = f"{realm}:{next(numbers)}"
        mind.process_cognitive("I saw a heron yesterday.", realm=own, occurred_at=said, inline=True)
        [event] = mind.timeline(own)
        assert (event.first, event.said_at) == (today - timedelta(1), said)
        block = mind.context("What did we discuss yesterday?", realm=own, now=said + timedelta(1))
        assert f'- {today}: "I saw a heron' in block.text

    check()


def test_a_time_is_the_same_whatever_its_offset(mind, realm):
    times = ("2026-01-14T23:00Z", "2026-01-15T01:00+02:00")
    assert len({mind.remember("A note.", realm=realm, occurred_at=at).id for at in times}) == 1


def test_the_timeline_is_in_order_repeats_and_follows_its_memories(say, mind, realm, sql):
    say("I fly to Oslo on 20 March.", "2026-01-10")
    say("I saw the dentist last Friday. It was fine.", "2026-01-14")
    say("My birthday is on 2 April.", "2026-01-15")
    say("What did I do last week?", "2026-01-16")
    events = mind.timeline(realm, since="2026-01-01", until=date(2027, 4, 2))
    assert [(str(each.first), each.repeats) for each in events] == [
        ("2026-01-09", None),
        ("2026-03-20", None),
        ("2026-04-02", "yearly"),
        ("2027-04-02", "yearly"),
    ]
    assert events[0].text == "I saw the dentist last Friday."
    mind.update(events[1].memory_id, text="I fly to Oslo on 21 March 2026.")
    mind.forget(events[0].memory_id)
    assert [each.first.day for each in mind.timeline(realm, until="2026-03-31")] == [21]
    with pytest.raises(InvalidInput, match="after"):
        mind.timeline(realm, since="2026-02-01", until="2026-01-01")
    mind.erase(realm)
    assert sql("SELECT 1 FROM antahkarana.events WHERE realm = %s", realm) == []


def test_words_whose_day_is_not_known_get_no_relative_date(mind, realm, tmp_path):
    (file := tmp_path / "notes.csv").write_text(
        "text\nThe party is tomorrow.\nRent is due 3 May 2027."
    )
    mind.import_file(file, realm=realm)
    assert [str(each.first) for each in mind.timeline(realm)] == ["2027-05-03"]


def test_whats_coming_up_has_the_future_and_a_cancellation_with_its_plan(say):
    say("We spent Easter in Wales on 5 April.", "2026-04-08")
    say("I've booked a trip to Crete for 20 December.", "2026-10-01")
    say("The concert is on 15 December.", "2026-10-05")
    say("Crete is off, I cancelled the trip.", "2026-11-01")
    assert texts(say("What's coming up?", DECEMBER).memories) == [
        "The concert is on 15 December.",
        "Crete is off, I cancelled the trip.",
        "I've booked a trip to Crete for 20 December.",
    ]


def test_a_period_is_covered_evenly_in_order_and_by_nothing_else(mind, realm):
    start = datetime(2026, 2, 20, tzinfo=UTC)
    mind.remember_many(
        {
            "text": f"We went over part {n} of the long report on the harbour and its old cranes.",
            "occurred_at": start + timedelta(hours=6 * n),
            "realm": realm,
        }
        for n in range(200)
    )
    block = mind.context("What did we discuss in March?", realm=realm, now=DECEMBER, chars=1_500)
    days = [memory.occurred_at.date() for memory in block.memories]
    assert days == sorted(days)
    assert {day.month for day in days} == {3}
    assert {day.day // 8 for day in days} == {0, 1, 2, 3}


def test_a_question_counts_as_something_that_was_discussed(say, mind, realm):
    say("Is shingles catching?", "2026-12-02")
    say("Can you forget that I have shingles?", "2026-12-02")
    say("What is the capital of Mongolia?", "2026-12-02")
    say("What is the capital of Peru?", "2026-12-02", speaker="Ana")
    say("What is the capital of Peru?", "2026-11-02")
    text = say("What did we discuss last week?", DECEMBER).context
    assert ("Mongolia" in text, "Peru" in text, "shingles" in text) == (True, False, False)
    mind.forget(mind.remember("I grew up in Mongolia.", realm=realm).id)
    assert "Mongolia" not in say("What did we discuss last week?", DECEMBER).context


def test_with_a_topic_the_period_ranks_and_excludes_nothing(say, mind, realm):
    say("I saw the film Alien yesterday.", "2026-03-03")
    say("I saw the film Heat back in May.", "2026-09-01")
    say("I saw the film Up yesterday.", "2026-07-03")
    found = mind.recall("Which film did I see in May?", realm=realm, now=DECEMBER)
    assert (found[0].text, len(found)) == ("I saw the film Heat back in May.", 3)


def test_a_memory_fades_when_it_expires_with_or_without_a_night(mind, realm, sql):
    soon = datetime.now(UTC) + timedelta(hours=1)
    memory = mind.remember("The door code is 77.", realm=realm, expires_at=soon, pinned=True)
    assert mind.recall("door code", realm=realm)
    assert not mind.recall("door code", realm=realm, now=soon)
    assert not mind.context("What is the door code?", realm=realm, now=soon).text
    sql("UPDATE antahkarana.memories SET expires_at = now() WHERE realm = %s", realm)
    for _ in range(2):
        assert not mind.recall("door code", realm=realm)
        assert not mind.context("What is the door code?", realm=realm).text
        assert (mind.memories(realm=realm), bool(mind.memory(memory.id).faded_at)) == ([], True)
        mind.run_cycle("nightly", realm=realm)
    assert mind.restore(memory.id).expires_at is None
    assert mind.recall("door code", realm=realm)


def test_a_plan_leaves_the_profile_when_it_is_over_and_an_allergy_does_not(say, mind, realm):
    say("I'm in Porto this week.", "2025-01-14")
    say("I'm allergic to nuts, so no satay on Friday.", "2025-01-14")
    say("I'm in Lisbon next week.")
    say("I work as a teacher and have a long day tomorrow.", "2025-01-14")
    say("I use a wheelchair so I need a taxi tomorrow.", "2025-01-14")
    assert set(texts(mind.profile(realm).facts)) == {
        "I'm allergic to nuts, so no satay on Friday.",
        "I work as a teacher and have a long day tomorrow.",
        "I use a wheelchair so I need a taxi tomorrow.",
        "I'm in Lisbon next week.",
    }
    assert len(mind.memories(realm=realm)) == 5


def test_what_is_still_to_come_does_not_fade(say, mind, realm):
    far = datetime.now(UTC) + timedelta(days=300)
    say(f"The inspection is on {far:%Y-%m-%d}.")
    mind.run_cycle("nightly", now=far - timedelta(days=30), realm=realm)
    assert mind.timeline(realm)


def test_the_same_words_on_another_day_are_another_event(say, mind, realm):
    say("I have the dentist tomorrow.", "2025-03-01")
    say("I have the dentist tomorrow.")
    say("I have the dentist tomorrow.")
    assert len({each.first for each in mind.timeline(realm)}) == len(mind.timeline(realm)) == 2


def test_the_block_says_what_became_of_an_action(run, mind, realm):
    def news(text="What happened to my refund?"):
        return run(text).context

    def propose(amount, **options):
        refund = action("refund", amount=amount)
        return run(f"Please pay me back {amount}", action=refund, **options).trace_id

    waiting = propose(250)
    assert '"amount: 250": waiting for a person' in news()
    assert "What became" not in news("How do volcanoes form?")
    assert "What became" not in mind.context("My refund?", realm=f"{realm}:other").text
    mind.reject(waiting, by="ana", reason="It was used")
    eventually(lambda: "being checked" not in news())
    assert 'refused by a person: "It was used"' in news("Any update?")
    propose(5_000)
    assert '"amount: 5000": refused by the policy' in news()
    small = propose(40)
    assert "allowed; not carried out yet" in news()
    mind.claim(small)
    mind.report(small, "success")
    assert '"amount: 40": allowed; done' in news()


def test_an_expired_ask_is_no_longer_pending(say, mind):
    held = say("Refund my lamp", action=action("refund", amount=250), ttl=1).trace_id
    eventually(lambda: mind.result(held).status == "expired")
    assert "expired, and was not carried out" in say("What happened to my refund?").context


def test_an_actions_line_has_no_secret_no_free_text_and_no_other_persons(say, mind):
    mind.apply_policy({"version": "1", "actions": {"refund": {}, "ping": {}}})
    say("Go", action={"name": "ping"}, speaker="Ana")
    secret = {"card": "4111111111111111", "note": "Send it to 12 Quince Lane", "order": "A-77"}
    say("Pay me", action={"name": "refund", "arguments": secret}, speaker="Ana")
    assert 'refund "order: A-77": allowed' in say("Where is my refund?", speaker="Ana").context
    assert "What became" not in say("Where is my refund?", speaker="Ben").context


def test_words_that_are_said_again_outlast_a_memory_that_expires(say, mind, realm):
    text = "The lift is out of order."
    soon = datetime.now(UTC) + timedelta(hours=1)
    mind.remember(text, realm=realm, expires_at=soon, speaker="user", kind="episode")
    say(text)
    mind.run_cycle("hygiene", realm=realm)
    assert texts(mind.recall("lift", realm=realm, now=soon)) == [text]
