"""Adding the context block to one request. The run's history is left as it is."""

from dataclasses import replace

from pydantic_ai.messages import (
    InstructionPart,
    ModelRequest,
    ModelRequestPart,
    TextContent,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext

from antahkarana.integrations.prompts import Placed, appended, place, unforged
from antahkarana.integrations.pydantic_ai.history import latest_from_user


def with_block(request: ModelRequestContext, block: str, prompt: object) -> ModelRequestContext:
    turn = latest_from_user(request.messages, prompt)  # a history processor may have trimmed them
    placed = place(block) if turn else Placed(block, "")
    if placed.system:
        parameters = request.model_request_parameters
        own = parameters.instruction_parts or ()
        parts = [*own, InstructionPart(placed.system, dynamic=True)]
        parameters = replace(parameters, instruction_parts=parts)
        request = replace(request, model_request_parameters=parameters)
    last = turn[-1] if turn else None
    messages = [
        replace(each, parts=[_as_sent(p, placed.message if p is last else "") for p in each.parts])
        if isinstance(each, ModelRequest)
        else each
        for each in request.messages
    ]
    return replace(request, messages=messages)


def _as_sent(part: ModelRequestPart, block: str) -> ModelRequestPart:
    if not isinstance(part, UserPromptPart):
        return part
    own = unforged(part.content)
    if isinstance(own, str):
        return replace(part, content=appended(own, block))
    own = [
        replace(c, content=unforged(c.content)) if isinstance(c, TextContent) else c for c in own
    ]
    return replace(part, content=[*own, block] if block else own)
