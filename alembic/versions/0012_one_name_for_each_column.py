"""Give columns the names that the code uses, and drop one that can be derived."""

from alembic import op

revision = "0012"
down_revision = "0011"

SCHEMA = "antahkarana"
COLUMNS = {
    "memories": {"turn": "position", "chores": "pending_jobs"},
    "passages": {"turn": "position", "shelf": "partition_id"},
    "postings": {"turn": "position", "shelf": "partition_id"},
    "triplets": {"turn": "position"},
    "uses": {"turns": "positions"},
}
INDEXES = {
    "memories_chores": "memories_pending_jobs",
    "memories_turn_key": "memories_position_key",
    "memories_realm_turn_idx": "memories_realm_position_idx",
    "passages_turn_idx": "passages_position_idx",
    "shelves_pkey": "partitions_pkey",
    "shelves_realm_key": "partitions_realm_key",
}


def upgrade() -> None:
    op.rename_table("shelves", "partitions", schema=SCHEMA)
    for table, names in COLUMNS.items():
        for old, new in names.items():
            op.alter_column(table, old, new_column_name=new, schema=SCHEMA)
    for old, new in INDEXES.items():
        op.execute(f"ALTER INDEX {SCHEMA}.{old} RENAME TO {new}")
    op.execute(f"ALTER SEQUENCE {SCHEMA}.shelves_id_seq RENAME TO partitions_id_seq")
    op.execute(
        f"ALTER TABLE {SCHEMA}.triplets "
        "RENAME CONSTRAINT triplets_turn_fkey TO triplets_position_fkey"
    )
    op.alter_column(
        "passages", "in_graph", comment="Whether it is in the HNSW index.", schema=SCHEMA
    )
    op.drop_column("memories", "belief_variance", schema=SCHEMA)
