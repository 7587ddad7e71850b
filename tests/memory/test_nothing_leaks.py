"""One user's words reach no other, secrets are not stored, and the forgotten stays forgotten."""

import io
import json
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antahkarana import InvalidInput
from antahkarana.integrations.langchain import AntahkaranaStore
from tests.support import action, tables_holding


def chat(*said):
    return [{"role": "user", "content": text} for text in said]


def texts(mind, realm):
    return {record["text"] for record in mind.export(realm)}


def file(text):
    return io.BytesIO(text.encode())


@pytest.mark.parametrize("missing", [None, ""])
def test_a_realm_that_is_missing_is_refused(mind, missing):
    calls = [
        lambda: mind.remember("I have lupus.", realm=missing),
        lambda: mind.remember_many([{"text": "I have lupus.", "realm": missing}]),
        lambda: mind.add_messages(chat("I have lupus."), realm=missing),
        lambda: mind.enqueue("I have lupus.", realm=missing),
        lambda: mind.process_cognitive("I have lupus.", realm=missing, inline=True),
        lambda: mind.import_file(file("text\nI have lupus.\n"), realm=missing),
        lambda: mind.recall("lupus", realm=missing),
        lambda: mind.context("lupus", realm=missing),
        lambda: mind.memories(realm=missing),
    ]
    for call in calls:
        with pytest.raises(InvalidInput, match="realm"):
            call()


def test_an_import_puts_no_users_row_in_the_default_realm(mind, sql, realm):
    for rows in (
        f"realm,text\n{realm},I keep bees.\n,I have lupus.\n",
        json.dumps([{"realm": realm, "text": "I keep bees."}, {"text": "I have lupus."}]),
    ):
        assert "no realm" in mind.import_file(file(rows)).problems[0].message
    for column in ("user_id", "Customer ID", "email"):
        with pytest.raises(InvalidInput, match=f"--column realm={column}"):
            mind.import_file(file(f"{column},text\n7,I have lupus.\n8,I have gout.\n"))
    assert tables_holding(sql, "lupus") == []


def test_forget_reaches_a_denied_run_an_approvers_reason_and_a_keys_past(run, mind, sql, realm):
    word = uuid4().hex[:8]
    text = f"My clinic is {word} House."
    run(text)
    run(text, action=action("refund", amount=5000), session="another")
    held = run(text, action=action("refund", amount=500))
    mind.approve(held.trace_id, by="ana", reason=f"She goes to {word}.")
    [memory] = mind.memories(realm=realm)
    mind.forget(memory.id)
    for floor in (f"{word} 2", "6"):
        current = mind.remember(f"My desk is on floor {floor}.", key="desk", realm=realm)
    mind.forget(current.id)
    assert mind.runs(text=word) == []
    assert tables_holding(sql, word) == []


def test_forgetting_a_session_takes_its_questions_blocked_runs_and_observations(mind, sql, realm):
    word = uuid4().hex[:8]
    for session, topic in (("private", word), ("other", "tennis")):
        options = {"realm": realm, "session": session}
        mind.process_cognitive(f"What is {topic}?", inline=True, **options)
        proposed = action("refund", amount=5000, note=topic)
        mind.process_cognitive("Refund it", inline=True, action=proposed, **options)
        mind.observe("look_up", {"topic": topic}, {"found": topic}, **options)
    mind.forget_where(realm, session="private")
    assert tables_holding(sql, word) == []
    assert {"contents", "observations"} <= set(tables_holding(sql, "tennis"))


@pytest.mark.parametrize("session", [None, "s"])
def test_forgotten_words_stay_away_when_the_chat_is_sent_again(mind, realm, session):
    options = {"realm": realm, "session": session}
    messages = chat("I keep bees.", "I have lupus.", "I sail a dinghy.")
    mind.forget(mind.add_messages(messages, **options)[1].id)
    messages += chat("I teach Greek.")
    assert [new.text for new in mind.add_messages(messages, **options)] == ["I teach Greek."]
    assert mind.add_messages(messages, **options) == []
    [again] = mind.add_messages([*messages, *chat("I have lupus.")], **options)
    assert again.text == "I have lupus."


@pytest.mark.parametrize(
    "content", ["text\nI have lupus.\n", '[{"role": "user", "content": "I have lupus."}]']
)
def test_forgotten_words_stay_away_when_the_file_is_imported_again(mind, realm, content):
    mind.import_file(file(content), realm=realm)
    for say_anew in (mind.remember, lambda *a, **k: mind.process_cognitive(*a, inline=True, **k)):
        mind.forget(mind.memories(realm=realm)[0].id)
        assert mind.import_file(file(content), realm=realm).added == 0
        say_anew("I have lupus.", realm=realm)
        assert texts(mind, realm) == {"I have lupus."}


def test_no_table_holds_a_secret_whichever_way_the_chat_came(run, mind, sql, realm):
    secrets = [f"{uuid4().hex[:10]}Z9", "5555555555554444", f"ghp_{uuid4().hex}Ab12"]
    text = "I keep bees. DB_PASSWORD={} and the card is {}, or use {}".format(*secrets)
    run(text, metadata={"raw": text})
    run(text, action=action("refund", amount=500))
    mind.add_messages(chat(f"Also, {text}"), realm=realm)
    whatsapp = f"14/03/2024, 09:15 - Kim: Well, {text}\n14/03/2024, 09:16 - Jo: Noted, I will.\n"
    for export in (whatsapp, json.dumps(chat(f"Again, {text}"))):
        mind.import_file(file(export), realm=realm)
    assert sum("I keep bees." in stored for stored in texts(mind, realm)) == 4
    assert [tables_holding(sql, secret) for secret in secrets] == [[], [], []]


def test_a_replys_reasoning_is_not_stored(run, mind, sql, realm):
    word = uuid4().hex[:8]
    run(f"<think>{word}</think>Your parcel left the depot.", speaker="assistant")
    reply = {"role": "assistant", "content": f"<think>\n{word}\n</think>\nIt comes on Friday."}
    mind.add_messages([reply], realm=realm)
    assert texts(mind, realm) == {"Your parcel left the depot.", "It comes on Friday."}
    assert tables_holding(sql, word) == []


def answer(mind, text, realm, reply):
    proposed = action("refund", amount=500, note=text)
    held = mind.process_cognitive(text, realm=realm, inline=True, action=proposed)
    reply(held.trace_id, by="ana", reason=f"Because: {text}")
    return held.trace_id


def pay(mind, text, realm):
    trace_id = answer(mind, text, realm, mind.approve)
    if mind.claim(trace_id):
        mind.report(trace_id, "success", regret=True, lesson=text)


WAYS_IN = {
    "say": lambda mind, text, realm: mind.process_cognitive(text, realm=realm, inline=True),
    "chat": lambda mind, text, realm: mind.add_messages(chat(text), realm=realm, session="s"),
    "import": lambda mind, text, realm: mind.import_file(file(f"text\n{text}\n"), realm=realm),
    "observe": lambda mind, text, realm: mind.observe("notes", {}, [text], realm=realm),
    "deny": lambda mind, text, realm: mind.process_cognitive(
        text, realm=realm, inline=True, action=action("refund", amount=5000)
    ),
    "hold": lambda mind, text, realm: mind.process_cognitive(
        text, realm=realm, inline=True, action=action("close_account")
    ),
    "reject": lambda mind, text, realm: answer(mind, text, realm, mind.reject),
    "pay": pay,
    "night": lambda mind, text, realm: [mind.run_cycle(name) for name in ("hygiene", "nightly")],
}
NAMINGS = {
    "key": lambda mind, realm: mind.create_key("shop", realm=realm),
    "webhook": lambda mind, realm: mind.add_webhook("http://127.0.0.1:9/never-called", realm=realm),
    "shared with": lambda mind, realm: mind.remember(
        f"Note {uuid4().hex}.", realm="team", visibility="shared", shared_with=[realm]
    ),
    "goal": lambda mind, realm: mind.add_goal("Settle every refund", realm),
    "focus": lambda mind, realm: mind.start_focus("refunds", realm),
    "halt": lambda mind, realm: mind.halt(realm=realm, by="ops"),
    "item": lambda mind, realm: AntahkaranaStore(mind, realm=realm).put(("notes",), "a", {"b": 1}),
    "answer": lambda mind, realm: mind.record_answer(
        action("refund", amount=700), approved=True, by="ana", realm=realm
    ),
}


@settings(max_examples=10)
@given(ways=st.lists(st.sampled_from(list(WAYS_IN)), min_size=3, max_size=6, unique=True))
def test_after_forget_no_table_holds_the_words(alone, own_sql, ways):
    word, realm = uuid4().hex[:10], uuid4().hex
    text = f"My clinic is {word} House."
    for way in ways:
        WAYS_IN[way](alone, text, realm)
    alone.forget(alone.remember(text, realm=realm).id)
    assert tables_holding(own_sql, word) == []


@settings(max_examples=8)
@given(
    ways=st.lists(st.sampled_from(list(WAYS_IN)), min_size=2, max_size=5, unique=True),
    namings=st.permutations(list(NAMINGS)),
)
def test_after_erase_no_table_holds_the_words_or_the_realms_name(alone, own_sql, ways, namings):
    word, realm = uuid4().hex[:10], f"{uuid4().hex[:10]}@example.org"
    for way in ways:
        WAYS_IN[way](alone, f"My clinic is {word} House.", realm)
    alone.forget(alone.remember("I keep bees.", realm=realm).id)
    for naming in namings:
        NAMINGS[naming](alone, realm)
    alone.erase(realm)
    assert tables_holding(own_sql, word) == tables_holding(own_sql, realm) == []


def test_forget_cuts_a_quote_out_of_another_memory_and_finds_short_or_escaped_copies(
    mind, sql, realm
):
    word = f"z{uuid4().hex[:5]}"  # or a hash may hold it
    said = [f"My locker code is {word}.", f"Code {word}", f"Mein Arzt heißt Dr. Ö{word}."]
    going = mind.remember_many({"text": text, "realm": realm} for text in said)
    mind.process_cognitive(f"As I said, my locker code is {word}. I like tea.", realm=realm)
    for result in ({"note": said[1]}, json.dumps({"note": said[2]})):
        mind.observe("notes", {}, result, realm=realm)
    for memory in going:
        mind.forget(memory.id)
    assert tables_holding(sql, word) == []
    assert mind.recall("tea", realm=realm)[0].text == "As I said, [forgotten] I like tea."


def test_a_forgotten_chat_stays_away_under_another_name_or_with_another_action(mind, realm):
    messages = chat("I keep bees.", "I have lupus.")
    mind.add_messages(messages, realm=realm, session="s")
    mind.forget_where(realm, session="s")
    assert mind.add_messages(messages, realm=realm, session="renamed") == []
    proposal = {"realm": realm, "session": "s", "action": action("add_note"), "inline": True}
    mind.process_cognitive("I have lupus.", **proposal)
    assert texts(mind, realm) == set()


def test_a_user_may_say_forgotten_words_anew_turn_by_turn(mind, realm):
    options = {"realm": realm, "session": "s"}
    mind.forget(mind.add_messages(chat("I have lupus."), **options)[0].id)
    for text in ("I keep bees.", "I have lupus."):
        assert [new.text for new in mind.add_messages(chat(text), **options)] == [text]
