"""Commands by which agents and models plug in."""

import json
from typing import Annotated

import typer

from antahkarana.cli.common import OPTIONS_FIRST, Agent, AsJson, Realm, ServerCommand, connect, flag
from antahkarana.cli.output import say, show_table
from antahkarana.contracts.errors import InvalidInput, require_extra

commands = typer.Typer()
prompts = typer.Typer(help="The prompts of optional advice.", no_args_is_help=True)
commands.add_typer(prompts, name="prompts")

ProjectRealm = Annotated[str | None, typer.Option(help="Left out: project:FOLDER.")]
NO_PROVIDER = "No model is set. Set ANTAHKARANA_LLM_MODEL, with ANTAHKARANA_LLM_URL or _KEY."


@commands.command()
def mcp(
    realm: ProjectRealm = None,
    agent: Annotated[str | None, typer.Option(help="Bind it to this agent.")] = None,
) -> None:
    """Serve memory and the loop over MCP, on standard input and output."""
    require_extra("mcp", "mcp")
    from antahkarana.cli.hook import chosen_realm
    from antahkarana.mcp.server import Tools, build_server

    build_server(Tools(connect, chosen_realm(realm), agent)).run()


@commands.command()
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


@commands.command()
def chat(
    realm: Realm = "default",
    agent: Agent = "default",
    advise: Annotated[bool, flag("--advise", "Let the model advise the layers too.")] = False,
    use_loop: Annotated[
        bool, typer.Option("--antahkarana/--no-antahkarana", help="Go through the loop.")
    ] = True,
) -> None:
    """Chat in the terminal. Ctrl-D or /quit ends it."""
    from antahkarana.cli.chat import Chat
    from antahkarana.llm.providers import Provider

    if (provider := Provider.from_env()) is None:
        if not use_loop:
            raise InvalidInput(NO_PROVIDER)
        say(f"{NO_PROVIDER} Until then, I answer from memory.", "dim")
    mind = connect() if use_loop else None
    Chat(mind, provider, realm=realm, agent=agent, advise=advise).run()


@commands.command(context_settings=OPTIONS_FIRST)
def mcp_proxy(
    command: ServerCommand,
    realm: ProjectRealm = None,
    agent: Agent = "default",
    session: Annotated[str | None, typer.Option(help="Whose results the rules see.")] = None,
) -> None:
    """Stand in front of an MCP server, and gate and observe its tool calls."""
    from antahkarana.cli.hook import chosen_realm
    from antahkarana.mcp.gating import ToolGate
    from antahkarana.mcp.proxy import run_proxy

    gate = ToolGate(connect, command, realm=chosen_realm(realm), agent=agent, session=session)
    raise typer.Exit(run_proxy(command, gate))


@prompts.command("list")
def list_prompts(tag: str | None = None, as_json: AsJson = False) -> None:
    """List the prompt specs. It needs no server and no extra."""
    from antahkarana.llm import prompts as specs

    matching = [spec for spec in specs.prompts().values() if tag in (None, *spec.tags)]
    rows = ((spec.name, spec.version, spec.purpose) for spec in matching)
    columns = ("name", "version", "what it may do")
    show_table(matching, as_json, columns, rows, "No prompt has that tag.")
