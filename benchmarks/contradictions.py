"""Count and print the strong conflicts that the parser finds. It needs no server and no model.

    python -m benchmarks.contradictions DATA

Each message is compared with all the earlier ones of its speaker and realm. A write compares far
fewer, so this finds every false conflict that could arise. Read them: the chats have no labels.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from antahkarana.memory.write import linking
from antahkarana.models.memory.contradictions import MIN_WEIGHT
from antahkarana.reading.base import Conflict
from antahkarana.reading.reader import Reading, read

PAIRS = Path(__file__).parent / "data" / "pairs.yaml"


class Message(NamedTuple):
    realm: str
    speaker: str
    session: str
    text: str


def weigh(earlier: Reading, later: Reading, *, same_session: bool, distance: int) -> Conflict:
    conflicts = [later.conflict_with(earlier, 0.0, same_session)]
    if same_session and distance <= linking.RECENT_MESSAGES:
        conflicts.append(later.correction_of(earlier, adjacent=distance == 1))
    return max(conflicts, key=lambda conflict: conflict.weight)


def measure_pairs() -> None:
    for label, lines in yaml.safe_load(PAIRS.read_text("utf-8")).items():
        pairs = [map(read, line.split(" | ")) for line in lines]
        weights = [weigh(old, new, same_session=True, distance=1).weight for old, new in pairs]
        print(f"{label}: {sum(weight >= MIN_WEIGHT for weight in weights)} strong of {len(lines)}")


def measure_chat(name: str, messages: Iterable[Message]) -> None:
    said: dict[tuple[str, str], list[tuple[Message, Reading]]] = defaultdict(list)
    strong = 0
    for message in messages:
        if message.speaker == "assistant":
            continue
        later = read(message.text)
        before = said[message.realm, message.speaker]
        for distance, (other, earlier) in enumerate(
            reversed(before if later.has_claims else []), 1
        ):
            same_session = other.session == message.session
            conflict = weigh(earlier, later, same_session=same_session, distance=distance)
            if conflict.weight >= MIN_WEIGHT:
                strong += 1
                print(f"{conflict.weight} {sorted(conflict.replaced)}")
                print(f"    {other.text!r}\n    {message.text!r}")
        before.append((message, later))
    print(f"{name}: {strong} strong conflicts in {sum(map(len, said.values()))} messages")


def support_messages(path: Path) -> Iterator[Message]:
    for chat in map(json.loads, path.read_text("utf-8").splitlines()):
        for event in (event for event in chat["events"] if "speaker" in event):
            yield Message(chat["customer"], event["speaker"], chat["id"], event["text"])


def recall_messages(path: Path) -> Iterator[Message]:
    with path.open(encoding="utf-8") as lines:
        for turn in map(json.loads, lines):
            yield Message(turn["realm"], turn["speaker"], turn["session"], turn["text"])


if __name__ == "__main__":
    data = Path(sys.argv[1])
    measure_pairs()
    measure_chat("airline-dev", support_messages(data / "support" / "airline-dev.jsonl"))
    for chats in ("locomo-dev", "lme-dev"):
        measure_chat(chats, recall_messages(data / "recall" / f"{chats}.memories.jsonl"))
