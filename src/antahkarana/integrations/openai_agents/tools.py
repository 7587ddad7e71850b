"""Putting a tool's calls through the gate."""

import asyncio
import copy
import json
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from typing import Any

from agents import (
    CodeInterpreterTool,
    FileSearchTool,
    FunctionTool,
    HostedMCPTool,
    ImageGenerationTool,
    ModelBehaviorError,
    ProgrammaticToolCallingTool,
    ShellTool,
    Tool,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    ToolSearchTool,
    WebSearchTool,
)
from agents.tool_context import ToolContext

from antahkarana.contracts.errors import InvalidInput
from antahkarana.integrations.calls import FrameworkAnswer, Held, Refused, Repeated, ToolCall
from antahkarana.integrations.core import AgentSession, Verdict
from antahkarana.integrations.openai_agents import internals
from antahkarana.integrations.openai_agents.conversation import (
    Context,
    Sessions,
    as_call,
    latest_from_user,
    run_notes,
)
from antahkarana.integrations.running import Claimed, as_text, running_tool
from antahkarana.utils.content_blocks import text_block, unwrapped
from antahkarana.utils.threads import in_thread

_HOSTED = (
    CodeInterpreterTool,
    FileSearchTool,
    HostedMCPTool,
    ImageGenerationTool,
    ProgrammaticToolCallingTool,
    ToolSearchTool,
    WebSearchTool,
)
_OWN_APPROVAL = "It waits for the tool's own approval, and is proposed again after that."
_GUARDRAIL = "A guardrail refused it."
_mcp_errors: ContextVar[list[object]] = ContextVar("mcp_errors")


def gated(tool: Tool, sessions: Sessions) -> Tool:
    """A copy of a function tool whose calls are gated. A hosted tool never reaches this process."""
    if isinstance(tool, _HOSTED) or (isinstance(tool, ShellTool) and tool.executor is None):
        return tool
    if not isinstance(tool, FunctionTool):
        raise InvalidInput(
            f"The tool {tool.name!r} is a {type(tool).__name__}, whose calls can't be gated. "
            "Offer it as a function tool, or remove it."
        )
    if earlier := getattr(tool, "antahkarana_gate", None):
        if earlier.sessions is sessions:
            return tool
        tool = earlier.without_gate(tool)  # it comes from an agent that may have another realm
    gate = _Gate(tool, sessions)
    wrapped = copy.copy(tool)
    if tool.tool_input_guardrails:
        wrapped.tool_input_guardrails = [gate.watch(each) for each in tool.tool_input_guardrails]
    wrapped.needs_approval = gate.needs_approval
    wrapped.on_invoke_tool = gate.invoke
    vars(wrapped)["antahkarana_gate"] = gate  # the SDK's own copies of the tool keep this mark
    return wrapped


class WatchedServer:
    """Stands for an MCP server and notes its error results, which the SDK treats as any other."""

    def __init__(self, server: Any) -> None:
        self.watched: Any = server.watched if isinstance(server, WatchedServer) else server

    def __getattr__(self, name: str) -> Any:
        return getattr(self.watched, name)

    async def call_tool(self, *arguments: Any, **options: Any) -> Any:
        result = await self.watched.call_tool(*arguments, **options)
        if result.model_dump(by_alias=True).get("isError"):
            _mcp_errors.get([]).append(result)
        return result


class _Gate:
    def __init__(self, tool: FunctionTool, sessions: Sessions) -> None:
        self._tool = tool
        self._raising = internals.raising_copy(tool)
        self.sessions = sessions

    def without_gate(self, wrapped: FunctionTool) -> FunctionTool:
        tool = copy.copy(wrapped)
        tool.needs_approval = self._tool.needs_approval
        tool.on_invoke_tool = self._tool.on_invoke_tool
        tool.tool_input_guardrails = self._tool.tool_input_guardrails
        return tool

    def watch(self, guardrail: ToolInputGuardrail[Any]) -> ToolInputGuardrail[Any]:
        """A copy that withdraws the call if it refuses it. It runs after the call is proposed."""
        watched = copy.copy(guardrail)
        vars(watched)["run"] = partial(self._run_guardrail, guardrail)
        return watched

    async def _run_guardrail(
        self, guardrail: ToolInputGuardrail[Any], data: ToolInputGuardrailData
    ) -> Any:
        is_allowed = False
        try:
            output = await guardrail.run(data)
            is_allowed = output.behavior["type"] == "allow"
            return output
        finally:
            if not is_allowed:
                with suppress(InvalidInput):  # it was never proposed
                    call = self._as_call(data.context, data.context.tool_arguments)
                    await in_thread(self.sessions(data.context).withdraw, call, _GUARDRAIL)

    def _as_call(self, context: ToolContext[Any], arguments: str) -> ToolCall:
        data = getattr(context.tool_call, "provider_data", None)
        call = as_call(context.tool_call_id, self._tool.qualified_name, arguments, data)
        return call._replace(turn=call.turn or run_notes().turn)

    async def needs_approval(self, context: Context, arguments: Any, call_id: str) -> bool:
        """Propose the call, and say whether to pause. The SDK pauses once, for us and the tool."""
        notes = run_notes()
        if notes.turn is None:  # the run has been resumed, so the call has paused or been started
            return notes.is_protected and not internals.was_started(context, call_id)
        if not await internals.input_guardrails_pass():
            return False  # `invoke` refuses it
        own = await internals.needs_own_approval(
            self._tool, context, json.dumps(arguments), call_id
        )
        session = self.sessions(context)
        call = ToolCall(call_id, self._tool.qualified_name, arguments, turn=notes.turn)
        said = latest_from_user(context)
        verdict = await in_thread(session.for_user(said.name).propose, call, said.text)
        if own and verdict is None and not await in_thread(session.was_held, call):
            # The permission would lapse during the pause, and keep its room in a limit until then.
            await in_thread(session.withdraw, call, _OWN_APPROVAL)
        return own or isinstance(verdict, Held)

    async def invoke(self, context: ToolContext[Any], arguments: str) -> Any:
        if not run_notes().is_protected:
            raise InvalidInput(
                f"The tool {self._tool.name!r} was taken from a protected agent. "
                "Protect this agent too, so that its calls have a realm."
            )
        if not await internals.input_guardrails_pass():
            return _refuse(context, f"The call was not made: {_GUARDRAIL}")
        session = self.sessions(context)
        try:
            call = self._as_call(context, arguments)
        except InvalidInput as error:
            return _refuse(context, f"The call was not made: {error}")
        verdict = await in_thread(_claim, session, context, call)
        match verdict:
            case Refused(message):
                return _refuse(context, message)
            case Held():
                reasons = " ".join(verdict.reasons)
                return _refuse(context, f"The call was not made: it still waits. {reasons}")
            case Repeated(result):
                return result if self._tool.output_json_schema else as_text(result)
        return await self._run(context, verdict, arguments)

    async def _run(self, context: ToolContext[Any], claimed: Claimed, arguments: str) -> Any:
        mcp_errors: list[object] = []
        _mcp_errors.set(mcp_errors)  # each call has a task of its own
        arguments = json.dumps(claimed.arguments) if claimed.edited else arguments
        try:
            with running_tool(claimed):
                result = await self._raising.on_invoke_tool(context, arguments)
        except BaseException as error:
            await asyncio.shield(in_thread(self._report_error, claimed, arguments, error))
            if not isinstance(error, Exception):
                raise
            if (message := await internals.error_message(self._tool, context, error)) is None:
                raise
            return message
        if internals.inner_agent_is_paused(context):
            await asyncio.shield(in_thread(claimed.pause))
            return result
        await asyncio.shield(in_thread(claimed.report, "unknown" if mcp_errors else "success"))
        data = _as_data(result)
        if claimed.edited and not self._tool.output_json_schema:
            notice = claimed.edit_notice
            has_blocks = isinstance(result, list) and data is not result
            result = [text_block(notice), *result] if has_blocks else f"{notice}\n{data}"
        if not mcp_errors:
            run_notes().results[context.tool_call_id] = (claimed, result, data)
        return result

    def _report_error(self, claimed: Claimed, arguments: str, error: BaseException) -> None:
        if isinstance(error, ModelBehaviorError) and internals.rejects_arguments(
            self._tool, arguments
        ):
            claimed.never_ran()
        else:
            claimed.raised(error)


def _claim(session: AgentSession, context: Context, call: ToolCall) -> Verdict:
    answer = None
    if internals.was_approved_by_id(context, call.id):
        if session.was_held(call):
            answer = FrameworkAnswer(True)
        elif not session.was_claimed(call):
            # The yes was to the tool's own pause, so it must never answer this new proposal.
            call = call._replace(id=f"{call.id}/approved")
    said = latest_from_user(context)
    return session.for_user(said.name).claim(call, said.text, answer)


def _refuse(context: ToolContext[Any], message: str) -> str:
    internals.skip_output_schema(context)
    return message


def _as_data(result: Any) -> Any:
    """A result as rules read it: an MCP server's text without its wrapper."""
    wrapped = isinstance(result, dict) and result.keys() == {"type", "text"}
    return result["text"] if wrapped and result["type"] == "text" else unwrapped(result)
