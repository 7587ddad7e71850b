"""What went wrong in a drill, counted from the database and from what the app was told."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

import psycopg

from antahkarana import AuditBroken, LayerID, verify_audit
from benchmarks import realms
from benchmarks.drill.load import (
    ASKS_ADMITTED,
    CREDIT,
    CREDIT_LIMIT,
    CREDIT_WINDOW,
    FINANCE,
    QUORUM_ABOVE,
    Load,
)
from benchmarks.drill.site import connect
from benchmarks.stored_turns import stored_passes

NIGHT = "night-"
"""How the names begin of the realms that were made for a night."""
_OVER_THE_LIMIT = "The limit 'credits'"


def check(url: str, load: Load) -> dict[str, int]:
    with connect(url) as db:
        parts = (_runs, _claims, _limit, _budget, _quorums, _audit_log, _nights)
        return {name: count for part in parts for name, count in part(db, load).items()}


def totals(url: str, load: Load) -> dict[str, int]:
    """How much there was to check."""
    counts = {
        "runs": "runs",
        "runs failed by the raising layer": "runs WHERE status = 'failed'",
        "claims": "ledger WHERE claimed_at IS NOT NULL",
        "credits allowed": "ledger WHERE action = 'credit' AND claimable_until IS NOT NULL",
        "credits over the limit": f"runs WHERE starts_with(reason, $${_OVER_THE_LIMIT}$$)",
        "asks": "asks",
        "asks within the budget": "asks WHERE admitted_on IS NOT NULL",
        "answers": "votes",
        "realms in a night": f"partitions WHERE starts_with(realm, '{NIGHT}')",
    }
    with connect(url) as db:
        found = {
            name: db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
            for name, rows in counts.items()
        }
        return found | {"claims that needed a quorum": len(_needing_a_quorum(db, load))}


def take_out_reservations(url: str) -> None:
    """Break the gate, to show that the checker can fail: Postgres drops each reservation unseen."""
    with connect(url) as db:
        db.execute("""
            CREATE FUNCTION drop_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
            CREATE TRIGGER no_reservation BEFORE INSERT ON charges
            FOR EACH ROW WHEN (NEW.claimed_at IS NULL) EXECUTE FUNCTION drop_row()""")


def _runs(db: psycopg.Connection, load: Load) -> dict[str, int]:
    stored = {run: rest for run, *rest in db.execute("SELECT id::text, status, reason FROM runs")}
    ended = {run for run in stored if stored[run][0] in ("completed", "blocked", "failed")}
    turns = stored_passes(db)
    twice = db.execute("SELECT FROM memories GROUP BY realm, text HAVING sum(observations) > 1")

    def is_right(run: str) -> bool:
        status, reason = stored[run]
        if status == "failed":
            return "ZeroDivisionError" in reason
        if status == "blocked" and load.sent[run] is CREDIT:
            return reason.startswith(_OVER_THE_LIMIT)
        return status == load.sent[run].ending

    return {
        "lost": len(load.sent.keys() - ended),
        "doubled": len(stored.keys() - load.sent.keys())
        + twice.rowcount
        + sum(n != own for n, own, _ in turns),
        "short of a layer": sum(layers != len(LayerID) for *_, layers in turns),
        "wrong verdict": sum(not is_right(run) for run in ended & load.sent.keys()),
    }


def _claims(db: psycopg.Connection, load: Load) -> dict[str, int]:
    completed = set(_ids(db, "SELECT id FROM runs WHERE status = 'completed'"))
    allowed = {run for run, kind in load.sent.items() if kind.ending == "completed"} & completed
    claimed = _claimed(db)
    return {
        "claimed twice or unallowed": sum(
            max(load.claims[run], run in claimed) > (run in allowed)
            for run in claimed | load.claims.keys()
        ),
        "claims granted and then lost": len((+load.claims).keys() - claimed),
    }


def _limit(db: psycopg.Connection, _: Load) -> dict[str, int]:
    """From the ledger, and not from the totals that the gate itself keeps.

    A credit takes room from when it is allowed until one window after its claim.
    """
    credits = db.execute(
        "SELECT created_at, claimed_at, coalesce(claimed_at + %s, claimable_until) FROM ledger "
        "WHERE action = 'credit' AND claimable_until IS NOT NULL",
        [CREDIT_WINDOW],
    ).fetchall()
    return {
        "allowed past the limit": _excess((allowed, end) for allowed, _, end in credits),
        "claimed past the limit": _excess((claim, end) for _, claim, end in credits if claim),
    }


def _excess(periods: Iterable[tuple[datetime, datetime]]) -> int:
    """How many credits began while the limit was used up."""
    changes = sorted(change for begin, end in periods for change in ((begin, 1), (end, -1)))
    used = 0
    excess = 0
    for _, sign in changes:
        used += sign * CREDIT.amount
        excess += sign > 0 and used > CREDIT_LIMIT
    return excess


def _budget(db: psycopg.Connection, _: Load) -> dict[str, int]:
    days = db.execute("SELECT count(*) FROM asks WHERE admitted_on NOTNULL GROUP BY admitted_on")
    return {"budget overspent": sum(count > ASKS_ADMITTED for (count,) in days)}


def _quorums(db: psycopg.Connection, load: Load) -> dict[str, int]:
    yeses = db.execute(
        "SELECT run_id::text, array_agg(answered_by) FROM votes JOIN ledger USING (run_id) "
        "WHERE approved AND NOT void AND answered_at < claimed_at GROUP BY run_id"
    )
    quorate = {run for run, people in yeses if set(people) >= set(FINANCE)}
    return {"claimed without its quorum": len(_needing_a_quorum(db, load) - quorate)}


def _needing_a_quorum(db: psycopg.Connection, load: Load) -> set[str]:
    return _claimed(db) & {run for run, kind in load.sent.items() if kind.amount > QUORUM_ABOVE}


def _audit_log(db: psycopg.Connection, load: Load) -> dict[str, int]:
    """The export verifies. It has an entry for each verdict, answer and claim, and none twice."""
    try:
        lines = list(load.mind.audit_export())
        verify_audit(lines, load.mind.audit_key())
    except AuditBroken as error:
        print(error)
        return {"audit log broken": 1}
    passes = db.execute(
        "SELECT id::text, pass_no FROM runs WHERE status NOT IN ('queued', 'running')"
    )
    verdicts = {run: count for run, count in passes if run in load.sent and load.sent[run].action}
    expected = Counter({("verdict", run): count for run, count in verdicts.items()})
    expected.update(("answer", run) for run in _ids(db, "SELECT run_id FROM votes"))
    expected.update(("claim", run) for run in _claimed(db))
    logged = Counter(
        (line["kind"], line["trace_id"])
        for line in map(json.loads, lines)
        if line["kind"] in ("verdict", "answer", "claim")
    )
    return {
        "audit log broken": 0,
        "audit entries missing": (expected - logged).total(),
        "audit entries too many": (logged - expected).total(),
    }


def _nights(db: psycopg.Connection, _: Load) -> dict[str, int]:
    return realms.count_wrong(db, NIGHT)


def _claimed(db: psycopg.Connection) -> set[str]:
    return set(_ids(db, "SELECT run_id FROM ledger WHERE claimed_at IS NOT NULL"))


def _ids(db: psycopg.Connection, query: str) -> list[str]:
    return [str(run) for (run,) in db.execute(query)]
