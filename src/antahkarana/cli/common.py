"""Options and input that the commands share. The SDK is imported on first use."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from antahkarana.utils.json_text import read_json

if TYPE_CHECKING:
    from antahkarana.client.mind import Antahkarana
    from antahkarana.utils.settings import Servers


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Realm = Annotated[str, typer.Option(help="The tenant, user or project.")]
AnyRealm = Annotated[str | None, typer.Option(help="Only this realm.")]
Agent = Annotated[str, typer.Option(help="An agent of the policy.")]
Limit = Annotated[int, typer.Option(help="At most this many.")]
Time = Annotated[str | None, typer.Option(help="As 2026-03-01T09:00. With no zone, it is UTC.")]
Metadata = Annotated[str | None, typer.Option(help="As JSON.")]
AlsoRealms = Annotated[
    list[str] | None, typer.Option("--also-realm", help="Another realm to read too. Repeat it.")
]
By = Annotated[str | None, typer.Option(help="Who does it. Left out: your user name.")]
Reason = Annotated[str | None, typer.Option(help="Why.")]
TraceId = Annotated[str, typer.Argument(help="A run's trace id.")]
ServerCommand = Annotated[
    list[str], typer.Argument(help="After --, what starts a stdio MCP server.")
]
OPTIONS_FIRST = {"allow_interspersed_args": False}


def flag(name: str, description: str) -> Any:
    """A boolean option with no `--no-` form."""
    return typer.Option(name, help=description)


def connect() -> "Antahkarana":
    from antahkarana.client.mind import Antahkarana

    return Antahkarana.from_env()


def servers() -> "Servers":
    from antahkarana.local.home import find_servers

    return find_servers()


def from_json(text: str | None, option: str) -> Any:
    return None if text is None else read_json(text, option)


def sdk_options(ctx: typer.Context, *, but: Sequence[str] = ()) -> dict[str, Any]:
    """A command's given parameters, as the client's keyword arguments of the same names."""
    options = {name: value for name, value in ctx.params.items() if value not in ((), [])}
    for name in options.keys() & {"metadata", "where"}:
        options[name] = from_json(options[name], f"--{name}")
    return {k: v for k, v in options.items() if v is not None and k not in ("as_json", *but)}


def text_or_stdin(text: str) -> str:
    """The text, or standard input if it is `-`."""
    if text != "-":
        return text
    from antahkarana.contracts.values import MAX_TEXT
    from antahkarana.utils.files import decode

    return decode(sys.stdin.buffer.read(4 * MAX_TEXT + 8), "Standard input")
