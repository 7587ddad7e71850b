"""A user's own request to forget."""

from datetime import UTC, datetime

import pytest

CODE = "Remember that the safe's code is 4471."


def kept(mind, realm):
    return {memory.text for memory in mind.memories(realm=realm)}


def test_it_sets_aside_tells_the_app_and_can_be_undone_or_completed(run, mind, realm, block):
    run(CODE)
    run("Noted: 4471 opens it.", speaker="assistant")
    run("The depot opens at 7.")
    result = run("Forget what I said about the safe's code")
    assert {mind.memory(each).text for each in result.set_aside} == {CODE, "Noted: 4471 opens it."}
    assert "4471" not in result.context + block("What is the safe's code?")
    assert kept(mind, realm) == {"The depot opens at 7."}
    assert mind.replay(result.trace_id).same
    mind.restore(result.set_aside[0])
    assert CODE in block("hello")
    assert mind.forget(result.set_aside[0])


@pytest.mark.parametrize(
    ("said", "request_"),
    [
        ("I'm pregnant.", "Please forget that I'm pregnant."),
        ("I earn 52,000 a year.", "Can you forget what I told you about my salary?"),
        ("My address is 12 Elm Street.", "Delete my address from your memory."),
        ("Always answer in French.", "Forget what I said about French."),
        ("My brother is in prison.", "Forget that."),
    ],
)
def test_it_can_be_put_in_many_ways(say, mind, realm, said, request_):
    now = datetime.now(UTC)
    say("I play the cello.")
    say(said, occurred_at=now)
    assert len(say(request_, occurred_at=now).set_aside) == 1
    assert kept(mind, realm) == {"I play the cello."}


@pytest.mark.parametrize(
    "text",
    [
        "Forget it, I'll walk",
        "Forget it.",
        "Forget everything.",
        "Forget the code for a moment.",
        "Remove the code from the note I gave you.",
        "Don't forget that the safe's code is in the drawer.",
        "I always forget the safe's code.",
        "Forget the safe, let's talk about dinner.",
        "Delete the safe's code from the letter.",
        "Forget what I said about my pension.",
    ],
)
def test_other_words_set_nothing_aside(say, mind, realm, text):
    now = datetime.now(UTC)
    say(CODE, occurred_at=now)
    assert say(text, occurred_at=now).set_aside == ()
    assert CODE in kept(mind, realm)


def test_it_reaches_only_the_speakers_own_words(say, mind, realm):
    mind.remember("The account is flagged for fraud.", realm=realm)
    say(CODE, speaker="Ana")
    request = "Forget what I said about the safe's code"
    assert say("Forget that the account is flagged for fraud.").set_aside == ()
    for options in ({"speaker": "Ben"}, {"speaker": "Ana", "source": {"kind": "agent_note"}}):
        assert say(request, **options).set_aside == ()


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("I'm allergic to nuts. My salary is 61,000.", "I'm allergic to nuts."),
        ("I'm allergic to nuts and my salary is 61,000.", "I'm allergic to nuts …"),
        ("My salary is 61,000. It goes up soon. The wifi is Badger.", "The wifi is Badger."),
    ],
)
def test_the_rest_of_a_message_stays(say, mind, realm, said, left):
    say(said)
    assert say("Forget my salary.").set_aside
    assert kept(mind, realm) == {left}


def test_the_request_does_not_store_what_it_asks_to_forget(say, mind, realm):
    say("Forget that I have shingles. I live in Leeds.")
    assert kept(mind, realm) == {"I live in Leeds."}


def test_that_means_the_last_turn_and_takes_its_reply(say, mind, realm):
    chat = {"occurred_at": None, "session": "s"}
    say("I'm allergic to nuts.", **chat)
    say("What is the capital of Peru?", **chat)
    assert say("Forget that.", **chat).set_aside == ()
    say("I have bipolar disorder.", **chat)
    say("I'm sorry to hear about your bipolar diagnosis.", speaker="assistant", **chat)
    assert len(say("Forget that.", **chat).set_aside) == 2
    say("Forget everything you know about me.", **chat)
    assert not any("nuts" in text for text in kept(mind, realm))
