from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antahkarana import InvalidInput
from tests.support import action, tables_holding


def texts(memories):
    return [memory.text for memory in memories]


def test_a_realm_is_matched_exactly(mind, realm):
    mind.remember("I keep bees.", realm=f"{realm}kim-1")
    for other in ("kim_1", "kim%", "kim", "KIM-1", "kim-1 "):
        assert mind.recall("bees", realm=realm + other) == []
        assert mind.erase(realm + other) == 0


def test_erasing_one_realm_leaves_another_whole(mind, realm):
    for name in "ab":
        mind.remember_many(
            {"text": text, "realm": realm + name} for text in ("I keep bees.", "I row.")
        )
    assert mind.erase(f"{realm}a") == 2
    assert (len(mind.recall("I", realm=f"{realm}a")), len(mind.recall("I", realm=f"{realm}b"))) == (
        0,
        2,
    )


def test_a_forgotten_memory_is_in_no_table_cache_or_result(run, mind, realm, sql, broker):
    results = [run("The locker word is thornwick.", speaker="Thornwick Senior") for _ in range(2)]
    run("The locker word is thornwick.", speaker="assistant")
    asked = run("What is the locker word?", session="s")
    [memory] = mind.recall("locker word", realm=realm)
    assert (mind.forget(memory.id), mind.forget(memory.id)) == (1, 0)
    assert tables_holding(sql, "thornwick") == []
    assert mind.recall("locker word", realm=realm) == []
    assert "thornwick" not in mind.result(asked.trace_id).model_dump_json()
    assert mind.receipt(results[0].trace_id)["erased"]
    assert not any(b"thornwick" in (broker.dump(key) or b"") for key in broker.scan_iter())
    own = "(SELECT id FROM antahkarana.partitions WHERE realm = %s)"
    assert sql(f"SELECT * FROM antahkarana.postings WHERE partition_id = {own}", realm) == []


def test_erasing_cancels_open_runs_and_leaves_no_word_or_name(run, mind, sql):
    realm = "user:wrenhollow"
    options = {"realm": realm, "session": "wrenhollow", "idempotency_key": "wrenhollow"}
    waiting = run(
        "Refund wrenhollow", action=action("refund", amount=500, to="wrenhollow"), **options
    )
    allowed, done = (
        run("Pay", realm=realm, action=action("payout", to=f"wrenhollow{n}")) for n in range(2)
    )
    mind.report(done.trace_id, "failure", regret=True, lesson="wrenhollow lied")
    mind.record_answer(action("ship"), approved=True, by="kim", realm=realm)
    mind.result(
        mind.reject(
            run("Close", realm=realm, action=action("close_account")).trace_id, by="wrenhollow"
        ).trace_id
    )
    mind.add_goal("Please wrenhollow", realm=realm)
    mind.start_focus("wrenhollow", realm=realm)
    mind.relate("wrenhollow", "owns", "a boat", realm=realm)
    mind.remember(
        "wrenhollow sails.",
        realm=realm,
        visibility="global",
        tags=["wrenhollow"],
        speaker="wrenhollow",
    )
    mind.recall("wrenhollow", realm=realm, session="wrenhollow")
    assert mind.erase(realm) >= 2
    assert tables_holding(sql, "wrenhollow") == []
    assert mind.result(waiting.trace_id).status == "discarded"
    assert (mind.approvals(), mind.claim(allowed.trace_id)) == ([], False)


def test_concurrent_identical_writes_make_one_memory_with_higher_confidence(mind, realm):
    once = mind.remember("I keep bees", realm=f"{realm}:once")
    with ThreadPoolExecutor(8) as threads:
        assert (
            len(
                {
                    memory.id
                    for memory in threads.map(
                        lambda _: mind.remember("I keep bees", realm=realm), range(8)
                    )
                }
            )
            == 1
        )
    assert mind.memories(realm=realm)[0].confidence > once.confidence


def test_a_negation_is_never_a_duplicate(run, mind, realm):
    run("Texting me at work is fine.")
    run("Texting me at work is not fine.")
    assert len(mind.memories(realm=realm)) == 2


def test_an_echo_makes_no_memory_and_no_memory_stronger(run, mind, realm):
    stored = mind.remember("I own a kayak", realm=realm)
    for n in range(20):
        echo = ["I own a kayak", "You own a kayak.", "As I recall, you own a kayak."][n % 3]
        run(echo, speaker="assistant")
    run(run("Do I own a kayak?").context)
    mind.remember("I own a kayak", realm=realm, speaker="assistant")
    assert mind.memories(realm=realm) == [stored]


def test_a_key_supersedes_and_as_of_shows_what_was_known(mind, realm):
    def desk(floor, month):
        return mind.remember(
            f"My desk is on floor {floor}.", realm=realm, key="desk", occurred_at=f"2026-{month}-01"
        )

    first = desk(2, "01")
    _ = desk(6, "06")
    backfilled = desk(4, "03")
    assert desk(2, "01").id == first.id
    assert backfilled.superseded_at == datetime(2026, 6, 1, tzinfo=UTC)
    known = {
        when: texts(mind.recall("desk", realm=realm, as_of=when))
        for when in (None, "2026-02-01", "2026-04-01", "2025-01-01")
    }
    assert [[text[-2] for text in recalled] for recalled in known.values()] == [
        ["6"],
        ["2"],
        ["4"],
        [],
    ]
    assert [memory.text[-2] for memory in mind.history(first.id)] == ["6", "4", "2"]
    mind.forget(mind.recall("desk", realm=realm)[0].id)
    assert mind.recall("desk", realm=realm) == []


@pytest.mark.parametrize("key", [None, "desk"])
def test_a_fact_that_changes_back_is_current_again(mind, realm, key):
    for floor in (2, 6, 2):
        mind.remember(f"My desk is on floor {floor}.", realm=realm, key=key)
    assert (
        mind.recall("Which floor is my desk on?", realm=realm)[0].text == "My desk is on floor 2."
    )


def test_a_time_keeps_its_instant(mind, realm):
    mind.remember("I landed in Osaka.", realm=realm, occurred_at="2026-03-01T00:20+09:00")
    [recalled] = mind.recall("Osaka", realm=realm, since="2026-02-28", until="2026-02-28T23:59")
    assert recalled.occurred_at == datetime(2026, 2, 28, 15, 20, tzinfo=UTC)
    assert mind.recall("Osaka", realm=realm, since="2026-03-01") == []


def test_half_an_emoji_is_repaired_and_a_whole_one_is_kept(run, mind, realm):
    assert (
        mind.remember("nice \ud83c", realm=realm, metadata={"note": "\ud83c\0"}).text
        == "nice \ufffd"
    )
    mind.remember("My 🌵 is thirsty.", realm=realm)
    assert mind.recall("🌵 \ud83c", realm=realm)[0].text == "My 🌵 is thirsty."
    assert run("nice \ud83c").status == "completed"


def test_visibility_decides_who_recalls(mind, realm):
    own, friend, stranger = (f"{realm}:{name}" for name in ("own", "friend", "stranger"))
    common = {"realm": own, "session": "s"}
    mind.remember("private", **common)
    mind.remember("shared", shared_with=[friend, "another"], **common)
    mind.remember("global", visibility="global", **common)
    try:
        seen = [
            sorted(texts(mind.recall("private shared global", realm=memory)))
            for memory in (own, friend, stranger)
        ]
        assert seen == [["global", "private", "shared"], ["global", "shared"], ["global"]]
        assert mind.recall("shared", realm=friend)[0].shared_with == ()
        assert mind.erase(friend) == 0
    finally:
        assert mind.erase(own) == 3
    assert mind.recall("shared", realm=friend) == []


def test_filters_apply_before_the_limit(mind, realm):
    mind.remember_many(
        {
            "text": f"Tea order {n}",
            "realm": realm,
            "metadata": {"n": n, "odd": n % 2 == 1},
            "tags": ["tea", f"t{n}"],
        }
        for n in range(120)
    )
    mind.remember("Coffee", realm=realm, kind="belief", metadata={"n": "many", "odd": None})

    def numbers(**filters):
        return sorted(
            memory.metadata["n"] for memory in mind.recall("tea order 1", realm=realm, **filters)
        )

    assert numbers(where={"n": {"gte": 117}}) == [117, 118, 119]
    assert numbers(where={"n": {"gt": 9, "lt": 14}, "odd": True}) == [11, 13]
    assert numbers(where={"n": {"in": [5, 100]}}, tags=["tea", "t100"]) == [100]
    assert numbers(kind="belief") == numbers(where={"odd": None}) == ["many"]
    assert numbers(where={"n'; DROP TABLE x; --": 1}) == []
    with pytest.raises(InvalidInput, match="operator 'like'"):
        numbers(where={"n": {"like": 1}})


def test_one_bad_item_stores_none_and_is_named(mind, realm):
    with pytest.raises(InvalidInput, match=r"items\.1\.kind"):
        mind.remember_many([{"text": "fine", "realm": realm}, {"text": "x", "kind": "dream"}])
    assert mind.memories(realm=realm) == []


@settings(max_examples=25)
@given(st.text(min_size=1).filter(lambda text: text.strip() and "\0" not in text))
def test_any_text_comes_back_as_it_was_stored(mind, realm, text):
    mind.remember(text, realm=realm)
    assert texts(mind.recall(text, realm=realm)) == [text]
    mind.erase(realm)


def test_a_triplet_is_found_by_its_parts_until_it_is_forgotten(mind, realm):
    owns = mind.relate("Ines", "owns", "the billing service", realm=realm)
    mind.relate("Ines", "speaks", "Catalan", realm=realm)
    assert mind.triplets(realm=realm, subject="Ines", predicate="owns") == [owns]
    mind.forget(owns.memory_id)
    assert [triplet.object for triplet in mind.triplets(realm=realm)] == ["Catalan"]
