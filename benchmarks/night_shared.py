"""A night over many realms: on one worker, on two, with a worker killed, and with nothing new.

python -m benchmarks.night_shared [REALMS]
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
import psycopg
from celery import Celery

from antahkarana import Antahkarana
from antahkarana.local.home import Home
from antahkarana.tasks.app import build_app
from antahkarana.utils.settings import DATABASE_URL, REDIS_URL
from benchmarks import realms
from benchmarks.common import fresh_stack
from benchmarks.drill.site import connect

PREFIX = "shop-"
WISDOM_ONE_IN = 50
"""Each of the other realms has one new episode, so the whole benchmark takes only minutes."""


@dataclass
class Nights:
    mind: Antahkarana
    home: Home
    db: psycopg.Connection
    app: Celery

    def run(self, title: str, meanwhile: Callable[[], object] = lambda: None) -> float:
        """Run a night on the workers, print what it took, and return its seconds."""
        tasks = self._tasks()
        cpu = sum(psutil.cpu_times()[:3])
        began = time.monotonic()
        with ThreadPoolExecutor() as thread:
            night = thread.submit(self.mind.run_cycle, "nightly", on_workers=True)
            meanwhile()
        seconds = time.monotonic() - began
        cores = (sum(psutil.cpu_times()[:3]) - cpu) / seconds
        taken = sum(count - tasks.get(worker, 0) for worker, count in self._tasks().items())
        print(
            f"{title}: {seconds:.1f} s on {cores:.2f} cores, {self._progress()['jobs']:,} jobs, "
            f"{taken} tasks on the workers left, {len(night.result().failures)} failures, "
            f"{realms.count_wrong(self.db, PREFIX)}",
            flush=True,
        )
        return seconds

    def warm_up(self) -> None:
        """Have every worker load its model."""
        realms.fill(self.mind, self.db, f"warm-{time.monotonic()}-", 30)
        self.mind.run_cycle("nightly", on_workers=True)

    def kill_halfway(self, worker: subprocess.Popen) -> None:
        while not (progress := self._progress())["jobs"] / 2 < progress["done"] < progress["jobs"]:
            time.sleep(0.5)
        worker.kill()

    @contextmanager
    def second_worker(self) -> Iterator[subprocess.Popen]:
        servers = self.home.read().servers
        env = os.environ | {DATABASE_URL: servers.database_url, REDIS_URL: servers.redis_url}
        command = [sys.executable, "-P", "-m", "antahkarana", "subconscious", "--name", "second"]
        with subprocess.Popen(command, env=env) as worker:
            try:
                while self.mind.status()["workers"]["subconscious"] < 2:
                    time.sleep(0.2)
                yield worker
            finally:
                worker.kill()

    def _progress(self) -> dict[str, int]:
        return self.mind.cycles()[-1]["last"]["progress"]

    def _tasks(self) -> dict[str, int]:
        """How many of the night's tasks each worker has taken, by its own count."""
        stats = self.app.control.inspect(pattern="subconscious@*", matcher="glob").stats()
        return {
            name: own["total"].get("antahkarana.cycle.nightly", 0) for name, own in stats.items()
        }


def main(count: int = 10_000) -> None:
    with (
        fresh_stack() as (mind, home),
        connect(home.read().servers.database_url) as db,
        build_app(mind._runtime) as app,
    ):
        nights = Nights(mind, home, db, app)
        nights.warm_up()
        realms.fill(mind, db, PREFIX, count, WISDOM_ONE_IN)
        one = nights.run("One worker")
        with nights.second_worker() as second:
            nights.warm_up()
            realms.undo_night(db, PREFIX)
            two = nights.run("Two workers")
            print(f"Two workers take {two / one:.2f} of one's time.")
            nights.run("Nothing new")
            realms.undo_night(db, PREFIX)
            nights.run("One of two killed", lambda: nights.kill_halfway(second))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
