"""Erasing a realm's name and rows. It covers every table with a `realm` column."""

from sqlalchemy import Connection, text

from antahkarana.models.db.base import SCHEMA

_TABLES = text(f"""
    SELECT quote_ident(relname) FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = '{SCHEMA}'::regnamespace AND relkind IN ('r', 'p') AND attname = 'realm'
    AND relname NOT IN ('runs', 'memories')
    ORDER BY relname != 'cycle_jobs', relname -- first, so that no cycle writes behind us
""")
_UNSHARE = text("""
    WITH own AS (SELECT id FROM antahkarana.partitions WHERE realm = :realm),
    passages AS (
        DELETE FROM antahkarana.passages WHERE partition_id IN (SELECT id FROM own)
        RETURNING position
    ), postings AS (DELETE FROM antahkarana.postings WHERE partition_id IN (SELECT id FROM own)),
    readers AS (
        UPDATE antahkarana.runs SET also_realms = nullif(array_remove(also_realms, :realm), '{}')
        WHERE also_realms @> ARRAY[:realm])
    UPDATE antahkarana.memories SET shared_with = array_remove(shared_with, :realm),
        visibility = CASE WHEN shared_with <@ ARRAY[:realm] THEN 'private' ELSE visibility END
    WHERE position IN (SELECT position FROM passages) AND :realm = ANY(shared_with)
""")


def erase_rest(db: Connection, realm: str) -> None:
    """Delete every row that still names a realm, once its runs and memories have gone, and take
    it off the memories that other realms shared with it, and off their runs that read it."""
    db.execute(_UNSHARE, {"realm": realm})
    for table in db.scalars(_TABLES).all():
        db.execute(text(f"DELETE FROM {SCHEMA}.{table} WHERE realm = :realm"), {"realm": realm})
