"""Which entries of `seen` or `done` can pass a loop's test, found from the test's syntax."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, NamedTuple

from antahkarana.policy import syntax

Path = tuple[str, ...]
REQUEST_VALUES = ("args", "facts", "source", "agent", "realm", "session", "speaker", "on_behalf_of")

_MATCHED_FIELDS = ("name", "args", "result", "session", "outcome")
_OPPOSITES = {"_!=_": "_==_", "_>_": "_<=_", "_>=_": "_<_", "_<_": "_>=_", "_<=_": "_>_"}
_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
_DURATION_PART = r"(\d+(?:\.\d*)?)(h|ms|m|s)"
_LONGEST_SPAN = timedelta(days=36_500)


class Match(NamedTuple):
    """An entry's field equals one of the `constants`, or else the request's value at `source`."""

    field: Path
    constants: tuple[object, ...] = ()
    source: Path = ()


@dataclass(frozen=True)
class Selection:
    """The entries that can change the result of one use of a list. The default is all of them."""

    matches: tuple[Match, ...] = ()
    within: timedelta | None = None
    newest: int | None = None
    """Of those that match, only this many can matter."""

    @property
    def names(self) -> frozenset[str] | None:
        """The tools or actions that it is confined to. None stands for all."""
        named = (each for each in self.matches if each.field == ("name",) and each.constants)
        return next((frozenset(map(str, each.constants)) for each in named), None)


class _Time(NamedTuple):
    """A sum of multiples of the entry's `at`, of `now` and of a second."""

    at: int = 0
    now: int = 0
    seconds: float = 0

    def plus(self, other: "_Time", sign: int) -> "_Time":
        return _Time(
            self.at + sign * other.at,
            self.now + sign * other.now,
            self.seconds + sign * other.seconds,
        )


@dataclass(frozen=True)
class Operands:
    """Reads the operands of comparisons, inside loops whose variables are `bound`."""

    variables: Mapping[str, Any]
    bound: Collection[str]
    entry: str = ""
    """The variable of the loop whose test is being read."""

    def narrow(self, selection: Selection, test: Any, *, negated: bool = False) -> Selection:
        """Confine a selection to the entries for which a test can be true, or if `negated` false.

        `newest` stays only if the selection says all that the test does.
        """
        for function, operands in _conjuncts(test, negated):
            if match := self._match(function, operands):
                selection = replace(selection, matches=(*selection.matches, match))
            elif within := self._span(function, operands):
                selection = replace(selection, within=min(within, selection.within or within))
            else:
                selection = replace(selection, newest=None)
        return selection

    def is_given(self, node: Any) -> bool:
        """Whether it is written in the policy, or is a plain field of the request."""
        return bool(self._constants(node.list.elements or [node]) or self._request_path(node))

    def _match(self, function: str, operands: list[Any]) -> Match | None:
        if function == "@in" and (field := self._entry_field(operands[0])):
            constants = self._constants(self._resolved(operands[1])[0].list.elements)
            return Match(field, constants) if constants else None
        for ours, other in (operands, operands[::-1]) if function == "_==_" else ():
            constants = self._constants([other])
            source = self._request_path(other)
            if (field := self._entry_field(ours)) and (constants or source):
                return Match(field, constants, source)
        return None

    def _span(self, function: str, operands: list[Any]) -> timedelta | None:
        """How recent an entry must be, for any arrangement of `now - d.at < duration("1h")`."""
        if function not in ("_<_", "_<=_", "_>_", "_>=_"):
            return None
        less, more = map(self._time, operands if "<" in function else operands[::-1])
        if less is None or more is None:
            return None
        at, now, seconds = more.plus(less, -1)
        is_span = (at, now) == (1, -1) and 0 < seconds < _LONGEST_SPAN.total_seconds()
        return timedelta(seconds=seconds) if is_span else None

    def _time(self, node: Any) -> _Time | None:
        node, operands = self._resolved(node)
        call = node.call
        path = syntax.path_of(node)
        if path == [operands.entry, "at"]:
            return _Time(at=1)
        if path == ["now"] and "now" not in operands.bound:
            return _Time(now=1)
        if call.function == "duration":
            written = call.args[0].constant.string
            if re.fullmatch(f"(?:{_DURATION_PART})+", written):
                parts = re.findall(_DURATION_PART, written)
                return _Time(seconds=sum(float(count) * _SECONDS[unit] for count, unit in parts))
        if call.function in ("_+_", "_-_"):
            left, right = map(operands._time, call.args)
            return left and right and left.plus(right, 1 if call.function == "_+_" else -1)
        return None

    def _entry_field(self, node: Any) -> Path:
        path = syntax.path_of(node)
        is_matched = len(path) > 1 and path[0] == self.entry and path[1] in _MATCHED_FIELDS
        return tuple(path[1:]) if is_matched else ()

    def _request_path(self, node: Any) -> Path:
        node, operands = self._resolved(node)
        path = syntax.path_of(node)
        is_free = path and path[0] in REQUEST_VALUES and path[0] not in operands.bound
        return tuple(path) if is_free else ()

    def _constants(self, nodes: Collection[Any]) -> tuple[object, ...]:
        """The values of the nodes, if each is a string, an integer or a boolean."""
        values = tuple(syntax.constant_of(self._resolved(node)[0]) for node in nodes)
        return () if None in values else values

    def _resolved(self, node: Any) -> tuple[Any, "Operands"]:
        """Follow `vars.NAME` to its expression, which sees no loop's variable."""
        path = syntax.path_of(node)
        is_variable = len(path) == 2 and path[0] == "vars" and "vars" not in self.bound
        if is_variable and path[1] in self.variables:
            return Operands(self.variables, ())._resolved(self.variables[path[1]])
        return node, self


def _conjuncts(node: Any, negated: bool) -> Iterator[tuple[str, list[Any]]]:
    """The calls that must all be true for a test to be true, or if `negated` for it to be false."""
    call = node.call
    if call.function == "!_":
        yield from _conjuncts(call.args[0], not negated)
    elif call.function == ("_||_" if negated else "_&&_"):
        for operand in call.args:
            yield from _conjuncts(operand, negated)
    else:
        yield _OPPOSITES.get(call.function, "") if negated else call.function, list(call.args)
