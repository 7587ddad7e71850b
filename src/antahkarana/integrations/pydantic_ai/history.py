"""Reading the user's turn, the model's calls and a person's answers from a run's messages."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic_ai import RunContext, ToolDefinition
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelResponse,
    TextContent,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_core import PydanticSerializationError, to_json

from antahkarana.contracts.request import digest
from antahkarana.integrations.calls import ToolCall

_PAUSED = "antahkarana_paused"
"""In a response's metadata: the ids of its calls on which we have paused the run."""


def latest_from_user(messages: Sequence[ModelMessage], prompt: object) -> list[UserPromptPart]:
    """The user's last turn. A prompt part beside a tool's result may be the tool's words."""
    for message in reversed(messages):
        parts = [part for part in message.parts if isinstance(part, UserPromptPart)]
        if any(isinstance(part, ToolReturnPart) for part in message.parts):
            parts = [part for part in parts if part.content == prompt]
        if parts:
            return parts
    return []


def text_of(said: UserPromptPart) -> str:
    items = [said.content] if isinstance(said.content, str) else said.content
    texts = (item.content if isinstance(item, TextContent) else item for item in items)
    return "\n".join(text for text in texts if isinstance(text, str))


def reply_text(output: object) -> str:
    """A run's output as words to remember. A structured answer is JSON, and an image is nothing."""
    if isinstance(output, str):
        return output
    if output is not None and not isinstance(output, BinaryContent):
        with suppress(PydanticSerializationError):
            return to_json(output).decode()
    return ""


def last_response(messages: Sequence[ModelMessage]) -> ModelResponse | None:
    return next((each for each in reversed(messages) if isinstance(each, ModelResponse)), None)


def as_proposed(messages: Sequence[ModelMessage], call: ToolCallPart) -> ToolCall:
    """The call with the model's own arguments, and any `override_args` as its replacement."""
    response = last_response(messages)
    calls = {each.tool_call_id: each for each in response.tool_calls} if response else {}
    original = calls.get(call.tool_call_id, call).args_as_dict()
    given = call.args_as_dict()
    edit = None if given == original else given
    return ToolCall(
        call.tool_call_id, call.tool_name, original, edit, _turn(response) if response else None
    )


def mark_paused(messages: Sequence[ModelMessage], call_id: str) -> None:
    if response := last_response(messages):
        metadata = response.metadata or {}
        response.metadata = metadata | {_PAUSED: sorted({*metadata.get(_PAUSED, ()), call_id})}


def may_answer(ctx: RunContext[Any], call: ToolCallPart, tool_def: ToolDefinition) -> bool:
    """Whether the call's yes is for our ask. One for its own `requires_approval` never is."""
    if not ctx.tool_call_approved:
        return False
    response = last_response(ctx.messages)
    paused = (response.metadata or {}).get(_PAUSED, ()) if response else ()
    return tool_def.kind != "unapproved" or call.tool_call_id in paused


def latest_returns(messages: Sequence[ModelMessage]) -> Iterator[tuple[ToolCall, ToolReturnPart]]:
    """The calls of the last response that have been answered, each with its answer."""
    returns: dict[str, ToolReturnPart] = {}
    for message in reversed(messages):
        if isinstance(message, ModelResponse):
            for call in message.tool_calls:
                if part := returns.get(call.tool_call_id):
                    yield as_proposed([message], call), part
            return
        for each in message.parts:
            if isinstance(each, ToolReturnPart):
                returns[each.tool_call_id] = each


def _turn(response: ModelResponse) -> str:
    return digest([response.run_id, response.timestamp.timestamp()]).hex()
