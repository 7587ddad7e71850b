"""Pausing a graph on a held call, and reading the answer that it is resumed with."""

from contextlib import suppress
from typing import Any

from langgraph.errors import GraphInterrupt
from langgraph.types import interrupt

from antahkarana.integrations.calls import FrameworkAnswer, Held

_DECISIONS = {"approve": True, "accept": True, "yes": True, "reject": False, "no": False}


def wait_for_answer(held: Held) -> FrameworkAnswer | None:
    """Raise LangGraph's interrupt, unless the graph has been resumed."""
    return _as_answer(interrupt(_review_request(held)))


def latest_answer() -> FrameworkAnswer | None:
    """The last resume value. LangGraph hands back the earlier ones too, which were passed on."""
    value = None
    with suppress(GraphInterrupt):
        while True:
            value = interrupt(None)
    return _as_answer(value)


def _review_request(held: Held) -> dict[str, Any]:
    """The ask in `HumanInTheLoopMiddleware`'s form, which LangChain's user interfaces read."""
    action = held.ask.action
    description = " ".join(held.reasons)
    return {
        "action_requests": [
            {"name": action.name, "args": action.arguments, "description": description}
        ],
        "review_configs": [
            {"action_name": action.name, "allowed_decisions": ["approve", "edit", "reject"]}
        ],
        **held.details,
    }


def _as_answer(value: Any) -> FrameworkAnswer | None:
    """True, False, a word, a decision, or `{"decisions": [decision]}`. All else is no answer."""
    match value:
        case {"decisions": [decision, *_]}:
            return _as_answer(decision)
        case bool():
            return FrameworkAnswer(value)
        case str():
            return _as_answer({"type": value})
        case {"type": "edit", "edited_action": {"args": dict(edited)}}:
            return FrameworkAnswer(True, value.get("by"), value.get("message"), edited)
        case {"type": str(kind)} if kind.lower() in _DECISIONS:
            return FrameworkAnswer(_DECISIONS[kind.lower()], value.get("by"), value.get("message"))
    return None
