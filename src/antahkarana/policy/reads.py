"""The fields and variables that an expression names, found from its syntax."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from antahkarana.policy import syntax


@dataclass(frozen=True)
class Reads:
    paths: tuple[tuple[str, ...], ...] = ()
    """The plain fields, such as `("args", "amount")`, in the order in which they are written."""

    @property
    def variables(self) -> list[str]:
        return [path[1] for path in self.paths if path[0] == "vars" and path[1:]]


def reads_of(expression: Any) -> Reads:
    fields = _free_fields(expression, frozenset())
    return merged(Reads((tuple(syntax.path_of(node)),)) for node in fields)


def merged(parts: Iterable[Reads]) -> Reads:
    return Reads(tuple(dict.fromkeys(path for part in parts for path in part.paths)))


def variable_references(expression: Any) -> Iterator[Any]:
    """Each `vars.NAME` node. Any other use of `vars` raises `ValueError`."""
    for node in _free_fields(expression, frozenset()):
        root, *rest = syntax.path_of(node)
        if root.startswith("."):
            raise ValueError("a name can't begin with a dot")
        if root != "vars":
            continue
        for _ in rest[1:]:
            node = node.select.operand
        if not rest or node.select.test_only:  # `has` would take a failed variable for no value
            raise ValueError("a variable is read as vars.NAME, and in no other way")
        yield node


def _free_fields(message: Any, bound: frozenset[str]) -> Iterator[Any]:
    """The plain fields that don't begin with a loop's variable."""
    is_expression = message.DESCRIPTOR.name == "Expr"
    if is_expression and (path := syntax.path_of(message)):
        if path[0] not in bound and not path[0].startswith("@"):
            yield message
    elif is_expression and message.HasField("loop"):
        yield from _free_fields(message.loop.range, bound)
        yield from _free_fields(message.loop.step, bound | {message.loop.variable})
    else:
        for child in syntax.children(message):
            yield from _free_fields(child, bound)
