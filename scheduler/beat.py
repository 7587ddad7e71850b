"""The `beat` and `subconscious` processes."""

import logging

from celery import Celery

from antahkarana.contracts.errors import AntahkaranaError
from antahkarana.scheduler.runner import run_when_due
from antahkarana.scheduler.schedule import CYCLES, Cycle
from antahkarana.tasks.app import build_app
from antahkarana.tasks.broker.presence import announce
from antahkarana.tasks.processes import consume, start
from antahkarana.tasks.runtime import Runtime
from antahkarana.utils.settings import Servers

log = logging.getLogger(__name__)

QUEUE = "subconscious"
TICK_SECONDS = 60
"""Beat ticks at least this often, and Postgres says whether a period is due. So beat keeps no
state, two beats do no harm, and a period that was missed is made up at the next tick."""


def run_beat(servers: Servers) -> None:
    runtime = start("beat", servers)
    app = _with_cycles(runtime)
    announce(runtime.keyspace, "beat")
    app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler", "--loglevel=warning"])


def run_subconscious(servers: Servers, name: str | None) -> None:
    runtime = start(QUEUE, servers)
    consume(runtime, _with_cycles(runtime), QUEUE, name, threads=len(CYCLES))


def _with_cycles(runtime: Runtime) -> Celery:
    app = build_app(runtime)
    for cycle in CYCLES:
        _register(app, runtime, cycle)
    return app


def _register(app: Celery, runtime: Runtime, cycle: Cycle) -> None:
    name = f"antahkarana.cycle.{cycle.name}"
    tick = min(cycle.seconds, TICK_SECONDS)

    @app.task(name=name, shared=False)
    def run() -> dict[str, int] | None:
        try:
            report = run_when_due(runtime, cycle)
        except AntahkaranaError as error:
            log.warning("%s waits for the next tick: %s", cycle.name, error)
            return None
        return report.totals if report else None

    app.conf.beat_schedule[name] = {
        "task": name,
        "schedule": tick,
        "options": {"queue": QUEUE, "expires": tick},
    }
