"""Scripted servers with the limits that real embeddings servers have."""

import json
import threading
import time
from email.utils import formatdate
from types import SimpleNamespace

import numpy as np
import pytest

from antahkarana import Antahkarana, InvalidInput, Unavailable
from antahkarana.integrations.langchain import AntahkaranaStore
from antahkarana.memory.embedding import endpoint
from antahkarana.memory.embedding.endpoint import EndpointEmbedder
from antahkarana.memory.embedding.interface import TextRefused, in_background
from antahkarana.utils.model_servers import retry_after
from tests.servers import serving

TEXTS = [f"crate {number}" for number in range(70)]


def vector(text):
    return np.random.default_rng(list(text.encode())).normal(size=16)


@pytest.fixture
def server(monkeypatch):
    """`objects(texts)` gives an error reply, or nothing to let the texts be embedded."""
    state = SimpleNamespace(objects=lambda _: None, batches=[], waits=[])

    def answer(path, headers, body):
        texts = json.loads(body)["input"]
        state.path = path
        state.headers = headers
        state.batches.append(texts)
        rows = [{"index": at, "embedding": vector(text).tolist()} for at, text in enumerate(texts)]
        return state.objects(texts) or (200, {"data": rows[::-1]})

    clock = SimpleNamespace(monotonic=time.monotonic, sleep=state.waits.append)
    monkeypatch.setattr(endpoint, "time", clock)
    with serving(answer) as state.url:
        state.embedder = EndpointEmbedder("words", f"{state.url}/v1", "sesame")
        yield state


@pytest.fixture
def connect(spare, server, monkeypatch):
    variables = {"EMBEDDINGS_URL": server.url, "EMBEDDINGS_KEY": "sesame", "MODEL": "words"}
    for name, value in variables.items():
        monkeypatch.setenv(f"ANTAHKARANA_{name}", value)
    return lambda: Antahkarana(*spare.values())


def assert_right(embeddings, texts):
    for embedding, text in zip(embeddings, texts, strict=True):
        assert embedding.vector == pytest.approx(vector(text) / np.linalg.norm(vector(text)))


def too_long(texts):
    """llama.cpp fails the whole request, with a 500."""
    message = "input is too large to process. increase the physical batch size"
    return any("tome" in text for text in texts) and (500, {"error": {"message": message}})


@pytest.mark.parametrize(("limit", "status"), [(32, 413), (8, 422), (10, 400), (1, 400)])
def test_batches_shrink_to_the_servers_limit_and_stay_there(server, limit, status):
    server.objects = lambda texts: len(texts) > limit and (status, {"message": "batch size"})
    assert_right(server.embedder.embed(TEXTS), TEXTS)
    server.batches.clear()
    server.embedder.embed(TEXTS)
    assert limit // 2 < max(map(len, server.batches)) <= limit


def test_only_the_refused_text_goes_without_a_vector(server):
    server.objects = too_long
    with pytest.raises(TextRefused, match="refused 1 of 71") as refusal:
        server.embedder.embed([*TEXTS[:5], "a tome", *TEXTS[5:]])
    embeddings = refusal.value.embeddings
    assert embeddings.pop(5) is None
    assert_right(embeddings, TEXTS)
    assert 32 in map(len, server.batches[-3:])


def test_no_text_is_blamed_for_an_outage_or_a_passing_error(server):
    server.objects = lambda _: (500, {})
    with pytest.raises(Unavailable, match="answered 500") as outage:
        server.embedder.embed(TEXTS)
    assert not isinstance(outage.value, TextRefused)
    errors = iter([(500, {})])
    server.objects = lambda _: next(errors, None)
    assert_right(server.embedder.embed(["pears"]), ["pears"])


def test_a_slow_server_gets_smaller_batches(server, monkeypatch):
    monkeypatch.setattr(endpoint, "BACKGROUND_READ_SECONDS", 0.5)
    over = threading.Event()
    server.objects = lambda texts: len(texts) > 8 and not over.wait(30)
    with in_background():
        assert_right(server.embedder.embed(TEXTS), TEXTS)
    over.set()
    assert [len(batch) for batch in server.batches[:2]] == [32, 8]


def test_the_background_waits_as_long_as_it_is_asked_to_and_no_longer_than_its_limit(server):
    replies = iter([None, (429, {}, {"Retry-After": "7"}), (429, {}), (429, {})])
    server.objects = lambda _: next(replies, None)
    with in_background():
        assert_right(server.embedder.embed(TEXTS), TEXTS)
        assert server.waits == [7, 1, 2]
        server.objects = lambda _: (429, {}, {"Retry-After": "40"})
        with pytest.raises(Unavailable, match="rate limit"):
            server.embedder.embed(TEXTS)
    assert server.waits[3:] == [40, 40]


def test_a_wait_is_read_in_each_of_its_forms():
    assert retry_after({"retry-after-ms": "1500", "retry-after": "2"}) == 1.5
    assert 500 < retry_after({"retry-after": formatdate(time.time() + 600, usegmt=True)}) <= 600
    assert [retry_after({"retry-after": bad}) for bad in ("soon", "nan", "-1")] == [None, None, 0]


@pytest.mark.parametrize("route", ["", "/", "/embeddings"])
def test_an_azure_url_keeps_its_query_and_gets_its_key_header(server, route):
    url = f"{server.url}/openai/deployments/small{route}?api-version=2024-10-21"
    EndpointEmbedder("small", url, "sesame\n").embed(["pears"])
    assert server.path == "/openai/deployments/small/embeddings?api-version=2024-10-21"
    assert server.headers["api-key"] == "sesame"


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        ((401, {"error": "Incorrect API key: sesame"}), "ANTAHKARANA_EMBEDDINGS_KEY"),
        ((404, {}), "ends in /v1"),
        ((308, {}), "redirects"),
        ((200, b"<html>"), "not in OpenAI's form"),
        ((200, {"data": [{"embedding": [[0.1], [0.2]]}]}), "pools its tokens"),
    ],
)
def test_an_error_names_its_remedy_and_never_the_key(server, reply, remedy):
    server.objects = lambda _: reply
    with pytest.raises(Unavailable, match=remedy) as error:
        server.embedder.embed(["pears"])
    assert "sesame" not in str(error.value)


def test_a_bad_address_is_named(closed_port):
    with pytest.raises(InvalidInput, match="http://"):
        EndpointEmbedder("words", "localhost:8080", None)
    with pytest.raises(Unavailable, match="can't be reached"):
        EndpointEmbedder("words", f"http://127.0.0.1:{closed_port}", None).embed(["pears"])


def test_a_wrong_key_shows_in_status_and_the_backlog_passes_a_refused_text(connect, server):
    server.objects = lambda _: (401, {})
    with connect() as mind:
        mind.remember_many({"text": text} for text in ["a tome", *TEXTS])
        mind.add_goal("read the tome")
        AntahkaranaStore(mind).put(("shelf",), "first", {"text": "another tome"})
    with connect() as mind:
        status = mind.status()
        assert "embedder_failing" in status["faults"]
        assert "401. It did not accept the key. Check ANTAHKARANA_EMBEDDINGS_KEY" in str(status)

        server.objects = too_long
        assert mind.run_cycle("embedding").totals == {"embedded": 70}
        status = mind.status()
        assert "embedder_failing" not in status["faults"]
        assert "refused: 3." in str(status["warnings"])
        server.batches.clear()
        assert (mind.run_cycle("embedding").failures, server.batches) == ((), [])
        for _ in range(4):  # more than open the circuit
            assert mind.recall("tome")[0].text == "a tome"
        assert not mind.recall("crate 7")[0].keywords_only

        server.objects = lambda _: None
        assert mind.reembed() == 3
        assert "refused" not in str(mind.status()["warnings"])

        server.objects = lambda _: (429, {}, {"Retry-After": "60"})
        server.batches.clear()
        assert all(mind.recall(f"crate {word}")[0].keywords_only for word in ("one", "two"))
        assert (len(server.batches), server.waits) == (1, [])
    server.objects = lambda _: None
    with connect() as mind:
        assert "rate limit" in str(mind.status()["problems"])
        mind.run_cycle("embedding")  # nothing waits, and it still finds that the fault is over
        assert "embedder_failing" not in mind.status()["faults"]


def test_prefixes_are_set_once_and_a_changed_one_needs_new_vectors(connect, server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("ANTAHKARANA_QUERY_PREFIX", "query: ")
        patch.setenv("ANTAHKARANA_PASSAGE_PREFIX", "passage: ")
        with connect() as mind:
            mind.remember("pears")
    with connect() as mind:
        mind.recall("pears")
        mind.remember("plums")
        mind.process_cognitive("Who sells pears?", inline=True)
    sent = {text for batch in server.batches for text in batch}
    assert {"passage: pears", "query: pears", "passage: plums", "query: Who sells pears?"} <= sent
    monkeypatch.setenv("ANTAHKARANA_PASSAGE_PREFIX", "none")
    with connect() as mind:
        with pytest.raises(Unavailable, match="passage prefix"):
            mind.recall("pears")
        server.batches.clear()
        mind.reembed()
    assert any("plums" in batch for batch in server.batches)
