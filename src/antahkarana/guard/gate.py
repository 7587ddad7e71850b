"""Proposing a call, or finding the one that was held, and claiming it."""

import asyncio
import inspect
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from inspect import BoundArguments
from typing import Any

from pydantic_core import to_json

from antahkarana.contracts.errors import ActionHeld, InvalidInput
from antahkarana.contracts.request import CALL, Action
from antahkarana.contracts.result import CognitiveResult
from antahkarana.contracts.values import Json, Name
from antahkarana.guard.arguments import Arguments
from antahkarana.guard.attempt import Attempt, Claimed
from antahkarana.guard.client import Client
from antahkarana.guard.covering import current_cover
from antahkarana.guard.outcomes import ErrorRules
from antahkarana.guard.plain import NotJsonable, plain
from antahkarana.utils.parsing import parse
from antahkarana.utils.threads import in_thread

Facts = Callable[..., Any]


@dataclass(frozen=True)
class Proposal:
    """A call, and the action that stands for it."""

    call: BoundArguments
    action: Action
    snapshot: dict[str, str]
    trace_id: str | None = None
    """The run that was held, when the call is resumed."""


@dataclass(frozen=True)
class GuardedFunction:
    """A function with its `guard` settings. It proposes and claims each call's action."""

    mind: Client
    action: str
    function: Any
    arguments: Arguments
    facts: Facts | None
    options: dict[str, Any]
    rules: ErrorRules

    def held_proposal(self, trace_id: str, receiver: tuple[Any, ...]) -> Proposal:
        action = self.mind.result(trace_id).action
        if action is None or action.name != self.action:
            raise InvalidInput(f"The run {trace_id} did not propose {self.action!r}.")
        if self.mind.action_status(trace_id).edited:
            call = self.arguments.to_edited_call(action, receiver)
        else:
            call = self.arguments.to_call(action, receiver)
        return Proposal(call, action, self.arguments.snapshot(call), trace_id)

    def held_by_inner_guard(self, trace_id: str) -> bool:
        """Whether the function has a second guard, and the run is not this guard's."""
        if not hasattr(self.function, "resume"):
            return False
        action = self.mind.result(trace_id).action
        return action is not None and action.name != self.action

    def enter(self, call: BoundArguments, held: Proposal | None = None) -> Claimed:
        """Claim a new call's action, or that of a call that was held. Or raise `ActionHeld`."""
        facts = self._load_facts(call)
        proposal = held or self._new_proposal(call)
        attempt = self._claim(proposal, facts)
        return attempt, partial(self._call, proposal, attempt)

    async def enter_async(self, call: BoundArguments, held: Proposal | None = None) -> Claimed:
        facts = self._load_facts(call)
        try:
            facts = await facts if inspect.isawaitable(facts) else facts
        except Exception as error:  # noqa: BLE001
            facts = error
        proposal = held or self._new_proposal(call)
        claimed: Future[Attempt] = Future()
        try:
            await in_thread(lambda: claimed.set_result(self._claim(proposal, facts)))
        except asyncio.CancelledError:  # the thread goes on, and nobody will use its claim
            claimed.add_done_callback(lambda done: done.result().abandon())
            raise
        attempt = claimed.result()
        return attempt, partial(self._call, proposal, attempt)

    def _new_proposal(self, call: BoundArguments) -> Proposal:
        action = self.arguments.to_action(self.action, call)
        return Proposal(call, action, self.arguments.snapshot(call))

    def _call(self, proposal: Proposal, attempt: Attempt) -> Any:
        """Call the function with the values that were proposed."""
        self.arguments.undo_changes(proposal.call, proposal.action, proposal.snapshot)
        attempt.started = True
        return self.function(*proposal.call.args, **proposal.call.kwargs)

    def _load_facts(self, call: BoundArguments) -> Any:
        try:
            return self.facts(*call.args, **call.kwargs) if self.facts else {}
        except Exception as error:  # noqa: BLE001
            return error

    def _claim(self, proposal: Proposal, facts: object) -> Attempt:
        loaded, error = _facts_as_json(facts)
        if proposal.trace_id is None:
            options = self._options(proposal.call)
            cover = current_cover.get()
            if cover and not self.facts and cover.take(proposal.action, options):
                return Attempt(self.mind, cover.trace_id, self.rules, reports=False)
            result = self._propose(proposal, options, loaded, error)
        else:
            result = self.mind.result(proposal.trace_id)
        if not result.allowed:
            self._refuse_if_not_resumable(proposal.action, result)
            raise _held_error(result, result.block_reason or result.status)
        if result.action and result.action.fingerprint != proposal.action.fingerprint:
            raise _held_error(result, "An approver has edited it. Resume it to make that call.")
        if error:
            raise _held_error(result, f"The facts could not be loaded: {error}.")
        fresh = loaded if proposal.trace_id and self.facts else None
        if not self.mind.claim(result.trace_id, fresh):
            refusal = self.mind.action_status(result.trace_id).refusal
            raise _held_error(result, refusal or "It is claimed already, or has lapsed.")
        return Attempt(self.mind, result.trace_id, self.rules)

    def _options(self, call: BoundArguments) -> dict[str, Any]:
        options = {
            name: value(*call.args, **call.kwargs) if callable(value) else value
            for name, value in self.options.items()
        }
        if "realm" in options:
            parse(Name, options["realm"], "realm")
        return options

    def _propose(
        self, proposal: Proposal, options: dict[str, Any], facts: object, error: str | None
    ) -> CognitiveResult:
        if not (text := options.pop("text", None)):
            text = f"{self.action} {to_json(proposal.action.arguments).decode()}"
            options["source"] = {"kind": CALL, **dict(options.get("source") or {})}
        action = dict(proposal.action, facts=facts, facts_error=error)
        return self.mind.process_cognitive(text, action=action, **options)

    def _refuse_if_not_resumable(self, action: Action, result: CognitiveResult) -> None:
        if action.resume_error and result.blocked:
            objections = (each for layer in result.impressions for each in layer.objections)
            if any(objection.rule == "resume" for objection in objections):
                raise InvalidInput(
                    f"The action {self.action!r} would have to wait, and could not be resumed: "
                    f"{action.resume_error}.",
                    trace_id=result.trace_id,
                )


def _facts_as_json(facts: object) -> tuple[dict[str, Any], str | None]:
    if isinstance(facts, Exception):
        return {}, f"the loader raised {type(facts).__name__}"
    try:
        return parse(Json, plain(facts, read_iterators=True)), None
    except (InvalidInput, NotJsonable):
        return {}, "the loader gave no mapping that JSON can hold"


def _held_error(result: CognitiveResult, reason: str) -> ActionHeld:
    details = {"trace_id": result.trace_id, "status": result.status, "reason": reason}
    return ActionHeld(f"The action is held (run {result.trace_id}): {reason}", **details)
