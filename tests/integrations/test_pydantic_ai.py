"""What only Pydantic AI has."""

from dataclasses import dataclass
from datetime import date

import pytest
from pydantic_ai import (
    CallDeferred,
    DeferredToolResults,
    ExternalToolset,
    Tool,
    ToolDefinition,
    UserError,
)
from pydantic_ai.capabilities import AbstractCapability, HandleDeferredToolCalls

from tests.integrations.drivers import paid, tools
from tests.integrations.drivers.pydantic_ai import Driver
from tests.integrations.test_adapters import POLICY, refunds
from tests.support import eventually


@pytest.fixture
def agent(mind, realm, tmp_path):
    mind.apply_policy(POLICY)
    return lambda calls, **options: Driver(
        mind, realm, tmp_path, [calls, "Done.", "Done."], False, **options
    )


@pytest.mark.parametrize("edit", [None, {"amount": 300}])
def test_a_yes_to_the_tools_own_approval_does_not_answer_our_ask(
    agent, mind, realm, tmp_path, edit
):
    chat = agent(refunds(250), tools=[Tool(tools(tmp_path)[0], requires_approval=True)])
    assert (chat.send("Refund my lamp").paused, mind.approvals(realm)) == (1, [])
    own_pause = (tmp_path / "pause.json").read_text()
    for _ in range(2):
        (tmp_path / "pause.json").write_text(own_pause)
        assert (chat.resume(arguments=edit).paused, paid(tmp_path)) == (1, [])
    assert (chat.resume().paused, paid(tmp_path)) == (0, [300 if edit else 250])


def test_answered_by_counts_towards_a_quorum(agent, tmp_path):
    chat = agent(refunds(800))
    chat.send("Refund my lamp")
    assert [chat.resume(by=name).paused for name in ("ana", "bo")] == [1, 0]
    assert paid(tmp_path) == [800]


@pytest.mark.parametrize(
    ("day", "expected", "outcome"),
    [("2030-01-02", [date(2030, 1, 2)], "success"), ("soon", [], "failure")],
)
def test_our_edit_is_validated_into_the_tools_types(agent, mind, realm, day, expected, outcome):
    days = []

    def refund(amount: float, day: date):
        days.append(day)

    chat = agent([("1", "refund", {"amount": 250, "day": "2030-01-01"})], tools=[refund])
    chat.send("Refund my lamp")
    [ask] = mind.approvals(realm)
    mind.approve(ask.trace_id, by="ana", arguments={"amount": 200, "day": day})
    chat.resume()
    assert (days, mind.receipt(ask.trace_id)["action_ledger"]["outcome"]) == (expected, outcome)


def test_an_error_that_another_capability_recovers_from_is_no_success(agent, mind, realm):
    class Recover(AbstractCapability):
        async def on_tool_execute_error(self, ctx, **_):
            return "Try later."

    assert agent(refunds(13), capabilities=[Recover()]).send("Go").tool_results == ["Try later."]
    assert [entry.outcome for entry in mind.karma(realm=realm) if entry.action] == ["unknown"]


def test_an_agent_that_cannot_pause_is_told_so_and_leaves_no_ask(agent, mind, realm, tmp_path):
    with pytest.raises(UserError, match=r"refund needs a person.*output_type"):
        agent(refunds(250), output_type=str).send("Refund my lamp")
    assert (paid(tmp_path), mind.approvals(realm)) == ([], [])


def test_an_answer_from_a_handler_keeps_its_name(agent, mind, realm):
    def approve(ctx, requests):
        return requests.build_results(approve_all=True, answered_by={"call-0": "ana"})

    agent(refunds(250), capabilities=[HandleDeferredToolCalls(approve)]).send("Refund my lamp")
    [call] = [run for run in mind.runs(realm=realm) if run["action"]]
    assert [answer["by"] for answer in mind.receipt(call["trace_id"])["answers"]] == ["ana"]


@pytest.mark.parametrize("is_inline", [False, True], ids=["resumed", "handled"])
def test_deferred_results_are_observed(mind, realm, tmp_path, is_inline):
    def refund(amount: float):
        raise CallDeferred

    read = "seen.map(s, s.result.n) == [2, 1]"
    rules = [{"id": "read", "actions": "delegate", "require": read}]
    mind.apply_policy(POLICY | {"rules": rules})
    results = DeferredToolResults(calls={"1": {"n": 1}, "2": {"n": 2}})
    calls = [("1", "refund", {"amount": 5}), ("2", "locate", {})]
    chat = Driver(
        *(mind, realm, tmp_path, [calls, [("3", "delegate", {"task": "Go"})], "Done."], False),
        capabilities=[HandleDeferredToolCalls(lambda *_: results)] if is_inline else [],
        tools=[refund, tools(tmp_path)[-1]],
        toolsets=[ExternalToolset([ToolDefinition(name="locate")])],
    )
    chat.send("Refund my lamp")
    if not is_inline:
        chat._run(None, message_history=chat._messages, deferred_tool_results=results)
    assert [entry.outcome for entry in mind.karma(realm=realm) if entry.action] == ["success"] * 2


def test_a_structured_answer_is_remembered(agent, mind, realm):
    @dataclass
    class Parcel:
        leaves: str

    answer = [("1", "final_result", {"leaves": "Porto on Friday"})]
    agent(answer, output_type=Parcel).send("When does my parcel leave?")
    said = ("assistant", '{"leaves":"Porto on Friday"}')
    eventually(lambda: said in [(each.speaker, each.text) for each in mind.memories(realm=realm)])
