"""How long a run takes, warm, in a realm of 600 memories.

python -m benchmarks.speed DATA/recall
"""

import statistics
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.common import as_note, fresh_stack, read_lines, spread, stack_megabytes, timed

ROUNDS = 4
CHAT = "conv-41"
TEN_LAYERS = {"disabled": ["dharana", "bhava", "sabha"], "max_oscillations": 0}


def main(folder: Path) -> None:
    turns = [
        one for one in read_lines(folder / "locomo-dev.memories.jsonl") if one["realm"] == CHAT
    ]
    asked = read_lines(folder / "locomo-dev.questions.jsonl")
    questions = [one["question"] for one in asked if one["realm"] == CHAT][:60]
    with fresh_stack() as (mind, home):
        mind.remember_many(map(as_note, turns[:600]))
        runners = {
            "inline": partial(mind.process_cognitive, realm=CHAT, inline=True),
            "Celery": partial(mind.process_cognitive, realm=CHAT),
        }
        medians: dict[tuple[str, bool], list[float]] = {}
        for lap in range(ROUNDS + 1):  # the first warms up
            for whole in (True, False):
                mind.apply_tuning({} if whole else TEN_LAYERS)
                for name, run in runners.items():
                    # Spaces make each text new to the embedder's cache, and change no meaning.
                    texts = [
                        text.replace(" ", " " * (2 + 2 * lap + whole), 1) for text in questions
                    ]
                    medians.setdefault((name, whole), []).append(
                        statistics.median(timed(run, texts))
                    )
        for name in runners:
            whole, ten = medians[name, True][1:], medians[name, False][1:]
            print(f"{name}: {spread(whole, 1)} ms a run")
            print(
                f"  against ten layers: {spread([a / b for a, b in zip(whole, ten, strict=True)])}"
            )
        mind.apply_tuning({})
        began = time.perf_counter()
        jobs = [mind.enqueue(f"{text} ({n})", realm=CHAT) for n in range(10) for text in questions]
        for job in jobs:
            job.result(timeout=120)
        print(f"Throughput: {len(jobs) / (time.perf_counter() - began):.0f} runs a second")
        print(f"The whole stack: {stack_megabytes(home):.0f} MB (PSS)")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
