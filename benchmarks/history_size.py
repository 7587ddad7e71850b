"""A question and the console's lists with 10,000 runs stored and with a million, and retention.

python -m benchmarks.history_size DATA/recall [RUNS]

The two sizes are two databases, which take turns, so that the machine's noise reaches both.
"""

import statistics
import sys
import threading
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import httpx2
import psycopg

from antahkarana import Antahkarana
from antahkarana.local.home import Home
from benchmarks.common import as_note, fresh_stack, one_chat, percentile, stored_bytes, timed
from benchmarks.speed import MEMORIES, marked

POLICY = {
    "version": "console",
    "actions": {"refund": {}},
    "rules": [{"id": "small", "require": "args.amount <= 100", "otherwise": "ask"}],
}
PAGES = (
    "/console",
    "/console?q=lamp",
    "/console/runs",
    "/console/runs?realm=user:7",
    "/console/runs?status=awaiting_approval",
    "/console/runs?text=lamp",
    "/console/runs?text=nowhere",
)
COPIED = {
    "runs": {"id": "copies.id", "realm": "copies.realm", "created_at": "at", "queued_at": "at"},
    "contents": {"run_id": "copies.id"},
    "impressions": {"run_id": "copies.id"},
    "ledger": {"run_id": "copies.id", "id": "copies.id", "realm": "copies.realm"},
}
SMALL = 10_000
ASKS = 100
ORIGINALS = 100


def copy_runs(db: psycopg.Connection, originals: list[str], count: int) -> None:
    """Copy runs, with their rows in every table, into 500 realms. The copies are 20 days old."""
    db.execute(
        """CREATE TEMP TABLE copies AS SELECT new_id() AS id, 'user:' || n %% 500 AS realm,
           (CAST(%s AS uuid[]))[1 + n %% %s] AS original, now() - interval '20 days' AS at
           FROM generate_series(1, %s) n""",
        (originals, len(originals), count),
    )
    for table, changed in COPIED.items():
        names = """SELECT column_name FROM information_schema.columns WHERE is_identity = 'NO'
                   AND table_schema = 'antahkarana' AND table_name = %s"""
        columns = [name for (name,) in db.execute(names, (table,))]
        values = ", ".join(changed.get(column, f"t.{column}") for column in columns)
        db.execute(f"""INSERT INTO {table} ({", ".join(columns)}) SELECT {values}
                       FROM copies JOIN {table} t ON t.{next(iter(changed))} = original
                       ORDER BY copies.id""")
    db.execute("DROP TABLE copies")


class Site:
    def __init__(self, mind: Antahkarana, home: Home, folder: Path, runs: int) -> None:
        self.mind = mind
        turns, questions = one_chat(folder)
        self._questions = cycle(questions)
        mind.apply_policy(POLICY)
        mind.remember_many(as_note(turn, "user:1") for turn in turns[:MEMORIES])
        originals = [self.ask(text).trace_id for text in self.texts(ORIGINALS - 10)]
        originals += [self._propose(number, 40) for number in range(10)]
        before = stored_bytes(mind)
        with psycopg.connect(home.read().servers.database_url, autocommit=True) as db:
            db.execute("SET search_path = antahkarana, public")
            for _ in range(runs // SMALL):
                copy_runs(db, originals, SMALL)
            db.execute("VACUUM ANALYZE")
        print(f"{runs:,} runs take {(stored_bytes(mind) - before) / runs / 1024:.2f} KB each")
        for number in range(ASKS):
            self._propose(number, 500)
        self.browser = httpx2.Client(base_url=home.read().web_url, trust_env=False, timeout=60)
        self.browser.get(f"/console/sign-in?key={home.read().admin_key}")

    def texts(self, count: int) -> list[str]:
        return marked(list(islice(self._questions, count)))

    def ask(self, text: str):
        return self.mind.process_cognitive(text, realm="user:1", inline=True)

    def one_turn(self, texts: list[str]) -> dict[str, list[float]]:
        def get(page: str) -> None:
            self.browser.get(page).raise_for_status()

        pages = {page: timed(get, [page] * 3) for page in PAGES}
        return {"a question": timed(self.ask, texts)} | pages

    def _propose(self, number: int, amount: int) -> str:
        refund = {"name": "refund", "arguments": {"amount": amount}}
        message = f"My lamp from order {number} arrived broken"
        options = {"realm": f"user:{number + 2}", "action": refund, "inline": True}
        return self.mind.process_cognitive(message, **options).trace_id


def compare(small: Site, large: Site) -> None:
    times = defaultdict(list)
    for turn in range(8):
        texts = small.texts(10)
        for site in (small, large):
            for name, samples in site.one_turn(texts).items():
                times[name, site] += samples if turn else []
    for name in ("a question", *PAGES):
        less, more = (statistics.median(times[name, site]) for site in (small, large))
        print(f"{name:40} {less:6.0f} ms {more:6.0f} ms {more / less:5.2f} times")


def retention(site: Site) -> None:
    """Delete every copy, while a question comes twice a second."""
    site.mind.apply_tuning({"retention_days": 10})
    times = []
    done = threading.Event()

    def keep_asking() -> None:
        while not done.wait(0.5):
            times.extend(timed(site.ask, site.texts(1)))

    asking = threading.Thread(target=keep_asking)
    asking.start()
    began = time.monotonic()
    report = site.mind.run_cycle("nightly")
    seconds = time.monotonic() - began
    done.set()
    asking.join()
    dropped = report.totals["runs dropped"]
    print(f"A night of {seconds:.0f} s dropped {dropped:,} runs: {dropped / seconds:,.0f} a second")
    middle, slow = statistics.median(times), percentile(times, 0.99)
    print(f"A question meanwhile: median {middle:.0f} ms, p99 {slow:.0f} ms. {report.failures}")


def main(folder: Path, runs: int = 1_000_000) -> None:
    with ExitStack() as stacks:
        sites = [Site(*stacks.enter_context(fresh_stack()), folder, size) for size in (SMALL, runs)]
        print("Measuring", flush=True)
        compare(*sites)
        retention(sites[1])


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
