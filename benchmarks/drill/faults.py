"""The faults that one host is enough for. Each returns when it is over."""

import os
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

import psutil
import redis

from antahkarana import Antahkarana
from antahkarana.contracts.names import Group
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.db.base import clock
from antahkarana.scheduler.planning import plan
from antahkarana.scheduler.schedule import cycle_named
from antahkarana.tasks.app import build_app, dispatch
from antahkarana.tasks.order import STAGES
from antahkarana.utils.settings import DATABASE_URL, REDIS_URL
from benchmarks import realms
from benchmarks.drill.checker import NIGHT
from benchmarks.drill.load import patiently
from benchmarks.drill.site import Site, connect

NIGHT_REALMS = 150
RAISING_WORKER = """
from antahkarana.cli import main
from antahkarana.workers.guard.viveka import Viveka

Viveka.decide = lambda *_: 1 / 0
main(["worker", "guard", "--name", "broken"])
"""
DYING_CALLER = """
import os
from antahkarana import Antahkarana
from antahkarana.workers.guard.viveka import Viveka

Viveka.decide = lambda *_: os.kill(os.getpid(), 9)
Antahkarana.from_env().process_cognitive("Parcel X is late.", realm="inline", inline=True)
"""


@dataclass
class Faults:
    mind: Antahkarana
    site: Site
    unnamed: list[str] = field(default_factory=list)
    """The faults that `status` didn't name while they lasted."""
    unmet: list[str] = field(default_factory=list)
    """What a fault waited for in vain."""
    inline_runs: list[str] = field(default_factory=list)
    note: str = ""
    """What the latest fault has to say, beside its recovery time."""

    LAST = ""
    """A fault that no other may follow."""

    def by_name(self) -> dict[str, Callable[[], object]]:
        victims = [*Group, "prana", "beat", "redis", "postgres"]
        return {f"kill {name}": partial(self.kill, name) for name in victims} | {
            "no fault": lambda: None,
            "freeze guard": self.freeze_guard,
            "flush redis": lambda: self._redis().flushall(),
            "drop connections": self.drop_connections,
            "deliver twice": self.deliver_twice,
            "kill in the night": self.kill_in_the_night,
            "restart all": self.site.restart,
            "read-only postgres": self.make_postgres_read_only,
            "full redis": self.fill_redis,
            "raising layer": self.break_a_layer,
            "kill an inline caller": self.kill_an_inline_caller,
        }

    def take_note(self) -> str:
        note, self.note = self.note, ""
        return note and f"; {note}"

    def kill(self, name: str) -> None:
        self._processes(name)[-1].kill()

    def freeze_guard(self) -> None:
        (frozen := self._processes("guard")[-1]).suspend()
        time.sleep(12)  # past its lease, and past the life of its transaction
        frozen.resume()

    def drop_connections(self) -> None:
        self._redis().client_kill_filter(_type="normal")
        own_connections = "application_name = 'antahkarana'"
        self._sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {own_connections}")

    def deliver_twice(self) -> None:
        running = patiently(partial(self.mind.runs, status="running"))
        with build_app(self.mind._runtime) as app:
            for stage in range(len(STAGES)):
                dispatch(app, stage, [run["trace_id"] for run in running])

    def kill_in_the_night(self) -> None:
        with self._night():
            for worker in self._processes("subconscious")[:2]:  # on three hosts, one is left
                worker.kill()

    @contextmanager
    def _night(self) -> Iterator[None]:
        """Have the workers run a night over new realms. The body comes when it is under way, and
        the checker looks at those realms."""
        prefix = f"{NIGHT}{uuid.uuid4().hex[:8]}-"
        with connect(self.site.servers.database_url) as db:
            realms.fill(self.mind, db, prefix, NIGHT_REALMS)

        def left() -> int:
            with connect(self.site.servers.database_url) as db:
                jobs = "SELECT count(*) FROM cycle_jobs WHERE starts_with(realm, %s)"
                return db.execute(jobs, [prefix]).fetchone()[0]

        with self.mind._runtime.database.begin() as db:
            plan(db, cycle_named("nightly"), clock(db), Tuning(), scheduled=False)
        self._wait_for("the night to begin", lambda: left() < 0.9 * NIGHT_REALMS)
        if not (at_fault := left()):
            self.unmet.append("a night that was still under way")
        yield
        seconds = self._wait_for("the night to end", lambda: not left(), 300)
        self.note = f"the night's last {at_fault} realms took {seconds:.1f} s"

    def make_postgres_read_only(self) -> None:
        setting = "default_transaction_read_only"
        self._sql(f"ALTER SYSTEM SET {setting} = on", "SELECT pg_reload_conf()")
        self._expect("postgres_read_only")
        time.sleep(3)
        self._sql(f"ALTER SYSTEM RESET {setting}", "SELECT pg_reload_conf()")

    def fill_redis(self) -> None:
        self._redis().config_set("maxmemory", 1)
        self._expect("redis_full")
        time.sleep(3)
        self._redis().config_set("maxmemory", 0)

    def break_a_layer(self) -> None:
        """The only guard worker that answers has a Viveka that raises, until a run has failed."""
        for guard in (healthy := self._processes("guard")):
            guard.suspend()
        with self._python(RAISING_WORKER) as broken:
            self._expect("ZeroDivisionError")
            while not self.mind.runs(status="failed"):
                time.sleep(0.2)
            broken.kill()
        for guard in healthy:
            guard.kill()

    def kill_an_inline_caller(self) -> None:
        with self._python(DYING_CALLER):
            self._expect("inline_run_stalled")
        self.inline_runs += [run["trace_id"] for run in self.mind.runs(realm="inline")]

    def _expect(self, name: str) -> None:
        deadline = time.monotonic() + 60
        while name not in str(self.mind.status()):
            if time.monotonic() > deadline:
                return self.unnamed.append(name)
            time.sleep(0.1)
        return None

    def _wait_for(self, what: str, condition: Callable[[], bool], seconds: float = 60) -> float:
        began = time.monotonic()
        while not condition():
            if time.monotonic() - began > seconds:
                print(f"Waited in vain for {what}.", flush=True)
                self.unmet.append(what)
                break
            time.sleep(0.2)
        return time.monotonic() - began

    def _processes(self, name: str) -> list[psutil.Process]:
        while not (processes := self.site.living(name)):
            time.sleep(0.1)
        return processes

    def _python(self, program: str, on: Sequence[str] = ()) -> subprocess.Popen:
        servers = self.site.servers
        urls = {DATABASE_URL: servers.database_url, REDIS_URL: servers.redis_url}
        command = [*on, sys.executable, "-P", "-c", program]
        return subprocess.Popen(command, env=os.environ | urls, stderr=subprocess.DEVNULL)

    def _redis(self) -> redis.Redis:
        return redis.Redis.from_url(self.site.servers.redis_url)

    def _sql(self, *statements: str) -> None:
        with connect(self.site.servers.database_url) as db:
            for statement in statements:
                db.execute(statement)
