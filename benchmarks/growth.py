"""Time and memory at ten times the usual text, batch, realm count, rule count and run history.

python -m benchmarks.growth DATA/recall
"""

import sys
import tracemalloc
import uuid
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median

from antahkarana import Antahkarana
from antahkarana.contracts.request import Request
from antahkarana.models.gate.ledger import LedgerRow
from antahkarana.models.runs import progress
from antahkarana.models.runs.impressions import ImpressionRow
from antahkarana.models.runs.runs import ContentRow, RunRow
from antahkarana.tasks.loop.intake import new_run_values, store_run
from antahkarana.tasks.loop.step import take_step
from antahkarana.tasks.order import GROUPS
from benchmarks.common import fresh_stack, one_chat, timed

Work = Callable[[], object]
ACTION = {"name": "refund", "arguments": {"amount": 40}}


class Cases:
    """Each method sets up a size, and returns the work to measure at it."""

    def __init__(self, mind: Antahkarana, texts: list[str]) -> None:
        self._mind = mind
        self._texts = texts
        self._numbers = count()
        mind.apply_policy(_policy(1))

    def characters_in_a_run(self, size: int) -> Work:
        return lambda: self._run(self._long(size), realm=self._name())

    def characters_in_a_memory(self, size: int) -> Work:
        return lambda: self._mind.remember(self._long(size), realm=self._name())

    def memories_in_a_batch(self, size: int) -> Work:
        def work() -> None:
            realm = self._name()
            self._mind.remember_many({"text": self._text(), "realm": realm} for _ in range(size))

        return work

    def runs_in_a_message(self, size: int) -> Work:
        def work() -> None:
            sent = (
                Request(text=self._text(), realm=self._name(), action=ACTION) for _ in range(size)
            )
            with self._mind._runtime.database.begin() as db:
                ids = [store_run(db, request, new_run_values(request, None))[0] for request in sent]
                progress.admit(db, ids, inline=True)
            for group in GROUPS:
                take_step(self._mind._runtime, [group], ids)

        return work

    def realms(self, size: int) -> Work:
        self._mind.remember_many({"text": "I keep bees.", "realm": f"r{n}"} for n in range(size))
        return lambda: self._run(self._text(), realm="r1")

    def rules_applied(self, size: int) -> Work:
        return lambda: self._mind.apply_policy(_policy(size))

    def rules_in_a_run(self, size: int) -> Work:
        self._mind.apply_policy(_policy(size))
        return lambda: self._run(self._text(), realm=self._name())

    def runs_in_the_history(self, size: int) -> Work:
        """The history is copies of one run, with the same realm, agent and action as the work."""
        self._mind.apply_policy(_policy(1))
        model = self._run(self._text(), realm="old").trace_id
        with self._mind._runtime.database.begin() as db:
            ids = [uuid.uuid4() for _ in range(size)]
            for table in (RunRow, ContentRow, ImpressionRow, LedgerRow):
                key = table.primary_key.columns[0].name
                rest = ", ".join(c.name for c in table.c if c.name not in (key, "seq"))
                db.exec_driver_sql(
                    f"INSERT INTO {table} ({key}, {rest}) "
                    f"SELECT copy, {rest} FROM {table}, unnest(%s) copy WHERE {key} = %s",
                    (ids, model),
                )
            db.exec_driver_sql("ANALYZE")
        return lambda: self._run(self._text(), realm="old")

    def _run(self, text: str, realm: str):
        return self._mind.process_cognitive(text, realm=realm, action=ACTION, inline=True)

    def _name(self) -> str:
        return f"n{next(self._numbers)}"

    def _text(self) -> str:
        n = next(self._numbers)
        return f"{self._texts[n % len(self._texts)]} ({n})"

    def _long(self, size: int) -> str:
        return " ".join(self._text() for _ in range(size // 50))[:size]


USUAL = {
    Cases.characters_in_a_run: 100_000,
    Cases.characters_in_a_memory: 10_000,
    Cases.memories_in_a_batch: 64,
    Cases.runs_in_a_message: 16,
    Cases.realms: 500,
    Cases.rules_applied: 200,
    Cases.rules_in_a_run: 200,
    Cases.runs_in_the_history: 10_000,
}


def _policy(rules: int) -> dict:
    every = [{"id": f"r{n}", "require": f"args.amount != {n + 100}"} for n in range(rules)]
    return {"version": str(rules), "actions": {"refund": {}}, "rules": every}


def measure(work: Work) -> tuple[float, float]:
    """The median milliseconds, and the peak of Python's allocations in MB."""
    [first] = timed(lambda _: work(), [0])
    times = timed(lambda _: work(), range(3 if first > 300 else 15))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return median(times), peak / 2**20


if __name__ == "__main__":
    turns, _ = one_chat(Path(sys.argv[1]))
    with fresh_stack() as (client, _):
        client.apply_tuning({"lease_seconds": 600})
        cases = Cases(client, [turn["text"] for turn in turns])
        for case, usual in USUAL.items():
            (ms, mb), (more_ms, more_mb) = (measure(case(cases, n)) for n in (usual, 10 * usual))
            print(
                f"{case.__name__.replace('_', ' ')}, from {usual:,}: {ms:.0f} ms and {mb:.1f} MB; "
                f"{more_ms / ms:.1f} times the time, {more_mb / mb:.1f} times the memory",
                flush=True,
            )
