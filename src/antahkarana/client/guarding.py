"""`@mind.guard`: propose, claim, call and report, around a function."""

import asyncio
import inspect
import logging
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import wraps
from typing import Any, TypeVar, cast

from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python

from antahkarana.client.actions import Actions
from antahkarana.contracts.errors import ActionHeld, AntahkaranaError, InvalidInput
from antahkarana.contracts.request import CALL
from antahkarana.contracts.result import CognitiveResult
from antahkarana.contracts.values import MAX_DEPTH, Json, parse

log = logging.getLogger(__name__)

F = TypeVar("F", bound=Callable[..., Any])
Facts = Callable[..., Any]


class Guarding(Actions):
    def guard(self, action: str, *, facts: Facts | None = None, **options: Any) -> Callable[[F], F]:
        """Gate a function, plain or async, whose arguments become the action's.

        It is called only if the action is allowed and claimed. Otherwise `ActionHeld` is raised,
        and after an approval `function.resume(trace_id)` makes the call that was approved.

        `facts` is called with the same arguments, and if it fails the action is denied. `options`
        are those of `process_cognitive`, and `text`. Each may be a function of the arguments too.
        """

        def decorate(function: F) -> F:
            gate = _Gate(self, action, function, facts, options)
            is_async = inspect.iscoroutinefunction(function)
            guarded = _guard_async(gate) if is_async else _guard(gate)
            return cast(F, wraps(function)(guarded))

        return decorate


class _Gate:
    def __init__(
        self,
        mind: Actions,
        action: str,
        function: Any,
        facts: Facts | None,
        options: dict[str, Any],
    ) -> None:
        self.mind, self.function, self.facts = mind, function, facts
        self._action, self._options = action, options
        try:
            self._signature = inspect.signature(function, eval_str=True)
        except NameError:  # an annotation that only the type checker can see
            self._signature = inspect.signature(function)

    def enter(self, call: inspect.BoundArguments, facts: object, trace_id: str | None) -> str:
        """Claim the action: a new proposal, or with `trace_id` one that was held."""
        loaded, error = _checked(facts)
        if trace_id is None:
            result, fresh = self._propose(call, loaded, error), None
        else:
            result, fresh = self.mind.result(trace_id), loaded if self.facts else None
        if not result.allowed:
            raise _held(result, result.block_reason or result.status)
        if error:
            raise _held(result, f"The facts could not be loaded: {error}.")
        if not self.mind.claim(result.trace_id, fresh):
            entry = self.mind.receipt(result.trace_id)["action_ledger"] or {}
            raise _held(result, entry.get("refusal") or "It is claimed already, or has lapsed.")
        return result.trace_id

    def bind(self, *args: Any, **kwargs: Any) -> inspect.BoundArguments:
        call = self._signature.bind(*args, **kwargs)
        call.apply_defaults()
        return call

    def approved_call(self, trace_id: str, receiver: tuple[Any, ...]) -> inspect.BoundArguments:
        """The call as it was proposed. Its arguments have been through JSON."""
        action = self.mind.result(trace_id).action
        if action is None or action.name != self._action:
            raise InvalidInput(f"The run {trace_id} did not propose {self._action!r}.")
        call, rest = self._signature.bind_partial(*receiver), dict(action.arguments)
        for name, parameter in self._signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                call.arguments[name] = rest
            elif name in rest:
                call.arguments[name] = _restored(rest.pop(name), parameter.annotation)
        return self.bind(*call.args, **call.kwargs)

    def _propose(
        self, call: inspect.BoundArguments, facts: object, error: str | None
    ) -> CognitiveResult:
        arguments: dict[str, Any] = {}
        for name, value in call.arguments.items():
            if self._signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD:
                arguments |= value
            elif name not in ("self", "cls"):
                arguments[name] = value
        arguments = parse(Json, _plain(arguments), "action.arguments")
        options = {
            name: value(*call.args, **call.kwargs) if callable(value) else value
            for name, value in self._options.items()
        }
        if not (text := options.pop("text", None)):
            text = f"{self._action} {to_json(arguments).decode()}"
            options["source"] = {"kind": CALL} | dict(options.get("source") or {})
        action = {
            "name": self._action,
            "arguments": arguments,
            "facts": facts,
            "facts_error": error,
        }
        return self.mind.process_cognitive(text, action=action, **options)


def _guard(gate: _Gate) -> Callable[..., Any]:
    def run(call: inspect.BoundArguments, trace_id: str | None = None) -> Any:
        try:
            facts = gate.facts(*call.args, **call.kwargs) if gate.facts else {}
        except Exception as error:  # noqa: BLE001
            facts = error
        trace_id = gate.enter(call, facts, trace_id)
        try:
            value = gate.function(*call.args, **call.kwargs)
        except Exception as error:
            _report(gate, trace_id, error)
            raise
        _report(gate, trace_id)
        return value

    def guarded(*args: Any, **kwargs: Any) -> Any:
        return run(gate.bind(*args, **kwargs))

    def resume(trace_id: str, *receiver: Any) -> Any:
        return run(gate.approved_call(trace_id, receiver), trace_id)

    vars(guarded)["resume"] = resume
    return guarded


def _guard_async(gate: _Gate) -> Callable[..., Any]:
    async def run(call: inspect.BoundArguments, trace_id: str | None = None) -> Any:
        try:
            facts = gate.facts(*call.args, **call.kwargs) if gate.facts else {}
            facts = await facts if inspect.isawaitable(facts) else facts
        except Exception as error:  # noqa: BLE001
            facts = error
        trace_id = await asyncio.to_thread(gate.enter, call, facts, trace_id)
        try:
            value = await gate.function(*call.args, **call.kwargs)
        except Exception as error:
            await asyncio.to_thread(_report, gate, trace_id, error)
            raise
        await asyncio.to_thread(_report, gate, trace_id)
        return value

    async def guarded(*args: Any, **kwargs: Any) -> Any:
        return await run(gate.bind(*args, **kwargs))

    async def resume(trace_id: str, *receiver: Any) -> Any:
        return await run(await asyncio.to_thread(gate.approved_call, trace_id, receiver), trace_id)

    vars(guarded)["resume"] = resume
    return guarded


def _report(gate: _Gate, trace_id: str, failure: Exception | None = None) -> None:
    """After a timeout or a lost connection nobody knows the outcome, so none is reported."""
    # HTTP clients' errors share no base class with the built-in ones, only these words.
    if any(
        word in kind.__name__ for kind in type(failure).__mro__ for word in ("Timeout", "Connect")
    ):
        return
    try:  # the side effect has happened, so an error from here would only invite a retry of it
        gate.mind.report(trace_id, "failure" if failure else "success")
    except AntahkaranaError as error:
        log.warning("The outcome will be 'unknown': %s", error, extra={"trace_id": trace_id})


def _checked(facts: object) -> tuple[dict[str, Any], str | None]:
    if isinstance(facts, Exception):
        return {}, f"the loader raised {type(facts).__name__}"
    try:
        return parse(Json, _plain(facts)), None
    except InvalidInput:
        return {}, "the loader gave no mapping that JSON can hold"


def _plain(value: Any, depth: int = 0) -> Any:
    """As JSON would hold it, but with a decimal as a number, which rules can compare."""
    match value:
        case _ if depth > MAX_DEPTH:
            return value
        case Decimal():
            return float(value)
        case Mapping():
            return {key: _plain(item, depth + 1) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item, depth + 1) for item in value]
        case BaseModel():
            return _plain(value.model_dump(), depth + 1)
    try:
        return to_jsonable_python(value)
    except ValueError:
        return value


def _restored(value: Any, annotation: Any) -> Any:
    """A value back in the type that its parameter declares, such as `Decimal`."""
    if annotation is inspect.Parameter.empty or isinstance(annotation, str):
        return value
    return parse(annotation, value)


def _held(result: CognitiveResult, reason: str) -> ActionHeld:
    details = {"trace_id": result.trace_id, "status": result.status, "reason": reason}
    return ActionHeld(f"The action is held (run {result.trace_id}): {reason}", **details)
