"""The commands that the Procfile and the supervisor run."""

import os
import secrets
from typing import Annotated

import typer

from antahkarana.cli.common import connect, servers
from antahkarana.cli.output import say
from antahkarana.contracts.names import Group

commands = typer.Typer()
KEEP_ALIVE_SECONDS = 95
"""Longer than proxies keep an idle connection (Heroku: 90), so none sends on one as we close it."""
_ALL_INTERFACES = ""
_FLOWER_PORT = 5555


@commands.command()
def prana() -> None:
    """Admit queued runs, and recover stalled ones."""
    from antahkarana.tasks.processes import run_prana

    run_prana(servers())


@commands.command()
def worker(
    group: Group,
    name: Annotated[str | None, typer.Option(help="Unique in its group on this host.")] = None,
    threads: Annotated[int, typer.Option(min=1, max=64)] = 4,
) -> None:
    """Run one group's Celery worker."""
    from antahkarana.tasks.processes import run_worker

    run_worker(servers(), group.value, name, threads)


@commands.command()
def advice(
    name: str | None = None, threads: Annotated[int, typer.Option(min=1, max=256)] = 32
) -> None:
    """Run the worker for runs that ask for LLM advice, so that they don't delay other runs."""
    from antahkarana.tasks.app import ADVICE
    from antahkarana.tasks.processes import run_worker

    run_worker(servers(), ADVICE, name, threads)


@commands.command()
def subconscious(name: str | None = None) -> None:
    """Run the Celery worker of the cycles."""
    from antahkarana.scheduler.beat import run_subconscious

    run_subconscious(servers(), name)


@commands.command()
def beat() -> None:
    """Run Celery beat, which schedules the cycles. Running two is safe."""
    from antahkarana.scheduler.beat import run_beat

    run_beat(servers())


@commands.command()
def courier() -> None:
    """Deliver webhooks from the outbox, and seal the audit log."""
    from antahkarana.tasks.processes import run_courier

    run_courier(servers())


@commands.command()
def serve(
    host: Annotated[
        str | None,
        typer.Option(envvar="ANTAHKARANA_HOST", help="Left out: 127.0.0.1, or on Heroku, all."),
    ] = None,
    port: Annotated[int, typer.Option(envvar="PORT")] = 8000,
) -> None:
    """Run the HTTP API and the console."""
    import uvicorn

    from antahkarana.client.base import services_of
    from antahkarana.tasks.broker.presence import announce
    from antahkarana.tasks.processes import start
    from antahkarana.web import create_app

    if host is None:  # Heroku sets DYNO, and its router comes from outside, by IPv4 or IPv6
        host = _ALL_INTERFACES if os.environ.get("DYNO") else "127.0.0.1"
    mind = connect()
    services_of(mind).access.record_console_url(_browser_url(host, port))
    app = create_app(mind)
    announce(start("web", servers()).keyspace, "web")
    # No access log, because a URL can contain a search query or a sign-in key.
    uvicorn.run(
        app,
        host=host,
        port=port,
        log_config=None,
        access_log=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=3,
    )


def _browser_url(host: str, port: int) -> str:
    """The URL at which a browser reaches us. For every interface, that is loopback."""
    if host in (_ALL_INTERFACES, "0.0.0.0"):
        host = "127.0.0.1"
    elif host == "::":
        host = "::1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _port(value: str | int) -> int:
    """Kubernetes sets our variable to tcp://… if a service is named antahkarana-flower."""
    return _FLOWER_PORT if str(value).startswith("tcp://") else int(value)


@commands.command()
def flower(
    address: str = "127.0.0.1",
    port: Annotated[
        int, typer.Option(envvar="ANTAHKARANA_FLOWER_PORT", parser=_port, metavar="INTEGER")
    ] = _FLOWER_PORT,
    password: Annotated[str | None, typer.Option(envvar="ANTAHKARANA_FLOWER_PASSWORD")] = None,
) -> None:
    """Run Flower. Its user is `antahkarana`. With no password given, one is made and printed."""
    from antahkarana.tasks.processes import run_flower

    if not password:
        password = secrets.token_hex(16)
        say(f"Flower is at http://antahkarana:{password}@{address}:{port}")
    run_flower(servers(), address, port, password)


@commands.command(hidden=True)
def supervise() -> None:
    from antahkarana.cli import main
    from antahkarana.local.home import Home
    from antahkarana.local.supervisor import Supervisor

    Supervisor(Home.from_env(), main).run()


@commands.command(hidden=True)
def prepare(wait: float = 0) -> None:
    """Wait for Postgres, migrate, and fetch the model, so that a problem shows at `up`."""
    from antahkarana.local.home import Home
    from antahkarana.local.preparation import prepare

    prepare(servers(), wait, Home.from_env().read().admin_key)
