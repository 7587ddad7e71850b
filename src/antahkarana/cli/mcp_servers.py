"""Commands that take another MCP server's command line."""

from importlib.util import find_spec
from typing import Annotated

import typer

from antahkarana.cli.agents import PANEL, ProjectRealm
from antahkarana.cli.common import Agent, connect
from antahkarana.cli.policy import policy
from antahkarana.contracts.errors import missing_extra

commands = typer.Typer()
Command = Annotated[list[str], typer.Argument(help="After --, what starts a stdio MCP server.")]
OPTIONS_FIRST = {"allow_interspersed_args": False}


@commands.command(rich_help_panel=PANEL, context_settings=OPTIONS_FIRST)
def mcp_proxy(
    command: Command,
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


@policy.command(context_settings=OPTIONS_FIRST)
def draft(command: Command) -> None:
    """Print a policy for an MCP server's tools, for you to edit."""
    if not find_spec("mcp"):
        raise missing_extra("mcp")
    from antahkarana.mcp.drafting import draft_policy, list_tools

    print(draft_policy(list_tools(command)), end="")
