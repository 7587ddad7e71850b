"""How well dates are read, and how much of a block is from the period that a question asks about.

python -m benchmarks.dates DATA/time [PEERS/bin/python]    # events and phrases, beside `dateparser`
python -m benchmarks.conversations DATA/recall             # it ends with the questions on periods
"""

import json
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from statistics import mean

from antahkarana import Antahkarana
from antahkarana.reading.days import Days
from antahkarana.reading.reader import read
from benchmarks.common import Row, fresh_stack, read_lines

LONGEST = 9
WORDINGS = (
    "What did we discuss {}?",
    "What were we chatting about {}?",
    "Tell me what we talked about {}.",
    "Can you recap our conversations {}?",
    "{}, which topics came up?",
)
DATEPARSER = """
import json, sys
from datetime import datetime
from dateparser.search import search_dates
for text, said in json.load(sys.stdin):
    found = search_dates(text, ["en"], {"RELATIVE_BASE": datetime.fromisoformat(said)}) or []
    print(json.dumps([str(moment.date()) for _, moment in found]))
"""


def day(text: str) -> date:
    return date.fromisoformat(text[:10])


def dated_events(mind: Antahkarana, events: Sequence[Row]) -> int:
    right = 0
    for n, event in enumerate(events):
        mind.process_cognitive(event["text"], realm=f"event-{n}", occurred_at=event["said"])
        label = Days(day(event["first"]), day(event["last"]))
        found = [Days(each.first, each.last) for each in mind.timeline(f"event-{n}")]
        right += any(
            each.meets(label) and (each.last - each.first).days < LONGEST for each in found
        )
    return right


def is_right(phrase: Row, found: Sequence[Days]) -> bool:
    """Whether some days meet one of a phrase's readings, and are not much longer than it."""
    for reading in (phrase["past"], phrase["future"]):
        ends = [reading.get(name) or reading.get("date") for name in ("startDate", "endDate")]
        if all(ends) and ends[0] > "0001-01-01":
            label = Days(*map(day, ends))
            most = (label.last - label.first).days + LONGEST
            if any(each.meets(label) and (each.last - each.first).days < most for each in found):
                return True
    return False


def by_dateparser(python: str, phrases: Sequence[Row]) -> list[list[Days]]:
    asked = json.dumps([(each["text"], each["said"]) for each in phrases])
    lines = subprocess.check_output([python, "-c", DATEPARSER], input=asked, text=True).splitlines()
    return [[Days.around(day(each)) for each in json.loads(line)] for line in lines]


def period_questions(days: Sequence[date]) -> Iterator[tuple[str, str, date, Days]]:
    """Each one's kind, its phrase, the day on which it is asked, and the days that it means."""
    draw = random.Random(1)
    later = days[-1] + timedelta(2)
    for n in sorted(draw.sample(range(len(days)), min(3, len(days)))):
        one = days[n]
        other = days[min(n + 2, len(days) - 1)]
        spelt, end = (f"{each:%B} {each.day}, {each.year}" for each in (one, other))
        yield "day", f"on {spelt}", later, Days.around(one)
        yield "day", f"on {one.day} {one:%B}", one + timedelta(40), Days.around(one)
        yield "span", f"between {spelt} and {end}", later, Days(one, other)
        yield "month", f"in {one:%B}", one + timedelta(70), Days.month_of(one)
        yield "relative", "three days ago", one + timedelta(3), Days.around(one)
        yield "relative", "yesterday", one + timedelta(1), Days.around(one)
        yield "relative", f"last {one:%A}", one + timedelta(6), Days.around(one)
        yield "relative", "last week", one + timedelta(7), Days.week_of(one)
        now = one + timedelta(2)
        yield "relative", "over the past five days", now, Days(now - timedelta(5), now)


def ask_about_periods(mind: Antahkarana, turns: Sequence[Row]) -> None:
    """The chats must be stored. Standing instructions are in every block, and don't count."""
    days = defaultdict(set)
    for turn in turns:
        days[turn["realm"]].add(day(turn["occurred_at"]))
    shares = defaultdict(list)
    draw = random.Random(2)
    for realm in sorted(days):
        wishes = {each.memory_id for each in mind.profile(realm).instructions}
        for kind, phrase, today, meant in period_questions(sorted(days[realm])):
            now = datetime(today.year, today.month, today.day, 23, tzinfo=UTC)
            block = mind.context(draw.choice(WORDINGS).format(phrase), realm=realm, now=now)
            inside = [
                meant.meets(Days.around(each.occurred_at.date()))
                for each in block.memories
                if each.id not in wishes
            ]
            for group in (kind, "all"):
                shares[group].append(mean(inside or [0]))
    for group, values in sorted(shares.items()):
        print(f"Lines from the period, {group}: {mean(values):.3f} ({len(values)})")


def main(folder: Path, peers_python: str | None = None) -> None:
    events = read_lines(folder / "events-dev.jsonl")
    with fresh_stack() as (mind, _):
        print(f"Turns that get their days: {dated_events(mind, events)} of {len(events)}")
    phrases = read_lines(folder / "phrases.jsonl")
    ours = [[d.days for d in read(each["text"]).dates(day(each["said"]))] for each in phrases]
    readers = {"Antahkarana": ours}
    if peers_python:
        readers["dateparser"] = by_dateparser(peers_python, phrases)
    for name, found in readers.items():
        right = sum(map(is_right, phrases, found))
        wrong = sum(map(bool, found)) - right
        print(f"Of {len(phrases)} phrases, {name} dates {right} rightly and {wrong} wrongly")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
