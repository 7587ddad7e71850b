"""What the cycles cost and gain: recall after a night, patterns, compression, time, and live runs.

python -m benchmarks.night DATA/recall
"""

import statistics
import sys
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import yaml

from antahkarana import Antahkarana
from antahkarana.reading.shorthand import key_facts
from antahkarana.scheduler.steps.patterns import pattern_of
from benchmarks.common import as_note, fresh_stack, percentile, read_lines, timed
from benchmarks.fit import LABELLED, SETS, store_chats

MAINTENANCE = ("hygiene", "themes", "nightly")


def recall_at_ten(mind: Antahkarana, folder: Path) -> str:
    figures = []
    for name in SETS:
        shares = []
        for question in (
            q for q in read_lines(folder / f"{name}.questions.jsonl") if q["answerable"]
        ):
            recalled_ids = {
                m.metadata.get("id")
                for m in mind.recall(question["question"], realm=question["realm"])
            }
            shares.append(
                len(recalled_ids & set(question["evidence"])) / len(set(question["evidence"]))
            )
        figures.append(f"{name} {statistics.mean(shares):.3f}")
    with mind._runtime.database.begin() as db:  # the questions must teach the night nothing
        db.exec_driver_sql("DELETE FROM antahkarana.uses")
    return ", ".join(figures)


def maintain(urls: dict[str, str]) -> dict[str, int]:
    with Antahkarana(**urls) as mind:
        return {k: v for name in MAINTENANCE for k, v in mind.run_cycle(name).totals.items()}


def night_on_chats(mind: Antahkarana, urls: dict[str, str], folder: Path) -> None:
    store_chats(mind, folder)
    print("Before:", recall_at_ten(mind, folder))
    mind.remember("The shop opens at nine.", realm="live")

    def ask(n: int) -> None:
        mind.process_cognitive(f"When does shop {n} open?", realm="live")

    usual = timed(ask, range(300))
    during = []
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        night = pool.submit(maintain, urls)
        while not night.done() and len(during) < 600:
            during += timed(ask, [300 + len(during)])
        print("The night:", night.result())
    print(f"Live p95: {percentile(usual, 0.95):.0f} ms, at night {percentile(during, 0.95):.0f}")
    print("After: ", recall_at_ten(mind, folder))
    realms = {turn["realm"] for turn in read_lines(folder / "beam-dev.memories.jsonl")}
    long = [
        m for realm in realms for m in mind.memories(realm=realm, limit=1000) if len(m.text) > 400
    ]
    short = [memory for memory in long if memory.short_form]
    saving = 1 - sum(len(m.short_form) for m in short) / sum(len(m.text) for m in short)
    kept = statistics.mean(fact in m.short_form for m in short for fact in key_facts(m.text))
    print(f"Compression: {len(short)} of {len(long)} long, {saving:.0%} saved, {kept:.1%} kept")


def patterns(mind: Antahkarana) -> None:
    labelled = yaml.safe_load((LABELLED / "patterns.yaml").read_text("utf-8"))
    pairs = [
        (kind, pattern_of(mind._runtime.encoder, text)[0])
        for kind in labelled
        for text in labelled[kind]
    ]
    right = sum(kind == predicted != "episode" for kind, predicted in pairs)
    claimed, there = (sum(pair[side] != "episode" for pair in pairs) for side in (1, 0))
    print(f"Patterns: precision {right / claimed:.2f}, recall {right / there:.2f}")


def night_by_size(mind: Antahkarana, folder: Path) -> None:
    turns = read_lines(folder / "locomo-dev.memories.jsonl")
    for size in (600, 6_000):
        notes = (as_note(turns[n % len(turns)], str(size)) for n in range(size))
        mind.remember_many(note | {"session": str(n // 25)} for n, note in enumerate(notes))
        tracemalloc.start()
        began = time.perf_counter()
        mind.run_cycle("nightly")
        seconds = time.perf_counter() - began
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(
            f"A night over {size:,} new memories: {seconds:.1f} s, at most {peak:.0f} MB allocated"
        )


if __name__ == "__main__":
    with fresh_stack() as (client, home):
        home.read().living()["beat"].suspend()  # so that only this script runs cycles
        patterns(client)
        night_by_size(client, Path(sys.argv[1]))
        for size in ("600", "6000"):
            client.erase(size)
        night_on_chats(client, vars(home.read().servers), Path(sys.argv[1]))
