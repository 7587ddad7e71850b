"""One realm never changes another, and what is stored comes back right."""

import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from antahkarana import InvalidInput
from tests.support import action, eventually, tables_holding

REFUND = action("refund", amount=250)


def texts(memories):
    return [memory.text for memory in memories]


@pytest.mark.parametrize("how", ["erase", "forget"])
def test_a_shared_memory_goes_without_the_runs_of_those_it_was_shared_with(alone, how):
    shared = alone.remember("Returns take 30 days.", realm="hq", shared_with=["u1"])
    options = {"realm": "u1", "speaker": "assistant", "action": REFUND, "inline": True}
    waiting = alone.process_cognitive("Returns take 30 days.", **options).trace_id
    before = alone.trace(waiting)
    alone.erase("hq") if how == "erase" else alone.forget(shared.id)
    assert alone.trace(waiting) == before
    alone.approve(waiting, by="ana")
    assert alone.claim(waiting)


def test_erase_leaves_no_provenance_in_any_table(alone, own_sql):
    source = {"provenance": "kim@example.org"}
    alone.remember("I keep bees.", realm="kim", source=source, shared_with=["lee"])
    for realm in ("kim", "lee"):
        assert alone.process_cognitive("What do I keep?", realm=realm, inline=True).memories
    alone.erase("kim")
    assert tables_holding(own_sql, "kim@example.org") == []


@pytest.mark.parametrize("how", ["erase", "forget"])
def test_a_run_that_is_discarded_with_its_words_sends_its_event(alone, endings, how):
    waiting = alone.process_cognitive("The lamp is broken.", action=REFUND, inline=True).trace_id
    alone.erase("default") if how == "erase" else alone.forget(alone.memories()[0].id)
    assert (alone.result(waiting).status, endings(waiting)) == ("discarded", ["discarded"])


def test_another_realms_use_and_feedback_leave_a_shared_memory_as_it_is(alone):
    alone.remember("The shop opens at nine.", realm="hq", shared_with=["u1"])
    before = list(alone.export("hq"))
    answered = alone.process_cognitive("When does the shop open?", realm="u1", inline=True)
    alone.feedback(answered.trace_id, correct=False)
    alone.run_cycle("hygiene")
    assert list(alone.export("hq")) == before


@pytest.mark.parametrize("speaker", ["agent", None])
def test_a_key_can_return_to_an_earlier_value(mind, realm, speaker):
    for state in ("open", "closed", "open"):
        mind.remember(state, realm=realm, key="ticket", speaker=speaker)
    assert texts(mind.memories(realm=realm)) == ["open"]


def test_a_keys_future_value_takes_over_on_its_date(mind, realm):
    keyed = {"realm": realm, "key": "rent"}
    mind.remember("The rent is 900.", **keyed)
    soon = datetime.now(UTC) + timedelta(seconds=3)
    mind.remember("The rent is 950.", occurred_at=soon, **keyed)
    assert texts(mind.recall("rent", realm=realm)) == ["The rent is 900."]
    eventually(lambda: texts(mind.recall("rent", realm=realm)) == ["The rent is 950."])


def test_forgetting_a_future_value_keeps_the_present_one(mind, realm):
    keyed = {"realm": realm, "key": "rent"}
    mind.remember("The rent is 900.", **keyed)
    mind.forget(mind.remember("The rent is 950.", occurred_at="2999-01-01", **keyed).id)
    assert texts(mind.recall("rent", realm=realm, as_of="2999-06-01")) == ["The rent is 900."]


def test_the_databases_clock_orders_writes(mind, realm, monkeypatch):
    class FastClock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(minutes=2)

    with monkeypatch.context() as fast_host:
        for name, module in list(sys.modules.items()):
            if name.startswith("antahkarana.") and vars(module).get("datetime") is datetime:
                fast_host.setattr(module, "datetime", FastClock)
        mind.remember("The door is open.", realm=realm, key="door")
    mind.remember("The door is shut.", realm=realm, key="door")
    assert texts(mind.memories(realm=realm)) == ["The door is shut."]


def test_a_wrong_answer_is_weakened_and_not_given_again(run, mind, realm):
    memory = mind.remember("The shop opens at nine.", realm=realm)
    answered = run("When does the shop open?")
    assert answered.answer == memory.text
    mind.feedback(answered.trace_id, correct=False)
    assert mind.memories(realm=realm)[0].confidence < memory.confidence
    assert [run(text).answer for text in ("When does the shop open?", "The shop opens when?")] == [
        None,
        None,
    ]


def test_a_refuted_memory_fades_sooner(alone):
    wrong, _ = alone.remember_many(
        {"text": text, "kind": "episode"} for text in ("The shop opens at nine.", "It is raining.")
    )
    answered = alone.process_cognitive("When does the shop open?", inline=True)
    alone.feedback(answered.trace_id, correct=False)
    alone.run_cycle("nightly", now=datetime.now(UTC) + timedelta(days=85))
    assert texts(alone.memories(faded=True)) == [wrong.text]


@pytest.mark.parametrize(
    "filters",
    [
        {"until": "2026-04-30"},
        {"until": datetime(2026, 4, 30, tzinfo=UTC).date()},
        {"since": "2026-04-30", "until": "2026-04-30"},
        {"as_of": "2026-04-30"},
        {"where": {"due": {"lte": "2026-04-30"}}},
        {"where": {"due": "2026-04-30"}},
    ],
)
def test_a_date_includes_its_whole_day(mind, realm, filters):
    when = "2026-04-30T14:20:00Z"
    mind.remember("The lamp broke.", realm=realm, occurred_at=when, metadata={"due": when})
    assert texts(mind.recall("lamp", realm=realm, **filters)) == ["The lamp broke."]
    assert texts(mind.memories(realm=realm, **filters)) == ["The lamp broke."]


@pytest.mark.parametrize(
    "where",
    [
        {"$or": [{"n": 1}]},
        {"AND": [{"n": 1}]},
        {"n__gte": 1},
        {"n": {}},
        {"n__nin": [2]},
        {"n >": 0},
        {"n": [{"gte": 1}]},
    ],
)
def test_a_filter_that_we_cannot_interpret_is_refused(mind, realm, where):
    mind.remember("The lamp broke.", realm=realm, metadata={"n": 1})
    with pytest.raises(InvalidInput, match="where"):
        mind.recall("lamp", realm=realm, where=where)


@pytest.mark.parametrize(
    "where",
    [
        {"order.id": 7},
        {"speaker": "kim"},
        {"n": [1, 2]},
        {"metadata.n": 1},
        {"source.kind": "chat", "n": 1},
    ],
)
def test_a_filter_with_a_plain_meaning_works(mind, realm, where):
    metadata = {"n": 1, "order": {"id": 7}}
    mind.remember("The lamp broke.", realm=realm, speaker="kim", metadata=metadata)
    mind.remember("The lamp is red.", realm=realm)
    assert texts(mind.recall("lamp", realm=realm, where=where)) == ["The lamp broke."]


def test_the_servers_time_zone_and_date_style_change_nothing(alone, own_sql, spare_database):
    name = spare_database.rpartition("/")[2]
    own_sql(f"ALTER DATABASE {name} SET TimeZone = 'America/Los_Angeles'")
    own_sql(f"ALTER DATABASE {name} SET DateStyle = 'SQL, DMY'")
    alone.close()
    memory = alone.remember("The lamp broke.", occurred_at="2026-05-01T02:00:00Z")
    assert memory.occurred_at.isoformat() == "2026-05-01T02:00:00+00:00"
    assert "2026-05-01" in alone.process_cognitive("What broke?", inline=True).context
    half_a_year = 182 * 86_400  # which includes a change to or from summer time, or both
    alone.process_cognitive("Refund it", action=REFUND, ttl=half_a_year, inline=True)
    [ask] = alone.approvals()
    assert abs(ask.expires_at.timestamp() - time.time() - half_a_year) < 600


def test_two_folders_of_one_name_are_indexed_apart(mind, realm, tmp_path):
    for project in "ab":
        (folder := tmp_path / project / "src").mkdir(parents=True)
        (folder / "main.py").write_text(f"def only_in_{project}(): ...")
        mind.index_code(folder, realm)
    assert {memory.tags[0] for memory in mind.memories(realm=realm)} == {"only_in_a", "only_in_b"}


def test_a_filter_finds_a_value_in_a_list(mind, realm):
    mind.remember("The lamp broke.", realm=realm, tags=["home"], metadata={"labels": ["a", "b"]})
    mind.remember("The lamp works.", realm=realm, metadata={"labels": ["c"]})
    for where in ({"labels": "a"}, {"labels": {"in": ["b", "z"]}}, {"tags": "home"}):
        assert texts(mind.recall("lamp", realm=realm, where=where)) == ["The lamp broke."]


@pytest.mark.parametrize("values", [("open", "closed", "open"), ("aB3x", "Ab3X")])
def test_of_a_keys_values_with_one_date_the_last_is_current(mind, realm, values):
    for value in values:
        mind.remember(value, realm=realm, key="state", occurred_at="2026-04-30")
    assert texts(mind.memories(realm=realm)) == [values[-1]]


def test_a_store_with_no_vectors_is_not_called_healthy(alone, own_sql):
    alone.remember("I keep bees.")
    assert alone.health().status == "vital"
    own_sql("UPDATE antahkarana.passages SET embedding = NULL")
    assert alone.health().status == "degraded"
