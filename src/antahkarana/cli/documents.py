"""The commands under `documents`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from antahkarana.cli.common import AsJson, Realm, connect, flag
from antahkarana.cli.output import progress_bar, say, show, show_table
from antahkarana.contracts.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from antahkarana.contracts.documents import SyncReport

commands = typer.Typer()
documents = typer.Typer(help="Keep a realm's help pages and manuals.", no_args_is_help=True)
commands.add_typer(documents, name="documents")
Provenance = Annotated[str, typer.Option(help="A source of the policy, which gives its trust.")]
MAX_NAMED = 20


@documents.command()
def sync(
    folder: Annotated[str, typer.Argument(help="Of Markdown, text, HTML, PDF and Word files.")],
    realm: Realm = "default",
    base_url: Annotated[str | None, typer.Option(help="Each file's path is put after it.")] = None,
    provenance: Provenance = "default",
    dry_run: Annotated[
        bool, flag("--dry-run", "Say what would change, and store nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make a realm's documents match a folder. After a stop, run it again."""
    with progress_bar("Syncing") as advance:
        report = connect().documents.sync(
            folder,
            realm,
            base_url=base_url,
            source={"provenance": provenance},
            dry_run=dry_run,
            progress=advance,
        )
    show(report, as_json, _draw)
    if report.refused:
        raise InvalidInput(
            f"Files that could not be read: {len(report.refused):,}. Mend them, and sync again."
        )


@documents.command()
def put(
    file: Path,
    id: Annotated[str | None, typer.Option(help="Left out: the file's name.")] = None,
    realm: Realm = "default",
    title: str | None = None,
    url: str | None = None,
    provenance: Provenance = "default",
    as_json: AsJson = False,
) -> None:
    """Add a file as a document, or as its next revision."""
    document = connect().documents.put(
        id or file.name,
        file=file,
        realm=realm,
        title=title,
        url=url,
        source={"provenance": provenance},
    )
    show(document, as_json, f"{document.id} is at revision {document.revision}.")


@documents.command("list")
def list_documents(realm: Realm = "default", as_json: AsJson = False) -> None:
    """List a realm's documents."""
    found = connect().documents.list(realm)
    rows = ((each.id, each.title, each.revision, each.pieces, each.url) for each in found)
    columns = ("document", "title", "revision", "pieces", "url")
    show_table(found, as_json, columns, rows, "The realm has no documents.")


@documents.command()
def delete(id: str, realm: Realm = "default", as_json: AsJson = False) -> None:
    """Delete a document, with all its revisions."""
    if not connect().documents.delete(id, realm=realm):
        raise NotFound(f"The realm {realm!r} has no document {id!r}.")
    show({"deleted": id}, as_json, "Deleted.")


def _draw(report: "SyncReport") -> None:
    for file in report.refused:
        say(file.reason if file.id in file.reason else f"{file.id}: {file.reason}", "yellow")
    named = {"added": report.added, "changed": report.changed, "retired": report.retired}
    counts = {label: len(ids) for label, ids in named.items()}
    counts |= {"unchanged": report.unchanged, "refused": len(report.refused)}
    summary = ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)
    say(f"{'A dry run, which stored nothing' if report.dry_run else 'Documents'}: {summary}.")
    for label in ("changed", "retired"):
        if ids := named[label]:
            say(
                f"{label.capitalize()}: {', '.join(ids[:MAX_NAMED])}{', …' * bool(ids[MAX_NAMED:])}"
            )
    if report.skipped:
        say(f"Files that are hidden or no documents: {report.skipped:,}.", "dim")
