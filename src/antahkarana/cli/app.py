"""The Typer app, which joins the commands."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from io import TextIOWrapper
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from antahkarana.cli import (
    access,
    agents,
    aims,
    audit,
    documents,
    gate,
    memory,
    policy,
    processes,
    runs,
    stack,
    subconscious,
    tenants,
    transfer,
)
from antahkarana.cli.output import plain
from antahkarana.contracts.errors import AntahkaranaError


class _TopicGroup(TyperGroup):
    """Lists the commands by topic in plain text. Importing Rich would double `--help`'s time."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        topics = defaultdict(list)
        for name, command in self.commands.items():
            if not command.hidden:
                topic = getattr(command, "rich_help_panel", None) or "Commands"
                topics[topic].append((name, (command.help or "").partition("\n\n")[0]))
        for topic, rows in topics.items():
            with formatter.section(topic):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=_TopicGroup,
    rich_markup_mode=None,
    help="Memory, an action gate and a receipt for LLM agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
TOPICS = {
    "The stack": [stack],
    "Runs": [runs],
    "The gate": [gate, policy, tenants, audit],
    "Memory": [memory, documents, transfer],
    "Goals and focus": [aims],
    "The subconscious": [subconscious],
    "HTTP": [access],
    "Agents": [agents],
    "Processes of the Procfile": [processes],
}
for topic, modules in TOPICS.items():
    for commands in (module.commands for module in modules):
        for entry in (*commands.registered_commands, *commands.registered_groups):
            entry.rich_help_panel = topic
        app.add_typer(commands)
_command = typer.main.get_command(app)
"""Built once, so that the processes which the supervisor forks share it."""


def run(arguments: Sequence[str]) -> None:
    """Run a command. On failure, print one line with the cause, and exit with a status over 0."""
    if isinstance(sys.stdout, TextIOWrapper):  # escape what the terminal can't encode
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _command(arguments, prog_name="antahkarana", standalone_mode=False)
    except AntahkaranaError as error:
        _fail(str(error))
    except BrokenPipeError:
        sys.exit(1)
    except typer.Abort:
        _fail("Stopped.")
    except typer.TyperException as error:
        if not (message := error.format_message()).startswith("Usage:"):
            _fail(f"{message} See --help.", error.exit_code)
        print(message)  # no command was given, so this is the help
        sys.exit(error.exit_code)
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int = 1) -> NoReturn:
    print(f"Error: {plain(' '.join(message.split()))}", file=sys.stderr)
    sys.exit(status)
