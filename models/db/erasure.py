"""What belongs to a realm, which is what `erase` deletes and a whole export has.

That is the rows of every table with a `realm` column, and the rows that refer to those. Both are
found in Postgres's catalogue, so a new table is covered without being named here.
"""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, text

from antahkarana.contracts.request import realm_key
from antahkarana.models.admin import tenants
from antahkarana.models.db.base import SCHEMA

OF_THE_TENANT = {
    "keys": "true",
    "webhooks": "true",
    "halts": "true",
    "standing_approvals": "for_tenant",
}
"""The rows under a tenant's name that serve all its realms, and stay when only that one goes."""
_NOT_EXPORTED = ("hash", "secret", "embedding", "in_context", "tokens")
"""Columns that open a door, and vectors, which are computed from the texts."""

_TABLES = text(f"""
    SELECT quote_ident(relname) FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = '{SCHEMA}'::regnamespace AND relkind IN ('r', 'p') AND attname = 'realm'
    ORDER BY relname != 'cycle_jobs', relname -- first, so that no cycle writes behind us
""")
_REFERENCES = text(f"""
    SELECT quote_ident(child.relname), quote_ident(own.attname),
        quote_ident(parent.relname), quote_ident(other.attname)
    FROM pg_constraint c JOIN pg_class child ON child.oid = conrelid
    JOIN pg_class parent ON parent.oid = confrelid
    JOIN pg_attribute own ON (own.attrelid, own.attnum) = (conrelid, conkey[1])
    JOIN pg_attribute other ON (other.attrelid, other.attnum) = (confrelid, confkey[1])
    WHERE contype = 'f' AND confdeltype = 'c' AND connamespace = '{SCHEMA}'::regnamespace
    ORDER BY 1, 2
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
    for table, is_own in _naming(db, realm).items():
        if table not in ("runs", "memories"):
            db.execute(text(f"DELETE FROM {SCHEMA}.{table} WHERE {is_own}"), {"realm": realm})


def realms_of_tenant(db: Connection, tenant: str) -> list[str]:
    """Return the realms under a tenant's name that have any row."""
    each = (
        f"SELECT realm FROM {SCHEMA}.{table} "
        "WHERE split_part(realm, '/', 1) = :name AND realm != :name"
        for table in db.scalars(_TABLES).all()
    )
    return sorted(db.scalars(text(" UNION ".join(each)), {"name": tenant}))


def counts(db: Connection, realm: str) -> dict[str, int]:
    """Return how many rows a realm has in each table that has any."""
    found = {
        table: db.scalar(
            text(f"SELECT count(*) FROM {SCHEMA}.{table} WHERE {is_own}"), _values(realm)
        )
        for table, is_own in _owned(db, realm).items()
    }
    return {table: count for table, count in found.items() if count}


def rows(db: Connection, realm: str, table: str) -> Iterator[dict[str, Any]]:
    """Yield a realm's rows of one table, as JSON."""
    own = f"SELECT to_json(t) FROM {SCHEMA}.{table} t WHERE {_owned(db, realm)[table]}"
    for row in db.scalars(text(own), _values(realm)):
        yield {name: value for name, value in row.items() if name not in _NOT_EXPORTED}


def _naming(db: Connection, realm: str) -> dict[str, str]:
    """Return the condition for a realm's rows, in each table that has a `realm` column."""
    kept = OF_THE_TENANT if tenants.get(db, realm) else {}
    return {
        table: f"realm = :realm AND NOT {kept.get(table, 'false')}"
        for table in db.scalars(_TABLES).all()
    }


def _owned(db: Connection, realm: str) -> dict[str, str]:
    """The same for every table."""
    owned = _naming(db, realm) | {"charges": "key = :key", "outbox": "data ->> 'realm' = :realm"}
    references = db.execute(_REFERENCES).all()
    while waiting := [each for each in references if each[2] in owned and each[0] not in owned]:
        for child, column, parent, key in waiting:
            owned.setdefault(
                child, f"{column} IN (SELECT {key} FROM {SCHEMA}.{parent} WHERE {owned[parent]})"
            )
    return owned


def _values(realm: str) -> dict[str, object]:
    return {"realm": realm, "key": realm_key(realm)}
