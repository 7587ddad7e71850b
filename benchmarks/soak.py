"""A steady load of runs, asks and claims. Memory, connections and Redis's keys should stay flat.

python -m benchmarks.soak [MINUTES] [RUNS_A_SECOND]

It ends with the slope of memory over the second half, in all and for each process.
"""

import random
import statistics
import sys
import time
from collections import Counter

import psycopg
import redis

from antahkarana.local.home import Home
from benchmarks.common import fresh_stack, megabytes_by_process, stack_megabytes
from benchmarks.drill.checker import check
from benchmarks.drill.load import POLICY, Load

SAMPLE_SECONDS = 15


def gauges(home: Home) -> dict[str, object]:
    servers = home.read().servers
    with psycopg.connect(servers.database_url) as db, redis.from_url(servers.redis_url) as broker:
        count_connections = (
            "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'antahkarana'"
        )
        return {
            "MB without Postgres": round(stack_megabytes(home, without="postgres")),
            "MB": round(stack_megabytes(home)),
            "Postgres connections": db.execute(count_connections).fetchone()[0],
            "Redis connections": len(broker.client_list()),
            "Redis keys": broker.dbsize(),
        }


def connections(home: Home) -> dict[str, tuple[int, int]]:
    """Each process's, to Postgres and to Redis."""
    state = home.read()
    usage = {}
    for name, process in state.living().items():
        ports = Counter(
            connection.raddr.port for connection in process.net_connections() if connection.raddr
        )
        usage[name] = ports[state.ports["postgres"]], ports[state.ports["redis"]]
    return usage


def print_slopes(samples: list[dict[str, float]]) -> None:
    """Print the least-squares slope over the second half, in MB a minute."""
    half = samples[len(samples) // 2 :]
    minutes = [n * SAMPLE_SECONDS / 60 for n in range(len(half))]
    slopes = {
        name: statistics.linear_regression(minutes, [each.get(name, 0) for each in half]).slope
        for name in half[0]
    }
    most = max(sum(each.values()) for each in half)
    print(f"The second half: {sum(slopes.values()):+.2f} MB a minute, and at most {most:,.0f} MB")
    print(", ".join(f"{name} {slope:+.2f}" for name, slope in slopes.items()))


def main(minutes: int = 30, rate: int = 15) -> None:
    with fresh_stack() as (mind, home):
        mind.apply_policy(POLICY)
        load = Load(mind, random.Random(1))
        samples = []
        began = time.monotonic()
        for second in range(1, 60 * minutes + 1):
            for _ in range(rate):
                load.send()
            load.answer()
            load.claim_ended()
            time.sleep(max(0, began + second - time.monotonic()))
            if second % SAMPLE_SECONDS == 0:
                samples.append(megabytes_by_process(home))
            if second % 60 == 0:
                print(f"Minute {second // 60}: {gauges(home)}", flush=True)
        print_slopes(samples)
        print(connections(home))
        load.finish()
        print(f"{len(load.sent):,} runs: {check(home.read().servers.database_url, load)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
