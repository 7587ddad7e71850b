"""The long-running processes of the Procfile."""

import gc
import json
import logging
import os
import signal
import socket
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from threading import Event, Thread

from celery import Celery
from celery.signals import worker_ready
from setproctitle import setproctitle

from antahkarana.audit.service import AuditService
from antahkarana.contracts.errors import InvalidInput, Unavailable
from antahkarana.tasks.admission import admission
from antahkarana.tasks.app import build_app
from antahkarana.tasks.broker.postgres_watch import PostgresWatch
from antahkarana.tasks.broker.presence import announce
from antahkarana.tasks.broker.transport import Channel
from antahkarana.tasks.runtime import Runtime, build_runtime
from antahkarana.tasks.tracing import Tracing
from antahkarana.utils import plugins
from antahkarana.utils.settings import FLOWER_PASSWORD, Servers
from antahkarana.webhooks import delivery

YOUNG_OBJECTS = 2_000
"""New objects between two garbage collections. With the command line's larger number, a process
that runs for days would hold minutes of garbage."""
FLOWER_COLLECT_SECONDS = 10


def run_prana(servers: Servers) -> None:
    with _traced(start("prana", servers)) as runtime:
        app = build_app(runtime)
        announce(runtime.keyspace, "prana")
        admission.serve(runtime, app, _stop_on_signal())


def run_courier(servers: Servers) -> None:
    runtime = start("courier", servers)
    stop = _stop_on_signal()
    announce(runtime.keyspace, "courier")
    Thread(target=AuditService(runtime.database).keep_sealing, args=(stop,), daemon=True).start()
    delivery.serve(runtime.database, runtime.policy_cache, stop)


def run_worker(servers: Servers, queue: str, name: str | None, threads: int) -> None:
    with _traced(start(queue, servers)) as runtime:
        consume(runtime, build_app(runtime), queue, name, threads)


def consume(runtime: Runtime, app: Celery, queue: str, name: str | None, threads: int) -> None:
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    watch = PostgresWatch(runtime.database)
    watch.start()
    Channel.may_consume = watch.is_reachable
    worker_ready.connect(
        lambda **_: announce(runtime.keyspace, queue, lambda: not watch.is_reachable()), weak=False
    )
    app.worker_main(
        [
            *("--quiet", "worker", "--pool=threads", f"--concurrency={threads}"),
            *(f"--queues={queue}", f"--hostname={queue}@{name or socket.gethostname()}"),
            *("--without-gossip", "--without-mingle", "--loglevel=warning"),
        ]
    )


def run_flower(servers: Servers, address: str, port: int, password: str) -> None:
    from flower.options import options as parsed

    if not password.isascii():
        raise InvalidInput(f"Flower can check only an ASCII password. Change {FLOWER_PASSWORD}.")
    # Kubernetes sets this to tcp://… for a service named flower, and Flower reads it as a number.
    os.environ.pop("FLOWER_PORT", None)
    app = build_app(start("flower", servers))
    # Flower would split this option at commas, so it is set after the others are parsed.
    parsed.add_parse_callback(lambda: setattr(parsed, "basic_auth", [f"antahkarana:{password}"]))
    options = {"address": address, "port": port, "max_tasks": 1_000, "logging": "warning"}
    Thread(target=_keep_collecting, name="collector", daemon=True).start()
    app.start(["flower", *(f"--{name}={value}" for name, value in options.items())])


def start(name: str, servers: Servers) -> Runtime:
    """Name this process, have it log in JSON lines, and wire it."""
    setproctitle(f"antahkarana {name}")
    gc.set_threshold(YOUNG_OBJECTS)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines(name))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("antahkarana").setLevel(logging.INFO)
    try:
        plugins.load()
    except (
        Unavailable
    ) as error:  # it runs on, so that what needs them is refused and not left waiting
        logging.getLogger(__name__).error("%s", error)
    return build_runtime(servers, redis_timeout=5)


@contextmanager
def _traced(runtime: Runtime) -> Iterator[Runtime]:
    with closing(Tracing.from_env()) as tracing:
        yield replace(runtime, tracing=tracing)


def _keep_collecting() -> None:
    """Free the tasks that Flower has dropped. Each refers to itself and is old by then, so only a
    full collection finds it, and Python by itself may start none for many minutes."""
    while True:
        time.sleep(FLOWER_COLLECT_SECONDS)
        gc.collect()


def _stop_on_signal() -> Event:
    stop = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop


class _JsonLines(logging.Formatter):
    def __init__(self, process: str) -> None:
        super().__init__()
        self._process = process

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": self._process,
            "logger": record.name,
            "message": record.getMessage(),
            "trace_id": getattr(record, "trace_id", None),
            "error": record.exc_info and record.exc_info[0] and record.exc_info[0].__name__,
        }
        return json.dumps({name: value for name, value in entry.items() if value}, default=str)
