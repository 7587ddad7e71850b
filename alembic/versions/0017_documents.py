"""Add documents, with a search partition of their own, and let a run read other realms."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0017"
down_revision = "0016"

SCHEMA = "antahkarana"


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), comment="Null once it is deleted."),
        sa.Column("url", sa.Text()),
        sa.Column("source", postgresql.JSONB(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), comment="Of all that this revision was made from."),
        sa.Column("path_hash", sa.LargeBinary(), comment="Of the file that it was read from."),
        sa.Column("synced", sa.Boolean(), nullable=False),
        sa.Column(
            "revised_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.PrimaryKeyConstraint("id", name="documents_pkey"),
        sa.UniqueConstraint("realm", "name", name="documents_realm_name_key"),
        schema=SCHEMA,
    )
    op.create_index(
        "documents_realm_path_hash_idx",
        "documents",
        ["realm", "path_hash"],
        schema=SCHEMA,
        postgresql_where=sa.text("path_hash IS NOT NULL"),
    )
    op.create_table(
        "pieces",
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("document_id", sa.BigInteger(), nullable=False),
        sa.Column("place", sa.Integer(), comment="Null once a revision has replaced it."),
        sa.PrimaryKeyConstraint("position", name="pieces_pkey"),
        *(
            sa.ForeignKeyConstraint(
                [column], [f"{SCHEMA}.{target}"], name=f"pieces_{column}_fkey", ondelete="CASCADE"
            )
            for column, target in (
                ("position", "memories.position"),
                ("document_id", "documents.id"),
            )
        ),
        schema=SCHEMA,
    )
    op.create_index(
        "pieces_document_id_place_idx", "pieces", ["document_id", "place"], schema=SCHEMA
    )
    op.create_table(
        "imported_notes",
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("realm", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("position", name="imported_notes_pkey"),
        sa.ForeignKeyConstraint(
            ["position"],
            [f"{SCHEMA}.memories.position"],
            name="imported_notes_position_fkey",
            ondelete="CASCADE",
        ),
        schema=SCHEMA,
    )
    op.execute(f"""
        INSERT INTO {SCHEMA}.imported_notes SELECT position, realm FROM {SCHEMA}.memories
        WHERE origin = 'app' AND visibility = 'private' AND kind NOT IN ('symbol', 'instruction')
        AND coalesce(speaker, session, key) IS NULL
    """)
    op.create_index("imported_notes_realm_idx", "imported_notes", ["realm"], schema=SCHEMA)
    in_context = "With the turns before it, for a search of documents."
    for table, column in (
        (
            "partitions",
            sa.Column("of_documents", sa.Boolean(), server_default="false", nullable=False),
        ),
        ("runs", sa.Column("also_realms", postgresql.ARRAY(sa.Text()))),
        ("run_embeddings", sa.Column("in_context", sa.LargeBinary(), comment=in_context)),
    ):
        op.add_column(table, column, schema=SCHEMA)
    op.drop_constraint("partitions_realm_key", "partitions", schema=SCHEMA)
    op.create_unique_constraint(
        "partitions_realm_of_documents_key", "partitions", ["realm", "of_documents"], schema=SCHEMA
    )
    op.create_index(
        "runs_also_realms",
        "runs",
        ["also_realms"],
        schema=SCHEMA,
        postgresql_using="gin",
        postgresql_where=sa.text("also_realms IS NOT NULL"),
    )
