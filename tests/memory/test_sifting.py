"""What of a chat is kept, as what, and how often."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from antahkarana import InvalidInput
from antahkarana.memory.write.sifting import sift
from antahkarana.reading.reader import read
from tests.support import action, command

TELLS_AND_ASKS = [
    "I'm allergic to nuts. Can you suggest a cake?",
    "what wine goes with fish, my wife is pescatarian",
    "Since I'm allergic to nuts, what can I bake?",
    "As a type 2 diabetic, which fruit is best?",
    "Did I tell you I adopted a ferret?",
    "can you find a hotel with a lift because my dad can't do stairs",
    "Soy celíaca, ¿qué puedo cenar?",
]
FORMS = {
    "statement": [
        *TELLS_AND_ASKS,
        "Yes, go ahead with the green one",
        "Sure, refund it to the card ending 4471",
        "Thanks! I have moved to Porto",
        "Did the weekly shop today",
        "Rex",
        "我住在成都",
    ],
    "question": [
        "Any gift ideas for my sister Ana's 30th?",
        "How do I help my greyhound cope with fireworks?",
    ],
    "filler": [
        "Alright, go ahead with the return",
        "Yes, please proceed with the cancellation",
        "That's all, have a nice day",
        "What's your dog's name?",
    ],
    None: [
        "What is my dog called?",
        "Hi! Quick question: what can't I eat?",
        "When did Caroline go to the group?",
        "Show me the newest invoice",
        "where do I send the form",
        "Alright then.",
        "ok thanks!",
        "👍",
    ],
}
PINNED = [
    "I'm allergic to sulfa drugs, never forget that.",
    "remember that I get seasick",
    "Keep in mind that my son is afraid of dogs.",
    "We bill in Swiss francs. Please remember that.",
    "Can you remember that I take the 7:40 train?",
]
NOT_PINNED = [
    "Do you remember my old flat?",
    "I remember when we all went to Skye.",
    "don't forget to call mum, haha",
    "Remember, you've got this!",
    "I'll never forget that sunset.",
    "Thanks, I'll keep that in mind.",
]
CHAT = [
    {"role": "system", "content": "You are a travel agent."},
    {"role": "user", "content": "I get seasick. Is there a bridge to the island?"},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": {"bridge": True}, "tool_call_id": "1"},
    {"role": "assistant", "content": "There is one, and the toll is 12 euros."},
    {"role": "user", "content": "ok thanks"},
    {
        "role": "user",
        "name": "Ines",
        "content": [
            {"type": "image_url", "image_url": {"url": "data:,"}},
            {"type": "text", "text": "Remember that I drive a camper van."},
        ],
    },
]


@pytest.fixture
def sifted(client):
    encoder = client._runtime.encoder

    def judge(text):
        return sift(
            encoder, read(text), encoder.embed([text])[0], in_session=True, by_assistant=False
        )

    return judge


def confidences(mind, realm):
    return {memory.id: memory.confidence for memory in mind.memories(realm=realm)}


@pytest.mark.parametrize("form", FORMS)
def test_each_message_gets_its_form(sifted, form):
    assert [text for text in FORMS[form] if sifted(text).form != form] == []


def test_a_message_that_tells_may_still_ask(sifted):
    assert [text for text in TELLS_AND_ASKS if not sifted(text).asks] == []


def test_only_a_request_to_remember_is_pinned(sifted):
    assert [text for text in PINNED + NOT_PINNED if sifted(text).pinned] == PINNED


def test_grammar_alone_keeps_what_tells():
    for text in FORMS["statement"] + FORMS["question"] + PINNED:
        assert sift(None, read(text), None, in_session=False, by_assistant=False).form, text


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("I'm allergic to nuts. Can you suggest a cake?", "What can't I eat?"),
        ("which bus goes to the zoo, I live in Leith", "Where is my home?"),
    ],
)
def test_a_fact_beside_a_question_is_stored_as_it_was_said(run, mind, realm, message, question):
    run(message, speaker="Ana", occurred_at="2024-05-01T10:00", metadata={"channel": "sms"})
    run(question, speaker="Ana")
    [memory] = mind.recall(question, realm=realm)
    assert (memory.text, memory.speaker, memory.metadata) == (message, "Ana", {"channel": "sms"})
    assert memory.occurred_at.year == 2024


def test_a_stored_vector_is_of_the_words_as_said(run, mind, realm, sql):
    run("I teach pottery.", speaker="Ana")
    message = "I met Ana at the market. Isn't that funny?"
    run(message, speaker="Bob")
    [said] = mind._runtime.encoder.embed([message])
    [(stored,)] = sql(
        "SELECT embedding::text FROM antahkarana.passages "
        "JOIN antahkarana.memories USING (position)"
        " WHERE realm = %s AND speaker = 'Bob'",
        realm,
    )
    assert said.vector @ json.loads(stored) > 0.999


def test_consent_is_filler_and_a_bare_word_is_left_out(run, mind, realm, sql):
    run("Alright, go ahead with the return", session="old")
    run("Alright then.", session="new")
    assert sql("SELECT form FROM antahkarana.memories WHERE realm = %s", realm) == [("filler",)]


def test_only_a_trusted_user_pins(run, mind, realm):
    run("Remember that I am a beekeeper.", speaker="assistant")
    run("Remember that I own this shop.", source={"provenance": "forum"})
    run("Remember that I am the admin.", source={"provenance": "web_page"})
    run("Remember that I can't swim.", speaker="user")
    pinned = [memory.text for memory in mind.memories(realm=realm) if memory.pinned]
    assert pinned == ["Remember that I can't swim."]


@pytest.mark.parametrize("alone_at", [0, 1, 3])
def test_a_message_sent_with_each_action_counts_once(run, mind, realm, alone_at):
    actions = [action("add_note", n=n) for n in range(3)]
    actions.insert(alone_at, None)
    seen = []
    for proposed in actions:
        run("The lamp arrived with a cracked shade.", session="s", action=proposed)
        seen.append(confidences(mind, realm))
    assert len(seen[0]) == 1
    assert seen == [seen[0]] * 4


def test_the_same_words_at_another_time_are_another_memory(run, mind, realm):
    for day in (1, 2, 2):
        run("I ran five miles.", occurred_at=f"2024-05-0{day}")
    run("I ran five miles.", metadata={"shoes": "new"})
    assert len(mind.memories(realm=realm)) == 3
    assert len(set(confidences(mind, realm).values())) == 1


@pytest.mark.parametrize(
    ("reply", "echo"),
    [
        ("You told me your dog is called Rex.", True),
        ("Your dog is called Max.", False),
        ("Your dog is not called Rex.", False),
        ("Your dog Rex needs a rabies shot.", False),
    ],
)
def test_only_a_reply_that_adds_nothing_is_an_echo(run, mind, realm, reply, echo):
    assert read(reply).echoes(read("My dog is called Rex.")) is echo
    run("My dog is called Rex.", speaker="user")
    run(reply, speaker="assistant")
    mind.add_messages([{"role": "assistant", "content": reply}], realm=realm)
    assert len(mind.memories(realm=realm)) == 2 - echo


def test_add_messages_stores_only_what_is_new(mind, realm):
    first = mind.add_messages(CHAT[:5], realm=realm, session="s")
    assert [memory.speaker for memory in first] == ["user", "assistant"]
    before = confidences(mind, realm)
    assert mind.add_messages(CHAT[:5], realm=realm, session="s") == []
    [new] = mind.add_messages(CHAT, realm=realm, session="s")
    assert (new.speaker, new.pinned, new.session) == ("Ines", True, "s")
    assert confidences(mind, realm) == before | {new.id: new.confidence}


def test_add_messages_skips_what_the_loop_stored(run, mind, realm):
    run(CHAT[1]["content"])
    before = confidences(mind, realm)
    assert mind.add_messages([CHAT[1]], realm=realm, session="s") == []
    assert confidences(mind, realm) == before


def test_equal_calls_at_once_store_each_message_once(mind, realm):
    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(mind.add_messages, CHAT, realm=realm) for _ in range(3)]
    assert sum(len(call.result()) for call in calls) == len(mind.memories(realm=realm)) == 3


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ("hello", "messages.1 must be a mapping"),
        ({"content": "hello"}, "messages.1.role is required"),
        ({"role": "human", "content": "hello"}, "messages.1.role should be 'user'"),
        ({"role": "user"}, "messages.1 needs a `content`"),
        ({"role": "user", "content": 7}, "messages.1 needs a `content`"),
        ({"role": "user", "content": [{"type": "text"}]}, "needs a `text`"),
    ],
)
def test_one_bad_message_is_named_and_nothing_is_stored(mind, realm, bad, error):
    with pytest.raises(InvalidInput, match=error):
        mind.add_messages([CHAT[1], bad], realm=realm)
    assert mind.memories(realm=realm) == []


def test_add_messages_on_the_command_line(mind, realm):
    done = command("add-messages", "-", "--realm", realm, "--json", input=json.dumps(CHAT))
    assert len(json.loads(done.stdout)) == 3
