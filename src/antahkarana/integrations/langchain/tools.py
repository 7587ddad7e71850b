"""Putting a tool call through the gate, whether it is the agent's own or a sub-agent's."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from langchain.agents.middleware import ToolCallRequest
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langgraph.config import get_config
from langgraph.errors import GraphInterrupt, ParentCommand
from langgraph.types import Command
from pydantic import ValidationError

from antahkarana.contracts.request import digest
from antahkarana.integrations.calls import Held, Refused, Repeated, ToolCall
from antahkarana.integrations.core import AgentSession
from antahkarana.integrations.langchain import answers, history, internals, results
from antahkarana.integrations.running import Claimed, as_text, enclosing_call, running_tool
from antahkarana.utils.threads import in_thread

ToolResult = ToolMessage | Command[Any]
Handler = Callable[[ToolCallRequest], ToolResult]
AsyncHandler = Callable[[ToolCallRequest], Awaitable[ToolResult]]


@dataclass
class _Permit:
    """A claim on its way through the middleware that is listed after ours."""

    claimed: Claimed
    task: str
    is_used: bool = False
    has_run: bool | None = None
    """None until the call reaches its tool, which a later middleware may stand in for."""


_permit: ContextVar[_Permit | None] = ContextVar("permit", default=None)


def call_gated(session: AgentSession, request: ToolCallRequest, handler: Handler) -> ToolResult:
    permit = _claim(session, request)
    if isinstance(permit, ToolMessage):
        return permit
    try:
        with _holding(permit):
            result = handler(_as_allowed(request, permit.claimed))
    except BaseException as error:
        _report_error(permit, error)
        raise
    return _finish(permit, request, result)


async def call_gated_async(
    session: AgentSession, request: ToolCallRequest, handler: AsyncHandler
) -> ToolResult:
    permit = await in_thread(_claim, session, request)
    if isinstance(permit, ToolMessage):
        return permit
    try:
        with _holding(permit):
            result = await handler(_as_allowed(request, permit.claimed))
    except BaseException as error:
        await asyncio.shield(in_thread(_report_error, permit, error))
        raise
    return await asyncio.shield(in_thread(_finish, permit, request, result))


def execute(request: ToolCallRequest, handler: Handler) -> ToolResult:
    """The last step before any tool runs. Outside a gated call, it changes nothing."""
    if permit := _own_permit(request):
        return _use(permit, request) or results.marked(handler(request))
    if outer := enclosing_call.get():
        return results.marked(call_gated(outer.session.for_sub_agent(), request, handler))
    return handler(request)


async def execute_async(request: ToolCallRequest, handler: AsyncHandler) -> ToolResult:
    if permit := _own_permit(request):
        return _use(permit, request) or results.marked(await handler(request))
    if outer := enclosing_call.get():
        session = outer.session.for_sub_agent()
        return results.marked(await call_gated_async(session, request, handler))
    return await handler(request)


def listen(session: AgentSession, messages: Sequence[BaseMessage]) -> None:
    """Observe the latest results now, and the last ones and the reply when the run ends.

    They are read from the state, which holds only what the other middleware has let through.
    """
    scope = _scope()
    _observe(session, scope, messages)
    internals.when_run_ends(partial(_hear_end, session, scope, enclosing_call.get() is None))


def _hear_end(session: AgentSession, scope: str, is_for_user: bool, state: list[Any]) -> None:
    messages = history.messages_of(state)
    if is_for_user and messages and isinstance(messages[-1], AIMessage):
        session.hear_assistant(messages[-1].text, messages[-1].id)
    else:
        _observe(session, scope, messages)


def _observe(session: AgentSession, scope: str, messages: Sequence[BaseMessage]) -> None:
    for call, message in reversed(list(history.latest_results(messages, scope))):
        session.observe_checked(call, message.content, partial(results.as_data, message))


def _scope() -> str:
    """The thread's id, or else this run's: with no thread, it shares no call with another."""
    thread = get_config()["configurable"].get("thread_id")
    return internals.run_id() if thread is None else str(thread)


def _task() -> str:
    return str(get_config()["configurable"]["checkpoint_ns"])


def _as_call(request: ToolCallRequest) -> ToolCall | None:
    """The model's call, with any change that the middleware ahead of ours has made."""
    given = request.tool_call
    call = history.find_call(history.messages_of(request.state), given["id"] or "", _scope())
    if call is None or call.name != given["name"]:
        return None
    return call if call.arguments == given["args"] else call._replace(replacement=given["args"])


def _claim(session: AgentSession, request: ToolCallRequest) -> _Permit | ToolMessage:
    """Claim a call, or give the message that answers it. A held call raises an interrupt."""
    given = request.tool_call
    call = _as_call(request) or ToolCall(
        given["id"] or "", given["name"], given["args"], turn=digest(_task()).hex()
    )
    messages = history.messages_of(request.state)
    listen(session, messages if enclosing_call.get() else ())  # a sub-agent has no hook of ours
    turn = history.latest_from_user(messages)
    if turn and not enclosing_call.get():
        session = session.for_user(turn[-1].name)
    answer = answers.latest_answer() if session.was_held(call) else None
    verdict = session.claim(call, turn[-1].text if turn else None, answer)
    while isinstance(verdict, Held):
        verdict = session.claim(call, answer=answers.wait_for_answer(verdict))
    match verdict:
        case Refused(message):
            return _error(request, message)
        case Repeated(result):
            return ToolMessage(as_text(result), name=call.name, tool_call_id=call.id)
    return _Permit(verdict, _task())


@contextmanager
def _holding(permit: _Permit) -> Iterator[None]:
    token = _permit.set(permit)
    try:
        with running_tool(permit.claimed):
            yield
    finally:
        _permit.reset(token)


def _own_permit(request: ToolCallRequest) -> _Permit | None:
    permit = _permit.get()
    task = request.runtime.config.get("configurable", {}).get("checkpoint_ns")
    return permit if permit and permit.task == task else None


def _use(permit: _Permit, request: ToolCallRequest) -> ToolMessage | None:
    """Let the claimed call through once. Any other try gets a refusal."""
    if permit.is_used:
        return _error(request, "The call may have had its effect, so it is not made again.")
    given = request.tool_call
    if (given["name"], given["args"]) != (permit.claimed.call.name, permit.claimed.arguments):
        permit.has_run = False
        return _error(
            request,
            "The call was not made: a middleware changed it after it was allowed. "
            "List AntahkaranaMiddleware after that one.",
        )
    permit.is_used = True
    permit.has_run = not _is_rejected(request)
    return None


def _error(request: ToolCallRequest, text: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(text, name=call["name"], tool_call_id=call["id"] or "", status="error")


def _as_allowed(request: ToolCallRequest, claimed: Claimed) -> ToolCallRequest:
    return request.override(tool_call={**request.tool_call, "args": deepcopy(claimed.arguments)})


def _report_error(permit: _Permit, error: BaseException | None) -> None:
    claimed = permit.claimed
    if isinstance(error, GraphInterrupt) and internals.came_from_inner_graph(error):
        claimed.pause()
    elif isinstance(error, ParentCommand):  # it is how a tool hands over to another agent
        claimed.report("success")
    elif permit.has_run is False:
        claimed.never_ran()
    else:
        claimed.raised(error)


def _is_rejected(request: ToolCallRequest) -> bool:
    """Whether the tool's schema refuses the arguments. Those that LangGraph injects don't count."""
    tool = request.tool
    if tool is None:
        return True
    if not isinstance(tool.args_schema, type):
        return False
    schema: Any = tool.args_schema
    try:
        schema(**deepcopy(request.tool_call["args"]))
    except ValidationError as error:
        places = (detail["loc"] for detail in error.errors())
        injected = schema.model_fields.keys() - tool.args.keys()
        return any(place[0] in tool.args if place else not injected for place in places)
    except Exception:  # noqa: BLE001 (a validator's own bug shows nothing about the tool)
        return False
    return False


def _finish(permit: _Permit, request: ToolCallRequest, result: ToolResult) -> ToolResult:
    claimed = permit.claimed
    message = _tool_message(result, request.tool_call["id"])
    if message and message.status == "error":
        _report_error(permit, None)
    elif message and _as_call(request):
        claimed.report("success")  # `listen` observes it, after the other middleware
    else:
        claimed.succeeded(results.as_data(message, message.content) if message else None)
    is_edited = digest(claimed.arguments) != digest(request.tool_call["args"])
    if message and is_edited:
        results.add_notice(message, claimed.edit_notice)
    return result


def _tool_message(result: ToolResult, call_id: str | None) -> ToolMessage | None:
    """The tool's message, which one that updates the state puts in that update."""
    if isinstance(result, ToolMessage):
        return result
    update = getattr(result, "update", None)
    messages = update.get("messages", ()) if isinstance(update, Mapping) else ()
    own = (
        each for each in messages if isinstance(each, ToolMessage) and each.tool_call_id == call_id
    )
    return next(own, None)
