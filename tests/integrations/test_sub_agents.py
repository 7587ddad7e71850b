"""An agent that another one starts is gated, with the frameworks' own sub-agent packages."""

import asyncio

import agents
import pydantic_ai
import pytest
from agents.sandbox import SandboxAgent
from deepagents import create_deep_agent
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic_ai import DeferredToolRequests, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.messages import ModelMessagesTypeAdapter
from pydantic_ai.models.function import FunctionModel
from pydantic_ai_harness.code_mode import CodeMode
from pydantic_ai_harness.sub_agents import (
    SubAgent,
    SubAgents,
    delegated_requests,
    delegated_results,
)

from antahkarana import InvalidInput
from antahkarana.integrations.langchain import AntahkaranaMiddleware
from antahkarana.integrations.openai_agents import protect
from antahkarana.integrations.pydantic_ai import AntahkaranaCapability
from tests.integrations.drivers import paid, tools
from tests.integrations.drivers.langchain import CONFIG, ScriptedModel, as_message
from tests.integrations.drivers.openai_agents import scripted
from tests.integrations.test_adapters import POLICY, refunds

DELEGATING = {name: {} for name in ("task", "delegate_task", "run_code", "ask_billing")}
THREE_REFUNDS = refunds(40, 5000, 250)
"""One is allowed, one denied and one held."""
SCRIPT = """
await refund(amount=40)
try:
    await refund(amount=5000)
except Exception:
    pass
await refund(amount=250)
"Refunded."
"""


@pytest.fixture
def refund(mind, tmp_path):
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | DELEGATING})
    return tools(tmp_path)[0]


def langchain_model(*replies):
    return ScriptedModel(responses=list(map(as_message, replies)), prompts=[])


def pydantic_model(*replies):
    waiting = iter(replies)

    def answer(messages, info):
        if isinstance(reply := next(waiting), str):
            return ModelResponse([TextPart(reply)])
        return ModelResponse([ToolCallPart(name, args, id) for id, name, args in reply])

    return FunctionModel(answer)


def outcomes(mind, realm):
    return sorted((each.action, each.outcome) for each in mind.karma(realm=realm) if each.outcome)


@pytest.mark.parametrize("kind", ["deep", "deep async", "hand-written", "with our middleware"])
def test_a_langchain_sub_agent_is_gated(mind, realm, refund, tmp_path, kind):
    ours = AntahkaranaMiddleware(mind, realm)
    options = {"middleware": [ours], "checkpointer": InMemorySaver()}
    call = [("t", "task", {"description": "Refund them", "subagent_type": "general-purpose"})]
    if kind.startswith("deep"):
        model = langchain_model(call, THREE_REFUNDS, "Refunded.", "Done.")
        agent = create_deep_agent(model, [refund], **options)
    else:
        own = [ours] if kind == "with our middleware" else []
        inner = create_agent(langchain_model(THREE_REFUNDS, "Refunded."), [refund], middleware=own)

        def task(description: str, subagent_type: str) -> str:
            """Ask another agent."""
            return inner.invoke({"messages": description})["messages"][-1].text

        agent = create_agent(langchain_model(call, "Done."), [task], **options)

    def run(given):
        is_async = kind.endswith("async")
        return (
            asyncio.run(agent.ainvoke(given, CONFIG)) if is_async else agent.invoke(given, CONFIG)
        )

    assert (len(run({"messages": "Refund my lamps"})["__interrupt__"]), paid(tmp_path)) == (1, [40])
    messages = run(Command(resume=True))["messages"]
    assert ([each.text for each in messages[-2:]], paid(tmp_path)) == (
        ["Refunded.", "Done."],
        [40, 250],
    )
    assert outcomes(mind, realm) == [("refund", "success")] * 2 + [("task", "success")]
    assert mind.approvals(realm) == []


def pydantic_agent(kind, ours, refund):
    can_pause = [str, DeferredToolRequests]
    inner = pydantic_ai.Agent(
        pydantic_model(THREE_REFUNDS, "Refunded."),
        name="billing",
        description="Refunds.",
        tools=[refund],
        output_type=can_pause if kind in ("shared", "forwarded") else str,
    )

    async def ask_billing(task: str) -> str:
        return (await inner.run(task)).output

    if kind == "CodeMode":
        call = ("run_code", {"code": SCRIPT})
        options = {"tools": [refund], "capabilities": [ours, CodeMode()]}
    elif kind == "hand-written":
        call = ("ask_billing", {"task": "Refund them"})
        options = {"tools": [ask_billing], "capabilities": [ours]}
    else:
        call = ("delegate_task", {"agent_name": "billing", "task": "Refund them"})
        shared = [ours] if kind == "shared" else []
        options = {
            "capabilities": [
                ours,
                SubAgents(
                    [SubAgent(inner)],
                    shared_capabilities=shared,
                    forward_deferred_calls=kind == "forwarded",
                ),
            ]
        }
    return pydantic_ai.Agent(
        pydantic_model([("t", *call)], "Done."), output_type=can_pause, **options
    )


@pytest.mark.parametrize(
    ("kind", "approved"),
    [
        ("SubAgents", True),
        ("SubAgents", False),
        ("shared", True),
        ("hand-written", True),
        ("CodeMode", True),
    ],
)
def test_a_pydantic_ai_sub_agent_is_gated(mind, realm, refund, tmp_path, kind, approved):
    agent = pydantic_agent(kind, AntahkaranaCapability(mind, realm), refund)
    paused = agent.run_sync("Refund my lamps")
    [ask] = mind.approvals(realm)
    assert (paused.output.metadata["t"]["trace_id"], paid(tmp_path)) == (ask.trace_id, [40])
    done = agent.run_sync(
        message_history=ModelMessagesTypeAdapter.validate_json(paused.all_messages_json()),
        deferred_tool_results=paused.output.build_results(approvals={"t": approved}),
    )
    assert (done.output, mind.approvals(realm)) == ("Done.", [])
    assert paid(tmp_path) == ([40, 250] if approved else [40])
    assert ("Refunded." in str(done.new_messages()[0].parts[0].content)) == approved


def test_sub_agents_may_forward_their_own_pause(mind, realm, refund, tmp_path):
    agent = pydantic_agent("forwarded", AntahkaranaCapability(mind, realm), refund)
    paused = agent.run_sync("Refund my lamps")
    yes = delegated_requests(paused.output).build_results(approve_all=True)
    results = delegated_results(paused.output, yes)
    done = agent.run_sync(message_history=paused.all_messages(), deferred_tool_results=results)
    assert (done.output, paid(tmp_path)) == ("Done.", [40, 250])


def test_a_held_delegation_and_a_held_call_inside_it_take_a_yes_each(mind, realm, refund, tmp_path):
    ask_first = {"id": "first", "actions": "task", "require": "false", "otherwise": "ask"}
    actions = POLICY["actions"] | DELEGATING
    mind.apply_policy(POLICY | {"actions": actions, "rules": [*POLICY["rules"], ask_first]})
    call = [("t", "task", {"description": "Refund it", "subagent_type": "general-purpose"})]
    model = langchain_model(call, refunds(250), "Refunded.", "Done.")
    ours = AntahkaranaMiddleware(mind, realm)
    agent = create_deep_agent(model, [refund], middleware=[ours], checkpointer=InMemorySaver())
    agent.invoke({"messages": "Refund my lamp"}, CONFIG)
    assert (len(agent.invoke(Command(resume=True), CONFIG)["__interrupt__"]), paid(tmp_path)) == (
        1,
        [],
    )
    agent.invoke(Command(resume=True), CONFIG)
    assert paid(tmp_path) == [250]


@pytest.mark.parametrize("late", ["append", "clone", "assign"])
def test_a_late_handoff_is_gated(mind, realm, refund, tmp_path, late):
    model = scripted([THREE_REFUNDS, "Refunded."])
    billing = agents.Agent("Billing", model=model, tools=[agents.function_tool(refund)])
    model = scripted([[("h", "transfer_to_billing", {})]])
    agent = protect(agents.Agent("Support", model=model), mind, realm)
    if late == "append":
        agent.handoffs.append(billing)
    elif late == "clone":
        agent = agent.clone(handoffs=[agents.handoff(billing)], hooks=agents.AgentHooks())
    else:
        agent.handoffs = [billing]

    async def story():
        paused = await agents.Runner.run(agent, "Refund my lamps")
        assert (len(paused.interruptions), paid(tmp_path)) == (1, [40])
        state = await agents.RunState.from_string(agent, paused.to_state().to_string())
        state.approve(state.get_interruptions()[0])
        return (await agents.Runner.run(agent, state)).final_output

    assert (asyncio.run(story()), paid(tmp_path)) == ("Refunded.", [40, 250])


def test_an_openai_agent_that_a_tool_runs_is_gated(mind, realm, refund, tmp_path):
    model = scripted([refunds(40, 5000), "Refunded."])
    billing = agents.Agent("Billing", model=model, tools=[agents.function_tool(refund)])

    @agents.function_tool
    async def ask_billing() -> str:
        return (await agents.Runner.run(billing, "Refund them")).final_output

    model = scripted([[("t", "ask_billing", {})], "Done."])
    agent = protect(agents.Agent("Support", model=model, tools=[ask_billing]), mind, realm)
    asyncio.run(agents.Runner.run(agent, "Refund my lamps"))
    assert paid(tmp_path) == [40]


def test_a_sandbox_agent_as_a_tool_is_refused(mind, realm):
    with pytest.raises(InvalidInput, match="not gated"):
        protect(agents.Agent("A", tools=[SandboxAgent("B").as_tool("b", "Runs.")]), mind, realm)


def test_a_reused_tool_takes_its_new_agents_realm(mind, realm, refund):
    first = protect(agents.Agent("A", tools=[agents.function_tool(refund)]), mind, f"{realm}-a")
    second = agents.Agent(
        "B", model=scripted([refunds(40), "Done.", refunds(41)]), tools=first.tools
    )
    asyncio.run(agents.Runner.run(protect(second, mind, realm), "Refund my lamp"))
    with pytest.raises(agents.UserError, match="Protect this agent too"):
        asyncio.run(agents.Runner.run(second, "Refund my vase"))
    assert (outcomes(mind, realm), outcomes(mind, f"{realm}-a")) == ([("refund", "success")], [])


def test_a_guarded_tool_is_proposed_once_under_an_adapter(mind, realm, refund, tmp_path):
    guarded = mind.guard("refund", realm=realm)(refund)
    ours = AntahkaranaMiddleware(mind, realm)
    model = langchain_model(refunds(250), "Done.")
    agent = create_agent(model, [guarded], middleware=[ours], checkpointer=InMemorySaver())
    agent.invoke({"messages": "Refund my lamp"}, CONFIG)
    agent.invoke(Command(resume=True), CONFIG)
    assert (paid(tmp_path), len(mind.runs(realm=realm, action="refund"))) == ([250], 1)
