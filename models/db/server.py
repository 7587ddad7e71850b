"""What Postgres says of itself, of pgvector and of our role. None of it needs our tables."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, text

from antahkarana.contracts.errors import Unavailable
from antahkarana.models.db.base import SCHEMA, fetch_first, fetch_one

MIN_PGVECTOR = (0, 8)


class Pgvector(NamedTuple):
    version: str
    schema: str
    is_usable: bool
    role: str


class Privileges(NamedTuple):
    role: str
    has_schema: bool
    may_create_schema: bool
    may_use_schema: bool
    refused_tables: list[str]


class Encryption(NamedTuple):
    """Of our own connection, which ends at the pooler if there is one."""

    host: str
    is_encrypted: bool
    is_verified: bool


_PGVECTOR = text("""
    SELECT extversion AS version, extnamespace::regnamespace::text AS schema,
           has_schema_privilege(extnamespace, 'USAGE') AS is_usable,
           quote_ident(current_user) AS role
    FROM pg_extension WHERE extname = 'vector'
""")
_PRIVILEGES = text(f"""
    SELECT quote_ident(current_user) AS role, ours IS NOT NULL AS has_schema,
           has_database_privilege(current_database(), 'CREATE') AS may_create_schema,
           coalesce(has_schema_privilege(ours, 'USAGE'), false) AS may_use_schema,
           ARRAY(
               SELECT DISTINCT relname::text
               FROM pg_class, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS needed
               WHERE relnamespace = ours AND relkind = 'r' AND NOT has_table_privilege(oid, needed)
               ORDER BY 1
           ) AS refused_tables
    FROM to_regnamespace('{SCHEMA}') AS ours
""")


def version(db: Connection) -> str:
    return str(db.exec_driver_sql("SHOW server_version").scalar_one())


def privileges(db: Connection) -> Privileges:
    return fetch_one(db, Privileges, _PRIVILEGES)


def encryption(db: Connection) -> Encryption:
    driver: Any = db.connection.driver_connection
    mode = driver.info.get_parameters().get("sslmode")
    is_verified = mode in ("verify-ca", "verify-full")
    return Encryption(driver.info.host, driver.pgconn.ssl_in_use, is_verified)


def usable_pgvector(db: Connection) -> Pgvector:
    """Raise `Unavailable`, with the remedy, unless our role can use a recent pgvector."""
    pgvector = fetch_first(db, Pgvector, _PGVECTOR)
    if pgvector is None:
        raise Unavailable(
            "pgvector is not enabled. Install it, and have an administrator run "
            "`CREATE EXTENSION vector` in this database."
        )
    if tuple(map(int, pgvector.version.split(".")[:2])) < MIN_PGVECTOR:
        raise Unavailable(
            f"pgvector is at {pgvector.version}, and we need 0.8. Install a later one, and run "
            "`ALTER EXTENSION vector UPDATE`."
        )
    if not pgvector.is_usable:
        raise Unavailable(
            "pgvector is in a schema that our role can't use. Have an administrator run "
            f"`GRANT USAGE ON SCHEMA {pgvector.schema} TO {pgvector.role}`."
        )
    return pgvector
