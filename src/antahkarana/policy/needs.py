"""What expressions need of the past, so that only that is loaded, and only that is kept.

It walks down the syntax, and tells each node which parts of its value matter to the one above.
Whatever it doesn't understand needs everything.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from antahkarana.policy import syntax
from antahkarana.policy.selections import Operands, Path, Selection

HISTORIES = ("seen", "done")
COMPARED = "\0"
"""The end of a path whose value is only tested for being there, or for equalling a given one."""

Paths = frozenset[Path]
"""Parts of a value. A path passes through lists, and the empty path is the whole value."""
_WHOLE: Paths = frozenset({()})
_ONLY_COMPARED: Paths = frozenset({(COMPARED,)})
_EVERY_ENTRY = Selection()
_Loops = Mapping[str, set[Path]]
"""What has been needed so far of each enclosing loop's variable."""


@dataclass(frozen=True)
class Needs:
    selections: dict[str, list[Selection]] = field(default_factory=dict)
    """Which entries are read, for each of `seen` and `done` that is read at all."""
    parts: dict[str, set[Path]] = field(default_factory=lambda: defaultdict(set))
    """Which parts are read of each value such as `args`, and of each entry of `seen` or `done`."""
    words: set[str] = field(default_factory=set)
    """The strings and the names of fields that the expressions spell out."""

    def names(self, history: str) -> frozenset[str] | None:
        """The tools or actions whose entries matter. None stands for all."""
        named = [selection.names for selection in self.selections.get(history, ())]
        return None if None in named else frozenset().union(*filter(None, named))

    def keys(self, history: str, name: str) -> list[str] | None:
        """The keys that are read of each entry's `args` or `result`. None stands for all."""
        paths = [path[1:] for path in self.parts_below(history) if path[:1] in ((), (name,))]
        is_whole = any(path[:1] in ((), (COMPARED,)) for path in paths)
        return None if is_whole else sorted({path[0] for path in paths})

    def parts_below(self, name: str) -> set[Path]:
        """The parts that are read of a value. One that is compared as a whole is read whole."""
        return {() if path == (COMPARED,) else path for path in self.parts.get(name, ())}


def needs_of(
    expressions: Iterable[Any], variables: Mapping[str, Any], keys: Iterable[Any] = ()
) -> Needs:
    """Work out what expressions need. `keys` only tell one total from another, as a `per` does."""
    walk = _Walk(variables)
    for expression in expressions:
        walk.visit(expression, _WHOLE, {})
    for expression in keys:
        walk.visit(expression, _ONLY_COMPARED, {})
    return walk.needs


class _Walk:
    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.needs = Needs()
        self._variables = variables
        self._followed: set[tuple[str, Paths, Selection]] = set()

    def visit(
        self, node: Any, paths: Paths, loops: _Loops, selection: Selection = _EVERY_ENTRY
    ) -> None:
        """Note what a node needs. With no `paths`, only the length of its value matters. If it is a
        list of entries, only those in `selection` do."""
        if node.HasField("ident"):
            self._name(node.ident.name, paths, loops, selection)
        elif node.HasField("select"):
            self._select(node.select, paths, loops, selection)
        elif node.HasField("loop"):
            self._loop(node.loop, paths, loops, selection)
        elif node.HasField("call"):
            self._call(node.call, paths, loops)
        elif node.constant.HasField("string"):
            self.needs.words.add(node.constant.string)
        else:
            pairs = ((entry.key, entry.value) for entry in node.struct.entries)
            for part in (*node.list.elements, *(each for pair in pairs for each in pair)):
                self.visit(part, _WHOLE, loops)

    def _name(self, name: str, paths: Paths, loops: _Loops, selection: Selection) -> None:
        if name in loops:
            loops[name].update(paths or _WHOLE)
        elif name in HISTORIES:
            self.needs.parts[name] |= paths
            if selection not in self.needs.selections.setdefault(name, []):
                self.needs.selections[name].append(selection)
        else:
            self.needs.parts[name] |= paths or _WHOLE

    def _select(self, select: Any, paths: Paths, loops: _Loops, selection: Selection) -> None:
        name = select.field
        if select.operand.ident.name == "vars" and "vars" not in loops:
            if (name, paths, selection) not in self._followed and name in self._variables:
                self._followed.add((name, paths, selection))
                self.visit(self._variables[name], paths, {}, selection)
            return
        self.needs.words.add(name)
        below = _ONLY_COMPARED if select.test_only else paths or _WHOLE
        self.visit(select.operand, frozenset((name, *path) for path in below), loops)

    def _call(self, call: Any, paths: Paths, loops: _Loops) -> None:
        operands = [*([call.target] if call.HasField("target") else []), *call.args]
        constants = list(map(syntax.constant_of, operands))
        if call.function == "size":
            self.visit(operands[0], frozenset(), loops)
        elif call.function == "_[_]" and type(index := constants[1]) is int:
            self.visit(operands[0], paths or _WHOLE, loops, Selection(newest=max(index, 0) + 1))
        elif call.function == "_[_]" and isinstance(key := constants[1], str):
            self.needs.words.add(key)
            self.visit(operands[0], frozenset((key, *path) for path in paths or _WHOLE), loops)
        elif call.function in ("_==_", "_!=_", "@in", "_<_", "_<=_", "_>_", "_>=_"):
            self._comparison(call.function, operands, loops)
        else:
            for operand in operands:
                self.visit(operand, _WHOLE, loops)

    def _comparison(self, function: str, operands: list[Any], loops: _Loops) -> None:
        for ours, other in (operands, operands[::-1]):
            count = syntax.constant_of(other)
            if ours.call.function == "size" and type(count) is int and function != "@in":
                counted = ours.call.args[0] if ours.call.args else ours.call.target
                self.visit(counted, frozenset(), loops, Selection(newest=max(count, 0) + 1))
            else:
                is_equality = function in ("_==_", "_!=_", "@in")
                is_given = is_equality and Operands(self._variables, loops).is_given(other)
                self.visit(ours, _ONLY_COMPARED if is_given else _WHOLE, loops)

    def _loop(self, loop: Any, paths: Paths, loops: _Loops, outer: Selection) -> None:
        """Visit a loop: CEL's form of `exists`, `all`, `exists_one`, `filter` and `map`."""
        of_entry: set[Path] = set()
        inner = {**loops, loop.variable: of_entry}
        operands = Operands(self._variables, inner, loop.variable)
        step = loop.step.call
        if step.function in ("_||_", "_&&_"):
            self.visit(step.args[1], _WHOLE, inner)
            negated = step.function == "_&&_"
            selection = operands.narrow(Selection(newest=1), step.args[1], negated=negated)
        else:
            has_test = step.function == "_?_:_"
            added = (step.args[1].call if has_test else step).args[1].list.elements
            passes_entries_on = bool(added) and added[0].ident.name == loop.variable
            if passes_entries_on:
                of_entry |= paths
            elif added:
                self.visit(added[0], paths or _WHOLE, inner)
            selection = outer if passes_entries_on else _EVERY_ENTRY
            if has_test:
                self.visit(step.args[0], _WHOLE, inner)
                selection = operands.narrow(selection, step.args[0])
        self.visit(loop.range, frozenset(of_entry), loops, selection)
