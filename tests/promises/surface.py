"""The public surface: one line for each thing that the user docs show, and no internals.

python -m tests.promises.surface    # adds what is new to surface.txt, and removes nothing
"""

import asyncio
import dataclasses
import inspect
import re
from collections.abc import Iterator
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Unpack, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel
from typer.main import get_command

from antahkarana import Antahkarana, AsyncAntahkarana
from antahkarana.cli.app import app
from antahkarana.client.mind import SharedCalls
from antahkarana.contracts.access import Event
from antahkarana.contracts.memory import Note
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import Request
from antahkarana.contracts.tuning import Tuning, knobs
from antahkarana.mcp.server import Tools, build_server
from antahkarana.testing import plugin
from antahkarana.web import create_app
from tests.support import ROOT

PINNED = Path(__file__).with_name("surface.txt")
MODULES = (
    "antahkarana",
    "antahkarana.controller",
    "antahkarana.integrations",
    "antahkarana.integrations.langchain",
    "antahkarana.integrations.openai_agents",
    "antahkarana.integrations.pydantic_ai",
    "antahkarana.web",
)
FRAMEWORKS = ("langchain", "langgraph", "pydantic_ai")
"""An adapter's hooks are its framework's to name."""
STORED = (Policy, Tuning, Event, Note, Request)
NAMED_TUNING = """
    advice_seconds answer_confidence audit_retention_days autotune batch_size confidence_shift
    context_chars context_memories disabled fade_below grace_days lease_seconds max_attempts
    max_effort max_in_flight max_oscillations max_waiting nightly_advice nightly_hour nightly_zone
    realm_runs_per_minute retention_days tokens_per_day
"""
"""The tuning's fields that the docs name. A release may drop any other."""
INTERNAL = re.compile(
    r"Impulse\.|Impression\.(impulse|round|elapsed_ms)|Objection\.(key|basis)|\.fingerprint"
    r"|\.likeness|Action\.(argument_types|resume_error)|Seams\.|\w+Section\."
    r"|(Job|Calls|(Async)?(Documents|Tenants|StandingApprovals)|StoreService"
    r"|Claimed|Held|Refused|Repeated)\.__init__"
    r"|Capability\.__init__\((id|description|defer_loading)="
    r"|(Calls|StoreService)\.(database|policy_cache|encoder)"
    rf"|Tuning\.(?!({'|'.join(NAMED_TUNING.split())})\b)"
)
"""What can be reached through a public value, and is no promise."""


def surface() -> set[str]:
    with Antahkarana("postgresql:///unused", "redis://") as mind:  # it connects to nothing
        python = Python()
        lines = {
            *(line for module in MODULES for line in python.module(module)),
            *(line for stored in STORED for line in python.types(stored) if "(" not in line),
            *commands("antahkarana", get_command(app)),
            *routes(create_app(mind).openapi()),
            *tools(mind),
            *variables(),
            *(f"pytest {name}" for name in vars(plugin) if name.startswith("antahkarana_")),
        }
    # A value that both the client and the API give is listed once.
    twins = {
        line.partition(" = ")[0].replace("python ", "http ", 1)
        for line in lines
        if line.startswith("python ")
    }
    return {line for line in lines - twins if not INTERNAL.search(line)}


class Python:
    """Follows the public names, and the types that their calls take and give."""

    def __init__(self) -> None:
        self._seen = set()

    def module(self, name: str) -> Iterator[str]:
        for public in (module := import_module(name)).__all__:
            yield f"python {name}.{public}"
            value = getattr(module, public)
            yield from self.types(value) if inspect.isclass(value) else self._call(public, value)

    def types(self, hint) -> Iterator[str]:
        for inner in get_args(hint):
            yield from self.types(inner)
        is_own_class = inspect.isclass(hint) and re.match(
            r"antahkarana\.(?!models)", hint.__module__
        )
        if is_own_class and hint not in self._seen:
            self._seen.add(hint)
            yield from self._members(hint)

    def _members(self, kind: type) -> Iterator[str]:
        name = kind.__name__
        frameworks = [base for base in kind.__mro__ if base.__module__.startswith(FRAMEWORKS)]
        if issubclass(kind, Enum):
            yield from (f"python {name}.{member.name} = {member.value!r}" for member in kind)
            return
        if issubclass(kind, Exception):
            yield from (f"python {name}({base.__name__})" for base in kind.__bases__)
        if issubclass(kind, BaseModel):
            for field, info in kind.model_fields.items():
                # Defaults are left out of what is stored, so a new one would change the past.
                plain = isinstance(info.default, str | int | float | None)
                plain &= not (kind is Tuning and field in knobs())  # a release may retune these
                yield f"python {name}.{field}" + f" = {info.default}" * plain
                yield from self.types(info.annotation)
        else:
            is_inherited = dataclasses.is_dataclass(kind) and not frameworks
            fields = [field.name for field in dataclasses.fields(kind)] if is_inherited else []
            for field in {*fields, *vars(kind).get("__annotations__", ())}:
                yield from [f"python {name}.{field}"] * (not field.startswith("_"))
        for member, value in inspect.getmembers_static(kind):
            function = getattr(value, "__func__", None) or getattr(value, "fget", value)
            own = inspect.isfunction(function) and function.__module__.startswith("antahkarana.")
            made = member == "__init__" and not issubclass(kind, Exception)
            is_hook = any(hasattr(base, member) for base in frameworks)
            # `test_client_types.py` holds the async client to the calls of the plain one.
            is_twin = kind is AsyncAntahkarana and hasattr(SharedCalls, member) and not made
            if own and (made or not (member.startswith("_") or is_hook or is_twin)):
                yield from self._call(f"{name}.{member}", function)

    def _call(self, name: str, function) -> Iterator[str]:
        yield f"python {name}()"
        try:
            hints = get_type_hints(function)
        except NameError:
            hints = {}
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            hint = hints.get(parameter.name)
            if get_origin(hint) is Unpack and is_typeddict(options := get_args(hint)[0]):
                yield from (f"python {name}({key}=)" for key in options.__annotations__)
            elif parameter.name not in ("self", "cls") and not parameter.name.startswith("_"):
                at = f" at {place}" * (parameter.kind is parameter.POSITIONAL_OR_KEYWORD)
                plain = isinstance(parameter.default, str | int | float | None)
                default = (
                    ""
                    if parameter.default is parameter.empty
                    else f"={parameter.default!r}"
                    if plain
                    else "=…"
                )
                yield f"python {name}({parameter.name}{default}){at}"
        yield from self.types(hints.get("return"))


def commands(path: str, command) -> Iterator[str]:
    yield f"cli {path}"
    for place, parameter in enumerate(command.params):
        is_option = parameter.param_type_name == "option"
        names = [*parameter.opts, *parameter.secondary_opts] if is_option else [f"<{place}>"]
        yield from (f"cli {path} {name}{' required' * parameter.required}" for name in names)
    for name, child in getattr(command, "commands", {}).items():
        if not child.hidden:
            yield from commands(f"{path} {name}", child)


def routes(openapi: dict) -> Iterator[str]:
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            route = f"http {method.upper()} {path}"
            yield route
            for parameter in (
                parameter
                for parameter in operation.get("parameters", ())
                if parameter["in"] != "path"
            ):
                required = " required" * parameter["required"]
                yield f"{route} {parameter['in']} {parameter['name']}{required}"
    for name, schema in openapi["components"]["schemas"].items():
        if "ValidationError" not in name:
            yield from (
                f"http {name.partition('_')[0]}.{field}" for field in schema.get("properties", ())
            )


def tools(mind: Antahkarana) -> Iterator[str]:
    server = build_server(Tools(lambda: mind, "realm", None))
    for tool in asyncio.run(server.list_tools()):
        yield from (
            f"mcp {tool.name}({argument})" for argument in ["", *tool.input_schema["properties"]]
        )
    yield from (f"mcp prompt {prompt.name}" for prompt in asyncio.run(server.list_prompts()))


def variables() -> Iterator[str]:
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    yield from (f"env {name}" for name in re.findall(r"ANTAHKARANA_[A-Z_]*[A-Z]\b", source))


def pinned() -> set[str]:
    return set(PINNED.read_text("utf-8").splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())), "utf-8")
