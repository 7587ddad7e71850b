"""Commands on the tuning, approvals and the ledger."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from antahkarana.cli.common import (
    AnyRealm,
    AsJson,
    By,
    Limit,
    Reason,
    TraceId,
    connect,
    flag,
    from_json,
)
from antahkarana.cli.output import fields, say, show, show_table
from antahkarana.contracts.errors import Conflict

if TYPE_CHECKING:
    from antahkarana.contracts.result import Answer, Ask

commands = typer.Typer()
tuning = typer.Typer(help="Show or change the layers' numbers.", no_args_is_help=True)
commands.add_typer(tuning, name="tuning")


@tuning.command("show")
def show_tuning(as_json: AsJson = False) -> None:
    """Show the current values, each with its default and bounds."""
    from antahkarana.contracts.tuning import knobs

    current = connect().cognitive_stack_state(limit=1)["tuning"]
    rows = [
        (name, current[name], f"{knob.value:g}", f"{knob.min:g} to {knob.max:.10g}")
        for name, knob in knobs().items()
    ]
    rows += [(name, value, "", "") for name, value in current.items() if name not in knobs()]
    show_table(current, as_json, ("name", "value", "default", "bounds"), rows)


@tuning.command("apply")
def apply_tuning(file: Path, as_json: AsJson = False) -> None:
    """Make a file's changes to the defaults current for every worker."""
    connect().apply_tuning(file)
    show({"applied": True}, as_json, "The tuning is now current.")


@tuning.command()
def revert(as_json: AsJson = False) -> None:
    """Undo the latest tuning change, such as one made by the nightly cycle."""
    connect().revert_tuning()
    show({"reverted": True}, as_json, "The tuning before is now current.")


@commands.command()
def approvals(realm: AnyRealm = None, limit: Limit = 100, as_json: AsJson = False) -> None:
    """List the asks that wait for a person."""
    show(connect().approvals(realm, limit=limit), as_json, _draw_asks)


@commands.command()
def approve(
    trace_id: TraceId,
    by: By = None,
    reason: Reason = None,
    arguments: Annotated[
        str | None, typer.Option(help="Your version of them all, as JSON.")
    ] = None,
    version: Annotated[
        int | None, typer.Option(help="The ask's version. Refuse if it was edited since.")
    ] = None,
    standing: Annotated[
        str | None, typer.Option(help='A yes to later ones too, as JSON: {"for": "7d", "uses": 5}')
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say yes to an ask, perhaps with edited arguments."""
    from antahkarana.client.arguments import parse_operator

    edited = from_json(arguments, "--arguments")
    answer = connect().approve(
        trace_id,
        parse_operator(by),
        reason,
        edited,
        version=version,
        standing=from_json(standing, "--standing"),
    )
    _show_answer(answer, as_json, approving=True)


@commands.command()
def reject(
    trace_id: TraceId, by: By = None, reason: Reason = None, as_json: AsJson = False
) -> None:
    """Say no to an ask, which blocks its run."""
    from antahkarana.client.arguments import parse_operator

    _show_answer(connect().reject(trace_id, parse_operator(by), reason), as_json, approving=False)


@commands.command()
def withdraw(trace_id: TraceId, reason: Reason = None, as_json: AsJson = False) -> None:
    """Take back an action that is no longer wanted. Its ask closes, and it can't be claimed."""
    show(connect().withdraw(trace_id, reason=reason), as_json, "It can no longer be carried out.")


@commands.command()
def karma(
    realm: AnyRealm = None,
    rollbacks: Annotated[bool, flag("--rollbacks", "Only the open rollback tasks.")] = False,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """Show the ledger of actions."""
    entries = connect().karma(realm=realm, rollbacks=rollbacks, limit=limit)
    rows = []
    for row in entries:
        outcome = row.outcome or ("claimed" if row.claimed_at else "")
        rows.append(
            (row.trace_id, row.realm, row.action, row.verdict, outcome, row.rollback, row.lesson)
        )
    columns = ("trace id", "realm", "action", "verdict", "outcome", "rollback", "lesson")
    show_table(entries, as_json, columns, rows, "The ledger has no such action.")


def _draw_asks(asks: "list[Ask]") -> None:
    if not asks:
        say("Nothing waits for a person.")
    for ask in asks:
        question = " ".join(ask.question.split())
        say(question + ("" if ask.admitted else " (over today's budget)"), "bold")
        described = {"description": ask.description} if ask.description else {}
        notes = {
            "in the way": " ".join(ask.obstacles),
            "recommended": ask.recommended and f"{ask.recommended}. {ask.recommended_because}",
        }
        fields(
            {
                **described,
                "arguments": json.dumps(ask.action.arguments, ensure_ascii=False),
                "message": " ".join(ask.text[:300].split()),
                "realm": ask.realm,
                "why": " ".join(ask.reasons),
                "approved by": [given.by for given in ask.answers if not given.void],
                "expires": ask.expires_at,
                "link": ask.link,
                "to approve": f"antahkarana approve {ask.trace_id} --version {ask.version}",
                **{name: note for name, note in notes.items() if note},
            }
        )
        say("")


def _show_answer(answer: "Answer", as_json: bool, *, approving: bool) -> None:
    verb = "approved" if answer.approved else "rejected"
    line = f"{answer.by} {verb if answer.first else f'had already {verb}'} it."
    if answer.approved is not approving:
        raise Conflict(f"{line} Nothing has changed.")
    show(answer, as_json, line + (f" {answer.needed} more must say yes." if answer.needed else ""))
