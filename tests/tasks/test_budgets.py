"""What each call may cost. A feature fits in these counts, or saves as much elsewhere."""

import cProfile
import itertools
import pstats
import random
from collections import Counter
from contextlib import contextmanager
from uuid import UUID

import psycopg
import pytest

from antahkarana import Antahkarana
from antahkarana.models.db.database import Database
from antahkarana.models.runs import progress
from antahkarana.tasks.loop.step import take_step
from antahkarana.tasks.order import GROUPS
from tests.support import POLICY, action

REALM = "kim"
THINGS = ("kettle", "bicycle", "guitar", "bench", "tent")
QUESTION = "Where did Ines take the blue kettle?"


def chat(count):
    """Turns of two people, of one to five sentences, which share most of their words."""
    pick = random.Random(1).choice
    parts = (
        "I|Ines|My brother|We|Our neighbour",
        "took|mended|sold|painted|found|lost|borrowed",
        "the blue kettle|a bicycle|my old guitar|the garden bench|a red tent|some lamps",
        "to the market|in Porto|after work|near the river|at the weekend|for a friend",
    )
    for n in range(count):
        told = (" ".join(pick(part.split("|")) for part in parts) for _ in range(1 + n % 5))
        yield {
            "text": ". ".join(told) + ".",
            "speaker": ("kim", "lee")[n % 2],
            "session": f"day {n // 20}",
            "realm": REALM,
            "kind": "episode",
        }


@pytest.fixture
def mind(spare):
    """A client with no worker, so that every statement is the test's own."""
    with Antahkarana(*spare.values()) as mind:
        mind.apply_policy(POLICY)
        mind.remember_many(chat(40))
        mind.process_cognitive("What is warm?", realm=REALM, inline=True)
        yield mind


@pytest.fixture
def counting(monkeypatch):
    counts = Counter()

    def count(owner, method, name):
        original = getattr(owner, method)

        def counted(*given, **named):
            counts[name] += 1
            return original(*given, **named)

        monkeypatch.setattr(owner, method, counted)

    count(psycopg.Cursor, "execute", "statements")
    count(psycopg.Cursor, "executemany", "statements")
    count(Database, "_connect", "transactions")

    @contextmanager
    def costing(**expected):
        counts.clear()
        yield
        assert dict(counts) == expected

    return costing


def on_workers(mind, *trace_ids):
    """Take the steps as the workers do, each in a call of its own. Prana's statement is one."""
    ids = list(map(UUID, trace_ids))
    with mind._runtime.database.begin() as db:
        progress.admit(db, ids, inline=False)
    for group in GROUPS:
        assert take_step(mind._runtime, [group], ids) == ids


def test_recall(mind, counting):
    with counting(statements=4, transactions=2):
        assert mind.recall(QUESTION, realm=REALM)


def test_context(mind, counting):
    with counting(statements=6, transactions=2):
        assert mind.context(QUESTION, realm=REALM).memories


def test_remember(mind, counting):
    with counting(statements=9, transactions=1):
        mind.remember("My sister lives in Porto.", realm=REALM)


def test_a_question_inline(mind, counting):
    with counting(statements=7, transactions=2):
        assert mind.process_cognitive(QUESTION, realm=REALM, inline=True).memories


def test_a_question_inline_after_an_action(mind, counting):
    mind.process_cognitive("Pay me", realm=REALM, action=action("refund", amount=5), inline=True)
    with counting(statements=9, transactions=2):
        assert mind.process_cognitive(QUESTION, realm=REALM, inline=True).memories


def test_a_question_in_a_session_inline(mind, counting):
    with counting(statements=9, transactions=3):
        assert mind.process_cognitive(QUESTION, realm=REALM, session="new", inline=True).memories


def test_a_question_with_documents_inline(mind, counting):
    mind.documents.put("kettles", "Take a blue kettle to the market.", realm="shop")
    with counting(statements=10, transactions=2):
        assert mind.process_cognitive(
            QUESTION, realm=REALM, also_realms=["shop"], inline=True
        ).documents


def test_a_question_on_workers(mind, counting):
    with counting(statements=29, transactions=13):
        job = mind.enqueue(QUESTION, realm=REALM)
        on_workers(mind, job.trace_id)
        assert job.result().memories


def test_a_batch_of_questions_shares_its_writes(mind, counting):
    jobs = [mind.enqueue(f"{QUESTION} ({n})", realm=REALM) for n in range(10)]
    with counting(statements=118, transactions=11):
        on_workers(mind, *(job.trace_id for job in jobs))


def test_a_guarded_function_inline(mind, counting):
    note = mind.guard("add_note", realm=REALM, inline=True)(lambda: "noted")
    with counting(statements=10, transactions=5):
        assert note() == "noted"


@pytest.mark.parametrize(("inline", "statements", "transactions"), [(True, 49, 9), (False, 85, 30)])
def test_propose_approve_claim_and_report(mind, counting, inline, statements, transactions):
    proposal = {"realm": REALM, "action": action("refund", amount=250, order=7)}
    text = "Please refund the blue kettle, it came broken."
    with counting(statements=statements, transactions=transactions):
        if inline:
            trace_id = mind.process_cognitive(text, inline=True, **proposal).trace_id
            mind.approve(trace_id, by="ana")
        else:
            on_workers(mind, trace_id := mind.enqueue(text, **proposal).trace_id)
            mind.approve(trace_id, by="ana")
            on_workers(mind, trace_id)
        assert mind.claim(trace_id)
        mind.report(trace_id, "success")


def test_a_question_among_600_memories_in_python_calls_and_bytes(mind, own_sql):
    mind.remember_many(itertools.islice(chat(600), 40, None))
    questions = [f"Where did {who} take the {what}?" for who in ("Ines", "I") for what in THINGS]
    for text in ("Where did I take the lamps?", *questions):  # each statement is compiled once
        mind.process_cognitive(text.replace("take", "leave"), realm=REALM, inline=True)
    own_sql("DELETE FROM antahkarana.runs")
    with cProfile.Profile() as profile:
        results = [mind.process_cognitive(text, realm=REALM, inline=True) for text in questions]
    assert min(len(result.memories) for result in results) >= 10
    assert pstats.Stats(profile).total_calls / len(questions) < 10_000
    stored = (
        own_sql(f"SELECT sum(pg_column_size(t.*)) FROM antahkarana.{table} t")[0][0] or 0
        for table in ("runs", "contents", "run_embeddings", "impressions", "ledger")
    )
    assert sum(stored) / len(questions) < 2_500
