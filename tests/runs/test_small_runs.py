import hashlib

import pytest

from antahkarana.memory.embedding.encoder import Encoder
from antahkarana.memory.recall import candidates
from antahkarana.models.runs import listing, packing
from antahkarana.workers.guard.viveka import Viveka
from tests.support import action

DICTIONARY = "ac30049760bf34ed"


def test_the_dictionary_that_stored_runs_need_is_unchanged():
    assert hashlib.sha256(packing.dictionary()).hexdigest()[:16] == DICTIONARY


def test_a_stored_run_reads_back_as_it_was_returned(mind, realm):
    mind.remember("I am coeliac.", realm=realm, pinned=True)
    for text in ("I live in Leeds.", "I live in York now.", "My bees swarmed. " * 60):
        mind.remember(text, realm=realm)
    for text in ("Where do I live?", "What did my bees do?", "Thanks!"):
        returned = mind.process_cognitive(text, realm=realm, inline=True)
        assert returned.memories
        assert mind.result(returned.trace_id) == returned
        assert mind.receipt(returned.trace_id)["action_ledger"]["id"] == returned.karma_id


def test_only_an_open_run_keeps_its_embedding(run, mind, sql):
    run("Where do I live?")
    run("I live in Leeds.")
    held = run("Refund the lamp", action=action("refund", amount=250)).trace_id
    assert sql("SELECT run_id::text FROM antahkarana.run_embeddings") == [(held,)]
    mind.reject(held, by="ana")
    assert mind.result(held).blocked
    assert sql("TABLE antahkarana.run_embeddings") == []


@pytest.mark.parametrize("change", [None, "forget", "update", "supersede", "correct"])
def test_a_yes_searches_again_only_if_memory_has_changed(mind, realm, monkeypatch, change):
    lamp = mind.remember("The lamp of order 7 cost 250.", realm=realm, key="lamp")
    refund = action("refund", amount=250)
    held = mind.process_cognitive("Refund order 7's lamp", realm=realm, action=refund, inline=True)
    assert [memory.id for memory in held.memories] == [lamp.id]
    if change == "forget":
        mind.forget(lamp.id)
    elif change == "update":
        mind.update(lamp.id, text="The lamp of order 7 cost 25.")
    elif change == "supersede":
        mind.remember("The lamp of order 7 cost 25.", realm=realm, key="lamp")
    elif change == "correct":
        mind.remember("Sorry, the lamp of order 7 cost 25.", realm=realm)
    searches = []
    seeds = candidates.search.seeds
    monkeypatch.setattr(candidates.search, "seeds", lambda *a: searches.append(a) or seeds(*a))
    mind.approve(held.trace_id, by="ana")
    assert len(searches) == bool(change)
    context = mind.result(held.trace_id).context
    assert ("cost 250" in context) == (change in (None, "correct"))
    assert ("cost 25." in context) == (change not in (None, "forget"))


def test_what_is_pinned_while_an_ask_waits_is_in_the_context_after_it(run, mind, realm):
    note = mind.remember("Never ship on Sundays.", realm=realm)
    held = run("Refund the lamp", action=action("refund", amount=250))
    assert not held.memories
    mind.update(note.id, pinned=True)
    mind.approve(held.trace_id, by="ana")
    assert "Sundays" in mind.result(held.trace_id).context


@pytest.mark.parametrize("stop", ["halt", "no"])
def test_a_stop_that_comes_during_the_step_blocks_a_read(mind, realm, monkeypatch, stop):
    mind.apply_policy({"version": "1", "actions": {"look": {"read_only": True}}})

    def stop_now(*_):
        if stop == "halt":
            mind.halt(action="look")
        else:
            mind.record_answer(action("look"), realm=realm, approved=False, by="ana")

    monkeypatch.setattr(Viveka, "lock_batch", stop_now)
    assert mind.process_cognitive("Look", realm=realm, action=action("look"), inline=True).blocked


def test_gaps_outlast_a_night_without_the_embedder(alone, monkeypatch):
    alone.remember("I keep bees.")
    alone.process_cognitive("Where is the stapler?", inline=True)
    with monkeypatch.context() as patch:
        patch.setattr(Encoder, "embed_or_none", lambda _, texts, **__: [None] * len(texts))
        assert "embedder is down" in str(alone.run_cycle("nightly").failures)
    assert alone.run_cycle("nightly").totals["gaps"] == 1


@pytest.mark.parametrize(
    "words", ["LAMP", "amp", "lamp broken", "ЛАМПА", "éTÉ", "台灯坏", "a", "100%", "needle"]
)
@pytest.mark.parametrize("scanned", [0, 2])
def test_the_search_of_runs_finds_any_part_of_a_word_in_any_case(
    mind, realm, monkeypatch, words, scanned
):
    monkeypatch.setattr(listing, "SCANNED_RUNS", scanned)
    said = "A Lamp came broken, 100% sure: лампа, Été, 台灯坏了"
    texts = [f"{said} needle", f"{said} {'and so on ' * 300} needle", "Nothing like it"]
    ids = [mind.process_cognitive(text, realm=realm, inline=True).trace_id for text in texts]
    assert [run["trace_id"] for run in mind.runs(realm=realm, text=words)] == ids[1::-1]
    assert mind.runs(realm=realm, text=f"{words} nowhere") == []


def test_a_memory_with_no_outline_is_quoted_alike_and_gets_one_at_night(alone, own_sql):
    alone.remember("The committee met. " * 20 + "My parrot is called Bo. " + "We adjourned. " * 30)
    block = alone.context("What is my parrot called?").text
    assert "called Bo" in block
    assert "met. The committee met" not in block
    stored = own_sql("SELECT reader, outline FROM antahkarana.memories")
    own_sql("UPDATE antahkarana.memories SET reader = 0, outline = NULL")
    assert alone.context("What is my parrot called?").text == block
    assert alone.run_cycle("nightly").totals["read again"] == 1
    assert own_sql("SELECT reader, outline FROM antahkarana.memories") == stored
