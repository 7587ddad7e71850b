"""The faults that take several hosts. Those that are context managers last until recovery."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from antahkarana.tasks.broker import presence
from benchmarks.drill.bad_link import bad_link
from benchmarks.drill.faults import Faults
from benchmarks.drill.hosts import WORKERS, Hosts
from benchmarks.drill.network import SINK

VICTIM = "host1"
"""It has one of the two Pranas, beats and couriers."""
POSTGRES = ("primary", "standby")
REDIS = ("redis",)
LASTS_SECONDS = 12
"""Longer than a lease, and than any of our timeouts."""
LOCK = "cycle:drill"
LOCK_HOLDER = f"""
import signal
from antahkarana import Antahkarana

with Antahkarana.from_env()._runtime.database.holding("{LOCK}", wait=True):
    signal.pause()
"""


@dataclass
class HostFaults(Faults):
    site: Hosts

    LAST = "lose a host for good"

    def by_name(self) -> dict[str, Callable[[], object]]:
        return super().by_name() | {
            "cut off from postgres": partial(self.cut_off, POSTGRES),
            "cut off from redis": partial(self.cut_off, REDIS),
            "cut off from both": partial(self.cut_off, POSTGRES + REDIS),
            "cut off with a cycle's lock": self.cut_off_with_a_lock,
            "slow and lossy link": self.spoil_a_link,
            "two beats and two pranas": self.have_two_pranas_rebuild,
            "postgres failover": self.fail_over,
            self.LAST: partial(self.site.switch_off, VICTIM),
        }

    @contextmanager
    def cut_off(self, servers: tuple[str, ...]) -> Iterator[None]:
        """The other hosts must finish the runs. Afterwards, this one must get back to work."""
        self._wait_for("every worker at work", self._is_at_work)
        with self.site.network.diverting(VICTIM, servers, SINK):
            ends_at = time.monotonic() + LASTS_SECONDS
            yield
            time.sleep(max(0, ends_at - time.monotonic()))
        seconds = self._wait_for("every worker back at work", self._is_at_work)
        self.note = f"the host was back at work {seconds:.1f} s after its link"

    @contextmanager
    def cut_off_with_a_lock(self) -> Iterator[None]:
        """No transaction is open, so Postgres frees the lock only if it notices the silence."""

        def is_free() -> bool:
            with self.mind._runtime.database.holding(LOCK, wait=False) as held:
                return held

        network = self.site.network
        with self._python(LOCK_HOLDER, on=network.on(VICTIM)) as holder, ExitStack() as undo:
            undo.callback(holder.kill)
            self._wait_for("the lock to be taken", lambda: not is_free())
            undo.enter_context(network.diverting(VICTIM, POSTGRES, SINK))
            freeing = undo.enter_context(ThreadPoolExecutor()).submit(
                self._wait_for, "the lock to be freed", is_free
            )
            yield
            self.note = f"the lock was free after {freeing.result():.1f} s"

    def spoil_a_link(self) -> None:
        with bad_link(self.site.network, VICTIM, POSTGRES + REDIS) as packets:
            time.sleep(LASTS_SECONDS)
        self.note = f"{packets['lost']:,} of {packets.total():,} packets were lost"

    def have_two_pranas_rebuild(self) -> None:
        """Two of each run all through the drill. Here one pair stops in mid-work, and wakes to
        find that the other has carried on and that Redis is empty."""

        def are_two() -> bool:
            serving = presence.serving(self.mind._runtime.keyspace)
            return serving["prana"] == serving["beat"] == 2

        self._wait_for("two beats and two Pranas", are_two)
        pair = [self._processes(name)[0] for name in ("prana", "beat")]
        for process in pair:
            process.suspend()
        time.sleep(3)
        self._redis().flushall()
        for process in pair:
            process.resume()

    @contextmanager
    def fail_over(self) -> Iterator[None]:
        """The primary's machine goes silent for good, and the standby is promoted."""
        self.site.machines.wait_for_standby()
        self.site.machines.lose_primary()
        with ThreadPoolExecutor() as operator:
            promotion = operator.submit(self.site.machines.promote_standby)
            yield
        promotion.result()

    def _is_at_work(self) -> bool:
        """Whether each of the victim's workers is asking Redis for messages."""
        address = self.site.network.address(VICTIM)
        asking = [
            client
            for client in self._redis().client_list()
            if client["addr"].startswith(f"{address}:") and client["cmd"] == "brpop"
            if int(client["idle"]) <= 2
        ]
        return len(asking) >= len(WORKERS)

    def _wait_for(self, what: str, condition: Callable[[], bool]) -> float:
        began = time.monotonic()
        while not condition():
            if time.monotonic() - began > 60:
                print(f"Waited in vain for {what}.", flush=True)
                self.unmet.append(what)
                break
            time.sleep(0.2)
        return time.monotonic() - began
