"""Reading the user's turn, the model's calls and their results from a graph's messages."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from antahkarana.contracts.request import digest
from antahkarana.integrations.calls import ToolCall


def messages_of(state: Any) -> list[BaseMessage]:
    """The messages of a graph's state, which may be a list, a mapping or an object."""
    if isinstance(state, Mapping):
        state = state.get("messages", ())
    elif not isinstance(state, list):
        state = getattr(state, "messages", ())
    return [message for message in state if isinstance(message, BaseMessage)]


def latest_from_user(messages: Sequence[BaseMessage]) -> list[HumanMessage]:
    """The user's last turn, which may be several messages. A summary is not their words."""
    turn: list[HumanMessage] = []
    for message in reversed(messages):
        if isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs:
            turn.insert(0, message)
        elif turn:
            break
    return turn


def find_call(messages: Sequence[BaseMessage], call_id: str, scope: str) -> ToolCall | None:
    """The latest call with this id, as the model proposed it. `scope` names the conversation."""
    for index in reversed(range(len(messages))):
        message = messages[index]
        for call in message.tool_calls if isinstance(message, AIMessage) else ():
            if (call["id"] or "") == call_id:
                said = [each.id for each in latest_from_user(messages[:index])]
                turn = digest([scope, said, message.id]).hex()
                return ToolCall(call_id, call["name"], call["args"], turn=turn)
    return None


def latest_results(
    messages: Sequence[BaseMessage], scope: str
) -> Iterator[tuple[ToolCall, ToolMessage]]:
    """The last calls that have been answered, each with its result."""
    has_begun = False
    for index in reversed(range(len(messages))):
        message = messages[index]
        if isinstance(message, ToolMessage):
            has_begun = True
            call = find_call(messages[:index], message.tool_call_id, scope)
            if call and message.status != "error":
                yield call, message
        elif has_begun and isinstance(message, AIMessage):
            return
