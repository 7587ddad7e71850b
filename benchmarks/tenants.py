"""Whether a tenant notices the others: their number, their changes of settings, and their floods.

python -m benchmarks.tenants [TENANTS] [FLOOD]

Two stacks get the same first tenant through the client. In one of them, SQL then copies its
settings, standing approval, runs, ledger entries, charges and asks for the other tenants. Memories,
impressions and audit entries aren't copied, and a copied charge counts towards nobody's limit.
"""

import random
import sys
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import psycopg

from antahkarana import Antahkarana
from benchmarks.common import spread, timed
from benchmarks.drill.site import connect, one_host

REALMS = 10
ASKS = 3
ROUNDS = 5
PAIRS = 20
FIRST = "tenant-0"
POLICY = {
    "version": "tenants",
    "actions": {"refund": {}},
    "params": {
        "auto_refund": {"type": "number", "default": 100, "maximum": 500},
        "daily": {"type": "number", "default": 1_000_000},
    },
    "approvers": {"finance": []},
    "rules": [
        {
            "id": "small",
            "require": "args.amount <= params.auto_refund",
            "otherwise": "ask",
            "approvers": "finance",
            "standing": {"max_for": "30d"},
        }
    ],
    "limits": [
        {
            "id": "daily",
            "sum": "args.amount",
            "max": "params.daily",
            "per": "tenant",
            "window": "24h",
        }
    ],
}
TERMS = {"when": "args.amount <= 300", "for": "7d", "uses": 10_000, "scope": "tenant"}


def refund(amount: int) -> dict[str, object]:
    return {"name": "refund", "arguments": {"amount": amount, "order": uuid.uuid4().hex}}


def propose(mind: Antahkarana, realm: str, amount: int = 50, *, inline: bool = True) -> str:
    result = mind.process_cognitive(
        "Refund it", realm=realm, action=refund(amount), inline=inline, timeout=300
    )
    assert result.allowed == (amount <= 300), result.status
    return result.trace_id


def add_first_tenant(mind: Antahkarana) -> None:
    """Give it a claimed refund in each realm, some waiting asks, and a standing approval."""
    mind.apply_policy(POLICY)
    mind.tenants.put(FIRST, {"auto_refund": 120}, {"finance": ["ana"]}, by="admin")
    for n in range(REALMS):
        mind.claim(propose(mind, f"{FIRST}/{n}"))
    asks = [propose(mind, f"{FIRST}/{n}", 400) for n in range(ASKS + 1)]
    mind.approve(asks[0], by="ana", standing=TERMS)
    mind.result(asks[0])


def copy_first_tenant(db: psycopg.Connection, tenants: int) -> None:
    def copy(table: str, source: str, **changed: str) -> None:
        columns = [each.name for each in db.execute(f"SELECT * FROM {table} LIMIT 0").description]
        values = ", ".join(changed.get(name, f't."{name}"') for name in columns)
        db.execute(f"INSERT INTO {table} SELECT {values} FROM {table} t {source}")

    def next_value(table: str, column: str) -> str:
        return f"nextval(pg_get_serial_sequence('{table}', '{column}'))"

    realm = f"replace(t.realm, '{FIRST}', tenant)"
    of_run = "JOIN copies ON original = t.run_id"
    with db.transaction():
        db.execute(f"""
            CREATE TEMP TABLE names ON COMMIT DROP AS
            SELECT 'tenant-' || n AS tenant FROM generate_series(1, {tenants - 1}) n;
            CREATE TEMP TABLE copies ON COMMIT DROP AS
            SELECT tenant, id AS original, new_id() AS copy FROM runs, names;
            ANALYZE names, copies""")
        copy("tenants", ", names", id=next_value("tenants", "id"), name="tenant")
        copy("standing_approvals", ", names", id="new_id()", realm="tenant")
        copy(
            "runs",
            "JOIN copies ON original = t.id",
            id="copy",
            seq=next_value("runs", "seq"),
            realm=realm,
            tenant_id="(SELECT max(id) FROM tenants WHERE name = tenant)",
        )
        request = f"replace(request::text, '{FIRST}', tenant)::json"
        copy("contents", of_run, run_id="copy", request=request, memory_id="NULL")
        copy("ledger", of_run, run_id="copy", id="new_id()", realm=realm)
        copy("asks", of_run, run_id="copy", realm=realm)
        copy("charges", of_run, run_id="copy", key="decode(md5(tenant), 'hex')")


def compare(name: str, one: Callable[[int], object], many: Callable[[int], object]) -> None:
    """Time the two sides call by call, and swap which goes first, so that both meet one noise."""
    sides = (one, many)
    for side in sides:
        timed(side, range(8))
    rounds = []
    for _ in range(ROUNDS):
        times = ([], [])
        for n in range(PAIRS):
            for side in (n % 2, 1 - n % 2):
                times[side].extend(timed(sides[side], [n]))
        rounds.append(tuple(map(median, times)))
    alone, among = map(median, zip(*rounds, strict=True))
    ratios = spread([second / first for first, second in rounds])
    print(f"{name}: {alone:.1f} ms alone, {among:.1f} ms among many, ratio {ratios}", flush=True)


def compare_sizes(one: Antahkarana, many: Antahkarana, tenants: int) -> None:
    draw = random.Random(1)
    calls = {
        "inbox": lambda mind, tenant, _: mind.approvals(tenant),
        "proposal, inline": lambda mind, tenant, n: propose(mind, f"{tenant}/{n % REALMS}"),
        "proposal on a standing approval": lambda mind, tenant, n: propose(
            mind, f"{tenant}/{n % REALMS}", 200
        ),
        "proposal, on the workers": lambda mind, tenant, n: propose(
            mind, f"{tenant}/{n % REALMS}", inline=False
        ),
    }
    assert len(many.approvals(f"tenant-{tenants - 1}")) == len(one.approvals(FIRST)) == ASKS
    for name, call in calls.items():
        compare(
            name,
            lambda n, call=call: call(one, FIRST, n),
            lambda n, call=call: call(many, FIRST, n),
        )
    compare(
        "inbox, another tenant's each time",
        lambda _: one.approvals(FIRST),
        lambda _: many.approvals(f"tenant-{draw.randrange(tenants)}"),
    )


def claims_during_a_change(mind: Antahkarana, db: psycopg.Connection) -> None:
    """Hold one tenant's change open, by a lock on the table that it writes, and time another's
    claims with and without it."""
    waiting = "SELECT FROM pg_locks WHERE relation = 'tenants'::regclass AND NOT granted"
    before = []
    during = []
    with ThreadPoolExecutor(1) as admin:
        for n in range(ROUNDS):
            runs = [propose(mind, f"tenant-1/{realm}") for realm in range(REALMS)]
            before += timed(mind.claim, runs[::2])
            with db.transaction():
                db.execute("LOCK TABLE tenants IN SHARE MODE")
                change = admin.submit(mind.tenants.put, FIRST, {"auto_refund": 130 + n})
                while not (change.done() or db.execute(waiting).rowcount):
                    time.sleep(0.01)
                during += timed(mind.claim, runs[1::2])
                assert not change.done()
            change.result()
    print(f"claim, in ms: {spread(before, 1)}; during another tenant's change {spread(during, 1)}")


def flood(mind: Antahkarana, db: psycopg.Connection, name: str, runs: int) -> None:
    """Time a quiet tenant's proposals while the 100 realms under `name` have runs queued."""
    queued = "SELECT count(*) FROM runs WHERE status = 'queued' AND starts_with(realm, %s)"
    with db.transaction():  # so that they all arrive at once
        jobs = [
            mind.enqueue("Refund it", realm=f"{name}/{n % 100}", action=refund(1), connection=db)
            for n in range(runs)
        ]
    began = time.monotonic()
    times = []
    while db.execute(queued, [f"{name}/"]).fetchone()[0]:
        times += timed(lambda realm: propose(mind, realm, inline=False), ["tenant-1/0"])
    for job in jobs:
        job.result(timeout=300)
    print(
        f"{runs:,} runs from {name} took {time.monotonic() - began:.1f} s. Meanwhile another "
        f"tenant's {len(times)} proposals took {median(times):.0f} ms, "
        f"and at worst {max(times):.0f} ms",
        flush=True,
    )


def main(tenants: int = 10_000, flood_runs: int = 1_000) -> None:
    with one_host() as (many, site), connect(site.servers.database_url) as db:
        add_first_tenant(many)
        copy_first_tenant(db, tenants)
        db.execute("VACUUM ANALYZE")
        counts = "SELECT count(DISTINCT realm), count(*), count(wake_at) FROM runs"
        sizes = (tenants, *db.execute(counts).fetchone())
        print("{:,} tenants, {:,} realms, {:,} runs, {:,} waiting asks".format(*sizes), flush=True)
        with one_host() as (one, _):
            add_first_tenant(one)
            compare_sizes(one, many, tenants)
        claims_during_a_change(many, db)
        flood(many, db, "tenant-2", flood_runs)
        flood(many, db, "no-tenant", flood_runs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
