"""What only the OpenAI Agents SDK has."""

import asyncio

import pytest
from agents import Agent, LocalShellTool, Runner, WebSearchTool, function_tool, handoff
from agents.mcp import MCPServer
from mcp import types

from antahkarana import InvalidInput
from antahkarana.integrations.openai_agents import protect
from tests.integrations.drivers import paid, tools
from tests.integrations.drivers.openai_agents import Driver, requests_to, scripted
from tests.integrations.test_adapters import POLICY, refunds


class Bank(MCPServer):
    name = "bank"
    connect = cleanup = list_prompts = get_prompt = None

    def __init__(self, refund, **options):
        super().__init__(**options)
        self.refund = refund

    async def list_tools(self, *_, **__):
        return [types.Tool(name="refund", input_schema={"type": "object"})]

    async def call_tool(self, tool_name, arguments, meta=None):
        failed = arguments["amount"] == 13
        text = "No." if failed else str(self.refund(**arguments))
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)


@pytest.fixture
def agent(mind, realm, tmp_path):
    mind.apply_policy(POLICY | {"actions": POLICY["actions"] | {"ask_billing": {}}})
    return lambda calls, **options: Driver(
        mind, realm, tmp_path, [calls, "Done.", "Done."], False, **options
    )


@pytest.fixture
def billing(tmp_path):
    model = scripted([refunds(250), "Refunded."])
    return Agent("Billing", model=model, tools=[function_tool(tools(tmp_path)[0])])


def test_the_tools_own_approval_still_applies(agent, mind, realm, tmp_path):
    chat = agent(refunds(40, 250), tools=[function_tool(tools(tmp_path)[0], needs_approval=True)])
    assert (chat.send("Refund both").paused, len(mind.approvals(realm))) == (2, 1)
    assert (chat.resume().paused, paid(tmp_path)) == (0, [40, 250])


def test_always_approve_answers_only_the_call_that_it_was_given_for(agent, mind, realm, tmp_path):
    chat = agent(refunds(250, 260))
    chat.send("Refund both")
    chat.resume(always=True)
    assert (paid(tmp_path), len(mind.approvals(realm))) == ([250], 1)


def test_always_reject_closes_every_ask_of_the_tool(agent, mind, realm, tmp_path):
    chat = agent(refunds(250, 260))
    chat.send("Refund both")
    chat.resume(approved=False, always=True)
    assert (paid(tmp_path), mind.approvals(realm)) == ([], [])


@pytest.mark.parametrize("own_approval", ["never", "always"])
def test_the_tools_of_an_mcp_server_are_gated(agent, mind, realm, tmp_path, own_approval):
    bank = Bank(tools(tmp_path)[0], require_approval=own_approval)
    chat = agent(refunds(13, 250, 5000), tools=[], mcp_servers=[bank])
    assert chat.send("Refund them").paused == (1 if own_approval == "never" else 3)
    assert (chat.resume().paused, paid(tmp_path)) == (0, [250])
    outcomes = [entry.outcome for entry in mind.karma(realm=realm)]
    assert (outcomes.count("success"), outcomes.count("unknown")) == (1, 1)


@pytest.mark.parametrize("wrap", [lambda agent: agent, handoff], ids=["agent", "handoff"])
def test_the_target_of_a_handoff_is_gated_and_the_original_is_unchanged(
    agent, billing, tmp_path, wrap
):
    billing.handoffs.append(billing)
    [refund] = billing.tools
    chat = agent([("h", "transfer_to_billing", {})], handoffs=[wrap(billing)])
    assert (chat.send("Refund my lamp").paused, paid(tmp_path)) == (1, [])
    assert (chat.resume().paused, paid(tmp_path)) == (0, [250])
    assert (type(billing), billing.hooks, billing.tools[0] is refund) == (Agent, None, True)
    assert refund.needs_approval is False


def test_an_agent_as_a_tool_pauses_and_its_input_is_not_the_users(
    agent, billing, mind, realm, tmp_path
):
    tool = protect(billing, mind, realm, session="chat-1").as_tool("ask_billing", "Refunds.")
    chat = agent([("a", "ask_billing", {"input": "Pay the vase back"})], tools=[tool])
    assert (chat.send("Refund my lamp").paused, paid(tmp_path)) == (1, [])
    assert (chat.resume().tool_results, paid(tmp_path)) == (["Refunded."], [250])
    assert not [run for run in mind.runs(realm=realm) if "vase" in run["text"]]


def test_what_cannot_be_gated_is_refused(billing, mind):
    with pytest.raises(InvalidInput, match="LocalShellTool"):
        protect(Agent("A", tools=[LocalShellTool(print)]), mind, "shop")
    with pytest.raises(InvalidInput, match="own tools are not gated"):
        protect(Agent("A", tools=[billing.as_tool("ask_billing", "Refunds.")]), mind, "shop")
    hosted = protect(Agent("A", tools=[WebSearchTool()]), mind, "shop")
    with pytest.raises(InvalidInput, match="LocalShellTool"):
        asyncio.run(hosted.clone(tools=[LocalShellTool(print)]).get_all_tools(None))


def test_the_target_of_a_nested_handoff_gets_the_context_also_after_a_pause(
    agent, billing, mind, realm
):
    mind.remember("Ida is allergic to peanuts.", realm=realm, pinned=True)
    nested = handoff(billing, nest_handoff_history=True)
    chat = agent([("h", "transfer_to_billing", {})], handoffs=[nested])
    chat.send("Refund my lamp")
    assert [ask.text for ask in mind.approvals(realm)] == ["Refund my lamp"]
    chat.resume()
    assert [str(each[1:]).count("peanuts") for each in requests_to(billing.model)] == [1, 1]
    assert "peanuts" not in chat.history()


def test_a_history_that_openai_keeps_gets_no_block(mind, realm):
    mind.remember("Ida is allergic to peanuts.", realm=realm, pinned=True)
    model = scripted(["Noted."])
    Runner.run_sync(protect(Agent("A", model=model), mind, realm), "Hello", conversation_id="c")
    assert ["peanuts" in text for text in requests_to(model)[0]] == [True, False]
