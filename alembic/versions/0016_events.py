"""Give events their days, and let a memory expire. The next night dates the stored memories."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

SCHEMA = "antahkarana"


def upgrade() -> None:
    op.create_table(
        "events",
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("phrase", sa.Integer(), nullable=False, comment="Where its date starts."),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("first", sa.Date(), nullable=False),
        sa.Column("last", sa.Date(), nullable=False),
        sa.Column("repeat", sa.Text()),
        sa.PrimaryKeyConstraint("position", "phrase", name="events_pkey"),
        sa.ForeignKeyConstraint(
            ["position"],
            [f"{SCHEMA}.memories.position"],
            name="events_position_fkey",
            ondelete="CASCADE",
        ),
        schema=SCHEMA,
    )
    op.create_index("events_realm_last_idx", "events", ["realm", "last"], schema=SCHEMA)
    actions = sa.text("action IS NOT NULL")
    op.create_index(
        "ledger_latest", "ledger", ["realm", "id"], schema=SCHEMA, postgresql_where=actions
    )
    offset = "The speaker's, in minutes. Null if its day is not known."
    ends = "The last day of a plan or a passing state."
    for table, column in (
        (
            "memories",
            sa.Column("utc_offset", sa.SmallInteger(), server_default="0", comment=offset),
        ),
        ("memories", sa.Column("expires_at", sa.DateTime(timezone=True))),
        ("sentences", sa.Column("ends", sa.Date(), comment=ends)),
    ):
        op.add_column(table, column, schema=SCHEMA)
    op.execute(f"UPDATE {SCHEMA}.sentences SET subjects = subjects || '[0]'::halfvec")  # for plans
