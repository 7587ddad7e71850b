"""Commands on runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from antahkarana.cli.common import (
    Agent,
    AlsoRealms,
    AnyRealm,
    AsJson,
    Limit,
    Metadata,
    Realm,
    Time,
    TraceId,
    connect,
    flag,
    from_json,
    sdk_options,
    text_or_stdin,
)
from antahkarana.cli.drawing import draw_result, draw_trace
from antahkarana.cli.output import fields, print_json, say, show, show_table, table

if TYPE_CHECKING:
    from antahkarana.contracts.result import Replay

commands = typer.Typer()


@commands.command()
def process(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="The message, or - for standard input.")],
    realm: Realm = "default",
    agent: Agent = "default",
    session: str | None = None,
    speaker: str | None = None,
    provenance: Annotated[str | None, typer.Option(help="A source of the policy.")] = None,
    evidence: Annotated[list[str] | None, typer.Option(help="An evidence id. Repeat it.")] = None,
    action: Annotated[str | None, typer.Option(help="Its name, or all of it as JSON.")] = None,
    arguments: Annotated[str | None, typer.Option(help="As JSON.")] = None,
    facts: Annotated[str | None, typer.Option(help="As JSON.")] = None,
    on_behalf_of: str | None = None,
    confidence: float | None = None,
    priority: float | None = None,
    ttl: float | None = None,
    idempotency_key: str | None = None,
    occurred_at: Time = None,
    metadata: Metadata = None,
    also_realms: AlsoRealms = None,
    inline: Annotated[bool, flag("--inline", "Run the layers here, with no workers.")] = False,
    advise: Annotated[bool, flag("--advise", "Ask a language model's advice.")] = False,
    timeout: float = 30,
    as_json: AsJson = False,
) -> None:
    """Send a message through the loop, and show the result."""
    from antahkarana.utils.parsing import drop_none

    is_json = action and action.lstrip().startswith("{")
    proposed = from_json(action, "--action") if is_json else drop_none(name=action)
    proposed |= drop_none(
        arguments=from_json(arguments, "--arguments"), facts=from_json(facts, "--facts")
    )
    result = connect().process_cognitive(
        text_or_stdin(text),
        source=drop_none(provenance=provenance, evidence_ids=evidence),
        action=proposed or None,
        **sdk_options(ctx, but=["text", "provenance", "evidence", "action", "arguments", "facts"]),
    )
    show(result, as_json, draw_result)


@commands.command()
def trace(trace_id: TraceId, as_json: AsJson = False) -> None:
    """Draw a run layer by layer, with what stopped it and why."""
    show(connect().trace(trace_id), as_json, draw_trace)


@commands.command()
def receipt(trace_id: TraceId, as_json: AsJson = True) -> None:
    """Print a run's receipt, which is always JSON."""
    print_json(connect().receipt(trace_id))


@commands.command()
def runs(
    ctx: typer.Context,
    realm: AnyRealm = None,
    status: str | None = None,
    flagged: Annotated[bool, flag("--flagged", "Only those flagged for review.")] = False,
    since: Time = None,
    until: Time = None,
    text: Annotated[str | None, typer.Option(help="Words that the message has.")] = None,
    action: Annotated[str | None, typer.Option(help="The action's name.")] = None,
    outcome: Annotated[
        str | None,
        typer.Option(help="success, failure, unknown, claimed, claimable, refused or lapsed."),
    ] = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """List the latest runs."""
    latest = connect().runs(flagged=flagged or None, **sdk_options(ctx, but=["flagged"]))
    rows = (
        (run["trace_id"], run["realm"], run["status"], run["held_by"], (run["text"] or "")[:60])
        for run in latest
    )
    columns = ("trace id", "realm", "status", "held by", "text")
    show_table(latest, as_json, columns, rows, "No runs found. Try `antahkarana process`.")


@commands.command()
def replay(
    trace_id: Annotated[str | None, typer.Argument(help="Left out: the latest runs.")] = None,
    policy: Annotated[
        Path | None, typer.Option(help="Decide under this file, without applying it.")
    ] = None,
    limit: Limit = 200,
    as_json: AsJson = False,
) -> None:
    """Decide past runs again from their recorded inputs, and show what differs."""
    if trace_id:
        show(connect().replay(trace_id, policy=policy), as_json, _draw_replay)
    else:
        show(connect().replay_recent(policy=policy, limit=limit), as_json, _draw_replays)


@commands.command()
def salience(
    text: str, realm: Realm = "default", priority: float | None = None, as_json: AsJson = False
) -> None:
    """Show how much a text would matter, and why. Nothing is stored."""
    show(connect().salience(text, realm=realm, priority=priority), as_json, fields)


def _draw_replay(replayed: "Replay") -> None:
    if replayed.erased:
        return say(replayed.reason)
    rows = (
        (diff.layer or "run", diff.field, diff.before, diff.after) for diff in replayed.differences
    )
    return table(("layer", "field", "before", "after"), rows, f"The same again: {replayed.after}.")


def _draw_replays(replays: "list[Replay]") -> None:
    changed = [run for run in replays if run.after not in (None, run.before)]
    say(f"{len(changed)} of {len(replays)} runs would end otherwise.")
    if changed:
        rows = ((run.trace_id, run.before, run.after, run.reason) for run in changed)
        table(("trace id", "before", "after", "reason"), rows)
