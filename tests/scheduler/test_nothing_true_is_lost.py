"""Only a key, an explicit call or the operator's setting takes a statement away."""

import io
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antahkarana import InvalidInput
from tests.support import action


def say(mind, text, **options):
    return mind.process_cognitive(text, inline=True, **options)


def night(mind, days=0):
    return mind.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=days, minutes=1))


def texts(mind, **filters):
    return {memory.text for memory in mind.memories(limit=1_000, **filters)}


def chat(*said):
    return [{"role": "user", "content": text} for text in said]


UNRELATED_REMARKS = [
    ("I live in Leeds.", "We moved to Postgres.", "Where do I live?"),
    ("I live in Leeds.", "In my novel, I live in Mordor now.", "Where do I live?"),
    ("I live in Leeds.", 'Translate into French: "I live in York now."', "Where do I live?"),
    ("I drive a Volvo.", "I now drive Mia to school.", "What do I drive?"),
    (
        "I am allergic to peanuts.",
        "My doctor wrongly wrote: I am not allergic to peanuts anymore.",
        "Am I allergic to peanuts?",
    ),
    ("I work at Norvik.", "I work at Night Owl in the game now.", "Where do I work?"),
]


def test_a_later_remark_neither_retires_a_fact_nor_calls_it_false(mind):
    for realm, (fact, remark, _) in enumerate(UNRELATED_REMARKS):
        for text in (fact, remark):
            say(mind, text, realm=str(realm))
    night(mind)
    for realm, (fact, remark, question) in enumerate(UNRELATED_REMARKS):
        assert texts(mind, realm=str(realm)) == {fact, remark}
        result = say(mind, question, realm=str(realm))
        assert fact in result.context
        assert "outdated" not in result.context
        assert result.answer in (None, fact)


def test_rivals_stand_side_by_side_and_a_plain_change_is_the_answer(mind):
    say(mind, "I live in Leeds.", occurred_at="2025-03-01")
    say(mind, "My sister lives in a houseboat near where I grew up.")
    say(mind, "I live in York now.", occurred_at="2026-03-01")
    night(mind)
    result = say(mind, "Where do I live?")
    assert '- 2026-03-01: "I live in York now."\n- 2025-03-01: "I live in Leeds."' in result.context
    assert result.answer == "I live in York now."


def test_what_the_app_stored_on_purpose_never_fades(mind):
    stored = {"Do not resuscitate.", "Opted out of marketing.", "Refunds take five days."}
    mind.remember("Do not resuscitate.")
    mind.remember("Opted out of marketing.", kind="preference")
    mind.import_file(io.BytesIO(b"text\nRefunds take five days.\n"))
    mind.import_file(io.BytesIO(b'[{"role": "user", "content": "The bus is late again."}]'))
    mind.remember("The plan is Basic.", key="plan", kind="episode")
    mind.relate("Ines", "owns", "billing")
    passing = mind.remember("The lift is out of order.", kind="episode")
    for days in (182, 400, 9_000):
        night(mind, days)
    assert texts(mind) == {
        *stored,
        "The bus is late again.",
        "The plan is Basic.",
        "Ines owns billing",
    }
    assert texts(mind, faded=True) == {passing.text}


def test_what_has_faded_leaves_the_index_and_can_be_restored_years_later(mind, own_sql):
    say(mind, "The bus is stuck in traffic again.")
    for days in (400, 4_000):
        night(mind, days)
    for table in ("passages", "postings"):
        assert own_sql(f"SELECT count(*) FROM antahkarana.{table}").fetchone() == (0,)
    [faded] = mind.memories(faded=True)
    mind.restore(faded.id)
    [found] = mind.recall("a jam on the road")
    assert (found.id, found.keywords_only) == (faded.id, False)


def test_the_operators_grace_period_deletes_with_an_audit_entry(mind, own_sql):
    mind.apply_tuning({"grace_days": 30})
    say(mind, "The bus is stuck in traffic again.")
    for days in (400, 431):
        night(mind, days)
    assert list(mind.export()) == []
    assert "grace_days" in str(own_sql("TABLE antahkarana.audit_entries").fetchall())


@pytest.mark.parametrize(
    "said",
    [
        ("I work as an analyst at Brightwater.", "Today was my last day at Brightwater."),
        ("My name is Samantha.", "From now on call me Sam."),
        ("I have a spaniel called Juno.", "Juno went to her new family this morning."),
        ("I drive a Volvo.", "Sold it this afternoon."),
        ("I am allergic to kiwi.", "Scratch that, the test came back clear."),
    ],
)
def test_a_correction_lasts_as_long_as_the_fact_that_it_may_bear_on(mind, said):
    passing = ["I have a haircut tomorrow", "Pallet 3 was moved to bay 9"]
    passing += [*(f"Crate {n} left dock {7 * n}" for n in (118, 53))]
    for text in (*said, "The lift is slow.", *passing):
        say(mind, text)
    for days in (400, 800, 4_000):
        night(mind, days)
    assert texts(mind) == set(said)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("My secret: butter in the sauce, and I am allergic to nuts.", None),
        ("My IBAN is DE89 3704 0044 0532 0130 00 and my IMEI is 490154203237518.", None),
        (
            "My card is 4111 1111 1111 1111, and I am allergic to nuts.",
            "My card is [masked card], and I am allergic to nuts.",
        ),
    ],
)
def test_a_message_is_kept_whatever_a_part_of_it_looks_like(mind, text, kept):
    say(mind, text, realm="loop")
    mind.add_messages(chat(text), realm="direct")
    assert texts(mind, realm="loop") == texts(mind, realm="direct") == {kept or text}


@pytest.mark.parametrize("proposed", [action("refund", amount=5000), action("undeclared")])
def test_a_denied_action_keeps_its_message(mind, proposed):
    text = "I moved to 9 Elm Road, and I'm allergic to nuts. Refund me 5000."
    assert say(mind, text, action=proposed).status == "blocked"
    assert texts(mind) == {text}


@pytest.mark.parametrize("sent", ["at once", "growing", "turn by turn"])
@pytest.mark.parametrize("session", [None, "s"])
def test_a_value_that_is_said_again_is_the_latest(mind, sent, session):
    days = chat(*(f"My delivery day is {day}" for day in ("Monday", "Friday", "Monday")))
    calls = {
        "at once": [days, days],
        "growing": [days[:1], days[:2], days, days],
        "turn by turn": [[message] for message in days],
    }
    for messages in calls[sent]:
        mind.add_messages(messages, session=session)
    assert mind.recall("When is my delivery day?")[0].text == "My delivery day is Monday"


@pytest.mark.parametrize("field", ["timestamp", "occurred_at"])
def test_a_backfilled_message_is_as_old_as_its_time(mind, field):
    mind.add_messages(chat("I live in York."))
    [old] = mind.add_messages([chat("I live in Leeds.")[0] | {field: "2019-05-01T10:00:00Z"}])
    assert old.occurred_at == datetime(2019, 5, 1, 10, tzinfo=UTC)
    assert mind.recall("Where do I live?")[0].text == "I live in York."


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("The voucher code is aB3x.", "The voucher code is Ab3X.", "Which voucher code?"),
        ("The laser's power is 5 mW.", "The laser's power is 5 MW.", "What is the laser's power?"),
        (
            "I prefer a window seat on trains.",
            "I prefer a window seat on ferries.",
            "Which seat do I prefer?",
        ),
    ],
)
def test_different_texts_are_different_memories(mind, first, second, question):
    assert [mind.remember(text).text for text in (first, second)] == [first, second]
    mind.run_cycle("hygiene")
    block = mind.context(question).text
    assert first in block
    assert second in block


@pytest.mark.parametrize("empty", [{"session": None}, {"tags": []}, {"where": {}}, {"since": None}])
def test_forgetting_by_an_empty_filter_is_refused(mind, empty):
    mind.remember("I keep bees.")
    with pytest.raises(InvalidInput, match="is empty"):
        mind.forget_where("default", kind="fact", **empty)
    assert texts(mind) == {"I keep bees."}


@pytest.mark.parametrize("heading", ["Key", "key", "KEY"])
def test_a_column_of_project_codes_supersedes_nothing(mind, heading):
    rows = {"Fix the login page.", "Add an export.", "Renew the certificate."}
    table = "".join([f"{heading},text\n", *(f"WEB,{row}\n" for row in rows)])
    assert mind.import_file(io.BytesIO(table.encode())).added == 3
    assert texts(mind) == rows


@pytest.mark.parametrize("repeats", [20, 600])
def test_the_end_of_a_long_message_is_found_before_any_cycle(mind, repeats):
    padding = "The quarterly report covers shipping volumes and warehouse costs. " * repeats
    say(mind, f"{padding}By the way, my daughter is allergic to sesame.")
    assert "sesame" in say(mind, "What is my daughter allergic to?").context


STATEMENTS = [
    *dict.fromkeys(text for pair in UNRELATED_REMARKS for text in pair[:2]),
    "I live in York now.",
    "I LIVE IN LEEDS.",
    "Actually, I drive a Fiat.",
    "The bus is stuck in traffic again.",
    "Crate 118 left dock 826",
]
STEPS = st.one_of(
    st.tuples(st.sampled_from(["say", "deny", "add", "remember"]), st.sampled_from(STATEMENTS)),
    st.tuples(st.sampled_from(["nightly", "hygiene"]), st.sampled_from([0, 200, 4_000])),
)


@settings(max_examples=12)
@given(steps=st.lists(STEPS, min_size=6, max_size=14))
def test_every_stored_message_can_be_read_after_any_messages_and_nights(mind, steps):
    realm = uuid4().hex
    store = {
        "say": lambda text: say(mind, text, realm=realm),
        "deny": lambda text: say(mind, text, realm=realm, action=action("refund", amount=5000)),
        "add": lambda text: mind.add_messages(chat(text), realm=realm),
        "remember": lambda text: mind.remember(text, realm=realm),
    }
    for step, value in [*steps, ("nightly", 5_000), ("nightly", 6_000)]:
        if step in store:
            store[step](value)
        else:
            mind.run_cycle(step, now=datetime.now(UTC) + timedelta(days=value))
    for memory in mind.memories(realm=realm, faded=True, limit=100):
        mind.restore(memory.id)
    for text in {value for step, value in steps if step in store}:
        assert text in {memory.text for memory in mind.recall(text, realm=realm, limit=30)}
    mind.erase(realm)
