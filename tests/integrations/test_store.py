import asyncio
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool
from langgraph.store.base import GetOp, Item, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore
from langgraph.store.postgres import PostgresStore

from antahkarana import Antahkarana, InvalidInput, Unavailable
from antahkarana.integrations.langchain import AntahkaranaStore
from tests.integrations.drivers.langchain import ScriptedModel, as_message
from tests.memory.test_embedders import endpoint  # noqa: F401
from tests.support import connect, tables_holding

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
        (SearchOp(NOTES, limit=-1), "limit"),
    ],
)
def test_a_bad_operation_is_named_and_its_batch_writes_nothing(store, operation, cause):
    with pytest.raises(InvalidInput, match=cause):
        store.batch([PutOp(NOTES, "good", {}), operation])
    assert store.search(()) == []


def test_another_embedder_is_refused_and_not_ignored(client):
    with pytest.raises(InvalidInput, match="Remove dims, embed"):
        AntahkaranaStore(client, index={"dims": 3, "embed": "other:model"})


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
