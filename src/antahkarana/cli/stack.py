"""Commands that start, stop and check the stack."""

import re
import signal
import time
from contextlib import suppress
from typing import Annotated, Any

import typer

from antahkarana.cli.common import AsJson, connect, servers
from antahkarana.cli.output import fields, say, show
from antahkarana.contracts.errors import Unavailable

commands = typer.Typer()
_STYLES = {"ok": "", "skipped": "dim", "warning": "yellow", "failed": "red"}
database = typer.Typer(help="Manage the tables.", no_args_is_help=True)
commands.add_typer(database, name="db")


@commands.command()
def demo() -> None:
    """Watch a support desk use the loop, on a stack that is thrown away afterwards."""
    from antahkarana.cli.demo import run_demo

    run_demo()


@commands.command()
def up(
    detach: Annotated[
        bool, typer.Option("--detach", "-d", help="Return once all is ready.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Start Postgres, Redis and the workers. With the two URLs set, only the workers."""
    from antahkarana.local import control
    from antahkarana.local.home import Home

    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    home = Home.from_env()
    was_up = home.read().is_up
    control.up(home)
    show(_stack_status(), as_json, _draw_status)
    if not detach and not was_up:
        say("Press Ctrl-C to stop.")
        with suppress(KeyboardInterrupt):
            while home.read().is_up:
                time.sleep(0.5)
        control.down(home)


@commands.command()
def down(as_json: AsJson = False) -> None:
    """Stop the local stack. Its data stays."""
    from antahkarana.local import control
    from antahkarana.local.home import Home

    stopped = control.down(Home.from_env())
    show({"stopped": stopped}, as_json, "Stopped." if stopped else "Nothing was running.")


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Show the servers, the workers and the load. It exits with 1 if the stack is unhealthy."""
    report = _stack_status()
    show(report, as_json, _draw_status)
    if not report["healthy"]:
        raise typer.Exit(1)


@commands.command()
def alive(as_json: AsJson = False) -> None:
    """A container's health check: it fails unless a process on this host has just reached Redis."""
    from antahkarana.tasks.broker.presence import on_this_host

    if not (names := sorted({process.name for process in on_this_host(servers())})):
        raise Unavailable("No process on this host has reached Redis in the last few seconds.")
    show({"alive": names}, as_json, fields)


@commands.command()
def doctor(as_json: AsJson = False) -> None:
    """Check the servers, the models and the workers, and name a remedy for each fault.

    It exits with 1 if a check fails. A warning doesn't change the exit status.
    """
    from antahkarana.doctor.checkup import check_deployment
    from antahkarana.doctor.findings import Status

    findings = check_deployment()
    is_ok = all(finding.status is not Status.FAILED for finding in findings)
    show({"ok": is_ok, "checks": findings}, as_json, _draw_findings)
    if not is_ok:
        raise typer.Exit(1)


@database.command()
def upgrade(as_json: AsJson = False) -> None:
    """Create our tables, or migrate them to this version."""
    from antahkarana.models.db import migrations
    from antahkarana.models.db.database import Database
    from antahkarana.utils.settings import REVISION

    migrations.upgrade(Database(servers().database_url))
    show({"revision": REVISION}, as_json, f"The database is at revision {REVISION}.")


@database.command()
def separate(as_json: AsJson = False) -> None:
    """Give a copy of a database its own keys in Redis. Run it before the copy's processes start."""
    from antahkarana.models.db import database_id
    from antahkarana.models.db.database import Database

    with Database(servers().database_url).begin() as db:
        database_id.relabel(db)
        keyspace = database_id.read(db).digest
    line = "The database has new keys in Redis. Restart every process that uses it."
    show({"keyspace": keyspace}, as_json, line)


def _stack_status() -> dict[str, Any]:
    from antahkarana.local.home import SUPERVISOR, Home
    from antahkarana.local.programs import program
    from antahkarana.utils.settings import Servers

    home = Home.from_env()
    external = Servers.from_env()
    state = home.read()
    pids = {name: process.pid for name, process in state.living().items() if name != SUPERVISOR}
    report: dict[str, Any] = dict.fromkeys(("database_url", "redis_url", "web_url", "flower_url"))
    if external:
        report["database_url"] = _mask_password(external.database_url)
        report["redis_url"] = _mask_password(external.redis_url)
    elif pids and state.own_servers:
        report.update(vars(state.servers), programs=program(""))
    if pids:
        report |= {"web_url": state.web_url, "flower_url": state.flower_url, "home": str(home.path)}
        link = f"/sign-in?key={state.admin_key}" if state.admin_key else ""
        report["console_url"] = f"{state.web_url}/console{link}"
    try:
        with connect() as mind:
            health = dict(mind.status())
    except Unavailable as error:
        health = {"healthy": False, "problems": [str(error)]}
    return {**health, **report, "processes": pids}


def _draw_status(report: dict[str, Any]) -> None:
    if report["healthy"]:
        say("The stack is healthy.", "green")
    else:
        say("The stack is not healthy.", "red")
    for problem in (*report["problems"], *report.get("warnings", ())):
        say(problem, "yellow")
    hidden = (
        "healthy",
        "problems",
        "warnings",
        "faults",
        "stalled",
        "backlog",
        "processes",
        "programs",
    )
    fields({name: value for name, value in report.items() if value and name not in hidden})


def _draw_findings(report: dict[str, Any]) -> None:
    for finding in report["checks"]:
        say(f"{finding.status:7}  {finding.check:14}  {finding.message}", _STYLES[finding.status])


def _mask_password(url: str) -> str:
    """Hide a URL's password.

    `urlsplit` won't do: it ends a password at a slash, which the database drivers accept.
    """
    url = re.sub(r"([?&]\w*password=)[^&]*", r"\1***", url)
    return re.sub(r"(://[^:/]*):.*@", r"\1:***@", url, count=1)
