"""The commands `import` and `export`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from antahkarana.cli.common import AnyRealm, AsJson, connect, flag
from antahkarana.cli.output import progress_bar, say, show
from antahkarana.contracts.errors import InvalidInput

if TYPE_CHECKING:
    from antahkarana.contracts.transfer import ImportReport

commands = typer.Typer()


@commands.command("import")
def import_file(
    file: Annotated[str, typer.Argument(help="A file, a zip, a folder, or - for standard input.")],
    realm: Annotated[str | None, typer.Option(help="In place of the rows' own.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Check, and store nothing.")] = False,
    dates: Annotated[
        str | None, typer.Option(help="How to read 03/04/26: dmy, mdy or ymd.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="Such as cp1251, if detection fails.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(help="As in text=Note, for a column of another name.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Import a table, JSON, notes or another product's export. A repeat import adds nothing."""
    from antahkarana.contracts.transfer import columns_from

    with progress_bar("Importing") as advance:
        report = connect().import_file(
            sys.stdin.buffer if file == "-" else file,
            realm=... if realm is None else realm,
            dry_run=dry_run,
            dates=dates,
            encoding=encoding,
            columns=columns_from(column or ()),
            progress=advance,
        )
    show(report, as_json, _draw)
    if report.bad:
        first = report.problems[0].message
        which = "One row is bad" if report.bad == 1 else f"{report.bad:,} rows are bad, the first"
        raise InvalidInput(f"{which} in {first} Mend the file, and import it again.")


@commands.command()
def export(
    realm: AnyRealm = None,
    everything: Annotated[bool, flag("--everything", "All that erase would delete.")] = False,
    _: Annotated[bool, flag("--json", "It is JSON anyway.")] = False,
) -> None:
    """Print the memories as JSON Lines, which `import` reads back whole."""
    for record in connect().export(realm, everything=everything):
        print(json.dumps(record))  # ASCII only, so no shell can re-encode it wrongly


def _draw(report: "ImportReport") -> None:
    for problem in report.problems:
        say(problem.message, "yellow")
    skipped = {"there already": report.known, **report.skipped, "bad": report.bad}
    counts = [f"{report.added:,} {'would be added' if report.dry_run else 'added'}"]
    counts += [f"{count:,} {label}" for label, count in skipped.items() if count]
    say(f"Rows ({report.format}): {', '.join(counts)}.")
    if report.skipped_files:
        files = (f"{count:,} {reason}" for reason, count in report.skipped_files.items())
        say(f"Files not read: {', '.join(files)}.")
    if report.realms:
        say(f"Realms: {', '.join(report.realms)}")
    if report.metadata_keys:
        say(f"Kept as metadata: {', '.join(report.metadata_keys)}")
        if report.format in ("table", "xlsx", "json", "notes"):
            say("If one of those is the date or the speaker, see --column.", "dim")
    if report.preview:
        say("The first rows:")
    for row in report.preview:
        time = f"{row.occurred_at:%Y-%m-%d %H:%M} " if row.occurred_at else ""
        speaker = f"{row.speaker}: " if row.speaker else ""
        say(f"  {time}{speaker}{' '.join(row.text.split())}")
