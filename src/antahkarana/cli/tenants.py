"""The commands under `tenants` and `standing`."""

import json
from typing import Annotated

import typer

from antahkarana.cli.common import AnyRealm, AsJson, By, connect, flag, from_json
from antahkarana.cli.output import show, show_table

commands = typer.Typer()
tenants = typer.Typer(help="Declare the companies that you serve.", no_args_is_help=True)
standing = typer.Typer(help="List and revoke standing approvals.", no_args_is_help=True)
commands.add_typer(tenants, name="tenants")
commands.add_typer(standing, name="standing")


@tenants.command()
def put(
    name: str,
    params: Annotated[str | None, typer.Option(help='As JSON: {"daily": 500}')] = None,
    approvers: Annotated[str | None, typer.Option(help='As JSON: {"finance": ["ana"]}')] = None,
    by: By = None,
    as_json: AsJson = False,
) -> None:
    """Declare a tenant, or change the values and groups that are given."""
    tenant = connect().tenants.put(
        name, from_json(params, "--params"), from_json(approvers, "--approvers"), by
    )
    show(tenant, as_json, f"{tenant.name} is a tenant. It owns realms such as {tenant.name}/7.")


@tenants.command("list")
def list_tenants(as_json: AsJson = False) -> None:
    """List the tenants, with what each has set."""
    found = connect().tenants.list()
    rows = ((each.name, json.dumps(each.params), json.dumps(each.approvers)) for each in found)
    show_table(found, as_json, ("tenant", "params", "approvers"), rows, "There are no tenants.")


@tenants.command()
def erase(name: str, as_json: AsJson = False) -> None:
    """Permanently erase a tenant, with all its realms, keys and webhooks."""
    count = connect().tenants.erase(name)
    show({"forgotten": count}, as_json, f"Memories forgotten: {count}")


@standing.command("list")
def list_standing(
    realm: AnyRealm = None,
    ended: Annotated[bool, flag("--ended", "Those that have ended too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the standing approvals, with how much of each is used."""
    found = connect().standing_approvals.list(realm, ended=ended)
    rows = (
        (
            each.id,
            each.realm,
            each.action,
            each.by,
            each.when,
            f"{each.used:g} of {each.max:g}" if each.max else f"{each.times_used} times",
            f"{each.ended_at or each.until:%Y-%m-%d %H:%M}",
        )
        for each in found
    )
    columns = ("id", "realm", "action", "by", "when", "used", "until")
    show_table(found, as_json, columns, rows, "No approval stands.")


@standing.command()
def revoke(id: str, by: By = None, as_json: AsJson = False) -> None:
    """End a standing approval at once."""
    show(connect().standing_approvals.revoke(id, by), as_json, "Revoked.")
