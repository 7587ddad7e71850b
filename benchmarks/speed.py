"""Our speed beside a release's, mem0's and `secondbrain-os`'s: in turns, on the same texts.

python -m venv RELEASE && RELEASE/bin/pip install "git+file://$PWD@717ae05"
python -m venv MEM0 && MEM0/bin/pip install -r benchmarks/peers/requirements-memory.txt
python3.12 -m venv LOOP && LOOP/bin/pip install -r benchmarks/peers/requirements-loop.txt
python -m benchmarks.speed DATA/recall RELEASE/bin/python MEM0/bin/python LOOP/bin/python
"""

import argparse
import re
import sys
from collections import defaultdict
from contextlib import ExitStack
from itertools import count, cycle, islice, repeat
from pathlib import Path
from statistics import mean, median

from antahkarana.local.home import Home
from antahkarana.memory.embedding.onnx import OnnxEmbedder
from antahkarana.utils.settings import DEFAULT_MODEL
from benchmarks.common import Row, one_chat, read_lines, spread, stack_megabytes, timed
from benchmarks.contenders import Contender, contender, memory_peer

MEMORIES = 600
TURNS = 4
CALLS_IN_A_TURN = 10
BACKLOG = 400
REQUEST = "The parcel arrived broken, so please refund order"
BOTH = ("ours", "release")
CALLS = {
    "recall": ("recall", {}, (*BOTH, "mem0")),
    "question, inline": ("ask", {"inline": True}, BOTH),
    "question, Celery": ("ask", {"inline": False}, BOTH),
    "guarded function, inline": ("call_guarded", {"inline": True}, BOTH),
    "guarded function, Celery": ("call_guarded", {"inline": False}, BOTH),
    "action with a message, inline": ("propose_with_message", {"inline": True}, BOTH),
    "action with a message, Celery": ("propose_with_message", {"inline": False}, BOTH),
    "remember": ("remember", {}, (*BOTH, "mem0")),
}
"""For each row, the contenders' method, its arguments, and who takes turns at it."""
AIMS = (
    ("recall", "mem0", "at most 1.25"),
    ("recall", "release", "at most 0.7"),
    ("remember", "mem0", "none"),
    ("remember", "release", "at most 0.85"),
    ("question, inline", "release", "at most 0.6"),
    ("question, Celery", "release", "none"),
    ("guarded function, inline", "release", "at most 0.75"),
    ("guarded function, Celery", "release", "at most 0.9"),
    ("action with a message, inline", "release", "none"),
    ("action with a message, Celery", "release", "none"),
    ("backlog, runs a second", "release", "at least 1.67"),
    ("backlog, runs a second", "secondbrain", "none"),
    ("remember_many, rows a second", "embedder", "none"),
    ("import, rows a second", "embedder", "none"),
    ("recall among 6,000", "among 600", "at most 1.3"),
)

Figures = dict[tuple[str, str], float]
"""By row and contender: milliseconds, unless the row names a rate."""
_marks = count()


def marked(texts: list[str]) -> list[str]:
    """Each made new, so that no cache has its vector and no memory has its words. A question
    stays one."""
    return [
        re.sub(r"\??\Z", lambda end: f" {next(_marks)}{end[0]}", text, count=1) for text in texts
    ]


def marked_notes(turns: list[Row]) -> list[Row]:
    fields = ("speaker", "session", "occurred_at")
    texts = marked([turn["text"] for turn in turns])
    return [
        {name: turn[name] for name in fields} | {"text": text, "kind": "episode"}
        for turn, text in zip(turns, texts, strict=True)
    ]


class Race:
    def __init__(self, folder: Path, contenders: dict[str, Contender]) -> None:
        self.contenders = contenders
        self.ours = contenders["ours"]
        self.embedder = OnnxEmbedder(DEFAULT_MODEL)
        turns, questions = one_chat(folder)
        self.turns = turns[:MEMORIES]
        self.questions = cycle(questions)
        self.statements = cycle(turn["text"] for turn in turns[MEMORIES:])
        others = islice(cycle(read_lines(folder / "locomo-dev.memories.jsonl")), 9 * MEMORIES)
        large = marked_notes([*self.turns, *others])
        for name in BOTH:  # so that their tables are alike
            contenders[name]("fill", realm="large", notes=large)

    def one_round(self, realm: str) -> Figures:
        return self._bulk_writes(realm) | self._calls(realm) | self._backlog(realm)

    def _bulk_writes(self, realm: str) -> Figures:
        """This also gives each contender the round's memories."""
        notes = marked_notes(self.turns)
        [alone] = timed(self.embedder.embed, [[note["text"] for note in notes]])
        filled = {
            name: peer("fill", realm=realm, notes=notes) for name, peer in self.contenders.items()
        }
        [imported] = self.ours("import_table", realm=f"{realm}i", notes=marked_notes(self.turns))
        times = {
            ("remember_many, rows a second", "ours"): filled["ours"][0],
            ("import, rows a second", "ours"): imported,
            ("remember_many, rows a second", "embedder"): alone,
            ("import, rows a second", "embedder"): alone,
        }
        return {key: 1000 * MEMORIES / ms for key, ms in times.items()}

    def _calls(self, realm: str) -> Figures:
        times = defaultdict(list)
        for row, (method, arguments, names) in CALLS.items():
            source = {
                "recall": self.questions,
                "ask": self.questions,
                "remember": self.statements,
            }.get(method, repeat(REQUEST))
            for turn in range(TURNS):
                texts = marked(list(islice(source, CALLS_IN_A_TURN)))
                for name in names[:: -1 if turn % 2 else 1]:
                    peer = self.contenders[name]
                    times[row, name] += peer(method, realm=realm, texts=texts, **arguments)
                if row == "recall":
                    large = self.ours("recall", realm="large", texts=marked(texts))
                    times["recall among 6,000", "ours"] += large
        times["recall among 6,000", "among 600"] = times["recall", "ours"]
        return {key: median(samples) for key, samples in times.items()}

    def _backlog(self, realm: str) -> Figures:
        row = "backlog, runs a second"
        texts = marked(list(islice(self.questions, BACKLOG)))
        one_by_one = self.contenders["secondbrain"]("ask", texts=texts[:40])
        rates = {(row, "secondbrain"): 1000 / mean(one_by_one)}
        for name in BOTH:
            [ms] = self.contenders[name]("backlog", realm=realm, texts=texts)
            rates[row, name] = 1000 * BACKLOG / ms
        return rates


def print_table(rounds: list[Figures]) -> None:
    print("| What | Ours | Beside | Theirs | Ratio | Aim |\n|---|---|---|---|---|---|")
    for row, other, aim in AIMS:
        ours, theirs = ([figures[row, name] for figures in rounds] for name in ("ours", other))
        ratios = spread([own / their for own, their in zip(ours, theirs, strict=True)])
        print(f"| {row} | {median(ours):.1f} | {other} | {median(theirs):.1f} | {ratios} | {aim} |")


def main(folder: Path, release: str, mem0: str, secondbrain: str, rounds: int) -> None:
    with ExitStack() as running:
        ours = running.enter_context(contender(sys.executable, "release.py"))
        home = Home(Path(ours("home")))
        contenders = {
            "ours": ours,
            "release": running.enter_context(contender(release, "release.py")),
            "mem0": running.enter_context(
                memory_peer(mem0, "mem0", home.read().servers.database_url)
            ),
            "secondbrain": running.enter_context(contender(secondbrain, "secondbrain.py")),
        }
        race = Race(folder, contenders)
        for name in BOTH:  # so that every worker has loaded what it needs
            contenders[name]("propose_with_message", realm="warm-up", texts=["Hi?"], inline=False)
        print_table([race.one_round(f"round-{n}") for n in range(rounds)])
        print(f"\nOur stack's memory (PSS) after the last backlog: {stack_megabytes(home):.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for environment in ("release", "mem0", "secondbrain"):
        parser.add_argument(environment, help="The Python of its environment.")
    parser.add_argument("--rounds", type=int, default=5)
    main(**vars(parser.parse_args()))
