"""A cycle's work, as jobs that any worker can take."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

SCHEMA = "antahkarana"
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _change_cycles()
    _add_jobs()


def _change_cycles() -> None:
    # A period that was cut short has no jobs. Without its name, beat plans it anew.
    op.execute(f"UPDATE {SCHEMA}.cycles SET period = NULL WHERE finished_at IS NULL")
    op.drop_column("cycles", "steps_done", schema=SCHEMA)
    for column in (
        sa.Column("realm", sa.Text(), comment="Set if it was run for one realm only."),
        sa.Column("as_of", MOMENT, server_default=sa.func.now(), nullable=False),
        sa.Column("on_workers", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("jobs", sa.Integer(), server_default="0", nullable=False),
    ):
        op.add_column("cycles", column, schema=SCHEMA)
    op.create_index(
        "cycles_open",
        "cycles",
        ["started_at"],
        schema=SCHEMA,
        postgresql_where=sa.text("on_workers AND finished_at IS NULL"),
    )


def _add_jobs() -> None:
    op.create_table(
        "cycle_jobs",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("cycle_id", sa.Uuid(), nullable=False),
        sa.Column("realm", sa.Text(), comment="None for the steps that all realms share."),
        sa.Column("task", sa.BigInteger(), comment="The first job of its latest task."),
        sa.Column("held_until", MOMENT),
        sa.Column("running", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("attempts", sa.SmallInteger(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id", name="cycle_jobs_pkey"),
        sa.ForeignKeyConstraint(
            ["cycle_id"],
            [f"{SCHEMA}.cycles.id"],
            name="cycle_jobs_cycle_id_fkey",
            ondelete="CASCADE",
        ),
        schema=SCHEMA,
    )
    for columns in (["realm"], ["cycle_id", "held_until"]):
        op.create_index(f"cycle_jobs_{'_'.join(columns)}_idx", "cycle_jobs", columns, schema=SCHEMA)
