"""A year of one person's chat, and then requests that don't name what they need.

The thresholds were set with `tuning`, and `held-out` was only run. With either, it also counts the
prompts for one task that are taken for standing instructions.

python -m benchmarks.person_year tuning|held-out
"""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean

import yaml

from antahkarana import Antahkarana
from benchmarks.common import Row, fresh_stack

DATA = Path(__file__).with_name("data")


def read_year(name: str) -> Row:
    return yaml.safe_load((DATA / f"year-{name}.yaml").read_text("utf-8"))


def send(mind: Antahkarana, year: Row, realm: str) -> None:
    for n, message in enumerate(year["messages"]):
        day = datetime.fromisoformat(str(message["day"])).replace(tzinfo=UTC)
        mind.process_cognitive(
            message["text"],
            realm=realm,
            speaker=message["speaker"],
            session=str(message["day"]),
            occurred_at=day + timedelta(hours=9, minutes=n),
            inline=True,
        )


def measure(mind: Antahkarana, year: Row, realm: str) -> dict[str, str]:
    """It asks with `context`, so that one request is not among the memories of the next."""
    asked = [mind.context(each["text"], realm=realm).text for each in year["requests"]]
    unrelated = [mind.context(text, realm=realm).text for text in year["unrelated"]]
    needed = [
        need in block
        for request, block in zip(year["requests"], asked, strict=True)
        for need in request["needs"]
    ]
    wishes = [all(wish in block for block in asked + unrelated) for wish in year["instructions"]]
    stale = [
        change["current"] not in block
        for change in year["changes"]
        for block in asked + unrelated
        if change["stale"] in block
    ]
    quiet = ["quoted data" not in block for block in unrelated]
    return {
        "Needed facts in the block": f"{sum(needed)} of {len(needed)}",
        "Instructions in every block": f"{sum(wishes)} of {len(wishes)}",
        "Stale facts shown alone": f"{sum(stale)} of {len(stale)}",
        "Characters in the mean block": f"{mean(map(len, asked)):.0f}",
        "Unrelated requests that get only the instructions": f"{sum(quiet)} of {len(quiet)}",
    }


def taken_for_instructions(mind: Antahkarana) -> list[str]:
    prompts = yaml.safe_load((DATA / "task-prompts.yaml").read_text("utf-8"))
    for n, prompt in enumerate(prompts):
        mind.process_cognitive(prompt, realm=f"task-{n}", inline=True)
    return [prompt for n, prompt in enumerate(prompts) if mind.profile(f"task-{n}").instructions]


def main(name: str) -> None:
    year = read_year(name)
    later = datetime.now(UTC) + timedelta(days=400)
    with fresh_stack() as (mind, home):
        home.read().living()["beat"].suspend()
        for realm in ("now", "later"):  # asking counts as a use, which would keep a memory
            send(mind, year, realm)
        before = measure(mind, year, "now")
        mind.run_cycle("patterns")
        mind.run_cycle("nightly", now=later, realm="later")
        for label, figure in measure(mind, year, "later").items():
            print(f"{label}: {before[label]}, and 400 days later {figure}")
        print(f"Of 300 task prompts, taken for instructions: {len(taken_for_instructions(mind))}")


if __name__ == "__main__":
    main(sys.argv[1])
