"""A copy of an agent, and of those that it hands off to, with memory and the gate."""

import copy
from typing import Any, ClassVar, TypeVar, cast

from agents import Agent, FunctionTool, Handoff, Tool
from agents.sandbox import SandboxAgent

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import DEFAULT
from antahkarana.guard.outcomes import ErrorRules, Errors
from antahkarana.integrations.core import AgentSession
from antahkarana.integrations.openai_agents import internals
from antahkarana.integrations.openai_agents.conversation import (
    Context,
    ConversationHooks,
    OutputGuardrails,
    Sessions,
    context_block,
    run_notes,
)
from antahkarana.integrations.openai_agents.tools import WatchedServer, gated
from antahkarana.integrations.prompts import appended
from antahkarana.integrations.running import enclosing_call
from antahkarana.integrations.settings import Realms, Setting, Settings, resolve

AnyAgent = TypeVar("AnyAgent", bound=Agent[Any])
Copies = dict[int, Agent[Any]]
"""By the `id` of the original, because handoffs can form a cycle."""


def protect(
    agent: AnyAgent,
    mind: Antahkarana,
    realm: Setting[Context],
    agent_name: Setting[Context] = DEFAULT,
    *,
    session: Setting[Context] | None = None,
    also_realms: Realms[Context] = (),
    failures: Errors = (),
    inline: bool = False,
) -> AnyAgent:
    """Return a copy of the agent that remembers, gets its context, and gates every tool call.

    `realm`, `agent_name` and `session` are names, or functions of the `RunContextWrapper`. They
    must be the same when a run is resumed. `failures` lists the errors which mean that a tool did
    nothing. With `inline`, the layers run in this process and need no workers. The memories
    and documents of `also_realms` are read too.

    It raises `InvalidInput` if the agent has a local tool that can't be gated.
    """
    if isinstance(agent, _Protected):
        raise InvalidInput(f"The agent {agent.name!r} is protected already. Pass the original.")

    settings = Settings(mind, realm, agent_name, inline, ErrorRules.parse(failures), also_realms)

    def sessions(context: Context) -> AgentSession:
        return settings.session(context, None if session is None else resolve(session, context))

    internals.wrap_runner(_protect_sub_agent)
    return cast(AnyAgent, _protect(agent, sessions, {}))


def _protect_sub_agent(agent: Agent[Any]) -> Agent[Any]:
    """An agent that a gated tool runs is gated in that call's name. Any other is left as it is."""
    outer = enclosing_call.get()
    return _protect(agent, lambda _: outer.session.for_sub_agent(), {}) if outer else agent


class _Protected(Agent[Any]):
    """An agent with memory and the gate. Its own class holds the sessions, so `clone` keeps them.

    What is assigned, cloned or appended later is protected as what was there at first.
    """

    gate_sessions: ClassVar[Sessions]

    def __setattr__(self, name: str, value: Any) -> None:
        sessions = type(self).gate_sessions
        if name == "hooks":
            value = ConversationHooks(sessions, value)
        elif name == "output_guardrails":
            value = OutputGuardrails(value, sessions)
        elif name == "mcp_servers":
            value = [WatchedServer(server) for server in value]
        elif name == "handoffs":
            value = list(value)
        super().__setattr__(name, value)

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if name == "handoffs":
            value[:] = [_protect_target(each, type(self).gate_sessions, {}) for each in value]
        return value

    async def get_system_prompt(self, run_context: Context) -> str | None:
        prompt = await super().get_system_prompt(run_context)
        block = await context_block(type(self).gate_sessions(run_context), run_context)
        return appended(prompt, block.system) if block.system else prompt

    async def get_all_tools(self, run_context: Context) -> list[Tool]:
        """Gate the tools of MCP servers, and those that were added after `protect`."""
        run_notes().is_protected = True
        tools = await super().get_all_tools(run_context)
        return [_gated(tool, type(self).gate_sessions) for tool in tools]


def _protect(agent: Agent[Any], sessions: Sessions, copies: Copies) -> Agent[Any]:
    if isinstance(agent, _Protected):
        return agent
    if id(agent) in copies:
        return copies[id(agent)]
    protected = copies[id(agent)] = copy.copy(agent)
    kind = type(agent)
    protected.__class__ = type(kind.__name__, (_Protected, kind), {"gate_sessions": sessions})
    protected.hooks = agent.hooks
    protected.output_guardrails = agent.output_guardrails
    protected.mcp_servers = agent.mcp_servers
    protected.tools = [_gated(tool, sessions) for tool in agent.tools]
    protected.handoffs = [_protect_target(each, sessions, copies) for each in agent.handoffs]
    return protected


def _protect_target(target: Any, sessions: Sessions, copies: Copies) -> Any:
    if not isinstance(target, Handoff):
        return _protect(target, sessions, copies)
    if hasattr(target.on_invoke_handoff, "antahkarana_protected"):
        return target
    return _protect_handoff(target, sessions, copies)


def _protect_handoff(
    handoff: Handoff[Any, Any], sessions: Sessions, copies: Copies
) -> Handoff[Any, Any]:
    """A copy of a handoff that protects whichever agent it chooses when it is called."""
    target = internals.handoff_target(handoff)
    protected_target = target and _protect(target, sessions, copies)

    async def invoke(context: Context, arguments: str) -> Agent[Any]:
        chosen = await handoff.on_invoke_handoff(context, arguments)
        if chosen is target:
            return cast(Agent[Any], protected_target)
        return _protect(chosen, sessions, {})

    vars(invoke)["antahkarana_protected"] = True
    protected = copy.copy(handoff)
    protected.on_invoke_handoff = invoke
    if protected_target:
        internals.set_handoff_target(protected, protected_target)
    return protected


def _gated(tool: Tool, sessions: Sessions) -> Tool:
    """Gate a tool. Refuse one from `as_tool` whose agent acts ungated: it can't be replaced."""
    inner = internals.inner_agent(tool) if isinstance(tool, FunctionTool) else None
    acts = inner and (
        inner.tools or inner.mcp_servers or inner.handoffs or isinstance(inner, SandboxAgent)
    )
    if acts and not isinstance(inner, _Protected):
        raise InvalidInput(
            f"The tool {tool.name!r} runs an agent whose own tools are not gated. "
            "Make it with `protect(inner_agent, ...).as_tool(...)`."
        )
    return gated(tool, sessions)
