"""Pausing a call when one inside it is held: a sub-agent's, or one in a script of `CodeMode`.

The outer call pauses in its place. What is needed to go on is kept in the metadata of the outer
response, so it is saved with the history. After a yes, the outer tool is called again, a sub-agent
goes on from where it stopped, and the inner calls that have run give their recorded results.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import Any

from pydantic_ai import Agent, DeferredToolResults, ToolDenied
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter

from antahkarana.contracts.request import digest
from antahkarana.integrations.calls import FrameworkAnswer, Held
from antahkarana.integrations.pydantic_ai.history import last_response

_SAVED = "antahkarana_inner"
_NOT_ASKED = "Nobody was asked about this call, so it was not made."


@dataclass
class Delegation:
    """What happens inside one claimed call."""

    saved: dict[str, Any]
    """What `save` kept when this call last paused."""
    answer: FrameworkAnswer | None
    """The yes with which it has been resumed."""
    held: dict[str, tuple[str, Held]] = field(default_factory=dict)
    """By trace id, the inner calls that wait, each with its call id."""
    runs: dict[str, Any] = field(default_factory=dict)
    """The sub-agents that have stopped on those calls, by `run_name`."""

    @property
    def details(self) -> dict[str, Any]:
        """For whoever is shown the pause: the first inner call's, and then all of them."""
        calls = [
            held.details | held.ask.action.model_dump(include={"name", "arguments"})
            for _, held in self.held.values()
        ]
        return calls[0] | {"calls": calls}

    def answer_for(self, call_id: str) -> FrameworkAnswer | None:
        """The yes, if this inner call is one of those that the pause showed."""
        return self.answer if call_id in self.saved.get("asks", {}).values() else None

    def keep_run(self, name: str, messages: Sequence[ModelMessage], gated: set[str]) -> None:
        """Keep a sub-agent's history. `gated` has the ids of the calls that reached the gate."""
        if response := last_response(messages):
            history = list(messages[: messages.index(response) + 1])
            self.runs[name] = {
                "history": ModelMessagesTypeAdapter.dump_json(history).decode(),
                "calls": {
                    call.tool_call_id: call.tool_call_id in gated for call in response.tool_calls
                },
            }

    def resume_options(self, name: str) -> dict[str, Any]:
        """The options with which a sub-agent goes on, or none if it had not stopped."""
        run = self.saved.get("runs", {}).get(name)
        if run is None or self.answer is None:
            return {}
        calls = run["calls"]
        results = DeferredToolResults(
            approvals={key: gated or ToolDenied(_NOT_ASKED) for key, gated in calls.items()},
            answered_by=dict.fromkeys(calls, self.answer.by) if self.answer.by else {},
        )
        history = ModelMessagesTypeAdapter.validate_json(run["history"])
        return {"message_history": history, "deferred_tool_results": results}

    def save(self, messages: Sequence[ModelMessage], call_id: str) -> None:
        if response := last_response(messages):
            metadata = response.metadata or {}
            asks = {trace_id: inner_id for trace_id, (inner_id, _) in self.held.items()}
            saved = metadata.get(_SAVED, {}) | {call_id: {"asks": asks, "runs": self.runs}}
            response.metadata = metadata | {_SAVED: saved}


current_delegation: ContextVar[Delegation | None] = ContextVar("current_delegation", default=None)
current_run_name: ContextVar[str] = ContextVar("current_run_name", default="")


def saved_for(messages: Sequence[ModelMessage], call_id: str) -> dict[str, Any]:
    response = last_response(messages)
    metadata = (response.metadata if response else None) or {}
    return dict(metadata.get(_SAVED, {}).get(call_id, {}))


@cache
def wrap_agents(capabilities_for: Callable[[Agent[Any, Any], list[Any]], list[Any]]) -> None:
    """Have each run that starts inside a gated tool take its capabilities from this function.

    Pydantic AI passes no capability on to a sub-agent, so this is the one place that sees its run.
    """
    agent_class: Any = Agent
    start = agent_class.iter

    @wraps(start)
    def wrapped(self: Agent[Any, Any], user_prompt: Any = None, **options: Any) -> Any:
        if delegation := current_delegation.get():
            name = digest([self.name, user_prompt if isinstance(user_prompt, str) else None]).hex()
            current_run_name.set(name)
            options["capabilities"] = capabilities_for(
                self, list(options.get("capabilities") or ())
            )
            if not options.get("deferred_tool_results") and (
                resume := delegation.resume_options(name)
            ):
                return start(self, None, **options | resume)
        return start(self, user_prompt, **options)

    agent_class.iter = wrapped
