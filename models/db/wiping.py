"""Empties a database that belongs to the pytest fixture."""

from sqlalchemy import Connection, text

from antahkarana.models.db.base import SCHEMA

_END_OPEN_TRANSACTIONS = text(f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE starts_with(state, 'idle in transaction') AND pid IN (
        SELECT pid FROM pg_locks JOIN pg_class ON pg_class.oid = relation
        WHERE relnamespace = '{SCHEMA}'::regnamespace)
""")
_TABLES = text(f"""
    SELECT string_agg(schemaname || '.' || quote_ident(tablename), ', ') FROM pg_tables
    WHERE schemaname = '{SCHEMA}' AND tablename NOT IN ('alembic_version', 'embedder')
    AND pg_relation_size(schemaname || '.' || quote_ident(tablename)) > 0
""")


def wipe(db: Connection) -> None:
    """Empty every table. Sequences go on counting, so a cached id never matches a new row."""
    db.execute(_END_OPEN_TRANSACTIONS)
    if tables := db.scalar(_TABLES):
        db.exec_driver_sql(f"TRUNCATE {tables} CASCADE")
