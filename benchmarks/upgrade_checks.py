"""What went wrong in `benchmarks.upgrade`, from the database and from what the app was told."""

import json
from collections import Counter
from typing import NamedTuple

import psycopg

from antahkarana import AuditBroken, LayerID, verify_audit
from benchmarks.releases import Client
from benchmarks.stored_turns import stored_passes
from benchmarks.upgrade_app import ENDINGS, MAX_PAYOUTS, App

_MOVING = "SELECT id::text FROM runs WHERE status IN ('queued', 'running')"
_ENDED = "SELECT data ->> 'trace_id' FROM outbox WHERE type = 'run.ended'"
_CLAIMED = "SELECT run_id::text FROM ledger WHERE claimed_at IS NOT NULL"
_OPEN = """
    SELECT status, count(*) FROM runs WHERE status NOT IN ('completed', 'blocked') GROUP BY 1
    UNION ALL
    SELECT 'unclaimed', count(*) FROM ledger WHERE claimed_at IS NULL AND claimable_until > now()
"""


def _ids(db: psycopg.Connection, query: str) -> list[str]:
    return [run for (run,) in db.execute(query)]


class Before(NamedTuple):
    """The state at the migration. The audit log must have whatever happens after it."""

    moving: set[str]
    ended: set[str]
    claimed: set[str]
    open: dict[str, int]

    @classmethod
    def read(cls, db: psycopg.Connection) -> "Before":
        moving, ended, claimed = (set(_ids(db, query)) for query in (_MOVING, _ENDED, _CLAIMED))
        return cls(moving, ended, claimed, dict(db.execute(_OPEN).fetchall()))

    def still_moving(self, db: psycopg.Connection) -> int:
        return len(self.moving.intersection(_ids(db, _MOVING)))


def check(db: psycopg.Connection, client: Client, app: App, before: Before) -> dict[str, int]:
    statuses = dict(db.execute("SELECT id::text, status FROM runs").fetchall())
    expected = {run: ENDINGS[amount] for run, amount in app.sent.items()}
    allowed = {run for run, amount in app.sent.items() if amount and expected[run] == "completed"}
    allowed |= set(app.held["transfer"])
    expected |= {run: "completed" for runs in app.held.values() for run in runs}
    endings = Counter(_ids(db, _ENDED))
    passes = stored_passes(db)
    payouts = sum(app.claims[run] for run in app.held["payout"])
    others = expected.keys() - app.held["payout"] - set(app.held["ship"])
    print(
        f"{len(expected):,} runs, {app.claims.total():,} claims ({payouts} under the limit of "
        f"{MAX_PAYOUTS}), {len(app.memories):,} memories"
    )
    wanted = ("queued", "running", "awaiting_approval", "unclaimed")
    return {
        "states that the upgrade didn't meet": sum(not before.open.get(name) for name in wanted),
        "not ended exactly once": sum(endings[run] != 1 for run in expected),
        "stored but not accepted": len(statuses.keys() - expected.keys() - app.other_runs),
        "wrong verdict": sum(statuses.get(run) != status for run, status in expected.items()),
        "layers doubled or missed": sum(n != own or k != len(LayerID) for n, own, k in passes),
        "not claimed as allowed": sum(app.claims[run] != (run in allowed) for run in others),
        "past the halt": sum(app.claims[run] for run in app.held["ship"])
        + sum(statuses[run] == "completed" for run in app.other_runs),
        "past the limit": max(0, payouts - MAX_PAYOUTS),
        "past the quorum": app.single_yeses,
        **_check_memories(client, app),
        **_check_audit_log(db, client, before),
    }


def _check_memories(client: Client, app: App) -> dict[str, int]:
    stored = Counter((row["realm"], row["text"]) for row in client("export"))
    missed = [
        text
        for realm, text, question in app.memories
        if text not in [hit["text"] for hit in client("recall", question, realm=realm, limit=3)]
    ]
    return {
        "memories not stored once": sum(stored[memory[:2]] != 1 for memory in app.memories),
        "memories not recalled": len(missed),
    }


def _check_audit_log(db: psycopg.Connection, client: Client, before: Before) -> dict[str, int]:
    lines = client("audit_export")
    try:
        verify_audit(lines, client("audit_key"))
    except AuditBroken as error:
        print(error)
        return {"audit log broken": 1}
    entries = Counter((line["kind"], line.get("trace_id")) for line in map(json.loads, lines))
    actions = set(_ids(db, "SELECT run_id::text FROM ledger WHERE action IS NOT NULL"))
    claims = set(_ids(db, _CLAIMED)) - before.claimed
    return {
        "audit log broken": 0,
        "claims without one audit entry": sum(entries["claim", run] != 1 for run in claims),
        "verdicts without an audit entry": sum(
            not entries["verdict", run] for run in actions - before.ended
        ),
    }
