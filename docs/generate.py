"""Writes the reference's generated parts from the source.

    python docs/generate.py

In a page, the text between `<!-- generated: NAME -->` and `<!-- end -->` is replaced by what the
function of that name in `PARTS` returns. The rest of the page is written by hand.
"""

import ast
import copy
import inspect
import re
import sys
from collections import defaultdict
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, is_typeddict

from typer.main import get_command

import antahkarana
import antahkarana.controller
import antahkarana.web
from antahkarana import Antahkarana, AntahkaranaError, AsyncAntahkarana, Job
from antahkarana.cli.app import app
from antahkarana.client.base import Namespace
from antahkarana.contracts.memory import Note, Query
from antahkarana.contracts.names import GLOSS
from antahkarana.contracts.request import Request

REFERENCE = Path(__file__).parent / "reference"
REGION = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
INTERNAL = re.compile(
    r"\._(?!_init__)|\.(fingerprint|likeness)$|(Job|Namespace)\.__init__|Objection\.(key|basis)$"
    r"|Impression\.(impulse|round|elapsed_ms)$|Action\.(argument_types|resume_error)$"
    r"|\.(database|policy_cache|encoder)$"
)
"""The members that the reference leaves out, since they are no part of the promise."""
OPTIONS = {"RunOptions": Request, "NoteOptions": Note, "Filters": Query}
"""Keyword options, and the class whose fields say what they mean."""
NAMESPACES = Namespace.__subclasses__()
FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
MAX_SIGNATURE = 88


def pages():
    """Return what each page of the reference should hold, by its path."""
    return {
        page: REGION.sub(
            lambda found: f"{found[1]}\n{PARTS[found[2]]()}\n\n{found[3]}", page.read_text()
        )
        for page in sorted(REFERENCE.glob("*.md"))
    }


def client():
    parts = [_class(Antahkarana, 2, inherited=False)]
    for subject in _bases(Antahkarana)[1:]:
        methods = _methods([subject], 3)
        if subject.__module__ == Antahkarana.__module__:
            parts += methods
        elif methods:
            title = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", subject.__name__).capitalize()
            parts += [f"## {title}", _prose(_node(subject)), *methods]
    for namespace in NAMESPACES:
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", namespace.__name__).lower()
        parts += [f"## `mind.{name}`", _prose(_node(namespace)), *_methods([namespace], 3)]
    parts += ["## `AsyncAntahkarana`", _prose(_node(AsyncAntahkarana)), _class(Job, 2)]
    return _join(*parts, *(_entry(value, 2) for value in _exported() if inspect.isfunction(value)))


def values():
    """Describe every class of ours that a call takes or returns, directly or within another."""
    found = [Antahkarana, *(value for value in _exported() if value is not AsyncAntahkarana)]
    for value in found:  # it grows as we go
        found += [cls for cls in dict.fromkeys(_classes_named_by(value)) if cls not in found]
    shown = [
        cls
        for cls in found
        if inspect.isclass(cls)
        and not issubclass(cls, (Exception, AsyncAntahkarana))
        and cls not in (*Antahkarana.__mro__, *NAMESPACES, Job)
    ]
    return _join(*(_class(cls, 2) for cls in sorted(shown, key=lambda cls: cls.__name__)))


def errors():
    classes = [value for value in _exported() if inspect.isclass(value)]
    classes = [cls for cls in classes if issubclass(cls, AntahkaranaError)]
    parts = []
    for cls in sorted(classes, key=lambda cls: _node(cls).lineno):
        bases = " and ".join(f"`{base.__name__}`" for base in cls.__bases__)
        parts += [f"## `{cls.__name__}`", f"{_prose(_node(cls))} Subclass of {bases}."]
        parts.append(_fields([cls]))
    return _join(*parts)


def controller():
    return _join(*(_entry(value, 2) for value in _exported(antahkarana.controller)))


def mounting():
    return _join(*(_entry(value, 3) for value in _exported(antahkarana.web)))


def commands():
    topics = defaultdict(list)
    for name, command in get_command(app).commands.items():
        if not command.hidden:
            topics[command.rich_help_panel] += _command_rows(name, command)
    return _tables(("Command", "Does", "Options"), topics, 2)


def routes():
    topics = defaultdict(list)
    for path, methods in antahkarana.web.create_app(_mind()).openapi()["paths"].items():
        for method, route in methods.items():
            text = route.get("description") or f"{route['summary'].capitalize()}."
            topics[route["tags"][0].capitalize()].append((f"`{method.upper()} {path}`", text))
    return _tables(("Route", "Does"), topics, 3)


def layers():
    stack = _mind()._runtime.stack
    rows = [
        (
            f"{GLOSS[name].capitalize()} (`{name}`)",
            stack.group_of[name],
            layer.__doc__.partition(": ")[2],
            f"`{layer.record_type.artifact}`",
        )
        for name, layer in stack.main.items()
    ]
    return _table(("Layer", "Group", "Decides", "In the receipt"), rows)


PARTS = {
    part.__name__: part
    for part in (client, values, errors, controller, mounting, commands, routes, layers)
}


@cache
def _mind():
    return Antahkarana("postgresql:///unused", "redis://")  # it connects to nothing


def _exported(module=antahkarana):
    return [getattr(module, name) for name in module.__all__]


def _is_ours(value):
    return inspect.isclass(value) and value.__module__.startswith("antahkarana.")


def _bases(cls):
    """Return a class and those of ours that it inherits from. A TypedDict's are in its source."""
    if not is_typeddict(cls):
        return [base for base in cls.__mro__ if _is_ours(base)]
    parents = [_scope(cls).get(ast.unparse(base)) for base in _node(cls).bases]
    return [cls, *(base for parent in parents if _is_ours(parent) for base in _bases(parent))]


def _scope(value):
    return vars(sys.modules[value.__module__])


@cache
def _definitions(module):
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef | FUNCTIONS)}


def _node(value):
    """Return a definition's syntax. A TypedDict that was made by a call gets a class's."""
    if node := _definitions(value.__module__).get(value.__name__):
        return node
    fields = [
        ast.AnnAssign(ast.Name(key), ast.parse(_type_name(hint), mode="eval").body, simple=1)
        for key, hint in value.__annotations__.items()
    ]
    return ast.ClassDef(name=value.__name__, bases=[], body=fields)


def _members(classes):
    """Return each public member's class, syntax and docstring, by its name."""
    members = {}
    for cls in classes:
        body = _node(cls).body
        for node, following in zip(body, [*body[1:], None], strict=True):
            text = ""
            if isinstance(node, FUNCTIONS):
                name = node.name
                text = _prose(node)
            elif isinstance(node, ast.AnnAssign):
                name = ast.unparse(node.target)
            elif isinstance(node, ast.Assign) and issubclass(cls, Enum):
                name = ast.unparse(node.targets[0])
            else:
                continue
            if isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant):
                text = following.value.value
            if not INTERNAL.search(f"{cls.__name__}.{name}"):
                members[name] = (cls, node, text)
    return members


def _classes_named_by(value):
    members = _members(_bases(value)).values() if _is_ours(value) else [(value, _node(value), "")]
    for owner, node, _ in members:
        if isinstance(node, FUNCTIONS):
            hints = [node.args, node.returns]
        else:
            hints = [getattr(node, "annotation", None)]
        for hint in filter(None, hints):
            for name in ast.walk(hint):
                if isinstance(name, ast.Name):
                    yield from _classes_in(_scope(owner).get(name.id))
                elif isinstance(name, ast.Attribute):
                    module = _scope(owner).get(ast.unparse(name.value))
                    if inspect.ismodule(module):
                        yield from _classes_in(getattr(module, name.attr))


def _classes_in(hint):
    if _is_ours(hint) and not hint.__module__.startswith("antahkarana.models."):
        yield hint
    for argument in get_args(hint):
        yield from _classes_in(argument)


class _Resolved(ast.NodeTransformer):
    """Puts their values in place of constants and type aliases, which a reader can't look up."""

    def __init__(self, scope):
        self.scope = scope

    def visit_Name(self, node):
        value = self.scope.get(node.id)
        if type(value) in (str, int, float):
            return ast.Constant(value)
        return ast.Name(_type_name(value)) if get_args(value) else node

    def visit_Attribute(self, node):
        module = self.scope.get(ast.unparse(node.value))
        return ast.Name(node.attr) if inspect.ismodule(module) else node

    def visit_Subscript(self, node):
        if ast.unparse(node.value) == "Annotated":
            return self.visit(node.slice.elts[0])
        return self.generic_visit(node)


def _type_name(hint):
    origin = get_origin(hint)
    arguments = hint if isinstance(hint, list) else get_args(hint)
    if origin is Annotated:
        return _type_name(arguments[0])
    if origin in (Union, UnionType):
        return " | ".join(map(_type_name, arguments))
    if origin or isinstance(hint, list):
        inner = ", ".join(map(repr if origin is Literal else _type_name, arguments))
        return f"{origin.__name__ if origin else ''}[{inner}]"
    return {NoneType: "None", ...: "..."}.get(hint) or getattr(hint, "__name__", str(hint))


def _code(node, owner):
    return ast.unparse(_Resolved(_scope(owner)).visit(copy.deepcopy(node)))


def _prose(node):
    """Return a docstring as Markdown. Its examples are marked `py`, which the tests don't run."""
    text = (ast.get_docstring(node) or "").replace("```python", "```py")
    text = re.sub(r"(?m)^(Args|Raises):\n((?: {4}.*\n?)+)", _as_list, text)
    return re.sub(r"(?m)^(\w+:)\n(?= {4})", r"\1\n\n", text)


def _as_list(section):
    items = re.sub(r"(?m)^ {4}([\w*]+):", r"- `\1`:", section[2])
    return f"{section[1]}:\n\n" + re.sub(r"(?m)^ +", "  ", items)


def _is_property(node):
    return any("property" in ast.unparse(each) for each in getattr(node, "decorator_list", ()))


def _entry(value, level):
    if inspect.isclass(value):
        return _class(value, level)
    return _function(value.__name__, value, _node(value), level)


def _class(cls, level, *, inherited=True):
    classes = _bases(cls)[::-1] if inherited else [cls]
    heading = f"{'#' * level} `{cls.__name__}`"
    return _join(heading, _prose(_node(cls)), _fields(classes), *_methods(classes, level + 1))


def _fields(classes):
    parsed_as = OPTIONS.get(classes[-1].__name__)
    meanings = _members(_bases(parsed_as)[::-1]) if parsed_as else {}
    lines = []
    for name, (cls, node, text) in _members(classes).items():
        if _is_property(node):
            code = f"{name}: {_code(node.returns, cls)}"
        elif isinstance(node, FUNCTIONS):
            continue
        elif isinstance(getattr(node, "value", None), ast.Call) and not issubclass(cls, Enum):
            code = f"{name}: {_code(node.annotation, cls)}"
        else:
            code = _code(node, cls)
        text = " ".join((text or (meanings[name][2] if name in meanings else "")).split())
        lines.append(f"- `{code}`" + (f": {text}" if text else ""))
    return "\n".join(lines)


def _methods(classes, level):
    return [
        _function(classes[-1].__name__ if name == "__init__" else name, cls, node, level)
        for name, (cls, node, _) in _members(classes).items()
        if isinstance(node, FUNCTIONS) and not _is_property(node)
    ]


def _function(name, owner, node, level):
    arguments = _Resolved(_scope(owner)).visit(copy.deepcopy(node.args))
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    shown = [
        _parameter(argument, default)
        for argument, default in zip(positional, defaults, strict=True)
        if argument.arg not in ("self", "cls")
    ]
    if arguments.vararg or arguments.kwonlyargs:
        shown.append("*" + (ast.unparse(arguments.vararg) if arguments.vararg else ""))
    shown += map(_parameter, arguments.kwonlyargs, arguments.kw_defaults)
    if arguments.kwarg:
        shown.append(f"**{ast.unparse(arguments.kwarg)}")
    returns = f" -> {_code(node.returns, owner)}" if node.name != "__init__" else ""
    signature = f"{name}({', '.join(shown)}){returns}"
    if len(signature) > MAX_SIGNATURE:
        signature = f"{name}(\n" + "".join(f"    {each},\n" for each in shown) + f"){returns}"
    heading = "" if node.name == "__init__" else f"{'#' * level} `{name}`"
    options = re.search(r"Unpack\[(\w+)\]", signature)
    link = options and f"Its keywords are in [`{options[1]}`](values.md#{options[1].lower()})."
    return _join(heading, f"```py\n{signature}\n```", _prose(node), link)


def _parameter(argument, default):
    return ast.unparse(argument) + (f" = {ast.unparse(default)}" if default else "")


def _command_rows(name, command):
    children = getattr(command, "commands", {})
    if not children or command.invoke_without_command:
        arguments = []
        options = []
        for param in command.params:
            if param.param_type_name == "argument":
                arguments.append(param.name.upper())
            elif not param.hidden:
                options.append(f"`{max(param.opts, key=len)}`")
        yield f"`{' '.join([name, *arguments])}`", command.help, " ".join(options)
    for child_name, child in children.items():
        yield from _command_rows(f"{name} {child_name}", child)


def _tables(header, topics, level):
    return _join(
        *(f"{'#' * level} {topic}\n\n{_table(header, rows)}" for topic, rows in topics.items())
    )


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(' '.join(cell.split()) for cell in line)} |" for line in lines)


def _join(*parts):
    return "\n\n".join(filter(None, parts))


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text)
