"""A scripted language model, and runs that take its advice."""

import json
import time
from contextlib import ExitStack
from functools import cache
from types import SimpleNamespace

import pytest

from antahkarana import Antahkarana
from tests.servers import serving

AGREEABLE = {"delta": 0, "strategy": "act", "verdict": "allow", "review": False, "text": "Fine."}


def events(path, said):
    if path.endswith("/messages"):
        delta = {
            "type": "content_block_delta",
            "index": 0,
            "delta": {"type": "text_delta", "text": said},
        }
        return f"event: content_block_delta\ndata: {json.dumps(delta)}\n\n".encode()
    delta = {"refusal": "No."} if said is None else {"content": said}
    chunk = json.dumps({"choices": [{"index": 0, "delta": delta}]})
    return f"data: {chunk}\n\ndata: [DONE]\n\n".encode()


@pytest.fixture
def model(monkeypatch):
    """A scripted server that speaks both protocols."""
    script = SimpleNamespace(says=AGREEABLE, status=200, seconds=0, asked=[])

    def answer(path, _, body):
        script.asked.append(json.loads(body))
        time.sleep(script.seconds)
        return script.status, events(
            path, json.dumps(script.says) if isinstance(script.says, dict) else script.says
        )

    with serving(answer) as url:
        monkeypatch.setenv("ANTAHKARANA_LLM_URL", url)
        monkeypatch.setenv("ANTAHKARANA_LLM_MODEL", "small,medium,large")
        yield script


@pytest.fixture
def advised(mind, servers, model, realm):
    @cache  # made at the first run, once the test has set its environment
    def client():
        return clients.enter_context(Antahkarana(**vars(servers)))

    def run(text, **options):
        return client().process_cognitive(
            text, **{"realm": realm, "inline": True, "advise": True} | options
        )

    with ExitStack() as clients:
        yield run
