"""The checks of Postgres. One that raises has failed, and its error names the remedy."""

from antahkarana.contracts.errors import Unavailable
from antahkarana.doctor.findings import Status, Verdict, judge_clock, judge_tls
from antahkarana.models.db import server
from antahkarana.models.db.base import SCHEMA, clock
from antahkarana.models.db.database import Database, is_pooled
from antahkarana.utils.settings import REVISION

_TLS_REMEDY = "put `sslmode=verify-full` in the URL, with `sslrootcert=system` or your CA's file"


def connection(database: Database) -> Verdict:
    try:
        with database.unchecked() as db:
            return Status.OK, f"Postgres {server.version(db)}."
    except Unavailable as error:
        if "certificate" not in str(error):
            raise
        return Status.FAILED, f"{error} Set `sslrootcert` to the file of the server's CA."


def tls(database: Database) -> Verdict:
    with database.unchecked() as db:
        host, is_encrypted, is_verified = server.encryption(db)
    return judge_tls(host, is_encrypted=is_encrypted, is_verified=is_verified, remedy=_TLS_REMEDY)


def pooler(database: Database) -> Verdict:
    with database.unchecked() as db:
        if is_pooled(db):
            return Status.OK, "A pooler is in use, so no statement is prepared."
    return Status.OK, "None: the connection is direct."


def pgvector(database: Database) -> Verdict:
    with database.unchecked() as db:
        found = server.usable_pgvector(db)
    return Status.OK, f"pgvector {found.version}, in the schema {found.schema}."


def privileges(database: Database) -> Verdict:
    database.check_writable()
    with database.unchecked() as db:
        held = server.privileges(db)
    if not held.has_schema and not held.may_create_schema:
        fault = "create our schema"
        remedy = f"CREATE SCHEMA {SCHEMA} AUTHORIZATION {held.role}"
    elif held.has_schema and not held.may_use_schema:
        fault = "use our schema"
        remedy = f"GRANT USAGE ON SCHEMA {SCHEMA} TO {held.role}"
    elif held.refused_tables:
        fault = f"read and write {len(held.refused_tables)} of our tables"
        remedy = f"GRANT ALL ON ALL TABLES IN SCHEMA {SCHEMA} TO {held.role}"
    else:
        return Status.OK, f"The role {held.role} can read and write."
    return Status.FAILED, f"The role can't {fault}. Have an administrator run `{remedy}`."


def schema(database: Database) -> Verdict:
    with database.begin():
        return Status.OK, f"At revision {REVISION}."


def time_of_day(database: Database) -> Verdict:
    with database.unchecked() as db:
        return judge_clock("Postgres", lambda: clock(db).timestamp())
