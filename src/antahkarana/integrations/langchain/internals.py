"""All that we need from LangGraph and that it doesn't export. The extra pins its minor version."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import cache, partial
from traceback import walk_tb
from typing import Any
from uuid import uuid4

from langchain.agents.middleware import ToolCallRequest
from langgraph._internal._constants import CONFIG_KEY_CALL
from langgraph.config import get_config
from langgraph.prebuilt import ToolNode

from antahkarana.utils.threads import in_thread


@cache
def wrap_tool_nodes(wrap: Callable[..., Any], wrap_async: Callable[..., Awaitable[Any]]) -> None:
    """Have every `ToolNode` execute its tools through these, inside all of its middleware.

    LangGraph passes no middleware on to a sub-agent, so this is the one place that sees its calls.
    """
    node: Any = ToolNode
    execute = node._execute_tool_sync
    execute_async = node._execute_tool_async

    def wrapped(self: Any, request: ToolCallRequest, input_type: Any, config: Any) -> Any:
        return wrap(request, partial(execute, self, input_type=input_type, config=config))

    async def wrapped_async(
        self: Any, request: ToolCallRequest, input_type: Any, config: Any
    ) -> Any:
        handler = partial(execute_async, self, input_type=input_type, config=config)
        return await wrap_async(request, handler)

    node._execute_tool_sync = wrapped
    node._execute_tool_async = wrapped_async


def run_id() -> str:
    """An id for this invocation of the innermost graph."""
    return str(vars(_loop()).setdefault("antahkarana_run_id", uuid4().hex))


def when_run_ends(listen: Callable[[list[Any]], None]) -> None:
    """Give `listen` the final messages, if this invocation ends with no error or pause.

    An `after_agent` hook would run before those of the middleware that is listed ahead of ours.
    Only the first listener of an invocation is kept.
    """
    loop = _loop()
    if vars(loop).setdefault("antahkarana_listener", listen) is not listen:
        return

    def on_exit(error_type: object, *_: object) -> None:
        messages = loop.channels.get("messages")
        if error_type is None and loop.status == "done" and messages and messages.is_available():
            listen(messages.get())

    async def on_exit_async(error_type: object, *_: object) -> None:
        if error_type is None:
            await in_thread(on_exit, None)

    if isinstance(loop.stack, AsyncExitStack):
        loop.stack.push_async_exit(on_exit_async)
    else:
        loop.stack.push(on_exit)


def came_from_inner_graph(error: BaseException) -> bool:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    return any(module.startswith("langgraph.pregel") for module in modules)


def _loop() -> Any:
    return get_config()["configurable"][CONFIG_KEY_CALL].keywords["schedule_task"].__self__
