"""Commands on the audit log."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from antahkarana.cli.common import AnyRealm, AsJson, Time, connect, flag
from antahkarana.cli.output import show

commands = typer.Typer()
audit = typer.Typer(help="Export and check the signed audit log.", no_args_is_help=True)
commands.add_typer(audit, name="audit")


@audit.command("key")
def public_key(as_json: AsJson = False) -> None:
    """Print the public key that checks an export."""
    key = connect().audit_key()
    show({"key": key}, as_json, lambda _: print(key))


@audit.command()
def export(realm: AnyRealm = None, since: Time = None, until: Time = None) -> None:
    """Print the log up to now, as signed JSON Lines."""
    sys.stdout.writelines(connect().audit_export(realm=realm, since=since, until=until))


@audit.command()
def verify(
    file: Path,
    key: Annotated[str, typer.Option(help="The log's public key, or an earlier one.")],
    as_json: AsJson = False,
) -> None:
    """Check an export, with no server. It fails on a changed, missing or reordered line."""
    from antahkarana.audit.verify import verify_audit

    checked = verify_audit(file, key)
    filters = checked.filter.model_dump(mode="json", exclude_none=True)
    scope = ", ".join(f"{name} {value}" for name, value in filters.items()) or "the whole log"
    summary = f"Verified. Entries: {checked.entries:,} ({scope}). Exported {checked.exported_at}."
    show(checked, as_json, summary)


@audit.command()
def rotate(
    lost: Annotated[bool, flag("--lost", "Go on without the current private key.")] = False,
    as_json: AsJson = False,
) -> None:
    """Sign with a new key from now on, and print its public key."""
    key = connect().rotate_audit_key(lost=lost)
    show({"key": key}, as_json, lambda _: print(key))
