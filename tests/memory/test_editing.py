import json
from io import BytesIO
from uuid import uuid4

import pytest

from antahkarana import Conflict, InvalidInput, NotFound
from antahkarana.memory.write import editing
from tests.support import tables_holding

COLOURS = ["My bike is red.", "My bike is blue.", "My bike is green."]


def texts(memories):
    return [memory.text for memory in memories]


@pytest.fixture(params=[None, "bike"])
def bike(request, mind, realm):
    """A memory whose text has been changed twice, with and without a key."""
    memory = mind.remember(COLOURS[2], realm=realm, key=request.param, occurred_at="2026-01-01")
    mind.update(memory.id, text=COLOURS[1])
    assert mind.update(memory.id, text=COLOURS[0]).id == memory.id
    return mind.memory(memory.id)


def check_versions(mind, realm):
    [current] = mind.recall("What colour is my bike?", realm=realm)
    versions = mind.history(current.id)
    assert texts(versions) == texts(mind.history(versions[-1].id)) == COLOURS
    for version in versions:
        then = {"realm": realm, "as_of": version.revised_at or version.occurred_at}
        assert texts(mind.recall("bike", **then)) == texts(mind.memories(**then)) == [version.text]


def test_an_update_keeps_the_id_and_each_text_for_its_time(mind, realm, bike):
    check_versions(mind, realm)
    assert mind.update(bike.id, text=bike.text).revised_at == bike.revised_at
    old = mind.history(bike.id)[1]
    with pytest.raises(Conflict, match="superseded"):
        mind.update(old.id, text="My bike is pink.")
    with pytest.raises(Conflict, match="earlier text"):
        mind.restore(old.id)


def test_versions_survive_export_and_import_and_are_forgotten_too(mind, realm, bike):
    exported = "\n".join(map(json.dumps, mind.export(realm))).encode()
    assert mind.import_file(BytesIO(exported), realm=f"{realm}:copy").added == 3
    check_versions(mind, f"{realm}:copy")
    assert mind.forget(bike.id) == 3
    assert list(mind.export(realm)) == []


def test_forgetting_a_version_leaves_the_memory_and_none_of_the_old_words(mind, realm, sql):
    mind.process_cognitive("My password hint is quokkaberry.", realm=realm, inline=True)
    [memory] = mind.memories(realm=realm)
    mind.update(memory.id, text="I have a password hint.")
    assert mind.forget(mind.history(memory.id)[1].id) == 1
    assert texts(mind.history(memory.id)) == ["I have a password hint."]
    assert tables_holding(sql, "quokkaberry") == []


def test_a_back_dated_value_of_the_key_supersedes_an_updated_memory(mind, realm):
    desk = {"realm": realm, "key": "desk"}
    first = mind.remember("My desk is on floor 1.", occurred_at="2026-01-01", **desk)
    mind.update(first.id, text="My desk is on floor 2.")
    mind.remember("My desk is on floor 6.", occurred_at="2026-02-01", **desk)
    assert texts(mind.recall("desk", realm=realm)) == ["My desk is on floor 6."]


def test_a_new_text_is_found_by_meaning_in_every_realm_that_shares_it(mind, realm):
    reader = f"{realm}:reader"
    mind.remember_many({"text": text, "realm": reader} for text in ("I sing.", "Rent is due."))
    memory = mind.remember("The lift is broken.", realm=realm, shared_with=[reader])
    mind.update(memory.id, text="A spaniel lives in the lobby.")
    assert mind.recall("Is there a dog?", realm=reader)[0].id == memory.id
    assert memory.text not in texts(mind.recall("broken lift", realm=reader))


def test_nothing_that_came_from_the_old_text_survives(mind, realm, sql):
    memory_id = mind.relate("Ines", "owns", "billing", realm=realm).memory_id
    mind.relate("Ines", "leads", "payments", realm=realm)
    wisdom = mind.remember("Billing has one owner.", realm=realm, kind="wisdom")
    rival = mind.remember("Nobody owns billing.", realm=realm)
    for source, kind in ((wisdom, "cites"), (rival, "rival")):
        sql(
            """INSERT INTO antahkarana.links (source, target, kind, weight)
            SELECT a.position, b.position, %s, 1 FROM antahkarana.memories a, antahkarana.memories b
            WHERE a.id = %s AND b.id = %s ON CONFLICT DO NOTHING""",
            *(kind, source.id, memory_id),
        )
    sql("UPDATE antahkarana.memories SET short_form = 'old' WHERE id = %s", memory_id)
    updated = mind.update(memory_id, text="the kettle needs descaling")
    assert (updated.short_form, updated.metadata) == (None, {})
    assert [triplet.predicate for triplet in mind.triplets(realm=realm)] == ["leads"]
    assert mind.memories(realm=realm, kind="wisdom") == []
    edges = """SELECT l.kind FROM antahkarana.links l JOIN antahkarana.memories m
        ON m.position IN (l.source, l.target) WHERE m.id = %s"""
    assert sql(edges, memory_id) == [("version",)]


@pytest.mark.parametrize("text", [None, "It is on the top shelf."])
def test_changed_tags_are_searchable_at_once(mind, realm, text):
    memory = mind.remember("It is in the drawer.", realm=realm, tags=["passport"])

    def scores():
        found = (mind.recall(tag, realm=realm)[0] for tag in ("passport", "charger"))
        return [hit.score for hit in found]

    before = scores()
    mind.update(memory.id, text=text, tags=["charger"], metadata={"room": 2})
    after = scores()
    assert after[0] < before[0]
    assert after[1] > before[1]
    assert mind.memories(realm=realm, tags=["charger"], where={"room": 2})[0].id == memory.id
    assert len(mind.history(memory.id)) == (2 if text else 1)


def test_pinning_brings_back_a_faded_memory(mind, realm, sql):
    memory = mind.remember("I keep bees.", realm=realm)
    [(position,)] = sql(
        "UPDATE antahkarana.memories SET faded_at = now() WHERE id = %s RETURNING position",
        memory.id,
    )
    for table in ("passages", "postings"):
        sql(f"DELETE FROM antahkarana.{table} WHERE position = %s", position)
    assert mind.update(memory.id, pinned=True).pinned
    assert texts(mind.recall("bees", realm=realm)) == [memory.text]
    assert not mind.update(memory.id, pinned=False).pinned


def test_a_bad_update_says_what_is_wrong(mind, realm):
    bees, hens = (mind.remember(f"I keep {kind}.", realm=realm) for kind in ("bees", "hens"))
    for changes, message in (
        ({}, "nothing"),
        ({"text": " "}, "empty"),
        ({"metadata": 3}, "mapping"),
    ):
        with pytest.raises(InvalidInput, match=message):
            mind.update(bees.id, **changes)
    with pytest.raises(Conflict, match=hens.id):
        mind.update(bees.id, text=hens.text)
    with pytest.raises(NotFound):
        mind.update(str(uuid4()), pinned=True)
    with pytest.raises(NotFound):
        mind.memory("nonsense")


def test_forget_where_takes_history_and_faded_but_only_its_own(mind, realm, sql, monkeypatch):
    monkeypatch.setattr(editing, "FORGET_BATCH", 2)
    chat = {"realm": realm, "session": "s"}
    stored = [mind.remember(f"My desk is on floor {n}.", key="desk", **chat) for n in range(4)]
    sql("UPDATE antahkarana.memories SET faded_at = now() WHERE id = %s", stored[-1].id)
    mind.update(mind.remember("I sing.", **chat).id, text="I dance.")
    mind.remember("I keep bees.", realm=realm, metadata={"n": 3})
    mind.remember("We open at six.", realm=f"{realm}:org", session="s", shared_with=[realm])
    assert mind.forget_where(realm, session="s") == 6
    assert mind.forget_where(realm, where={"n": {"gt": 3}}) == 0
    assert sorted(texts(mind.recall("any", realm=realm))) == ["I keep bees.", "We open at six."]


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"tags": [], "where": {}, "kind": None},
        {"kind": "fact", "limit": 1},
        {"also_realms": ["a"]},
    ],
)
def test_forget_where_needs_a_filter_that_it_knows(mind, realm, filters):
    with pytest.raises(InvalidInput, match="filter"):
        mind.forget_where(realm, **filters)


def test_import_reads_a_pinned_column(mind, realm):
    table = b"text,Pinned\nI sing.,TRUE\nI ski.,no\nI row.,\nI run.,1\nI fly.,perhaps\n"
    assert mind.import_file(BytesIO(table), realm=realm).bad == 1
    pinned = {memory.text: memory.pinned for memory in mind.memories(realm=realm)}
    assert pinned == {"I sing.": True, "I ski.": False, "I row.": False, "I run.": True}


def test_importing_an_older_export_does_not_bring_back_a_replaced_text(mind, realm, tmp_path):
    memory = mind.remember("My locker code is 4417.", realm=realm)
    export = tmp_path / "export.jsonl"
    export.write_text("".join(f"{json.dumps(record)}\n" for record in mind.export(realm)))
    mind.update(memory.id, text="My locker code is 9921.")
    assert mind.import_file(export, realm=realm).added == 0
