"""All that we need from the SDK and that it doesn't export. The extra pins its minor version."""

import asyncio
import copy
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any

from agents import Agent, FunctionTool, Handoff, ModelBehaviorError, RunContextWrapper
from agents import tool as sdk_tool
from agents.agent_tool_state import get_agent_tool_state_scope, peek_agent_tool_run_result
from agents.handoffs.history import _flatten_nested_history_messages
from agents.run import AgentRunner
from agents.run_internal import guardrails
from agents.tool_context import ToolContext
from agents.util._approvals import evaluate_function_tool_approval

from antahkarana.integrations.calls import FrameworkAnswer

input_is_shared: ContextVar[bool] = ContextVar("input_is_shared", default=False)
"""Whether this run's input items go further than one request: OpenAI keeps them as the history, or
the guardrails of a handoff's target take them for the user's words."""


async def needs_own_approval(
    tool: FunctionTool, context: RunContextWrapper[Any], arguments: str, call_id: str
) -> bool:
    evaluation = await evaluate_function_tool_approval(tool, context, arguments, call_id)
    return evaluation.outcome != "invoke"


def was_approved_by_id(context: RunContextWrapper[Any], call_id: str) -> bool:
    """Whether a person said yes to this very call. `always_approve` on another doesn't count."""
    records = context._approvals.values()
    return any(call_id in (*each.approved, *each.live_mcp_grants) for each in records)


def was_started(context: RunContextWrapper[Any], call_id: str) -> bool:
    record = context._tool_invocations.get(call_id)
    return bool(record and record.executed)


def rejection(
    context: RunContextWrapper[Any], agent: Agent[Any], name: str, call_id: str
) -> FrameworkAnswer | None:
    """A no to this call or to all of its tool's. `get_approval_status` raises for a handoff."""
    for key, record in context._approvals.items():
        if call_id in record.rejected:
            return FrameworkAnswer(False, reason=record.rejection_messages.get(call_id))
        is_for_tool = (
            getattr(key, "tool_key", None) == name and getattr(key, "agent", None) is agent
        )
        if is_for_tool and record.default_decision is False and call_id not in record.approved:
            return FrameworkAnswer(False, reason=record.sticky_rejection_message)
    return None


def raising_copy(tool: FunctionTool) -> FunctionTool:
    """A copy that raises its errors, where the tool turns them into messages."""
    return sdk_tool.set_function_tool_failure_error_function(copy.copy(tool), None)


async def error_message(tool: FunctionTool, context: ToolContext[Any], error: Exception) -> Any:
    """What the tool would have told the model, or None if it would have raised."""
    return await sdk_tool.maybe_invoke_function_tool_failure_error_function(
        function_tool=tool, context=context, error=error
    )


def skip_output_schema(context: ToolContext[Any]) -> None:
    """Let a refusal be text, whatever the tool's own results look like."""
    setattr(context, sdk_tool._DEFAULT_FAILURE_HANDLED_ATTR, True)


def inner_agent(tool: FunctionTool) -> Agent[Any] | None:
    """The agent of a tool that `as_tool` made."""
    agent = tool._agent_instance
    return agent if isinstance(agent, Agent) else None


def handoff_target(handoff: Handoff[Any, Any]) -> Any:
    return handoff._agent_ref and handoff._agent_ref()


def set_handoff_target(handoff: Handoff[Any, Any], agent: Agent[Any]) -> None:
    """Point a handoff at an agent. A saved run finds its agents again through this."""
    handoff._agent_ref = weakref.ref(agent)


def unnested(items: list[Any]) -> list[Any]:
    """The items, with the transcript that `nest_handoff_history` made in place of its summary."""
    return _flatten_nested_history_messages(items)


def inner_agent_is_paused(context: ToolContext[Any]) -> bool:
    scope = get_agent_tool_state_scope(context)
    result = context.tool_call and peek_agent_tool_run_result(context.tool_call, scope_id=scope)
    return bool(getattr(result, "interruptions", None))


def rejects_arguments(tool: FunctionTool, arguments: str) -> bool:
    """Whether the SDK refuses these arguments before it calls the tool's function."""
    prepare = getattr(tool.on_invoke_tool, "prepare_arguments", None)
    try:
        if prepared := prepare and prepare(arguments, tool.name):
            prepared.owner(arguments, tool.name)  # it validates them, and `prepare` hides its error
    except ModelBehaviorError:
        return True
    return False


def run_attributes() -> dict[str, Any]:
    """A place for what lasts as long as this one call of the `Runner`."""
    gate = guardrails._input_guardrail_tool_gate.get()
    return {} if gate is None else vars(gate)


def input_guardrails_are_running() -> bool:
    gate = guardrails._input_guardrail_tool_gate.get()
    return bool(gate and gate.task and not gate.task.done())


async def input_guardrails_pass() -> bool:
    """Wait for the input guardrails that run beside the model, and say whether all passed."""
    gate = guardrails._input_guardrail_tool_gate.get()
    if gate is None or gate.task is None:
        return True
    await asyncio.wait([gate.task])
    return not (gate.task.cancelled() or gate.task.exception() or gate.rejection)


@cache
def wrap_runner(prepare: Callable[[Agent[Any]], Agent[Any]]) -> None:
    """Have every run start with the agent that `prepare` returns.

    The SDK tells a tool's agent nothing of the run around it, so this is the one place to see it.
    """

    runner: Any = AgentRunner
    run = runner.run  # `run_sync` calls it
    run_streamed = runner.run_streamed

    @wraps(run)
    async def wrapped(self: Any, starting_agent: Agent[Any], input: Any, **options: Any) -> Any:
        with _noting_options(input, options):
            return await run(self, prepare(starting_agent), input, **options)

    @wraps(run_streamed)
    def wrapped_streamed(self: Any, starting_agent: Agent[Any], input: Any, **options: Any) -> Any:
        with _noting_options(input, options):
            return run_streamed(self, prepare(starting_agent), input, **options)

    runner.run = wrapped
    runner.run_streamed = wrapped_streamed


@contextmanager
def _noting_options(given: Any, options: dict[str, Any]) -> Iterator[None]:
    names = ("conversation_id", "previous_response_id", "auto_previous_response_id")
    is_stored = any(options.get(name) or getattr(given, f"_{name}", None) for name in names)
    is_checked = getattr(options.get("run_config"), "run_handoff_input_guardrails", False)
    token = input_is_shared.set(is_stored or is_checked)
    try:
        yield
    finally:
        input_is_shared.reset(token)
