"""The values that a rule or a limit read, for a person who wants to know why it objected."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from antahkarana.contracts.policy import ActionLimit, Rule
from antahkarana.contracts.request import Request
from antahkarana.policy.conditions import ConditionError, Expression, Scope
from antahkarana.policy.history import Histories
from antahkarana.policy.rulebook import Rulebook

MAX_CHARACTERS = 500
MISSING = "(missing)"


def values_read(
    rulebook: Rulebook, request: Request, histories: Histories, check_id: str
) -> dict[str, Any]:
    """Return the values by their names, such as `args.amount`. A built-in check has none."""
    compiled = rulebook.compiled
    checks: list[tuple[Rule | ActionLimit, Sequence[Expression | None]]] = [
        *((rule.settings, [rule.require]) for rule in compiled.rules),
        *((limit.settings, [limit.sum, limit.per]) for limit in compiled.limits),
    ]
    for settings, expressions in checks:
        if settings.id == check_id:
            history = histories.get(rulebook.policy.mode_of(settings.mode))
            paths = [path for each in expressions if each for path in each.reads.paths]
            with rulebook.scope(request, history) as scope:
                return {".".join(path): _shortened(_value_at(scope, path)) for path in paths}
    return {}


def _value_at(scope: Scope, path: Sequence[str]) -> Any:
    try:
        value = {"vars": {path[1]: scope.variable(path[1])}} if path[0] == "vars" else scope.values
        for name in path:
            value = value[name]
    except (ConditionError, KeyError, TypeError):
        return MISSING
    return to_jsonable_python(value, fallback=_as_text, bytes_mode="base64", inf_nan_mode="strings")


def _as_text(value: Any) -> str:
    """A time or a duration, which CEL holds as protobuf."""
    return str(value.ToJsonString() if hasattr(value, "ToJsonString") else value)


def _shortened(value: Any) -> Any:
    text = to_json(value).decode()
    return value if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
