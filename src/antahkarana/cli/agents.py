"""Commands by which agents and models plug in."""

import json
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from io import TextIOWrapper
from typing import Annotated

import typer

from antahkarana.cli.common import Agent, AsJson, Realm, connect, flag
from antahkarana.cli.output import plain, say, show_table
from antahkarana.contracts.errors import AntahkaranaError, InvalidInput, missing_extra

commands = typer.Typer()
PANEL = "Agents"
prompts = typer.Typer(help="The prompts of optional advice.", no_args_is_help=True)
commands.add_typer(prompts, name="prompts", rich_help_panel=PANEL)

ProjectRealm = Annotated[str | None, typer.Option(help="Left out: project:FOLDER.")]
NO_PROVIDER = "No model is set. Set ANTAHKARANA_LLM_MODEL, with ANTAHKARANA_LLM_URL or _KEY."


@commands.command(rich_help_panel=PANEL)
def mcp(
    realm: ProjectRealm = None,
    agent: Annotated[str | None, typer.Option(help="Bind it to this agent.")] = None,
) -> None:
    """Serve memory and the loop over MCP, on standard input and output."""
    if not find_spec("mcp"):
        raise missing_extra("mcp")
    from antahkarana.cli.hook import chosen_realm
    from antahkarana.mcp.server import Tools, build_server

    build_server(Tools(connect, chosen_realm(realm), agent)).run()


@commands.command(rich_help_panel=PANEL)
def hook(
    realm: ProjectRealm = None,
    agent: Agent = "default",
    settings: Annotated[bool, flag("--settings", "Print the settings to paste.")] = False,
) -> None:
    """Answer one of Claude Code's hook events, read from standard input."""
    from antahkarana.cli import hook as protocol

    if settings:
        return print(json.dumps(protocol.settings(realm, agent), indent=2))
    raise typer.Exit(protocol.handle(realm, agent))


@commands.command(rich_help_panel=PANEL)
def chat(
    realm: Realm = "default",
    agent: Agent = "default",
    advise: Annotated[bool, flag("--advise", "Let the model advise the layers too.")] = False,
    use_loop: Annotated[
        bool, typer.Option("--antahkarana/--no-antahkarana", help="Go through the loop.")
    ] = True,
) -> None:
    """Chat in the terminal. Ctrl-D or /quit ends it."""
    from antahkarana.client.conversation import Conversation
    from antahkarana.llm.providers import Provider

    if (provider := Provider.from_env()) is None:
        if not use_loop:
            raise InvalidInput(NO_PROVIDER)
        say(f"{NO_PROVIDER} Until then, I answer from memory.", "dim")
    mind = connect() if use_loop else None
    conversation = Conversation(mind, provider, realm=realm, agent=agent, advise=advise)
    for text in _read_messages():
        try:
            result = conversation.consider(text)
            for chunk in conversation.reply(text, result):
                print(plain(chunk), end="", flush=True)
            print()
        except AntahkaranaError as error:
            if not sys.stdin.isatty():
                raise
            say(error, "red")
            continue
        if result:
            summary = conversation.summary(result)
            say(" · ".join(f"{name} {plain(value)}" for name, value in summary.items()), "dim")


@prompts.command("list")
def list_prompts(tag: str | None = None, as_json: AsJson = False) -> None:
    """List the prompt specs. It needs no server and no extra."""
    from antahkarana.llm import prompts as specs

    matching = [spec for spec in specs.prompts().values() if tag in (None, *spec.tags)]
    rows = ((spec.name, spec.version, spec.purpose) for spec in matching)
    columns = ("name", "version", "what it may do")
    show_table(matching, as_json, columns, rows, "No prompt has that tag.")


def _read_messages() -> Iterator[str]:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    while True:
        try:
            text = input("you> " if sys.stdin.isatty() else "").strip()
        except (EOFError, KeyboardInterrupt):
            return
        if text in ("/quit", "/exit"):
            return
        if text:
            yield text
