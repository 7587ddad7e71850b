"""Memory and the gate, as middleware for `create_agent`."""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import (
    AgentMiddleware,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain_core.messages import SystemMessage
from langgraph.config import get_config
from langgraph.runtime import Runtime, get_runtime

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.request import DEFAULT
from antahkarana.guard.outcomes import ErrorRules, Errors
from antahkarana.integrations.core import AgentSession
from antahkarana.integrations.langchain import history, internals, tools
from antahkarana.integrations.langchain.tools import AsyncHandler, Handler, ToolResult
from antahkarana.integrations.settings import Realms, Setting, Settings
from antahkarana.utils.threads import in_thread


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
    """Hear the user, and add the block to this request's system message, never to the history."""
    tools.listen(session, request.state["messages"])
    blocks = [
        session.hear_user(said.text, said.id)
        for said in history.latest_from_user(request.state["messages"])
    ]
    if not (blocks and blocks[-1]):
        return request
    before = request.system_message.content if request.system_message else ""
    if isinstance(before, str):
        content: Any = f"{before}\n\n{blocks[-1]}".strip()
    else:
        content = [*before, {"type": "text", "text": blocks[-1]}]
    return request.override(system_message=SystemMessage(content))
