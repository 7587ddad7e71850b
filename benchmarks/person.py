"""How often the block holds the preference that a request depends on and doesn't name.

PrefEval's turns go through Celery, a run for each, with default settings. mem0 gets the same turns,
the same embedder and the same room, and pays for no dates or headings.

python -m benchmarks.person DATA/person [PEERS/bin/python]
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

from antahkarana import Antahkarana
from benchmarks.common import Row, fresh_stack, read_lines
from benchmarks.contenders import memory_peer
from benchmarks.conversations import send

SIZES = (4_000, 1_000)


def report(name: str, questions: Sequence[Row], block_for: Callable[[Row, int], str]) -> None:
    for chars in SIZES:
        found = defaultdict(list)
        lengths = []
        for question in questions:
            block = block_for(question, chars)
            lengths.append(len(block))
            has_it = " ".join(question["sentence"].split()) in block.replace('\\"', '"')
            for group in (question["category"], "both"):
                found[group].append(has_it)
        shares = ", ".join(f"{group} {mean(found[group]):.3f}" for group in sorted(found))
        print(f"{name}, in {chars}: {shares}; mean block {mean(lengths):.0f}", flush=True)


def ask_mem0(python: str, url: str, turns: Sequence[Row], questions: Sequence[Row]) -> None:
    texts = {(turn["realm"], turn["id"]): " ".join(turn["text"].split()) for turn in turns}
    with memory_peer(python, "mem0", url) as peer:
        for turn in turns:
            peer("fill", realm=turn["realm"], notes=[turn])

        def block_for(question: Row, chars: int) -> str:
            block = ""
            for name in peer(
                "search", realm=question["realm"], query=question["question"], limit=50
            ):
                text = texts[question["realm"], name]
                block += text if len(block) + len(text) <= chars else ""
            return block

        report("mem0", questions, block_for)


def ask(mind: Antahkarana, name: str, questions: Sequence[Row]) -> None:
    """It asks with `context`, so that one request is not among the memories of the next."""
    report(
        name,
        questions,
        lambda row, chars: mind.context(row["question"], realm=row["realm"], chars=chars).text,
    )


def main(folder: Path, peers_python: str | None = None) -> None:
    turns = read_lines(folder / "prefeval-dev.memories.jsonl")
    questions = read_lines(folder / "prefeval-dev.questions.jsonl")
    with fresh_stack() as (mind, home):
        home.read().living()["beat"].suspend()
        send(mind, turns)
        ask(mind, "Before a night", questions)
        mind.run_cycle("nightly")
        ask(mind, "After a night", questions)
        if peers_python:
            ask_mem0(peers_python, home.read().servers.database_url, turns, questions)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
