"""Remembering what is said in a run, and finding its context."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple
from uuid import uuid4

from agents import (
    Agent,
    AgentHooks,
    GuardrailFunctionOutput,
    ItemHelpers,
    ModelResponse,
    OutputGuardrail,
    RunContextWrapper,
)

from antahkarana.contracts.errors import InvalidInput
from antahkarana.integrations.calls import FrameworkAnswer, ToolCall
from antahkarana.integrations.core import MOVED_ON, AgentSession
from antahkarana.integrations.openai_agents import internals
from antahkarana.integrations.prompts import Placed, appended, place, unforged
from antahkarana.integrations.running import Claimed
from antahkarana.utils.content_blocks import text_of
from antahkarana.utils.json_text import read_json
from antahkarana.utils.threads import in_thread

Context = RunContextWrapper[Any]
Sessions = Callable[[Context], AgentSession]

_TURN = "antahkarana_turn"
"""In a call's `provider_data`, which the SDK saves with a run and doesn't send to the model."""


class Said(NamedTuple):
    text: str
    name: str | None


Turn = tuple[Said, ...]


@dataclass
class RunNotes:
    """What one call of the `Runner` has seen. The SDK gives messages and responses no ids."""

    is_protected: bool = False
    blocks: dict[tuple[AgentSession, Turn], str] = field(default_factory=dict)
    said: Turn = ()
    """The user's turn, which a handoff may take out of the input."""
    unheard: Turn = ()
    """The user's turn, while its input guardrails run."""
    turn: str | None = None
    """The mark of the model's latest response."""
    reply: str = ""
    """The text of that response."""
    results: dict[str, tuple[Claimed, object, Any]] = field(default_factory=dict)
    """By call id, what a tool returned and what to observe, while its output guardrails run."""


def run_notes() -> RunNotes:
    notes: RunNotes = internals.run_attributes().setdefault("antahkarana", RunNotes())
    return notes


async def context_block(session: AgentSession, context: Context) -> Placed:
    """The block for the user's turn, which is heard once, after its guardrails have passed."""
    notes = run_notes()
    notes.said = _latest_turn(context.turn_input) or notes.said
    # A summary is an assistant's message, so a turn that is read from one is never heard.
    turn = notes.said or _latest_turn(internals.unnested(context.turn_input))
    if not turn:
        return Placed("", "")
    if (session, turn) not in notes.blocks:
        is_new = notes.said and not context.usage.requests
        if is_new and not internals.input_guardrails_are_running():
            block = await _hear_turn(session, context, turn)
        else:
            notes.unheard = turn if is_new else ()
            block = await in_thread(session.for_user(turn[-1].name).context, turn[-1].text)
        notes.blocks[session, turn] = block
    block = notes.blocks[session, turn]
    if internals.input_is_shared.get():
        return Placed(block, "")
    return place(block, is_named=bool(turn[-1].name))


async def _hear_turn(session: AgentSession, context: Context, turn: Turn) -> str:
    if not await internals.input_guardrails_pass():
        return ""
    for call in _unanswered(context.turn_input):  # without a session, only the history shows these
        await in_thread(session.withdraw, call, MOVED_ON)
    blocks = [await in_thread(session.for_user(name).hear_user, text) for text, name in turn]
    return blocks[-1]


def _unforged(item: Any) -> Any:
    own = item.get("content") if item.get("role") == "user" else None
    return item if unforged(own) == own else item | {"content": unforged(own)}


def _add_to_request(items: list[Any], block: str) -> None:
    """Put a block after the user's last words, or after the summary that stands for them.

    The list is this request's own. Its items are the history's too, so one is replaced by a copy.
    """
    for index in reversed(range(len(items))):
        if items[index].get("role") == "user":
            own = items[index]["content"]
            part = {"type": "input_text", "text": block}
            content = appended(own, block) if isinstance(own, str) else [*own, part]
            items[index] = items[index] | {"content": content}
            return
    opening = list(takewhile(lambda item: "role" in item, items))
    items.insert(len(opening), {"role": "user", "content": block})


class OutputGuardrails(list[OutputGuardrail[Any]]):
    """An agent's output guardrails, which remember its reply once they have all passed.

    The SDK has no hook after them. It adds the run's own to this list just before it runs them.
    """

    def __init__(self, own: Iterable[OutputGuardrail[Any]], sessions: Sessions) -> None:
        super().__init__(own)
        self._sessions = sessions

    def __add__(self, of_run: list[Any]) -> list[Any]:
        guardrails = [*self, *of_run] or [OutputGuardrail(_passes, "antahkarana")]
        passed = []

        async def run(guardrail: OutputGuardrail[Any], context: Context, **given: Any) -> Any:
            result = await guardrail.run(context=context, **given)
            if not result.output.tripwire_triggered:
                passed.append(guardrail)
            if len(passed) == len(guardrails) and await internals.input_guardrails_pass():
                await in_thread(self._sessions(context).hear_assistant, run_notes().reply)
            return result

        watched = [copy.copy(guardrail) for guardrail in guardrails]
        for duplicate, guardrail in zip(watched, guardrails, strict=True):
            vars(duplicate)["run"] = partial(run, guardrail)
        return watched


def _passes(*_: object) -> GuardrailFunctionOutput:
    return GuardrailFunctionOutput(None, tripwire_triggered=False)


def latest_from_user(context: Context) -> Said:
    """The user's last message, whose text is empty if there is none."""
    turn = _latest_turn(context.turn_input) or run_notes().said
    return turn[-1] if turn else Said("", None)


def as_call(call_id: str, name: str, arguments: str, provider_data: Any) -> ToolCall:
    parsed = read_json(arguments or "{}", "The arguments")
    if not isinstance(parsed, dict):
        raise InvalidInput("The arguments must be a JSON object.")
    return ToolCall(call_id, name, parsed, turn=(provider_data or {}).get(_TURN))


class ConversationHooks(AgentHooks[Any]):
    """Adds the context, marks responses and passes on rejections, then calls the agent's hooks."""

    def __init__(self, sessions: Sessions, own: AgentHooks[Any] | None) -> None:
        self._sessions = sessions
        self.own: AgentHooks[Any] = (
            own.own if isinstance(own, ConversationHooks) else own
        ) or AgentHooks()
        for hook in ("on_start", "on_end", "on_handoff", "on_tool_start"):  # only passed on
            setattr(self, hook, getattr(self.own, hook))

    async def on_llm_start(
        self, context: Context, agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        for call, answer in _rejections(context, agent, input_items):
            await in_thread(self._sessions(context).decline, call, answer)
        block = (await context_block(self._sessions(context), context)).message
        if not internals.input_is_shared.get():
            input_items[:] = map(_unforged, input_items)
        if block:
            _add_to_request(input_items, block)
        await self.own.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(
        self, context: Context, agent: Agent[Any], response: ModelResponse
    ) -> None:
        notes = run_notes()
        notes.turn = uuid4().hex
        notes.reply = "\n".join(filter(None, map(ItemHelpers.extract_text, response.output)))
        for item in response.output:
            if item.type == "function_call":
                item.arguments = item.arguments or "{}"  # the SDK would pause without asking us
                data = getattr(item, "provider_data", None) or {}
                setattr(item, "provider_data", data | {_TURN: notes.turn})  # noqa: B010
        if notes.unheard:
            await _hear_turn(self._sessions(context), context, notes.unheard)
            notes.unheard = ()
        await self.own.on_llm_end(context, agent, response)

    async def on_tool_end(
        self, context: Context, agent: Agent[Any], tool: Any, result: object
    ) -> None:
        if checked := run_notes().results.pop(getattr(context, "tool_call_id", ""), None):
            claimed, returned, data = checked
            if result is returned:  # or a guardrail has replaced it
                await in_thread(claimed.observe, data)
        await self.own.on_tool_end(context, agent, tool, result)


def _latest_turn(items: Sequence[Any]) -> Turn:
    """The user's last turn, which may be several messages."""
    turn: list[Said] = []
    for item in reversed(items):
        if item.get("role") == "user":
            content = item["content"]
            parts = [{"text": content}] if isinstance(content, str) else content
            turn.insert(0, Said(text_of(parts), item.get("name")))
        elif turn:
            break
    return tuple(turn)


def _rejections(
    context: Context, agent: Agent[Any], items: Sequence[Any]
) -> Iterator[tuple[ToolCall, FrameworkAnswer]]:
    """Of the calls whose outputs the model is about to read, those that a person rejected."""
    latest = takewhile(lambda item: item.get("type") != "function_call", reversed(items))
    answered = {item.get("call_id") for item in latest}
    calls = {item["call_id"]: item for item in items if item.get("type") == "function_call"}
    for call_id in answered & calls.keys():
        call = _as_stored_call(calls[call_id])
        if call and (answer := internals.rejection(context, agent, call.name, call_id)):
            yield call, answer


def _unanswered(items: Sequence[Any]) -> list[ToolCall]:
    """The calls in a history that have no output, because the run paused on them."""
    waiting = {}
    for item in items:
        if item.get("type") == "function_call":
            waiting[item["call_id"]] = item
        elif item.get("type") == "function_call_output":
            waiting.pop(item["call_id"], None)
    return [call for call in map(_as_stored_call, waiting.values()) if call and call.turn]


def _as_stored_call(item: Any) -> ToolCall | None:
    name = ".".join(filter(None, (item.get("namespace"), item["name"])))
    try:
        return as_call(item["call_id"], name, item["arguments"], item.get("provider_data"))
    except InvalidInput:
        return None  # it was never proposed
