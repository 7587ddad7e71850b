"""Commands for goals, the focus lock and an agent's identity."""

from datetime import UTC, datetime
from typing import Annotated, Any

import typer

from antahkarana.cli.common import Agent, AsJson, Realm, connect, flag
from antahkarana.cli.output import fields, say, show, show_table, table

commands = typer.Typer()
goals = typer.Typer()
dhyana = typer.Typer()
commands.add_typer(goals, name="goals")
commands.add_typer(dhyana, name="dhyana")


@goals.callback(invoke_without_command=True)
def list_goals(
    context: typer.Context,
    realm: Realm = "default",
    closed: Annotated[bool, flag("--all", "Completed and dropped ones too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List a realm's goals, or add, complete or drop one."""
    if _has_no_subcommand(context):
        realm_goals = connect().goals(realm, closed=closed)
        rows = ((goal.status, goal.text, goal.id) for goal in realm_goals)
        empty = "The realm has no goals. Try `antahkarana goals add`."
        show_table(realm_goals, as_json, ("status", "goal", "id"), rows, empty)


@goals.command()
def add(text: str, realm: Realm = "default", as_json: AsJson = False) -> None:
    """Add a goal."""
    show(connect().add_goal(text, realm), as_json, lambda goal: say(f"Added as {goal.id}"))


@goals.command()
def complete(goal_id: str, as_json: AsJson = False) -> None:
    """Mark a goal as reached."""
    show(connect().complete_goal(goal_id), as_json, "Completed.")


@goals.command()
def drop(goal_id: str, as_json: AsJson = False) -> None:
    """Give a goal up."""
    show(connect().drop_goal(goal_id), as_json, "Dropped.")


@dhyana.callback(invoke_without_command=True)
def list_locks(context: typer.Context, realm: Realm = "default", as_json: AsJson = False) -> None:
    """List a realm's focus locks, or start or end one."""
    if _has_no_subcommand(context):
        locks = connect().focus_history(realm)
        rows = ((lock.started_at, lock.until, lock.topic) for lock in locks)
        empty = "The realm has had no focus. Try `antahkarana dhyana start`."
        show_table(locks, as_json, ("from", "until", "topic"), rows, empty)


@dhyana.command()
def start(
    topic: str, realm: Realm = "default", minutes: float = 25, as_json: AsJson = False
) -> None:
    """Lock a realm on a topic. Off-topic input that isn't urgent then waits."""
    lock = connect().start_focus(topic, realm, minutes)
    show(lock, as_json, f"In focus until {lock.until:%H:%M %Z}.")


@dhyana.command()
def end(realm: Realm = "default", as_json: AsJson = False) -> None:
    """End the focus lock, and resume the runs that it deferred."""
    count = connect().end_focus(realm)
    show({"resumed": count}, as_json, f"The focus has ended. Runs resumed: {count}")


@commands.command()
def focus(realm: Realm = "default", as_json: AsJson = False) -> None:
    """Show a realm's focus lock, the runs that it has deferred, and recent salience scores."""
    mind = connect()
    locks = [lock for lock in mind.focus_history(realm, limit=1) if lock.until > datetime.now(UTC)]
    recent = mind.cognitive_layer_state("manas", realm=realm)["recent"]
    attention = {
        "focus": locks[0] if locks else None,
        "buffered": mind.runs(realm=realm, status="deferred", held_by="dharana"),
        "salience_log": [_salience_entry(impression) for impression in recent],
    }
    show(attention, as_json, _draw_attention)


@commands.command("self")
def identity(agent: Agent = "default", realm: Realm = "default", as_json: AsJson = False) -> None:
    """Show an agent's role, actions and constraints, and who it knows."""
    profile = connect().identity(agent, realm)
    known = [f"{person['name']} ({person['relation']})" for person in profile["knows"]]
    show(profile, as_json, lambda _: fields({**profile, "knows": known}))


def _has_no_subcommand(context: typer.Context) -> bool:
    """Whether no subcommand follows.

    A `--realm` before a subcommand is refused, because the subcommand would ignore it and change
    the default realm.
    """
    if context.invoked_subcommand and context.params["realm"] != "default":
        raise typer.BadParameter(f"put --realm after `{context.invoked_subcommand}`.")
    return context.invoked_subcommand is None


def _salience_entry(impression: dict[str, Any]) -> dict[str, Any]:
    residue = impression["residue"]
    parts = residue["salience_map"]
    return {"trace_id": impression["trace_id"], "salience": residue["salience"], **parts}


def _draw_attention(attention: dict[str, Any]) -> None:
    lock = attention["focus"]
    buffered = len(attention["buffered"])
    fields({"focus": lock and lock.topic, "until": lock and lock.until, "buffered": buffered})
    columns = ("trace id", "salience", "priority", "novelty", "relevance", "goal")
    table(columns, (list(entry.values()) for entry in attention["salience_log"]), "No runs yet.")
