"""The app's own checks and redactors. Every process loads them from ANTAHKARANA_PLUGINS."""

import os
import sys
from collections.abc import Awaitable, Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from antahkarana.contracts.errors import AntahkaranaError, InvalidInput, Unavailable

if TYPE_CHECKING:
    from antahkarana.contracts.proposal import Proposal

PLUGINS = "ANTAHKARANA_PLUGINS"
TIMEOUT = 2.0
MAX_TIMEOUT = 5.0
"""A worker that makes no progress for longer than a lease is taken for dead."""

CheckFunction = Callable[["Proposal"], Awaitable[str | None] | str | None]
C = TypeVar("C", bound=CheckFunction)
R = TypeVar("R", bound=Callable[[str], str])


class Check(NamedTuple):
    function: CheckFunction
    timeout: float


checks: dict[str, Check] = {}
redactors: dict[str, Callable[[str], str]] = {}


def check(name: str, *, timeout: float = TIMEOUT) -> Callable[[C], C]:
    """Register a function, plain or async, for the rules that say `check: NAME`.

    It is given a `Proposal`, and returns None, or the reason why the action should not go ahead.
    If it raises, returns anything else or takes over `timeout` seconds, the action is denied.
    """
    if not (isinstance(name, str) and name.strip()):
        raise InvalidInput('A check needs a name, as in @antahkarana.check("sanctions").')
    if not 0 < timeout <= MAX_TIMEOUT:
        raise InvalidInput(f"A check's timeout must be over 0, and at most {MAX_TIMEOUT:g} s.")

    def register(function: C) -> C:
        if name in checks and _full_name(checks[name].function) != _full_name(function):
            raise InvalidInput(f"Two checks are named {name!r}. Rename one.")
        checks[name] = Check(function, timeout)
        return function

    return register


def redactor(function: R) -> R:
    """Register a function that rewrites each text before it is stored.

    If it raises, or returns no string, the call that brought the text is refused.
    """
    name = _full_name(function)
    is_named = "<lambda>" not in name and hasattr(function, "__qualname__")
    redactors[name if is_named else f"{name} {len(redactors)}"] = function
    return function


def load() -> None:
    """Import the modules that the environment names. It raises `Unavailable` if one fails."""
    if modules := os.environ.get(PLUGINS):
        _import_all(modules)


def loaded_names() -> list[str]:
    """What this process has, as `check NAME` and `redactor NAME`."""
    return [*(f"check {name}" for name in checks), *(f"redactor {name}" for name in redactors)]


def redact(text: str) -> str:
    """Apply every redactor. Nothing may be stored if this raises."""
    load()
    for name, function in tuple(redactors.items()):
        try:
            text = function(text)
            cause = None if isinstance(text, str) else f"returned {type(text).__name__}"
        except Exception as error:  # noqa: BLE001 (its message may hold what was to be redacted)
            cause = f"raised {type(error).__name__}"
        if cause:
            raise InvalidInput(f"The redactor {name} {cause}, so nothing was stored.")
        text = text if text.strip() else "…"
    return text


def redact_json(value: Any) -> Any:
    """Redact every string in a JSON value, keys too."""
    load()
    return _redact_strings(value) if redactors else value


def is_redacted(value: Any) -> bool:
    """Whether a redactor changes a JSON value, or fails on it."""
    try:
        return bool(redact_json(value) != value)
    except AntahkaranaError:
        return True


def _redact_strings(value: Any) -> Any:
    match value:
        case dict():
            redacted = {}
            for number, (key, item) in enumerate(value.items(), 1):
                name = _redact_strings(key)  # two keys may become one
                redacted[f"{name} {number}" if name in redacted else name] = _redact_strings(item)
            return redacted
        case list() | tuple():
            return [_redact_strings(item) for item in value]
        case str() if value.strip():
            return redact(value)
    return value


@cache
def _import_all(modules: str) -> None:
    if "" not in sys.path:  # as for Celery's and Gunicorn's apps, the working folder is searched
        sys.path.append("")
    for module in modules.replace(",", " ").split():
        try:
            import_module(module)
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            raise Unavailable(f"{module}, in {PLUGINS}, can't be imported ({cause}).") from error


def _full_name(function: Callable[..., object]) -> str:
    return f"{getattr(function, '__module__', '')}.{getattr(function, '__qualname__', 'callable')}"
