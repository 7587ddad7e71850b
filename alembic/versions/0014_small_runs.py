"""Make runs small and searchable, and store what quoting needs with each memory."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

SCHEMA = "antahkarana"


def upgrade() -> None:
    _pack_impressions()
    _move_embeddings()
    _index_texts()
    op.create_index(
        "runs_stopped",
        "runs",
        ["status", "seq"],
        schema=SCHEMA,
        postgresql_where=sa.text("status NOT IN ('queued', 'running', 'completed')"),
    )
    _add_outlines()
    additions = sa.Column(
        "additions",
        sa.BigInteger(),
        server_default="0",
        nullable=False,
        comment="It only ever grows.",
    )
    op.add_column("partitions", additions, schema=SCHEMA)


def _add_outlines() -> None:
    """The next night fills them in."""
    comment = "The version of the rules that read its text."
    for column in (
        sa.Column("reader", sa.SmallInteger(), server_default="0", nullable=False, comment=comment),
        sa.Column("outline", sa.JSON(), comment="Its sentences, and what else quoting needs."),
    ):
        op.add_column("memories", column, schema=SCHEMA)
    op.create_index("memories_reader_idx", "memories", ["reader"], schema=SCHEMA)


def _pack_impressions() -> None:
    """The stored rows stay as they are, so no table is rewritten."""
    op.drop_constraint("impressions_pkey", "impressions", schema=SCHEMA)
    op.create_primary_key(
        "impressions_pkey", "impressions", ["run_id", "pass_no", "place"], schema=SCHEMA
    )
    for column in ("layer", "round"):
        op.drop_column("impressions", column, schema=SCHEMA)
    comment = "In place of `packed`, before format 0014."
    op.alter_column("impressions", "impression", nullable=True, comment=comment, schema=SCHEMA)
    op.add_column("impressions", sa.Column("packed", sa.LargeBinary()), schema=SCHEMA)
    op.execute(f"ALTER TABLE {SCHEMA}.impressions ALTER packed SET STORAGE MAIN")


def _move_embeddings() -> None:
    """Only an open run needs its embedding, and one whose answer was wrong."""
    op.create_table(
        "run_embeddings",
        sa.Column("run_id", sa.Uuid(), nullable=False),
        sa.Column("embedding", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", name="run_embeddings_pkey"),
        sa.ForeignKeyConstraint(
            ["run_id"],
            [f"{SCHEMA}.contents.run_id"],
            name="run_embeddings_run_id_fkey",
            ondelete="CASCADE",
        ),
        schema=SCHEMA,
    )
    op.execute(f"""
        INSERT INTO {SCHEMA}.run_embeddings
        SELECT run_id, embedding FROM {SCHEMA}.contents JOIN {SCHEMA}.runs ON id = run_id
        WHERE embedding IS NOT NULL AND (
            status IN ('queued', 'running') OR wake_at IS NOT NULL OR refuted_memory_id IS NOT NULL)
    """)
    op.drop_column("contents", "embedding", schema=SCHEMA)


def _index_texts() -> None:
    """pg_trgm would need a privilege, and would fold case by the server's locale."""
    op.execute(f"""
        CREATE FUNCTION {SCHEMA}.trigrams(words text) RETURNS integer[]
        LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 1000 AS $$
        DECLARE
            folded text := lower(left(words, 2001) COLLATE "C");
        BEGIN
            IF length(folded) > 2000 THEN RETURN ARRAY[0]; END IF;
            RETURN ARRAY(SELECT hashtext(substr(folded, n, 3)) & 16383
                         FROM generate_series(1, length(folded) - 2) n);
        END $$
    """)
    op.execute(f"""
        CREATE INDEX contents_search ON {SCHEMA}.contents USING gin ({SCHEMA}.trigrams(text))
        WITH (gin_pending_list_limit = 256)
    """)
