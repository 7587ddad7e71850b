"""YAML and JSON documents that people write, with mistakes reported by their line."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, TypeAdapter, ValidationError

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.values import MAX_DEPTH, json_object
from antahkarana.utils.files import read_text
from antahkarana.utils.parsing import describe

MAX_BYTES = 1024 * 1024
MAX_NODES = 100_000
YAML_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

T = TypeVar("T")
PathOrMapping = str | os.PathLike[str] | Mapping[str, Any]
"""The path of a file, or what the file would hold."""


@dataclass(frozen=True)
class Document:
    name: str
    content: Any
    root: yaml.Node | None = None

    def parse(self, shape: type[T]) -> T:
        try:
            parsed = TypeAdapter(shape).validate_python(self.content)
        except ValidationError as error:
            # A misspelled field is also a missing one, and the spelling is the cause.
            problem = min(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
            raise self.mistake(problem["loc"], describe(problem)) from None
        for path in _booleans_read_as_numbers(self.content, parsed):
            field = ".".join(map(str, path))
            raise self.mistake(path, f"{field} must be a number, not true or false.")
        return parsed

    def mistake(self, path: Sequence[str | int], message: str) -> InvalidInput:
        line = self._line(path)
        return InvalidInput(f"{self.name}{f', line {line}' if line else ''}: {message}")

    def _line(self, path: Sequence[str | int]) -> int | None:
        node = self.root
        line = None
        for step in path:
            if isinstance(node, yaml.MappingNode):
                key, node = next(
                    (pair for pair in node.value if pair[0].value == step), (None,) * 2
                )
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                key = node = node.value[step]
            else:
                break
            line = key.start_mark.line + 1 if key else line
        return line


def _booleans_read_as_numbers(written: Any, parsed: Any) -> Iterator[tuple[str | int, ...]]:
    """Yield the paths at which Pydantic took a boolean for a number, as in `stakes: false`."""
    if isinstance(written, bool) and type(parsed) in (int, float):
        yield ()
    elif isinstance(written, dict | list) and isinstance(parsed, BaseModel | dict | list | tuple):
        parts = dict(enumerate(parsed)) if isinstance(parsed, list | tuple) else dict(parsed)
        for step, part in written.items() if isinstance(written, dict) else enumerate(written):
            yield from ((step, *path) for path in _booleans_read_as_numbers(part, parts.get(step)))


def read_document(written: PathOrMapping, what: str) -> Document:
    if isinstance(written, Mapping):
        document = Document(f"The {what}", written)
    elif isinstance(written, str | os.PathLike):
        path = Path(written)
        document = _load(path.name, read_text(path, MAX_BYTES))
    else:
        raise InvalidInput(f"The {what} must be a path or a mapping, not {type(written).__name__}.")
    try:
        checked = json_object({what: document.content}, limit=MAX_BYTES)[what]
    except ValueError as error:
        raise InvalidInput(f"{document.name} {error}.") from None
    return Document(document.name, checked, document.root)


class _Loader(YAML_LOADER):  # type: ignore[misc]
    """Keeps `no`, `2026-05-01` and `010` as strings, and refuses a repeated key."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._checked: set[yaml.Node] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        """Refuse a repeated key, also in a mapping that is only merged into another with `<<`."""
        if node in self._checked:  # by now it holds the merged keys too
            return
        self._checked.add(node)
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                problem = f"{key.value!r} stands twice" if isinstance(key.value, str) else "bad key"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            if key.tag != f"{_TAG}merge":
                key.tag = f"{_TAG}str"
            if key.value == "version" and value.tag == f"{_TAG}float":  # 1.10 is not 1.1
                value.tag = f"{_TAG}str"
        super().flatten_mapping(node)


_TAG = "tag:yaml.org,2002:"
for _type, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(0|[1-9][0-9_]*)",
    "float": r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(_TAG + _type, re.compile(f"^(?:{_pattern})$"), None)


def _load(name: str, text: str) -> Document:
    """Parse a document. YAML forbids indenting with tabs, so try each usual tab width."""
    text = _clean_up(text)
    errors = []
    for spaced in dict.fromkeys(_expand_tabs(text, width) for width in (4, 2, 8)):
        try:
            return _parse(name, spaced)
        except InvalidInput as error:
            errors.append(error)
    raise errors[0]


def _expand_tabs(text: str, width: int) -> str:
    return re.sub(r"(?m)^[ \t]+", lambda gap: gap[0].expandtabs(width), text)


def _parse(name: str, text: str) -> Document:
    try:
        _check_size(text)
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            raise InvalidInput(f"{name} is empty.")
        return Document(name, loader.construct_document(root), root)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InvalidInput(f"{name}{line}: {error.problem} (in YAML or JSON).") from None
    except (yaml.YAMLError, ValueError) as error:
        if isinstance(error, InvalidInput):
            raise
        raise InvalidInput(f"{name} is not YAML or JSON: {str(error).splitlines()[0]}") from None


def _clean_up(text: str) -> str:
    """Remove code fences and no-break spaces, and join the surrogate pairs that JSON escapes."""
    text = re.sub(r"\A\s*```\w*|```\s*\Z", "", text)  # copied from a page with its fence
    text = re.sub(r"(?m)^\xa0[ \xa0]*|(?<=[:,-])\xa0", lambda gap: " " * len(gap[0]), text)
    if text.lstrip().startswith(("{", "[")):
        pair = r"(?i)(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"
        text = re.sub(pair, lambda escape: json.loads(f'"{escape[0]}"'), text)
    return text


def _check_size(text: str) -> None:
    """Refuse, before building it, a document that is too deep or that aliases would blow up."""
    nodes = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        nodes += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, nodes))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = nodes - before
        if len(unclosed) > MAX_DEPTH or nodes > MAX_NODES:
            problem = (
                f"over {MAX_NODES:,} values with its aliases expanded"
                if nodes > MAX_NODES
                else f"nested deeper than {MAX_DEPTH} levels"
            )
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]
