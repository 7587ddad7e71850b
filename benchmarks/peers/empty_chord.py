"""Our seven tasks, queues and chord, with our Celery settings and with nothing in the tasks.

python -m benchmarks.peers.empty_chord REDIS_URL GROUP    # one worker
"""

import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from celery import Celery, chord
from redis import Redis

from antahkarana.contracts.names import Group
from antahkarana.tasks import order
from antahkarana.tasks.app import configured_app
from antahkarana.tasks.processes import THREADS, consume


def build(url: str) -> tuple[Celery, Callable[[object], None]]:
    """The app, and a call that sends one run through it and waits."""
    app, redis = configured_app(url), Redis.from_url(url, socket_timeout=None)

    def call(group: Group, run: str):
        return step.si(group, run).set(queue=f"empty.{group}")

    @app.task(name="empty", shared=False)
    def step(group: Group, run: str) -> None:
        stages = order.STAGES[order.stage_of(Group(group)) :]
        if len(stages) == 1:
            redis.lpush(run, 1)
        elif len(stages[1]) > 1:
            chord([call(one, run) for one in stages[1]], call(*stages[2], run)).apply_async()
        elif len(stages[0]) == 1:
            call(*stages[1], run).apply_async()

    def run_once(_: object) -> None:
        call(Group.SENSE, run := uuid.uuid4().hex).apply_async()
        if not redis.blpop([run], 60):
            raise TimeoutError("The empty chord's workers don't answer.")

    return app, run_once


@contextmanager
def running(url: str) -> Iterator[Callable[[object], None]]:
    with ExitStack() as workers:
        for group in Group:
            worker = subprocess.Popen([sys.executable, "-m", __name__, url, group])
            workers.enter_context(worker)
            workers.callback(worker.kill)
        yield build(url)[1]


if __name__ == "__main__":
    _, redis_url, name = sys.argv
    consume(Redis.from_url(redis_url), build(redis_url)[0], f"empty.{name}", None, THREADS)
