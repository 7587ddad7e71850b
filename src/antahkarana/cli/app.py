"""The Typer app, which joins the commands."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from typing import NoReturn

import typer

from antahkarana.cli import (
    access,
    agents,
    aims,
    gate,
    memory,
    processes,
    runs,
    stack,
    subconscious,
    transfer,
)
from antahkarana.cli.common import plain
from antahkarana.contracts.errors import AntahkaranaError

app = typer.Typer(
    help="Memory, an action gate and a receipt for LLM agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (stack, runs, gate, memory, transfer, aims, subconscious, access, agents, processes):
    app.add_typer(module.commands)


def run(arguments: Sequence[str]) -> None:
    """A failure is one line that names its cause, and a status that is not 0."""
    if isinstance(sys.stdout, TextIOWrapper):  # a terminal's encoding may lack a user's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = app(arguments, prog_name="antahkarana", standalone_mode=False)
    except AntahkaranaError as error:
        _fail(str(error))
    except BrokenPipeError:
        sys.exit(1)
    except typer.Abort:
        _fail("Stopped.")
    except typer.TyperException as error:
        if message := error.format_message():
            _fail(f"{message} See --help.", error.exit_code)
        sys.exit(error.exit_code)
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int = 1) -> NoReturn:
    print(f"Error: {plain(' '.join(message.split()))}", file=sys.stderr)
    sys.exit(status)
