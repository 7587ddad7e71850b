"""Many realms for a night to work on, made quickly by copying one realm's rows."""

import psycopg

from antahkarana import Antahkarana
from antahkarana.models.memory.memories import POSITIONS_PER_SESSION_BLOCK as BLOCK
from antahkarana.models.memory.memories import PendingJob

EPISODES = (
    ("a", "The office printer jammed again."),
    ("b", "The printer in the office jammed today."),
    ("c", "Our office printer has jammed."),
    ("c", "Lunch was brought forward to noon."),
)
"""A night makes one wisdom of the first three."""
_WRONG = """
    SELECT count(*) FILTER (WHERE wisdom < expected OR due > 0),
           count(*) FILTER (WHERE greatest(wisdom, logged) > expected)
    FROM (SELECT realm, (count(*) FILTER (WHERE kind = 'episode') > 1)::int AS expected,
                 coalesce(sum(observations) FILTER (WHERE kind = 'wisdom'), 0) AS wisdom,
                 count(*) FILTER (WHERE pending_jobs & %(job)s != 0) AS due
          FROM memories WHERE starts_with(realm, %(prefix)s) GROUP BY realm) stored
    LEFT JOIN (SELECT realm, count(*) AS logged FROM changes WHERE what = 'wisdom' GROUP BY realm)
        log USING (realm)
"""


def fill(
    mind: Antahkarana, db: psycopg.Connection, prefix: str, count: int, one_in: int = 1
) -> None:
    """Make realms whose names begin with `prefix`, each with work for the night and no other cycle.

    One in `one_in` has all the episodes, and the others only the last. `db` has our schema as
    its search path.
    """
    first = f"{prefix}0"
    mind.remember_many(
        {"text": text, "session": session, "kind": "episode", "realm": first}
        for session, text in EPISODES
    )
    with db.transaction():
        only_the_night = "UPDATE memories SET pending_jobs = %s WHERE realm = %s"
        db.execute(only_the_night, [int(PendingJob.CONSOLIDATE), first])
        db.execute(
            f"""CREATE TEMP TABLE copies ON COMMIT DROP AS
            SELECT %s || n AS name, position AS original, nextval('threads') * {BLOCK} AS place
            FROM generate_series(1, %s) n, memories WHERE realm = %s
            AND (mod(n, %s) = 0 OR text = %s) ORDER BY n, position""",
            [prefix, count - 1, first, one_in, EPISODES[-1][1]],
        )
        db.execute(
            """INSERT INTO partitions (realm, passages, length)
            SELECT name, count(*), sum(length) FROM copies JOIN passages ON position = original
            GROUP BY name"""
        )
        _copy(db, "memories", id="new_id()", realm="name", position="place")
        partition = "(SELECT id FROM partitions WHERE realm = name)"
        for table in ("passages", "postings"):
            _copy(db, table, partition_id=partition, position="place")
    db.execute("ANALYZE memories, partitions, passages, postings")


def undo_night(db: psycopg.Connection, prefix: str) -> None:
    """Give these realms the same work again."""
    ours = "starts_with(realm, %(prefix)s)"
    wisdom = f"position IN (SELECT position FROM memories WHERE {ours} AND kind = 'wisdom')"
    for statement in (
        *(f"DELETE FROM {table} WHERE {wisdom}" for table in ("passages", "postings", "memories")),
        f"DELETE FROM changes WHERE {ours}",
        f"UPDATE memories SET pending_jobs = {PendingJob.CONSOLIDATE:d} WHERE {ours}",
    ):
        db.execute(statement, {"prefix": prefix})
    db.execute("VACUUM ANALYZE memories, passages, postings, links, changes, cycle_jobs")


def count_wrong(db: psycopg.Connection, prefix: str) -> dict[str, int]:
    """Count the realms whose night was left undone, and those for which it was done twice."""
    values = {"prefix": prefix, "job": int(PendingJob.CONSOLIDATE)}
    lost, doubled = db.execute(_WRONG, values).fetchone()
    return {"realms whose night was lost": lost, "realms whose night was doubled": doubled}


def _copy(db: psycopg.Connection, table: str, **changed: str) -> None:
    columns = [column.name for column in db.execute(f"SELECT * FROM {table} LIMIT 0").description]
    values = ", ".join(changed.get(name, f't."{name}"') for name in columns)
    db.execute(
        f"INSERT INTO {table} SELECT {values} FROM {table} t JOIN copies ON original = position"
    )
