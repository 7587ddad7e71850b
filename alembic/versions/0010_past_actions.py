"""Past actions outlast their runs, and values are compared in one normal form."""

import json
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

import sqlalchemy as sa
from alembic import op

from antahkarana.contracts.normal_form import normal_text, normal_value, scalars
from antahkarana.contracts.request import digest

revision = "0010"
down_revision = "0009"

SCHEMA = "antahkarana"
PAGE = 1_000


def upgrade() -> None:
    _add_past_actions()
    _add_likenesses()
    _move_totals_to_normal_keys()
    op.alter_column("asks", "recommended", nullable=True, schema=SCHEMA)
    op.execute("UPDATE antahkarana.asks SET recommended = NULL WHERE approved IS NULL")


def _add_past_actions() -> None:
    op.create_table(
        "past_actions",
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("session", sa.Text()),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("context", sa.JSON(), nullable=False),
        sa.Column("has_words", sa.Boolean(), nullable=False),
        sa.Column("forgotten", sa.Boolean(), nullable=False),
        sa.Column("allowed_at", sa.DateTime(timezone=True)),
        sa.Column("claimed_at", sa.DateTime(timezone=True)),
        sa.Column("outcome", sa.Text()),
        sa.PrimaryKeyConstraint("run_id", name=op.f("past_actions_pkey")),
        schema=SCHEMA,
    )
    op.execute("""
        CREATE INDEX past_actions_realm_claimed_at_run_id_idx
        ON antahkarana.past_actions (realm, claimed_at, run_id)
    """)
    op.execute("CREATE INDEX past_actions_allowed_at_idx ON antahkarana.past_actions (allowed_at)")
    op.execute(
        "CREATE INDEX past_actions_with_words ON antahkarana.past_actions (run_id) WHERE has_words"
    )


def _add_likenesses() -> None:
    """Only an action that is open, or was done in the last day, can still have a duplicate."""
    comment = "Of the arguments in normal form."
    op.add_column("ledger", sa.Column("likeness", sa.LargeBinary(), comment=comment), schema=SCHEMA)
    op.add_column("early_answers", sa.Column("likeness", sa.LargeBinary()), schema=SCHEMA)
    op.alter_column("reservations", "fingerprint", new_column_name="likeness", schema=SCHEMA)
    op.execute("DROP INDEX antahkarana.ledger_twins")
    recent = """
        SELECT run_id, c.request -> 'action' FROM antahkarana.ledger l
        JOIN antahkarana.contents c USING (run_id) JOIN antahkarana.runs r ON r.id = run_id
        WHERE l.action IS NOT NULL AND (r.wake_at IS NOT NULL OR r.status IN ('queued', 'running')
              OR greatest(l.claimable_until, l.claimed_at) > now() - interval '1 day')"""
    for page in _pages(recent):
        likenesses = [
            {"run": run, "new": digest([action["name"], normal_value(action.get("arguments", {}))])}
            for run, action in page
        ]
        _execute("UPDATE antahkarana.ledger SET likeness = :new WHERE run_id = :run", likenesses)
    op.execute(
        "CREATE INDEX ledger_twins ON antahkarana.ledger (realm, likeness) WHERE action IS NOT NULL"
    )
    op.execute("""
        INSERT INTO antahkarana.reservations
        SELECT old.realm, l.likeness, run_id, old.until
        FROM antahkarana.reservations old JOIN antahkarana.ledger l USING (run_id)
        WHERE old.until > now() AND l.likeness IS NOT NULL ON CONFLICT DO NOTHING
    """)
    op.execute("""
        UPDATE antahkarana.early_answers a SET likeness = l.likeness FROM antahkarana.ledger l
        WHERE (l.realm, l.fingerprint) = (a.realm, a.fingerprint) AND l.likeness IS NOT NULL
    """)


def _move_totals_to_normal_keys() -> None:
    """A key is a hash, so it is looked for among the strings of its run and of the audit log.

    One that isn't found there stays, and still counts for the same spelling.
    """
    keys = """
        SELECT run_id, array_agg(key), (
            SELECT json_build_array(request, fresh_facts) FROM antahkarana.contents
            WHERE run_id = ch.run_id
        ), ARRAY(SELECT details FROM antahkarana.audit_contents
                 WHERE run_id = ch.run_id AND details IS NOT NULL)
        FROM antahkarana.charges ch WHERE true"""
    for page in _pages(keys, "GROUP BY run_id"):
        moves = [
            {"run": run, "old": digest(text), "new": digest(normal_text(text))}
            for run, old_keys, request, logged in page
            for text in set(scalars([request, *map(json.loads, logged)]))
            if isinstance(text, str) and digest(text) in old_keys
        ]
        _execute(
            "UPDATE antahkarana.charges SET key = :new WHERE run_id = :run AND key = :old", moves
        )


def _pages(query: str, grouping: str = "") -> Iterator[Sequence[Any]]:
    after = UUID(int=0)
    paged = sa.text(f"{query} AND run_id > :after {grouping} ORDER BY run_id LIMIT {PAGE}")
    while page := op.get_bind().execute(paged, {"after": after}).all():
        yield page
        after = page[-1][0]


def _execute(statement: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        op.get_bind().execute(sa.text(statement), rows)
