import asyncio
import random
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta

import pytest
from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool
from langgraph.store.base import GetOp, Item, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore
from langgraph.store.postgres import PostgresStore
from sqlalchemy import Engine, event

from antahkarana import Antahkarana, InvalidInput, Unavailable
from antahkarana.integrations.langchain import AntahkaranaStore
from tests.integrations.drivers.langchain import ScriptedModel, as_message
from tests.memory.test_embedders import endpoint  # noqa: F401
from tests.support import connect, eventually, tables_holding

NOTES = ("users", "42")
LABELS = ["a", "ab", "a_", "%", "é"]
TEXTS = ["I keep bees.", "The invoice is late.", "Rain in Århus", "乌龙茶"]
ORDERED = ["$gt", "$gte", "$lt", "$lte"]


@pytest.fixture
def store(client, realm):
    return AntahkaranaStore(client, realm)


def keys(items):
    return [item.key for item in items]


def random_operation(rng):
    """It keeps to what PostgresStore gets right: one-digit numbers, and one way to index a key."""

    def labels(least, pool=LABELS):
        return tuple(rng.choices(pool, k=rng.randint(least, 2)))

    def field():
        return rng.choice(
            [
                ("n", rng.randrange(10)),
                ("colour", rng.choice(["blue", "green", "red"])),
                ("odd", rng.choice([None, True, 1, 1.0, "1", [1, 2], [2, 1], [{"x": None}]])),
            ]
        )

    def condition():
        name, value = field()
        operator = rng.choice([None, "$eq", "$ne", *(ORDERED if name != "odd" else [])])
        return name, {operator: value} if operator else value

    key = rng.choice(["k", "", "unindexed"])
    page = {"limit": rng.choice([0, 1, 3, 100, 100]), "offset": rng.choice([0, 0, 0, 1, 2])}
    where = dict(condition() for _ in range(rng.randrange(3)))
    value = dict(field() for _ in range(3)) | {"text": rng.choice(TEXTS)}
    patterns = [
        MatchCondition(end, labels(0, [*LABELS, "*", "*"]))
        for end in rng.sample(["prefix", "suffix"], rng.randrange(3))
    ]
    namespace = labels(1) + ("z",) * rng.randrange(2)
    index = False if key == "unindexed" else None
    operations = {
        6: PutOp(namespace, key, value, index, rng.choice([None, None, 60, 0])),
        1: PutOp(namespace, key, None),
        2: GetOp(namespace, key),
        5: SearchOp(labels(0)[: rng.randint(1, 2)], where, **page),
        2.5: SearchOp(labels(0)[:1], where, limit=500, query=rng.choice(["honey", "a bill"])),
        3: ListNamespacesOp(tuple(patterns), rng.choice([None, 1, 2, 5]), **page),
    }
    return rng.choices(list(operations.values()), list(operations))[0]


def comparable(operation, result):
    if isinstance(result, Item):
        return result.namespace, result.key, result.value, result.created_at == result.updated_at
    if not isinstance(operation, SearchOp):
        return result
    if operation.query:
        result = sorted(result, key=lambda item: (item.namespace, item.key))
    return [comparable(None, item) for item in result]


@pytest.mark.parametrize("seed", [1])
def test_it_gives_the_same_results_as_langgraphs_postgres_store(
    client, realm, spare_database, seed
):
    def embed(texts):
        return [embedding.vector.tolist() for embedding in client._runtime.encoder.embed(texts)]

    rng = random.Random(seed)
    ours = AntahkaranaStore(client, realm, index={"fields": ["text"]})
    index = {"fields": ["text"], "dims": 384, "embed": embed, "ann_index_config": {"kind": "flat"}}
    answered = 0
    with connect(spare_database) as connection:
        theirs = PostgresStore(connection, index=index, ttl={"omit_expired": True})
        for store in (ours, theirs):
            store.setup()
        connection.execute('ALTER TABLE store ALTER prefix TYPE text COLLATE "C"')
        for step in range(300):
            batch = [random_operation(rng) for _ in range(rng.randint(1, 3))]
            # Items that are written together have one time, and PostgresStore leaves a tie open.
            writes = [operation for operation in batch if isinstance(operation, PutOp)]
            batch = [op for op in batch if not any(op is write for write in writes[1:])]
            theirs.sweep_ttl()  # or it would give a new item the `created_at` of an expired one
            results = asyncio.run(ours.abatch(batch)) if step % 4 == 0 else ours.batch(batch)
            for operation, got, expected in zip(batch, results, theirs.batch(batch), strict=True):
                assert comparable(operation, got) == comparable(operation, expected), operation
                answered += bool(expected)
                if isinstance(operation, SearchOp) and operation.query:
                    scores = [pytest.approx(item.score, abs=0.01) for item in expected]
                    assert [item.score for item in got] == scores
    assert answered > 100


def test_numbers_and_nested_fields_are_filtered_as_langgraphs_memory_store_does(store):
    reference = InMemoryStore()
    for each in (store, reference):
        for n in (-3, 0.1, 9, 10, "11", 100, 1e22):
            each.put(NOTES, str(n), {"n": n, "owner": {"age": n, "tags": ["x"], "0": n == 9}})
    filters = [{"n": {operator: n}} for operator in ORDERED for n in (0.1, 9, 10)]
    filters += [{"owner": {"age": {"$gt": 9, "$lt": 200}, "tags": ["x"]}}, {"owner": {"0": True}}]
    for where in filters:
        expected = keys(reference.search(NOTES, filter=where))
        assert sorted(keys(store.search(NOTES, filter=where))) == sorted(expected) != [], where
    store.put(NOTES, "words", {"n": "many"})
    assert keys(store.search(NOTES, filter={"n": {"$gt": 100}})) == ["1e+22"]


def test_what_was_put_comes_back_unchanged_after_every_cycle(spare):
    value = {"z": 1.0, "a": [1e22, 2**63 - 1, 0.1 + 0.2, None], "": {"'; --": " 茶\n\\u0000"}}
    with Antahkarana(*spare.values()) as mind:
        store = AntahkaranaStore(mind)
        store.batch(PutOp(NOTES, key, value) for key in ("one", "twin"))
        store.put(NOTES, "brief", value, ttl=5)
        for cycle in ("hygiene", "nightly"):
            mind.run_cycle(cycle, now=datetime.now(UTC) + timedelta(days=3_000))
        assert {item.key: repr(item.value) for item in store.search(())} == dict.fromkeys(
            ("one", "twin", "brief"), repr(value)
        )


def test_a_query_sees_only_the_indexed_fields_as_they_are_now(store):
    store.put(NOTES, "bees", {"text": "I keep bees."})
    store.put(NOTES, "list", {"rows": [{"t": "Tax"}, {"t": "Honey"}]}, index=["rows[*].t"])
    store.put(NOTES, "long", {"text": "The invoice is late. " * 200 + "I play the violin. " * 40})
    assert keys(store.search(NOTES, query="Honey")) == ["list", "bees", "long"]
    assert keys(store.search(NOTES, query="Honey", limit=1, offset=1)) == ["bees"]
    assert keys(store.search(NOTES, query="a musical instrument", limit=1)) == ["long"]
    store.put(NOTES, "list", {"rows": [{"t": "Tax"}]}, index=["rows[*].t"])
    store.put(NOTES, "long", {"text": "Honey"}, index=False)
    assert keys(store.search(NOTES, query="Honey")) == ["bees", "list"]


def test_items_outlast_an_outage_of_the_embedder_and_a_change_of_model(spare, endpoint):  # noqa: F811
    def ranked(store):
        return [
            (item.key, item.score and round(item.score)) for item in store.search((), query="a")
        ]

    with Antahkarana(*spare.values()) as mind:
        old = AntahkaranaStore(mind, index={"fields": ["text"]})
        old.put(NOTES, "first", {"text": "b"})
        endpoint.down = True
        old.put(NOTES, "second", {"text": "a"})
        assert ranked(old) == [("second", None), ("first", None)]
        endpoint.down = False
        assert ranked(old) == [("first", 0), ("second", None)]
        mind.run_cycle("embedding")
        assert ranked(old) == [("second", 1), ("first", 0)]
        endpoint.width = 768
        with Antahkarana(*spare.values()) as changed:
            new = AntahkaranaStore(changed, index={"fields": ["text"]})
            new.put(NOTES, "first", {"text": "a"})
            with pytest.raises(Unavailable, match="antahkarana reembed"):
                ranked(new)
            assert changed.reembed() == 2
            old.put(NOTES, "second", {"text": "b"})  # it still has the old model's vector for this
            assert ranked(new) == ranked(old) == [("first", 1), ("second", None)]


def test_a_read_restarts_the_ttl_and_an_expired_item_is_gone(client, realm, sql):
    def wait(minutes):
        earlier = "UPDATE antahkarana.store_items SET expires_at = expires_at - %s WHERE realm = %s"
        sql(earlier, timedelta(minutes=minutes), realm)

    store = AntahkaranaStore(client, realm, index=False, ttl={"default_ttl": 10})
    quiet = AntahkaranaStore(client, realm, ttl={"refresh_on_read": False})
    for name in ("got", "searched", "peeked"):
        store.put((name,), name, {"word": f"{name}-marmot"})
    store.put(("kept",), "kept", {}, ttl=None)
    wait(6)
    assert store.get(("got",), "got")
    assert store.search(("searched",), query="ignored")
    assert quiet.get(("peeked",), "peeked")
    assert store.search(("peeked",), refresh_ttl=False)
    wait(6)
    assert store.get(("peeked",), "peeked") is None
    assert store.list_namespaces() == [("got",), ("kept",), ("searched",)]
    wait(6)
    assert keys(store.search(())) == ["kept"]
    store.sweep_ttl()
    assert tables_holding(sql, "marmot") == []


def test_delete_and_erase_leave_no_text_and_spare_other_realms(client, realm, store, sql):
    shared = AntahkaranaStore(client, lambda namespace: namespace[0])
    neighbour = AntahkaranaStore(client, f"{realm}-2")
    for each in (store, shared):
        each.put((realm, "quokka"), "quokka", {"text": "quokka"})
    shared.put((f"{realm}-2",), "stays", {})
    store.put(NOTES, "deleted", {"text": "wombat"})
    assert (neighbour.search(()), neighbour.list_namespaces()) == ([], [])
    neighbour.delete(NOTES, "deleted")
    assert tables_holding(sql, "wombat") == ["store_items", "store_passages"]
    store.delete(NOTES, "deleted")
    client.erase(realm)
    assert tables_holding(sql, "wombat") == tables_holding(sql, "quokka") == []
    assert shared.get((f"{realm}-2",), "stays").value == {}


def test_batches_that_write_the_same_keys_at_once_are_each_whole(store):
    def write(writer):
        order = random.Random(writer).sample("abcdef", 6)
        store.batch(PutOp(NOTES, key, {"by": writer}, ttl=5) for key in order)
        return len({item.value["by"] for item in store.search(NOTES)})

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(write, range(12))) == {1}


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        (PutOp(NOTES, "k", {"when": datetime.now(UTC)}), "value holds a datetime"),
        (PutOp(NOTES, "k", {1: "one"}), "key that is not a string"),
        (PutOp(NOTES, "k", {"text": "a\0"}), "NUL"),
        (PutOp(NOTES, "z\0", {}), "key holds a NUL"),
        (PutOp(NOTES, "k", {}, ttl=-1), "ttl"),
        (SearchOp(NOTES, {"n": {"$in": [1]}}), "no operator '.in'"),
        (SearchOp(NOTES, {"n": {"$gt": None}}), "a number or a string"),
        (SearchOp(NOTES, {"$not": {"n": 1}}), "no operator '.not'"),
        (SearchOp(NOTES, {"$or": [{"n": {"$regex": "a"}}]}), "no operator '.regex'"),
        (SearchOp(NOTES, {"$or": {"n": 1}}), "a list of one or more filters"),
        (SearchOp(NOTES, {"$and": []}), "a list of one or more filters"),
        (SearchOp(NOTES, {"$gt": 1}), "needs a field"),
        (SearchOp(NOTES, limit=-1), "limit"),
    ],
)
def test_a_bad_operation_is_named_and_its_batch_writes_nothing(store, operation, cause):
    with pytest.raises(InvalidInput, match=cause):
        store.batch([PutOp(NOTES, "good", {}), operation])
    assert store.search(()) == []


def test_the_index_describes_our_embedder_and_another_is_refused(client, store):
    index = store.index_config
    assert (index["dims"], index["fields"], len(index["embed"].embed_query("a"))) == (
        384,
        ["$"],
        384,
    )
    assert AntahkaranaStore(client, index=index).index_config == index
    assert AntahkaranaStore(client, index=False).index_config is None
    for other in ("other:model", lambda texts: [[1.0] * 384 for _ in texts]):
        with pytest.raises(InvalidInput, match="Remove dims, embed"):
            AntahkaranaStore(client, index={"dims": 384, "embed": other})


def test_filters_take_or_and_and_dotted_keys(store):
    store.put(NOTES, "a", {"n": 1, "owner": {"age": 30, "pets": ["cat"]}})
    store.put(NOTES, "b", {"n": 2, "owner": {"age": 50}, "$ref": "x"})
    store.put(NOTES, "c", {"n": 3, "owner.age": 50})
    for where, expected in (
        ({"$or": [{"n": 1}, {"n": {"$gt": 2}}]}, "ac"),
        ({"$and": [{"n": {"$gt": 1}}, {"$or": [{"n": 1}, {"n": 2}]}]}, "b"),
        ({"n": {"$or": [{"$lt": 2}, {"$gt": 2}]}, "owner.age": 30}, "a"),
        ({"owner.age": {"$gt": 40}}, "bc"),
        ({"owner.pets.0": "cat"}, "a"),
        ({"$ref": {"$eq": "x"}}, "b"),
    ):
        assert "".join(sorted(keys(store.search(NOTES, filter=where)))) == expected, where


def test_a_namespace_pattern_may_be_one_bare_label(store):
    store.put(NOTES, "k", {})
    assert store.batch([ListNamespacesOp((MatchCondition("suffix", "42"),))]) == [[NOTES]]


def gather(*calls):
    async def together():
        return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(together())


@pytest.mark.parametrize(("count", "searches"), [(16, 4), (600, 0)])
def test_gathered_calls_give_what_they_would_one_by_one(client, realm, count, searches):
    ours, reference = (AntahkaranaStore(client, realm, index=False), InMemoryStore())
    rng = random.Random(count)
    for _ in range(5):
        ops = []
        for n in range(count):
            key = rng.choice("abc")
            kinds = [
                PutOp(NOTES, key, {"n": n}),
                PutOp(NOTES, key, None),
                GetOp(NOTES, key),
                SearchOp(NOTES),
            ]
            ops += rng.choices(kinds, [4, 2, 4, searches])
        results = gather(*(ours.abatch([op]) for op in ops))
        for op, [got] in zip(ops, results, strict=True):
            assert values(got) == values(reference.batch([op])[0]), op
        assert values(ours.search(NOTES)) == values(reference.search(NOTES))


def values(result):
    return (
        {item.key: item.value for item in result}
        if isinstance(result, list)
        else result and result.value
    )


def test_gathered_calls_share_transactions_and_searches_see_earlier_writes(store):
    def calls(n):
        yield store.aput(NOTES, f"gone{n}", {})
        yield store.aput(NOTES, "last", {"n": n}, index=False)
        yield store.asearch(NOTES, filter={"n": {"$gte": 0}})
        yield store.adelete(NOTES, f"gone{n}")
        yield store.aget(NOTES, "last")

    commits = []
    event.listen(Engine, "commit", count := commits.append)
    try:
        results = gather(*(call for n in range(200) for call in calls(n)))
    finally:
        event.remove(Engine, "commit", count)
    assert 0 < len(commits) <= 5
    assert [item.value["n"] for item in results[4::5]] == list(range(200))
    assert all(item.value["n"] >= n for n, [item] in enumerate(results[2::5]))
    assert results[2][0].value is not results[7][0].value
    assert keys(store.search(NOTES)) == ["last"]


def test_a_gathered_call_has_its_own_error_and_its_own_context(client, realm):
    owner = ContextVar("owner")
    store = AntahkaranaStore(client, lambda _: owner.get(), index=False)

    async def put(key, value, suffix=""):
        owner.set(realm + suffix)
        await store.aput((realm[-8:],), key, value)

    too_long = random.Random(0).randbytes(5_000).hex()
    results = gather(
        put("erased", {}),
        put("bad", {1: 1}),
        put(too_long, {}),
        put("kept", {}, "-2"),
        store.asearch(NOTES, filter={"$nor": []}),
        store.asearch(NOTES),
    )
    assert [n for n, result in enumerate(results) if isinstance(result, InvalidInput)] == [1, 2, 4]
    client.erase(realm)
    assert keys(store.search((realm[-8:],))) == ["kept"]


def test_calls_that_wait_for_postgres_leave_the_default_threads_free(store, servers, realm):
    async def story():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        with connect(servers.database_url) as other, other.transaction():
            other.execute(
                "SELECT FROM antahkarana.store_items WHERE realm = %s FOR UPDATE", [realm]
            )
            puts = asyncio.gather(*(store.aput(NOTES, "k", {"n": n}) for n in range(50)))
            await asyncio.sleep(0.05)
            cancelled = asyncio.create_task(store.aput(NOTES, "cancelled", {}))
            await asyncio.wait_for(asyncio.to_thread(int), 20)
            cancelled.cancel()
            assert not puts.done()
        await puts
        return values(await store.asearch(NOTES))

    store.put(NOTES, "k", {})
    assert asyncio.run(story()) == {"k": {"n": 49}}


def test_the_sweeper_starts_and_stops_as_either_postgres_store_does(client, realm):
    ttl = {"omit_expired": False, "sweep_interval_minutes": 0.001}
    store = AntahkaranaStore(client, realm, index=False, ttl=ttl)
    store.put(NOTES, "k", {}, ttl=0)
    assert all((store.get(NOTES, "k"), store.search(NOTES), store.list_namespaces()))
    sweeper = store.start_ttl_sweeper()
    assert store.start_ttl_sweeper() is sweeper
    eventually(lambda: not store.search(NOTES))
    assert (store.stop_ttl_sweeper(), sweeper.result()) == (True, None)

    async def story():
        await store.setup()
        task = await store.start_ttl_sweeper(60)
        await store.aput(NOTES, "k", {}, ttl=0)
        assert await store.sweep_ttl() >= 1
        assert await store.stop_ttl_sweeper() is True
        await task

    asyncio.run(story())


def test_an_agents_tools_find_in_one_run_what_they_saved_in_another(store):
    @tool
    def save(key: str, text: str, runtime: ToolRuntime) -> str:
        """Save a note."""
        runtime.store.put(NOTES, key, {"text": text})
        return "saved"

    @tool
    async def find(query: str, runtime: ToolRuntime) -> str:
        """Find a note."""
        [best] = await runtime.store.asearch(NOTES, query=query, limit=1)
        return best.value["text"]

    saves = [(str(n), "save", {"key": str(n), "text": text}) for n, text in enumerate(TEXTS)]
    replies = [saves, "Saved.", [("f", "find", {"query": "honey"})], "Found."]
    model = ScriptedModel(responses=list(map(as_message, replies)), prompts=[])
    agent = create_agent(model, [save, find], store=store)
    agent.invoke({"messages": ["Note these."]})
    messages = asyncio.run(agent.ainvoke({"messages": ["My hobby?"]}))["messages"]
    assert messages[-2].content == "I keep bees."
