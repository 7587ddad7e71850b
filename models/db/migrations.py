"""Runs the Alembic migrations that ship with the package."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import Connection, exc

from antahkarana.contracts.errors import SchemaOutdated, Unavailable
from antahkarana.models.db import database_id, fence, server
from antahkarana.models.db.base import SCHEMA, lock
from antahkarana.models.db.database import Database, find_pgvector
from antahkarana.utils.settings import REVISION


def configuration(db: Connection | None = None) -> Config:
    config = Config(attributes={"connection": db})
    scripts = Path(__file__).parents[1].with_name("alembic")
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def upgrade(database: Database) -> None:
    """Migrate the database. This is safe to run twice, and from several machines at once."""
    with database.unchecked() as db:
        lock(db, "migrations")
        _ensure_pgvector(db)
        if not db.exec_driver_sql(f"SELECT to_regnamespace('{SCHEMA}')").scalar():
            db.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
        database_id.ensure(db)
        versions = MigrationContext.configure(db, opts={"version_table_schema": SCHEMA})
        is_behind = (versions.get_current_revision() or REVISION) < REVISION
        db.exec_driver_sql("SET LOCAL lock_timeout = '30s'")
        if is_behind:
            fence.lock_tables(db)
        try:
            command.upgrade(configuration(db), "head")
        except CommandError as error:
            raise SchemaOutdated(f"{error}. The database is ahead: upgrade this package.") from None
        if is_behind:
            fence.refuse_older_writers(db)


def _ensure_pgvector(db: Connection) -> None:
    try:
        db.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
    except exc.DBAPIError as error:
        raise Unavailable(
            f"pgvector can't be enabled ({str(error.orig).splitlines()[0]}). Install it, and have "
            "an administrator run `CREATE EXTENSION vector` in this database."
        ) from None
    server.usable_pgvector(db)
    find_pgvector(db)
