"""What went wrong in a drill, counted from the database and from what the app was told."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from math import inf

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
    REBATE,
    TENANTS,
    VOUCHER,
    Load,
)
from benchmarks.drill.site import connect
from benchmarks.stored_turns import stored_passes

NIGHT = "night-"
"""How the names begin of the realms that were made for a night."""
_OVER_THE_LIMIT = {CREDIT.action: "The limit 'credits'", REBATE.action: "The limit 'rebates'"}
_USES = "votes JOIN ledger USING (run_id) JOIN standing_approvals s ON s.id = standing_id"


def check(url: str, load: Load) -> dict[str, int]:
    with connect(url) as db:
        parts = (
            _runs,
            _claims,
            _limit,
            _budget,
            _quorums,
            _tenants,
            _standing,
            _audit_log,
            _nights,
        )
        return {name: count for part in parts for name, count in part(db, load).items()}


def totals(url: str, load: Load) -> dict[str, int]:
    """How much there was to check."""

    def over_the_limit(action: str) -> str:
        return f"runs WHERE starts_with(reason, $${_OVER_THE_LIMIT[action]}$$)"

    counts = {
        "runs": "runs",
        "runs failed by the raising layer": "runs WHERE status = 'failed'",
        "claims": "ledger WHERE claimed_at IS NOT NULL",
        "credits allowed": "ledger WHERE action = 'credit' AND claimable_until IS NOT NULL",
        "credits over the limit": over_the_limit(CREDIT.action),
        "rebates allowed": "ledger WHERE action = 'rebate' AND claimable_until IS NOT NULL",
        "rebates over a tenant's limit": over_the_limit(REBATE.action),
        "standing approvals": "standing_approvals",
        "uses of them": _USES,
        "claims refused after a revocation": f"{_USES} WHERE refusal NOTNULL AND ended_by NOTNULL",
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
        if status == "blocked" and load.sent[run].action in _OVER_THE_LIMIT:
            return reason.startswith(_OVER_THE_LIMIT[load.sent[run].action])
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
    allowed, claimed = _past_a_limit(db, CREDIT.action, "", CREDIT_LIMIT // CREDIT.amount)
    return {"allowed past the limit": allowed, "claimed past the limit": claimed}


def _past_a_limit(db: psycopg.Connection, action: str, prefix: str, room: int) -> tuple[int, int]:
    """Count the actions allowed, and those claimed, past a limit over the realms with `prefix`.

    This reads the ledger, and not the totals that the gate itself keeps. An action takes room from
    when it is allowed until one window after its claim.
    """
    entries = db.execute(
        "SELECT created_at, claimed_at, coalesce(claimed_at + %s, claimable_until) FROM ledger "
        "WHERE action = %s AND starts_with(realm, %s) AND claimable_until IS NOT NULL",
        [CREDIT_WINDOW, action, prefix],
    ).fetchall()
    return (
        _excess(((allowed, end) for allowed, _, end in entries), room),
        _excess(((claim, end) for _, claim, end in entries if claim), room),
    )


def _excess(periods: Iterable[tuple[datetime, datetime]], room: int) -> int:
    """How many periods began while `room` others were open."""
    changes = sorted(change for begin, end in periods for change in ((begin, 1), (end, -1)))
    used = 0
    excess = 0
    for _, sign in changes:
        used += sign
        excess += sign > 0 and used > room
    return excess


def _tenants(db: psycopg.Connection, load: Load) -> dict[str, int]:
    past = [
        _past_a_limit(db, REBATE.action, f"{name}/", tenant.rebate_limit // REBATE.amount)
        for name, tenant in TENANTS.items()
    ]
    answers = db.execute("""
        SELECT split_part(r.realm, '/', 1), answered_by, s.realm FROM votes
        JOIN runs r ON r.id = run_id LEFT JOIN standing_approvals s ON s.id = standing_id""")
    tenant_of = {tenant.approver: name for name, tenant in TENANTS.items()}
    return {
        "allowed past a tenant's limit": sum(allowed for allowed, _ in past),
        "claimed past a tenant's limit": sum(claimed for _, claimed in past),
        "answered across tenants": sum(
            tenant_of.get(by) != (owner if owner in TENANTS else None)
            or granted_for not in (None, owner)
            for owner, by, granted_for in answers
        ),
        "asks in another tenant's inbox": len(load.misdelivered),
    }


def _standing(db: psycopg.Connection, load: Load) -> dict[str, int]:
    """Count each standing approval's uses from the ledger, against the bounds that the app gave.

    A use takes room for good once it is claimed, and until then for as long as it could be.
    """
    uses = db.execute(
        f"""SELECT s.id::text, s.realm, run_id::text, created_at, claimed_at > ended_at,
            CASE WHEN claimed_at IS NULL THEN claimable_until ELSE now() + interval '1 day' END
        FROM {_USES} WHERE claimable_until IS NOT NULL"""
    )
    periods = defaultdict(list)
    late = set()
    for approval, tenant, run, allowed, is_late, end in uses:
        periods[approval, TENANTS[tenant]].append((allowed, end))
        # The app's own clock also shows a revocation that the database has lost.
        if is_late or load.claimed_at.get(run, -inf) > load.revoked_at.get(approval, inf):
            late.add(run)
    return {
        "allowed past a standing approval's cap": sum(
            _excess(own, tenant.cap // VOUCHER.amount) for (_, tenant), own in periods.items()
        ),
        "allowed past a standing approval's uses": sum(
            _excess(own, tenant.uses) for (_, tenant), own in periods.items()
        ),
        "claimed after a revocation": len(late),
    }


def _unnamed_uses(db: psycopg.Connection, load: Load, lines: list[str]) -> int:
    """Count the vouchers that were allowed with nobody asked, and whose vote, receipt, audited
    answer or audited claim doesn't name the standing approval."""
    unasked = db.execute("""
        SELECT run_id::text, s.id::text, claimed_at IS NOT NULL FROM ledger
        LEFT JOIN votes USING (run_id) LEFT JOIN standing_approvals s ON s.id = standing_id
        WHERE ledger.action = 'voucher' AND claimable_until IS NOT NULL
        AND run_id NOT IN (SELECT run_id FROM asks)""")
    entries = zip(map(json.loads, lines), lines, strict=True)
    logged = {(entry["kind"], entry.get("trace_id")): line for entry, line in entries}

    def is_named(run: str, approval: str | None, is_claimed: bool) -> bool:
        kinds = ("answer", "claim") if is_claimed else ("answer",)
        records = [str(load.mind.receipt(run)), *(logged.get((kind, run), "") for kind in kinds)]
        return approval is not None and all(approval in record for record in records)

    return sum(not is_named(*use) for use in unasked)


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
        "uses that don't name their approval": _unnamed_uses(db, load, lines),
    }


def _nights(db: psycopg.Connection, _: Load) -> dict[str, int]:
    return realms.count_wrong(db, NIGHT)


def _claimed(db: psycopg.Connection) -> set[str]:
    return set(_ids(db, "SELECT run_id FROM ledger WHERE claimed_at IS NOT NULL"))


def _ids(db: psycopg.Connection, query: str) -> list[str]:
    return [str(run) for (run,) in db.execute(query)]
