"""Memory and the gate, as a capability of a Pydantic AI agent."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from pydantic import ValidationError
from pydantic_ai import (
    Agent,
    AgentRunResult,
    CallToolsNode,
    DeferredToolRequests,
    RunContext,
    ToolApproved,
    ToolDefinition,
)
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.exceptions import (
    ApprovalRequired,
    CallDeferred,
    ModelRetry,
    SkipToolExecution,
    ToolFailed,
    ToolRetryError,
    UnexpectedModelBehavior,
    UserError,
)
from pydantic_ai.messages import ModelMessage, ToolCallPart, ToolReturn
from pydantic_ai.models import ModelRequestContext

from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.request import DEFAULT
from antahkarana.guard.outcomes import ErrorRules, Errors
from antahkarana.integrations.calls import FrameworkAnswer, Held, Refused, Repeated, ToolCall
from antahkarana.integrations.core import AgentSession, Verdict
from antahkarana.integrations.pydantic_ai import guardrails, history
from antahkarana.integrations.pydantic_ai.delegation import (
    Delegation,
    current_delegation,
    current_run_name,
    saved_for,
    wrap_agents,
)
from antahkarana.integrations.pydantic_ai.request import with_block
from antahkarana.integrations.running import Claimed, enclosing_call, restoring_context
from antahkarana.integrations.settings import Realms, Setting, Settings
from antahkarana.utils.threads import in_thread

_CANNOT_PAUSE = "The agent can't pause, because DeferredToolRequests is not in its output_type."


@dataclass
class _RunState:
    """What the capability tracks during one run. Each mapping is by call id."""

    claims: dict[str, tuple[Claimed, Delegation]] = field(default_factory=dict)
    errors: dict[str, Exception] = field(default_factory=dict)
    held: dict[str, ToolCall] = field(default_factory=dict)
    answered_by: dict[str, str] = field(default_factory=dict)
    inner_asks: set[str] = field(default_factory=set)
    """The trace ids of the held calls inside this run's own."""
    messages: Sequence[ModelMessage] = ()
    """The history at the latest call. The context of `on_run_error` doesn't have it."""
    gated: set[str] = field(default_factory=set)
    """The calls of the latest response that have reached the gate."""
    deferred: set[str] = field(default_factory=set)
    """Those whose results the app supplies."""
    external: set[str] = field(default_factory=set)
    """The names of the tools that only the app runs."""


@dataclass
class AntahkaranaCapability(AbstractCapability[Any]):
    """Gives the model its context, remembers the conversation, and gates every tool call.

    The calls of sub-agents are gated too. `realm` and `agent` are names, or functions of the
    `RunContext`. The session is the conversation id. `failures` lists the errors which mean that a
    tool did nothing. With `inline`, the layers run in this process and need no workers. The
    memories and documents of `also_realms` are read too.
    """

    mind: Antahkarana
    realm: Setting[RunContext[Any]]
    agent: Setting[RunContext[Any]] = DEFAULT
    _: KW_ONLY
    also_realms: Realms[RunContext[Any]] = ()
    failures: Errors = ()
    inline: bool = False
    _run: _RunState = field(default_factory=_RunState, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        errors = ErrorRules.parse(self.failures)
        self._settings = Settings(
            self.mind, self.realm, self.agent, self.inline, errors, self.also_realms
        )
        wrap_agents(_with_gate)

    @classmethod
    def get_serialization_name(cls) -> None:
        """An agent spec can't hold a client."""

    def get_ordering(self) -> CapabilityOrdering:
        """Run innermost, so that another capability stops a call before it is claimed."""
        checkers = guardrails.call_checkers(other_than=AntahkaranaCapability)
        return CapabilityOrdering(position="innermost", wrapped_by=checkers)

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        return replace(self)

    async def before_node_run(self, ctx: RunContext[Any], *, node: Any) -> Any:
        if isinstance(node, CallToolsNode):
            self._run.answered_by = node.tool_call_answered_by or {}
            self._run.gated = set()
            self._run.deferred = {
                call_id
                for call_id, given in (node.tool_call_results or {}).items()
                if not (isinstance(given, ToolApproved) or given == "skip")
            }
        return node

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        """Hear the user, and add the block to this request. The history doesn't keep it."""
        await self._pass_on_answers(ctx, ctx.messages)
        offered = request_context.model_request_parameters.function_tools
        self._run.external = {tool.name for tool in offered if tool.kind == "external"}
        if not await guardrails.input_passes(ctx):
            return request_context
        block = ""
        for said in history.latest_from_user(ctx.messages, ctx.prompt):
            hear = self._session(ctx).hear_user
            block = await in_thread(hear, history.text_of(said), said.timestamp.isoformat())
        return with_block(request_context, block, ctx.prompt)

    async def before_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: Any
    ) -> Any:
        proposed, answer, verdict = await in_thread(self._claim, ctx, call, tool_def)
        self._run.messages = ctx.messages
        self._note(proposed, verdict)
        match verdict:
            case Refused(reason):
                raise ToolFailed(reason)
            case Repeated(result):
                raise SkipToolExecution(result)
            case Held():
                history.mark_paused(ctx.messages, proposed.id)
                raise ApprovalRequired(verdict.details)
        inside = Delegation(saved_for(ctx.messages, proposed.id), answer)
        self._run.claims[proposed.id] = (verdict, inside)
        verdict.enter()  # `wrap_tool_execute` sets both back
        current_delegation.set(inside)
        if verdict.edited or proposed.replacement is not None:
            return await self._validate_edit(ctx, call, verdict)
        return args

    async def on_tool_execute_error(
        self, ctx: RunContext[Any], *, call: ToolCallPart, error: Exception, **_: Any
    ) -> Any:
        """Note a tool's error, before another capability can turn it into a result."""
        self._run.errors[call.tool_call_id] = error
        raise error

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: Any,
        handler: Callable[[Any], Awaitable[Any]],
    ) -> Any:
        """Run the handler, in which `before_tool_execute` claims the call, and report the end."""
        error: BaseException | None = None
        result = None
        outer = current_delegation.get()
        try:
            with restoring_context():
                result = await handler(args)
        except BaseException as raised:  # noqa: BLE001 (it is raised again below)
            error = raised
        current_delegation.set(outer)
        if isinstance(error, CallDeferred):
            self._run.deferred.add(call.tool_call_id)
        cause = self._run.errors.pop(call.tool_call_id, error)
        if running := self._run.claims.pop(call.tool_call_id, None):
            claimed, inside = running
            if inside.held and isinstance(error, Exception | None):
                await self._pause_outer(ctx, claimed, inside)
                is_forwarded = isinstance(error, ApprovalRequired) and error.metadata
                raise error if error and is_forwarded else ApprovalRequired(inside.details)
            await asyncio.shield(in_thread(_report, claimed, result, cause))
            result = _with_notice(claimed, result) if claimed.edited else result
        if error:
            raise error
        return result

    async def after_run(
        self, ctx: RunContext[Any], *, result: AgentRunResult[Any]
    ) -> AgentRunResult[Any]:
        """Remember the reply, which the validators have now accepted.

        A run that pauses again makes no model request, and may have answers to pass on.
        """
        messages = result.all_messages()
        await self._pass_on_answers(ctx, messages)
        if isinstance(result.output, DeferredToolRequests):
            self._keep_for_outer(messages)
        elif reply := history.reply_text(result.output):
            hear = self._session(ctx).hear_assistant
            await in_thread(hear, reply, result.response.timestamp.isoformat())
        return result

    async def on_run_error(
        self, ctx: RunContext[Any], *, error: BaseException
    ) -> AgentRunResult[Any]:
        """Withdraw the run's asks if it failed because the agent has no way to pause."""
        held = self._run.held.values()
        if not (held and isinstance(error, UserError) and "DeferredToolRequests" in str(error)):
            raise error
        if self._keep_for_outer(self._run.messages):
            raise ApprovalRequired from error
        for call in held:
            await in_thread(self._session(ctx).withdraw, call, _CANNOT_PAUSE)
        for trace_id in self._run.inner_asks:
            answer = FrameworkAnswer(False, reason=_CANNOT_PAUSE)
            await in_thread(self._session(ctx).decline_run, trace_id, answer)
        names = ", ".join(sorted({call.name for call in held}))
        raise UserError(
            f"The call to {names} needs a person, and was not made. {_CANNOT_PAUSE} "
            "Add it, as in `output_type=[str, DeferredToolRequests]`."
        ) from error

    def _claim(
        self, ctx: RunContext[Any], call: ToolCallPart, tool_def: ToolDefinition
    ) -> tuple[ToolCall, FrameworkAnswer | None, Verdict]:
        """The call as it was proposed, the yes that it came with, and the gate's verdict."""
        session = self._session(ctx)
        proposed = history.as_proposed(ctx.messages, call)
        answer = None
        if history.may_answer(ctx, call, tool_def):
            proposed = session.as_paused(proposed)
            # Only this private attribute has the name that `HandleDeferredToolCalls` gave.
            by = getattr(ctx, "_answered_by", self._run.answered_by.get(proposed.id))
            answer = FrameworkAnswer(True, by, arguments=proposed.replacement)
        elif outer := current_delegation.get():
            answer = outer.answer_for(proposed.id) if self._is_in_own_tool() else None
        turn = history.latest_from_user(ctx.messages, ctx.prompt)
        message = history.text_of(turn[-1]) if turn else None
        counted = answer if answer and session.was_held(proposed) else None
        return proposed, answer, session.claim(proposed, message, counted)

    def _is_in_own_tool(self) -> bool:
        """Whether the call comes from a tool of this same run, as those of `CodeMode` do."""
        return any(inside is current_delegation.get() for _, inside in self._run.claims.values())

    def _note(self, call: ToolCall, verdict: Verdict) -> None:
        """Keep track of the calls that wait, for this run and for the call around it."""
        self._run.gated.add(call.id)
        was_held = self._run.held.pop(call.id, None)
        outer = current_delegation.get()
        if outer and was_held:
            outer.held = {key: each for key, each in outer.held.items() if each[0] != call.id}
        if isinstance(verdict, Held):
            self._run.held[call.id] = call
            if outer:
                outer.held[verdict.ask.trace_id] = (call.id, verdict)

    def _keep_for_outer(self, messages: Sequence[ModelMessage]) -> bool:
        """If this is a sub-agent that waits, leave its history with the call that started it."""
        outer = current_delegation.get()
        if outer and self._run.held:
            outer.keep_run(current_run_name.get(), messages, self._run.gated)
        return outer is not None

    async def _pause_outer(
        self, ctx: RunContext[Any], claimed: Claimed, inside: Delegation
    ) -> None:
        call = claimed.call
        inside.save(ctx.messages, call.id)
        history.mark_paused(ctx.messages, call.id)
        self._run.held[call.id] = call
        self._run.inner_asks.update(inside.held)
        if outer := current_delegation.get():
            outer.held |= inside.held
        await asyncio.shield(in_thread(claimed.pause))

    async def _validate_edit(
        self, ctx: RunContext[Any], call: ToolCallPart, claimed: Claimed
    ) -> Any:
        assert ctx.tool_manager
        try:
            validated = await ctx.tool_manager.validate_tool_call(
                replace(call, args=claimed.arguments), approved=True, wrap_validation_errors=False
            )
        except (ValidationError, ModelRetry) as error:
            message = f"The call was not made: the tool refuses the edited arguments. {error}"
            self._run.errors[call.tool_call_id] = ModelRetry(message)  # the tool never ran
            raise ToolFailed(message) from error
        return validated.validated_args

    async def _pass_on_answers(
        self, ctx: RunContext[Any], messages: Sequence[ModelMessage]
    ) -> None:
        """Pass on what the app has answered for the latest calls: a no, or a deferred result."""
        session = self._session(ctx)
        for call, part in history.latest_returns(messages):
            is_deferred = call.id in self._run.deferred or call.name in self._run.external
            if part.outcome == "success" and is_deferred:
                await in_thread(session.observe_deferred, call, part.content)
            elif part.outcome == "denied":
                answer = FrameworkAnswer(False, part.answered_by, part.model_response_str())
                paused = await in_thread(session.as_paused, call)
                await in_thread(session.decline, paused, answer)
                for trace_id in saved_for(messages, call.id).get("asks", ()):
                    await in_thread(session.decline_run, trace_id, answer)

    def _session(self, ctx: RunContext[Any]) -> AgentSession:
        return self._settings.session(ctx, ctx.conversation_id)


class _SubAgentGate(AntahkaranaCapability):
    """Gates an agent that has no capability of ours, in the name of the call that started it."""

    def _session(self, ctx: RunContext[Any]) -> AgentSession:
        return super()._session(ctx).for_sub_agent()


def _with_gate(agent: Agent[Any, Any], capabilities: list[Any]) -> list[Any]:
    found: list[Any] = []
    for capability in (agent.root_capability, *capabilities):
        if isinstance(capability, AbstractCapability):
            capability.apply(found.append)
    outer = enclosing_call.get()
    if outer is None or any(isinstance(each, AntahkaranaCapability) for each in found):
        return capabilities
    session = outer.session
    gate = _SubAgentGate(
        session.mind,
        session.realm,
        session.agent,
        failures=session.errors.failures,
        inline=session.inline,
    )
    return [*capabilities, gate]


def _report(claimed: Claimed, result: Any, error: BaseException | None) -> None:
    if error is None:
        claimed.succeeded(result.return_value if isinstance(result, ToolReturn) else result)
    elif _asks_for_another_try(error):
        claimed.never_ran()
    else:
        claimed.raised(error)


def _asks_for_another_try(error: BaseException) -> bool:
    """Whether the tool turned the call down. A `ModelRetry` for a timeout or an error did not."""
    retry = (
        error.__cause__ if isinstance(error, ToolRetryError | UnexpectedModelBehavior) else error
    )
    return isinstance(retry, ModelRetry) and not (retry.__cause__ or retry.__context__)


def _with_notice(claimed: Claimed, result: Any) -> Any:
    if isinstance(result, ToolReturn):
        return replace(result, return_value=[claimed.edit_notice, result.return_value])
    return [claimed.edit_notice, result]
