"""Alembic's entry point. Our tables and their version table live in a schema of their own."""

import pkgutil
from importlib import import_module

from alembic import context
from sqlalchemy import Connection

from antahkarana import models
from antahkarana.models.db.base import SCHEMA, Row
from antahkarana.models.db.database import Database
from antahkarana.models.memory.embedder import GRAPH
from antahkarana.utils.settings import Servers

for module in pkgutil.walk_packages(models.__path__, f"{models.__name__}."):
    import_module(module.name)


def is_ours(name: str | None, kind: str, _: object) -> bool:
    return name == SCHEMA if kind == "schema" else name != GRAPH


def migrate(db: Connection) -> None:
    context.configure(
        connection=db,
        target_metadata=Row.metadata,
        version_table_schema=SCHEMA,
        include_schemas=True,
        include_name=is_ours,
    )
    with context.begin_transaction():
        context.run_migrations()


if connection := context.config.attributes.get("connection"):
    migrate(connection)
elif servers := Servers.from_env():
    with Database(servers.database_url).unchecked() as connection:
        migrate(connection)
else:
    raise SystemExit("Set ANTAHKARANA_DATABASE_URL and ANTAHKARANA_REDIS_URL.")
