"""The decorator, for plain functions, coroutine functions and both kinds of generator."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from antahkarana.contracts.values import Name
from antahkarana.guard.arguments import Arguments
from antahkarana.guard.attempt import Attempt, Claimed, claim_and_iterate
from antahkarana.guard.client import Client
from antahkarana.guard.gate import Facts, GuardedFunction
from antahkarana.guard.outcomes import ErrorRules, Errors
from antahkarana.utils.parsing import parse
from antahkarana.utils.threads import in_thread

F = TypeVar("F", bound=Callable[..., Any])
Wrappers = tuple[Callable[..., Any], Callable[..., Any]]
"""A guarded function, and its `resume`."""


def guard(
    mind: Client,
    action: str,
    facts: Facts | None,
    failures: Errors,
    unknown: Errors,
    options: dict[str, Any],
) -> Callable[[F], F]:
    rules = ErrorRules.parse(failures, unknown)
    if "realm" in options and not callable(options["realm"]):
        parse(Name, options["realm"], "realm")
    async_facts = _is_kind(inspect.iscoroutinefunction, facts)

    def decorate(function: F) -> F:
        name = parse(Name, action, "action.name")
        target = GuardedFunction(mind, name, function, Arguments(function), facts, options, rules)
        if _is_kind(inspect.iscoroutinefunction, function):
            guarded, resume = _guard_async(target)
        elif async_facts and _is_kind(inspect.isasyncgenfunction, function):
            guarded, resume = _guard_async_generator(target)
        else:
            guarded, resume = _guard(target)
        guarded = wraps(function)(guarded)
        vars(guarded)["resume"] = resume
        return cast(F, guarded)

    return decorate


def _guard(target: GuardedFunction) -> Wrappers:
    """Wrap a function or a generator. Both claim at the call, and raise `ActionHeld` there."""
    is_generator = _is_kind(inspect.isgeneratorfunction, target.function)
    is_async_generator = _is_kind(inspect.isasyncgenfunction, target.function)

    def run(attempt: Attempt, start: Callable[[], Any]) -> Any:
        if is_generator:
            return attempt.abandon_if_dropped(attempt.iterate(start))
        if is_async_generator:
            return attempt.abandon_if_dropped(attempt.iterate_async(start))
        with attempt.reporting_errors():
            value = start()
        return attempt.follow(value)

    def guarded(*args: Any, **kwargs: Any) -> Any:
        return run(*target.enter(target.arguments.bind(*args, **kwargs)))

    def resume(trace_id: str, *receiver: Any) -> Any:
        if target.held_by_inner_guard(trace_id):
            return target.function.resume(trace_id, *receiver)
        held = target.held_proposal(trace_id, receiver)
        return run(*target.enter(held.call, held))

    return guarded, resume


def _guard_async(target: GuardedFunction) -> Wrappers:
    async def guarded(*args: Any, **kwargs: Any) -> Any:
        attempt, start = await target.enter_async(target.arguments.bind(*args, **kwargs))
        return await attempt.wait(start)

    async def resume(trace_id: str, *receiver: Any) -> Any:
        if await in_thread(target.held_by_inner_guard, trace_id):
            return await target.function.resume(trace_id, *receiver)
        held = await in_thread(target.held_proposal, trace_id, receiver)
        attempt, start = await target.enter_async(held.call, held)
        return await attempt.wait(start)

    return guarded, resume


def _guard_async_generator(target: GuardedFunction) -> Wrappers:
    """Wrap an async generator whose facts are async. It claims at its first step."""

    def guarded(*args: Any, **kwargs: Any) -> Any:
        return claim_and_iterate(
            partial(target.enter_async, target.arguments.bind(*args, **kwargs))
        )

    def resume(trace_id: str, *receiver: Any) -> Any:
        async def claim() -> Claimed:
            held = await in_thread(target.held_proposal, trace_id, receiver)
            return await target.enter_async(held.call, held)

        return claim_and_iterate(claim)

    return guarded, resume


def _is_kind(kind: Callable[[Any], bool], function: Any) -> bool:
    """Apply a test of `inspect` to a function, or to an object's `__call__`."""
    return kind(function) or (callable(function) and kind(type(function).__call__))
