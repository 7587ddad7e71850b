"""Adding the context block to one request. The run's history is left as it is."""

from dataclasses import replace

from pydantic_ai.messages import InstructionPart, ModelRequest, UserPromptPart
from pydantic_ai.models import ModelRequestContext

from antahkarana.integrations.prompts import Placed, appended, place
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
    if placed.message:
        messages = [
            _followed_by(each, turn[-1], placed.message) if isinstance(each, ModelRequest) else each
            for each in request.messages
        ]
        request = replace(request, messages=messages)
    return request


def _followed_by(message: ModelRequest, said: UserPromptPart, block: str) -> ModelRequest:
    if not any(part is said for part in message.parts):
        return message
    own = said.content
    longer = replace(said, content=appended(own, block) if isinstance(own, str) else [*own, block])
    return replace(message, parts=[longer if part is said else part for part in message.parts])
