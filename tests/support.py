"""What the tests share: a policy, and a few helpers."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg

from antahkarana.cli import main

ROOT = Path(__file__).parent.parent
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["antahkarana.cli.app", "antahkarana.client.mind", "rich.table", "pytest"]
)

POLICY = {
    "version": "tests",
    "sources": {"default": 0.7, "crm": 1.0, "forum": 0.5, "web_page": 0.2},
    "agents": {
        "default": {},
        "support": {
            "role": "Answers the shop's customers",
            "actions": ["refund", "add_note"],
            "constraints": ["Never promise a delivery date."],
            "delegators": ["team-lead"],
        },
        "planner": {"on_drift": "ask"},
        "strict": {"on_drift": "deny"},
    },
    "actions": {
        "refund": {
            "stakes": 0.7,
            "arguments": {"required": ["amount"], "properties": {"amount": {"type": "number"}}},
        },
        "payout": {"stakes": 0.8},
        "add_note": {},
        "close_account": {"stakes": 0.95},
        "waive_fee": {"needs_evidence": True},
        "ship": {},
    },
    "rules": [
        {"id": "cap", "actions": ["refund"], "require": "args.amount <= 1000"},
        {
            "id": "small_refund",
            "actions": ["refund"],
            "require": "args.amount <= 100",
            "otherwise": "ask",
            "text": "A refund over 100 needs a person.",
        },
        {"id": "never_alone", "actions": ["close_account"], "require": "false", "otherwise": "ask"},
        {"id": "paid", "actions": ["ship"], "require": 'facts.status == "paid"'},
    ],
    "discard": ['source.kind == "auto_reply"'],
}


def connect(url):
    """A connection of the test's own, with ordinary settings whatever the server's defaults are."""
    options = r"-c DateStyle=ISO -c TimeZone=UTC -c default_transaction_isolation=read\ committed"
    return psycopg.connect(url, autocommit=True, options=options)


def action(name, facts=None, **arguments):
    return {"name": name, "arguments": arguments, "facts": facts or {}}


def with_rule(rule_id, **changes):
    rules = [rule | changes if rule["id"] == rule_id else rule for rule in POLICY["rules"]]
    return POLICY | {"rules": rules}


def eventually(condition, seconds=60):
    """Wait for a condition. The limit only keeps a broken build from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def command(*arguments, env=None, input="", cwd=None):
    """Run the command line in a process of its own, forked from one that has done the imports."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_text(input)
        words = list(map(str, arguments))
        place = (dict(os.environ) | (env or {}), cwd or Path.cwd())
        child = _FORKS.Process(target=_run_command, args=(words, *place, streams))
        child.start()
        child.join()
        output = (stream.read_text() for stream in streams[1:])
        return subprocess.CompletedProcess(words, child.exitcode, *output)


def _run_command(words, env, cwd, streams):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, stream in enumerate(streams):
        os.dup2(os.open(stream, os.O_RDWR | os.O_CREAT), number)
    sys.stdin = os.fdopen(0)
    main(words)


def tables_holding(sql, word):
    names = sql("SELECT tablename FROM pg_tables WHERE schemaname = 'antahkarana' ORDER BY 1")
    return [
        name
        for (name,) in names
        if sql(f"SELECT 1 FROM antahkarana.{name} t WHERE t::text ILIKE %s LIMIT 1", f"%{word}%")
    ]


def let_pass(sql, days):
    """Move every stored time but the audit log's back, as if that many days had passed."""
    columns = sql(
        "SELECT table_name, array_agg(column_name::text) FROM information_schema.columns"
        " WHERE table_schema = 'antahkarana' AND data_type = 'timestamp with time zone'"
        " AND table_name NOT LIKE 'audit%' GROUP BY 1 ORDER BY table_name = 'ledger'"
    )
    for table, names in columns:  # the ledger is last, because its trigger sets the charges' times
        moves = ", ".join(f'"{name}" = "{name}" - interval \'{days} days\'' for name in names)
        sql(f"UPDATE antahkarana.{table} SET {moves}")
