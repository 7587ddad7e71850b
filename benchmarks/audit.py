"""What the audit log adds to a guarded call, and the time and memory of a large export.

python -m benchmarks.audit [ENTRIES]
"""

import statistics
import subprocess
import sys
import time
import uuid
from contextlib import nullcontext, suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from antahkarana import Antahkarana
from antahkarana.contracts.audit import EntryKind
from antahkarana.local.home import Home
from antahkarana.models.audit import audit
from antahkarana.models.audit.audit import NewAuditEntry
from benchmarks.common import fresh_stack, spread

ROUNDS = 5
CALLS = 30
BATCH = 1_000


def share_of_a_call(mind: Antahkarana) -> None:
    """Calls with and without their three entries take turns, so both meet the same load."""
    mind.apply_policy({"version": "1", "actions": {"refund": {}}})

    @mind.guard("refund", realm="shop", inline=True)
    def refund(order: str, amount: int) -> None:
        pass

    def call(logged: bool) -> tuple[float, float]:
        with nullcontext() if logged else patch.object(audit, "add_many", lambda *_: None):
            wall = time.perf_counter()
            cpu = time.process_time()
            refund(uuid.uuid4().hex, 40)
            return (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000

    for _ in range(20):
        call(True)
    rounds = [[call(n % 2 == 1) for n in range(2 * CALLS)] for _ in range(ROUNDS)]
    for column, name in enumerate(("time", "the caller's CPU")):
        bare, logged = (
            [statistics.median(row[column] for row in rows[turn::2]) for rows in rounds]
            for turn in (0, 1)
        )
        added = [
            100 * (with_log / without - 1) for without, with_log in zip(bare, logged, strict=True)
        ]
        print(f"A guarded call, {name}: {spread(bare)} ms without the log, {spread(logged)} with")
        print(f"  added: {spread(added, 1)}%")


def fill(mind: Antahkarana, count: int) -> None:
    facts = {"agent": "default", "action": "refund", "policy_id": 1}
    for first in range(0, count, BATCH):
        entries = [
            NewAuditEntry(
                EntryKind.CLAIM,
                f"user:{n % 1000}",
                uuid.uuid4(),
                facts,
                {"arguments": {"order": n}},
            )
            for n in range(first, min(count, first + BATCH))
        ]
        with mind._runtime.database.begin(durable=False) as db:
            audit.add_many(db, entries)


def measure(output: Path, *arguments: str) -> str:
    """Run a command, and read its resident memory every 20 ms."""
    began = time.perf_counter()
    peak = 0
    with output.open("w") as file:
        child = psutil.Popen(
            [sys.executable, "-m", "antahkarana", "audit", *arguments], stdout=file
        )
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.02)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, arguments)
    return f"{arguments[0]} {time.perf_counter() - began:.1f} s, at most {peak / 2**20:.0f} MB"


def export_and_verify(mind: Antahkarana, home: Home, count: int) -> None:
    """At a tenth of the size and then at all of it, to show whether memory grows."""
    file = home.path / "audit.jsonl"
    verdict = home.path / "verdict.txt"
    for more in (count // 10, count - count // 10):
        fill(mind, more)
        key = mind.audit_key()
        print(
            measure(file, "export"), measure(verdict, "verify", str(file), "--key", key), sep="; "
        )
        print(f"  {file.stat().st_size / 2**20:,.0f} MB. {verdict.read_text().strip()}", flush=True)


if __name__ == "__main__":
    with fresh_stack() as (client, stack):
        share_of_a_call(client)
        export_and_verify(client, stack, int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
