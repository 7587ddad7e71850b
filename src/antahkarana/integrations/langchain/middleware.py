"""Memory and the gate, as middleware for `create_agent`."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from langchain.agents.middleware import (
    AgentMiddleware,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain_core.messages import AnyMessage, BaseMessage, HumanMessage, SystemMessage
from langgraph.config import get_config
from langgraph.runtime import Runtime, get_runtime

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.request import DEFAULT
from antahkarana.guard.outcomes import ErrorRules, Errors
from antahkarana.integrations.core import AgentSession
from antahkarana.integrations.langchain import history, internals, tools
from antahkarana.integrations.langchain.tools import AsyncHandler, Handler, ToolResult
from antahkarana.integrations.prompts import Placed, appended, place, unforged
from antahkarana.integrations.settings import Realms, Setting, Settings
from antahkarana.utils.content_blocks import text_block
from antahkarana.utils.threads import in_thread

Message = TypeVar("Message", bound=BaseMessage)


class AntahkaranaMiddleware(AgentMiddleware[Any, Any]):
    """Gives the model its context, remembers the conversation, and gates every tool call.

    The calls of sub-agents are gated too. `realm` and `agent` are names, or functions of
    LangGraph's `Runtime`. The session is the thread. `failures` lists the errors which mean that a
    tool did nothing. With `inline`, the layers run in this process and need no workers. The
    memories and documents of `also_realms` are read too.
    """

    def __init__(
        self,
        mind: Antahkarana,
        realm: Setting[Runtime[Any]],
        agent: Setting[Runtime[Any]] = DEFAULT,
        *,
        also_realms: Realms[Runtime[Any]] = (),
        failures: Errors = (),
        inline: bool = False,
    ) -> None:
        self._settings = Settings(
            mind, realm, agent, inline, ErrorRules.parse(failures), also_realms
        )
        internals.wrap_tool_nodes(tools.execute, tools.execute_async)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(_with_context(self._session(), request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(await in_thread(_with_context, self._session(), request))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> ToolResult:
        return tools.call_gated(self._session(), request, handler)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: AsyncHandler) -> ToolResult:
        return await tools.call_gated_async(self._session(), request, handler)

    def _session(self) -> AgentSession:
        thread = get_config().get("configurable", {}).get("thread_id")
        return self._settings.session(get_runtime(), None if thread is None else str(thread))


def _with_context(session: AgentSession, request: ModelRequest[Any]) -> ModelRequest[Any]:
    """Hear the user, and add the block to this request. The history doesn't keep it."""
    tools.listen(session, request.state["messages"])
    block = ""
    for said in history.latest_from_user(request.state["messages"]):
        block = session.for_user(said.name).hear_user(said.text, said.id)
    request = request.override(messages=list(map(_unforged, request.messages)))
    turn = history.latest_from_user(request.messages)  # another middleware may have trimmed them
    placed = place(block, is_named=bool(turn[-1].name)) if turn else Placed(block, "")
    if placed.system:
        system = _followed_by(request.system_message or SystemMessage(""), placed.system)
        request = request.override(system_message=system)
    if placed.message:
        messages = [
            _followed_by(each, placed.message) if each is turn[-1] else each
            for each in request.messages
        ]
        request = request.override(messages=messages)
    return request


def _unforged(message: AnyMessage) -> AnyMessage:
    if not isinstance(message, HumanMessage):
        return message
    return message.model_copy(update={"content": unforged(message.content)})


def _followed_by(message: Message, block: str) -> Message:
    own = message.content
    content = appended(own, block) if isinstance(own, str) else [*own, text_block(block)]
    return message.model_copy(update={"content": content})
