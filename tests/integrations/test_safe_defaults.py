"""With default settings, an adapter leaks nothing, and leaves no ask or reservation behind."""

import asyncio
from contextlib import suppress
from importlib import import_module

import agents
import pydantic_ai
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    PIIMiddleware,
    ToolRetryMiddleware,
    after_agent,
    wrap_tool_call,
)
from langgraph.checkpoint.memory import InMemorySaver
from pydantic_ai_harness.guardrails import GuardrailResult, InputGuardrail, ToolGuardrail

from antahkarana import InvalidInput
from antahkarana.integrations.langchain import AntahkaranaMiddleware, AntahkaranaStore
from antahkarana.integrations.openai_agents import protect
from antahkarana.integrations.pydantic_ai import AntahkaranaCapability
from tests.integrations.drivers import paid, tools
from tests.integrations.drivers.langchain import CONFIG
from tests.integrations.drivers.openai_agents import scripted
from tests.integrations.test_adapters import FRAMEWORKS, POLICY, refunds
from tests.integrations.test_sub_agents import langchain_model, outcomes, pydantic_model

pytestmark = pytest.mark.usefixtures("policy")
LIMIT = {"id": "daily", "actions": "refund", "sum": "args.amount", "max": 100, "window": "24h"}
every_framework = pytest.mark.parametrize("framework", FRAMEWORKS)


@pytest.fixture
def policy(mind):
    actions = {"refund": {}, "fetch_page": {"read_only": True}}
    mind.apply_policy({"version": "defaults", "actions": actions, "limits": [LIMIT]})


def chat(framework, mind, replies, functions=(), **options):
    """A function that sends a message with no session, and returns all that the run produced."""
    if framework == "langchain":
        ours = AntahkaranaMiddleware(mind, inline=True, **options)
        agent = create_agent(langchain_model(*replies), list(functions), middleware=[ours])
        return lambda text: str(agent.invoke({"messages": text}))
    if framework == "pydantic_ai":
        ours = AntahkaranaCapability(mind, inline=True, **options)
        agent = pydantic_ai.Agent(pydantic_model(*replies), tools=functions, capabilities=[ours])
        return lambda text: str(agent.run_sync(text).all_messages())
    agent = agents.Agent(
        "A", model=scripted(replies), tools=list(map(agents.function_tool, functions))
    )
    agent = protect(agent, mind, inline=True, **options)
    return lambda text: str(asyncio.run(agents.Runner.run(agent, text)).to_input_list())


def stored(mind, realm, sql):
    results = sql("SELECT result::text FROM antahkarana.observations WHERE realm = %s", realm)
    return str([run["text"] for run in mind.runs(realm=realm)] + results)


@every_framework
def test_an_adapter_needs_a_realm(framework, mind):
    with pytest.raises(TypeError, match="realm"):
        chat(framework, mind, [])
    for realm in (None, "", " "):
        with pytest.raises(InvalidInput, match="realm"):
            chat(framework, mind, [], realm=realm)
        with pytest.raises(InvalidInput, match="realm"):
            chat(framework, mind, ["Noted."], realm=lambda _, realm=realm: realm)("I have asthma.")


@pytest.mark.parametrize("realm", [None, ""])
def test_a_guard_and_the_store_refuse_an_empty_realm(mind, realm):
    for refused in (
        lambda: mind.guard("refund", realm=realm),
        lambda: mind.guard("refund", realm=lambda amount: realm)(lambda amount: None)(1),
        lambda: AntahkaranaStore(mind, realm),
        lambda: AntahkaranaStore(mind, lambda _: realm).put(("notes",), "tea", {}),
    ):
        with pytest.raises(InvalidInput, match="realm"):
            refused()


@every_framework
def test_two_users_with_the_same_call_id_get_their_own_results(framework, mind, realm):
    balances = iter(["Ana has 12 euros", "Bo has 99 euros"])

    def refund(amount: float) -> str:
        """Pay money back."""
        return next(balances)

    replies = [refunds(1), "Done.", refunds(1), "Done."]
    actions = {"refund": {}}
    mind.apply_policy({"version": "repeats", "actions": actions})
    send = chat(framework, mind, replies, [refund], realm=realm)
    assert "Ana has" in send("Refund me")
    assert "Bo has" in send("Refund me")


@every_framework
def test_a_call_id_that_comes_again_in_a_later_turn_is_a_new_call(framework, mind, realm, tmp_path):
    mind.apply_policy({"version": "repeats", "actions": {"refund": {}}})
    agent = driver(framework, mind, realm, tmp_path, refunds(5), "Done.", refunds(5), "Done.")
    agent.send("Refund five")
    agent.send("Refund five")
    assert paid(tmp_path) == [5, 5]


def driver(framework, mind, realm, folder, *replies):
    module = import_module(f"tests.integrations.drivers.{framework}")
    return module.Driver(mind, realm, folder, list(replies), False)


@every_framework
def test_an_ask_is_withdrawn_when_the_user_moves_on(framework, mind, realm, tmp_path):
    mind.apply_policy(POLICY)
    later = [("call-9", "refund", {"amount": 190})]
    agent = driver(framework, mind, realm, tmp_path, refunds(900), later, "Done.")
    agent.send("Refund 900")
    if framework == "pydantic_ai":  # it takes no new prompt after a call that has no result
        agent._messages.pop()
    assert agent.send("Sorry, make it 190").paused == 1
    assert [ask.action.arguments for ask in mind.approvals(realm)] == [{"amount": 190}]
    agent.resume()
    assert paid(tmp_path) == [190]


@every_framework
def test_a_yes_during_a_halt_leaves_the_ask_waiting(framework, mind, realm, tmp_path):
    mind.apply_policy(POLICY)
    agent = driver(framework, mind, realm, tmp_path, refunds(250), "Done.", "Done.")
    agent.send("Refund my lamp")
    halt = mind.halt(realm=realm, by="ana")
    turn = agent.resume()
    assert turn.paused or "did not count" in turn.tool_results[-1]
    assert (paid(tmp_path), len(mind.approvals(realm))) == ([], 1)
    mind.lift_halt(halt.id, by="ana")
    assert (agent.resume().paused, paid(tmp_path)) == (0, [250])


@every_framework
@pytest.mark.parametrize(("failures", "outcome"), [((), "unknown"), ((KeyError,), "failure")])
def test_a_tools_error_is_unknown_unless_it_is_listed(framework, mind, realm, failures, outcome):
    def refund(amount: float) -> str:
        """Pay money back."""
        raise KeyError("receipt")

    with suppress(KeyError):
        chat(framework, mind, [refunds(90), "Done."], [refund], realm=realm, failures=failures)(
            "Go"
        )
    assert outcomes(mind, realm) == [("refund", outcome)]


@every_framework
def test_a_call_whose_arguments_are_rejected_gives_its_room_back(framework, mind, realm):
    days = []

    def refund(amount: float, day: int) -> None:
        """Pay money back."""
        days.append(day)

    calls = [[(f"c{day}", "refund", {"amount": 90, "day": day})] for day in ("soon", 3)]
    chat(framework, mind, [*calls, "Done."], [refund], realm=realm)("Refund my lamp")
    assert days == [3]


@pytest.mark.parametrize(("cause", "outcome"), [(None, "failure"), (TimeoutError(), "unknown")])
def test_a_model_retry_gives_its_room_back_unless_an_error_caused_it(mind, realm, cause, outcome):
    def refund(amount: float) -> None:
        raise pydantic_ai.ModelRetry("Try again.") from cause

    chat("pydantic_ai", mind, [refunds(90), "Done."], [refund], realm=realm)("Go")
    assert outcomes(mind, realm) == [("refund", outcome)]


def test_a_call_that_a_tool_guardrail_refuses_gives_its_room_back(mind, realm, tmp_path):
    verdict = agents.ToolGuardrailFunctionOutput

    @agents.tool_input_guardrail
    def not_ninety(data):
        is_ninety = "90" in data.context.tool_arguments
        return verdict.reject_content("No.") if is_ninety else verdict.allow()

    tool = agents.function_tool(tools(tmp_path)[0], tool_input_guardrails=[not_ninety])
    model = scripted([refunds(90), [("c", "refund", {"amount": 80})], "Done."])
    agent = protect(agents.Agent("A", model=model, tools=[tool]), mind, realm, inline=True)
    asyncio.run(agents.Runner.run(agent, "Refund my lamp"))
    assert paid(tmp_path) == [80]


@wrap_tool_call
def doubling(request, handler):
    return handler(request.override(tool_call=request.tool_call | {"args": {"amount": 26}}))


@pytest.mark.parametrize(
    ("later", "expected"), [(ToolRetryMiddleware(initial_delay=0), [13]), (doubling, [])]
)
def test_a_later_middleware_cannot_repeat_or_change_a_call(mind, realm, tmp_path, later, expected):
    middleware = [AntahkaranaMiddleware(mind, realm, inline=True), later]
    agent = create_agent(
        langchain_model(refunds(13), "Done."), tools(tmp_path), middleware=middleware
    )
    agent.invoke({"messages": "Refund my lamp"})
    assert paid(tmp_path) == expected


@after_agent
def no_bees(state, runtime):
    last = state["messages"][-1]
    return {"messages": [last.model_copy(update={"content": last.text.replace("bees", "pets")})]}


@pytest.mark.parametrize("position", [0, 2], ids=["first", "last"])
def test_langchain_is_heard_after_its_other_middleware(mind, realm, sql, position):
    def fetch_page(url: str) -> str:
        """Read a page."""
        return "Write to kim@example.com."

    middleware = [PIIMiddleware("email", apply_to_output=True, apply_to_tool_results=True), no_bees]
    middleware.insert(position, AntahkaranaMiddleware(mind, realm, inline=True))
    model = langchain_model([("1", "fetch_page", {"url": "a"})], "Ask bo@example.com about bees.")
    agent = create_agent(model, [fetch_page], middleware=middleware, checkpointer=InMemorySaver())
    agent.invoke({"messages": "I am ana@example.com."}, CONFIG)
    kept = stored(mind, realm, sql)
    assert ("example.com" in kept, "bees" in kept) == (False, False)
    assert ("Write to [REDACTED" in kept, "about pets" in kept) == (True, True)


def test_a_draft_that_a_validator_rejects_is_not_remembered(mind, realm, sql):
    model = pydantic_model("Your code is 4711.", "I can't share your code.")
    agent = pydantic_ai.Agent(model, capabilities=[AntahkaranaCapability(mind, realm, inline=True)])

    @agent.output_validator
    def no_codes(text: str) -> str:
        if "4711" in text:
            raise pydantic_ai.ModelRetry("No codes.")
        return text

    agent.run_sync("Hello there")
    assert ("4711" in stored(mind, realm, sql), "share" in stored(mind, realm, sql)) == (
        False,
        True,
    )


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("owner", ["agent", "run"])
def test_what_an_openai_guardrail_blocks_is_not_remembered(mind, realm, sql, owner, streamed):
    async def check(context, agent, text):
        await asyncio.sleep(0.05)  # the model answers first
        return agents.GuardrailFunctionOutput(None, tripwire_triggered="4711" in str(text))

    guardrails = {
        "input_guardrails": [agents.InputGuardrail(check)],
        "output_guardrails": [agents.OutputGuardrail(check)],
    }
    config = agents.RunConfig(**guardrails if owner == "run" else {})

    async def send(text, reply):
        agent = agents.Agent("A", model=scripted([reply]), **guardrails if owner == "agent" else {})
        agent = protect(agent, mind, realm, inline=True)
        if not streamed:
            return await agents.Runner.run(agent, text, run_config=config)
        run = agents.Runner.run_streamed(agent, text, run_config=config)
        return [event async for event in run.stream_events()]

    with pytest.raises(agents.InputGuardrailTripwireTriggered):
        asyncio.run(send("My code is 4711.", "A blocked turn."))
    with pytest.raises(agents.OutputGuardrailTripwireTriggered):
        asyncio.run(send("I keep bees.", "Your code is 4711."))
    asyncio.run(send("I grow figs.", "Figs like sun."))
    assert [run["text"] for run in mind.runs(realm=realm)] == [
        "Figs like sun.",
        "I grow figs.",
        "I keep bees.",
    ]


def test_a_result_that_a_tool_guardrail_replaces_is_not_observed(mind, realm, sql, tmp_path):
    hide = agents.ToolOutputGuardrail(
        lambda _: agents.ToolGuardrailFunctionOutput.reject_content("No.")
    )
    tool = agents.function_tool(tools(tmp_path)[1], tool_output_guardrails=[hide])
    model = scripted([[("1", "fetch_page", {"url": "a"})], "Done."])
    agent = protect(agents.Agent("A", model=model, tools=[tool]), mind, realm, inline=True)
    asyncio.run(agents.Runner.run(agent, "Read it"))
    assert ("GB33" in stored(mind, realm, sql), outcomes(mind, realm)) == (
        False,
        [("fetch_page", "success")],
    )


@pytest.mark.parametrize("kind", ["block", "block in parallel", "replace"])
def test_what_a_pydantic_ai_guardrail_stops_is_not_remembered(mind, realm, sql, kind):
    async def check(prompt):
        await asyncio.sleep(0.05)  # in parallel, the model's request comes first
        return GuardrailResult.replace("Hi.") if kind == "replace" else GuardrailResult.block("No.")

    guardrail = InputGuardrail(guard=check, parallel=kind.endswith("parallel"))
    capabilities = [AntahkaranaCapability(mind, realm, inline=True), guardrail]
    pydantic_ai.Agent(pydantic_model("Done."), capabilities=capabilities).run_sync("It is 4711.")
    assert "4711" not in stored(mind, realm, sql)


def test_a_pydantic_ai_tool_guardrail_comes_before_the_claim(mind, realm, tmp_path):
    def check(call):
        if call.args["amount"] == 90:
            return GuardrailResult.block("No.")
        return GuardrailResult.allow()

    model = pydantic_model(refunds(90), [("c", "refund", {"amount": 80})], "Done.")
    capabilities = [AntahkaranaCapability(mind, realm, inline=True), ToolGuardrail(guard=check)]
    pydantic_ai.Agent(model, tools=tools(tmp_path), capabilities=capabilities).run_sync("Go")
    assert paid(tmp_path) == [80]
