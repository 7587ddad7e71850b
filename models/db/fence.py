"""Shuts out a process that is left running through an upgrade: first by locks, then by triggers.

A process checks the revision only when it starts. An older one knows nothing of newer rules, such
as halts, limits and quorums, and would let actions past them.
"""

import time

from psycopg import errors as postgres
from sqlalchemy import Connection, exc

from antahkarana.contracts.errors import Unavailable
from antahkarana.models.db.base import SCHEMA
from antahkarana.utils.settings import REVISION

WAIT_SECONDS = 30
_READ_FIRST = (f"{SCHEMA}.policies", f"{SCHEMA}.tunings")
"""The tables that every waiting caller has already read, and whose locks would never come free."""
_NOT_LOCKED = (postgres.QueryCanceled, postgres.LockNotAvailable, postgres.DeadlockDetected)

# Our transactions state their revision. Those of the first release have only its name. Any other
# session, such as psql's or an app's own, has neither, and may write.
_IS_OLDER = f"""coalesce(
    nullif(current_setting('antahkarana.revision', true), ''),
    CASE WHEN current_setting('application_name') = 'antahkarana' THEN '0001' END
) < '{REVISION}'"""
# Every release passes on the message of an error of this class, and has its runs wait.
_REFUSE = f"""
    CREATE OR REPLACE FUNCTION {SCHEMA}.refuse_older() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE object_not_in_prerequisite_state USING MESSAGE =
            'it was upgraded to revision {REVISION}, so upgrade this package and restart it';
    END $$
"""


def lock_tables(db: Connection) -> None:
    """Lock all our tables or none. Taking them in turn would deadlock with a worker."""
    tables = _tables(db)
    names = ", ".join(table for table in tables if table not in _READ_FIRST)
    # Autovacuum gives way only to one that waits a second. This lock stops no read and no write.
    if _try_locks(
        db, f"{WAIT_SECONDS}s", f"LOCK {', '.join(tables)} IN SHARE UPDATE EXCLUSIVE MODE"
    ):
        deadline = time.monotonic() + WAIT_SECONDS
        locks = f"LOCK {', '.join(_READ_FIRST)} IN SHARE ROW EXCLUSIVE MODE", f"LOCK {names}"
        while time.monotonic() < deadline:
            if _try_locks(db, "900ms", *locks):  # we yield before a worker is aborted
                return
    raise Unavailable(
        f"Our tables were in use for {WAIT_SECONDS} s, so nothing was changed. Stop Antahkarana's "
        "processes, let any backup end, and try again."
    )


def _try_locks(db: Connection, timeout: str, *statements: str) -> bool:
    """Try to take locks within a statement timeout. `lock_timeout` would restart at each table."""
    try:
        with db.begin_nested():
            db.exec_driver_sql(f"SET LOCAL statement_timeout = '{timeout}'")
            for statement in statements:
                db.exec_driver_sql(statement)
            db.exec_driver_sql("SET LOCAL statement_timeout = DEFAULT")
    except exc.OperationalError as error:
        if not isinstance(error.orig, _NOT_LOCKED):
            raise
        return False
    return True


def refuse_older_writers(db: Connection) -> None:
    db.exec_driver_sql(_REFUSE)
    for table in _tables(db):
        db.exec_driver_sql(f"""
            CREATE OR REPLACE TRIGGER refuse_older BEFORE INSERT OR UPDATE OR DELETE ON {table}
            WHEN ({_IS_OLDER}) EXECUTE FUNCTION {SCHEMA}.refuse_older()
        """)


def _tables(db: Connection) -> list[str]:
    """List our tables with `runs` first, since a worker's step starts there."""
    names = db.exec_driver_sql(
        f"SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = '{SCHEMA}' "
        "ORDER BY tablename != 'runs', tablename"
    )
    return [f"{SCHEMA}.{name}" for name in names.scalars()]
