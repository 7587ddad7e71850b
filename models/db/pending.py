"""The writes that a transaction has put off, so as to send them together in one statement.

They are sent at the commit, or before the first statement that could see one of them. So the code
reads as if each were sent at once.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import psycopg
from sqlalchemy import Connection

_KEY = "pending writes"
_PLACEHOLDER = re.compile(r"\$(\d+)")


class Sql(NamedTuple):
    """A compiled statement, with numbered placeholders."""

    text: str
    arity: int
    tables: frozenset[str]
    """Every table that it names."""
    changes: frozenset[str]


Bound = tuple[Sql, list[object]]

_NOTHING: Bound = (Sql("SELECT", 0, frozenset(), frozenset()), [])


def add(db: Connection, parts: Sequence[Bound]) -> None:
    """Put off one write. Each of its parts is a named subquery of a `WITH`."""
    statements: list[list[Bound]] = db.info.setdefault(_KEY, [])
    if not statements or any(_sees(sql, statements[-1]) for sql, _ in parts):
        statements.append([])
    statements[-1] += parts


def execute(db: Connection, bound: Bound, *, carry: bool = False) -> psycopg.Cursor[Any]:
    """Run a statement after the writes that it could see or affect, or `carry` them in it."""
    sql, values = bound
    if statements := db.info.get(_KEY):
        if carry and not _sees(sql, statements[-1]):
            last = statements.pop()
            send(db)
            return cursor(db).execute(*_joined(last, bound))
        waiting = [earlier for parts in statements for earlier, _ in parts]
        if any(sql.tables & each.changes or sql.changes & each.tables for each in waiting):
            send(db)
    return cursor(db).execute(sql.text, values)


def send(db: Connection, *_: object) -> None:
    """Send the writes that wait. Equal statements in a row share one round trip."""
    joined = [_joined(parts, _NOTHING) for parts in db.info.pop(_KEY, ())]
    for text, equal in groupby(joined, key=lambda statement: statement[0]):
        rows = [values for _, values in equal]
        if len(rows) > 1:
            cursor(db).executemany(text, rows)
        else:
            cursor(db).execute(text, rows[0])


def discard(db: Connection) -> None:
    if not db.invalidated:
        db.info.pop(_KEY, None)


def cursor(db: Connection) -> psycopg.Cursor[Any]:
    driver: Any = db.connection.driver_connection
    raw: psycopg.Cursor[Any] = psycopg.RawCursor(driver)
    raw.format = psycopg.pq.Format.BINARY
    return raw


def _sees(sql: Sql, parts: Sequence[Bound]) -> bool:
    """Whether it must come in a later statement, since the parts of one share a snapshot."""
    return any(sql.tables & earlier.changes for earlier, _ in parts)


def _joined(parts: Sequence[Bound], main: Bound) -> tuple[str, list[object]]:
    every = [*parts, main]
    values = [value for _, own in every for value in own]
    return _joined_text(tuple([sql for sql, _ in every])), values


@lru_cache(256)
def _joined_text(every: tuple[Sql, ...]) -> str:
    texts = []
    before = 0
    for sql in every:
        texts.append(_renumbered(sql.text, before))
        before += sql.arity
    return f"WITH {', '.join(texts[:-1])} {texts[-1]}"


def _renumbered(text: str, before: int) -> str:
    return _PLACEHOLDER.sub(lambda number: f"${int(number[1]) + before}", text)
