"""Turning a call into an action's arguments, and those arguments back into the same call."""

import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from inspect import BoundArguments, Parameter
from typing import Any

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.request import Action, digest
from antahkarana.contracts.values import Json
from antahkarana.guard.classes import ClassResolver
from antahkarana.guard.hints import JSON, hint_for, rebuild, same
from antahkarana.guard.plain import NotJsonable, plain
from antahkarana.utils.parsing import parse

RECEIVERS = ("self", "cls")


class Arguments:
    """The arguments of one function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            self._signature = inspect.signature(function, eval_str=True)
        except NameError:  # an annotation that only the type checker can see
            self._signature = inspect.signature(function)
        self._parameters = self._signature.parameters
        annotations = (parameter.annotation for parameter in self._parameters.values())
        self._classes = ClassResolver(function, annotations)
        owner = getattr(function, "__qualname__", "").rpartition(".")[0]
        self._is_method = bool(owner) and not owner.endswith("<locals>")

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        call = self._signature.bind(*args, **kwargs)
        call.apply_defaults()
        return call

    def to_action(self, name: str, call: BoundArguments) -> Action:
        """The action for a call, with `resume_error` set if the call can't be rebuilt from it."""
        values, error = self._values_by_name(call)
        arguments = _as_json(values)
        hints = {}
        for key, data in arguments.items():
            try:
                if (hint := self._find_hint(key, values[key], data)) is not None:
                    hints[key] = hint
            except LookupError:
                error = error or (
                    f"the argument {key[:50]!r} ({type(values[key]).__name__[:50]}) can't be "
                    "rebuilt from its JSON; pass plain data or an id, or annotate its exact class"
                )
        try:
            parse(Json, hints)
        except InvalidInput:
            hints = {}
            error = "the arguments have too many parts to be rebuilt; pass plain data or an id"
        return Action(
            name=name, arguments=arguments, argument_types=hints or None, resume_error=error
        )

    def to_call(self, action: Action, receiver: tuple[Any, ...]) -> BoundArguments:
        """The call that an action was made from."""
        if action.resume_error:
            raise InvalidInput(f"The call can't be made again: {action.resume_error}.")
        values = {name: self._restore(action, name) for name in action.arguments}
        call = self._signature.bind_partial(*receiver)
        for name, parameter in self._parameters.items():
            if parameter.kind is Parameter.VAR_KEYWORD:
                call.arguments[name] = values
                values = {}
            elif name in values and not (name in RECEIVERS and name in call.arguments):
                call.arguments[name] = values.pop(name)
        if values:
            raise InvalidInput(
                f"The action has the argument {next(iter(values))!r}, which the function does not "
                "take. Resume it with the function that proposed it, or propose it again."
            )
        call.apply_defaults()
        return self.bind(*call.args, **call.kwargs)

    def to_edited_call(self, action: Action, receiver: tuple[Any, ...]) -> BoundArguments:
        """The call for an edited action. It must give every argument: the gate saw no default."""
        with suppress(TypeError):
            call = self.to_call(action, receiver)
            if digest(_as_json(self._values_by_name(call)[0])) == digest(action.arguments):
                return call
        raise InvalidInput(
            "The edited arguments don't fit the function exactly, so it was not called. An edit "
            "must give every argument, in the form in which it was proposed."
        )

    def snapshot(self, call: BoundArguments) -> dict[str, str]:
        """Each argument as JSON text, to notice a later change of it."""
        texts = {}
        for name, value in self._values_by_name(call)[0].items():
            with suppress(InvalidInput):
                texts[name] = json.dumps(_as_json({name: value}))
        return texts

    def undo_changes(self, call: BoundArguments, action: Action, before: dict[str, str]) -> None:
        """Replace each argument that has changed since the snapshot with the action's value."""
        now = self.snapshot(call)
        for name in action.arguments:
            if now.get(name) == before.get(name):
                continue
            if action.resume_error:
                raise InvalidInput(
                    f"The argument {name!r} changed after it was proposed. Pass a copy of it."
                )
            keywords = call.arguments if self._parameter(name) else self._keywords(call)
            keywords[name] = self._restore(action, name)

    def _values_by_name(self, call: BoundArguments) -> tuple[dict[str, Any], str | None]:
        """Return the arguments as the rules see them, and any reason the call can't be resumed."""
        values: dict[str, Any] = {}
        error = None
        for position, (name, value) in enumerate(call.arguments.items()):
            if self._parameters[name].kind is Parameter.VAR_KEYWORD:
                # A keyword must not hide the positional argument of the same name from the rules.
                clashes = {key: item for key, item in value.items() if key in values}
                values |= {key: item for key, item in value.items() if key not in clashes}
                if clashes:
                    error = (
                        f"the keyword {next(iter(clashes))[:50]!r} has the name of a positional "
                        "argument; rename one of them"
                    )
                    if values.setdefault(name, clashes) is not clashes:
                        raise InvalidInput(f"The call can't be proposed: {error}.")
            elif name not in RECEIVERS or self._is_data(value, first=position == 0):
                values[name] = value
            elif position > 0:
                error = f"the argument {name!r} has no JSON form; pass plain data or an id"
        return values, error

    def _is_data(self, value: Any, *, first: bool) -> bool:
        """Whether a parameter named `self` or `cls` holds an argument, and not a receiver."""
        if first and self._is_method:
            return type(value) in (bool, int, float, str)
        with suppress(InvalidInput):
            _as_json({"": value})
            return True
        return False

    def _find_hint(self, name: str, value: Any, data: Any) -> Any:
        """Return a type hint that rebuilds `value` from `data`, or None if the annotation does.

        Raise `LookupError` if neither works.
        """
        hints = [None]
        with suppress(RecursionError, NotJsonable):  # a field that JSON omits can hold anything
            hint = hint_for(value, self._classes)
            hints = [None, hint] if hint == JSON else [hint, None]
        for hint in hints:
            with suppress(Exception):  # this runs the app's validators and comparisons
                if same(value, self._rebuild(name, data, hint)):
                    return hint
        raise LookupError(name)

    def _restore(self, action: Action, name: str) -> Any:
        hint = (action.argument_types or {}).get(name)
        try:
            return self._rebuild(name, action.arguments[name], hint)
        except Exception as error:
            raise InvalidInput(
                f"The argument {name!r} can't be rebuilt here. Resume it with the code that "
                f"proposed it, or propose it again. {error}"
            ) from error

    def _rebuild(self, name: str, data: Any, hint: Any) -> Any:
        data = json.loads(json.dumps(data))  # a deep copy, exactly as it would be stored
        if hint is not None:
            return rebuild(data, hint, self._classes)
        parameter = self._parameter(name)
        annotation: Any = parameter.annotation if parameter else Parameter.empty
        if annotation is Parameter.empty or isinstance(annotation, str):
            return data
        if parameter and parameter.kind is Parameter.VAR_POSITIONAL:
            return tuple(parse(annotation, item) for item in data)
        return parse(annotation, data)

    def _parameter(self, name: str) -> Parameter | None:
        """The parameter of that name, or None if the name goes into `**kwargs`."""
        parameter = self._parameters.get(name)
        return None if parameter is None or parameter.kind is Parameter.VAR_KEYWORD else parameter

    def _keywords(self, call: BoundArguments) -> Any:
        """The call's `**kwargs`, which is always the last parameter."""
        return call.arguments[list(self._parameters)[-1]]


def _as_json(values: dict[str, Any]) -> dict[str, Any]:
    arguments = {}
    for name, value in values.items():
        try:
            arguments[name] = plain(value, 1)
        except NotJsonable as error:
            raise InvalidInput(f"The argument {name!r} {error}.") from None
    return parse(Json, arguments, "action.arguments")
