"""Compiles and evaluates CEL expressions. Its errors never quote the user's data."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from cel_expr_python import cel
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import DecodeError
from google.protobuf.timestamp_pb2 import Timestamp

from antahkarana.policy import operands, syntax
from antahkarana.policy.deadline import TOO_COSTLY, Deadline
from antahkarana.policy.needs import HISTORIES
from antahkarana.policy.reads import reads_of
from antahkarana.policy.strict import compile_strictly
from antahkarana.utils.forks import delaying_forks

_FIELDS = cel.Type.Map(cel.Type.STRING, cel.Type.DYN)
_ENV = cel.NewEnv(
    variables={
        **dict.fromkeys(("args", "facts", "source", "vars", "params"), _FIELDS),
        **dict.fromkeys(("agent", "realm", "session", "speaker", "on_behalf_of"), cel.Type.STRING),
        **dict.fromkeys(("tenant", "text"), cel.Type.STRING),
        **dict.fromkeys(HISTORIES, cel.Type.List(_FIELDS)),
        "now": cel.Type.TIMESTAMP,
    },
    functions=[
        cel.FunctionDecl("in_time", [cel.Overload("in_time", cel.Type.BOOL)]),
        cel.FunctionDecl(
            "read_variable", [cel.Overload("read_variable", cel.Type.LIST, [cel.Type.STRING])]
        ),
        *(
            cel.FunctionDecl(name, [cel.Overload(name, cel.Type.BOOL, [cel.Type.LIST])])
            for name in ("is_like_items", *(check.__name__ for check in operands.CHECKS))
        ),
    ],
)
_RESULTS = {
    "true or false": (cel.Type.BOOL,),
    "a number": (cel.Type.INT, cel.Type.UINT, cel.Type.DOUBLE),
    "a string": (cel.Type.STRING,),
}
_FAILED_VARIABLE = re.compile(r"^UNKNOWN: (vars\.\w+ fails, for .*)")


class ConditionError(Exception):
    """An expression can't be compiled or evaluated."""


class Expression:
    """A compiled expression. `gives` is "true or false", "a number", "a string" or None (any)."""

    def __init__(self, source: str, gives: str | None = None) -> None:
        self.source = source
        self._gives = gives
        try:
            with delaying_forks():
                returns = _ENV.compile(source).return_type()
                self._program = compile_strictly(_ENV, source)
                self.tree = syntax.parse(_ENV, source)[1].expr
                self.reads = reads_of(self.tree)
        except (RuntimeError, ValueError, DecodeError) as error:
            first_line = str(error).splitlines()[0]
            raise ConditionError(re.sub(r"^.*?<input>:\S+ ", "", first_line)) from None
        if gives and returns not in (*_RESULTS[gives], cel.Type.DYN):
            raise ConditionError(f"it gives a {returns.name().lower()}, not {gives}")

    def evaluate(self, scope: "Scope") -> Any:
        try:
            with delaying_forks():
                result = self._program.eval(scope.activation)
        except Exception as error:  # noqa: BLE001  (whatever went wrong, the action is denied)
            raise ConditionError(self._explain(str(error), scope)) from None
        if not scope.deadline.has_time_left():  # a loop may have been cut short
            raise ConditionError(TOO_COSTLY)
        if result.type() == cel.Type.ERROR:  # an error is a value too, and a truthy one
            raise ConditionError(self._explain(result.value(), scope))
        if self._gives and result.type() not in _RESULTS[self._gives]:
            raise ConditionError(f"it doesn't give {self._gives}")
        return result.plain_value()

    def _explain(self, error: str, scope: "Scope") -> str:
        """Reword CEL's error without the argument values in it, because a reason is kept even after
        its run's text is erased.
        """
        if variable := _FAILED_VARIABLE.match(error):
            return variable[1]
        if withheld := re.match(r'UNKNOWN: No value with name "(\w+)"', error):
            return scope.withheld.get(withheld[1], "a value is missing")
        if missing := re.search(r'Key not found in map : "?(.*?)"?$', error):
            named = missing[1] in re.findall(r"[\w-]+", self.source)
            return f"the field {missing[1]!r} is missing" if named else "a key is missing"
        if operand_error := operands.MESSAGE.search(error):
            return operand_error[0]
        if types := re.search(r"No matching overloads found.*?(\([\w, ]*\))?$", error):
            return f"a value has the wrong type {types[1] or ''}".strip()
        if "Iteration budget" in error:
            return TOO_COSTLY
        return "a value is missing, out of range or of the wrong type"


class Scope:
    """The values that expressions read. All expressions evaluated in it share one deadline.

    Use it in a `with` block. `withheld` gives the cause for each value that is left out.
    """

    def __init__(
        self,
        values: dict[str, Any],
        variables: Mapping[str, Expression],
        withheld: Mapping[str, str],
    ) -> None:
        self.values = values
        self.withheld = withheld
        self.deadline = Deadline()
        self._variables = variables
        self._evaluated: dict[str, Any] = {}
        checks = [
            cel.Function(check.__name__, [cel.Type.LIST], False, check, cel.Type.BOOL)
            for check in (*operands.CHECKS, operands.FieldTypes(values).is_like_items)
        ]
        in_time = cel.Function("in_time", [], False, self.deadline.has_time_left, cel.Type.BOOL)
        read = cel.Function(
            "read_variable",
            [cel.Type.STRING],
            False,
            lambda name: [self.variable(name)],
            cel.Type.LIST,
        )
        self.activation = _ENV.Activation(values, [in_time, read, *checks])

    def __enter__(self) -> "Scope":
        return self

    def __exit__(self, *_: object) -> None:
        del self.activation  # it refers back to us, through code that the collector can't see into

    def variable(self, name: str) -> Any:
        """Return a variable's value, which is evaluated once, when it is first read."""
        if name not in self._evaluated:
            try:
                self._evaluated[name] = _as_input(self._variables[name].evaluate(self))
            except ConditionError as error:
                self._evaluated[name] = error
        if isinstance(value := self._evaluated[name], ConditionError):
            raise ConditionError(f"vars.{name} fails, for {value}")
        return value


def timestamp(moment: datetime) -> Timestamp:
    """Convert a time to protobuf, the only form that CEL takes inside a list or a map."""
    return Timestamp(
        seconds=int(moment.replace(microsecond=0).timestamp()), nanos=moment.microsecond * 1000
    )


def _as_input(value: Any) -> Any:
    match value:
        case dict():
            return {key: _as_input(item) for key, item in value.items()}
        case list():
            return [_as_input(item) for item in value]
        case datetime():
            return timestamp(value)
        case timedelta():
            duration = Duration()
            duration.FromTimedelta(value)
            return duration
    return value
