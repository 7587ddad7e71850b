"""A run, drawn for a person."""

import json
from typing import TYPE_CHECKING

from antahkarana.cli.output import console, fields, plain, say
from antahkarana.contracts.names import GLOSS, LayerID
from antahkarana.contracts.views import Trace

if TYPE_CHECKING:
    from antahkarana.contracts.result import CognitiveResult

_COLOURS = {"completed": "green", "blocked": "red", "failed": "red", "deny": "red"}


def draw_result(result: "CognitiveResult") -> None:
    verdict = "allowed" if result.allowed else result.status.replace("_", " ")
    say(_status_line(verdict, result.held_by, result.block_reason), _colour(result.status))
    details = {
        "answer": result.answer,
        "strategy": result.strategy,
        "confidence": result.confidence,
        "trace_id": result.trace_id,
    }
    fields({name: value for name, value in details.items() if value is not None})
    if result.context:
        say(result.context, "dim")


def draw_trace(trace: Trace) -> None:
    from rich.table import Table

    from antahkarana.workers.core.records import summarise

    request = trace["request"] or {"text": "(erased)"}
    say(f"Run {trace['trace_id']}, realm {trace['realm']}, agent {trace['agent']}", "dim")
    say(f"  {' '.join(request['text'][:200].split())}")
    if action := request.get("action"):
        say(f"  {action['name']} {str(action.get('arguments', {}))[:200]}")
    for number, impressions in enumerate(trace["passes"], 1):
        title = f"Pass {number}" if len(trace["passes"]) > 1 else None
        table = Table(box=None, show_header=False, title=title, title_justify="left")
        for impression in impressions:
            holds = [objection["hold"] for objection in impression["objections"]]
            style = _colour(holds[0]) if holds else ""
            table.add_row(
                plain("✗" if holds else "✓", style or "green"),
                plain(f"{GLOSS[LayerID(impression['layer'])]} ({impression['layer']})", style),
                plain(impression["outcome"].replace("_", " "), style),
                plain(summarise(impression), style or "dim"),
            )
        console().print(table)
    for rule, values in trace["values"].items():
        say(f"{rule} read:")
        for name, value in values.items():
            say(f"  {name} = {json.dumps(value, ensure_ascii=False)}")
    status = trace["status"].replace("_", " ").capitalize()
    say(_status_line(status, trace["held_by"], trace["reason"]), f"bold {_colour(trace['status'])}")


def _status_line(status: str, held_by: str | None, reason: str | None) -> str:
    line = f"{status} by {held_by}" if held_by else status
    return f"{line}: {reason}" if reason else line


def _colour(state: str) -> str:
    return _COLOURS.get(state, "yellow")
