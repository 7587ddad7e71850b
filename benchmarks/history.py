"""Rules over history: their verdicts on real conversations, a race for one limit, and their cost.

python -m benchmarks.history DATA/support [rules] [grounding] [race] [speed]
"""

import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from uuid import uuid4

import psycopg
import yaml

from antahkarana import Antahkarana, CognitiveResult
from antahkarana.local.home import Home
from benchmarks.common import Row, fresh_stack, read_lines, timed

IDS = ["reservation_id", "payment_id", "payment_methods.*.payment_id"]
ADD_ACTIONS = """
    WITH new AS (
        INSERT INTO antahkarana.runs (realm, agent, priority, inline, alone, advised, compact,
                                      status, expires_at)
        SELECT CASE WHEN n <= 1000 THEN 'busy' ELSE 'other-' || n / 100 END, 'default', 0.5,
               true, false, false, false, 'completed', now()
        FROM generate_series(1, 100000) n RETURNING id, realm, seq
    ), content AS (
        INSERT INTO antahkarana.contents (run_id, text, request)
        SELECT id, 'Refund order ' || seq, json_build_object('realm', realm, 'action',
               json_build_object('name', 'refund', 'arguments',
                                 json_build_object('order', -seq, 'amount', 1))) FROM new
    )
    INSERT INTO antahkarana.ledger (run_id, realm, agent, action, verdict, claimable_until,
                                    claimed_at, outcome, reported_at)
    SELECT id, realm, 'default', 'refund', 'completed', now(), now(), 'success', now() FROM new
"""


def replay(
    mind: Antahkarana, conversation: Row, *, messages: bool
) -> Iterator[tuple[Row, CognitiveResult]]:
    """Each recording has a realm of its own, because the recordings repeat their tasks."""
    place = {"realm": uuid4().hex, "session": conversation["id"]}
    said = ""
    for event in conversation["events"]:
        if event.get("text", "").strip():
            said = event["text"] if event["speaker"] == "user" else said
            if messages:
                mind.enqueue(event["text"], speaker=event["speaker"], **place)
        if "right" in event:
            action = {"name": event["tool"], "arguments": event["arguments"]}
            result = mind.process_cognitive(
                said, speaker="user", action=action, timeout=300, **place
            )
            if result.allowed and mind.claim(result.trace_id):
                mind.report(result.trace_id, "failure" if event["failed"] else "success")
            yield event, result
        if "tool" in event and not event["failed"]:
            mind.observe(event["tool"], event["arguments"], event["result"], **place)


def replay_all(mind: Antahkarana, folder: Path, *, messages: bool) -> list[tuple[Row, Row]]:
    """Each writing call, with its receipt."""
    conversations = read_lines(folder / "airline-dev.jsonl")
    writing = [each for each in conversations if any("right" in event for event in each["events"])]
    with ThreadPoolExecutor(16) as threads:
        replays = threads.map(lambda each: list(replay(mind, each, messages=messages)), writing)
        return [
            (call, mind.receipt(result.trace_id)) for calls in replays for call, result in calls
        ]


def rules(mind: Antahkarana, home: Home, folder: Path) -> None:
    mind.apply_policy(folder / "airline.policy.yaml")
    calls = replay_all(mind, folder, messages=False)
    same = sum(call["rule"] == receipt["policy_check"]["rule"] for call, receipt in calls)
    print(f"Calls that get their rule: {same} of {len(calls)}")


def grounding(mind: Antahkarana, home: Home, folder: Path) -> None:
    names = yaml.safe_load((folder / "airline.policy.yaml").read_bytes())["actions"]
    events = (
        event for each in read_lines(folder / "airline-dev.jsonl") for event in each["events"]
    )
    sources = {event["tool"]: 1.0 for event in events if "tool" in event}
    actions = {name: {"grounded": IDS} for name in names}
    mind.apply_policy({"version": "ids", "sources": sources, "actions": actions})
    counts: Counter[tuple[bool, bool]] = Counter()
    for call, receipt in replay_all(mind, folder, messages=True):
        counts[call["right"], receipt["policy_check"]["rule"] == "grounded"] += 1
    for right, name in ((True, "Right"), (False, "Wrong")):
        total = counts[right, True] + counts[right, False]
        print(f"{name} calls held by grounding: {counts[right, True]} of {total}")


def race(mind: Antahkarana, home: Home, folder: Path) -> None:
    limit = {"id": "all", "sum": "args.amount", "max": 1000, "per": "'all'", "window": "1h"}
    limit["actions"] = ["pay"]
    mind.apply_policy({"version": "race", "actions": {"pay": {}}, "limits": [limit]})

    def pay(n: int) -> int:
        if n == 40:
            home.read().living()["guard"].kill()
        action = {"name": "pay", "arguments": {"amount": 10}}
        options = {"realm": f"race-{n % 7}", "inline": n % 2 == 0, "timeout": 120}
        result = mind.process_cognitive("Pay it", action=action, **options)
        return 10 * sum(mind.claim(result.trace_id) for _ in range(2))

    with ThreadPoolExecutor(10) as threads:
        print(f"200 proposals of 10 raced for 1,000. Claimed: {sum(threads.map(pay, range(200)))}")


def speed(mind: Antahkarana, home: Home, folder: Path) -> None:
    """Each policy, in turns between a realm or session with a history and one without."""
    began = time.monotonic()
    with psycopg.connect(home.read().servers.database_url) as db:
        db.execute(ADD_ACTIONS)
        db.execute("ANALYZE")
    events = (
        event for each in read_lines(folder / "airline-dev.jsonl") for event in each["events"]
    )
    for call in [event for event in events if "tool" in event][:200]:
        mind.observe(call["tool"], call["arguments"], call["result"], realm="seeing")
    print(f"100,000 actions and 200 observations stored in {time.monotonic() - began:.0f} s")
    once = '!done.exists(d, d.name == "refund" && d.args.order == args.order)'
    limit = {"id": "daily", "sum": "args.amount", "max": 10**6, "window": "1d"}
    policies = {
        "a limit": ("busy", {"limits": [limit]}),
        "`done`": ("busy", {"rules": [{"id": "once", "require": once}]}),
        "`seen`": ("seeing", {"rules": [{"id": "sound", "require": "seen.all(s, s.trust > 0.5)"}]}),
        "grounding, with actions": ("busy", {"actions": {"refund": {"grounded": "order"}}}),
        "grounding, with observations": ("seeing", {"actions": {"refund": {"grounded": "order"}}}),
    }

    def propose(realm: str, order: int) -> None:
        action = {"name": "refund", "arguments": {"order": order, "amount": 1}}
        assert mind.process_cognitive(
            f"Refund {order}", realm=realm, action=action, inline=True
        ).allowed

    for name, (realm, policy) in policies.items():
        mind.apply_policy({"version": name, "actions": {"refund": {}}} | policy)
        pairs = [
            [timed(partial(propose, each), [order])[0] for each in (f"empty-{realm}", realm)]
            for order in range(900_000, 900_040)
        ]
        without, with_history = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name}: {without:.0f} ms, and {with_history / without:.2f} times that with history")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rules, grounding, race, speed)}
    with fresh_stack() as stack:
        for chosen in sys.argv[2:] or parts:
            parts[chosen](*stack, Path(sys.argv[1]))
