"""A small store with something of everything, and a dump of it in today's format.

python -m tests.promises.formats    # once for each new migration; never write an old dump again
"""

import json
import subprocess
from pathlib import Path

from antahkarana import Antahkarana
from antahkarana.integrations.langchain import AntahkaranaStore
from antahkarana.local.programs import program
from antahkarana.utils.settings import REVISION
from benchmarks.common import fresh_stack
from tests.support import POLICY, action

DUMPS = Path(__file__).with_name("dumps")
REALM = "kim"
HISTORY_RULES = {
    "variables": {"looked_up": 'seen.exists(s, s.name == "get_order")'},
    "rules": [*POLICY["rules"], {"id": "seen", "actions": ["payout"], "require": "vars.looked_up"}],
    "limits": [
        {"id": "yearly", "actions": ["payout"], "sum": "args.amount", "max": 99, "window": "366d"}
    ],
}


def fill(mind: Antahkarana) -> dict:
    """Returns what the store then says of itself."""
    mind.apply_policy(POLICY | HISTORY_RULES)
    mind.apply_tuning({"max_oscillations": 1})
    for floor, day in ((2, "2026-01-10"), (6, "2026-06-01")):
        mind.remember(f"My desk is on floor {floor}.", realm=REALM, key="desk", occurred_at=day)
    mind.remember("我每天早上喝乌龙茶", realm=REALM, tags=["tea"], metadata={"cups": 2})
    mind.relate("Ines", "owns", "billing", realm=REALM)
    mind.documents.put("hives", "# Hives\n\nPaint them in May.", realm=REALM)
    mind.add_goal("Settle every refund", realm=REALM)

    def run(text, **options):
        return mind.process_cognitive(text, realm=REALM, inline=True, **options).trace_id

    runs = {
        "said": run("I keep bees.", session="chat", speaker="kim", idempotency_key="first"),
        "wished": run("Always answer in French.", speaker="kim"),
        "asked": run("Where is my desk?"),
        "regretted": run("Refund the lamp", action=action("refund", amount=40)),
        "blocked": run("Refund everything", action=action("refund", amount=5000)),
        "waiting": run("Refund the grinder", action=action("refund", amount=250)),
    }
    mind.observe("get_order", {"id": 7}, {"status": "delivered"}, realm=REALM)
    runs["paid"] = run("Pay me", action=action("payout", amount=60))
    runs["edited"] = run("Refund the kettle", action=action("refund", amount=300))
    mind.approve(runs["edited"], by="ines", reason="Only the lid", arguments={"amount": 30})
    mind.claim(runs["paid"])
    mind.report(runs["paid"], "success")
    AntahkaranaStore(mind, realm=REALM).put(("notes",), "tea", {"cups": 2})
    mind.claim(runs["regretted"])
    mind.report(runs["regretted"], "failure", regret=True, lesson="Check the order first.")
    mind.tenants.put("acme", by="ops")
    mind.run_cycle("nightly")
    return {
        "key": mind.create_key("shop"),
        "halt": mind.halt(action="ship", by="ops").id,
        "receipts": {name: mind.receipt(trace_id) for name, trace_id in runs.items()},
        "export": list(mind.export(REALM)),
    }


def dump(url: str, path: Path) -> None:
    """As the guide to deploying has it."""
    options = ["--schema=antahkarana", "--no-owner", "--no-privileges", f"--file={path}"]
    subprocess.run([program("pg_dump"), *options, url], check=True)


def restore(url: str, path: Path) -> None:
    clear = "DROP SCHEMA IF EXISTS antahkarana CASCADE; CREATE EXTENSION IF NOT EXISTS vector"
    options = ["--single-transaction", "--set=ON_ERROR_STOP=1", f"--command={clear}"]
    subprocess.run([program("psql"), *options, f"--file={path}", url], check=True)


if __name__ == "__main__":
    with fresh_stack() as (client, home):
        with (DUMPS / f"{REVISION}.json").open("x") as file:
            json.dump(fill(client), file, indent=1)
        dump(home.read().servers.database_url, DUMPS / f"{REVISION}.sql")
