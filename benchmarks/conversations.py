"""Real chats on the path that users take: a run for each turn, and then one for each question.

The turns go through Celery. The questions run inline, because each chat's are asked with weights
that were fitted without it. mem0 gets the same turns, the same embedder and the same budget.

python -m venv PEERS && PEERS/bin/pip install -r benchmarks/peers/requirements-memory.txt
python -m benchmarks.conversations DATA/recall [PEERS/bin/python]
"""

import re
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

from antahkarana import Antahkarana
from antahkarana.reading.words import words
from benchmarks import fit
from benchmarks.common import Row, as_note, fresh_stack, read_lines
from benchmarks.dates import ask_about_periods
from benchmarks.rivals import score_peer


def send(mind: Antahkarana, turns: Sequence[Row]) -> None:
    """A chat's turns are processed in order, and the chats side by side."""
    sessions = defaultdict(lambda: defaultdict(list))
    for turn in turns:
        sessions[turn["realm"]][turn["session"]].append(turn)
    for n in range(max(map(len, sessions.values()))):
        batch = [
            turn
            for chat in sessions.values()
            for session in list(chat.values())[n : n + 1]
            for turn in session
        ]
        notes = (
            {name: value for name, value in as_note(turn).items() if name != "kind"}
            for turn in batch
        )
        for job in [mind.enqueue(**note) for note in notes]:
            job.result(timeout=None)
    for cycle in ("embedding", "patterns"):  # beat would have run them within a minute
        mind.run_cycle(cycle)


def ask(
    mind: Antahkarana,
    chats: Sequence[fit.Question],
    small: Sequence[fit.Question],
    turns: Sequence[Row],
) -> None:
    texts = {turn["id"]: turn["text"] for turn in turns}
    figures = defaultdict(list)
    for realm in sorted({question.row["realm"] for question in chats}):
        with fit.without_chat(realm, chats, small):
            for question in (question for question in chats if question.row["realm"] == realm):
                for label, value in _ask(mind, question, texts).items():
                    figures[question.data_set, label].append(value)
                    if "answer" in label and "verbatim" not in label:
                        figures["together", label].append(value)
    for (data_set, label), values in sorted(figures.items()):
        print(f"{data_set:11} {label:48} {mean(values):.3f} ({len(values)})")


def _ask(mind: Antahkarana, question: fit.Question, texts: Mapping[str, str]) -> dict[str, float]:
    row = question.row
    short = mind.context(row["question"], realm=row["realm"], chars=2_000)
    result = mind.process_cognitive(row["question"], realm=row["realm"], inline=True)
    answered = result.answer is not None
    is_right = mind.receipt(result.trace_id)["decision_record"]["answer_id"] in question.evidence
    figures = {"characters in the block": len(result.context), "questions answered": answered}
    if answered:
        figures["all answers that are right"] = is_right
    if not question.evidence:
        return figures | {"unanswerable questions that get an answer": answered}
    answer = _plain(str(row["answer"]))
    is_verbatim = any(answer in _plain(texts.get(turn, "")) for turn in row["evidence"])
    for size, text, memories in (
        (4_000, result.context, result.memories),
        (2_000, short.text, short.memories),
    ):
        shown = question.evidence.intersection(memory.id for memory in memories)
        figures[f"evidence in {size}"] = len(shown) / len(question.evidence)
        if is_verbatim:
            figures[f"verbatim answers in {size}"] = answer in _plain(text)
    if re.search("temporal|following|ordering", str(row["category"])):
        figures[f"evidence in 4000, {row['category']}"] = figures["evidence in 4000"]
    return figures


def _plain(text: str) -> str:
    return f" {' '.join(words(text))} "


def ask_mem0(
    folder: Path, python: str, database_url: str, sets: Sequence[str] = tuple(fit.SETS)
) -> None:
    for name in sets:
        turns = read_lines(folder / f"{name}.memories.jsonl")
        questions = [
            row for row in read_lines(folder / f"{name}.questions.jsonl") if row["answerable"]
        ]
        scores = score_peer(python, "mem0", database_url, turns, questions)
        print(f"{name:11} {'evidence in the context, mem0':48} {scores['context']:.3f}")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    with fresh_stack() as (client, home):
        home.read().living()["beat"].suspend()  # so that every chat is asked in the same state
        every = [turn for name in fit.SETS for turn in read_lines(data / f"{name}.memories.jsonl")]
        send(client, every)
        ask(client, fit.chat_questions(client, data), fit.small_questions(client), every)
        ask_about_periods(client, every)
        if peers_python := sys.argv[2:]:
            ask_mem0(data, peers_python[0], home.read().servers.database_url)
