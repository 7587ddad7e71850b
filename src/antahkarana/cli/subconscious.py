"""Commands on the cycles and on the health of memory."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from antahkarana.cli.common import AnyRealm, AsJson, connect, flag
from antahkarana.cli.output import fields, say, show, show_table, table
from antahkarana.contracts.errors import AntahkaranaError, InvalidInput
from antahkarana.contracts.views import CycleState, Introspection

if TYPE_CHECKING:
    from antahkarana.contracts.health import CycleReport

commands = typer.Typer()
cycle = typer.Typer(help="List the cycles, or run one.", no_args_is_help=True)
commands.add_typer(cycle, name="cycle")


@cycle.command("list")
def list_cycles(as_json: AsJson = False) -> None:
    """Show each cycle, and what its latest run changed."""
    cycles = connect().cycles()
    columns = ("cycle", "every", "last run", "changed", "failures")
    show_table(cycles, as_json, columns, map(_cycle_row, cycles))


@cycle.command()
def run(
    name: str,
    realm: AnyRealm = None,
    now: Annotated[str | None, typer.Option(help="Run as if it were this time.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Show the changes, and make none.")] = False,
    on_workers: Annotated[bool, flag("--on-workers", "Have the workers run it, and wait.")] = False,
    yes: Annotated[bool, flag("--yes", "Allow --now outside a local stack.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a cycle now, in this process or on the workers. Its scheduled run still takes place."""
    from antahkarana.utils.settings import Servers

    if now and not (yes or dry_run) and Servers.from_env():
        raise InvalidInput("--now can forget real memories early. Add --yes, or try --dry-run.")
    report = connect().run_cycle(name, realm=realm, now=now, dry_run=dry_run, on_workers=on_workers)
    show(report, as_json, _draw_report)
    if report.failures:
        raise AntahkaranaError(f"A part of the cycle failed: {report.failures[0]}")


@commands.command()
def health(
    realm: AnyRealm = None,
    lean: Annotated[bool, flag("--lean", "One line, for a model's context.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show memory's coherence (τ) and vitality (ψ), and what to do about a low one."""
    report = connect().health(realm)
    show(report.model_dump(), as_json, report.lean if lean else _draw_health)


@commands.command()
def introspect(realm: AnyRealm = None, as_json: AsJson = False) -> None:
    """Show five views: state, memory health, calibration, gaps and growth."""
    show(connect().introspect(realm), as_json, _draw_views)


@commands.command()
def restore(memory_id: str, as_json: AsJson = False) -> None:
    """Bring back a memory that lost a tension, or that faded (see `chitta --faded`)."""
    show(connect().restore(memory_id), as_json, "Restored.")


def _cycle_row(state: CycleState) -> tuple[object, ...]:
    last = state["last"] or {}
    started = last.get("started_at", "never")[:19]
    if last and not last["finished_at"]:
        started += " ({done:,} of {jobs:,} jobs done)".format(**last["progress"])
    changed = _format_totals(last.get("totals", {}))
    return state["name"], f"{state['every_seconds']:,} s", started, changed, last.get("failures")


def _format_totals(totals: dict[str, int]) -> str:
    return ", ".join(f"{what} {count:,}" for what, count in totals.items())


def _draw_report(report: "CycleReport") -> None:
    rows = (
        (change.what, change.count, change.realm, change.subject, change.why)
        for change in report.changes
    )
    table(("change", "count", "realm", "id", "why"), rows, "Nothing was due.")
    if report.totals:
        say(
            f"{'Would change' if report.dry_run else 'Changed'}: {_format_totals(report.totals)}",
            "bold",
        )


def _draw_health(report: dict[str, Any]) -> None:
    say(report["lean"], "bold")
    coherence = f"coherence (τ) {report['coherence']:.2f}"
    vitality = f"vitality (ψ) {report['vitality']:.2f}"
    fields({coherence: report["coherence_parts"], vitality: report["vitality_parts"]})
    for advice in report["advice"]:
        say(advice, "yellow")


def _draw_views(views: Introspection) -> None:
    _draw_health(views["state"])
    say("\nMemory health", "bold")
    fields(views["memory_health"])
    say("\nCalibration", "bold")
    rows = (
        (row["domain"], row["runs"], f"{row['confidence']:.2f}", f"{row['accuracy']:.2f}")
        for row in views["calibration"]
    )
    columns = ("domain", "runs", "confidence", "accuracy")
    table(columns, rows, "No feedback or outcome has been given.")
    say("\nGaps", "bold")
    gaps = ((gap["times"], gap["question"]) for gap in views["gaps"])
    table(("times", "question"), gaps, "The last night found none.")
    say("\nGrowth", "bold")
    growth = views["growth"]
    fields({name: growth[name] for name in ("new_this_week", "new_last_week")})
    for narrative in growth["narratives"]:
        say(f"{narrative['agent']}: {narrative['text']}")
    for regret in growth["regrets"]:
        say(f"The regretted run {regret['trace_id']} would be {regret['today']} today.")
