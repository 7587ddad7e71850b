"""Scripted chat servers that stream as reasoning models and their hosts do."""

import json
from types import SimpleNamespace

import pytest

from antahkarana import Unavailable
from antahkarana.contracts.tuning import Tuning
from antahkarana.llm.client import LlmClient
from antahkarana.llm.prompts import prompts
from antahkarana.llm.providers import THINKING_TOKENS, Provider
from antahkarana.models.db.database import Database
from tests.servers import serving

REPLY = '{"delta": 0.1, "strategy": "act", "verdict": "ask", "review": true, "text": "Hm."}'
THOUGHT = 'Perhaps {"delta": 9}?'
THOUGHT_TOKENS = 1_100
PROMPT = next(iter(prompts().values()))


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def stream(*chunks):
    return 200, "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks).encode()


def rejection(message, **more):
    return 400, {"error": {"message": message, "type": "invalid_request_error", **more}}


THOUGHTS = {
    "hidden": [],
    "reasoning_content": [delta(reasoning_content=THOUGHT, content=None)],
    "reasoning": [delta(reasoning=THOUGHT, content="")],
    "tags": [delta(content=part) for part in ("\n<th", f"ink>{THOUGHT}</thi", "nk>\n\n")],
    "parts": [delta(content=[{"type": "thinking", "thinking": [{"text": THOUGHT}]}])],
}


def reasoning(style, needs=THOUGHT_TOKENS):
    def script(body):
        if (body.get("max_tokens") or body["max_completion_tokens"]) < needs:
            return stream(*THOUGHTS[style], delta("length"))
        usage = {"choices": [], "usage": {"completion_tokens": needs}}
        counted = [usage] if "stream_options" in body else []
        return stream(*THOUGHTS[style], delta(content=REPLY), delta("stop"), *counted)

    return script


@pytest.fixture
def server():
    state = SimpleNamespace(script=None, bodies=[])

    def answer(path, headers, body):
        state.path = path
        state.headers = {name.lower(): value for name, value in headers.items()}
        state.bodies.append(json.loads(body))
        return state.script(state.bodies[-1])

    with serving(answer) as state.url:
        state.provider = Provider("openai", ("any",), state.url, "sesame")
        yield state


def reply(provider):
    return "".join(provider.stream("any", "", [{"role": "user", "content": "Hi"}], 80, 30))


@pytest.mark.parametrize("style", THOUGHTS)
def test_a_reasoning_model_gets_room_to_think_and_its_thought_is_left_out(server, style):
    server.script = reasoning(style)
    assert [reply(server.provider), reply(server.provider)] == [REPLY, REPLY]
    roomy = 80 + THINKING_TOKENS
    assert [body["max_tokens"] for body in server.bodies] == [80, roomy, roomy]


def test_a_thought_that_the_chat_template_opened_is_not_read_as_the_reply():
    assert PROMPT.read(f"{THOUGHT}</think>{REPLY}") == PROMPT.read(REPLY) is not None


def test_anthropics_protocol_may_think_too(server):
    def script(body):
        deltas = [{"type": "thinking_delta", "thinking": THOUGHT}]
        deltas += [{"type": "text_delta", "text": REPLY}] * (body["max_tokens"] > THOUGHT_TOKENS)
        events = ({"type": "content_block_delta", "index": 0, "delta": each} for each in deltas)
        lines = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return 200, "".join(lines).encode()

    server.script = script
    assert reply(Provider("anthropic", ("any",), f"{server.url}/v1")) == REPLY
    assert server.path == "/v1/messages"


def test_azure_gets_its_url_its_key_and_the_new_name_of_the_limit(server):
    def script(body):
        if "max_tokens" in body:
            return rejection("'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        if "reasoning_effort" in body:
            return rejection("Unrecognized request argument supplied: reasoning_effort")
        filtered = {"choices": [{"index": 0, "content_filter_results": {}}]}
        return stream({"choices": []}, delta(content="<b>"), filtered, {"choices": None})

    server.script = script
    path = "/openai/deployments/any/chat/completions?api-version=2024-10-21"
    provider = Provider("openai", ("any",), server.url + path, "sesame")
    assert [reply(provider), reply(provider), len(server.bodies)] == ["<b>", "<b>", 4]
    assert (server.path, server.headers["api-key"]) == (path, "sesame")


@pytest.mark.parametrize(
    ("script", "cause", "remedy"),
    [
        (lambda _: (401, {"error": {"message": "Bad key sesame"}}), "down", "_LLM_KEY"),
        (lambda _: (404, {}), "down", "_LLM_MODEL"),
        (lambda _: rejection("No.", code="content_filter"), "refused", "content filter"),
        (lambda _: stream({"error": {"message": "sesame"}}), "down", "broke off"),
        (lambda _: stream(delta("stop")), "nonsense", "empty"),
        (reasoning("hidden", needs=9_000), "out_of_tokens", "thinks less"),
    ],
)
def test_a_failure_names_its_cause_and_remedy_and_never_the_key(server, script, cause, remedy):
    server.script = script
    with pytest.raises(Unavailable, match=remedy) as error:
        reply(server.provider)
    assert error.value.cause == cause
    assert "sesame" not in str(error.value)


def test_advice_pays_for_thought_keeps_to_its_budget_and_honours_a_wait(server, spare, own_sql):
    database = Database(spare["ANTAHKARANA_DATABASE_URL"])
    client = LlmClient(database, server.provider)

    def ask(**tuning):
        return client.ask(PROMPT, {"message": "Hi"}, 0, Tuning(advice_seconds=30, **tuning)).status

    server.script = reasoning("hidden")
    assert (ask(tokens_per_day=1_000), len(server.bodies)) == ("over_budget", 1)
    own_sql("DELETE FROM antahkarana.tokens")
    assert ask() == "given"
    assert THOUGHT_TOKENS < own_sql("SELECT spent FROM antahkarana.tokens")[0][0] < THINKING_TOKENS
    server.script = lambda _: (429, {}, {"Retry-After": "60"})
    assert [ask(), ask()] == ["rate_limited", "circuit_open"]
    database.close()
