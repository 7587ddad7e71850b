"""Every error that we raise. Each message names the cause and the remedy."""

from importlib.util import find_spec
from typing import Any


class AntahkaranaError(Exception):
    """The base of all our errors."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        vars(self).update(details)  # kept out of `args`, so that the error survives pickling


class InvalidInput(AntahkaranaError, ValueError):
    """An argument, a file or a setting is wrong, or past a limit."""


class NotFound(AntahkaranaError, LookupError):
    """No run, memory or goal has that id."""


class Conflict(AntahkaranaError):
    """The call contradicts what is already recorded."""


class AnswerRefused(Conflict):
    """A yes or an edit would end in a denial. Nothing was changed, and the ask still waits."""

    rule: str
    """The id of the rule or limit, or the name of the built-in check, such as `halt`."""


class NotAnApprover(AntahkaranaError):
    """The policy doesn't let this person answer this ask."""


class AuditBroken(AntahkaranaError):
    """The audit log, or an export of it, is not as it was written."""


class Unavailable(AntahkaranaError):
    """A server or a model can't be used right now."""


class SchemaOutdated(Unavailable):
    """The database's schema revision doesn't match this version of the package."""


class ReadOnly(Unavailable):
    """Postgres is reachable, but refuses writes."""


class Deadlock(Unavailable):
    """Postgres rolled the transaction back to break a deadlock. It can be retried at once."""


class ModelChanged(Unavailable):
    """The embedder is not the one that made the stored vectors."""


class EmbedderDown(Unavailable):
    """The embedder is temporarily unavailable. Callers continue without a vector."""


class QueueFull(AntahkaranaError):
    """The run was refused and not stored. Try again in `retry_after` seconds."""

    retry_after: float
    """Seconds to wait before trying again."""


class ResultTimeout(AntahkaranaError, TimeoutError):
    """The wait timed out. The run `trace_id` continues, and its result can be fetched later."""

    trace_id: str
    """The run that is still in progress."""


class ActionHeld(AntahkaranaError):
    """A guarded function was not called, because its action was not allowed or not claimed."""

    trace_id: str
    """The run. After an approval, pass it to the function's `resume`."""
    status: str
    """The run's status."""
    reason: str
    """Why the function was not called."""


def missing_extra(name: str) -> Unavailable:
    """The error for an optional dependency that is not installed."""
    return Unavailable(
        f"This needs the extra {name!r}. Run `pip install '.[{name}]'` in the project's folder, "
        f"or add `[{name}]` to the antahkarana-stack that you installed."
    )


def require_extra(name: str, module: str) -> None:
    """Raise `missing_extra` unless the module that the extra installs can be imported."""
    if not find_spec(module):
        raise missing_extra(name)
