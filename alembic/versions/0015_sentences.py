"""Index what people tell of themselves. The next night reads the stored memories for it."""

import sqlalchemy as sa
from alembic import op
from pgvector.sqlalchemy import HALFVEC

revision = "0015"
down_revision = "0014"

SCHEMA = "antahkarana"


def upgrade() -> None:
    op.create_table(
        "sentences",
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column(
            "lead",
            sa.Integer(),
            comment="Where a quote of it starts. Null if it needs the message before.",
        ),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column(
            "person",
            sa.Text(),
            nullable=False,
            comment="Its speaker, or empty for an unnamed user.",
        ),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.Column(
            "weight",
            sa.Float(),
            nullable=False,
            comment="The chance that it lasts, or tells of a change.",
        ),
        sa.Column("change", sa.Float(), nullable=False),
        sa.Column(
            "gist", sa.BigInteger(), nullable=False, comment="A hash that its restatements share."
        ),
        sa.Column(
            "keywords", sa.ARRAY(sa.BigInteger()), nullable=False, comment="Hashes of its terms."
        ),
        sa.Column("subjects", HALFVEC(), nullable=False, comment="The chance of each."),
        sa.Column("embedding", HALFVEC()),
        sa.Column(
            "situations",
            HALFVEC(),
            comment="The vector of when it will matter, by a language model.",
        ),
        sa.PrimaryKeyConstraint("position", "start", name="sentences_pkey"),
        sa.ForeignKeyConstraint(
            ["position"],
            [f"{SCHEMA}.memories.position"],
            name="sentences_position_fkey",
            ondelete="CASCADE",
        ),
        schema=SCHEMA,
    )
    for name, columns, role in (
        ("sentences_facts", ["realm", "weight"], "role = 'fact'"),
        ("sentences_wishes", ["realm"], "role != 'fact'"),
    ):
        where = sa.text(f"current AND {role}")
        op.create_index(name, "sentences", columns, schema=SCHEMA, postgresql_where=where)
    labelled: sa.Column[bool] = sa.Column(
        "labelled",
        sa.Boolean(),
        server_default=sa.false(),
        nullable=False,
        comment="Whether a language model has read it.",
    )
    op.add_column("memories", labelled, schema=SCHEMA)
