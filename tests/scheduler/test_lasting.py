"""What outlives small talk."""

from datetime import UTC, datetime, timedelta

import pytest

from antahkarana.contracts.errors import EmbedderDown

FACTS = [
    "Latex brings me out in hives.",
    "ugh long day. anyway my little brother Kofi is a pilot",
    "what wine goes with fish, my wife is pescatarian",
    "We live in Tartu these days.",
    "I work as a court interpreter.",
    "Our tortoise is called Sheldon.",
    "My birthday's on the 2nd of February.",
]
SMALL_TALK = [
    "It's so windy this afternoon.",
    "Just had a bagel, pretty good.",
    "The bus is stuck in traffic again.",
    "Yes, please proceed with the cancellation",
]


def night(mind, days):
    return mind.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=days))


def texts(mind):
    return {memory.text for memory in mind.memories(limit=100)}


@pytest.mark.parametrize(
    "request_to_remember",
    ["I'm allergic to sulfa drugs, never forget that.", "Please remember our gate code is 7731."],
)
def test_what_was_asked_to_be_remembered_never_fades(mind, request_to_remember):
    for text in (request_to_remember, "Sure, my zip code is 19122"):
        mind.process_cognitive(text, inline=True)
    mind.run_cycle("patterns")
    assert {memory.kind for memory in mind.memories() if "zip" in memory.text} == {"episode"}
    for days in (125, 5_000):
        night(mind, days)
        assert request_to_remember in texts(mind)


def test_lasting_facts_outlive_small_talk_whichever_call_stored_them(mind):
    for text in FACTS[:3] + SMALL_TALK:
        mind.process_cognitive(text, inline=True)
    mind.add_messages({"role": "user", "content": text} for text in FACTS[3:5])
    mind.remember_many({"text": text, "kind": "episode"} for text in FACTS[5:])
    assert night(mind, 400).totals["kept"] == len(FACTS)
    assert texts(mind) == set(FACTS)
    assert "kept" not in night(mind, 1_500).totals
    assert texts(mind) == set(FACTS)


def test_nothing_fades_unjudged_while_the_embedder_is_down(mind, monkeypatch):
    mind.remember_many({"text": text, "kind": "episode"} for text in (FACTS[0], SMALL_TALK[0]))

    def down(texts):
        raise EmbedderDown("It is down.")

    monkeypatch.setattr(mind._runtime.encoder, "embed", down)
    night(mind, 400)
    assert len(texts(mind)) == 2
    monkeypatch.undo()
    night(mind, 401)
    assert texts(mind) == {FACTS[0]}
