"""Commands on keys and webhooks."""

from typing import Annotated

import typer

from antahkarana.cli.common import AnyRealm, AsJson, connect
from antahkarana.cli.output import show, show_table

commands = typer.Typer()
keys = typer.Typer(help="Keys for the HTTP API and the console.", no_args_is_help=True)
webhooks = typer.Typer(help="Where events are sent.", no_args_is_help=True)
commands.add_typer(keys, name="keys")
commands.add_typer(webhooks, name="webhooks")


@keys.command()
def create(
    name: Annotated[str, typer.Argument(help="Approvals are recorded in this name.")],
    role: Annotated[str, typer.Option(help="app, approver or admin.")] = "app",
    realm: AnyRealm = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print it, this once."""
    secret = connect().create_key(name, role=role, realm=realm)
    show({"key": secret}, as_json, lambda _: print(secret))


@keys.command("list")
def list_keys(as_json: AsJson = False) -> None:
    """List the keys, without their secrets."""
    api_keys = connect().keys()
    rows = ((key.id, key.name, key.role, key.realm or "all", key.revoked_at) for key in api_keys)
    show_table(
        api_keys, as_json, ("id", "name", "role", "realm", "revoked"), rows, "There are no keys."
    )


@keys.command()
def revoke(key_id: str, as_json: AsJson = False) -> None:
    """Stop a key from working."""
    connect().revoke_key(key_id)
    show({"revoked": True}, as_json, "Revoked.")


@webhooks.command()
def add(
    url: str,
    event: Annotated[
        list[str] | None, typer.Option(help="ask.waiting, run.ended or rollback.needed.")
    ] = None,
    realm: AnyRealm = None,
    format: Annotated[
        str, typer.Option(help="events, or slack to post asks to a chat.")
    ] = "events",
    as_json: AsJson = False,
) -> None:
    """Add a webhook, and print its signing secret, this once."""
    webhook = connect().add_webhook(url, events=event, realm=realm, format=format)
    show(webhook, as_json, lambda _: print(webhook.secret))


@webhooks.command("list")
def list_webhooks(as_json: AsJson = False) -> None:
    """List the webhooks, with what waits for each."""
    hooks = connect().webhooks()
    rows = (
        (
            hook.id,
            hook.url,
            "disabled" if hook.disabled_at else hook.events,
            hook.waiting,
            hook.last_error,
        )
        for hook in hooks
    )
    columns = ("id", "url", "events", "waiting", "last error")
    show_table(hooks, as_json, columns, rows, "There are no webhooks.")


@webhooks.command()
def remove(webhook_id: str, as_json: AsJson = False) -> None:
    """Remove a webhook, and its undelivered events."""
    connect().remove_webhook(webhook_id)
    show({"removed": True}, as_json, "Removed.")
