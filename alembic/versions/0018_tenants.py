"""Add tenants, standing approvals, asks' timers and verdicts' counts. No realm gets a tenant."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0018"
down_revision = "0017"

SCHEMA = "antahkarana"
FIRST_PART = "split_part(realm, '/'::text, 1)"
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "tenants",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("params", sa.JSON(), nullable=False),
        sa.Column("approvers", sa.JSON(), nullable=False),
        sa.Column("changed_by", sa.Text(), nullable=False),
        sa.Column("changed_at", TIME, server_default=sa.func.now(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="tenants_pkey"),
        schema=SCHEMA,
    )
    rules = "A hash of each rule as it was, by the key of its objection."
    op.create_table(
        "standing_approvals",
        sa.Column("id", sa.Uuid(), server_default=sa.text(f"{SCHEMA}.new_id()"), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("for_tenant", sa.Boolean(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("rules", sa.JSON(), nullable=False, comment=rules),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("granted_by", sa.Text(), nullable=False),
        sa.Column(
            "granted_on", sa.Uuid(), nullable=False, comment="The run whose ask was answered."
        ),
        sa.Column("granted_at", TIME, server_default=sa.func.now(), nullable=False),
        sa.Column("until", TIME, nullable=False),
        sa.Column("ended_at", TIME),
        sa.Column("ended_by", sa.Text()),
        sa.Column("ended_because", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="standing_approvals_pkey"),
        schema=SCHEMA,
    )
    op.create_table(
        "ask_timers",
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column(
            "group_name", sa.Text(), nullable=False, comment="To which it escalates, or empty."
        ),
        sa.Column("due_at", TIME, nullable=False),
        sa.Column("fired", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", "event", "group_name", name="ask_timers_pkey"),
        sa.ForeignKeyConstraint(
            ["run_id"], [f"{SCHEMA}.runs.id"], name="ask_timers_run_id_fkey", ondelete="CASCADE"
        ),
        schema=SCHEMA,
    )
    op.create_table(
        "verdict_counts",
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("held_by", sa.Text(), nullable=False, comment="A layer, or empty."),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("status", "held_by", name="verdict_counts_pkey"),
        schema=SCHEMA,
    )
    escalated = "The groups to which the ask had been escalated by then."
    columns: list[tuple[str, sa.Column[Any]]] = [
        (
            "runs",
            sa.Column("tenant_id", sa.BigInteger(), comment="The settings of its latest pass."),
        ),
        ("votes", sa.Column("via", sa.Text(), comment="The key that answered for them.")),
        ("votes", sa.Column("standing_id", sa.Uuid())),
        (
            "votes",
            sa.Column(
                "escalated",
                postgresql.ARRAY(sa.Text()),
                server_default="{}",
                nullable=False,
                comment=escalated,
            ),
        ),
    ]
    for table, column in columns:
        op.add_column(table, column, schema=SCHEMA)
    for name, table, indexed, where in (
        ("tenants_name_id_idx", "tenants", ["name", "id"], None),
        ("standing_approvals_realm_action_idx", "standing_approvals", ["realm", "action"], None),
        ("standing_approvals_of_tenant", "standing_approvals", [FIRST_PART], None),
        ("ask_timers_due", "ask_timers", ["due_at"], "NOT fired"),
        ("runs_of_tenant", "runs", [FIRST_PART, "seq"], None),
        ("runs_held_of_tenant", "runs", [FIRST_PART, "id"], "wake_at IS NOT NULL"),
        ("ledger_of_tenant", "ledger", [FIRST_PART, "run_id"], "action IS NOT NULL"),
        ("asks_approved", "asks", ["answered_at"], "approved"),
        ("webhooks_realm_idx", "webhooks", ["realm"], None),
    ):
        parts = [sa.text(part) if part == FIRST_PART else part for part in indexed]
        op.create_index(
            name, table, parts, schema=SCHEMA, postgresql_where=where and sa.text(where)
        )
