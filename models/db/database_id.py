"""What tells one database from another, by whichever address and role it is reached.

It is the cluster's identifier, the database's name, and a random label if it has one. The label is
the comment on our schema. A database needs one if its provider hides the identifier, or if it is a
physical copy, which has the identifier of its original.
"""

import hashlib
import secrets
from typing import NamedTuple

from sqlalchemy import Connection

from antahkarana.contracts.errors import SchemaOutdated
from antahkarana.models.db.base import SCHEMA

_LABEL = f"""substring(
    obj_description(to_regnamespace('{SCHEMA}'), 'pg_namespace') FROM '^keyspace ([0-9a-f]+)$'
)"""
_BY_CLUSTER = f"""
    SELECT concat(system_identifier, {_LABEL}, '/', current_database()) FROM pg_control_system()
"""
_BY_LABEL = f"""
    SELECT {_LABEL} || oid || '/' || datname FROM pg_database WHERE datname = current_database()
"""
# It asks about every role and not about ours, so that all roles come to the same identity.
_SHOWS_CLUSTER = """
    SELECT coalesce(
        has_function_privilege('public', to_regprocedure('pg_control_system()'), 'EXECUTE'), false
    )
"""


class Identity(NamedTuple):
    query: str
    name: str
    """What `query` returns on this database, and on no other."""

    @property
    def digest(self) -> str:
        return hashlib.blake2b(self.name.encode(), digest_size=6).hexdigest()


def read(db: Connection) -> Identity:
    if identity := _find(db):
        return identity
    raise SchemaOutdated(
        "The database has no name for its Redis keys. Run `antahkarana db upgrade`."
    )


def ensure(db: Connection) -> None:
    if _find(db) is None:
        relabel(db)


def relabel(db: Connection) -> None:
    db.exec_driver_sql(f"COMMENT ON SCHEMA {SCHEMA} IS 'keyspace {secrets.token_hex(8)}'")


def _find(db: Connection) -> Identity | None:
    query = _BY_CLUSTER if db.exec_driver_sql(_SHOWS_CLUSTER).scalar_one() else _BY_LABEL
    name = db.exec_driver_sql(query).scalar_one()
    return Identity(query, name) if name else None
