"""One CEL condition: true, false, or an error that quotes nothing of the user's."""

import re
from functools import cache
from typing import Any

from cel_expr_python import cel

from antahkarana.policy.deadline import TOO_COSTLY, Deadline
from antahkarana.policy.strict import compile_strictly


class ConditionError(Exception):
    """A condition can't be compiled or evaluated."""


class Variables:
    """What conditions are evaluated on. They share one deadline."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.deadline = Deadline()
        in_time = cel.Function("in_time", [], False, self.deadline.is_ahead, cel.Type.BOOL)
        self.activation = _env().Activation(values, [in_time])


class Condition:
    def __init__(self, source: str) -> None:
        self.source = source
        try:
            returns = _env().compile(source).return_type()
            self._program = compile_strictly(_env(), source)
        except (RuntimeError, ValueError) as error:
            first_line = str(error).splitlines()[0]
            raise ConditionError(re.sub(r"^.*?<input>:\S+ ", "", first_line)) from None
        if returns not in (cel.Type.BOOL, cel.Type.DYN):
            raise ConditionError(f"it gives a {returns.name().lower()}, not true or false")

    def holds(self, variables: Variables) -> bool:
        try:
            result = self._program.eval(variables.activation)
        except RuntimeError as error:
            raise ConditionError(self._explain(str(error))) from None
        if not variables.deadline.is_ahead():  # a loop may have been cut short
            raise ConditionError(TOO_COSTLY)
        if result.type() == cel.Type.BOOL:  # an error is a value too, and a truthy one
            return result.value() is True
        if result.type() == cel.Type.ERROR:
            raise ConditionError(self._explain(result.value()))
        raise ConditionError("it gives neither true nor false")

    def _explain(self, error: str) -> str:
        """CEL's message can hold an argument's value, and reasons outlive an erased run."""
        if missing := re.search(r'Key not found in map : "?(.*?)"?$', error):
            named = missing[1] in re.findall(r"[\w-]+", self.source)
            return f"the field {missing[1]!r} is missing" if named else "a key is missing"
        if types := re.search(r"No matching overloads found.*?(\([\w, ]*\))?$", error):
            return f"a value has the wrong type {types[1] or ''}".strip()
        if "Iteration budget" in error:
            return TOO_COSTLY
        return "a value is missing, out of range or of the wrong type"


@cache
def _env() -> cel.Env:
    fields = cel.Type.Map(cel.Type.STRING, cel.Type.DYN)
    return cel.NewEnv(
        variables={"args": fields, "facts": fields, "source": fields, "agent": cel.Type.STRING},
        functions=[cel.FunctionDecl("in_time", [cel.Overload("in_time", cel.Type.BOOL)])],
    )
