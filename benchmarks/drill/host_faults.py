"""The faults that take several hosts. Those that are context managers last until recovery."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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


@dataclass
class HostFaults(Faults):
    site: Hosts

    LAST = "lose a host for good"

    def by_name(self) -> dict[str, Callable[[], object]]:
        return super().by_name() | {
            "cut off from postgres": partial(self.cut_off, POSTGRES),
            "cut off from redis": partial(self.cut_off, REDIS),
            "cut off from both": partial(self.cut_off, POSTGRES + REDIS),
            "cut off in the night": self.cut_off_in_the_night,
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

    def cut_off_in_the_night(self) -> None:
        """The host's worker lives on, and comes back to jobs that the others have taken."""
        with self._night(), self.site.network.diverting(VICTIM, POSTGRES, SINK):
            time.sleep(LASTS_SECONDS)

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
