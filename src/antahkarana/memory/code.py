"""A Python folder's symbols and calls, read with tree-sitter (the extra `code`)."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from antahkarana.contracts.errors import InvalidInput, missing_extra
from antahkarana.utils.forks import delaying_forks

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_FILE_BYTES = 2_000_000
MAX_DEFINITIONS = 3
"""A call to a name with more definitions than this could mean any of them, and links to none."""
_DEFINITIONS = ("function_definition", "class_definition")


@dataclass(frozen=True)
class Symbol:
    path: str
    qualified: str
    summary: str
    calls: frozenset[str]

    @property
    def name(self) -> str:
        return self.qualified.rpartition(".")[2]


def read_symbols(folder: Path) -> list[Symbol]:
    try:
        with delaying_forks():
            import tree_sitter_python
            from tree_sitter import Language, Parser
    except ImportError:
        raise missing_extra("code") from None
    if not folder.is_dir():
        raise InvalidInput(f"{str(folder)!r} is not a folder. Name the one that holds the code.")
    parser = Parser(Language(tree_sitter_python.language()))
    return [
        symbol
        for path in _sources(folder)
        for symbol in _symbols(
            parser.parse(path.read_bytes()).root_node, path.relative_to(folder).as_posix()
        )
    ]


def call_edges(symbols: Sequence[Symbol]) -> Iterator[tuple[int, int]]:
    """Places of caller and callee. A call is matched by name, in its own file first."""
    named = defaultdict(list)
    for place, symbol in enumerate(symbols):
        named[symbol.name].append(place)
    for caller, symbol in enumerate(symbols):
        for name in symbol.calls:
            callees = [n for n in named[name] if symbols[n].path == symbol.path] or named[name]
            if len(callees) <= MAX_DEFINITIONS:
                yield from ((caller, callee) for callee in callees if callee != caller)


def _sources(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        here = Path(root)
        folders[:] = sorted(
            f for f in folders if f[0] != "." and not (here / f / "pyvenv.cfg").exists()
        )
        paths = (here / name for name in sorted(files) if name.endswith(".py"))
        yield from (
            path for path in paths if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES
        )


def _symbols(scope: "Node", path: str, prefix: str = "") -> Iterator[Symbol]:
    for node in _within(scope):
        body = node.child_by_field_name("body")
        if node.type in _DEFINITIONS and body:
            qualified = prefix + _text(node.child_by_field_name("name"))
            header = _text(node)[: len(_text(node)) - len(_text(body))].split("#")[0]
            opening = body.named_children[0].named_children[:1] if body.named_children else []
            doc = (
                _text(opening[0]).strip("r\"' \n")
                if opening and opening[0].type == "string"
                else ""
            )
            summary = " ".join(f"{header} {doc[:300]}".split())[:600]
            called = (
                _text(call.child_by_field_name("function"))
                for call in _within(body)
                if call.type == "call"
            )
            yield Symbol(
                path,
                qualified,
                f"{path} {qualified}: {summary}",
                frozenset(c.rpartition(".")[2] for c in called),
            )
            yield from _symbols(body, path, f"{qualified}.")


def _within(scope: "Node") -> Iterator["Node"]:
    """The nodes of a scope, without going into the definitions in it."""
    waiting = list(reversed(scope.named_children))
    while waiting:
        yield (node := waiting.pop())
        if node.type not in _DEFINITIONS:
            waiting += reversed(node.named_children)


def _text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
